//! The traces of a guarded system, from those of its components, merge by merge.
//!
//! Each component has a copy of its variables and takes part in every action that assigns one, so
//! the copies never differ. The system is therefore the synchronous product of its components, and
//! a cluster of them can be replaced by an automaton with the same traces. A cluster shows an
//! action by its number while a participant is outside, and after that only by its label.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::automaton::{Dfa, Traces};
use super::graph::System;
use super::interpreter::{each_legal, step};
use super::require;
use crate::model::certificate::{Plan, PlanComponent};
use crate::model::condition::Condition;
use crate::model::guarded::{Action, GuardedSystem, Value};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, MoveVisitor, State};

/// The initial values of the variables that a cluster shares with the rest.
type Shared = BTreeMap<usize, Value>;

struct Cluster {
    dfa: Dfa,
    /// The number of initial states that have these values, and the traces of this node.
    roots: BTreeMap<(Shared, u32), BigUint>,
}

/// Gives the checked traces of the system that is to become the cluster of this number.
pub(crate) type TracesOf<'a> = dyn FnMut(usize, &System<'_>) -> Limited<Traces> + 'a;

/// The traces of a start, and the number of its initial states.
pub(crate) fn check(
    system: &GuardedSystem,
    start: usize,
    plan: &Plan,
    traces_of: &mut TracesOf<'_>,
    budget: &Budget,
) -> Limited<(Traces, BigUint)> {
    let (holders, participants) = members(system, &plan.components)?;
    let (count, actions, given) =
        (plan.components.len(), system.actions.len(), system.given_values(start));
    let (mut clusters, mut cluster_of) = (Vec::<Option<Cluster>>::new(), Vec::from_iter(0..count));
    for number in 0..count + plan.merges.len() {
        let merge = number.checked_sub(count).map(|merge| plan.merges[merge]);
        let mut take = |half: usize| clusters.get_mut(half)?.take();
        let halves = merge
            .map(|(a, b)| take(a).zip(take(b)).ok_or(Stop::refused("a merge has no such cluster")));
        let (halves, before) = (halves.transpose()?, cluster_of.clone());
        cluster_of
            .iter_mut()
            .filter(|it| merge.is_some_and(|(a, b)| [a, b].contains(it)))
            .for_each(|it| *it = number);
        let is_inside = |members: &[usize]| members.iter().all(|&it| cluster_of[it] == number);
        // The symbols from `actions` on are labels.
        let shown = |symbol: usize| match system.actions.get(symbol) {
            Some(action) if is_inside(&participants[symbol]) => {
                Some(actions + action.label? as usize)
            }
            _ => Some(symbol),
        };
        let is_joint = |symbol: usize| {
            let takes_part = |half| participants[symbol].iter().any(|&it| before[it] == half);
            symbol < actions && merge.is_some_and(|(a, b)| takes_part(a) && takes_part(b))
        };
        let (part, initial) = match &halves {
            Some((first, second)) => product([first, second], &shown, &is_joint, budget)?,
            None => component(system, &given, &plan.components[number], &shown, budget)?,
        };
        let (Traces { dfa, roots: nodes }, mut roots) =
            (traces_of(number, &part)?, BTreeMap::new());
        for ((mut values, states), node) in initial.into_iter().zip(nodes) {
            values.retain(|&variable, _| !is_inside(&holders[variable]));
            *roots.entry((values, node)).or_default() += states;
        }
        clusters.push(Some(Cluster { dfa, roots }));
    }
    let whole = clusters.pop().flatten().filter(|_| clusters.iter().all(Option::is_none));
    let Cluster { dfa, roots } =
        whole.ok_or(Stop::refused("a component is left out of the merges"))?;
    let labelled = |arcs: BTreeMap<u32, u32>| {
        arcs.into_iter().map(|arc| (arc.0 - actions as u32, arc.1)).collect()
    };
    let dfa = Dfa(dfa.0.into_iter().map(labelled).collect());
    Ok((Traces { dfa, roots: roots.keys().map(|root| root.1).collect() }, roots.values().sum()))
}

fn covers(system: &GuardedSystem, component: &PlanComponent, condition: &Condition) -> bool {
    system.support(condition).iter().all(|variable| component.variables.contains(&variable.index()))
}

/// Some components for each variable, action or invariant.
type Members = Vec<Vec<usize>>;

