//! The incidence graph of a formula, for targets whose variable has an output for each sign, and
//! whose clause takes up to three inputs.
//!
//! An edge carries one literal. No vertex negates, so it is enough for a gadget that an output can
//! be true whenever its input is, and only then.

use rustc_hash::FxHashMap;

use super::circuit::{LITERALS, MAX_LITERALS};
use super::router::{Sides, Vertex};
use super::{require_at_most, simplified_clauses};
use crate::games::cnf::Dimacs;
use crate::model::limits::Limited;

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// Its positive outputs carry this literal, and its negative ones the opposite.
    Variable(i32),
    Splitter,
    /// It takes an output that no clause needs.
    Sink,
    Clause,
}

#[derive(Default)]
pub(super) struct IncidenceGraph {
    pub vertices: Vec<Vertex>,
    /// What each vertex is.
    pub nodes: Vec<Node>,
    edges: usize,
}

/// An equisatisfiable formula with at least one clause, each of one to three different variables.
/// The variables that it adds come after those of `formula`.
pub(super) fn short_clauses(formula: &Dimacs) -> Limited<Vec<Vec<i32>>> {
    let literals = formula.clauses.iter().map(|clause| clause.len() + 1).sum();
    require_at_most(literals, MAX_LITERALS, LITERALS)?;
    let (mut clauses, mut last) = (Vec::new(), formula.variables as i32);
    for mut clause in simplified_clauses(formula) {
        while clause.len() > 3 {
            last += 1;
            clauses.push(clause.drain(clause.len() - 2..).chain([last]).collect());
            clause.push(-last);
        }
        if clause.is_empty() {
            last += 1;
            clauses.push(vec![last]);
            clause.push(-last);
        }
        clauses.push(clause);
    }
    Ok(if clauses.is_empty() { vec![vec![last + 1]] } else { clauses })
}

impl IncidenceGraph {
    /// `signs` has 1 or -1 for each output of a variable, from west to east. At least half are -1.
    pub fn of(clauses: &[Vec<i32>], signs: &[i32]) -> Self {
        let mut uses: FxHashMap<i32, usize> = FxHashMap::default();
        clauses.iter().flatten().for_each(|&literal| *uses.entry(literal).or_default() += 1);
        let mut graph = Self::default();
        // The edges that carry each literal and have no end yet, from west to east.
        let mut open: FxHashMap<i32, Vec<usize>> = FxHashMap::default();
        for clause in clauses {
            let mut inputs = Vec::new();
            for &literal in clause {
                // A variable starts just before its first clause, which keeps the layout narrow.
                if !open.contains_key(&literal) {
                    let count = |literal: i32| uses.get(&literal).copied().unwrap_or(0);
                    let rarer = if count(literal) <= count(-literal) { literal } else { -literal };
                    let outputs = graph.add(Node::Variable(rarer), Vec::new(), signs.len());
                    for (sign, edge) in signs.iter().zip(outputs) {
                        let edges = open.entry(sign * rarer).or_default();
                        if edges.len() < count(sign * rarer) {
                            edges.push(edge);
                        } else {
                            graph.add(Node::Sink, vec![edge], 0);
                        }
                    }
                }
                let (edges, left) =
                    (open.entry(literal).or_default(), uses.entry(literal).or_default());
                *left -= 1;
                if edges.len() == 1 && *left > 0 {
                    *edges = graph.add(Node::Splitter, edges.clone(), 2);
                }
                inputs.extend(edges.pop());
            }
            graph.add(Node::Clause, inputs, 0);
        }
        graph
    }

    /// Adds a vertex, and returns its outputs.
    fn add(&mut self, node: Node, inputs: Vec<usize>, outputs: usize) -> Vec<usize> {
        let sides = Sides::usual(inputs.len(), outputs);
        let outputs = Vec::from_iter(self.edges..self.edges + outputs);
        self.edges += outputs.len();
        self.vertices.push(Vertex { inputs, outputs: outputs.clone(), sides });
        self.nodes.push(node);
        outputs
    }

    /// The truths of a decoder. `is_true` gives, for the vertex of a variable, the condition that
    /// its positive outputs are true.
    pub fn truths(&self, is_true: &dyn Fn(usize) -> String) -> Vec<(usize, String)> {
        let truth = |(vertex, node): (usize, &Node)| {
            let &Node::Variable(literal) = node else { return None };
            let negation = if literal < 0 { "not " } else { "" };
            Some((literal.unsigned_abs() as usize, format!("{negation}{}", is_true(vertex))))
        };
        self.nodes.iter().enumerate().filter_map(truth).collect()
    }
}
