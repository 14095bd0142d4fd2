//! Opens up the cramped spots of a drawing, by trying small moves of one vertex at a time, after
//! Davidson and Harel, "Drawing Graphs Nicely Using Simulated Annealing".

use crate::games::picture::{Point, Sketch, point};

/// Nodes push each other within this many links' lengths, and links push nodes within a smaller share.
const NODE_REACH: f64 = 1.15;
const LINK_REACH: f64 = 0.7;
const CROSSING: f64 = 60.0;
/// Pairs of a node and a link that may be looked at.
const EFFORT: usize = 40_000_000;
const MOST_ROUNDS: usize = 400;

/// The distance from `to` to the nearest point of the line from `a` to `b`.
pub(super) fn clearance(a: Point, b: Point, to: Point) -> f64 {
    let (line, to) = (b - a, to - a);
    let share = (line.x * to.x + line.y * to.y) / (line.x * line.x + line.y * line.y + 1e-9);
    (to - line * share.clamp(0.0, 1.0)).length()
}

pub(super) fn cross([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let side = |a: Point, b: Point, c: Point| (b - a).x * (c - a).y > (b - a).y * (c - a).x;
    side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b)
}

pub(super) struct Spread<'a> {
    pub sketch: &'a Sketch,
    pub neighbours: &'a [Vec<usize>],
    /// The length that a link should have.
    pub link: f64,
}

impl Spread<'_> {
    pub fn improve(&self, places: &mut [Point], movable: &[usize]) {
        let mut random = fastrand::Rng::with_seed(1);
        let rounds = (EFFORT / (movable.len() * self.sketch.links.len()).max(1) / 6).min(MOST_ROUNDS);
        for round in 0..rounds {
            let reach = self.link * (0.15 + 1.6 * (1.0 - round as f64 / rounds as f64));
            for &node in movable {
                let (here, near) = (places[node], self.near(places, node, reach));
                let mut best = (self.energy(places, node, &near), here);
                for _ in 0..5 {
                    let step = point(random.f64() - 0.5, random.f64() - 0.5);
                    places[node] = here + step * (2.0 * reach * random.f64());
                    let energy = self.energy(places, node, &near);
                    if energy < best.0 {
                        best = (energy, places[node]);
                    }
                }
                places[node] = best.1;
            }
        }
    }

    /// The nodes and links that can matter to `node` while it moves by up to `reach` each way.
    fn near(&self, places: &[Point], node: usize, reach: f64) -> (Vec<usize>, Vec<[usize; 2]>) {
        let ends = self.neighbours[node].iter().map(|&other| (places[other] - places[node]).length());
        let radius = ends.fold(1.5 * reach, f64::max) + NODE_REACH * self.link;
        let nodes = (0..places.len())
            .filter(|&other| other != node && (places[other] - places[node]).length() < radius);
        let links = self.sketch.links.iter().map(|link| [link.from, link.to]).filter(|&[a, b]| {
            a != node && b != node && clearance(places[a], places[b], places[node]) < radius
        });
        (nodes.collect(), links.collect())
    }

    /// The terms of the drawing's energy that depend on where `node` is.
    fn energy(
        &self,
        places: &[Point],
        node: usize,
        (nodes, links): &(Vec<usize>, Vec<[usize; 2]>),
    ) -> f64 {
        let push = |distance: f64, reach: f64| {
            let excess = (reach * self.link / (distance + 0.1 * self.link) - 1.0).max(0.0);
            excess * excess
        };
        let here = places[node];
        let mut energy = 0.0;
        for &other in nodes {
            energy += 3.0 * push((places[other] - here).length(), NODE_REACH);
        }
        for &[a, b] in links {
            energy += push(clearance(places[a], places[b], here), LINK_REACH);
        }
        for &end in &self.neighbours[node] {
            let stretch = (places[end] - here).length() / self.link - 1.0;
            energy += 0.12 * stretch * stretch;
            for &other in nodes.iter().filter(|&&other| other != end) {
                energy += push(clearance(here, places[end], places[other]), LINK_REACH);
            }
            let crossed = |&&[a, b]: &&[usize; 2]| {
                a != end && b != end && cross([here, places[end]], [places[a], places[b]])
            };
            energy += CROSSING * links.iter().filter(crossed).count() as f64;
        }
        energy
    }
}
