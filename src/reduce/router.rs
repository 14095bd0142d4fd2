//! Lays out an acyclic circuit on a square grid, with at most one tile in each place.
//!
//! Edges run north in *tracks*, each of which lies in one column. A vertex lies on one track, and its
//! other edges run along its row, from or to other tracks. Two edges therefore cross only in the row
//! of a vertex, and the signals pass all tiles in one order.
//!
//! A vertex without inputs starts a track to the west of all others, and outputs start next to their
//! vertex. So there is no crossing if the inputs of each vertex are on neighbouring tracks.
//!
//! Each such vertex would make the grid wider. So the edges may first *shift* east, each to a new
//! track, and reuse the columns of tracks that have ended. If only a few edges exist at a time, the
//! area is then linear in the number of vertices.
//!
//! The router knows no game. A target chooses a gadget for each [`Tile`], and fills the other places.

use std::collections::BTreeMap;

use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::model::board::{Side, Spot};
use crate::model::limits::{Budget, Limited, Stop};

pub(super) const NORTH: Side = 0;
pub(super) const EAST: Side = 1;
pub(super) const SOUTH: Side = 2;
pub(super) const WEST: Side = 3;

/// A shift moves at most so many edges for each vertex without inputs since the last shift, which
/// keeps the number of tracks linear in the number of vertices.
const SHIFTED_PER_SOURCE: usize = 16;

/// Whether a signal enters a tile or leaves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flow {
    In,
    Out,
}

/// The port on each side of a tile, clockwise from the north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sides(pub [Option<Flow>; 4]);

impl Sides {
    pub fn new(inputs: &[Side], outputs: &[Side]) -> Self {
        let mut sides = Self::default();
        inputs.iter().for_each(|&side| sides.0[side] = Some(Flow::In));
        outputs.iter().for_each(|&side| sides.0[side] = Some(Flow::Out));
        sides
    }

    /// Inputs in the south, west and east, and outputs in the north, east and west, as far as they
    /// are needed. With at most two of each, all signals run north or east.
    pub fn usual(inputs: usize, outputs: usize) -> Self {
        Self::new(&[SOUTH, WEST, EAST][..inputs], &[NORTH, EAST, WEST][..outputs])
    }

    /// The sides with this flow, from west to east.
    pub fn with(self, flow: Flow) -> impl Iterator<Item = Side> {
        [WEST, SOUTH, NORTH, EAST].into_iter().filter(move |&side| self.0[side] == Some(flow))
    }

    /// Whether a vertex may have these sides, which it may unless a signal would run south.
    pub fn is_routable(self) -> bool {
        self.0[NORTH] != Some(Flow::In) && self.0[SOUTH] != Some(Flow::Out)
    }
}

/// Each edge is an output of one vertex and an input of one later vertex.
#[derive(Clone, Debug)]
pub(super) struct Vertex {
    /// The router decides which of these arrives at which side, and [`Tile::edges`] tells.
    pub inputs: Vec<usize>,
    /// From west to east.
    pub outputs: Vec<usize>,
    pub sides: Sides,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TileKind {
    /// The vertex with this index.
    Vertex(usize),
    Wire,
    Turn,
    Crossing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub kind: TileKind,
    pub sides: Sides,
    /// The edge at each side.
    pub edges: [Option<usize>; 4],
}

impl Tile {
    fn new(kind: TileKind) -> Self {
        Self { kind, sides: Sides::default(), edges: [None; 4] }
    }

    fn with(mut self, side: Side, flow: Flow, edge: usize) -> Self {
        (self.sides.0[side], self.edges[side]) = (Some(flow), Some(edge));
        self
    }

