//! The meaning of a guarded system, written as its definition reads and with no regard to speed.

use crate::model::condition::Condition;
use crate::model::guarded::{GuardedSystem, Update, Value, VariableId};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::{Move, State};

/// The value of each variable.
pub(crate) type Valuation = Vec<Value>;

#[cfg(test)]
pub(crate) fn unpack(system: &GuardedSystem, state: &[u64]) -> Valuation {
    system.variables.iter().map(|variable| variable.get(state)).collect()
}

pub(crate) fn pack(system: &GuardedSystem, values: &[Value]) -> State {
    let mut state = vec![0; system.words()];
    for (variable, &value) in system.variables.iter().zip(values) {
        variable.set(&mut state, value);
    }
    state
}

pub(crate) fn satisfies(values: &[Value], condition: &Condition) -> bool {
    condition.holds(&|proposition| {
        let (variable, value) = VariableId::of(proposition);
        values[variable.index()] == value
    })
}

/// Whether each value is one of its variable's, and all invariants hold.
pub(crate) fn is_legal(system: &GuardedSystem, values: &[Value]) -> bool {
    values.len() == system.variables.len()
        && system.variables.iter().zip(values).all(|(variable, &value)| value < variable.values)
        && system.invariants.iter().all(|invariant| satisfies(values, invariant))
}

#[cfg(test)]
pub(crate) fn is_initial(system: &GuardedSystem, start: usize, values: &[Value]) -> bool {
    let mut common = system.variables.iter().zip(values);
    is_legal(system, values)
        && common.all(|(variable, &value)| variable.initial.is_none_or(|given| given == value))
        && system.starts[start].iter().all(|&(variable, given)| values[variable.index()] == given)
}

/// The values after `action`, if it is enabled.
pub(crate) fn step(system: &GuardedSystem, values: &[Value], action: Move) -> Option<Valuation> {
    let action = system.actions.get(action as usize)?;
    if !satisfies(values, &action.guard) {
        return None;
    }
    let mut next = values.to_vec();
    for &(variable, update) in &action.assignments {
        next[variable.index()] = match update {
            Update::Set(value) => value,
            Update::Negate => 1 - values[variable.index()],
        };
    }
    is_legal(system, &next).then_some(next)
}

/// Shows `visit` each legal valuation of the variables of `scope` that agrees with `given`. No
/// invariant may read another variable. Each is tested once its last variable has a value.
pub(crate) fn each_legal(
    system: &GuardedSystem,
    given: &[Option<Value>],
    scope: &[usize],
    budget: &Budget,
    visit: &mut dyn FnMut(&[Value]),
) -> Limited<()> {
    let open = Vec::from_iter(scope.iter().copied().filter(|&index| given[index].is_none()));
    let mut due = vec![Vec::new(); open.len() + 1];
    for invariant in &system.invariants {
        let support = system.support(invariant);
        let last = open.iter().rposition(|&index| support.contains(&VariableId(index as u32)));
        due[last.map_or(0, |last| last + 1)].push(invariant);
    }
    let mut values = Vec::from_iter(given.iter().map(|value| value.unwrap_or(0)));
    // Each entry has a number of open variables that have values, and the value of the last.
    let (mut pending, mut steps) = (vec![(0_usize, 0)], 0);
    while let Some((depth, value)) = pending.pop() {
        steps += 1;
        budget.tick(steps).and(budget.check_trial(steps as u64 / 16))?;
        depth.checked_sub(1).into_iter().for_each(|last| values[open[last]] = value);
        match open.get(depth) {
            _ if !due[depth].iter().all(|invariant| satisfies(&values, invariant)) => {}
            Some(&next) => {
                pending.extend((0..system.variables[next].values).map(|it| (depth + 1, it)))
            }
            None => visit(&values),
        }
    }
    Ok(())
}
