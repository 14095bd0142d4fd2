//! Any puzzle, as a formula in conjunctive normal form with named variables.

mod definition;
mod dimacs;
mod qdimacs;
mod template;

use std::sync::Arc;

use serde_json::Value;

use super::Rules;
use crate::format::{Error, Result, Source, Table, keyword};
use crate::model::board::aligned;
use crate::model::condition::{Condition, Statement};
use crate::model::constraint_puzzle::{
    ConstraintPuzzle, Port, Violation, chosen, two_states, violation,
};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::Limited;
use crate::model::parts::{Join, Named, Part, PartReader, add_aliases, add_name, named};
use crate::model::picture::{Colour, Picture, Shape, pen, point};
use crate::model::solver::Solver;
pub(super) use definition::GAME;
pub(crate) use dimacs::Dimacs;
use dimacs::MAX_VARIABLES;
pub(crate) use qdimacs::{Qdimacs, Quantifier};

const MAX_SIZE: usize = 10_000_000;

/// A formula together with the clauses of all its parts.
#[derive(Default)]
struct FlatFormula {
    /// For each variable, whether it tells solutions apart.
    shown: Vec<bool>,
    clauses: Vec<Vec<Literal>>,
    names: Named<Literal>,
    /// The literals, clauses and names that parts have brought.
    size: usize,
}

fn literal(dimacs: i32, offset: usize) -> Literal {
    Literal::of(offset + dimacs.unsigned_abs() as usize - 1).is(dimacs > 0)
}

impl FlatFormula {
    fn of(formula: &Dimacs) -> Self {
        let mut shown = vec![formula.shown.is_none(); formula.variables];
        formula.shown.iter().flatten().for_each(|&variable| shown[variable as usize - 1] = true);
        let clause = |clause: &Vec<i32>| clause.iter().map(|&n| literal(n, 0)).collect();
        Self { shown, clauses: formula.clauses.iter().map(clause).collect(), ..Self::default() }
    }

    fn read(file: &Table, reader: &mut PartReader<Self>) -> Result<Self> {
        let parts = Part::tables(file, definition::PART_KEYS, "join")?;
        let mut whole = match (file.get("file"), file.get("dimacs")) {
            (Some(_), Some(text)) => return Err(text.error("give `file` or `dimacs`, not both")),
            (None, Some(text)) => Self::of(&Dimacs::parse(text.word()?)?),
            (None, None) if !parts.is_empty() => Self::default(),
            _ => Self::of(&Dimacs::parse(&file.require("file")?.word()?.open()?.whole())?),
        };
        for (name, item) in file.section("variables")? {
            let (number, count) = (item.integer::<i32>()?, whole.shown.len());
            if !(1..=count).contains(&(number.unsigned_abs() as usize)) {
                return Err(item.expected(&format!("one of the formula's {count} variables")));
            }
            let literal = literal(number, 0);
            whole.shown[literal.variable()] = true;
            add_name(&mut whole.names, name.name()?.to_owned(), literal, name)?;
        }
        for part in parts {
            let inner = reader.read(&part, Self::read)?;
            whole.add(&part, &inner)?;
        }
        add_aliases(&mut whole.names, file)?;
        Ok(whole)
    }

    fn add(&mut self, part: &Part<'_>, inner: &Self) -> Result<()> {
        let offset = self.shown.len();
        let size = |whole: &Self| {
            whole.clauses.iter().map(|c| c.len() + 1).sum::<usize>() + whole.names.len()
        };
        if offset + inner.shown.len() > MAX_VARIABLES || self.size + size(inner) > MAX_SIZE {
            return Err(part
                .gadget
                .error(format!(
                    "joined formulas have at most {MAX_VARIABLES} variables and {MAX_SIZE} literals"
                ))
                .too_large());
        }
        self.size += size(inner);
        let moved = |old: &Literal| Literal::of(offset + old.variable()).is(old.is_positive());
        self.shown.extend(&inner.shown);
        self.clauses.extend(inner.clauses.iter().map(|clause| clause.iter().map(moved).collect()));
        for &Join { from, to } in &part.joins {
            let own = moved(named(&inner.names, "variable", from)?);
            let other = *named(&self.names, "variable", to)?;
            self.clauses.extend([vec![own, !other], vec![!own, other]]);
        }
        inner.names.iter().try_for_each(|(name, old)| {
            add_name(&mut self.names, part.full_name(name), moved(old), part.gadget)
        })
    }
}

