//! Has an engine's strategy checked by the plain rules, and replays its line.

use crate::check::strategy;
use crate::engines::retrograde::Strategy;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State};
use crate::model::two_player::{GameInstance, Goal};

pub(crate) fn check(
    instance: &dyn GameInstance,
    goal: &Goal,
    found: &Strategy,
    budget: &Budget,
) -> Limited<()> {
    strategy::check(instance, goal, found.owner, found.initial.clone(), &found.moves, budget)
}

/// The strategy's line as players write it, and the state that it ends in.
pub(crate) fn line(
    instance: &dyn GameInstance,
    strategy: &Strategy,
) -> Limited<(Vec<String>, State)> {
    let mut state = strategy.line.0.clone();
    let name = |&action: &Move| {
        let next = instance.play(&state, action).map_err(Stop::refused)?;
        Ok(instance.move_name(&std::mem::replace(&mut state, next), action))
    };
    let names = strategy.line.1.iter().map(name).collect::<Limited<_>>()?;
    Ok((names, state))
}
