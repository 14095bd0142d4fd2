//! A circuit as a position of Dou Shou Qi, after van Rijn, section 8.2.
//!
//! Each vertex is a gadget of the library that includes the protectors of its inputs, and an edge is
//! a corridor of land. Below the circuit lie Black's slow way to the red den, and a spare piece for
//! each player, whose moves are passes.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Kind};
use super::router::{self, EAST, Flow, NORTH, SOUTH, Sides, TileKind, Vertex, WEST};
use super::{Construction, Decoder, require_at_most};
use crate::format::{Item, library};
use crate::games::dou_shou_qi::{MAX_PIECES, MAX_SQUARES, MAX_WIDTH, file_name};
use crate::model::board::Spot;
use crate::model::limits::{Budget, Limited, Stop};

const SIZE: Stop = Stop::Capacity("the size of a board: 702 files, 500,000 squares, 4,096 pieces");

const TILE_WIDTH: usize = 15;

/// The file of a tile in which an edge runs north.
const TRACK: usize = 7;

/// The rank of a tile in which an edge runs east.
const LANE: usize = 1;

/// The files of a tile to the west of its gadget.
const INDENT: usize = 2;

/// The ranks of a tile below its gadget, and again above it.
const MARGIN: usize = 3;

const WATER: u8 = b'~';
const LAND: u8 = b'.';

/// A black lion in a red trap. A file's picture shows the trap, and its `pieces` give the lion.
const TRAPPED_LION: u8 = b'l';

/// Each gadget, with a bound on the moves by which Red gets through it or captures a piece in it,
/// from any position in which he can get through. A test holds the bounds against the engine.
const GADGETS: [(&str, usize); 7] = [
    ("protected_and", 13),
    ("protected_or", 47),
    ("protected_fanout", 89),
    ("protected_choice", 27),
    ("protected_variable", 6),
    ("protected_target", 16),
    ("crossing", 29),
];

/// A file and a rank, both from 0.
type Square = (usize, usize);

struct Layout {
    /// From the bottom up.
    ranks: Vec<Vec<u8>>,
    /// The inputs and then the outputs, each from west to east.
    ports: Vec<Square>,
    /// The most moves that Red needs in it, whatever Black does.
    moves: usize,
}

impl Layout {
    fn of(kind: Kind) -> Self {
        let square = |sign| Self { ranks: vec![vec![sign]], ports: vec![(0, 0)], moves: 0 };
        match kind {
            Kind::Source => square(b'W'),
            Kind::Sink => square(LAND),
            Kind::Target => Self::read("protected_target"),
            kind => Self::read(&format!("protected_{}", kind.name())),
        }
    }

    fn read(name: &str) -> Self {
        let file = library::table(&format!("dou_shou_qi/{name}"));
        let board = file.require("board").and_then(Item::text).expect("it has a picture");
        let mut ranks: Vec<Vec<u8>> =
            board.lines().rev().map(|rank| rank.replace(' ', "").into()).collect();
        let square = |name: &str| {
            let rank: usize = name[1..].parse().expect("its files have one letter");
            (usize::from(name.as_bytes()[0] - b'a'), rank - 1)
        };
        for (name, _) in file.section("pieces").expect("it is well formed") {
            let (file, rank) = square(&name.text);
            ranks[rank][file] = TRAPPED_LION;
        }
        let ports = file.section("ports").expect("it has ports").iter();
        let ports = ports.filter_map(|(_, name)| name.text().ok()).map(square).collect();
        let (_, bound) = GADGETS.iter().find(|it| it.0 == name).expect("each gadget has a bound");
        let victims = ranks.iter().flatten().filter(|sign| b"hwpl".contains(sign)).count();
        Self { ranks, ports, moves: bound * (victims + 1) }
    }
}

