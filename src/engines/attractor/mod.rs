//! Solves a game in which both players may pass, by attractors on decision diagrams.
//!
//! The questions are those of `retrograde`, and so are the two attractors for late arrivals. But the
//! positions that are won within a given number of turns have far larger diagrams than the attractor
//! has, so it is not built turn by turn:
//!
//! - It is a least fixed point, so the attacker's moves may be applied in any order. They are applied
//!   a window of variables at a time.
//! - A play has finitely many irreversible moves, so the attacker wins if he can always force either
//!   the goal or one more of them. That is a Büchi game, whose greatest fixed point is found in a few
//!   rounds. A round need not count the sacrifices by which the defender can delay him.

mod mdd;
mod strategy;

use std::ops::Range;

use crate::model::limits::{Budget, Limited, Stop};
use crate::model::two_player::{Action, Change, LocalGame, Player};
use mdd::{EMPTY, Manager, Node};

const MAX_VARIABLES: usize = 10_000;

/// The number of variables in a window.
const WINDOW: usize = 24;

/// The operations on diagrams recurse once for each variable.
const STACK_BYTES_PER_VARIABLE: usize = 4 << 10;

/// The diagrams from which a strategy is read are given up once they take this many words.
const MAX_RANK_WORDS: usize = 1 << 22;

/// Whether the claimant wins. It is indexed by whether his pieces arrive late, and then by the
/// player who moves first.
pub(crate) type Wins = [[bool; 2]; 2];

pub(crate) fn solve(game: LocalGame, claimant: Player, budget: &Budget) -> Limited<Solution<'_>> {
    if game.domains.len() > MAX_VARIABLES {
        return Err(Stop::Capacity("the variables of a decision diagram"));
    }
    let stack = (game.domains.len() + 64) * STACK_BYTES_PER_VARIABLE;
    let mut sets = Manager::new(&game.domains, budget);
    let solver = Solver { game: &game, claimant, sets: &mut sets };
    let (wins, attractor) = stacker::maybe_grow(stack, stack, || solver.solve())?;
    Ok(Solution { wins, game, claimant, sets, attractor })
}

pub(crate) struct Solution<'a> {
    pub wins: Wins,
    game: LocalGame,
    claimant: Player,
    sets: Manager<'a>,
    /// The claimant's, once his pieces have arrived.
    attractor: Attractor,
}

struct Solver<'a, 'b> {
    game: &'a LocalGame,
    claimant: Player,
    sets: &'a mut Manager<'b>,
}

/// The positions that the attacker wins.
struct Attractor {
    /// It is indexed by the player who is to move.
    won: [Node; 2],
    /// Growing sets of those with the defender to move. After any move from one of them, the attacker
    /// has won, or can move into an earlier one, or has an irreversible move that keeps his win.
    /// It is `None` if the sets took too much room.
    ranks: Option<Vec<Node>>,
}

impl Attractor {
    fn sets(&mut self) -> Vec<&mut Node> {
        self.won.iter_mut().chain(self.ranks.iter_mut().flatten()).collect()
    }
}

/// The positions in which a game is settled for its attacker, or against him.
#[derive(Clone, Copy)]
struct Objective {
    attacker: Player,
    /// It contains the other sets. A move leaves it only from a position that is settled.
    universe: Node,
    /// He has won, whoever is to move.
    won: Node,
    /// He wins if he is to move.
    wins_to_move: Node,
    /// He has lost, whoever is to move.
    lost: Node,
    /// He loses if the defender is to move, unless he has won.
    loses_to_wait: Node,
}

impl Objective {
    fn sets(&mut self) -> Vec<&mut Node> {
        let Self { universe, won, wins_to_move, lost, loses_to_wait, .. } = self;
        vec![universe, won, wins_to_move, lost, loses_to_wait]
    }
}

impl Solver<'_, '_> {
    fn solve(mut self) -> Limited<(Wins, Attractor)> {
        let (game, opponent) = (self.game, self.claimant.other());
        let mut arrived = game.initial.clone();
        game.arrivals.iter().for_each(|&variable| arrived[variable] += 1);
        let mut claim = self.claim(&arrived)?;
        let mut attractor = self.attract(&mut claim, Vec::new())?;
        let won = attractor.won;
        let at_once = won.map(|set| self.sets.contains(set, &arrived));
        if game.arrivals.is_empty() {
            return Ok(([at_once; 2], attractor));
        }
        // The claimant wins with late pieces unless the opponent can force an arrival that he loses.
        let spoilt = self.sets.difference(claim.universe, won[opponent as usize])?;
        let mut spoiling = Objective {
            attacker: opponent,
            universe: claim.universe,
            won: EMPTY,
            wins_to_move: spoilt,
            lost: claim.won,
            loses_to_wait: claim.wins_to_move,
        };
        for set in spoiling.sets() {
            *set = self.before_arrival(*set)?;
        }
        let spoilt = self.attract(&mut spoiling, attractor.sets())?.won;
        Ok(([at_once, spoilt.map(|set| !self.sets.contains(set, &game.initial))], attractor))
    }

