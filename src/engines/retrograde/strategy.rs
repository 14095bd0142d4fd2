//! The winner's strategy in a solved arena, and one line of play that follows it.

use std::cmp::Reverse;

use super::{NEVER, Solution};
use crate::engines::explicit::Arc;
use crate::engines::path::{self, Path, Step, Tree};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::{Move, State};
use crate::model::two_player::{ARRIVE, GameInstance, PASS, Player, is_waiting, to_move};

/// The owner's move in every position that can arise when the owner follows the strategy.
pub(crate) struct Strategy {
    pub owner: Player,
    pub initial: Vec<State>,
    /// Nearest positions first.
    pub moves: Vec<(State, Move)>,
    /// The moves of one play, and the initial state that it begins in.
    pub line: (State, Vec<Move>),
}

impl Solution<'_> {
    /// The best move of a state that has one.
    fn best(&self, id: u32) -> Arc {
        let graph = &self.arena.graph;
        let arcs = self.arena.arcs(id);
        let arcs = arcs.iter().copied();
        let distance = |arc: &Arc| self.distance[arc.to as usize];
        let spoiling = |arc: &Arc| self.spoiling.get(arc.to as usize).copied().unwrap_or(0);
        // A player who only has to avoid losing passes if possible, which keeps the strategy small.
        let best = match (to_move(graph.state(id)) == self.player, self.wins(id)) {
            (true, _) => arcs.min_by_key(|a| (!self.wins(a.to), distance(a), a.action != PASS)),
            (false, true) => arcs.min_by_key(|a| (a.action != ARRIVE, Reverse(distance(a)))),
            (false, false) => arcs.min_by_key(|a| (self.wins(a.to), spoiling(a), a.action != PASS)),
        };
        best.expect("the game is not over")
    }

    fn is_final(&self, id: u32) -> bool {
        self.distance[id as usize] == 0 || self.arena.is_over(id)
    }

    /// The strategy from these initial states, of which the player must win all or none.
    pub fn strategy(&self, initial: &[u32], budget: &Budget) -> Limited<Strategy> {
        let graph = &self.arena.graph;
        let wins = self.wins(initial[0]);
        let owner = if wins { self.player } else { self.player.other() };
        let mut moves = Vec::new();
        let steps = |&id: &u32, out: &mut Vec<_>| {
            if !self.is_final(id) {
                let chosen = (to_move(graph.state(id)) == owner).then(|| self.best(id));
                moves.extend(chosen.map(|arc| (graph.state(id).to_vec(), arc.action)));
                let arcs = chosen.map_or_else(|| self.arena.arcs(id), |arc| vec![arc].into());
                out.extend(arcs.iter().map(|arc| Step::free(arc.action, arc.to)));
            }
            Ok(())
        };
        let plays = path::tree(initial.iter().copied(), steps, budget)?;
        let (first, line) = if wins { self.longest_defence(initial) } else { self.refuted(&plays) };
        let initial = initial.iter().map(|&id| graph.state(id).to_vec()).collect();
        Ok(Strategy { owner, initial, moves, line: (graph.state(first).to_vec(), line) })
    }

    /// The fastest win against the longest defence, in which late pieces arrive as soon as they
    /// can.
    fn longest_defence(&self, initial: &[u32]) -> (u32, Vec<Move>) {
        let length = |&&id: &&u32| Reverse(self.turns(id));
        let first = *initial.iter().min_by_key(length).expect("there is an initial state");
        let (mut id, mut line) = (first, Vec::new());
        while !self.is_final(id) {
            let arc = self.best(id);
            line.push(arc.action);
            id = arc.to;
        }
        (first, line)
    }

    fn refuted(&self, plays: &Tree<u32, Move>) -> (u32, Vec<Move>) {
        let (graph, instance) = (&self.arena.graph, &*self.arena.instance);
        let is_over = |&id: &u32| self.arena.is_over(id);
        let path = refuted_attempt(plays, instance, self.player, |&id| graph.state(id), is_over);
        debug_assert_eq!(self.distance[path.target as usize], NEVER);
        (path.source, path.labels)
    }
}

/// The most instructive of the attacker's plays against a defence that holds: the first that ends the
/// game, or else loses a piece, or else needs an answer on the board. If there is none, it is a play
/// to the farthest position.
pub(crate) fn refuted_attempt<'a, N: Clone>(
    plays: &'a Tree<N, Move>,
    instance: &dyn GameInstance,
    attacker: Player,
    state_of: impl Fn(&'a N) -> &'a [u64],
    is_over: impl Fn(&N) -> bool,
) -> Path<N, Move> {
    let state = |index: usize| state_of(plays.node(index));
    let is_answer = |index: usize| {
        plays.parent(index).is_some_and(|(from, action)| {
            to_move(state_of(from)) != attacker && ![PASS, ARRIVE].contains(action)
        })
    };
    let signs: [&dyn Fn(usize) -> bool; 3] = [
        &|index| is_over(plays.node(index)),
        &|index| instance.captured(state(index), attacker) > 0 && !is_waiting(state(index)),
        &is_answer,
    ];
    let shown = signs.iter().find_map(|sign| (0..plays.len()).find(|&index| sign(index)));
    plays.path_to(shown.unwrap_or(plays.len() - 1))
}
