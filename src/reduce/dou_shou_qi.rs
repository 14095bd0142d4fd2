//! A circuit as a position of Dou Shou Qi, after van Rijn, section 8.2.
//!
//! Each vertex is a gadget of the library that includes the protectors of its inputs, and an edge is
//! a corridor of land. Below the circuit lie Black's slow way to the red den, and a spare piece for
//! each player, whose moves are passes.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Kind};
use super::router::{self, EAST, Flow, NORTH, SOUTH, Sides, Tile, TileKind, Vertex, WEST};
use super::upward::{self, Layer};
use super::{Construction, Decoder, require_at_most};
use crate::format::{Item, library};
use crate::games::dou_shou_qi::{MAX_SQUARES, MAX_WIDTH};
use crate::model::limits::{Budget, Limited, Stop};

const SIZE: Stop = Stop::Capacity("the size of a board, 256 files and 50,000 squares");
const CROSSINGS: Stop =
    Stop::Capacity("crossings: Dou Shou Qi has none, and no drawing without one was found");

const TILE_WIDTH: usize = 13;

/// The file of a tile in which an edge runs north.
const TRACK: usize = 6;

/// The ranks of a tile below its gadget, and again above it. Edges run sideways in the middle one.
const MARGIN: usize = 3;

/// The file in which a source begins, if an edge passes it on the track.
const BESIDE_TRACK: usize = TRACK + 2;

/// Black's slow way has so many steps for each square of land in the circuit.
const SLOWNESS: usize = 2;

const WATER: u8 = b'~';
const LAND: u8 = b'.';

struct Layout {
    /// From the bottom up.
    ranks: Vec<Vec<u8>>,
    /// The files of the inputs and then of the outputs, each from west to east.
    ports: Vec<usize>,
}

impl Layout {
    fn of(kind: Kind) -> Self {
        let name = match kind {
            Kind::Source => return Self { ranks: vec![b"W".into()], ports: vec![0] },
            Kind::Target => "target",
            kind => kind.name(),
        };
        let file = library::table(&format!("dou_shou_qi/protected_{name}"));
        let board = file.require("board").and_then(Item::text).expect("it has a picture");
        let squares = file.section("ports").expect("it has ports").iter();
        let files = squares.filter_map(|(_, square)| square.text().ok()?.bytes().next());
        Self {
            ranks: board.lines().rev().map(|rank| rank.replace(' ', "").into()).collect(),
            ports: files.map(|letter| usize::from(letter - b'a')).collect(),
        }
    }
}

pub(super) fn puzzle(circuit: &Circuit, budget: &Budget) -> Limited<Construction> {
    let most_tiles = MAX_SQUARES / (TILE_WIDTH * 2 * MARGIN);
    require_at_most(circuit.vertices.len(), most_tiles, SIZE)?;
    let layers = upward::layers(circuit, budget)?.ok_or(CROSSINGS)?;
    let vertices = vertices(&layers);
    let fits = |rows, columns| columns * TILE_WIDTH <= MAX_WIDTH && rows * columns <= most_tiles;
    let routing = router::route(&vertices, &fits, &SIZE, budget)?;
    let layouts: Vec<_> = layers.iter().map(|layer| Layout::of(layer.kind)).collect();
    let starts = vertices.iter().zip(&routing.places);
    let start_rows: FxHashMap<usize, i32> =
        starts.flat_map(|(vertex, at)| vertex.outputs.iter().map(|&edge| (edge, at.row))).collect();

    let (width, mut ranks) = (routing.columns * TILE_WIDTH, Vec::new());
    for row in (0..routing.rows as i32).rev() {
        let tiles = routing.tiles.iter().filter(|(at, _)| at.row == row);
        let layout = |tile: &Tile| match tile.kind {
            TileKind::Vertex(vertex) => Some(&layouts[vertex]),
            TileKind::Wire | TileKind::Turn => None,
            TileKind::Crossing => unreachable!("the inputs of each vertex are neighbours"),
        };
        let heights = tiles.clone().filter_map(|(_, tile)| Some(layout(tile)?.ranks.len()));
        let mut strip = vec![vec![WATER; width]; heights.max().unwrap_or(0) + 2 * MARGIN];
        for (at, tile) in tiles {
            let mut canvas = Canvas { strip: &mut strip, left: at.column as usize * TILE_WIDTH };
            match layout(tile) {
                Some(layout) => canvas.vertex(layout, tile.sides),
                None => {
                    let edge = tile.edges.iter().flatten().next().expect("a tile has an edge");
                    canvas.wire(tile.sides, start_rows[edge] == row);
                }
            }
        }
        ranks.extend(strip);
    }

    let steps = SLOWNESS * ranks.iter().flatten().filter(|&&sign| sign != WATER).count();
    let ranks = [slow_way(steps, width), ranks].concat();
    require_at_most(ranks.len() * width, MAX_SQUARES, SIZE)?;
    let lines = ranks.iter().rev().map(|rank| String::from_utf8_lossy(rank) + "\n");
    let pieces = ranks.iter().flatten().filter(|sign| b"CWchwp".contains(sign)).count();
    Ok(Construction {
        game: "dou-shou-qi",
        after: "van Rijn 2012, section 8.2",
        keys: format!("board = \"\"\"\n{}\"\"\"\n", lines.collect::<String>()),
        size: format!(
            "{width} by {} squares, {pieces} pieces, a slow way of {steps} steps",
            ranks.len()
        ),
        decoder: Decoder::default(),
    })
}

