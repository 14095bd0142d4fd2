//! The moves of a wide constraint graph, found from those of the state that was asked about last.
//!
//! Only the edges near those in which the two states differ are looked at. A breadth-first search
//! mostly goes on to a close state, so a long wire costs one word for each 64 edges of a state, where
//! the reference, [`ConstraintGraph::reversible_edges`], looks at each vertex.

use std::collections::BTreeSet;

use crate::model::bits;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::moves::{Move, Successors};

pub(super) struct IncrementalMoves<'a> {
    graph: &'a ConstraintGraph,
    last: Vec<u64>,
    reversible: BTreeSet<usize>,
}

impl<'a> IncrementalMoves<'a> {
    pub fn new(graph: &'a ConstraintGraph, state: &[u64]) -> Self {
        let mut reversible = BTreeSet::new();
        graph.reversible_edges(state, |edge| _ = reversible.insert(edge));
        Self { graph, last: state.to_vec(), reversible }
    }

    pub fn moves(&mut self, state: &[u64], out: &mut Successors) {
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
