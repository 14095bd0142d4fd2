//! The initial states of a game of moves, and the runs that `assume`, `from` and `while` leave.
//!
//! With `from`, a state has one more word, which a hidden move sets to 1 where `from` is met. Such
//! a state is *marked*, and a claim speaks only of those. Without `from`, all states are marked.

use super::graph::System;
use super::interpreter::{each_legal, pack};
use super::require;
use crate::model::condition::Condition;
use crate::model::guarded::{Action, GuardedSystem, Update};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{MoveGame, MoveVisitor, State};
use crate::model::restriction::Restriction;

/// All initial states of a start, from its definition and not from an engine.
pub(crate) fn initial_states(
    game: &dyn MoveGame,
    start: usize,
    budget: &Budget,
) -> Limited<Vec<State>> {
    let mut states = Vec::from_iter(game.only_initial_state(start));
    if states.is_empty() {
        let system = game.guarded_system().ok_or(Stop::Capacity("a product of so many arcs"))?;
        let (given, scope) =
            (system.given_values(start), Vec::from_iter(0..system.variables.len()));
        each_legal(system, &given, &scope, budget, &mut |values| {
            let mut state = pack(system, values);
            state.resize(game.words(), 0);
            states.push(state);
        })?;
    }
    let is_right = states.iter().all(|state| game.is_initial(start, state));
    require(is_right, "the rules define the initial states in two ways").map(|()| states)
}

pub(crate) fn meets(game: &dyn MoveGame, state: &[u64], condition: &Condition) -> bool {
    condition.holds(&|proposition| game.is_true(&state[..game.words()], proposition))
}

pub(crate) fn is_marked(game: &dyn MoveGame, state: &[u64]) -> bool {
    state[game.words()..] != [0]
}

/// The runs from those of `initial` that `keys` leave.
pub(crate) fn system<'a>(
    game: &'a dyn MoveGame,
    mut initial: Vec<State>,
    keys: &'a Restriction,
) -> System<'a> {
    let words = game.words() + usize::from(keys.from.is_some());
    let is_kept = move |state: &[u64]| {
        let within = keys.within.iter().filter(|_| is_marked(game, state));
        keys.assume.iter().chain(within).all(|condition| meets(game, state, condition))
    };
    initial.iter_mut().for_each(|state| state.resize(words, 0));
    initial.retain(|state| is_kept(state));
    let moves = move |state: &[u64], visit: &mut MoveVisitor<'_>| {
        let (own, mut next) = (&state[..game.words()], state.to_vec());
        let mut offer = |label, after: &[u64]| {
            next[..after.len()].copy_from_slice(after);
            if is_kept(&next) {
                visit(label, &next);
            }
        };
        game.legal_moves(own, &mut offer).map_err(Stop::refused)?;
        if !is_marked(game, state) && keys.from.iter().all(|from| meets(game, own, from)) {
            offer(None, &[own, &[1]].concat());
        }
        Ok(())
    };
    System { words, initial, moves: Box::new(moves) }
}

/// The same runs of a guarded system, and the condition that a state is marked.
pub(crate) fn restricted(system: &GuardedSystem, keys: &Restriction) -> (GuardedSystem, Condition) {
    let (mut system, mut marked) = (system.clone(), Condition::truth(true));
    if let Some(from) = &keys.from {
        let mark = system.add_variable(2, Some(0));
        let (guard, assignments) = (from.clone(), vec![(mark, Update::Set(1))]);
        system.actions.push(Action { guard, assignments, label: None });
        marked = mark.is(1);
    }
    let if_marked = |it: &Condition| Condition::any(vec![marked.clone().negated(), it.clone()]);
    system.invariants.extend(keys.assume.iter().flat_map(Condition::conjuncts).cloned());
    system.invariants.extend(keys.within.iter().flat_map(Condition::conjuncts).map(if_marked));
    (system, marked)
}
