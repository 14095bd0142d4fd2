//! Places the vertices of a gadget that its file does not place.
//!
//! The ports stand round a circle, and Tutte's barycentric method puts the rest between them, which
//! gives most planar gadgets a drawing without crossings. Stress majorization (Gansner, Koren and
//! North, "Graph Drawing by Stress Majorization") then evens it out, by steps that add no crossing,
//! and `spread` makes room for the labels. If a planar graph is left with a crossing, the same steps
//! begin again from the drawing of `planar`, and may then add none.

use super::labels::extent;
use super::spread::{Spread, clearance, cross};
use super::{distances, neighbours, planar, size};
use crate::format::Error;
use crate::model::picture::{DrawnGraph, Look, Point, point};

/// The length of a link, in pixels.
const LINK: f64 = 84.0;
/// The length of a port's link.
const PORT: f64 = 66.0;
const MOST_UNPLACED: usize = 2_000;
/// How many pairs of nodes may be examined in all. This sets the number of sweeps and of attempts.
const EFFORT: usize = 30_000_000;

pub(super) fn places(graph: &DrawnGraph) -> Result<Vec<Point>, Error> {
    let neighbours = neighbours(graph);
    let is_port = |node: usize| matches!(graph.nodes[node].look, Look::Outside(_));
    let pinned = pinned(graph);
    let unplaced = (0..pinned.len()).any(|node| pinned[node].is_none() && !is_port(node));
    if unplaced && pinned.len() > MOST_UNPLACED {
        let message =
            format!("only a graph of up to {MOST_UNPLACED} vertices is laid out by itself");
        return Err(Error::new(message).help("give every vertex an `at`, or write a .dot file"));
    }
    let mut places = match unplaced {
        true => Relaxation::new(graph, &neighbours, &pinned).best(),
        false => pinned.iter().map(|place| place.unwrap_or_default()).collect(),
    };
    let inner: Vec<_> =
        (0..places.len()).filter(|&node| !is_port(node)).map(|node| places[node]).collect();
    let (middle, ports) = (mean(inner), ring(graph));
    for &(port, round) in &ports {
        let (Look::Outside(side), &[vertex]) = (graph.nodes[port].look, &neighbours[port][..])
        else {
            continue;
        };
        let outward = places[vertex] - middle;
        let alone = neighbours[vertex].iter().filter(|&&other| is_port(other)).count() == 1;
        let way = match side {
            Some(side) => point(side.x, -side.y),
            None if unplaced => continue,
            None if outward.length() < 1.0 => round,
            None if alone => outward,
            None => outward.unit() + round * 0.9,
        };
        let clear = (size(&graph.nodes[port]).x + size(&graph.nodes[vertex]).x) / 2.0;
        places[port] = places[vertex] + way.unit() * (PORT + clear * way.unit().x.abs() * 0.6);
    }
    Ok(places)
}

pub(super) fn mean(points: impl IntoIterator<Item = Point>) -> Point {
    let (sum, count) =
        points.into_iter().fold((Point::default(), 0.0_f64), |(sum, n), p| (sum + p, n + 1.0));
    sum * (1.0 / count.max(1.0))
}

/// The file's own positions in pixels, scaled so that the shorter links are long enough to read.
fn pinned(graph: &DrawnGraph) -> Vec<Option<Point>> {
    let at = |node: usize| graph.nodes[node].at;
    let lengths =
        graph.links.iter().filter_map(|link| Some((at(link.from)? - at(link.to)?).length()));
    let mut lengths: Vec<_> = lengths.filter(|&length| length > 1e-9).collect();
    lengths.sort_by(f64::total_cmp);
    let parts = graph.nodes.iter().filter(|node| node.look == Look::Part);
    let room = parts.map(|node| size(node).x / 2.0).fold(0.0, f64::max);
    let names = graph.links.iter().map(|link| extent(&link.label).x);
    let room = room.max(names.fold(0.0, f64::max).min(2.0 * LINK) / 2.0 - LINK / 4.0);
    let scale = (LINK + room) / lengths.get(lengths.len() / 5).unwrap_or(&1.0);
    graph.nodes.iter().map(|node| node.at.map(|at| point(at.x, -at.y) * scale)).collect()
}

