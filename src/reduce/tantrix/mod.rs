//! The Tantrix rotation puzzles of Baumeister and Rothe: a circuit of AND and NOT gates, whose every
//! solution is one model of the formula.
//!
//! A wire runs up the board for each variable, from its first clause to its last. A clause gathers
//! its negated literals from left to right with ANDs, and a TEST then asks that the result be false.

mod board;
pub(super) mod no_holes;

use rustc_hash::FxHashMap;

use super::{Construction, Decoder, simplified_clauses};
use crate::format::counted;
use crate::games::cnf::Dimacs;
use crate::model::limits::{Budget, Limited};
use board::{BoardBuilder, Subpuzzle};

struct CircuitBuilder {
    board: BoardBuilder,
    bool: Subpuzzle,
    copy: Subpuzzle,
    not: Subpuzzle,
    and: Subpuzzle,
    cross: Subpuzzle,
    /// For false and for true.
    tests: [Subpuzzle; 2],
}

pub(super) fn puzzle(formula: &Dimacs, colours: usize, budget: &Budget) -> Limited<Construction> {
    let piece = |name: &str| {
        let (set, name) = match (colours, name) {
            (2, _) => ("two", name),
            (3, "and") => ("three", "and_wide"),
            // The tiles of three colours are among those of four.
            (3, _) | (_, "cross" | "wire_odd") => ("three", name),
            _ => ("four", name),
        };
        Subpuzzle::open(&format!("tantrix/{set}_{name}"))
    };
    let mut circuit = CircuitBuilder {
        board: BoardBuilder::new(["wire", "wire_odd"].map(piece), piece("move"), budget),
        bool: piece("bool"),
        copy: piece("copy"),
        not: piece("not"),
        and: piece("and"),
        cross: piece("cross"),
        tests: [piece("test_false"), piece("test_true")],
    };
    let clauses = simplified_clauses(formula);
    let mut uses: FxHashMap<i32, usize> = FxHashMap::default();
    clauses.iter().flatten().for_each(|literal| *uses.entry(literal.abs()).or_default() += 1);
    // The variable that each wire carries.
    let mut wires: Vec<i32> = Vec::new();
    for variable in (1..=formula.variables as i32).filter(|variable| !uses.contains_key(variable)) {
        circuit.board.source(&circuit.bool, format!("x{variable}"))?;
        circuit.board.end(0);
    }
    for clause in &clauses {
        for variable in clause.iter().map(|literal| literal.abs()) {
            if !wires.contains(&variable) {
                circuit.board.source(&circuit.bool, format!("x{variable}"))?;
                wires.push(variable);
            }
        }
        circuit.clause(clause, &mut wires, &mut uses)?;
    }
    if formula.variables == 0 && clauses.is_empty() {
        // The empty formula has exactly one model, so the puzzle gets exactly one solution.
        circuit.board.source(&circuit.bool, "x".to_owned())?;
        circuit.board.apply(0, &circuit.tests[1])?;
    }
    let truths = (1..=formula.variables).map(|variable| (variable, format!("x{variable}.N blue")));
    Ok(Construction {
        game: "tantrix",
        after: "The reduction of Baumeister and Rothe 2009",
        size: counted(circuit.board.tiles(), "tile"),
        keys: format!(
            "colours = {colours}\nboard = \"\"\"\n{}\"\"\"\n",
            circuit.board.picture(colours)?
        ),
        decoder: Decoder { truths: truths.collect(), ..Decoder::default() },
    })
}

impl CircuitBuilder {
    fn clause(
        &mut self,
        clause: &[i32],
        wires: &mut Vec<i32>,
        uses: &mut FxHashMap<i32, usize>,
    ) -> Limited<()> {
        if clause.is_empty() {
            let place = wires.len();
            self.board.source(&self.bool, String::new())?;
            self.board.apply(place, &self.copy)?;
            return self.tests.iter().try_for_each(|test| self.board.apply(place, test));
        }
        // The gathering wire lies just before the wire of `wires[place]`, once there is one.
        let (mut place, mut gathered) = (0, 0);
        while gathered < clause.len() {
            let variable = wires[place];
            let Some(&literal) = clause.iter().find(|literal| literal.abs() == variable) else {
                if gathered > 0 {
                    self.board.apply(place, &self.cross)?;
                }
                place += 1;
                continue;
            };
            let left = uses.entry(variable).or_default();
            *left -= 1;
            let (stays, own) = (*left > 0, place + usize::from(gathered > 0));
            if stays {
                self.board.apply(own, &self.copy)?;
            } else {
                wires.remove(place);
            }
            // The first literal takes the right copy, and so has nothing to cross.
            let copy = own + usize::from(stays && gathered == 0);
            if literal > 0 {
                self.board.apply(copy, &self.not)?;
            }
            if gathered > 0 {
                self.board.apply(place, &self.and)?;
            }
            if stays && gathered > 0 && gathered + 1 < clause.len() {
                self.board.apply(place, &self.cross)?;
            }
            gathered += 1;
            place += usize::from(stays && (gathered == 1 || gathered < clause.len()));
        }
        self.board.apply(place, &self.tests[0])
    }
}
