//! Finds the diagrams that can stand in for the parts of a constraint graph.
//!
//! An edge is *inner* if both its ends lie in one part, and *outer* if not. The reduced system has
//! the outer edges, and a node of a diagram for each part. The proof assistant checks all that is
//! found here, so a mistake can make it refuse a theorem, but never accept a false one.

use std::collections::BTreeSet;
use std::ops::Range;

use super::subject::{MANY_STATES, MOST_STATES, completed};
use crate::engines::automaton::Automaton;
use crate::engines::explicit::StateGraph;
use crate::engines::initial;
use crate::model::bits;
use crate::model::condition::Condition;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::guarded::{CompiledSystem, VariableId};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::{State, TransitionSystem};
use crate::model::written::WrittenGraph;

pub(crate) struct Subgraph {
    pub vertices: Range<usize>,
    /// For each edge of the graph, whether it has an end in the part.
    pub edges: Vec<bool>,
    /// The outer ones of those edges. Label `i` of the diagram is the turn of the `i`th.
    pub ports: Vec<usize>,
    /// For each node, its arcs as `(label, next node)`.
    pub arcs: Vec<Vec<(u32, u32)>>,
    /// Each initial state with all other edges on side 0, and its node. They are sorted.
    pub roots: Vec<(State, u32)>,
}

pub(crate) struct Decomposition {
    /// For each edge, whether it is outer.
    pub outer: Vec<bool>,
    pub parts: Vec<Subgraph>,
    /// The starts at which the reduced system is small enough to search.
    pub starts: Vec<usize>,
}

/// `state` with only the sides of these edges.
fn only(state: &[u64], edges: &[bool]) -> State {
    let mut kept = vec![0; state.len()];
    for (edge, &is_kept) in edges.iter().enumerate() {
        bits::set(&mut kept, edge, is_kept && bits::get(state, edge));
    }
    kept
}

impl Subgraph {
    fn new(
        graph: &WrittenGraph,
        vertices: &Range<usize>,
        initial: &[Vec<u64>],
        budget: &Budget,
    ) -> Limited<Self> {
        let ends_inside = graph.edges.iter().map(|(_, ends)| {
            ends.iter().flatten().filter(|end| vertices.contains(&end.vertex)).count()
        });
        let edges: Vec<_> = ends_inside.clone().map(|ends| ends > 0).collect();
        let ports: Vec<_> = ends_inside.enumerate().filter(|it| it.1 == 1).map(|it| it.0).collect();
        // The other edges become loops, which never move, and the other vertices need no inflow.
        let whole = &graph.compiled;
        let own =
            whole.edges.iter().zip(&edges).map(|(&it, &own)| if own { it } else { [None; 2] });
        let min_inflows = (whole.vertices.iter().enumerate())
            .map(|(at, vertex)| if vertices.contains(&at) { vertex.min_inflow } else { 0 });
        let alone = ConstraintGraph::new(own.collect(), min_inflows, whole.bounded);
        let alone = ConstraintGraph { ports: ports.clone(), ..alone };
        let system = CompiledSystem::new(alone.guarded_system());
        let states = initial.iter().flat_map(|states| states.chunks(whole.words()));
        let states = Vec::from_iter(BTreeSet::from_iter(states.map(|it| only(it, &edges))));
        let searched = StateGraph::build(&system, &states.concat(), budget)?;
        let label = |action| system.label(action).map(|label| label as u32);
        let (Automaton(arcs), nodes) =
            Automaton::of_graph(&searched.arcs, states.len(), label, budget)?;
        let roots = states.into_iter().zip(nodes).collect();
        Ok(Self { vertices: vertices.clone(), edges, ports, arcs, roots })
    }

    fn root(&self, state: &[u64]) -> u32 {
        let own = only(state, &self.edges);
        self.roots[self.roots.partition_point(|(root, _)| *root < own)].1
    }

    /// The node after an outer edge has turned, if the diagram allows that.
    fn next(&self, node: u32, edge: usize) -> Option<u32> {
        let Some(port) = self.ports.iter().position(|&it| it == edge) else { return Some(node) };
        self.arcs[node as usize].iter().find(|arc| arc.0 as usize == port).map(|arc| arc.1)
    }
}

impl Decomposition {
    /// Takes the outermost parts that have few states. `None` if that helps at none of `starts`.
    pub(super) fn new(
        game: &dyn TransitionSystem,
        graph: &WrittenGraph,
        starts: Vec<usize>,
        budget: &Budget,
    ) -> Limited<Option<Self>> {
        if starts.is_empty() || graph.compiled.parts.is_empty() {
            return Ok(None);
        }
        let initial = starts.iter().map(|&start| initial::all(game, start, budget));
        let initial = initial.collect::<Limited<Vec<_>>>()?;
        let (mut parts, trial) = (Vec::<Subgraph>::new(), budget.trial(MANY_STATES));
        for vertices in graph.compiled.parts.iter().rev() {
            if !parts.iter().any(|part| part.vertices.contains(&vertices.start)) {
                parts.extend(completed(Subgraph::new(graph, vertices, &initial, &trial))?);
            }
        }
        parts.reverse();
        let is_outer =
            |edge: usize| parts.iter().all(|it| !it.edges[edge] || it.ports.contains(&edge));
        let outer = (0..graph.edges.len()).map(is_outer).collect();
        let mut this = Self { outer, parts, starts: Vec::new() };
        for (start, initial) in starts.into_iter().zip(&initial) {
            let searched = this.search(&graph.compiled, initial, &budget.trial(MOST_STATES));
            this.starts.extend(completed(searched)?.map(|()| start));
        }
        Ok((!this.parts.is_empty() && !this.starts.is_empty()).then_some(this))
    }

    /// Visits the states of the reduced system.
    fn search(&self, graph: &ConstraintGraph, initial: &[u64], budget: &Budget) -> Limited<()> {
        let mut remainder = graph.clone();
        for vertex in self.parts.iter().flat_map(|part| part.vertices.clone()) {
            remainder.vertices[vertex].min_inflow = 0;
        }
        let roots = initial.chunks(graph.words()).map(|state| {
            (only(state, &self.outer), self.parts.iter().map(|part| part.root(state)).collect())
        });
        let mut visited = 0;
        let steps = |(state, nodes): &(State, Vec<u32>)| {
            let mut steps = Vec::new();
            remainder.reversible_edges(state, |edge| {
                let next = self.parts.iter().zip(nodes).map(|(part, &node)| part.next(node, edge));
                if let Some(nodes) = next.collect::<Option<_>>().filter(|_| self.outer[edge]) {
                    let mut state = state.clone();
                    remainder.reverse(&mut state, edge);
                    steps.push((edge as u32, (state, nodes)));
                }
            });
            visited += 1;
            budget.check(visited).map(|()| steps)
        };
        Automaton::unfold(roots, steps).map(drop)
    }

    /// Whether the reduced system can say which runs from `start` meet `condition`.
    pub(super) fn preserves(&self, start: usize, condition: &Condition) -> bool {
        // Each edge has a variable for its side, and in a bounded game one more after all of those.
        let is_outer = |atom| self.outer[VariableId::of(atom).0.index() % self.outer.len()];
        self.starts.contains(&start) && condition.propositions().into_iter().all(is_outer)
    }
}
