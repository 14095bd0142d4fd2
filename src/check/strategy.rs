//! Plays a strategy by the plain rules, against every answer.

use rustc_hash::FxHashMap;

use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State};
use crate::model::two_player::{ARRIVE, GameInstance, Goal, PASS, Player, is_waiting, to_move};

/// The goal's player must reach it, and may play for ever only while his pieces have yet to arrive.
/// His opponent must keep him from it, and may play for ever only once they have.
pub(crate) fn check(
    instance: &dyn GameInstance,
    goal: &Goal,
    owner: Player,
    initial: Vec<State>,
    moves: &[(State, Move)],
    budget: &Budget,
) -> Limited<()> {
    let refuse = |why: &str| Stop::refused(why);
    let attacks = owner == goal.player;
    let moves: FxHashMap<&[u64], Move> =
        moves.iter().map(|(state, action)| (&state[..], *action)).collect();
    let is_move = |state: &[u64], action: &Move| {
        [PASS, ARRIVE].contains(action) || instance.candidates(state).contains(action)
    };
    let successors = |state: &[u64]| -> Limited<Vec<State>> {
        let chosen = moves.get(state).filter(|_| to_move(state) == owner);
        let next: Vec<_> = match chosen {
            Some(action) if !is_move(state, action) => return Err(refuse("there is no such move")),
            Some(&action) => vec![instance.play(state, action).map_err(|why| refuse(&why))?],
            None => instance.legal_moves(state).into_iter().map(|(_, next)| next).collect(),
        };
        match (goal.is_met(instance, state, next.is_empty()), attacks) {
            (true, true) => Ok(Vec::new()),
            (true, false) => Err(refuse("the defence lets the goal be reached")),
            (false, true) if next.is_empty() => Err(refuse("the game ends short of the goal")),
            _ if chosen.is_none() && !next.is_empty() && to_move(state) == owner => {
                Err(refuse("the strategy has no move for a position"))
            }
            _ => Ok(next),
        }
    };
    // A depth-first search. `is_open` says of each visited state whether it is on the current path,
    // and `path` holds each state of that path with the successors that have yet to be visited.
    let mut is_open = FxHashMap::<State, bool>::default();
    let mut path = vec![(None, initial)];
    while let Some((state, pending)) = path.last_mut() {
        let Some(next) = pending.pop() else {
            is_open.extend(state.take().map(|state| (state, false)));
            path.pop();
            continue;
        };
        match is_open.get(&next) {
            Some(true) if is_waiting(&next) != attacks => {
                return Err(refuse("play goes on for ever"));
            }
            Some(_) => {}
            None => {
                budget.tick(is_open.len())?;
                is_open.insert(next.clone(), true);
                let pending = successors(&next)?;
                path.push((Some(next), pending));
            }
        }
    }
    Ok(())
}
