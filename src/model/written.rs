//! A gadget in the terms of its own game, with its names, for a reader to hold against a paper.
//!
//! Conditions are those of [`MoveGame::statement`](super::moves::MoveGame::statement), and starts
//! have the game's numbers.

use super::condition::Condition;
use super::constraint_graph::{ConstraintGraph, End};
use super::guarded::{Action, Value};

pub(crate) enum Written {
    Graph(WrittenGraph),
    Board(WrittenBoard),
}

/// A constraint graph with its parts flattened. Some of its vertices may be automata.
pub(crate) struct WrittenGraph {
    /// It has the same numbers for edges and vertices, and gives the starts and the parts.
    pub compiled: ConstraintGraph,
    /// The name and the minimum inflow of each vertex.
    pub vertices: Vec<(String, u32)>,
    /// The name and the ends of each edge. A loop has both its ends, and a port only the first.
    pub edges: Vec<(String, [Option<End>; 2])>,
    /// The variables of their nodes come after those of the graph.
    pub automata: Vec<WrittenAutomaton>,
}

pub(crate) struct WrittenAutomaton {
    /// The name of its hidden moves.
    pub hidden: String,
    pub nodes: Vec<String>,
    pub edges: Vec<usize>,
    /// Each has a node, the edge that it turns unless it is hidden, and the next node.
    pub arcs: Vec<(u32, Option<usize>, u32)>,
    /// Its node at each start.
    pub starts: Vec<u32>,
}

/// A board with the ground rules of its rule file. No action has a label.
pub(crate) struct WrittenBoard {
    /// For each variable, the name of its cell and what each of its values stands for.
    pub cells: Vec<(String, Vec<String>)>,
    /// For each start, the value of each variable.
    pub starts: Vec<Vec<Value>>,
    /// The moves that apply one rule once, with their names.
    pub moves: Vec<(String, Action)>,
    /// The moves that apply their rules until none applies.
    pub everywhere: Vec<(String, Vec<Action>)>,
    pub settling: Vec<Action>,
    pub forbidden: Condition,
    /// For each port, the condition under which it points out.
    pub ports: Vec<Condition>,
}
