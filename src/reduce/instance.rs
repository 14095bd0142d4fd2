//! The source of a reduction. Each form is converted to another where a construction needs that.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::circuit::Circuit;
use super::{Target, formula_game, graph};
use crate::format::stdin::is_stdin;
use crate::format::{Error, Result, Source, Table, listed};
use crate::games::Gadget;
use crate::games::cnf::{Dimacs, Qdimacs, Quantifier};
use crate::model::limits::Limited;

pub(crate) enum Instance {
    Formula(Qdimacs),
    /// The circuit has VARIABLE vertices only if its file is a game of two players.
    Graph(Circuit),
}

impl From<Qdimacs> for Instance {
    fn from(formula: Qdimacs) -> Self {
        Self::Formula(formula)
    }
}

impl Instance {
    /// A `.toml` file is a constraint graph, and any other is DIMACS or QDIMACS. Standard input is a
    /// graph unless it has a DIMACS header. A source that `target` cannot take is an error.
    pub fn open(path: &Path, target: Target) -> Result<Self> {
        let source = Source::read(path)?;
        let require = |fits: fn(Target) -> bool, what: String| {
            if fits(target) {
                return Ok(());
            }
            let others = Target::KEYWORDS.iter().filter(|(_, other)| fits(*other));
            let others: Vec<_> = others.map(|(name, _)| *name).collect();
            Err(Error::new(format!("{what}, which `{}` does not take", target.name()))
                .help(format!("reduce it to {}", listed(&others, "or"))))
        };
        let is_header = |line: &str| line.split_whitespace().take(2).eq(["p", "cnf"]);
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
            || (is_stdin(path) && !source.text().lines().any(is_header))
        {
            let gadget = Gadget::read(&source)?;
            if gadget.header.game != "bounded-2cl" {
                return graph::read(&gadget).map(Self::Graph);
            }
            let what = format!("`{}` is a game of two players", gadget.name());
            require(Target::has_two_players, what)?;
            return graph::read_game(&Table::parse(&source)?).map(Self::Graph);
        }
        let formula = Qdimacs::parse(&source.whole())?;
        if let Some(variable) = formula.first_universal() {
            let what = format!("the variable {variable} has a universal quantifier");
            require(Target::takes_quantifiers, what)?;
        }
        Ok(Self::Formula(formula))
    }

    /// The circuit has VARIABLE vertices only for a target that has two players.
    pub(super) fn circuit(&self) -> Limited<Circuit> {
        match self {
            Self::Formula(formula) if formula.first_universal().is_some() => {
                formula_game::circuit(formula)
            }
            Self::Formula(formula) => Circuit::of(&formula.matrix),
            Self::Graph(circuit) => Ok(circuit.clone()),
        }
    }

    /// For a target that has one player.
    pub(super) fn quantified_formula(&self) -> Qdimacs {
        match self {
            Self::Formula(formula) => formula.clone(),
            Self::Graph(circuit) => circuit.formula().into(),
        }
    }

    /// For a target that takes no quantifiers.
    pub(super) fn formula(&self) -> Dimacs {
        let formula = self.quantified_formula();
        assert!(formula.first_universal().is_none(), "`open` refuses a universal quantifier");
        formula.matrix
    }

    /// The variables to which a solution gives one value. A graph has none of its own.
    pub(super) fn decodable_variables(&self) -> FxHashSet<i32> {
        match self {
            Self::Formula(formula) => formula.outermost_existentials(),
            Self::Graph(_) => FxHashSet::default(),
        }
    }

    /// The formula in words, if it is short.
    pub(super) fn in_words(&self) -> Option<String> {
        let Self::Formula(Qdimacs { prefix, matrix }) = self else { return None };
        let length: usize = matrix.clauses.iter().map(|clause| clause.len() + 1).sum();
        if !(1..=24).contains(&length) || prefix.len() > 24 {
            return None;
        }
        let bound = |&(quantifier, variable): &(Quantifier, i32)| {
            format!("{}x{variable} ", if quantifier == Quantifier::Exists { "∃" } else { "∀" })
        };
        let literal =
            |&literal: &i32| format!("{}x{}", if literal < 0 { "¬" } else { "" }, literal.abs());
        let clause = |clause: &Vec<i32>| {
            format!("({})", clause.iter().map(literal).collect::<Vec<_>>().join(" ∨ "))
        };
        let clauses = matrix.clauses.iter().map(clause).collect::<Vec<_>>().join(" ∧ ");
        Some(prefix.iter().map(bound).collect::<String>() + &clauses)
    }
}
