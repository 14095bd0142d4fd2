//! Lays a diagram out in rows, by distance from its starts.
//!
//! Distance counts links in either direction, so a link joins two boxes of one row or of adjacent
//! rows. The boxes of a row are equally high, and each link stays in the gap between two rows. So no
//! link runs behind a box. Each end of a link has a place of its own on the side of its box.

use super::{neighbours, ranks, size, straight};
use crate::model::picture::{DrawnGraph, Link, Look, Point, point};

const GAP: Point = Point { x: 24.0, y: 58.0 };
/// A gap grows with the width that its links span, up to this height.
const MAX_GAP: f64 = 400.0;
/// A box grows until the ends of its links are this far apart, up to a width of `MAX_GROWN`.
const END_SPACING: f64 = 15.0;
const MAX_GROWN: f64 = 300.0;
const SWEEPS: usize = 12;
/// `untangle` skips a longer row, since its time grows with the square of the length.
const MOST_SIFTED: usize = 40;

/// The middle and the size of each box, and the curve of each link.
pub(super) fn layout(graph: &DrawnGraph) -> (Vec<Point>, Vec<Point>, Vec<[Point; 4]>) {
    let neighbours = neighbours(graph);
    let depths = depths(graph, &neighbours);
    let columns = columns(graph, &neighbours, &depths);
    let sides = sides(graph, &depths, &columns);
    let mut heights = vec![0.0_f64; depths.iter().max().map_or(0, |deepest| deepest + 1)];
    let mut sizes: Vec<_> = graph.nodes.iter().map(size).collect();
    for (size, &depth) in sizes.iter().zip(&depths) {
        heights[depth] = heights[depth].max(size.y);
    }
    for ((size, [top, bottom]), &depth) in sizes.iter_mut().zip(&sides).zip(&depths) {
        let wanted = END_SPACING * (top.len().max(bottom.len()) + 1) as f64;
        *size = point(size.x.max(wanted.min(MAX_GROWN)), heights[depth]);
    }
    let pitch = sizes.iter().map(|size| size.x).fold(0.0, f64::max) + GAP.x;

    let mut end_xs = vec![[0.0; 2]; graph.links.len()];
    for (node, both) in sides.iter().enumerate() {
        for side in both {
            for (place, &(link, end)) in side.iter().enumerate() {
                let share = (place + 1) as f64 / (side.len() + 1) as f64 - 0.5;
                end_xs[link][end] = columns[node] * pitch + share * sizes[node].x;
            }
        }
    }
    let (mut gaps, mut bows) = (vec![GAP.y; heights.len()], Vec::new());
    for ((link, (rank, count)), [from, to]) in graph.links.iter().zip(ranks(graph)).zip(&end_xs) {
        let (run, upper) = ((to - from).abs(), depths[link.from].min(depths[link.to]));
        let (bow, room) = if depths[link.from] == depths[link.to] {
            // A longer arc hangs lower, so that nested arcs stay apart.
            let sag = 12.0 + 2.2 * run.sqrt() + 24.0 * rank;
            (point(0.0, sag), sag + 24.0)
        } else {
            (point(14.0 * (rank - (count - 1.0) / 2.0), 0.0), (0.2 * run).min(MAX_GAP))
        };
        gaps[upper] = gaps[upper].max(room);
        bows.push(bow);
    }
    let mut tops = vec![0.0];
    for (depth, (height, gap)) in heights.iter().zip(gaps).enumerate() {
        tops.push(tops[depth] + height + gap);
    }
    let curve = |((link, xs), bow): ((&Link, &[f64; 2]), Point)| {
        let y = |own: usize, other: usize| {
            tops[depths[own]] + if depths[other] < depths[own] { 0.0 } else { heights[depths[own]] }
        };
        let (start, end) =
            (point(xs[0], y(link.from, link.to)), point(xs[1], y(link.to, link.from)));
        let [_, first, second, _] = straight(start, end);
        if link.from == link.to {
            let wide = point(10.0, 0.0);
            [start, start - wide + bow * 1.3, end + wide + bow * 1.3, end]
        } else if start.y == end.y {
            [start, start + (first - start) * 0.3 + bow, end + (second - end) * 0.3 + bow, end]
        } else {
            [start, first + bow, second + bow, end]
        }
    };
    let curves = graph.links.iter().zip(&end_xs).zip(bows).map(curve).collect();
    let place = |(column, &depth): (&f64, &usize)| {
        point(column * pitch, tops[depth] + heights[depth] / 2.0)
    };
    (columns.iter().zip(&depths).map(place).collect(), sizes, curves)
}

/// The row of each node. A component that has no start hangs from its first node.
fn depths(graph: &DrawnGraph, neighbours: &[Vec<usize>]) -> Vec<usize> {
    let nodes = 0..graph.nodes.len();
    let starts = nodes.clone().filter(|&node| graph.nodes[node].look == Look::Start).collect();
    let mut depths = vec![None; nodes.len()];
    for mut frontier in [starts].into_iter().chain(nodes.map(|node| vec![node])) {
        let mut depth = 0;
        while !frontier.is_empty() {
            let mut next = Vec::new();
            for node in frontier {
                if depths[node].is_none() {
                    depths[node] = Some(depth);
                    next.extend(&neighbours[node]);
                }
            }
            (frontier, depth) = (next, depth + 1);
        }
    }
    depths.into_iter().flatten().collect()
}

