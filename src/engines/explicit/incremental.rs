//! The moves of a wide constraint graph, found from those of the state that was asked about last.
//!
//! Only the edges near those in which the two states differ are looked at. A breadth-first search
//! mostly goes on to a close state, so a long wire costs one word for each 64 edges of a state, where
//! the reference, [`ConstraintGraph::reversible_edges`], looks at each vertex.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::StateGraph;
use crate::model::bits;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::limits::{Budget, Limited};
use crate::model::moves::{Move, Successors};

pub(super) fn state_graph(
    graph: &ConstraintGraph,
    initial: &[u64],
    budget: &Budget,
) -> Limited<StateGraph> {
    let of_thread = |_| Mutex::new(IncrementalMoves::new(graph, &initial[..graph.words()]));
    let by_thread: Vec<_> = (0..rayon::current_num_threads()).map(of_thread).collect();
    let moves = |state: &[u64], out: &mut Successors| {
        let own = &by_thread[rayon::current_thread_index().unwrap_or(0)];
        own.lock().expect("no holder of the lock panics").moves(state, out);
    };
    StateGraph::explore(graph.words(), initial, &moves, budget)
}

struct IncrementalMoves<'a> {
    graph: &'a ConstraintGraph,
    last: Vec<u64>,
    reversible: BTreeSet<usize>,
}

impl<'a> IncrementalMoves<'a> {
    fn new(graph: &'a ConstraintGraph, state: &[u64]) -> Self {
        let mut reversible = BTreeSet::new();
        graph.reversible_edges(state, |edge| _ = reversible.insert(edge));
        Self { graph, last: state.to_vec(), reversible }
    }

    fn moves(&mut self, state: &[u64], out: &mut Successors) {
        let graph = self.graph;
        let changed = self.last.iter().zip(state).enumerate().flat_map(|(index, (old, new))| {
            bits::ones(old ^ new).map(move |bit| 64 * (index % graph.side_words()) + bit)
        });
        for end in changed.flat_map(|edge| graph.edges[edge]).flatten() {
            for edge in graph.vertices[end.vertex].incident.iter().map(|it| it.edge) {
                if graph.is_free(state, edge) && !graph.is_used(state, edge) {
                    self.reversible.insert(edge);
                } else {
                    self.reversible.remove(&edge);
                }
            }
        }
        self.last.copy_from_slice(state);
        for &edge in &self.reversible {
            graph.reverse(out.push(edge as Move, state), edge);
        }
    }
}
