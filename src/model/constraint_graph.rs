//! A constraint graph, after Hearn and Demaine, "Games, Puzzles, and Computation".
//!
//! Each edge points at one of its two ends, which is its *side*. A state is legal when the weights
//! of the edges that point at each vertex add up to its minimum inflow, and a move reverses one edge
//! into another legal state.
//!
//! Move `i` reverses edge `i`, and bit `i` of a state is its side. In a bounded game, bit
//! [`ConstraintGraph::used_bit`] says that it has been reversed.

use std::ops::Range;

use super::condition::{Condition, Proposition};
use super::formula::{ClauseSink, Literal};
use super::guarded::{Action, GuardedSystem, Label, Update, Value, Variable, VariableId};
use super::limits::Limited;
use crate::model::bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct End {
    pub vertex: usize,
    pub weight: u32,
}

/// Where an edge points on side 0 and on side 1, never at the same vertex.
///
/// A port has no end on side 1. A loop has none at all, and stays on side 0: its weight is taken off
/// the minimum inflow of its vertex.
pub(crate) type Edge = [Option<End>; 2];

/// An edge as one vertex sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Incidence {
    pub edge: usize,
    /// The side on which the edge points at this vertex.
    pub side: bool,
    pub weight: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Vertex {
    pub min_inflow: u32,
    pub incident: Vec<Incidence>,
}