/// The number of a link, and 0 for its end at `from` or 1 for that at `to`.
type LinkEnd = (usize, usize);

/// The ends on the top and on the bottom of each box, from left to right. In this order, the links of
/// one box do not cross where they leave it.
fn sides(graph: &DrawnGraph, depths: &[usize], columns: &[f64]) -> Vec<[Vec<LinkEnd>; 2]> {
    let mut sides = vec![[Vec::new(), Vec::new()]; depths.len()];
    let nodes = |(link, end): LinkEnd| {
        let Link { from, to, .. } = graph.links[link];
        if end == 0 { (from, to) } else { (to, from) }
    };
    for end in (0..graph.links.len()).flat_map(|link| [(link, 0), (link, 1)]) {
        let (own, other) = nodes(end);
        sides[own][usize::from(depths[other] >= depths[own])].push(end);
    }
    let key = |&end: &LinkEnd| {
        let ((own, other), link) = (nodes(end), end.0 as i64);
        let run = (2.0 * (columns[other] - columns[own])) as i64;
        match run {
            _ if depths[own] != depths[other] => (1, run, link),
            ..0 => (0, -run, link),
            // Loops are nested, the first one innermost.
            0 => (2, end.1 as i64, if end.1 == 0 { -link } else { link }),
            _ => (3, -run, -link),
        }
    };
    sides.iter_mut().flatten().for_each(|side| side.sort_by_key(key));
    sides
}

/// The place of each node in its row, counted from the middle of the row.
fn columns(graph: &DrawnGraph, neighbours: &[Vec<usize>], depths: &[usize]) -> Vec<f64> {
    let mut rows = vec![Vec::new(); depths.iter().max().map_or(0, |deepest| deepest + 1)];
    depths.iter().enumerate().for_each(|(node, &depth)| rows[depth].push(node));
    let mut columns = vec![0.0; depths.len()];
    let centre = |row: &[usize], columns: &mut [f64]| {
        for (place, &node) in row.iter().enumerate() {
            columns[node] = place as f64 - (row.len() - 1) as f64 / 2.0;
        }
    };
    rows.iter().for_each(|row| centre(row, &mut columns));

    // Each row is sorted by the mean place of its neighbours in the row before, down and up in turn.
    let length = |columns: &[f64]| -> f64 {
        graph
            .links
            .iter()
            .map(|link| columns[link.from] - columns[link.to])
            .map(|run| run * run)
            .sum()
    };
    let mut best = columns.clone();
    for sweep in 0..SWEEPS {
        for step in 1..rows.len() {
            let last = rows.len() - 1;
            let (depth, fixed) =
                if sweep % 2 == 0 { (step, step - 1) } else { (last - step, last - step + 1) };
            let pull = |&node: &usize| {
                let near = neighbours[node].iter().filter(|&&other| depths[other] == fixed);
                let (sum, count) = near
                    .fold((0.0, 0.0), |(sum, count), &other| (sum + columns[other], count + 1.0));
                (1000.0 * if count > 0.0 { sum / count } else { columns[node] }) as i64
            };
            rows[depth].sort_by_cached_key(pull);
            centre(&rows[depth], &mut columns);
        }
        if length(&columns) < length(&best) {
            best.clone_from(&columns);
        }
    }
    untangle(&mut rows, neighbours, depths, &mut best);
    best
}

/// Moves single nodes along their rows for as long as that saves crossings.
fn untangle(rows: &mut [Vec<usize>], neighbours: &[Vec<usize>], depths: &[usize], at: &mut [f64]) {
    // How many crossings the links of two nodes have when `left` stands before `right`.
    let crossings = |left: usize, right: usize, at: &[f64]| {
        let crossed = |&a: &usize| {
            let others = neighbours[right].iter();
            others
                .filter(|&&b| depths[a] == depths[b] && depths[a] != depths[left] && at[a] > at[b])
                .count()
        };
        neighbours[left].iter().map(crossed).sum::<usize>() as isize
    };
    for _ in 0..SWEEPS {
        let mut moved = false;
        for row in rows.iter_mut().filter(|row| row.len() <= MOST_SIFTED) {
            row.sort_by(|&a, &b| at[a].total_cmp(&at[b]));
            let columns: Vec<_> = row.iter().map(|&node| at[node]).collect();
            for node in row.clone() {
                let from = row.iter().position(|&other| other == node).expect("it is in its row");
                row.remove(from);
                let mut costs = vec![0];
                for (place, &other) in row.iter().enumerate() {
                    costs.push(
                        costs[place] + crossings(other, node, at) - crossings(node, other, at),
                    );
                }
                let to = (0..costs.len()).min_by_key(|&to| (costs[to], to.abs_diff(from)));
                moved |= to != Some(from);
                row.insert(to.unwrap_or(from), node);
            }
            row.iter().zip(columns).for_each(|(&node, column)| at[node] = column);
        }
        if !moved {
            break;
        }
    }
}