/// One of `count` directions that go clockwise from the top.
pub(super) fn circle(place: usize, count: usize) -> Point {
    let turn = std::f64::consts::TAU * place as f64 / count as f64;
    // The parts are rounded, because libraries differ in the last bits of a sine.
    let rounded = |value: f64| (value * 4096.0).round() / 4096.0;
    point(rounded(turn.sin()), -rounded(turn.cos()))
}

/// The ports, and directions for them that go clockwise from the top.
fn ring(graph: &DrawnGraph) -> Vec<(usize, Point)> {
    let ports =
        graph.nodes.iter().enumerate().filter(|(_, node)| matches!(node.look, Look::Outside(_)));
    let count = ports.clone().count();
    let sided = ports.clone().all(|(_, node)| matches!(node.look, Look::Outside(Some(_))));
    let direction =
        |(place, (port, node)): (usize, (usize, &crate::model::picture::Node))| match node.look {
            Look::Outside(Some(side)) if sided => (port, point(side.x, -side.y).unit()),
            _ => (port, circle(place, count)),
        };
    ports.enumerate().map(direction).collect()
}

struct Relaxation<'a> {
    graph: &'a DrawnGraph,
    neighbours: &'a [Vec<usize>],
    pinned: &'a [Option<Point>],
    /// The distance that each pair of nodes should have.
    wanted: Vec<Vec<f64>>,
    /// Whether a crossing outweighs any number of other faults.
    forbids_crossings: bool,
}

impl<'a> Relaxation<'a> {
    fn new(
        graph: &'a DrawnGraph,
        neighbours: &'a [Vec<usize>],
        pinned: &'a [Option<Point>],
    ) -> Self {
        let apart = 1.0 + (pinned.len() as f64).sqrt();
        let from = |node| {
            let steps = distances(neighbours, [node]).into_iter();
            steps.map(|steps| LINK * steps.map_or(apart, |steps| steps as f64)).collect()
        };
        let wanted = (0..pinned.len()).map(from).collect();
        Self { graph, neighbours, pinned, wanted, forbids_crossings: false }
    }

    /// Of several attempts, the first with the fewest crossings and collisions.
    fn best(mut self) -> Vec<Point> {
        let pairs = self.pinned.len() * (self.pinned.len() + 6 * self.graph.links.len());
        let sweeps = (EFFORT / pairs.max(1)).max(4);
        let attempts = (0..(sweeps / 120).clamp(1, 12)).map(|attempt| {
            let mut places = self.barycentric(attempt as u64);
            for sweep in 0..sweeps.min(120) {
                self.sweep(&mut places, attempt % 2 == 0 || sweep > 60);
            }
            places
        });
        let faults = |places: &Vec<Point>| -> usize {
            let crowded = |node: usize| {
                places[..node].iter().filter(|&&p| (p - places[node]).length() < 30.0).count()
            };
            (0..places.len()).map(|node| self.crossings(places, node) + 6 * crowded(node)).sum()
        };
        let mut places = attempts.min_by_key(faults).expect("there is an attempt");
        self.spread(&mut places);
        if self.pinned.iter().all(Option::is_none)
            && self.has_crossing(&places)
            && let Some(planar) = planar::places(self.neighbours, &self.outer_ports(), &self.wanted)
        {
            self.forbids_crossings = true;
            places = planar.into_iter().map(|place| place * (2.0 * self.radius())).collect();
            (0..sweeps.min(120)).for_each(|_| self.sweep(&mut places, true));
            self.spread(&mut places);
        }
        places
    }

    /// The ports that are to stand round a drawing without crossings. If the file gives any of them a
    /// side, they all keep their order.
    fn outer_ports(&self) -> Vec<usize> {
        let ports: Vec<_> = ring(self.graph).into_iter().map(|(port, _)| port).collect();
        let has_sides =
            ports.iter().any(|&port| self.graph.nodes[port].look != Look::Outside(None));
        if has_sides { ports } else { planar::outer_ports(self.neighbours, &ports) }
    }

    /// The radius of the circle on which the ports begin.
    fn radius(&self) -> f64 {
        LINK * (0.5 + 0.7 * (self.pinned.len() as f64).sqrt())
    }

