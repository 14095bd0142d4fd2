//! Lays out an acyclic circuit on a square grid, with at most one tile in each place.
//!
//! Edges run north in *tracks*, each of which keeps its column. A vertex lies on one track, and its
//! other edges run along its row, from or to other tracks. Two edges therefore cross only in the row
//! of a vertex, and the signals pass all tiles in one order.
//!
//! A vertex without inputs starts a track to the west of all others, and outputs start next to their
//! vertex. So there is no crossing if the inputs of each vertex are on neighbouring tracks.
//!
//! The router knows no game. A target chooses a gadget for each [`Tile`], and fills the other places.

use std::collections::BTreeMap;

use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::model::board::{Side, Spot};
use crate::model::limits::{Budget, Limited, Stop};

pub(super) const NORTH: Side = 0;
pub(super) const EAST: Side = 1;
pub(super) const SOUTH: Side = 2;
pub(super) const WEST: Side = 3;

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

/// Edges are numbered from 0. Each is an output of one vertex and an input of one later vertex.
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

/// `fits` says whether a grid of so many rows and columns is small enough. If it is not, the routing
/// stops with `limit`.
pub(super) fn route(
    vertices: &[Vertex],
    fits: &dyn Fn(usize, usize) -> bool,
    limit: &Stop,
    budget: &Budget,
) -> Limited<Routing> {
    let (vertex_columns, edge_columns) = columns(vertices, budget)?;
    let width = vertex_columns.iter().chain(&edge_columns).max().map_or(0, |last| last + 1);
    let (mut tiles, mut places) = (Vec::new(), Vec::new());
    // For each column, its first empty row from the south, and the edge that runs north from there.
    let (mut skyline, mut live) = (vec![0; width], vec![None; width]);
    for (index, (vertex, &own)) in vertices.iter().zip(&vertex_columns).enumerate() {
        let mut inputs = vertex.inputs.clone();
        inputs.sort_by_key(|&edge| edge_columns[edge]);
        let mut centre = Tile::new(TileKind::Vertex(index));
        for (flow, edges) in [(Flow::In, &inputs), (Flow::Out, &vertex.outputs)] {
            for (side, &edge) in vertex.sides.with(flow).zip(edges) {
                centre = centre.with(side, flow, edge);
            }
        }
        let [west, east] = [WEST, EAST].map(|s| centre.edges[s].map_or(own, |e| edge_columns[e]));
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
        places.push((row, own));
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

/// The column of each vertex, and that in which each edge runs north. Tracks which exist at the same
/// time keep their order.
fn columns(vertices: &[Vertex], budget: &Budget) -> Limited<(Vec<usize>, Vec<usize>)> {
    let mut order = DiGraph::<(), ()>::new();
    let edges = vertices.iter().map(|vertex| vertex.outputs.len()).sum();
    let (mut vertex_tracks, mut edge_tracks) = (Vec::new(), vec![NodeIndex::end(); edges]);
    // The tracks that carry an edge, from west to east.
    let mut row = Vec::new();
    for Vertex { inputs, outputs, sides } in vertices {
        assert!(sides.is_routable(), "no signal runs south");
        budget.check(0)?;
        let mut insert = |row: &mut Vec<NodeIndex>, place: usize| {
            row.insert(place, order.add_node(()));
            let around = &row[place.saturating_sub(1)..row.len().min(place + 2)];
            around.array_windows().for_each(|&[west, east]| _ = order.add_edge(west, east, ()));
            row[place]
        };
        let mut ending: Vec<NodeIndex> = inputs.iter().map(|&edge| edge_tracks[edge]).collect();
        let places: Vec<_> = (0..row.len()).filter(|&at| ending.contains(&row[at])).collect();
        let input =
            |side| sides.with(Flow::In).zip(&places).find(|it| it.0 == side).map(|it| *it.1);
        let mut place = input(SOUTH).unwrap_or_else(|| {
            let place = input(WEST).map(|west| west + 1).or(input(EAST)).unwrap_or(0);
            ending.push(insert(&mut row, place));
            place
        });
        let own = row[place];
        for (side, &edge) in sides.with(Flow::Out).zip(outputs) {
            edge_tracks[edge] = match side {
                NORTH => own,
                EAST => insert(&mut row, place + 1),
                _ => {
                    place += 1;
                    insert(&mut row, place - 1)
                }
            };
        }
        row.retain(|track| !ending.contains(track) || (*track == own && sides.0[NORTH].is_some()));
        vertex_tracks.push(own);
    }
    let mut columns = vec![0; order.node_count()];
    for track in toposort(&order, None).expect("tracks never change places") {
        for east in order.neighbors(track) {
            columns[east.index()] = columns[east.index()].max(columns[track.index()] + 1);
        }
    }
    let of = |tracks: Vec<NodeIndex>| tracks.iter().map(|track| columns[track.index()]).collect();
    Ok((of(vertex_tracks), of(edge_tracks)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::options::Options;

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
        for _ in 0..200 {
            let vertices = random_circuit(&mut random);
            let limit = Stop::Capacity("none");
            let routing = Options::default()
                .run(None, |settings| route(&vertices, &|_, _| true, &limit, &settings.budget));
            let Routing { tiles, places, .. } = routing.unwrap().unwrap();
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
