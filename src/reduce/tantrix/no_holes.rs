//! A two-colour puzzle that fills a parallelogram, with one solution for each model of the formula.
//!
//! The formula becomes a system of equations, each of which says that exactly one of some 0-1
//! unknowns is 1. The board is the system's matrix, with a subpuzzle for each entry. A signal runs
//! up each column, and is the value of its unknown. Another runs along each row, and is the sum so
//! far: an ADD adds the column's signal to it, and a CROSS does not.
//!
//! Each subpuzzle shares its outermost tiles with its neighbours, so every edge of the board lies
//! within one subpuzzle. The solutions of the board therefore follow from the subpuzzles' tables.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::board::{picture, require_room};
use crate::format::{counted, library};
use crate::games::cnf::Dimacs;
use crate::games::tantrix::{Format, Tile};
use crate::model::board::{Board, Spot};
use crate::model::limits::{Budget, Limited};
use crate::reduce::{Construction, Decoder, simplified_clauses};

/// The columns of tiles from a subpuzzle to the next on its right, and the tiles to the next above.
const PERIOD: usize = 9;

struct Equations {
    unknowns: usize,
    /// Exactly one unknown of each is 1.
    rows: Vec<Vec<usize>>,
}

/// The unknown that is 1 if `literal` is true.
fn unknown(literal: i32) -> usize {
    2 * (literal.unsigned_abs() as usize - 1) + usize::from(literal < 0)
}

impl Equations {
    /// The unknowns of the literals come first, and determine all others.
    fn of(formula: &Dimacs) -> Self {
        let pair = |variable: i32| vec![unknown(variable), unknown(-variable)];
        let rows = (1..=formula.variables as i32).map(pair).collect();
        let mut system = Self { unknowns: 2 * formula.variables, rows };
        if formula.variables == 0 {
            // A board needs a column. This one has only one state.
            let [one] = system.fresh();
            system.rows.push(vec![one]);
        }
        simplified_clauses(formula).iter().for_each(|clause| system.add_clause(clause));
        system
    }

    fn fresh<const N: usize>(&mut self) -> [usize; N] {
        self.unknowns += N;
        std::array::from_fn(|index| self.unknowns - N + index)
    }

    fn add_clause(&mut self, clause: &[i32]) {
        let [first, ref middle @ .., last] = *clause else {
            self.rows.push(clause.iter().copied().map(unknown).collect());
            return;
        };
        // `none` is 1 if no literal so far is true, and otherwise exactly one of `some` is.
        let (mut none, mut some) = (unknown(-first), vec![unknown(first)]);
        for &literal in middle {
            let [neither, only_earlier, only_this, both] = self.fresh();
            some.extend([neither, only_this]);
            self.rows.push(std::mem::replace(&mut some, vec![only_earlier, only_this, both]));
            self.rows.push(vec![unknown(literal), neither, only_earlier]);
            self.rows.push(vec![neither, only_earlier, only_this, both]);
            none = neither;
        }
        let [slack] = self.fresh();
        self.rows.push(vec![none, unknown(-last), slack]);
    }
}

/// A subpuzzle, with its west port at the origin.
struct Entry {
    tiles: Vec<(Spot, Tile)>,
    south: Spot,
}

impl Entry {
    fn open(name: &str) -> Self {
        let file = library::table(&format!("tantrix/two_no_holes_{name}"));
        let board = Board::read(&file, &Format).expect("the library has this subpuzzle");
        let [west, south] = ["w", "s"].map(|port| board.spot(port).expect("a port is a tile"));
        let tiles = board.cells.iter().map(|(&spot, &tile)| (spot - west, tile)).collect();
        Self { tiles, south: south - west }
    }
}

pub(in crate::reduce) fn puzzle(formula: &Dimacs, budget: &Budget) -> Limited<Construction> {
    let Equations { unknowns, rows } = Equations::of(formula);
    let [height, width] = [rows.len(), unknowns].map(|entries| PERIOD * entries + 1);
    require_room(2 * height + width - 2, width)?;
    // A column's signal enters a subpuzzle on the left or on the right, and each ADD changes that.
    let entries = [["cross_left", "add_left"], ["cross_right", "add_right"]]
        .map(|names| names.map(Entry::open));
    let west_port = |row: usize, column: usize| {
        Spot::new(-((PERIOD * (2 * row + column)) as i32), (PERIOD * column) as i32)
    };
    let (mut cells, mut is_right) = (BTreeMap::new(), vec![false; unknowns]);
    for (row, terms) in rows.iter().enumerate() {
        budget.check(0)?;
        for (column, is_right) in is_right.iter_mut().enumerate() {
            let adds = terms.contains(&column);
            let tiles = &entries[usize::from(*is_right)][usize::from(adds)].tiles;
            cells.extend(tiles.iter().map(|&(spot, tile)| (spot + west_port(row, column), tile)));
            *is_right ^= adds;
        }
        // A red tile lets no blue line in, so the sum is 0 at the west end, and 1 at the east end.
        cells.extend([0, unknowns].map(|column| (west_port(row, column), Tile([0; 6]))));
    }
    let (mut names, mut truths) = (FxHashMap::default(), Vec::new());
    for variable in 1..=formula.variables {
        let port = west_port(0, unknown(variable as i32)) + entries[0][0].south;
        names.insert(port, format!("x{variable}"));
        truths.push((variable, format!("x{variable}.N blue")));
    }
    Ok(Construction {
        game: "tantrix",
        after: "A system of exactly-one equations, without holes",
        size: counted(cells.len(), "tile"),
        keys: format!("colours = 2\nboard = \"\"\"\n{}\"\"\"\n", picture(&cells, &names, 2)?),
        decoder: Decoder { truths, ..Decoder::default() },
    })
}
