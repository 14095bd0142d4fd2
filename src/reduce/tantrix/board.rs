//! Stacks subpuzzles on wires that run up a hexagonal board.
//!
//! Subpuzzles touch only where an output meets an input. A wire is built only as high as it is needed,
//! so the columns beside it stay clear of all other tiles until it ends.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::format::{Item, library};
use crate::games::tantrix::{Format, Tile, set};
use crate::model::board::{Board, BoardFormat, Grid, MAX_CELLS, MAX_SIDE, Spot, Turn, bounds};
use crate::model::limits::{Budget, Limited, Stop};
use crate::reduce::require_at_most;

const SIZE: Stop = Stop::Capacity("a board, 4,194,304 places and 30,000 a side");
/// The rows from a tile to the one above it.
const TILE: i32 = 2;
/// A wire has tiles in the columns beside its own, and one more column parts it from any others.
const CLEARANCE: i32 = 3;
/// A wire is moved toward its left neighbour only if they are more columns apart than this.
const MAX_GAP: i32 = 10;

/// A subpuzzle, with its first input or else its output in column 0. Row numbers decrease upward.
#[derive(Clone)]
pub(super) struct Subpuzzle {
    tiles: Vec<(Spot, Tile)>,
    /// Each from left to right.
    inputs: Vec<Spot>,
    outputs: Vec<Spot>,
}

impl Subpuzzle {
    pub fn open(name: &str) -> Self {
        let file = library::table(name);
        let board = Board::read(&file, &Format).expect("the library has this subpuzzle");
        let ports = |key| {
            let names = file.get(key).map_or(&[][..], Item::one_or_more).iter();
            names
                .map(|name| board.spot(name.text()?))
                .collect::<Result<_, _>>()
                .expect("a port is a tile")
        };
        let tiles = board.cells.iter().map(|(&spot, &tile)| (spot, tile)).collect();
        Self { tiles, inputs: ports("inputs"), outputs: ports("outputs") }.turned(false, 0)
    }

    fn turned(&self, mirrored: bool, steps: usize) -> Self {
        let turn = Turn { grid: Grid::Hexagonal, mirrored, steps };
        let pivot = self.tiles[0].0;
        let ports = |spots: &[Spot]| {
            let mut spots: Vec<_> = spots.iter().map(|&spot| turn.offset(spot - pivot)).collect();
            spots.sort_by_key(|spot| spot.column);
            spots
        };
        let (inputs, outputs) = (ports(&self.inputs), ports(&self.outputs));
        let origin = *inputs.first().or(outputs.first()).expect("a subpuzzle has a port");
        let [inputs, outputs] =
            [inputs, outputs].map(|spots| spots.into_iter().map(|spot| spot - origin).collect());
        let tile = |(spot, tile): &(Spot, Tile)| {
            (turn.offset(*spot - pivot) - origin, Format.turned(tile, turn))
        };
        Self { tiles: self.tiles.iter().map(tile).collect(), inputs, outputs }
    }

    /// The columns that it needs to itself, with the wires that leave it.
    fn columns(&self) -> RangeInclusive<i32> {
        let sides = self
            .outputs
            .iter()
            .chain(&self.inputs)
            .flat_map(|port| [port.column - 1, port.column + 1]);
        let all = sides.chain(self.tiles.iter().map(|(spot, _)| spot.column));
        all.clone().min().unwrap_or(0)..=all.max().unwrap_or(0)
    }
}

pub(super) struct BoardBuilder {
    /// Two tiles high, and three.
    wires: [Subpuzzle; 2],
    /// To the left, and to the right.
    moves: [Subpuzzle; 2],
    /// For each wire, from left to right, where its next tile goes.
    heads: Vec<Spot>,
    cells: BTreeMap<Spot, Tile>,
    names: FxHashMap<Spot, String>,
    /// The highest tile of each column.
    skyline: FxHashMap<i32, i32>,
    budget: Budget,
}

impl BoardBuilder {
    pub fn new(wires: [Subpuzzle; 2], sideways: Subpuzzle, budget: &Budget) -> Self {
        let mut moves = [sideways.turned(true, 0), sideways];
        moves.sort_by_key(|piece| piece.outputs[0].column);
        let (heads, cells, names, skyline) = Default::default();
        Self { wires, moves, heads, cells, names, skyline, budget: budget.clone() }
    }

    pub fn tiles(&self) -> usize {
        self.cells.len()
    }

    /// The lowest row for ports that is above all tiles near these columns.
    fn clear_row(&self, columns: RangeInclusive<i32>, below: i32) -> i32 {
        let near = columns.start() - 1..=columns.end() + 1;
        let top = near.filter_map(|column| self.skyline.get(&column)).min();
        top.map_or(0, |top| (top - TILE - below).div_euclid(TILE) * TILE)
    }

    /// Begins a new wire on the right. Its first tile gets a `name`, unless that is empty.
    pub fn source(&mut self, piece: &Subpuzzle, name: String) -> Limited<()> {
        self.close_gaps()?;
        let columns = piece.columns();
        let column = self
            .heads
            .last()
            .map_or(0, |head| (head.column + CLEARANCE - columns.start() + 1) & !1);
        // A gap of one tile separates it from what lies below.
        let depth = piece.tiles.iter().map(|(spot, _)| spot.row).max().unwrap_or(0) + TILE;
        let row = self.clear_row(column + columns.start()..=column + columns.end(), depth);
        let at = Spot::new(row, column);
        self.names.extend((!name.is_empty()).then_some((at, name)));
        self.lay(self.heads.len(), piece, at)
    }