    fn has_crossing(&self, places: &[Point]) -> bool {
        let links = || self.graph.links.iter().map(|link| [link.from, link.to]);
        links().any(|one| {
            let mut apart = links().filter(|other| !other.iter().any(|end| one.contains(end)));
            apart.any(|other| cross(one.map(|node| places[node]), other.map(|node| places[node])))
        })
    }

    /// Makes room for the labels. If no node is pinned, the links grow to fit their names.
    fn spread(&self, places: &mut [Point]) {
        let movable: Vec<_> = (0..places.len()).filter(|&n| self.pinned[n].is_none()).collect();
        let names = self.graph.links.iter().map(|link| extent(&link.label).x);
        let longest = names.fold(0.0, f64::max).min(LINK);
        let link = if movable.len() == places.len() { LINK + longest / 2.0 } else { LINK };
        places.iter_mut().for_each(|place| *place = *place * (link / LINK));
        let crossing = if self.forbids_crossings { 1e9 } else { 60.0 };
        Spread { graph: self.graph, neighbours: self.neighbours, link, crossing }
            .improve(places, &movable);
    }

    /// Fixes the ports on a circle, and puts each other node near the mean of its neighbours.
    fn barycentric(&self, seed: u64) -> Vec<Point> {
        let mut random = fastrand::Rng::with_seed(seed);
        let radius = self.radius();
        let middle = mean(self.pinned.iter().flatten().copied());
        let mut fixed = self.pinned.to_vec();
        ring(self.graph)
            .into_iter()
            .for_each(|(port, way)| fixed[port] = Some(middle + way * radius));
        let mut scatter = |reach: f64| point(random.f64() - 0.5, random.f64() - 0.5) * reach;
        let mut places: Vec<_> =
            fixed.iter().map(|place| place.unwrap_or(middle + scatter(radius))).collect();
        // With fewer than three fixed points the method would draw everything on a line.
        let rounds = if fixed.iter().flatten().count() < 3 { 2 } else { 300 };
        let loose: Vec<_> = (0..places.len())
            .filter(|&n| fixed[n].is_none() && !self.neighbours[n].is_empty())
            .collect();
        for &node in std::iter::repeat_n(&loose, rounds).flatten() {
            places[node] = mean(self.neighbours[node].iter().map(|&other| places[other]));
        }
        loose
            .iter()
            .for_each(|&node| places[node] = places[node] + scatter(1.0 + 6.0 * seed as f64));
        places
    }

    /// Moves each node towards its place of least stress. If `careful`, no move adds a crossing.
    fn sweep(&self, places: &mut [Point], careful: bool) {
        for node in (0..places.len()).filter(|&node| self.pinned[node].is_none()) {
            let (here, mut sum, mut weights) = (places[node], Point::default(), 1e-12);
            for (&there, &wanted) in
                places.iter().zip(&self.wanted[node]).filter(|(_, wanted)| **wanted > 0.0)
            {
                // Nodes that nearly touch push harder, however far apart the graph has them.
                let weight = 1.0 / (wanted * wanted.min(3.0 * (here - there).length() + 1.0));
                sum = sum + (there + (here - there).unit() * wanted) * weight;
                weights += weight;
            }
            let before = if careful { self.crossings(places, node) } else { usize::MAX };
            for share in [0.7, 0.2, 0.0] {
                places[node] = here + (sum * (1.0 / weights) - here) * share;
                if !careful || self.crossings(places, node) <= before {
                    break;
                }
            }
        }
    }

    /// How often the links of `node` cross others, or pass so near a node that they seem to.
    fn crossings(&self, places: &[Point], node: usize) -> usize {
        let grazes = |a: usize, b: usize, c: usize| {
            c != a && c != b && clearance(places[a], places[b], places[c]) < 22.0
        };
        let (mut count, weight) = (0, if self.forbids_crossings { 1 << 16 } else { 4 });
        for link in &self.graph.links {
            let (c, d) = (link.from, link.to);
            count += usize::from(grazes(c, d, node));
            for &other in &self.neighbours[node] {
                let apart = ![c, d].contains(&node) && ![c, d].contains(&other);
                let crosses = cross([places[node], places[other]], [places[c], places[d]]);
                count +=
                    weight * usize::from(apart && crosses) + usize::from(grazes(node, other, c));
            }
        }
        count
    }
}
