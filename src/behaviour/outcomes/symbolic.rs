//! Decides goals on decision diagrams, for the key `by_parts`.
//!
//! A game that restricts one player is solved first, since it is far smaller. It settles the openings
//! that he wins all the same. The true game is solved only for the others.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use crate::engines::attractor::{self, Solution, Wins};
use crate::engines::retrograde::{Score, Strategy, greatest};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::State;
use crate::model::two_player::{
    Arrival, Assumptions, Confinement, GameInstance, Goal, Player, Setting, TwoPlayerGame,
    is_waiting, to_move,
};

/// The arguments of [`TwoPlayerGame::local`], which determine a local game.
type LocalGameKey = (Setting, Goal, Option<Confinement>);

pub(crate) struct SymbolicSolver<'a> {
    game: &'a dyn TwoPlayerGame,
    budget: &'a Budget,
    /// It is indexed by the arrivals, the goal and a confinement.
    solved: FxHashMap<(Vec<Arrival>, Goal, Option<Confinement>), Wins>,
    /// The last game that was solved, since its strategy is often asked for next.
    last: Option<(LocalGameKey, Solution<'a>)>,
}

pub(crate) struct Decided {
    /// The first mover and the time of arrival that refute the statement, as the flags of a state.
    pub refutation: Option<State>,
    /// The player who was restricted in the last game that had to be solved.
    pub restricted: Option<Player>,
}

impl<'a> SymbolicSolver<'a> {
    pub fn new(game: &'a dyn TwoPlayerGame, budget: &'a Budget) -> Self {
        Self { game, budget, solved: FxHashMap::default(), last: None }
    }

    /// Decides the statement that the goal can be forced in every opening, or else in none.
    pub fn decide(&mut self, setting: &Setting, goal: &Goal, can: bool) -> Limited<Decided> {
        assert_eq!(setting.turns.may_pass, [true; 2], "`by_parts` is read only with these passes");
        let mut open: Vec<State> = Vec::new();
        let _ = setting.turns.begin(&[0], &mut |flags| {
            open.extend(flags.map(<[u64]>::to_vec));
            ControlFlow::Continue(())
        });
        let prover = if can { goal.player } else { goal.player.other() };
        for confinement in Confinement::in_order(prover) {
            let restricted = confinement.map(|it| it.player);
            let wins = self.wins(setting, goal, confinement)?;
            let is_proved = |flags: &State| {
                wins[usize::from(is_waiting(flags))][to_move(flags) as usize] == can
            };
            if restricted != Some(prover)
                && let Some(flags) = open.iter().find(|flags| !is_proved(flags))
            {
                return Ok(Decided { refutation: Some(flags.clone()), restricted });
            } else if restricted != Some(prover.other()) {
                open.retain(|flags| !is_proved(flags));
            }
            if open.is_empty() {
                return Ok(Decided { refutation: None, restricted });
            }
        }
        unreachable!("the true game proves or refutes each opening")
    }

    fn wins(
        &mut self,
        setting: &Setting,
        goal: &Goal,
        confinement: Option<Confinement>,
    ) -> Limited<Wins> {
        let key = (setting.arrivals.clone(), goal.clone(), confinement);
        if !self.solved.contains_key(&key) {
            let wins = self.solution(setting, goal, confinement)?.wins;
            self.solved.insert(key.clone(), wins);
        }
        Ok(self.solved[&key])
    }

    fn solution(
        &mut self,
        setting: &Setting,
        goal: &Goal,
        confinement: Option<Confinement>,
    ) -> Limited<&Solution<'a>> {
        let key = (setting.clone(), goal.clone(), confinement);
        let solution = match self.last.take().filter(|last| last.0 == key) {
            Some((_, solution)) => solution,
            None => {
                let game = self.game.local(setting, goal, confinement, self.budget)?;
                attractor::solve(game, goal.player, self.budget)?
            }
        };
        Ok(&self.last.insert((key, solution)).1)
    }

    /// A strategy by which `winner` settles the goal in an instance of the setting, with his moves in
    /// the `room` nearest positions. It begins where no piece is late, and if possible with the
    /// claimant to move. It is `None` if he wins no such opening, or if the diagrams were too large.
    pub fn strategy(
        &mut self,
        (setting, instance): (&Setting, &dyn GameInstance),
        goal: &Goal,
        winner: Player,
        room: usize,
    ) -> Limited<Option<Strategy>> {
        let (mut openings, budget) = (Vec::<State>::new(), self.budget);
        let _ = instance.initial_states(0, &mut |state| {
            openings.extend(state.filter(|state| !is_waiting(state)).map(<[u64]>::to_vec));
            ControlFlow::Continue(())
        });
        openings.sort_by_key(|state| to_move(state) != goal.player);
        for confinement in Confinement::in_order(winner) {
            if openings.is_empty() {
                break;
            }
            let [wins, _] = self.wins(setting, goal, confinement)?;
            let is_won = |state: &State| wins[to_move(state) as usize] == (winner == goal.player);
            if confinement.is_some_and(|it| it.player != winner) {
                openings.retain(is_won);
            } else if let Some(from) = openings.iter().find(|state| is_won(state)) {
                let solution = self.solution(setting, goal, confinement)?;
                return solution.strategy(instance, goal, from, room, budget);
            }
        }
        Ok(None)
    }

    /// The greatest scores, up to `caps`, that can be forced in all openings, or else in some.
    pub fn forced(
        &mut self,
        assumptions: &Assumptions,
        arrivals: &[(usize, usize)],
        caps: &[usize],
        in_all: bool,
    ) -> Limited<Vec<Score>> {
        let (interface, player) = (self.game.interface(), assumptions.player);
        let setting = assumptions.setting(interface, assumptions.arrivals(arrivals), &[], player);
        // A score is tried only if all below it can be forced. They precede it in this order.
        let (mut forced, mut pending) =
            (BTreeSet::new(), BTreeSet::from([vec![0_usize; caps.len()]]));
        while let Some(score) = pending.pop_first() {
            let changed = |amount: usize, by: isize| {
                let mut other = score.clone();
                other[amount] = other[amount].checked_add_signed(by)?;
                (other[amount] <= caps[amount]).then_some(other)
            };
            let goal = Goal::of_score(interface, assumptions, &score);
            let can_count = |&(port, _): &_| assumptions.can_count(interface, arrivals, port);
            let mut below = (0..caps.len()).filter_map(|amount| changed(amount, -1));
            if !below.all(|less| forced.contains(&less)) || !goal.out.iter().all(can_count) {
                continue;
            } else if goal.win && !goal.out.is_empty() {
                return Err(Stop::Capacity(
                    "`by_parts`, which cannot count exits and a win at once",
                ));
            }
            // A defence is most often the quicker to find, so it is looked for first.
            let is_nothing = !goal.win && goal.out.is_empty();
            if is_nothing
                || self.decide(&setting, &goal, false)?.refutation.is_some()
                    && (!in_all || self.decide(&setting, &goal, true)?.refutation.is_none())
            {
                pending.extend((0..caps.len()).filter_map(|amount| changed(amount, 1)));
                forced.insert(score);
            }
        }
        Ok(greatest(forced))
    }
}
