//! The curves of the links between nodes that may stand anywhere.

use super::{ranks, size, straight};
use crate::model::picture::{DrawnGraph, Link, Look, Node, Point, along, point};

/// How far apart the control points of parallel links are.
const BOW: f64 = 30.0;
/// How many further bows are tried on each side, for a link that would pass through a node.
const DETOURS: u32 = 6;
/// The room that a link leaves round a node at which it does not end.
const MARGIN: f64 = 6.0;

/// Links between the same two nodes bow apart, and a link bows round the nodes in its way.
pub(super) fn between(graph: &DrawnGraph, places: &[Point]) -> Vec<[Point; 4]> {
    let halves: Vec<_> = graph.nodes.iter().map(|node| size(node) * 0.5).collect();
    let reach = halves.iter().map(|half| half.x.max(half.y)).fold(0.0, f64::max) + MARGIN;
    let mut by_x: Vec<_> = (0..places.len()).collect();
    by_x.sort_by(|&a, &b| places[a].x.total_cmp(&places[b].x));
    let nodes_hit = |link: &Link, curve: &[Point; 4]| {
        let [low, high] = [f64::min, f64::max].map(|pick| {
            curve.iter().fold(curve[0], |most, at| point(pick(most.x, at.x), pick(most.y, at.y)))
        });
        let [first, end] = [low.x - reach, high.x + reach]
            .map(|x| by_x.partition_point(|&node| places[node].x < x));
        let samples = ((high - low).length() / MARGIN).clamp(8.0, 500.0) as u32;
        let is_hit = |&&node: &&usize| {
            let covers = |sample: u32| {
                let apart = along(curve, f64::from(sample) / f64::from(samples)) - places[node];
                apart.x.abs() < halves[node].x + MARGIN && apart.y.abs() < halves[node].y + MARGIN
            };
            (low.y - reach..high.y + reach).contains(&places[node].y)
                && ![link.from, link.to].contains(&node)
                && (0..=samples).any(covers)
        };
        by_x[first..end].iter().filter(is_hit).count()
    };
    let curve = |(link, (rank, count)): (&Link, (f64, f64))| {
        let (from, to) = (places[link.from], places[link.to]);
        let (tail, head) = (&graph.nodes[link.from], &graph.nodes[link.to]);
        let through = |[first, second]: [Point; 2]| {
            [rim(tail, from, first), first, second, rim(head, to, second)]
        };
        if link.from == link.to {
            let reach = size(tail).x / 2.0 + 42.0 + 18.0 * rank;
            return through([from + point(reach, -0.2 * reach), from + point(0.2 * reach, -reach)]);
        }
        let bowed = |bow: f64| {
            let aside = (to - from).unit().left() * if link.from < link.to { bow } else { -bow };
            let curve = through([1.0, 2.0].map(|third| from + (to - from) * (third / 3.0) + aside));
            if bow == 0.0 { straight(curve[0], curve[3]) } else { curve }
        };
        let own = (rank - (count - 1.0) / 2.0) * BOW;
        if nodes_hit(link, &bowed(own)) == 0 {
            return bowed(own);
        }
        // A detour is a multiple of the width of all parallel links, so no two of them take the same.
        let detours = (0..=DETOURS).flat_map(|step| [1.0, -1.0].map(|side| side * f64::from(step)));
        let tried = detours.map(|detour| bowed(own + detour * count * BOW));
        tried.min_by_key(|curve| nodes_hit(link, curve)).expect("some bows are tried")
    };
    graph.links.iter().zip(ranks(graph)).map(curve).collect()
}

/// Where a ray from the middle of a node leaves it.
fn rim(node: &Node, centre: Point, towards: Point) -> Point {
    let (way, half) = ((towards - centre).unit(), size(node) * 0.5);
    let reach = match node.look {
        Look::Vertex(radius) | Look::Disc(radius, _) => radius,
        _ => (half.x / way.x.abs().max(1e-9)).min(half.y / way.y.abs().max(1e-9)),
    };
    centre + way * reach
}
