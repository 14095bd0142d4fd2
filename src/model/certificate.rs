//! Certificates: what an engine hands over so that `check` can confirm its answers without a search.
//!
//! They are plain data, and nothing in them is trusted. The names of the fields are those of the
//! saved form, which `docs/certificates.md` describes. A state's *rank* in a graph is its position
//! in [`States`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::moves::{Move, State};

/// The certificates about one gadget, by their kinds and names.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Certificates {
    pub states: BTreeMap<String, States>,
    pub distances: BTreeMap<String, Distances>,
    pub subsets: BTreeMap<String, Subsets>,
    pub plans: BTreeMap<String, Plan>,
    pub lines: BTreeMap<String, Line>,
    pub strategies: BTreeMap<String, Strategy>,
    pub solutions: BTreeMap<String, Solutions>,
}

/// All reachable states, end to end. Each is initial, or a successor of an earlier one.
pub(crate) type States = Vec<u64>;

/// For each state, a bound on the moves that lead to a target; `None` if no moves do.
pub(crate) type Distances = Vec<Option<u32>>;

/// The names of the moves that win a puzzle; `None` if a list of states shows that none do.
pub(crate) type Line = Option<Vec<String>>;

/// The subset construction on a graph.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Subsets {
    /// For each node, the ranks of its states in ascending order.
    pub sets: Vec<Vec<u32>>,
    /// For each node, its arcs as `(label, node)` in the order of their labels.
    pub arcs: Vec<Vec<(u32, u32)>>,
    /// The node of each initial state.
    pub roots: Vec<u32>,
}

/// A guarded system as components, and the order in which they are merged.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub components: Vec<PlanComponent>,
    /// The components are the first clusters, and each merge of two clusters makes the next.
    pub merges: Vec<(usize, usize)>,
}

/// The variables that a component has, the actions that it takes part in, and the invariants that
/// it checks, all by their numbers.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlanComponent {
    pub variables: Vec<usize>,
    pub actions: Vec<usize>,
    pub invariants: Vec<usize>,
}

/// A strategy that bears out one case of a claim from all initial states, or refutes it from one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Strategy {
    /// The number of that one initial state.
    pub refutes_from: Option<usize>,
    pub moves: Vec<(State, Move)>,
}

/// Solutions of a game that is filled in, and a proof that they leave out none that matters.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Solutions {
    /// Each has a `0` or a `1` for each choice.
    pub listed: Vec<String>,
    pub drat: String,
}
