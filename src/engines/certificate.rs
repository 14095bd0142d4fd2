//! The engines' results as certificates. Nothing here is trusted: `check` confirms all of it.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::automaton::SubsetAutomaton;
use super::decomposition::{Component, Decomposition};
use super::explicit::{Arc, Arcs, StateGraph, search};
use super::retrograde::Arena;
use super::sat::proof;
use crate::check::graph::{Graph, System};
use crate::check::solutions::Listing;
use crate::model::certificate::{
    Distances, Plan, PlanComponent, Solutions, States, Strategy, Subsets,
};
use crate::model::formula::{ClauseSink, Literal};
use crate::model::guarded::GuardedSystem;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::AgentSystem;
use crate::model::moves::{State, Successors, TransitionSystem};
use crate::model::numbering::Numbering;
use crate::model::solver::Solver;
use crate::model::two_player::Goal;

const HIDDEN: u32 = u32::MAX;

/// The states that the fast rules reach from `initial`, nearest first.
pub(crate) fn states(
    game: &dyn TransitionSystem,
    initial: &[State],
    budget: &Budget,
) -> Limited<States> {
    let mut states = States::new();
    let mut keep = |layer: &[u64]| {
        states.extend_from_slice(layer);
        ControlFlow::Continue(())
    };
    let (count, _) = search::by_layers(game, &initial.concat(), &mut keep, budget)?;
    budget.check(count).map(|()| states)
}

/// The same for the single steps of an agent.
pub(crate) fn agent_states(
    gadget: &dyn AgentSystem,
    initial: &[u64],
    budget: &Budget,
) -> Limited<States> {
    explored(initial.len(), initial, &|state, out| gadget.fast_steps(state, out), budget)
}

/// The same for a component or a merge, which has no fast rules.
pub(crate) fn plain_states(system: &System<'_>, budget: &Budget) -> Limited<States> {
    let mut initial = Numbering::default();
    system.initial.iter().for_each(|state| _ = initial.number(&state[..]));
    // The checker reports a fault in the rules when it comes to that state.
    let moves = |state: &[u64], out: &mut Successors| {
        _ = (system.moves)(state, &mut |_, next| _ = out.push(0, next));
    };
    explored(system.words, &initial.items.concat(), &moves, budget)
}

fn explored(
    words: usize,
    initial: &[u64],
    moves: &(dyn Fn(&[u64], &mut Successors) + Sync),
    budget: &Budget,
) -> Limited<States> {
    let graph = StateGraph::explore(words, initial, moves, budget)?;
    budget.check(graph.len() as u64)?;
    Ok((0..graph.len() as u32).flat_map(|id| graph.state(id)).copied().collect())
}

/// The graph with each label as the action of its arc.
fn arcs(graph: &Graph, budget: &Budget) -> Limited<Arcs> {
    budget.reserve(graph.arcs.iter().map(|arcs| 8 * (1 + arcs.len() as u64)).sum())?;
    Ok(Arcs::collect(graph.arcs.len(), || {
        (0..).zip(&graph.arcs).flat_map(|(from, arcs)| {
            arcs.iter().map(move |&(label, to)| (from, Arc { action: label.unwrap_or(HIDDEN), to }))
        })
    }))
}

pub(crate) fn distances(
    graph: &Graph,
    target: &[bool],
    only_hidden: bool,
    budget: &Budget,
) -> Limited<Distances> {
    let reversed = arcs(graph, budget)?.reversed(budget)?;
    let mut distances: Distances = target.iter().map(|is_target| is_target.then_some(0)).collect();
    let targets = (0..target.len() as u32).filter(|&rank| target[rank as usize]);
    let mut queue = VecDeque::from_iter(targets.map(|rank| (rank, 0)));
    while let Some((rank, distance)) = queue.pop_front() {
        budget.tick(rank as usize)?;
        for arc in reversed.from(rank).iter().filter(|arc| !only_hidden || arc.action == HIDDEN) {
            if distances[arc.to as usize].is_none() {
                distances[arc.to as usize] = Some(distance + 1);
                queue.push_back((arc.to, distance + 1));
            }
        }
    }
    Ok(distances)
}

pub(crate) fn subsets(graph: &Graph, budget: &Budget) -> Limited<Subsets> {
    let (label, initial) =
        (|action| (action != HIDDEN).then_some(action), graph.initial.iter().copied());
    let SubsetAutomaton { automaton, roots, component, sets } =
        SubsetAutomaton::of_graph(&arcs(graph, budget)?, initial, label, budget)?;
    let members = Arcs::collect(component.len(), || {
        (0..).zip(&component).map(|(to, &of)| (of, Arc { action: HIDDEN, to }))
    });
    let mut listed = 0;
    let states = |set: &Vec<u32>| {
        let mut states =
            Vec::from_iter(set.iter().flat_map(|&it| members.from(it)).map(|arc| arc.to));
        states.sort_unstable();
        listed += states.len() as u64;
        budget.check(0).and(budget.check_trial(listed / 16)).map(|()| states)
    };
    Ok(Subsets { sets: sets.iter().map(states).collect::<Limited<_>>()?, arcs: automaton.0, roots })
}

/// The components and the merges that the composing engine chooses.
pub(crate) fn plan(system: &GuardedSystem, budget: &Budget) -> Limited<Plan> {
    let decomposition = Decomposition::of(system, budget)?;
    let component = |it: &Component| PlanComponent {
        variables: it.scope.iter().map(|variable| variable.index()).collect(),
        actions: it.actions.iter().map(|&action| action as usize).collect(),
        invariants: it.invariants.clone(),
    };
    let components = decomposition.components.iter().map(component).collect();
    Ok(Plan { components, merges: super::compose::plan(&decomposition, budget)? })
}

/// The strategy for the claim that `goal` can be forced from each initial state, or from none.
pub(crate) fn strategy(
    arena: &Arena,
    goal: &Goal,
    can: bool,
    budget: &Budget,
) -> Limited<Strategy> {
    let solution = arena.solve(goal, budget)?;
    let against = (0..arena.initial).find(|&id| solution.wins(id) != can);
    let initial = against.map_or_else(|| (0..arena.initial).collect(), |id| vec![id]);
    let moves = solution.strategy(&initial, budget)?.moves;
    Ok(Strategy { refutes_from: against.map(|id| id as usize), moves })
}

/// Adds solutions to `listing` until its formula has no model, and has a fresh solver prove that.
pub(crate) fn solutions(mut listing: Listing<'_>, budget: &Budget) -> Limited<Solutions> {
    let (mut solver, mut listed) = (Solver::of(&listing.formula, budget)?, Vec::new());
    while solver.decide(&[])? {
        let choices = 0..listing.game.choices();
        let solution = Vec::from_iter(choices.map(|choice| solver.value(Literal::of(choice))));
        listed.push(solution.iter().map(|&is| if is { '1' } else { '0' }).collect());
        solver.clause(listing.add(solution)?);
    }
    let drat = proof::refute(&listing.formula, budget)?;
    Ok(Solutions {
        listed,
        drat: drat.ok_or_else(|| Stop::bug("two runs of the solver disagree"))?,
    })
}