    /// Moves wires left into the columns of those that have ended, which keeps the board narrow.
    fn close_gaps(&mut self) -> Limited<()> {
        for place in 0..self.heads.len() {
            let left = place.checked_sub(1).map_or(0, |left| self.heads[left].column);
            while self.heads[place].column > left + MAX_GAP {
                self.step(place, false)?;
            }
        }
        Ok(())
    }

    /// Leaves a wire's output open.
    pub fn end(&mut self, place: usize) {
        self.heads.remove(place);
    }

    /// Feeds `piece` with the wires from `place` on. Its outputs take their places.
    pub fn apply(&mut self, place: usize, piece: &Subpuzzle) -> Limited<()> {
        if let [_, second] = piece.inputs[..] {
            // The two come together from both sides.
            let gap = |board: &Self| board.heads[place + 1].column - board.heads[place].column;
            while gap(self) != second.column {
                let left_is_lower = self.heads[place].row >= self.heads[place + 1].row;
                let (wire, closer) = if left_is_lower { (place, true) } else { (place + 1, false) };
                self.step(wire, closer == (gap(self) > second.column))?;
            }
        }
        let (column, own) = (self.heads[place].column, piece.columns());
        let columns = column + own.start()..=column + own.end();
        if let Some(left) = place.checked_sub(1) {
            self.push_aside(left, columns.start() - CLEARANCE, false)?;
        }
        self.push_aside(place + piece.inputs.len(), columns.end() + CLEARANCE, true)?;
        self.stack(place, piece)
    }

    /// Moves a wire, if there is one at `place`, and those beyond it, until it has reached `column`.
    fn push_aside(&mut self, place: usize, column: i32, right: bool) -> Limited<()> {
        while self
            .heads
            .get(place)
            .is_some_and(|head| if right { head.column < column } else { head.column > column })
        {
            self.step(place, right)?;
        }
        Ok(())
    }

    fn step(&mut self, place: usize, right: bool) -> Limited<()> {
        let piece = self.moves[usize::from(right)].clone();
        self.apply(place, &piece)
    }

    /// Builds the input wires up to where there is room for `piece`.
    fn stack(&mut self, place: usize, piece: &Subpuzzle) -> Limited<()> {
        let (column, own) = (self.heads[place].column, piece.columns());
        let inputs = place..place + piece.inputs.len();
        let lowest = self.clear_row(column + own.start()..=column + own.end(), 0);
        let heads = &self.heads[inputs.clone()];
        let mut row = heads.iter().map(|head| head.row).fold(lowest, i32::min);
        // No wire is one tile high.
        while heads.iter().any(|head| head.row - row == TILE) {
            row -= TILE;
        }
        let wires = self.wires.clone();
        for input in inputs {
            while let tiles @ 1.. = (self.heads[input].row - row) / TILE {
                self.lay(input, &wires[tiles as usize % 2], self.heads[input])?;
            }
        }
        self.lay(place, piece, Spot::new(row, column))
    }

    fn lay(&mut self, place: usize, piece: &Subpuzzle, at: Spot) -> Limited<()> {
        self.budget.check(0)?;
        for &(spot, tile) in &piece.tiles {
            let spot = spot + at;
            assert!(self.cells.insert(spot, tile).is_none(), "subpuzzles do not overlap");
            let top = self.skyline.entry(spot.column).or_insert(spot.row);
            *top = spot.row.min(*top);
        }
        let heads = piece.outputs.iter().map(|&output| output + at - Spot::new(TILE, 0));
        let used: Vec<_> = self.heads.splice(place..place + piece.inputs.len(), heads).collect();
        assert!(
            used.into_iter().eq(piece.inputs.iter().map(|&input| input + at)),
            "wires meet their inputs"
        );
        require_at_most(at.row.unsigned_abs() as usize, MAX_SIDE as usize, SIZE)?;
        require_at_most(at.row.unsigned_abs() as usize * self.skyline.len(), MAX_CELLS, SIZE)
    }

    pub fn picture(&self, colours: usize) -> Limited<String> {
        picture(&self.cells, &self.names, colours)
    }
}

pub(super) fn require_room(rows: usize, columns: usize) -> Limited<()> {
    require_at_most(rows.max(columns), MAX_SIDE as usize, SIZE)?;
    require_at_most(rows * columns, MAX_CELLS, SIZE)
}

pub(super) fn picture(
    cells: &BTreeMap<Spot, Tile>,
    names: &FxHashMap<Spot, String>,
    colours: usize,
) -> Limited<String> {
    let (low, high) = bounds(cells.keys().copied());
    let [rows, columns] =
        [high.row - low.row, high.column - low.column].map(|span| span as usize + 1);
    require_room(rows, columns)?;
    let set = set(colours);
    let word = |spot: Spot| {
        let Some(&tile) = cells.get(&spot) else { return ".".to_owned() };
        let index = set.iter().position(|known| known.is_like(tile));
        let index = index.expect("mirror images are in the set");
        // The tiles of four colours have no numbers.
        let word = if colours == 4 { set[index].to_string() } else { (index + 1).to_string() };
        names.get(&spot).map_or(word.clone(), |name| format!("{word}:{name}"))
    };
    let line = |row| {
        let words = (low.column..=high.column)
            .map(|column| format!("{:1$}", word(Spot::new(row, column)), colours - 1));
        format!("{}\n", words.collect::<Vec<_>>().join(" ").trim_end())
    };
    Ok((low.row..=high.row).map(line).collect())
}