pub(super) fn puzzle(circuit: &Circuit, budget: &Budget) -> Limited<Construction> {
    let most_tiles = MAX_SQUARES / (TILE_WIDTH * 2 * MARGIN);
    require_at_most(circuit.vertices.len(), most_tiles, SIZE)?;
    let vertices = Vec::from_iter(circuit.vertices.iter().map(|vertex| Vertex {
        inputs: vertex.inputs.clone(),
        outputs: vertex.outputs.clone(),
        sides: Sides::usual(vertex.inputs.len(), vertex.outputs.len()),
    }));
    let fits = |rows, columns| columns * TILE_WIDTH <= MAX_WIDTH && rows * columns <= most_tiles;
    let routing = router::route(&vertices, &fits, &SIZE, budget)?;
    let mut layouts = FxHashMap::default();
    for vertex in &circuit.vertices {
        layouts.entry(vertex.kind).or_insert_with(|| Layout::of(vertex.kind));
    }
    let crossing = Layout::read("crossing");
    let layout = |kind: TileKind| match kind {
        TileKind::Vertex(vertex) => Some(&layouts[&circuit.vertices[vertex].kind]),
        TileKind::Crossing => Some(&crossing),
        TileKind::Wire | TileKind::Turn => None,
    };

    let (width, mut ranks, mut moves) = (routing.columns * TILE_WIDTH, Vec::new(), 0);
    for row in (0..routing.rows as i32).rev() {
        let tiles = routing.tiles.range(Spot::new(row, 0)..Spot::new(row + 1, 0));
        let heights = tiles.clone().filter_map(|(_, tile)| Some(layout(tile.kind)?.ranks.len()));
        let mut strip = vec![vec![WATER; width]; heights.max().unwrap_or(0) + 2 * MARGIN];
        for (at, tile) in tiles {
            let left = at.column as usize * TILE_WIDTH;
            let mut canvas = Canvas { strip: &mut strip, left, steps: 0 };
            match layout(tile.kind) {
                Some(layout) => canvas.gadget(layout, tile.sides),
                None => canvas.wire(tile.sides),
            }
            moves += canvas.steps;
        }
        ranks.extend(strip);
    }

    let ranks = [slow_way(moves, width), ranks].concat();
    let pieces = ranks.iter().flatten().filter(|sign| b"CWchwpl".contains(sign)).count();
    require_at_most(ranks.len() * width, MAX_SQUARES, SIZE)?;
    require_at_most(pieces, MAX_PIECES, SIZE)?;
    let height = ranks.len();
    Ok(Construction {
        game: "dou-shou-qi",
        after: "van Rijn 2012, section 8.2",
        keys: keys(ranks),
        size: format!("{width} by {height} squares, {pieces} pieces, a slow way of {moves} steps"),
        decoder: Decoder::default(),
    })
}

fn keys(mut ranks: Vec<Vec<u8>>) -> String {
    let mut lions = String::new();
    for (rank, signs) in (1..).zip(&mut ranks) {
        for (file, sign) in signs.iter_mut().enumerate().filter(|it| *it.1 == TRAPPED_LION) {
            lions += &format!("pieces.{}{rank} = \"black lion\"\n", file_name(file));
            *sign = b'+';
        }
    }
    let lines = String::from_iter(ranks.iter().rev().map(|it| String::from_utf8_lossy(it) + "\n"));
    format!("board = \"\"\"\n{lines}\"\"\"\n{lions}")
}

/// One tile of a strip of ranks.
struct Canvas<'a> {
    strip: &'a mut [Vec<u8>],
    left: usize,
    /// The most moves that Red needs in what has been drawn.
    steps: usize,
}

