//! Retrograde analysis: the states from which a player can force a goal are the attractor of the
//! states that meet it.
//!
//! In a *waiting* state, the player's pieces have yet to arrive. The opponent chooses when they do,
//! but may not delay them for ever. So the player wins a waiting state unless the opponent can
//! force an arrival into a state that the player loses, which is a second attractor.

mod graph;
mod strategy;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::explicit::{Arc, search};
use super::initial;
use crate::model::limits::{Budget, Limited};
use crate::model::numbering::Numbering;
use crate::model::two_player::{
    GameInstance, Goal, Player, Setting, TwoPlayerGame, is_waiting, to_move,
};
use graph::GameGraph;
pub(crate) use strategy::{Strategy, refuted_attempt};

const NEVER: u32 = u32::MAX;
/// The states whose predecessors a thread visits in one go.
const TASK: usize = if cfg!(test) { 4 } else { 1024 };

/// Arenas are kept for later questions until they hold this many states together.
const KEPT_STATES: usize = 2_000_000;

/// The state graph of a game instance. The initial states are the first.
pub(crate) struct Arena {
    pub instance: Box<dyn GameInstance>,
    pub graph: GameGraph,
    pub initial: u32,
}

/// From which states a player can force a goal.
pub(crate) struct Solution<'a> {
    arena: &'a Arena,
    player: Player,
    /// The turns that the player needs from each state, against the longest defence.
    distance: Vec<u32>,
    /// For a waiting state, the turns in which the opponent can force an arrival that the player
    /// loses.
    spoiling: Vec<u32>,
}

/// A vector of amounts, each of which the player maximises.
pub(crate) type Score = Vec<usize>;

/// The maximal scores that can be forced, from all initial states or from some, in descending
/// order.
pub(crate) struct Forced {
    pub from_all: Vec<Score>,
    pub from_some: Vec<Score>,
}

/// Whether `score` is at least `other` in every amount.
pub(crate) fn covers(score: &[usize], other: &[usize]) -> bool {
    score.iter().zip(other).all(|(ours, theirs)| ours >= theirs)
}

/// The scores that no other covers, in descending order.
pub(crate) fn greatest(scores: impl IntoIterator<Item = Score>) -> Vec<Score> {
    let mut scores: Vec<_> = scores.into_iter().collect();
    scores.sort_unstable_by(|a, b| b.cmp(a));
    let mut kept: Vec<Score> = Vec::new();
    for score in scores {
        if !kept.iter().any(|greater| covers(greater, &score)) {
            kept.push(score);
        }
    }
    kept
}

impl Arena {
    pub fn new(instance: Box<dyn GameInstance>, budget: &Budget) -> Limited<Self> {
        let initial = initial::all(&*instance, 0, budget)?;
        let graph = GameGraph::new(&*instance, &initial, budget)?;
        let initial = (initial.len() / instance.words()) as u32;
        Ok(Self { instance, graph, initial })
    }

    fn ids(&self) -> std::ops::Range<u32> {
        0..self.graph.len() as u32
    }

    fn is_over(&self, id: u32) -> bool {
        self.graph.degree(id) == 0
    }