/// The router starts edges only in the west. So a source that begins elsewhere is given to it as a
/// vertex on the edge to the west, with that edge's continuation as one more output.
fn vertices(layers: &[Layer]) -> Vec<Vertex> {
    let (mut row, mut edges) = (Vec::new(), 0);
    let vertex = |&Layer { place, inputs, outputs, .. }: &Layer| {
        let passing = usize::from(inputs == 0 && place > 0);
        let outputs = Vec::from_iter(edges..edges + outputs + passing);
        edges += outputs.len();
        let inputs = Vec::from_iter(row.splice(place - passing..place + inputs, outputs.clone()));
        Vertex { sides: Sides::usual(inputs.len(), outputs.len()), inputs, outputs }
    };
    layers.iter().map(vertex).collect()
}

/// One tile of a strip of ranks.
struct Canvas<'a> {
    strip: &'a mut [Vec<u8>],
    left: usize,
}

impl Canvas<'_> {
    /// The rank in which outputs run sideways if `is_output`, and else inputs.
    fn lane(&self, is_output: bool) -> usize {
        if is_output { self.strip.len() - 2 } else { 1 }
    }

    /// Fills the rectangle between two squares, each given as its file and rank.
    fn land(&mut self, from: (usize, usize), to: (usize, usize)) {
        for rank in &mut self.strip[from.1.min(to.1)..=from.1.max(to.1)] {
            rank[self.left..][from.0.min(to.0)..=from.0.max(to.0)].fill(LAND);
        }
    }

    /// A corridor from a square of a lane to a side of the tile.
    fn lead(&mut self, from: (usize, usize), side: usize) {
        let (file, rank) = match side {
            WEST => (0, from.1),
            EAST => (TILE_WIDTH - 1, from.1),
            SOUTH => (TRACK, 0),
            _ => (TRACK, self.strip.len() - 1),
        };
        self.land(from, (file, from.1));
        self.land((file, from.1), (file, rank));
    }

    fn wire(&mut self, sides: Sides, is_output: bool) {
        for side in sides.with(Flow::In).chain(sides.with(Flow::Out)) {
            self.lead((TRACK, self.lane(is_output)), side);
        }
    }

    fn vertex(&mut self, layout: &Layout, mut sides: Sides) {
        let mut left = 1;
        if sides.0.iter().flatten().count() > layout.ports.len() {
            self.wire(Sides::new(&[SOUTH], &[NORTH]), false);
            (sides, left) = (Sides::new(&[], &[EAST]), BESIDE_TRACK);
        }
        for (rank, signs) in self.strip[MARGIN..].iter_mut().zip(&layout.ranks) {
            rank[self.left + left..][..signs.len()].copy_from_slice(signs);
        }
        let inputs = sides.with(Flow::In).map(|side| (side, MARGIN - 1, false));
        let outputs = sides.with(Flow::Out).map(|side| (side, MARGIN + layout.ranks.len(), true));
        for ((side, rank, is_output), file) in inputs.chain(outputs).zip(&layout.ports) {
            let corner = (left + file, self.lane(is_output));
            self.land((left + file, rank), corner);
            self.lead(corner, side);
        }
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