    fn carrying(self, edge: usize, from: Side, to: Side) -> Self {
        self.with(from, Flow::In, edge).with(to, Flow::Out, edge)
    }
}

/// Each output of a tile faces the input of the next tile on the same edge.
pub(super) struct Routing {
    pub rows: usize,
    pub columns: usize,
    /// Row 0 is in the north.
    pub tiles: BTreeMap<Spot, Tile>,
    /// The place of each vertex.
    pub places: Vec<Spot>,
}

/// The tile of a vertex, or the first turn of a shift.
struct Placement {
    centre: Tile,
    /// The columns in which its edges run north: that of its west side, its own, and that of its
    /// east side. A side without an edge has the tile's own column.
    columns: [usize; 3],
}

/// `fits` says whether a grid of so many rows and columns is small enough. If it is not, the routing
/// stops with `limit`.
pub(super) fn route(
    vertices: &[Vertex],
    fits: &dyn Fn(usize, usize) -> bool,
    limit: &Stop,
    budget: &Budget,
) -> Limited<Routing> {
    let (straight, shifted) =
        (placements(vertices, false, budget)?, placements(vertices, true, budget)?);
    // Shifts add rows and tiles, so they are used only if they halve the width.
    let best = if 2 * width(&shifted) <= width(&straight) { shifted } else { straight };
    connect(&best, fits, limit, budget)
}

fn width(placements: &[Placement]) -> usize {
    placements.iter().map(|placement| placement.columns[2] + 1).max().unwrap_or(0)
}

/// Puts each placement in the lowest row that is free, and adds the tiles of its edges.
fn connect(
    placements: &[Placement],
    fits: &dyn Fn(usize, usize) -> bool,
    limit: &Stop,
    budget: &Budget,
) -> Limited<Routing> {
    let (width, mut tiles, mut places) = (width(placements), Vec::new(), Vec::new());
    // For each column, its first empty row from the south, and the edge that runs north from there.
    let (mut skyline, mut live) = (vec![0; width], vec![None; width]);
    for &Placement { centre, columns: [west, own, east] } in placements {
        let row = skyline[west..=east].iter().copied().max().unwrap_or(0);
        if !fits(row + 1, width) {
            return Err(limit.clone());
        }
        budget.check(0)?;
        for column in west..=east {
            let track = |kind| Some(Tile::new(kind).carrying(live[column]?, SOUTH, NORTH));
            if let Some(wire) = track(TileKind::Wire) {
                tiles.extend((skyline[column]..row).map(|row| (row, column, wire)));
            }
            let (outward, inward) = if column < own { (WEST, EAST) } else { (EAST, WEST) };
            let tile = match centre.edges[outward].filter(|_| column != own) {
                None => centre,
                Some(edge) => {
                    let is_end = column == west || column == east;
                    let tile = match is_end {
                        true => Tile::new(TileKind::Turn),
                        false => track(TileKind::Crossing).unwrap_or(Tile::new(TileKind::Wire)),
                    };
                    match centre.sides.0[outward] == Some(Flow::In) {
                        true => tile.carrying(edge, if is_end { SOUTH } else { outward }, inward),
                        false => tile.carrying(edge, inward, if is_end { NORTH } else { outward }),
                    }
                }
            };
            tiles.push((row, column, tile));
            (skyline[column], live[column]) = (row + 1, tile.edges[NORTH]);
        }
        places.extend((centre.kind != TileKind::Turn).then_some((row, own)));
    }
    let rows = skyline.into_iter().max().unwrap_or(0);
    let spot = |row: usize, column: usize| Spot::new((rows - 1 - row) as i32, column as i32);
    Ok(Routing {
        rows,
        columns: width,
        tiles: tiles.into_iter().map(|(row, column, tile)| (spot(row, column), tile)).collect(),
        places: places.into_iter().map(|(row, column)| spot(row, column)).collect(),
    })
}

#[derive(Default)]
struct Tracks {
    /// A node is a track, with the edge that it carries. An arc says by how many columns its head
    /// must lie to the east of its tail.
    constraints: DiGraph<Option<usize>, usize>,
    /// The tracks that have not ended, from west to east.
    row: Vec<NodeIndex>,
}

impl Tracks {
    fn insert(&mut self, place: usize) -> NodeIndex {
        self.row.insert(place, self.constraints.add_node(None));
        let around = &self.row[place.saturating_sub(1)..self.row.len().min(place + 2)];
        for &[west, east] in around.array_windows() {
            self.constraints.add_edge(west, east, 1);
        }
        self.row[place]
    }

    /// Moves each edge to a new track. The easternmost moves first, so no edges cross.
    fn shift(&mut self) -> Vec<(Tile, [NodeIndex; 3])> {
        let ending = std::mem::take(&mut self.row);
        let turn = |old: NodeIndex| {
            let (edge, new) = (self.constraints[old], self.insert(0));
            self.constraints[new] = edge;
            self.constraints.add_edge(old, new, 0);
            let edge = edge.expect("a track that has not ended has an edge");
            (Tile::new(TileKind::Turn).carrying(edge, SOUTH, EAST), [old, old, new])
        };
        ending.into_iter().rev().map(turn).collect()
    }

