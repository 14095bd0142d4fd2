//! A drawing without crossings, after Tutte, "How to Draw a Graph".
//!
//! If a triangulated disc has a convex rim, and each inner vertex stands at the mean of its
//! neighbours, then no two edges cross. So the graph gets further edges for as long as it stays
//! planar, and is placed by those too.

use super::free::{circle, mean};
use crate::model::picture::{Point, point};
use crate::model::planarity::is_planar_with_ports;

/// A larger graph is not tried, since each pair of nodes may take a test of planarity.
const MOST_NODES: usize = 200;
const ROUNDS: usize = 2_000;

/// The ports that can stand round a drawing without crossings, clockwise. They are all of `ports`, in
/// that order, if the graph allows it. Otherwise a port goes before others, or is left out.
pub(super) fn outer_ports(neighbours: &[Vec<usize>], ports: &[usize]) -> Vec<usize> {
    let ends =
        |(node, others): (usize, &Vec<usize>)| Vec::from_iter(others.iter().map(|&it| (it, node)));
    let mut edges: Vec<_> =
        neighbours.iter().enumerate().flat_map(ends).filter(|(a, b)| a < b).collect();
    edges.sort_unstable();
    edges.dedup();
    let fits = |rim: &Vec<usize>| is_planar_with_ports(neighbours.len(), edges.clone(), rim);
    let mut rim = Vec::new();
    if neighbours.len() <= MOST_NODES && fits(&rim) {
        for &port in ports {
            let with_port = |place: usize| [&rim[..place], &[port], &rim[place..]].concat();
            rim = (0..=rim.len()).rev().map(with_port).find(fits).unwrap_or(rim);
        }
    }
    rim
}

/// Places within a circle of radius 1, with `ports` clockwise on it, if the graph has such a drawing.
/// Nodes that are near by `distances` are joined first, which keeps the triangles even.
pub(super) fn places(
    neighbours: &[Vec<usize>],
    ports: &[usize],
    distances: &[Vec<f64>],
) -> Option<Vec<Point>> {
    let nodes = neighbours.len();
    if nodes > MOST_NODES {
        return None;
    }
    // A rim needs three vertices, so those that the ports do not supply are added.
    let all = nodes + 3_usize.saturating_sub(ports.len());
    let rim: Vec<_> = ports.iter().copied().chain(nodes..all).collect();
    let pairs = (0..all).flat_map(|b| (0..b).map(move |a| (a, b)));
    let (mut edges, mut others): (Vec<_>, Vec<_>) =
        pairs.partition(|&(a, b)| b < nodes && neighbours[a].contains(&b));
    if !is_planar_with_ports(all, edges.clone(), &rim) {
        return None;
    }
    others.retain(|(a, b)| !(rim.contains(a) && rim.contains(b)));
    others.sort_by_key(|&(a, b)| if b < nodes { distances[a][b] as u64 } else { u64::MAX });
    // A triangulated disc has this many edges besides those of its rim.
    let complete = 3 * all - 3 - 2 * rim.len();
    for pair in others {
        if edges.len() < complete && is_planar_with_ports(all, [&edges[..], &[pair]].concat(), &rim)
        {
            edges.push(pair);
        }
    }
    let (mut adjacent, mut places) = (vec![Vec::new(); all], vec![point(0.0, 0.0); all]);
    for (a, b) in edges {
        adjacent[a].push(b);
        adjacent[b].push(a);
    }
    rim.iter().enumerate().for_each(|(place, &node)| places[node] = circle(place, rim.len()));
    let inner: Vec<_> = (0..nodes).filter(|node| !rim.contains(node)).collect();
    for &node in std::iter::repeat_n(&inner, ROUNDS).flatten() {
        places[node] = mean(adjacent[node].iter().map(|&other| places[other]));
    }
    places.truncate(nodes);
    Some(places)
}