    /// The claimant's objective, among the positions that can be reached from `initial`.
    fn claim(&mut self, initial: &[usize]) -> Limited<Objective> {
        let (game, sets) = (self.game, &mut *self.sets);
        let mut all = sets.meeting(&[])?;
        let alive = sets.meeting(game.survivors.as_slice())?;
        let mut can_win = |player: Player| {
            let winning = sets.relation(&game.winning[player as usize], false);
            sets.preimage(&winning, &(0..game.domains.len()), all, alive)
        };
        let mut claim = Objective {
            attacker: self.claimant,
            universe: EMPTY,
            wins_to_move: can_win(self.claimant)?,
            loses_to_wait: can_win(self.claimant.other())?,
            won: game.goal.as_ref().map_or(Ok(EMPTY), |goal| sets.meeting(goal))?,
            lost: sets.difference(all, alive)?,
        };
        claim.won = sets.intersection(claim.won, alive)?;
        claim.universe = sets.singleton(initial)?;
        let over = sets.union(claim.won, claim.lost)?;
        let mut settled =
            [sets.union(over, claim.wins_to_move)?, sets.union(over, claim.loses_to_wait)?];
        let reversals = [self.claimant, self.claimant.other()].map(|player| {
            let actions = game.actions[player as usize].iter().map(Action::reversed);
            sets.relation(&actions.collect::<Vec<_>>(), true)
        });
        sweep(game.domains.len(), |window| {
            sets.collect_garbage(claim.sets().into_iter().chain(&mut settled).chain([&mut all]))?;
            let before = claim.universe;
            for (reversal, settled) in reversals.iter().zip(settled) {
                let sources = sets.difference(claim.universe, settled)?;
                let targets = sets.preimage(reversal, window, sources, all)?;
                claim.universe = sets.union(claim.universe, targets)?;
            }
            Ok(claim.universe != before)
        })?;
        let universe = claim.universe;
        for set in claim.sets() {
            *set = sets.intersection(*set, universe)?;
        }
        Ok(claim)
    }

    /// The positions that are in `set` once the claimant's pieces are added.
    fn before_arrival(&mut self, set: Node) -> Limited<Node> {
        let (domains, all) = (&self.game.domains, self.sets.meeting(&[])?);
        self.game.arrivals.iter().try_fold(set, |set, &variable| {
            let change = |to| Change { variable, from: to - 1, to };
            let action = |to| Action { changes: vec![change(to)], is_irreversible: false };
            let actions: Vec<_> = (1..domains[variable]).map(action).collect();
            let arrival = self.sets.relation(&actions, false);
            self.sets.preimage(&arrival, &(0..domains.len()), set, all)
        })
    }

    /// Nodes that are neither in the objective nor in `roots` may be freed.
    fn attract(
        &mut self,
        objective: &mut Objective,
        mut roots: Vec<&mut Node>,
    ) -> Limited<Attractor> {
        let (sets, all) = (&mut *self.sets, &(0..self.game.domains.len()));
        let attacker = objective.attacker;
        let [own, others] = [attacker, attacker.other()].map(|p| &self.game.actions[p as usize]);
        let irreversible = sets.relation(own.iter().filter(|action| action.is_irreversible), false);
        let attacks = sets.relation(own.iter().filter(|action| !action.is_irreversible), true);
        let defences = sets.relation(others, true);
        let mut playable = sets.difference(objective.universe, objective.lost)?;
        let mut winnable = sets.difference(playable, objective.loses_to_wait)?;
        // These two sets have the attacker to move. The others have the defender to move.
        let (mut open, mut first_open) = (EMPTY, None);
        let mut forced = sets.union(winnable, objective.won)?;
        let mut ranks = None;
        loop {
            let won = sets.preimage(&irreversible, all, forced, playable)?;
            let won = sets.union(won, objective.won)?;
            let won = sets.union(won, objective.wins_to_move)?;
            let rest = sets.difference(objective.universe, won)?;
            if first_open.replace(rest) == Some(rest) {
                let won = sets.difference(objective.universe, open)?;
                let won = Player::BOTH.map(|mover| if mover == attacker { won } else { forced });
                return Ok(Attractor { won, ranks });
            }
            (open, ranks) = (rest, (attacker == self.claimant).then(|| vec![objective.won]));
            sweep(all.end, |window| {
                let kept =
                    [&mut playable, &mut winnable, &mut open].into_iter().chain(&mut first_open);
                let kept = kept.chain(ranks.iter_mut().flatten()).chain(objective.sets());
                sets.collect_garbage(kept.chain(roots.iter_mut().map(|root| &mut **root)))?;
                let defended = sets.preimage(&defences, all, open, winnable)?;
                forced = sets.difference(winnable, defended)?;
                forced = sets.union(forced, objective.won)?;
                ranks.take_if(|_| sets.live_words() > MAX_RANK_WORDS);
                if let Some(ranks) = ranks.as_mut().filter(|ranks| ranks.last() != Some(&forced)) {
                    ranks.push(forced);
                }
                let won = sets.preimage(&attacks, window, forced, playable)?;
                let before = open;
                open = sets.difference(open, won)?;
                Ok(open != before)
            })?;
        }
    }
}

/// Repeats `step` on each window of the variables, up and down, until it changes nothing on any.
fn sweep(variables: usize, mut step: impl FnMut(&Range<usize>) -> Limited<bool>) -> Limited<()> {
    let starts = (0..variables.max(1)).step_by(WINDOW);
    let mut windows: Vec<_> = starts.map(|start| start..start + WINDOW).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for window in &windows {
            while step(window)? {
                has_changed = true;
            }
        }
        windows.reverse();
    }
    Ok(())
}
