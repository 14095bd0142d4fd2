//! Decides whether a whole position of a one-player game can be won.
//!
//! `plain` tries every order of the moves. The others each use something that a game knows of
//! itself to try only one order of independent moves, and the tests hold them against `plain`.
//! `measured` finds the best line where moves differ in cost.

mod bounded;
mod measured;
mod pairing;
mod plain;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use super::question::{Goal, Query, TraceAutomaton};
use super::{Engine, Explorer};
use crate::format::{Error, Result};
use crate::model::bits;
use crate::model::condition::Condition;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, MoveGame, Successors};
use crate::model::puzzle::{Cost, Dominance, Pruning, Puzzle, Quotient};
use crate::model::solver::Solver;
pub(crate) use measured::cost_of;

/// Where each piece has many matches, the pairings far outnumber the dead ends.
const MANY_MATCHES: usize = 4;
const QUICK_TRIAL: u64 = 100_000;
/// A relaxation can only show that a puzzle is lost, so it gets no more states than this.
const RELAXATION_TRIAL: u64 = 4_000_000;

/// What it takes to win.
#[derive(Clone, Copy)]
pub(crate) enum Aim<'a> {
    Win(&'a dyn Puzzle),
    Reverse(&'a ConstraintGraph, usize),
    Meet(&'a dyn MoveGame, &'a Condition),
}

impl<'a> Aim<'a> {
    pub fn of(game: &'a dyn MoveGame) -> Result<Self> {
        if let Some(puzzle) = game.puzzle() {
            return puzzle.map(Self::Win);
        } else if let Some(goal) = game.goal() {
            return Ok(Self::Meet(game, goal));
        } else if !game.measures().is_empty() {
            let help = "write `goal = \"CONDITION\"` for what is to be reached";
            return Err(Error::new("this is no whole puzzle: it has no `goal`").help(help));
        }
        let aim =
            game.structure().and_then(|it| Some(Self::Reverse(it.graph(), it.graph().target?)));
        aim.ok_or_else(|| {
            Error::new("this is no whole puzzle: it has no `target`")
                .help("write `target = \"EDGE\"` for the edge that is to be reversed")
        })
    }

    pub fn is_met(self, initial: &[u64], state: &[u64]) -> bool {
        match self {
            Self::Win(puzzle) => puzzle.is_won(state),
            Self::Meet(game, condition) => condition.holds(&|atom| game.is_true(state, atom)),
            Self::Reverse(_, target) => bits::get(state, target) != bits::get(initial, target),
        }
    }
}

/// Moves that win from `initial`, if any do. The explicit engine prunes nothing.
pub(crate) fn winning_line(
    game: &dyn MoveGame,
    aim: Aim<'_>,
    initial: &[u64],
    engine: Engine,
    budget: &Budget,
) -> Limited<Option<Vec<Move>>> {
    let won = |state: &[u64]| aim.is_met(initial, state);
    let mut every_move = |state: &[u64], out: &mut Successors| game.moves(state, out);
    match aim {
        Aim::Reverse(graph, target) if graph.bounded && engine != Engine::Explicit => {
            bounded::line(graph, target, initial, budget)
        }
        Aim::Reverse(graph, target) if !graph.parts.is_empty() && engine != Engine::Explicit => {
            // The other engines answer for a whole start, so that must have this one initial state.
            let sides = (0..graph.edges.len()).map(|edge| Some(bits::get(initial, edge)));
            let start = graph.starts.iter().position(|it| it.iter().copied().eq(sides.clone()));
            let trial = start.map_or_else(|| budget.clone(), |_| budget.trial(QUICK_TRIAL));
            match (plain::shortest(game, initial, &won, false, &trial), start) {
                (Err(Stop::Capacity(_)), Some(start)) => {
                    let side = !bits::get(initial, target);
                    let goal = graph.side_variable(target).is(side.into());
                    line_to(game, start, goal, engine, budget)
                }
                (found, _) => Ok(found?.0),
            }
        }
        Aim::Meet(_, goal) if finds_any_line(game, engine) => {
            let is_own =
                |&start: &usize| game.only_initial_state(start).as_deref() == Some(initial);
            match (0..game.starts().len()).find(is_own) {
                Some(start) => line_to(game, start, goal.clone(), engine, budget),
                None => Ok(plain::shortest(game, initial, &won, false, budget)?.0),
            }
        }
        Aim::Reverse(..) | Aim::Meet(..) => {
            Ok(plain::shortest(game, initial, &won, false, budget)?.0)
        }
        _ if engine == Engine::Explicit => plain::deepest(initial, &mut every_move, &won, budget),
        Aim::Win(puzzle) => match puzzle.pruning() {
            Pruning::Pairing(pairing) => {
                if pairing.pairs().len() > MANY_MATCHES * pairing.pieces() {
                    let trial = budget.trial(QUICK_TRIAL);
                    match plain::deepest(initial, &mut every_move, &won, &trial) {
                        Err(Stop::Capacity(_)) => {}
                        answer => return answer,
                    }
                }
                pairing::line(pairing, budget)
            }
            Pruning::Dominance(rules) => match puzzle.quotient(initial) {
                Some(quotient) => line_in_quotient(&*quotient, budget),
                None => line_by_dominance(rules, initial, &won, budget),
            },
        },
    }
}

/// Whether `engine` can search this game, but finds a line that need not be the shortest.
pub(crate) fn finds_any_line(game: &dyn MoveGame, engine: Engine) -> bool {
    matches!(engine, Engine::Compose | Engine::Symbolic) && game.guarded_system().is_some()
}

/// Moves from an initial state of `start` to a state that meets `goal`, if there are any.
pub(crate) fn line_to(
    game: &dyn MoveGame,
    start: usize,
    goal: Condition,
    engine: Engine,
    budget: &Budget,
) -> Limited<Option<Vec<Move>>> {
    let orders = TraceAutomaton::beginning(&[], game.ports().len());
    let query = Query { orders, goal: Goal::Meets(goal) };
    Ok(Explorer::new(game, engine, budget).run(start, None, &query)?.map(|run| run.moves))
}

fn line_by_dominance(
    rules: &dyn Dominance,
    initial: &[u64],
    won: &dyn Fn(&[u64]) -> bool,
    budget: &Budget,
) -> Limited<Option<Vec<Move>>> {
    // Only a search that brings no new piece into play has pruned on true premises.
    let mut seen = Vec::new();
    loop {
        let before = seen.clone();
        let mut moves =
            |state: &[u64], out: &mut Successors| rules.sufficient_moves(state, &mut seen, out);
        let line = plain::deepest(initial, &mut moves, won, budget)?;
        if line.is_some() || seen == before {
            return Ok(line);
        }
    }
}

fn line_in_quotient(quotient: &dyn Quotient, budget: &Budget) -> Limited<Option<Vec<Move>>> {
    let search = |game: &dyn Quotient, budget: &Budget| {
        let mut moves = |state: &[u64], out: &mut Successors| game.sufficient_moves(state, out);
        plain::deepest(&game.initial(), &mut moves, &|state| game.is_won(state), budget)
    };
    if let Some(relaxation) = quotient.relaxation() {
        match search(&*relaxation, &budget.trial(RELAXATION_TRIAL)) {
            Ok(Some(_)) | Err(Stop::Capacity(_) | Stop::States(_)) => {}
            lost_or_stopped => return lost_or_stopped,
        }
    }
    Ok(search(quotient, budget)?.map(|line| quotient.lift(&line)))
}

/// A winning line of the least cost, and then of the fewest moves, where move `i` has `costs[i]`.
/// If `count`, also the number of such lines.
pub(crate) fn cheapest_lines(
    game: &dyn MoveGame,
    aim: Aim<'_>,
    initial: &[u64],
    costs: &[Cost],
    count: bool,
    budget: &Budget,
) -> Limited<(Option<Vec<Move>>, BigUint)> {
    let won = |state: &[u64]| aim.is_met(initial, state);
    if costs.iter().all(|&cost| cost == Cost { amount: 1, link: None }) {
        plain::shortest(game, initial, &won, count, budget)
    } else {
        measured::cheapest(game, initial, &won, costs, count, budget)
    }
}

/// How many winning lines have the fewest moves.
pub(crate) fn shortest_lines(
    game: &dyn MoveGame,
    aim: Aim<'_>,
    initial: &[u64],
    budget: &Budget,
) -> Limited<BigUint> {
    Ok(plain::shortest(game, initial, &|state| aim.is_met(initial, state), true, budget)?.1)
}

/// Whether the clauses have a model. `positions` have been played so far.
fn has_model(solver: &mut Solver, positions: u64, budget: &Budget) -> Limited<bool> {
    budget.check(positions)?;
    solver.decide(&[])
}
