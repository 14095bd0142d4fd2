//! The graph of a game, which can be followed in both directions.
//!
//! Its arcs are stored, unless the game has few bits to a state and can take its moves back. Then
//! only the states are, as in Thompson, "Retrograde Analysis of Certain Endgames".

use std::borrow::Cow;

use rayon::prelude::*;

use crate::engines::explicit::bitmap::{self, Bitmap, RankedStates};
use crate::engines::explicit::{Arc, Arcs, StateGraph};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::Successors;
use crate::model::two_player::GameInstance;

const TASK: usize = 4096;

/// The initial states are the first. Each method is given the instance that the graph was built for.
pub(crate) enum GameGraph {
    Stored { forward: StateGraph, reversed: Arcs },
    Implicit { states: RankedStates, degrees: Vec<u16> },
}

impl GameGraph {
    pub fn new(game: &dyn GameInstance, initial: &[u64], budget: &Budget) -> Limited<Self> {
        let stored = |budget: &Budget| Self::stored(game, initial, budget);
        if game.unmoves().is_none() {
            return stored(budget);
        }
        bitmap::if_smaller(game, budget, stored, || Self::implicit(game, initial, budget))
    }

    fn stored(game: &dyn GameInstance, initial: &[u64], budget: &Budget) -> Limited<Self> {
        let forward = StateGraph::build(game, initial, budget)?;
        Ok(Self::Stored { reversed: forward.arcs.reversed(budget)?, forward })
    }

    fn implicit(game: &dyn GameInstance, initial: &[u64], budget: &Budget) -> Limited<Self> {
        let states = RankedStates::new(Bitmap::reachable(game, initial, budget)?, initial, budget)?;
        let mut degrees = vec![0; states.states.len()];
        let tasks = degrees.par_chunks_mut(TASK).zip(states.states.par_chunks(TASK));
        tasks.try_for_each(|(degrees, states)| {
            let mut successors = Successors::default();
            for (degree, &state) in degrees.iter_mut().zip(states) {
                successors.clear();
                game.moves(&[state], &mut successors);
                *degree = u16::try_from(successors.states().len()).expect("a few pieces");
            }
            budget.check(0)
        })?;
        Ok(Self::Implicit { states, degrees })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Stored { forward, .. } => forward.len(),
            Self::Implicit { degrees, .. } => degrees.len(),
        }
    }

    #[inline]
    pub fn state(&self, id: u32) -> &[u64] {
        match self {
            Self::Stored { forward, .. } => forward.state(id),
            Self::Implicit { states, .. } => std::slice::from_ref(&states.states[id as usize]),
        }
    }

    /// The number of a state's moves.
    #[inline]
    pub(super) fn degree(&self, id: u32) -> u32 {
        match self {
            Self::Stored { forward, .. } => forward.arcs.from(id).len() as u32,
            Self::Implicit { degrees, .. } => degrees[id as usize].into(),
        }
    }

    pub(super) fn arcs(&self, game: &dyn GameInstance, id: u32) -> Cow<'_, [Arc]> {
        match self {
            Self::Stored { forward, .. } => forward.arcs.from(id).into(),
            Self::Implicit { states, .. } => {
                let mut successors = Successors::default();
                game.moves(self.state(id), &mut successors);
                let id = |next: &[u64]| states.id(next[0]).expect("the set is closed under moves");
                successors.iter().map(|(action, next)| Arc { action, to: id(next) }).collect()
            }
        }
    }

    /// The state that each arc into one of `ids` leaves, and perhaps states that have no move.
    pub(super) fn predecessors(&self, game: &dyn GameInstance, ids: &[u32]) -> Vec<u32> {
        match self {
            Self::Stored { reversed, .. } => {
                ids.iter().flat_map(|&id| reversed.from(id)).map(|arc| arc.to).collect()
            }
            Self::Implicit { states, .. } => {
                let (unmoves, mut earlier) = (game.unmoves().expect("it had them"), Vec::new());
                for &id in ids {
                    unmoves.predecessors(states.states[id as usize], &mut earlier);
                }
                earlier.into_iter().filter_map(|state| states.id(state)).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::initial;
    use crate::games::dou_shou_qi::tests::{game, random, unlimited};

    /// For each state, its moves with their successors, and the states that have a move to it.
    fn neighbours(
        graph: &GameGraph,
        game: &dyn GameInstance,
    ) -> Vec<(u64, Vec<[u64; 2]>, Vec<u64>)> {
        let state = |id| graph.state(id)[0];
        let of = |id: u32| {
            let arcs = graph.arcs(game, id);
            assert_eq!(arcs.len() as u32, graph.degree(id));
            let earlier = graph.predecessors(game, &[id]).into_iter();
            let mut earlier = Vec::from_iter(earlier.filter(|&id| graph.degree(id) > 0).map(state));
            earlier.sort_unstable();
            (
                state(id),
                arcs.iter().map(|arc| [arc.action.into(), state(arc.to)]).collect(),
                earlier,
            )
        };
        let mut all: Vec<_> = (0..graph.len() as u32).map(of).collect();
        all.sort_unstable();
        all
    }

    #[test]
    fn an_implicit_graph_has_the_arcs_of_the_stored_one() {
        let (mut rng, budget, mut arcs) = (fastrand::Rng::with_seed(3), unlimited(), 0);
        for round in 0..450 {
            let pieces: &[_] =
                [&["RLTE", "rlte", "RTr"][..], &["W", "W", "hw", "w"]][round % 3 / 2];
            let (gadget, setting) = random(&mut rng, 7 - pieces.len(), pieces);
            let game = &*game(&gadget).instance(&setting, 0);
            if game.unmoves().is_some() {
                let initial = initial::all(game, 0, &budget).unwrap();
                let [stored, implicit] = [GameGraph::stored, GameGraph::implicit]
                    .map(|build| build(game, &initial, &budget).unwrap());
                assert!((0..).zip(&initial).all(|(id, state)| implicit.state(id) == [*state]));
                let expected = neighbours(&stored, game);
                assert_eq!(neighbours(&implicit, game), expected);
                let transitions: u64 = expected.iter().map(|it| it.1.len() as u64).sum();
                assert_eq!(
                    Bitmap::reachable(game, &initial, &budget).unwrap().transitions,
                    transitions
                );
                arcs += transitions;
            }
        }
        assert!(arcs > 100_000, "{arcs}");
    }
}