impl Canvas<'_> {
    /// Lays a corridor through these squares, each of which shares a rank or a file with the next.
    fn corridor(&mut self, corners: &[Square]) {
        for &[from, to] in corners.array_windows() {
            for rank in &mut self.strip[from.1.min(to.1)..=from.1.max(to.1)] {
                rank[self.left..][from.0.min(to.0)..=from.0.max(to.0)].fill(LAND);
            }
            self.steps += from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
        }
        self.steps += 1;
    }

    /// The square at which an edge passes a side of the tile.
    fn border(&self, side: usize) -> Square {
        match side {
            WEST => (0, LANE),
            EAST => (TILE_WIDTH - 1, LANE),
            SOUTH => (TRACK, 0),
            _ => (TRACK, self.strip.len() - 1),
        }
    }

    fn wire(&mut self, sides: Sides) {
        for (from, to) in sides.with(Flow::In).zip(sides.with(Flow::Out)) {
            self.corridor(&[self.border(from), (TRACK, LANE), self.border(to)]);
        }
    }

    fn gadget(&mut self, layout: &Layout, sides: Sides) {
        // Sides come from west to east, but the file of the crossing lists its southern input first.
        let mut ports = layout.ports.clone();
        ports[..sides.with(Flow::In).count()].sort_unstable();
        let (top, east) = (self.strip.len() - 2, TILE_WIDTH - 2);
        for (side, (file, rank)) in sides.with(Flow::In).chain(sides.with(Flow::Out)).zip(ports) {
            let (port, border) = ((INDENT + file, MARGIN + rank), self.border(side));
            let is_sideways = 0 < rank && rank + 1 < layout.ranks.len();
            match side {
                WEST if is_sideways => self.corridor(&[port, (1, port.1), (1, LANE), border]),
                EAST if is_sideways => self.corridor(&[port, (east, port.1), (east, LANE), border]),
                EAST => self.corridor(&[port, (port.0, top), (east, top), (east, LANE), border]),
                NORTH => self.corridor(&[port, (port.0, top), (TRACK, top), border]),
                _ => self.corridor(&[port, (port.0, LANE), (border.0, LANE), border]),
            }
        }
        for (rank, signs) in self.strip[MARGIN..].iter_mut().zip(&layout.ranks) {
            rank[self.left + INDENT..][..signs.len()].copy_from_slice(signs);
        }
        self.steps += layout.moves;
    }
}

/// The ranks with the spare pieces, and with a black cat that winds its way to the red den.
fn slow_way(steps: usize, width: usize) -> Vec<Vec<u8>> {
    let mut ranks = vec![vec![WATER; width]; 2 * (steps / (width + 1)) + 5];
    ranks[0][..5].copy_from_slice(b"C.~c.");
    for step in 0..=steps {
        let (lap, along) = (step / (width + 1), step % (width + 1));
        let file =
            if lap % 2 == 0 { along.min(width - 1) } else { (width - 1).saturating_sub(along) };
        ranks[2 + 2 * lap + along / width][file] = match step {
            0 => b'c',
            _ if step == steps => b'*',
            _ => LAND,
        };
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::attractor;
    use crate::games::Gadget;
    use crate::games::dou_shou_qi::tests::{game, unlimited};
    use crate::model::two_player::{Confinement, Goal, Player};

    /// The number of ranks of Red's attractor, if a wolf arrives at each of some ports and one is to
    /// leave by each of some others. With none of those, he is to win.
    fn ranks(name: &str, inputs: &[usize], outputs: &[usize]) -> usize {
        let path = format!("gadgets/dou_shou_qi/{name}.toml");
        let gadget = Gadget::parse(&std::fs::read_to_string(&path).unwrap(), &path).unwrap();
        let (interface, budget) = (game(&gadget).interface(), unlimited());
        let [inputs, out] = [inputs, outputs].map(|it| Vec::from_iter(it.iter().map(|&p| (p, 1))));
        let (assumptions, red) = (&interface.assumptions, Player::First);
        let setting = assumptions.setting(interface, assumptions.arrivals(&inputs), &out, red);
        let (counted, win) = (assumptions.counted, out.is_empty());
        let goal = Goal { player: red, counted, out, win, losing: None };
        let confinement = Some(Confinement { player: red, is_strict: true });
        let local = game(&gadget).local(&setting, &goal, confinement, &budget).unwrap();
        let solution = attractor::solve(local, red, &budget).unwrap();
        assert!(solution.wins[1][red as usize], "{name}");
        solution.rank_count().unwrap()
    }

    #[test]
    fn red_needs_no_more_moves_in_a_gadget_than_the_slow_way_allows() {
        let needed = [
            ranks("protected_and", &[0, 1], &[2]),
            ranks("protected_or", &[0], &[2]).max(ranks("protected_or", &[1], &[2])),
            ranks("protected_fanout", &[0], &[1, 2]),
            ranks("protected_choice", &[0], &[1]).max(ranks("protected_choice", &[0], &[2])),
            ranks("protected_variable", &[], &[0]),
            ranks("protected_target", &[0], &[]),
            ranks("crossing", &[0], &[2]) + ranks("crossing", &[1], &[3]),
        ];
        assert!(needed.iter().zip(GADGETS).all(|(&needed, it)| needed <= it.1), "{needed:?}");
    }
}