/// The components of each variable and of each action, if together they are the whole system.
fn members(system: &GuardedSystem, components: &[PlanComponent]) -> Limited<(Members, Members)> {
    let having = |count: usize, list: fn(&PlanComponent) -> &[usize]| -> Limited<Members> {
        let mut members = vec![Vec::new(); count];
        for (number, list) in components.iter().map(list).enumerate() {
            let is_valid = list.is_sorted_by(|a, b| a < b) && list.iter().all(|&item| item < count);
            require(is_valid, "a component's numbers are out of order or out of range")?;
            list.iter().for_each(|&item| members[item].push(number));
        }
        Ok(members)
    };
    let holders = having(system.variables.len(), |it| &it.variables)?;
    let participants = having(system.actions.len(), |it| &it.actions)?;
    let checkers = having(system.invariants.len(), |it| &it.invariants)?;
    let is_held =
        system.variables.iter().zip(&holders).all(|(it, by)| it.values == 1 || !by.is_empty());
    require(is_held, "a variable is in no component")?;
    for (invariant, by) in system.invariants.iter().zip(&checkers) {
        let can_check = by.iter().all(|&it| covers(system, &components[it], invariant));
        require(can_check && !by.is_empty(), "an invariant is not checked with its variables")?;
    }
    for (action, by) in system.actions.iter().zip(&participants) {
        let mut affected = action.assignments.iter().flat_map(|(id, _)| &holders[id.index()]);
        require(
            !by.is_empty() && affected.all(|it| by.contains(it)),
            "an action lacks a participant",
        )?;
        let is_checked = |part| by.iter().any(|&it| covers(system, &components[it], part));
        require(action.guard.conjuncts().into_iter().all(is_checked), "a guard is not checked")?;
    }
    Ok((holders, participants))
}

/// A system, and for each initial state its values and the number of states that it stands for.
type Counted<'a> = (System<'a>, Vec<(Shared, BigUint)>);

/// A state has a word for each variable of the component.
fn component<'a>(
    whole: &GuardedSystem,
    given: &[Option<Value>],
    component: &'a PlanComponent,
    shown: &'a (dyn Fn(usize) -> Option<usize> + Sync),
    budget: &Budget,
) -> Limited<Counted<'a>> {
    let share = |action: &Action| {
        let own = action.guard.conjuncts().into_iter().filter(|it| covers(whole, component, it));
        Action { guard: Condition::all(own.cloned().collect()), ..action.clone() }
    };
    let system = GuardedSystem {
        variables: whole.variables.clone(),
        actions: component.actions.iter().map(|&it| share(&whole.actions[it])).collect(),
        invariants: component.invariants.iter().map(|&it| whole.invariants[it].clone()).collect(),
        ..GuardedSystem::default()
    };
    let (scope, mut initial, mut counted) = (&component.variables, Vec::new(), Vec::new());
    let state_of =
        |values: &[Value]| State::from_iter(scope.iter().map(|&it| values[it].into()).chain([0]));
    each_legal(&system, given, scope, budget, &mut |values| {
        initial.push(state_of(values));
        counted.push((scope.iter().map(|&it| (it, values[it])).collect(), BigUint::ONE));
    })?;
    let moves = move |state: &[u64], visit: &mut MoveVisitor<'_>| {
        let mut values = vec![0; system.variables.len()];
        scope.iter().zip(state).for_each(|(&variable, &value)| values[variable] = value as Value);
        for (own, &action) in component.actions.iter().enumerate() {
            step(&system, &values, own as Move)
                .inspect(|next| visit(shown(action), &state_of(next)));
        }
        Ok(())
    };
    Ok((System { words: scope.len() + 1, initial, moves: Box::new(moves) }, counted))
}

/// A state is a node of each half. An initial one has two roots that agree on common variables.
fn product<'a>(
    halves: [&'a Cluster; 2],
    shown: &'a (dyn Fn(usize) -> Option<usize> + Sync),
    is_joint: &'a (dyn Fn(usize) -> bool + Sync),
    budget: &Budget,
) -> Limited<Counted<'a>> {
    let is_common = |variable| {
        halves
            .iter()
            .all(|half| half.roots.keys().take(1).any(|root| root.0.contains_key(variable)))
    };
    let common = |values: &'a Shared| Vec::from_iter(values.iter().filter(|it| is_common(it.0)));
    let (mut seconds, mut initial, mut counted) =
        (BTreeMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
    halves[1]
        .roots
        .iter()
        .for_each(|root| seconds.entry(common(&root.0.0)).or_default().push(root));
    for ((ours, first), states) in &halves[0].roots {
        for &((theirs, second), others) in seconds.get(&common(ours)).into_iter().flatten() {
            initial.push(vec![u64::from(*first), u64::from(*second)]);
            counted.push((
                ours.iter().chain(theirs).map(|(&a, &b)| (a, b)).collect(),
                states * others,
            ));
        }
        budget.check(initial.len() as u64)?;
    }
    let moves = move |state: &[u64], visit: &mut MoveVisitor<'_>| {
        let [ours, theirs] = [0, 1].map(|side| &halves[side].dfa.0[state[side] as usize]);
        for (&symbol, &to) in ours {
            let second = if is_joint(symbol as usize) {
                theirs.get(&symbol).map(|&it| it.into())
            } else {
                Some(state[1])
            };
            second.inspect(|&second| visit(shown(symbol as usize), &[to.into(), second]));
        }
        for (&symbol, &to) in theirs.iter().filter(|arc| !is_joint(*arc.0 as usize)) {
            visit(shown(symbol as usize), &[state[0], to.into()]);
        }
        Ok(())
    };
    Ok((System { words: 2, initial, moves: Box::new(moves) }, counted))
}