struct Cnf {
    whole: FlatFormula,
    /// The shown variables, in order.
    choices: Vec<usize>,
    ports: Vec<Port>,
}

fn read(file: &Table) -> Result<Rules> {
    let mut game =
        Cnf::new(FlatFormula::read(file, &mut PartReader::new(file, &definition::SYNTAX))?);
    game.ports = Port::read_all(file, true, |name, _| {
        let literal = *named(&game.whole.names, "variable", name)?;
        Ok(two_states(["false", "true"], game.condition(literal)?))
    })?;
    Ok(Rules::ConstraintPuzzle(Box::new(game)))
}

/// What may fill a hole: each literal, or else nothing if `optional`.
fn options(file: &Table, optional: bool) -> Result<Vec<String>> {
    const MOST: i32 = 1000;
    let text = match file.get("dimacs") {
        Some(item) => item.word()?.clone(),
        None => file.require("file")?.word()?.open()?.whole(),
    };
    let header = text.text.lines().find_map(|line| line.trim().strip_prefix("p cnf"));
    let variables = header.and_then(|sizes| sizes.split_whitespace().next()?.parse().ok());
    let Some(variables) = variables.filter(|&count| count <= MOST) else { return Ok(Vec::new()) };
    let literals =
        (1..=variables).flat_map(|variable| [variable, -variable].map(|n| n.to_string()));
    Ok(optional.then(String::new).into_iter().chain(literals).collect())
}

/// A bare DIMACS file, as a puzzle with no ports.
pub(super) fn read_dimacs(source: &Arc<Source>) -> Result<Box<dyn ConstraintPuzzle>> {
    Ok(Box::new(Cnf::new(FlatFormula::of(&Dimacs::parse(&source.whole())?))))
}

impl Cnf {
    fn new(whole: FlatFormula) -> Self {
        let choices = (0..whole.shown.len()).filter(|&variable| whole.shown[variable]).collect();
        Self { whole, choices, ports: Vec::new() }
    }

    fn condition(&self, literal: Literal) -> Result<Condition> {
        let choice = self.choices.binary_search(&literal.variable()).map_err(|_| {
            let number = literal.variable() + 1;
            Error::new(format!("the formula shows no variable {number}"))
        })?;
        Ok(chosen(choice, literal.is_positive()))
    }

    /// The value of `literal`, if its variable is shown.
    fn value(&self, literal: Literal, solution: &[bool]) -> Option<bool> {
        let choice = self.choices.binary_search(&literal.variable()).ok()?;
        Some(solution[choice] == literal.is_positive())
    }

    /// The solution as DIMACS literals.
    fn literals(&self, solution: &[bool]) -> impl Iterator<Item = i64> {
        let signed = |(&variable, &value)| (variable as i64 + 1) * if value { 1 } else { -1 };
        self.choices.iter().zip(solution).map(signed)
    }

    fn summary(&self) -> String {
        format!("variables: {}, clauses: {}", self.whole.shown.len(), self.whole.clauses.len())
    }
}

impl ConstraintPuzzle for Cnf {
    fn ports(&self) -> &[Port] {
        &self.ports
    }

    fn choices(&self) -> usize {
        self.choices.len()
    }

    fn encode(&self, formula: &mut Formula) -> Limited<()> {
        let mut choices = (0..).map(Literal::of);
        let place = |&shown: &bool| if shown { choices.next() } else { Some(formula.variable()) };
        let places: Vec<_> = self.whole.shown.iter().filter_map(place).collect();
        for clause in &self.whole.clauses {
            formula.room(clause.len())?;
            formula.clause(clause.iter().map(|l| places[l.variable()].is(l.is_positive())));
        }
        Ok(())
    }

