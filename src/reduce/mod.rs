//! Whole reductions: from a formula, or an acyclic constraint graph, to a puzzle's file.
//!
//! Each construction takes its pieces from the library's gadget files, and says how an assignment
//! is read back from a solution. `verify` tests each against the formula's truth table.

mod circuit;
mod graph;
mod klondike;
mod layers;
mod mahjong;
mod ncl;
mod netlist;
mod nonogram;
pub(crate) mod result;
mod router;
mod shisen_sho;
mod tantrix;
pub(crate) mod verify;

use std::path::Path;

use crate::format::stdin::is_stdin;
use crate::format::{MAX_FILE_BYTES, Result, Source, Word};
use crate::games::Gadget;
use crate::games::cnf::Dimacs;
use crate::model::limits::{Budget, Limited, Stop};
use circuit::Circuit;

/// A larger file could not be read back.
const FILE_SIZE: Stop = Stop::Capacity("the size of a file, 16 MiB");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    BoundedNcl,
    PlanarNcl,
    Mahjong,
    Klondike,
    Nonogram,
    ShisenSho,
    Tantrix3,
    Tantrix2,
}

impl Target {
    pub const KEYWORDS: &[(&str, Self)] = &[
        ("bounded-ncl", Self::BoundedNcl),
        ("planar-ncl", Self::PlanarNcl),
        ("mahjong", Self::Mahjong),
        ("klondike", Self::Klondike),
        ("nonogram", Self::Nonogram),
        ("shisen-sho", Self::ShisenSho),
        ("tantrix3", Self::Tantrix3),
        ("tantrix2", Self::Tantrix2),
    ];

    pub fn name(self) -> &'static str {
        Self::KEYWORDS.iter().find(|(_, target)| *target == self).expect("each is listed").0
    }

    /// Whether the puzzle has as many solutions as the formula has models.
    pub fn is_parsimonious(self) -> bool {
        matches!(self, Self::Tantrix3 | Self::Tantrix2)
    }
}

/// The source of a reduction. Each form is converted to the other where a construction needs that.
pub(crate) enum Instance {
    Formula(Dimacs),
    Graph(Circuit),
}

impl Instance {
    /// A `.toml` file is a constraint graph, and any other is DIMACS. Standard input is a graph
    /// unless it has a DIMACS header.
    pub fn open(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let is_header = |line: &str| line.split_whitespace().take(2).eq(["p", "cnf"]);
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
            || (is_stdin(path) && !source.text().lines().any(is_header))
        {
            return graph::read(&Gadget::read(&source)?).map(Self::Graph);
        }
        let text = source.text().to_owned();
        Dimacs::parse(&Word { place: source.place(0..text.len()), text }).map(Self::Formula)
    }

    fn circuit(&self) -> Limited<Circuit> {
        match self {
            Self::Formula(formula) => Circuit::of(formula),
            Self::Graph(circuit) => Ok(circuit.clone()),
        }
    }

    fn formula(&self) -> Dimacs {
        match self {
            Self::Formula(formula) => formula.clone(),
            Self::Graph(circuit) => circuit.formula(),
        }
    }

    /// The formula in words, if it is short.
    fn in_words(&self) -> Option<String> {
        let Self::Formula(formula) = self else { return None };
        let literal =
            |&literal: &i32| format!("{}x{}", if literal < 0 { "¬" } else { "" }, literal.abs());
        let clause = |clause: &Vec<i32>| {
            format!("({})", clause.iter().map(literal).collect::<Vec<_>>().join(" ∨ "))
        };
        let short = (1..=24)
            .contains(&formula.clauses.iter().map(|clause| clause.len() + 1).sum::<usize>());
        short.then(|| formula.clauses.iter().map(clause).collect::<Vec<_>>().join(" ∧ "))
    }
}

/// A puzzle, without the header of its file.
struct Construction {
    game: &'static str,
    /// The construction's author and place.
    after: &'static str,
    keys: String,
    /// How large it is, in words.
    size: String,
    decoder: Decoder,
}

/// How a solution gives an assignment, as conditions that a claim could have.
#[derive(Default)]
struct Decoder {
    /// In a game of moves, the variables are read as soon as this holds.
    when: String,
    /// For each variable that matters, the condition that it is true. The others are read as false.
    truths: Vec<(usize, String)>,
}

pub(crate) struct Reduction {
    pub text: String,
    pub size: String,
    decoder: Decoder,
}

/// The file of the puzzle, which is to be called `name`.
pub(crate) fn reduce(
    instance: &Instance,
    target: Target,
    name: &str,
    budget: &Budget,
) -> Limited<Reduction> {
    budget.check(0)?;
    let Construction { game, after, keys, size, decoder } = match target {
        Target::BoundedNcl => ncl::acyclic(&instance.circuit()?),
        Target::PlanarNcl => ncl::planar(&instance.circuit()?),
        Target::Mahjong => mahjong::puzzle(&instance.circuit()?),
        Target::Klondike => klondike::puzzle(&instance.circuit()?),
        Target::Nonogram => nonogram::puzzle(&instance.circuit()?, budget),
        Target::ShisenSho => shisen_sho::puzzle(&instance.formula()),
        Target::Tantrix3 => tantrix::puzzle(&instance.formula(), 3, budget),
        Target::Tantrix2 => tantrix::puzzle(&instance.formula(), 2, budget),
    }?;
    let of = instance.in_words().map(|formula| format!(", for {formula}")).unwrap_or_default();
    let [name, source] = [name.to_owned(), format!("{after}{of}")].map(toml::Value::String);
    let text = format!("format = 1\nname = {name}\ngame = \"{game}\"\nsource = {source}\n{keys}");
    require_at_most(text.len(), MAX_FILE_BYTES as usize, FILE_SIZE)?;
    Ok(Reduction { text, size, decoder })
}

fn require_at_most(size: usize, most: usize, limit: Stop) -> Limited<()> {
    if size <= most { Ok(()) } else { Err(limit) }
}

/// The clauses without tautologies and repeated literals.
fn simplified_clauses(formula: &Dimacs) -> Vec<Vec<i32>> {
    let simplify = |clause: &Vec<i32>| {
        let mut clause = clause.clone();
        clause.sort_unstable_by_key(|&literal| (literal.abs(), literal < 0));
        clause.dedup();
        clause.array_windows().all(|[a, b]| a + b != 0).then_some(clause)
    };
    formula.clauses.iter().filter_map(simplify).collect()
}

/// A TOML list with a text on each line. The texts need no escapes.
fn list(key: &str, texts: impl IntoIterator<Item = String>) -> String {
    let quoted = |text: String| match text.contains('\n') {
        true => format!("  \"\"\"\n{text}\"\"\",\n"),
        false => format!("  \"{text}\",\n"),
    };
    format!("{key} = [\n{}]\n", texts.into_iter().map(quoted).collect::<String>())
}