impl Vertex {
    /// A literal that is true exactly when the vertex has its minimum inflow. `on_side_1` gives the
    /// literal of each edge.
    pub fn has_inflow(
        &self,
        clauses: &mut impl ClauseSink,
        on_side_1: &dyn Fn(usize) -> Literal,
    ) -> Limited<Literal> {
        let terms =
            self.incident.iter().map(|it| (on_side_1(it.edge).is(it.side), it.weight.into()));
        clauses.at_least(self.min_inflow.into(), terms)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ConstraintGraph {
    pub edges: Vec<Edge>,
    pub vertices: Vec<Vertex>,
    /// Whether an edge can be reversed only once.
    pub bounded: bool,
    /// The edge of each port.
    pub ports: Vec<usize>,
    /// For each start, the side of each edge that it fixes: all ports and loops at least.
    pub starts: Vec<Vec<Option<bool>>>,
    /// The vertices of each part that the file names. A part comes after the parts inside it.
    pub parts: Vec<Range<usize>>,
    /// The edge that has to be reversed, if the constraint graph is a whole puzzle.
    pub target: Option<usize>,
}

impl ConstraintGraph {
    /// A constraint graph with no ports, starts or parts yet.
    pub fn new(
        edges: Vec<Edge>,
        min_inflows: impl IntoIterator<Item = u32>,
        bounded: bool,
    ) -> Self {
        let vertex = |min_inflow| Vertex { min_inflow, incident: Vec::new() };
        let mut vertices: Vec<Vertex> = min_inflows.into_iter().map(vertex).collect();
        for (edge, ends) in edges.iter().enumerate() {
            for (side, end) in [false, true].into_iter().zip(ends) {
                if let Some(End { vertex, weight }) = *end {
                    vertices[vertex].incident.push(Incidence { edge, side, weight });
                }
            }
        }
        Self {
            edges,
            vertices,
            bounded,
            ports: Vec::new(),
            starts: Vec::new(),
            parts: Vec::new(),
            target: None,
        }
    }

    /// The words that hold the edges' sides.
    pub fn side_words(&self) -> usize {
        bits::words_for(self.edges.len())
    }

    pub fn words(&self) -> usize {
        self.side_words() * if self.bounded { 2 } else { 1 }
    }

    pub fn used_bit(&self, edge: usize) -> usize {
        self.side_words() * 64 + edge
    }

    pub fn is_loop(&self, edge: usize) -> bool {
        self.edges[edge] == [None, None]
    }

    /// The vertex at the other end of the edge.
    pub fn across(&self, incidence: &Incidence) -> Option<usize> {
        self.edges[incidence.edge][usize::from(!incidence.side)].map(|end| end.vertex)
    }

    /// The variable of [`ConstraintGraph::guarded_system`] that holds the side of `edge`.
    pub fn side_variable(&self, edge: usize) -> VariableId {
        VariableId(edge as u32)
    }

    /// In a bounded game, the variable that is 1 once `edge` has been reversed.
    pub fn used_variable(&self, edge: usize) -> VariableId {
        VariableId((self.edges.len() + edge) as u32)
    }

    fn offset(&self, variable: VariableId) -> usize {
        let used = variable.index().checked_sub(self.edges.len());
        used.map_or(variable.index(), |edge| self.used_bit(edge))
    }

    /// The truth of a proposition about the variables of the edges.
    pub fn holds(&self, state: &[u64], proposition: Proposition) -> bool {
        let (variable, value) = VariableId::of(proposition);
        Value::from(bits::get(state, self.offset(variable))) == value
    }

    /// Each edge is an action, and each vertex an invariant and a component.
    pub fn guarded_system(&self) -> GuardedSystem {
        let edges = 0..self.edges.len();
        let variable = |edge: usize, id: VariableId, initial| {
            let values = if self.is_loop(edge) { 1 } else { 2 };
            Variable { values, offset: self.offset(id) as u32, initial }
        };
        let sides = edges.clone().map(|edge| variable(edge, self.side_variable(edge), None));
        let used = edges.clone().filter(|_| self.bounded);
        let used = used.map(|edge| variable(edge, self.used_variable(edge), Some(0)));
        let mut actions: Vec<_> = edges.map(|edge| self.action(edge)).collect();
        (0..).zip(&self.ports).for_each(|(port, &edge)| actions[edge].label = Some(port));
        let invariant = |vertex: &Vertex| {
            let units = vertex.incident.iter().flat_map(|it| {
                std::iter::repeat_n(
                    self.side_variable(it.edge).is(it.side.into()),
                    it.weight as usize,
                )
            });
            Condition::AtLeast(vertex.min_inflow as usize, units.collect())
        };
        let component = |vertex: &Vertex| {
            let assignments = vertex.incident.iter().flat_map(|it| &actions[it.edge].assignments);
            assignments.map(|&(variable, _)| variable).collect()
        };
        let start = |sides: &Vec<Option<bool>>| {
            let given = sides.iter().enumerate();
            given
                .filter_map(|(edge, &side)| Some((self.side_variable(edge), side?.into())))
                .collect()
        };
        GuardedSystem {
            variables: sides.chain(used).collect(),
            invariants: self.vertices.iter().map(invariant).collect(),
            labels: (0..self.ports.len() as u32).map(Label::Turn).collect(),
            starts: self.starts.iter().map(start).collect(),
            components: self.vertices.iter().map(component).collect(),
            parts: self.parts.clone(),
            actions,
        }
    }

    fn action(&self, edge: usize) -> Action {
        let (reverse, used) =
            ((self.side_variable(edge), Update::Negate), self.used_variable(edge));
        let (guard, assignments) = match self.bounded {
            _ if self.is_loop(edge) => (Condition::truth(false), Vec::new()),
            true => (used.is(0), vec![reverse, (used, Update::Set(1))]),
            false => (Condition::truth(true), vec![reverse]),
        };
        Action { guard, assignments, label: None }
    }

    /// Reverses an edge, legal or not.
    #[inline]
    pub fn reverse(&self, state: &mut [u64], edge: usize) {
        bits::flip(state, edge);
        if self.bounded {
            bits::flip(state, self.used_bit(edge));
        }
    }

    /// Whether `edge` has made the one move that a bounded game allows it.
    #[inline]
    pub fn is_used(&self, state: &[u64], edge: usize) -> bool {
        self.bounded && bits::get(state, self.used_bit(edge))
    }

    /// Whether `edge` could be reversed, if it had not been before.
    pub fn is_free(&self, state: &[u64], edge: usize) -> bool {
        let Some(end) = self.edges[edge][usize::from(bits::get(state, edge))] else {
            return !self.is_loop(edge);
        };
        let vertex = &self.vertices[end.vertex];
        let inflow = vertex.incident.iter().map(|incidence| {
            u32::from(bits::get(state, incidence.edge) == incidence.side) * incidence.weight
        });
        inflow.sum::<u32>() >= vertex.min_inflow + end.weight
    }

    /// Calls `visit` with each edge that can be reversed in the legal `state`, in a fixed order.
    #[inline]
    pub fn reversible_edges(&self, state: &[u64], mut visit: impl FnMut(usize)) {
        let fresh = |edge: usize| !self.is_used(state, edge);
        for &port in &self.ports {
            if bits::get(state, port) && fresh(port) {
                visit(port);
            }
        }
        for vertex in &self.vertices {
            let points_here =
                |incidence: &&Incidence| bits::get(state, incidence.edge) == incidence.side;
            let weight =
                |incidence: &Incidence| u32::from(points_here(&incidence)) * incidence.weight;
            let spare = vertex.incident.iter().map(weight).sum::<u32>() - vertex.min_inflow;
            if spare > 0 {
                for incidence in vertex.incident.iter().filter(points_here) {
                    if incidence.weight <= spare && fresh(incidence.edge) {
                        visit(incidence.edge);
                    }
                }
            }
        }
    }
}