    /// Ends the tracks of a vertex's inputs, and starts those of its outputs.
    fn add(&mut self, index: usize, vertex: &Vertex) -> (Tile, [NodeIndex; 3]) {
        let Vertex { inputs, outputs, sides } = vertex;
        assert!(sides.is_routable(), "no signal runs south");
        let (mut centre, mut places) = (Tile::new(TileKind::Vertex(index)), [None; 4]);
        let edges = self.row.iter().filter_map(|&track| self.constraints[track]);
        let arriving = edges.enumerate().filter(|(_, edge)| inputs.contains(edge));
        for (side, (place, edge)) in sides.with(Flow::In).zip(arriving) {
            (centre, places[side]) = (centre.with(side, Flow::In, edge), Some(place));
        }
        let mut tracks = places.map(|place| Some(self.row[place?]));
        let beside_input = places[WEST].map(|west| west + 1).or(places[EAST]);
        let mut place = places[SOUTH].or(beside_input).unwrap_or(0);
        let own = tracks[SOUTH].unwrap_or_else(|| self.insert(place));
        tracks.iter().flatten().for_each(|&track| self.constraints[track] = None);
        for (side, &edge) in sides.with(Flow::Out).zip(outputs) {
            let track = match side {
                NORTH => own,
                EAST => self.insert(place + 1),
                _ => {
                    place += 1;
                    self.insert(place - 1)
                }
            };
            self.constraints[track] = Some(edge);
            (centre, tracks[side]) = (centre.with(side, Flow::Out, edge), Some(track));
        }
        self.row.retain(|&track| self.constraints[track].is_some());
        (centre, [tracks[WEST].unwrap_or(own), own, tracks[EAST].unwrap_or(own)])
    }

    /// The least column of each track.
    fn columns(&self) -> Vec<usize> {
        let mut columns = vec![0; self.constraints.node_count()];
        for track in toposort(&self.constraints, None).expect("tracks never change places") {
            for arc in self.constraints.edges(track) {
                let (east, least) = (arc.target().index(), columns[track.index()] + arc.weight());
                columns[east] = columns[east].max(least);
            }
        }
        columns
    }
}

fn placements(vertices: &[Vertex], may_shift: bool, budget: &Budget) -> Limited<Vec<Placement>> {
    let (mut tracks, mut centres, mut sources) = (Tracks::default(), Vec::new(), 0);
    for (index, vertex) in vertices.iter().enumerate() {
        budget.check(0)?;
        if may_shift && vertex.inputs.is_empty() {
            sources += 1;
            if tracks.row.len() <= SHIFTED_PER_SOURCE * sources {
                centres.extend(tracks.shift());
                sources = 0;
            }
        }
        centres.push(tracks.add(index, vertex));
    }
    let columns = tracks.columns();
    let placement = |(centre, tracks): (Tile, [NodeIndex; 3])| {
        let columns @ [west, _, east] = tracks.map(|track| columns[track.index()]);
        // An edge needs no turns if its new track has the column of its old one.
        (centre.kind != TileKind::Turn || west != east).then_some(Placement { centre, columns })
    };
    Ok(centres.into_iter().filter_map(placement).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Vertices with any sides that are allowed, and then one that ends each edge which is left.
    fn random_circuit(random: &mut fastrand::Rng) -> Vec<Vertex> {
        let (mut vertices, mut open, mut edges) = (Vec::new(), Vec::new(), 0);
        while vertices.len() < 30 {
            let flows = [None, Some(Flow::In), Some(Flow::Out)];
            let sides = Sides([(); 4].map(|()| flows[random.usize(..3)]));
            let [inputs, outputs] = [Flow::In, Flow::Out].map(|flow| sides.with(flow).count());
            if sides.is_routable() && inputs <= open.len() {
                random.shuffle(&mut open);
                let inputs = open.split_off(open.len() - inputs);
                let outputs = Vec::from_iter(edges..edges + outputs);
                edges += outputs.len();
                open.extend(outputs.iter().copied());
                vertices.push(Vertex { inputs, outputs, sides });
            }
        }
        let sides = Sides::usual(1, 0);
        vertices.extend(open.iter().map(|&e| Vertex { inputs: vec![e], outputs: vec![], sides }));
        vertices
    }

    #[test]
    fn each_edge_leads_from_its_output_to_its_input() {
        let mut random = fastrand::Rng::with_seed(1);
        let (limit, budget) = (Stop::Capacity("none"), Budget::new(None, None, None, None));
        for case in 0..400 {
            let vertices = random_circuit(&mut random);
            let placements = placements(&vertices, case % 2 == 1, &budget).unwrap();
            let Routing { tiles, places, .. } =
                connect(&placements, &|_, _| true, &limit, &budget).unwrap();
            for (spot, tile) in &tiles {
                for side in (0..4).filter(|&side| tile.edges[side].is_some()) {
                    let (next, facing) = (tiles[&spot.around()[side]], (side + 2) % 4);
                    assert_eq!(next.edges[facing], tile.edges[side]);
                    assert_ne!(next.sides.0[facing], tile.sides.0[side]);
                }
            }
            for (index, vertex) in vertices.iter().enumerate() {
                let tile = tiles[&places[index]];
                assert_eq!((tile.kind, tile.sides), (TileKind::Vertex(index), vertex.sides));
                let at = |flow| Vec::from_iter(tile.sides.with(flow).flat_map(|s| tile.edges[s]));
                assert_eq!(at(Flow::Out), vertex.outputs);
                assert!(vertex.inputs.iter().all(|edge| at(Flow::In).contains(edge)));
            }
        }
    }
}
