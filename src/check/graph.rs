//! The reachable states of a system, and those from which a target can be reached.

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
        let (mut is_reached, mut arcs, mut own) = (vec![false; count], Vec::new(), Vec::new());
        initial.iter().for_each(|&rank| is_reached[rank as usize] = true);
        for (rank, state) in states.chunks(words).enumerate() {
            budget.tick(64 * rank + 63)?;
            require(is_reached[rank], "a listed state has no predecessor of lower rank")?;
            let mut is_closed = true;
            (system.moves)(state, &mut |label, next| match ranks.get(next) {
                Some(&to) => own.push((label.map(|label| label as u32), to)),
                None => is_closed = false,
            })?;
            require(is_closed, "a move leads to a state that is not listed")?;
            own.iter().for_each(|&(_, to)| is_reached[to as usize] = true);
            arcs.push(own.clone());
            own.clear();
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