    /// The moves of a state.
    pub fn arcs(&self, id: u32) -> Cow<'_, [Arc]> {
        self.graph.arcs(&*self.instance, id)
    }

    pub fn solve(&self, goal: &Goal, budget: &Budget) -> Limited<Solution<'_>> {
        let is_met = |id| goal.is_met(&*self.instance, self.graph.state(id), self.is_over(id));
        self.reach(goal.player, is_met, budget)
    }

    fn reach(
        &self,
        player: Player,
        is_met: impl Fn(u32) -> bool,
        budget: &Budget,
    ) -> Limited<Solution<'_>> {
        let distance = self.attract(player, is_met, |_| true, budget)?;
        let is_open = |id: u32| distance[id as usize] == NEVER;
        let is_spoilt = |id| is_open(id) && (!is_waiting(self.graph.state(id)) || self.is_over(id));
        let is_undecided = |id| is_open(id) && is_waiting(self.graph.state(id));
        let spoiling = match self.instance.turns().late.contains(&true) {
            true => self.attract(player.other(), is_spoilt, is_undecided, budget)?,
            false => Vec::new(),
        };
        Ok(Solution { arena: self, player, distance, spoiling })
    }

    /// The attractor: for each state, the turns in which `player` can force a `target` while
    /// staying `within`, or [`NEVER`].
    fn attract(
        &self,
        player: Player,
        target: impl Fn(u32) -> bool,
        within: impl Fn(u32) -> bool,
        budget: &Budget,
    ) -> Limited<Vec<u32>> {
        budget.reserve(10 * self.graph.len() as u64)?;
        // For each state, how many more of its successors must join the attractor before it does.
        // It is 0 for a state that has joined, or never will.
        let mut missing = Vec::with_capacity(self.graph.len());
        let (mut distance, mut frontier) = (vec![NEVER; self.graph.len()], Vec::new());
        for id in self.ids() {
            budget.tick(id as usize)?;
            missing.push(AtomicU32::new(if target(id) {
                frontier.push(id);
                0
            } else if !within(id) {
                0
            } else if to_move(self.graph.state(id)) == player {
                self.graph.degree(id).min(1)
            } else {
                self.graph.degree(id)
            }));
        }
        let joins = |id: &u32| {
            missing[*id as usize].fetch_update(Relaxed, Relaxed, |it| it.checked_sub(1)) == Ok(1)
        };
        let (graph, instance, mut turns) = (&self.graph, &*self.instance, 0);
        while !frontier.is_empty() {
            // In this order, neighbouring states use the same cache lines.
            frontier.par_sort_unstable();
            frontier.iter().for_each(|&id| distance[id as usize] = turns);
            let joining = frontier.par_chunks(TASK).map(|ids| {
                let joining = graph.predecessors(instance, ids);
                budget.check(0).map(|()| joining.iter().copied().filter(joins).collect())
            });
            frontier = joining.collect::<Limited<Vec<Vec<u32>>>>()?.concat();
            turns += 1;
        }
        Ok(distance)
    }

    /// The greatest scores that `player` can force. `score` is told whether the game is over.
    pub fn forced(
        &self,
        player: Player,
        score: impl Fn(&[u64], bool) -> Score,
        budget: &Budget,
    ) -> Limited<Forced> {
        let mut scores = Numbering::default();
        let number = |id: u32| {
            budget.tick(id as usize)?;
            Ok(scores.number(score(self.graph.state(id), self.is_over(id))))
        };
        let numbers: Vec<u32> = self.ids().map(number).collect::<Limited<_>>()?;
        let scores = scores.items;
        // A player who can force a score can force all below it, so the search goes up from zero.
        let mut tried = BTreeMap::new();
        let mut pending = vec![vec![0; scores[0].len()]];
        while let Some(least) = pending.pop() {
            let enough: Vec<bool> = scores.iter().map(|score| covers(score, &least)).collect();
            let meet = |a: Score, b: Score| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
            let above = scores.iter().filter(|score| covers(score, &least));
            let Some(least) = above.cloned().reduce(meet).filter(|l| !tried.contains_key(l)) else {
                continue;
            };
            let mut wins = self.initial;
            if enough.contains(&false) {
                let solution =
                    self.reach(player, |id| enough[numbers[id as usize] as usize], budget)?;
                wins = (0..self.initial).filter(|&id| solution.wins(id)).count() as u32;
            }
            for amount in (0..least.len()).filter(|_| wins > 0) {
                pending.push_mut(least.clone())[amount] += 1;
            }
            tried.insert(least, wins);
        }
        let from = |starts: u32| {
            greatest(tried.iter().filter(|(_, wins)| **wins >= starts).map(|(s, _)| s.clone()))
        };
        Ok(Forced { from_all: from(self.initial), from_some: from(1) })
    }
}

impl Solution<'_> {
    pub fn wins(&self, id: u32) -> bool {
        self.turns(id).is_some()
            || (is_waiting(self.arena.graph.state(id)) && self.spoiling[id as usize] == NEVER)
    }

    /// In how many turns of either player the goal can be forced, if that does not depend on when
    /// pieces arrive.
    pub fn turns(&self, id: u32) -> Option<u32> {
        Some(self.distance[id as usize]).filter(|&distance| distance != NEVER)
    }
}

/// A cache of the arenas of one gadget, since its table and its claims mostly need the same ones.
pub(crate) struct Arenas<'a> {
    pub game: &'a dyn TwoPlayerGame,
    pub budget: &'a Budget,
    kept: FxHashMap<(Setting, usize), Limited<Rc<Arena>>>,
}

impl<'a> Arenas<'a> {
    pub fn new(game: &'a dyn TwoPlayerGame, budget: &'a Budget) -> Self {
        Self { game, budget, kept: FxHashMap::default() }
    }

    /// The numbers of initial states and of all states, without the memory for an arena.
    pub fn size(&self, setting: &Setting, endgame: usize) -> Limited<(usize, usize)> {
        let instance = self.game.instance(setting, endgame);
        let initial = initial::all(&*instance, 0, self.budget)?;
        let (states, _) = search::count(&*instance, &initial, self.budget)?;
        Ok((initial.len() / instance.words(), states as usize))
    }

    pub fn get(&mut self, setting: &Setting, endgame: usize) -> Limited<Rc<Arena>> {
        let key = (setting.clone(), endgame);
        if !self.kept.contains_key(&key) {
            let states = self.kept.values().flatten().map(|arena| arena.graph.len());
            if states.sum::<usize>() > KEPT_STATES {
                self.kept.retain(|_, arena| arena.is_err());
            }
            let arena = Arena::new(self.game.instance(setting, endgame), self.budget);
            self.kept.insert(key.clone(), arena.map(Rc::new));
        }
        self.kept[&key].clone()
    }
}
