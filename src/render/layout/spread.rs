//! Opens up the cramped spots of a drawing, by trying small moves of one vertex at a time, after
//! Davidson and Harel, "Drawing Graphs Nicely Using Simulated Annealing".

use crate::model::picture::{DrawnGraph, Look, Point, point};

/// How near to a node another node, or a link, must be to repel it, in lengths of a link.
const NODE_REACH: f64 = 1.15;
const LINK_REACH: f64 = 0.7;
/// How many pairs of a node and a link may be examined in all. This sets the number of rounds.
const EFFORT: usize = 40_000_000;
const MOST_ROUNDS: usize = 400;
const MOST_IN_PENDANT: usize = 6;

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
    pub graph: &'a DrawnGraph,
    pub neighbours: &'a [Vec<usize>],
    /// The length that a link should have.
    pub link: f64,
    /// The energy of one crossing.
    pub crossing: f64,
}

impl Spread<'_> {
    pub fn improve(&self, places: &mut [Point], movable: &[usize]) {
        let mut random = fastrand::Rng::with_seed(1);
        let rounds =
            (EFFORT / (movable.len() * self.graph.links.len()).max(1) / 6).min(MOST_ROUNDS);
        let pendants = self.pendants(movable);
        for round in 0..rounds {
            let reach = self.link * (0.15 + 1.6 * (1.0 - round as f64 / rounds as f64));
            if round % 8 == 0 && 2 * round < rounds {
                pendants.iter().for_each(|(root, pendant)| self.rotate(places, *root, pendant));
            }
            for &node in movable {
                // A long step could change the order of the ports.
                let is_port = matches!(self.graph.nodes[node].look, Look::Outside(_));
                let reach = if is_port { 0.1 * self.link } else { reach };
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

    /// The small clusters with no port that one node separates from the rest, each with that node.
    fn pendants(&self, movable: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let loose = |node: &usize| {
            movable.binary_search(node).is_ok()
                && !matches!(self.graph.nodes[*node].look, Look::Outside(_))
        };
        let pendant = |[root, first]: [usize; 2]| {
            let (mut pendant, mut done) = (vec![first], 0);
            while done < pendant.len() && pendant.len() <= MOST_IN_PENDANT {
                for &next in &self.neighbours[pendant[done]] {
                    if next != root && !pendant.contains(&next) {
                        pendant.push(next);
                    }
                }
                done += 1;
            }
            (done == pendant.len() && pendant.iter().all(loose)).then_some((root, pendant))
        };
        let links = self.graph.links.iter().filter(|link| link.from != link.to);
        links
            .flat_map(|link| [[link.from, link.to], [link.to, link.from]])
            .filter_map(pendant)
            .collect()
    }

    /// Moving one vertex at a time cannot take a pendant across a link. So a pendant with crossings
    /// is shrunk and turned about its root as a whole.
    fn rotate(&self, places: &mut [Point], root: usize, pendant: &[usize]) {
        let crossings = |places: &[Point]| {
            let ends =
                pendant.iter().flat_map(|&a| self.neighbours[a].iter().map(move |&b| [a, b]));
            let crossed = |ends: [usize; 2]| {
                let links = self.graph.links.iter().map(|link| [link.from, link.to]);
                let apart = links.filter(|other| !other.iter().any(|end| ends.contains(end)));
                apart
                    .filter(|other| cross(ends.map(|n| places[n]), other.map(|n| places[n])))
                    .count()
            };
            ends.map(crossed).sum::<usize>()
        };
        let mut best = (crossings(places), places.to_vec());
        for (x, y) in [(0.0, 0.2), (0.0, -0.2), (-0.2, 0.0), (0.2, 0.0)] {
            let mut tried = places.to_vec();
            for &node in pendant {
                let arm = places[node] - places[root];
                tried[node] = places[root] + arm * x + arm.left() * y;
            }
            if best.0 > 0 && crossings(&tried) < best.0 {
                best = (crossings(&tried), tried);
            }
        }
        places.copy_from_slice(&best.1);
    }

    /// The nodes and links that can matter to `node` while it moves by up to `reach` each way.
    fn near(&self, places: &[Point], node: usize, reach: f64) -> (Vec<usize>, Vec<[usize; 2]>) {
        let ends =
            self.neighbours[node].iter().map(|&other| (places[other] - places[node]).length());
        let radius = ends.fold(1.5 * reach, f64::max) + NODE_REACH * self.link;
        let nodes = (0..places.len())
            .filter(|&other| other != node && (places[other] - places[node]).length() < radius);
        let links = self.graph.links.iter().map(|link| [link.from, link.to]).filter(|&[a, b]| {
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
            energy += self.crossing * links.iter().filter(crossed).count() as f64;
        }
        energy
    }
}
