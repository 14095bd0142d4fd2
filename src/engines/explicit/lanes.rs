//! Chooses the edges whose settings share a record. The choice affects speed alone.
//!
//! The work of a search grows with its number of records, which is the sum over all states of one
//! over the size of the state's record. That sum is estimated on a sample of states, and made small
//! one lane at a time.

use crate::model::bits;
use crate::model::constraint_graph::ConstraintGraph;

/// The lanes in which lane edge `i` is on side 1.
pub(super) const LANES: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// Only the edges that are most often free are tried.
const CANDIDATES: usize = 20;

/// Adds `weight`, in the lanes that are set in `feeds`, to a unary counter: its word `k` has the
/// lanes whose count is at least `k`.
#[inline(always)]
pub(super) fn add(at_least: &mut [u64], incident: u64, weight: usize) {
    for k in (1..at_least.len()).rev() {
        at_least[k] |= incident & at_least[k.saturating_sub(weight)];
    }
}

pub(super) fn choose(graph: &ConstraintGraph, initial: &[u64]) -> Vec<usize> {
    let mut random = fastrand::Rng::with_seed(0);
    let origin = &initial[..graph.words()];
    let mobile = mobile(graph, origin, &mut random);
    let sample = sample(graph, origin, &mobile, &mut random);
    let mut candidates = mobile;
    candidates.retain(|&edge| graph.edges[edge][1].is_some());
    candidates.sort_by_cached_key(|&edge| {
        sample.iter().filter(|state| !graph.is_free(state, edge)).count()
    });
    candidates.truncate(CANDIDATES);

    let mut chosen = Vec::new();
    let mut count = Vec::new();
    while chosen.len() < LANES.len() && !candidates.is_empty() {
        let cost = |&place: &usize| -> u32 {
            let lanes = [&chosen[..], &[candidates[place]]].concat();
            let sizes = sample.iter().map(|state| legal_lanes(graph, state, &lanes, &mut count));
            sizes.map(|mask| (1 << 16) / mask.count_ones().max(1)).sum()
        };
        let best = (0..candidates.len()).min_by_key(cost).expect("there is a candidate");
        chosen.push(candidates.remove(best));
    }
    chosen
}

/// The edges that may move: if they move once, those that do in a few random games.
fn mobile(graph: &ConstraintGraph, origin: &[u64], random: &mut fastrand::Rng) -> Vec<usize> {
    let mut all: Vec<_> = (0..graph.edges.len()).collect();
    let mut moved = vec![!graph.bounded; all.len()];
    for _ in 0..if graph.bounded { 12 } else { 0 } {
        random.shuffle(&mut all);
        let mut state = origin.to_vec();
        for &edge in std::iter::repeat_n(&all, all.len().min(32)).flatten() {
            if !graph.is_used(&state, edge) && graph.is_free(&state, edge) {
                graph.reverse(&mut state, edge);
                moved[edge] = true;
            }
        }
    }
    (0..all.len()).filter(|&edge| moved[edge]).collect()
}

/// Samples states by a random walk that tries one edge at each step, in either direction. Its
/// stationary distribution is uniform. A small graph is searched quickly anyway, so it gets few
/// samples.
fn sample(
    graph: &ConstraintGraph,
    origin: &[u64],
    mobile: &[usize],
    random: &mut fastrand::Rng,
) -> Vec<Vec<u64>> {
    let states = if mobile.len() < 28 { 4 } else { 96 };
    let mut state = origin.to_vec();
    let next = |_| {
        for _ in 0..(12 * mobile.len()).min(2000) {
            let edge = mobile[random.usize(..mobile.len())];
            if graph.is_free(&state, edge) {
                bits::flip(&mut state, edge);
            }
        }
        state.clone()
    };
    (0..states).map(next).collect()
}

/// The settings of `lanes` that leave `state` legal.
fn legal_lanes(
    graph: &ConstraintGraph,
    state: &[u64],
    lanes: &[usize],
    count: &mut Vec<u64>,
) -> u64 {
    let mut legal = u64::MAX;
    for end in lanes.iter().flat_map(|&lane| graph.edges[lane]).flatten() {
        let vertex = &graph.vertices[end.vertex];
        count.clear();
        count.resize(vertex.min_inflow as usize + 1, 0);
        count[0] = u64::MAX;
        for incidence in &vertex.incident {
            let on_side_1 = match lanes.iter().position(|&lane| lane == incidence.edge) {
                Some(lane) => LANES[lane],
                None => 0_u64.wrapping_sub(bits::get(state, incidence.edge).into()),
            };
            add(
                count,
                if incidence.side { on_side_1 } else { !on_side_1 },
                incidence.weight as usize,
            );
        }
        legal &= count[vertex.min_inflow as usize];
    }
    legal
}
