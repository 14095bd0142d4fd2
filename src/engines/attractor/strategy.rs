//! Reads a strategy for the true game from the diagrams of a local game.
//!
//! The winner chooses his next position in the local game, and then makes the move of the true game
//! that leads there. So he must be the player whom the local game restricts, if it restricts one.

use super::Solution;
use super::mdd::Node;
use crate::engines::path::{self, Step};
use crate::engines::retrograde::{Strategy, refuted_attempt};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State};
use crate::model::two_player::{GameInstance, Goal, PASS, Player, Position, to_move};

impl Solution<'_> {
    /// The winner's strategy from a state in which all pieces have arrived, with his moves in the
    /// `room` nearest positions. It is `None` if the ranks were too large to keep.
    pub fn strategy(
        &self,
        instance: &dyn GameInstance,
        goal: &Goal,
        from: &State,
        room: usize,
        budget: &Budget,
    ) -> Limited<Option<Strategy>> {
        let wins = self.is_won(&(self.game.projection)(from), to_move(from));
        let owner = if wins { self.claimant } else { self.claimant.other() };
        if wins && self.attractor.ranks.is_none() {
            return Ok(None);
        }
        let options = |state: &State| {
            let legal = instance.legal_moves(state);
            match goal.is_met(instance, state, legal.is_empty()) || legal.is_empty() {
                true => Ok(Vec::new()),
                false if to_move(state) == owner => Ok(vec![self.best(instance, state, legal)?]),
                false => Limited::Ok(legal),
            }
        };
        let mut moves = Vec::new();
        let steps = |state: &State, out: &mut Vec<_>| {
            if moves.len() < room {
                for (action, next) in options(state)? {
                    moves.extend((to_move(state) == owner).then(|| (state.clone(), action)));
                    out.push(Step::free(action, next));
                }
            }
            Ok(())
        };
        let plays = path::tree([from.clone()], steps, budget)?;
        let mut line = Vec::new();
        if wins {
            let mut state = from.clone();
            // Of equally long defences the last is chosen, which is the pass.
            while let Some((action, next)) =
                options(&state)?.into_iter().max_by_key(|(_, next)| self.delay(next))
            {
                budget.tick(line.len())?;
                line.push(action);
                state = next;
            }
        } else {
            let is_over = |state: &State| instance.victor(state).is_some();
            line = refuted_attempt(&plays, instance, goal.player, |state| state, is_over).labels;
        }
        Ok(Some(Strategy { owner, initial: vec![from.clone()], moves, line: (from.clone(), line) }))
    }

    /// From any position that he wins, the claimant needs at most this many moves to reach his goal
    /// or to make an irreversible move.
    #[cfg(test)]
    pub fn rank_count(&self) -> Option<usize> {
        self.attractor.ranks.as_ref().map(Vec::len)
    }

    fn is_won(&self, position: &[usize], mover: Player) -> bool {
        self.sets.contains(self.attractor.won[mover as usize], position)
    }

    /// The winner's move among the `legal` ones.
    fn best(
        &self,
        instance: &dyn GameInstance,
        state: &State,
        legal: Vec<(Move, State)>,
    ) -> Limited<(Move, State)> {
        let (mover, position) = (to_move(state), (self.game.projection)(state));
        let mut winning = self.game.winning[mover as usize].iter();
        let target = match mover == self.claimant {
            _ if winning.any(|action| action.applied(&position).is_some()) => None,
            true => self.attack(&position).map(|(_, next)| next),
            false => self.successors(&position, mover).find(|it| !self.is_won(it, self.claimant)),
        };
        let fitting = legal.into_iter().filter(|(_, next)| match &target {
            Some(target) => (self.game.projection)(next) == *target,
            None => instance.victor(next) == Some(mover),
        });
        let chosen = fitting.min_by_key(|&(action, _)| action != PASS);
        chosen.ok_or_else(|| Stop::refused("the diagrams chose a move that is not legal"))
    }

    /// The positions after a pass, and after each of the player's moves.
    fn successors(&self, position: &[usize], mover: Player) -> impl Iterator<Item = Position> {
        let actions = self.game.actions[mover as usize].iter();
        [position.to_vec()].into_iter().chain(actions.filter_map(|it| it.applied(position)))
    }

    /// The claimant's best next position, and its rank. An irreversible move has rank 0.
    fn attack(&self, position: &[usize]) -> Option<(usize, Position)> {
        let ranks: &[Node] = self.attractor.ranks.as_ref()?;
        let ranked = |next: Position| {
            let rank = ranks.partition_point(|&set| !self.sets.contains(set, &next));
            (rank < ranks.len()).then_some((rank, next))
        };
        let actions = self.game.actions[self.claimant as usize].iter();
        let irreversible =
            actions.filter(|it| it.is_irreversible).filter_map(|it| it.applied(position));
        let progress = irreversible.filter_map(ranked).map(|(_, next)| (0, next));
        let others = self.successors(position, self.claimant).filter_map(ranked);
        progress.chain(others).min_by_key(|&(rank, _)| rank)
    }

    /// How far the claimant is from his goal in a state in which he is to move.
    fn delay(&self, state: &State) -> Option<usize> {
        self.attack(&(self.game.projection)(state)).map(|(rank, _)| rank)
    }
}
