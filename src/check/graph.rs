//! The reachable states of a system, and those from which a target can be reached.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::require;
use crate::model::certificate::{Distances, States};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{MoveVisitor, State};

type Moves<'a> = dyn Fn(&[u64], &mut MoveVisitor<'_>) -> Limited<()> + Sync + 'a;

/// A transition system by its plain rules.
pub(crate) struct System<'a> {
    pub words: usize,
    pub initial: Vec<State>,
    pub moves: Box<Moves<'a>>,
}

/// Exactly the reachable states of a system, by their ranks.
pub(crate) struct Graph {
    words: usize,
    states: States,
    /// The rank of each of [`System::initial`].
    pub initial: Vec<u32>,
    /// The label and the target of each move of each state.
    pub arcs: Vec<Vec<(Option<u32>, u32)>>,
}

impl Graph {
    /// The list has every reachable state, since it has the initial ones and is closed under moves.
    /// It has no other, since each state is initial or has a predecessor of lower rank.
    pub fn check(system: &System<'_>, states: States, budget: &Budget) -> Limited<Self> {
        let (words, count) = (system.words, states.len() / system.words);
        require(states.len() == count * words, "the last state is cut short")?;
        budget.check(count as u64).and(budget.reserve(80 * count as u64))?;
        let ranks: FxHashMap<&[u64], u32> = states.chunks(words).zip(0..).collect();
        let rank = |state: &State| ranks.get(&state[..]).copied();
        let initial = system.initial.iter().map(rank).collect::<Option<Vec<_>>>();
        let initial = initial.ok_or_else(|| Stop::refused("an initial state is not listed"))?;
        let arcs_of = |state: &[u64]| {
            budget.check(0)?;
            let mut arcs = Vec::new();
            (system.moves)(state, &mut |label, next| {
                arcs.push(ranks.get(next).map(|&to| (label.map(|label| label as u32), to)));
            })?;
            let arcs = arcs.into_iter().collect::<Option<Vec<_>>>();
            arcs.ok_or_else(|| Stop::refused("a move leads to a state that is not listed"))
        };
        let (mut is_reached, mut arcs) = (vec![false; count], Vec::<Vec<_>>::new());
        initial.iter().for_each(|&rank| is_reached[rank as usize] = true);
        // The rules see only states that have been reached, since a forged one may be no position.
        while arcs.len() < count {
            let (first, reached) =
                (arcs.len(), is_reached[arcs.len()..].iter().take_while(|&&it| it).count());
            require(reached > 0, "a listed state has no predecessor of lower rank")?;
            let batch =
                states[first * words..][..reached * words].par_chunks(words).with_min_len(64);
            arcs.extend(batch.map(arcs_of).collect::<Limited<Vec<_>>>()?);
            arcs[first..].iter().flatten().for_each(|&(_, to)| is_reached[to as usize] = true);
        }
        Ok(Self { words, states, initial, arcs })
    }

    pub fn states(&self) -> impl Iterator<Item = &[u64]> {
        self.states.chunks(self.words)
    }

    /// The targets of a state's moves: of all, or only of those without a label.
    pub fn successors(&self, rank: usize, only_hidden: bool) -> impl Iterator<Item = usize> {
        let arcs = self.arcs[rank].iter().filter(move |arc| !only_hidden || arc.0.is_none());
        arcs.map(|&(_, to)| to as usize)
    }

    /// For each state, whether a `target` can be reached from it. Where there is a distance it falls
    /// until a target is met, and the other states are closed under moves and have no target.
    pub fn reaching(
        &self,
        target: &[bool],
        only_hidden: bool,
        distances: &Distances,
    ) -> Limited<Vec<bool>> {
        require(distances.len() == self.arcs.len(), "the distances are not one for each state")?;
        for (rank, &distance) in distances.iter().enumerate() {
            let mut next = self.successors(rank, only_hidden).filter_map(|to| distances[to]);
            let is_right = match distance {
                Some(own) => target[rank] || next.any(|other| other < own),
                None => !target[rank] && next.next().is_none(),
            };
            require(is_right, "the distance of a state is at odds with its moves")?;
        }
        Ok(distances.iter().map(Option::is_some).collect())
    }
}
