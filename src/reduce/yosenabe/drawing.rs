//! A plane drawing of a formula in which each variable occurs once positively and twice negatively,
//! and each clause has at most three variables, all different.
//!
//! A variable has the layout of the library's gadget. `X` and `N` are its areas, `s` its two inner
//! circles, `r` its positive occurrence and `u` a negative one. `C` and `K` are clauses, and `+` is
//! an edge. An input of a piece is a place in one of its clauses, and an output is an occurrence.

use crate::model::board::Spot;
use crate::model::limits::{Budget, Limited};
use crate::reduce::canvas::{Canvas, Piece, Style};
use crate::reduce::netlist::{Netlist, Role};
use crate::reduce::router::{Flow, Tile, TileKind, WEST};

/// A cell that lies in a face.
pub(super) const FACE: u8 = b'.';
pub(super) const EDGE: u8 = b'+';
/// The signs of the outputs of [`VARIABLE`], from west to east.
pub(super) const SIGNS: [i32; 3] = [-1, 1, -1];

const STYLE: Style<u8> =
    Style { blank: FACE, wire_width: 1, wire: |_, _, _| EDGE, margin: 1, scale: 2 };

/// The origin of a piece, and its rows.
type Picture = (Spot, &'static str);

const VARIABLE: Picture = (
    Spot::new(3, 0),
    "r...
     XsN.
     XsNN
     ++uu",
);

/// The clause (input ∨ x). The outputs are ¬x.
const SPLITTER: Picture = (
    Spot::new(1, 3),
    "..Nu
     .NNu
     .ss.
     rXX.
     +...
     CCCC",
);

/// The clause (input ∨ z ∨ w), and twice (¬z ∨ ¬w). They can be satisfied whatever the input is.
const SINK: Picture = (
    Spot::new(3, 4),
    "..NuKKuN..
     .NNuCCuNN.
     .ss....ss.
     rXX....XXr
     +........+
     CCCCCCCCCC",
);

/// A clause with one, two and three inputs.
const CLAUSES: [Picture; 3] =
    [(Spot::new(0, 0), "C"), (Spot::new(0, 1), "CC"), (Spot::new(0, 1), "CCC")];

/// It has a variable at each side: an output is that variable, and an input is in a clause with it.
/// So it is a crossing if of two opposite variables one is false. That is (¬west ∨ ¬east) ∧
/// (¬south ∨ ¬north), which says that in some corner both neighbouring variables are false.
///
/// The variable in each corner implies that of its corner, and the middle asks for one of those
/// four: (northwest ∨ southwest ∨ z), (northeast ∨ southeast ∨ w), and twice (¬z ∨ ¬w).
const CROSSING: Picture = (
    Spot::new(8, 15),
    "...............r..............
     ...............XsN............
     ...............XsNN...........
     .....CCuu+++CC+++uuCC++uuCC...
     .....+.NNsX..........XsNN.+...
     .....+..NsX..........XsN..+...
     .....+....r..........r....+...
     .....+....C..........C....+...
     CCrXX+....CrXX....XXrC....+XXr
     ...ss+....C.ss....ss.C....+ss.
     ...NNu....r.NNuCCuNN.r....uNN.
     ....Nu..NsX..NuKKuN..XsN..uN..
     .....+.NNsX..........XsNN.+...
     .....CCuu+++CC+++uuCC++uuCC...
     ...............XsNN...........
     ...............XsN............
     ...............r..............
     ...............C..............
     ...............C..............",
);

fn piece((origin, rows): Picture) -> Piece<u8> {
    Piece { rows: rows.split_whitespace().map(Vec::from).collect(), origin }
}

pub(super) fn draw(graph: &Netlist, budget: &Budget) -> Limited<Canvas<u8>> {
    let [variable, splitter, sink, crossing] = [VARIABLE, SPLITTER, SINK, CROSSING].map(piece);
    let (clauses, westward_crossing) = (CLAUSES.map(piece), crossing.clone().mirrored(1));
    let piece = |tile: &Tile| match tile.kind {
        TileKind::Vertex(vertex) => Some(match graph.roles[vertex] {
            Role::Variable => &variable,
            Role::Splitter => &splitter,
            Role::Sink => &sink,
            _ => &clauses[graph.vertices[vertex].inputs.len() - 1],
        }),
        TileKind::Crossing if tile.sides.0[WEST] == Some(Flow::In) => Some(&crossing),
        TileKind::Crossing => Some(&westward_crossing),
        TileKind::Wire | TileKind::Turn => None,
    };
    Canvas::draw(&graph.vertices, &piece, &STYLE, budget)
}

/// The positive occurrence of the variable whose tile has this origin. It leaves to the north.
pub(super) fn positive_occurrence(origin: Spot) -> Spot {
    origin - VARIABLE.0
}

pub(super) fn is_clause(cell: u8) -> bool {
    matches!(cell, b'C' | b'K')
}

/// The cells of the edge from `occurrence`, which is the first of them, to a cell of its clause.
pub(super) fn edge(drawing: &Canvas<u8>, occurrence: Spot) -> Vec<Spot> {
    let (mut path, mut before, mut spot) = (vec![occurrence], occurrence, occurrence);
    while !is_clause(drawing[spot]) {
        let leads_on =
            |&next: &Spot| next != before && (drawing[next] == EDGE || is_clause(drawing[next]));
        let next = spot.around().into_iter().find(leads_on).expect("an edge ends at a clause");
        (before, spot) = (spot, next);
        path.push(spot);
    }
    path
}
