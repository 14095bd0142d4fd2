//! Runs Stateright, and has a constraint graph as a model for it, written as one would for speed.

use std::hash::Hash;
use std::time::Instant;

use stateright::{Checker, Model, Property};

use crate::graph::Graph;

/// The benchmark runs itself with this flag and a file, so that the peer has a process of its own.
pub const FLAG: &str = "--stateright";

/// A mask, and the value that a state must have under it.
type Pattern = (u128, u128);

/// A state is the set of reversed edges.
struct Game {
    /// The edge, its bit before the move, and patterns of which one must match.
    moves: Vec<(u128, u128, Vec<Pattern>)>,
}

impl Game {
    fn new(graph: &Graph) -> Self {
        assert!(graph.edges.len() <= 128);
        let mut moves = Vec::new();
        for edge in 0..graph.edges.len() {
            for &reversed in graph.ways() {
                let enough = graph.guard(edge, reversed).map_or(vec![(0, 0)], |feeds| {
                    let subset = |set: usize| {
                        let chosen =
                            feeds.iter().enumerate().filter(|(place, _)| set >> place & 1 == 1);
                        let (mask, value, inflow) =
                            chosen.fold((0, 0, 0), |sum, (_, &(other, weight, when))| {
                                (
                                    sum.0 | 1 << other,
                                    sum.1 | u128::from(when) << other,
                                    sum.2 + weight,
                                )
                            });
                        (inflow == 2).then_some((mask, value))
                    };
                    (0..1 << feeds.len()).filter_map(subset).collect()
                });
                moves.push((1 << edge, u128::from(reversed) << edge, enough));
            }
        }
        Self { moves }
    }
}

impl Model for Game {
    type State = u128;
    type Action = u128;

    fn init_states(&self) -> Vec<u128> {
        vec![0]
    }

    fn actions(&self, state: &u128, actions: &mut Vec<u128>) {
        for (edge, before, enough) in &self.moves {
            if state & edge == *before && enough.iter().any(|(mask, value)| state & mask == *value)
            {
                actions.push(*edge);
            }
        }
    }

    fn next_state(&self, state: &u128, edge: u128) -> Option<u128> {
        Some(state ^ edge)
    }

    /// With nothing left to find, the checker would stop at once.
    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("search all", |_, _| true)]
    }
}

/// The seconds that a breadth-first search takes, and the states that it finds.
pub fn search<M>(model: M, threads: usize) -> (f64, usize)
where
    M: Model<
            State: Clone + Hash + PartialEq + Send + Sync,
            Action: Clone + PartialEq + Send + Sync,
        > + Send
        + Sync
        + 'static,
{
    let began = Instant::now();
    let checker = model.checker().threads(threads).spawn_bfs().join();
    (began.elapsed().as_secs_f64(), checker.unique_state_count())
}

pub fn count(path: &str) {
    println!("{}", search(Game::new(&Graph::read(path)), 2).1);
}