    fn check(&self, solution: &[bool]) -> Result<(), Violation> {
        let mut values = vec![false; self.whole.shown.len()];
        self.choices.iter().zip(solution).for_each(|(&variable, &value)| values[variable] = value);
        if self.choices.len() < values.len() {
            // The solver only proposes values for the hidden variables. They are checked against
            // the clauses below.
            let mut solver = Solver::default();
            values.iter().for_each(|_| _ = solver.variable());
            for clause in &self.whole.clauses {
                if !clause.iter().any(|&literal| self.value(literal, solution) == Some(true)) {
                    solver
                        .clause(clause.iter().copied().filter(|l| !self.whole.shown[l.variable()]));
                }
            }
            if solver.solve(&[], Solver::UNLIMITED) == Some(true) {
                let hidden = (0..values.len()).filter(|&variable| !self.whole.shown[variable]);
                hidden.for_each(|variable| values[variable] = solver.value(Literal::of(variable)));
            }
        }
        let holds =
            |clause: &Vec<Literal>| clause.iter().any(|l| values[l.variable()] == l.is_positive());
        match self.whole.clauses.iter().position(|clause| !holds(clause)) {
            Some(index) => violation("clause", format!("clause {} is false", index + 1)),
            None => Ok(()),
        }
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let (name, names) = (statement.subject, &self.whole.names);
        let number =
            name.parse::<i32>().ok().filter(|number| (1..=MAX_VARIABLES as i32).contains(number));
        let literal = names.get(name).copied().or(number.map(|number| literal(number, 0)));
        let unknown = || Error::unknown("variable", name, names.keys().map(String::as_str));
        let values = [("true", true), ("false", false), ("1", true), ("0", false)];
        let value = keyword("truth value", statement.predicate, &values)?;
        self.condition(literal.ok_or_else(unknown)?.is(value))
    }

    fn describe(&self, solution: Option<&[bool]>) -> String {
        let Some(solution) = solution else { return self.summary() };
        let words: Vec<_> = self.literals(solution).map(|n| format!("{n:+}")).collect();
        aligned(&words.chunks(16).map(<[_]>::to_vec).collect::<Vec<_>>())
    }

    fn draw(&self, solution: Option<&[bool]>) -> Picture {
        const MOST: usize = 256;
        let mut picture = Picture::default();
        picture.add(Shape::text(point(0.0, -34.0), &self.summary(), 13.0, Colour::INK));
        let across = self.choices.len().clamp(1, 8);
        for (choice, &variable) in self.choices.iter().enumerate().take(MOST) {
            let name = self.whole.names.iter().find(|(_, named)| **named == Literal::of(variable));
            let text = name.map_or_else(|| (variable + 1).to_string(), |(name, _)| name.clone());
            let column = (choice % across) as f64 - (across - 1) as f64 / 2.0;
            let centre = point(column * 64.0, (choice / across) as f64 * 32.0);
            let on = solution.is_some_and(|solution| solution[choice]);
            let (fill, ink) =
                if on { (Colour::INK, Colour::WHITE) } else { (Colour::WHITE, Colour::INK) };
            let edge = if name.is_some() { pen(Colour::BLUE, 1.6) } else { pen(Colour::GREY, 0.8) };
            let (size, fill, pen) = (point(58.0, 26.0), Some(fill), Some(edge));
            picture.add(Shape::Rectangle { centre, size, rounding: 5.0, fill, pen });
            picture.add(Shape::text(centre, &text, 12.0, ink));
        }
        if let Some(more) = self.choices.len().checked_sub(MOST).filter(|&more| more > 0) {
            let below = point(0.0, (MOST / across) as f64 * 32.0);
            picture.add(Shape::text(below, &format!("and {more} more"), 13.0, Colour::GREY));
        }
        picture
    }

    fn record(&self, solution: &[bool]) -> Value {
        self.literals(solution).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::count::brute::{agree, freely};

    #[test]
    fn the_encoding_agrees_with_brute_force() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut solutions = 0;
        for _ in 0..60 {
            let count = random.usize(0..16);
            let mut text = format!("p cnf 7 {count}\n");
            if random.bool() {
                text += "c p show 2 3 5 7 0\n";
            }
            for _ in 0..count {
                let [a, b, c] = [(); 3].map(|()| random.i32(1..=7) * [1, -1][random.usize(0..2)]);
                text += &format!("{a} {b} {c} 0\n");
            }
            let game = read_dimacs(&Source::new("test.cnf".as_ref(), &text)).unwrap();
            solutions += agree(&*game, &freely(game.choices()));
        }
        assert!(solutions > 1000, "{solutions}");
    }
}
