//! The Double Choco boards of Đurić: one of any shape (Theorem 6), and the full rectangle with
//! shields and filler (Theorems 7 and 8).
//!
//! Every piece is a rectangle of even width and height, and every wire is two cells wide, so the
//! board divides into squares of 2 by 2. A wire that runs north is true if its blocks are such
//! squares, and one that runs east or west if they are not. White is on the left of the signal.

use rustc_hash::FxHashSet;

use super::canvas::{Canvas, Piece, Style, board};
use super::netlist::{Netlist, Role, short_clauses};
use super::router::{EAST, Flow, SOUTH, Tile, TileKind, WEST};
use super::{Construction, Decoder};
use crate::format::library;
use crate::games::cnf::Dimacs;
use crate::model::board::{Board, Spot, bounds};
use crate::model::limits::{Budget, Limited};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Any,
    Rectangle,
}

/// The word of a white cell and of a grey one, for each clue that the pieces have.
const WORDS: [[&str; 2]; 5] = [[".", "#"], ["1", "#1"], ["2", "#2"], ["3", "#3"], ["4", "#4"]];

#[derive(Clone, Copy)]
struct Square {
    /// 0 stands for no clue.
    clue: u8,
    grey: bool,
}

const STYLE: Style<Option<Square>> = Style {
    blank: None,
    wire_width: 2,
    wire: |side, flow, offset| {
        let runs_west = matches!((side, flow), (WEST, Flow::Out) | (EAST, Flow::In));
        Some(Square { clue: 2, grey: (offset == 1) != runs_west })
    },
    margin: 0,
    scale: 1,
};

/// The library's gadget, as far as its shield reaches. A port beyond that belongs to the next wire.
fn open(name: &str, shape: Shape) -> Piece<Option<Square>> {
    let read = |word: &str| {
        let index = WORDS.as_flattened().iter().position(|&known| known == word);
        Ok(index.map(|index| Square { clue: index as u8 / 2, grey: index % 2 == 1 }))
    };
    let file = library::table(&format!("double_choco/{name}_shielded"));
    let mut board = Board::picture(&file, read).expect("the library is well formed");
    let shield = board.spots("s").expect("it has a shield");
    let last = bounds(shield.iter().copied()).1;
    if shape == Shape::Any {
        shield.iter().for_each(|spot| _ = board.cells.remove(spot));
    }
    let port = |names: [&str; 2]| {
        names.iter().find_map(|name| board.spots(name).ok()).map_or(Spot::default(), |port| port[0])
    };
    let row = |row| {
        (0..=last.column).map(|column| board.cells.get(&Spot::new(row, column)).copied()).collect()
    };
    Piece {
        rows: (0..=last.row).map(row).collect(),
        origin: Spot::new(port(["west", "east"]).row, port(["north", "south"]).column),
    }
}

/// Swapping the colours too keeps white on the left of the signal, and in the filler's columns.
fn mirrored(piece: &Piece<Option<Square>>) -> Piece<Option<Square>> {
    let mut piece = piece.clone().mirrored(STYLE.wire_width);
    piece.rows.iter_mut().flatten().flatten().for_each(|square| square.grey ^= true);
    piece
}

/// The thesis asks that a board of any shape be connected. So each clause that shares no variable
/// with an earlier one is linked to the one before it, by a clause that is always true.
fn connected(clauses: Vec<Vec<i32>>) -> Vec<Vec<i32>> {
    let (mut linked, mut seen) = (Vec::<Vec<i32>>::new(), FxHashSet::default());
    for clause in clauses {
        let is_apart = clause.iter().all(|literal| !seen.contains(&literal.abs()));
        let before = linked.last().filter(|_| is_apart);
        linked.extend(before.map(|before| vec![before[0], clause[0], -clause[0]]));
        seen.extend(clause.iter().map(|literal| literal.abs()));
        linked.push(clause);
    }
    linked
}

pub(super) fn any_shape(formula: &Dimacs, budget: &Budget) -> Limited<Construction> {
    puzzle(formula, Shape::Any, budget)
}

pub(super) fn rectangle(formula: &Dimacs, budget: &Budget) -> Limited<Construction> {
    puzzle(formula, Shape::Rectangle, budget)
}

fn puzzle(formula: &Dimacs, shape: Shape, budget: &Budget) -> Limited<Construction> {
    let graph = Netlist::incidence_graph(&connected(short_clauses(formula)?), &[1, -1]);
    let [variable, splitter, sink, clause, crossing, turn] =
        ["complete_variable", "splitter", "wire_boundary", "complete_clause", "crossing", "turn"]
            .map(|name| open(name, shape));
    let (westward_crossing, south_to_west) = (mirrored(&crossing), mirrored(&turn));
    let west_to_north = south_to_west.clone().flipped(STYLE.wire_width);
    let piece = |tile: &Tile| {
        Some(match tile.kind {
            TileKind::Vertex(vertex) => match graph.roles[vertex] {
                Role::Variable => &variable,
                Role::Splitter => &splitter,
                Role::Sink => &sink,
                // A clause must itself cover a port that has no wire, so that input is false.
                _ => &clause,
            },
            TileKind::Wire => return None,
            TileKind::Crossing if tile.sides.0[WEST] == Some(Flow::In) => &crossing,
            TileKind::Crossing => &westward_crossing,
            TileKind::Turn if tile.edges[SOUTH].is_none() => &west_to_north,
            TileKind::Turn if tile.edges[WEST].is_some() => &south_to_west,
            TileKind::Turn => &turn,
        })
    };
    let canvas = Canvas::draw(&graph.vertices, &piece, &STYLE, budget)?;
    // The places of a file count from its first row and column that have a cell.
    let (first, last) = bounds(canvas.spots().filter(|&spot| canvas[spot].is_some()));
    let (keys, size) = board(last - first, &|spot| match canvas[first + spot] {
        Some(Square { clue, grey }) => WORDS[usize::from(clue)][usize::from(grey)],
        // Each gap in a row starts in an even column and has an even width, so dominoes fill it.
        None if shape == Shape::Rectangle => WORDS[1][spot.column as usize % 2],
        None => "_",
    });
    let truths = graph.truths(&mut |_, vertex| {
        let port = canvas.origins[vertex] - first - Spot::new(variable.origin.row, 0);
        format!("{port}-{} joined", port + Spot::new(1, 0))
    });
    Ok(Construction {
        game: "double-choco",
        after: match shape {
            Shape::Any => "The reduction of Đurić 2022, Theorem 6",
            Shape::Rectangle => "The reduction of Đurić 2022, Theorem 8",
        },
        keys,
        size,
        decoder: Decoder { truths, ..Decoder::default() },
    })
}
