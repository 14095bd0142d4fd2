//! Whether a whole puzzle can be won, with a line that the plain rules have replayed.

use num_bigint::BigUint;

use crate::claims::{Evidence, Finding};
use crate::engines::options::Settings;
use crate::engines::question::Run;
use crate::engines::solve::{self, Aim};
use crate::engines::{Engine, initial};
use crate::format::{Error, Result, same_keyword};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, MoveGame, State};
use crate::model::puzzle::Measure;

pub(crate) struct Solution {
    pub initial: State,
    /// `None` if there is no way to win.
    pub line: Option<Vec<Move>>,
    /// How many winning lines are as short as can be, if that was asked.
    pub count: Option<BigUint>,
    /// In a game that has measures: the name of the one used, and the length of `line` by it.
    pub measure: Option<String>,
    pub length: Option<u64>,
}

/// The measure that is wanted, or else the game's first if it has any.
fn measure(game: &dyn MoveGame, wanted: Option<&str>) -> Result<Option<Measure>> {
    let mut measures = game.measures();
    let Some(wanted) = wanted else { return Ok(measures.into_iter().next()) };
    match measures.iter().position(|measure| same_keyword(&measure.name, wanted)) {
        Some(index) => Ok(Some(measures.swap_remove(index))),
        None if measures.is_empty() => Err(no_measures()),
        None => Err(Error::unknown("measure", wanted, measures.iter().map(|it| it.name.as_str()))),
    }
}

pub(crate) fn no_measures() -> Error {
    Error::new("only a game of moves from a rule file has measures")
}

/// Whether the puzzle of a rule file goes to an engine whose line need not be the shortest.
pub(crate) fn accepts_any_line(game: &dyn MoveGame, settings: &Settings) -> bool {
    game.goal().is_some()
        && settings.measure.is_none()
        && !settings.count
        && solve::finds_any_line(game, settings.engine)
}

/// The answer that all initial states give. It is bad input if they differ.
pub(crate) fn solve(game: &dyn MoveGame, settings: &Settings) -> Result<Limited<Solution>> {
    let goal = settings.to.as_ref().map(|name| super::as_at_start(game, name)).transpose()?;
    let aim = goal.as_ref().map_or_else(|| Aim::of(game), |goal| Ok(Aim::Meet(game, goal)))?;
    let (mut starts, budget) = (settings.starts(game)?, &settings.budget);
    if starts.len() > 1 {
        starts.retain(|&start| Some(&game.starts()[start].name) != settings.to.as_ref());
    }
    let measure = measure(game, settings.measure.as_deref())?;
    let measure = measure.filter(|_| !accepts_any_line(game, settings));
    let mut first: Option<Solution> = None;
    for start in starts {
        let mut fault = None;
        let odd = initial::first(game, start, budget, |state| {
            let solved = || -> Limited<Solution> {
                let (line, count) = if let Some(Measure { costs, .. }) = &measure {
                    let (line, count) =
                        solve::cheapest_lines(game, aim, state, costs, settings.count, budget)?;
                    (line, settings.count.then_some(count))
                } else {
                    let line = solve::winning_line(game, aim, state, settings.engine, budget)?;
                    let count = || match line {
                        Some(_) => solve::shortest_lines(game, aim, state, budget),
                        None => Ok(BigUint::ZERO),
                    };
                    let count = settings.count.then(count).transpose()?;
                    (line, count)
                };
                let line = replayed(game, aim, start, state, line, budget)?;
                let measured = line.as_ref().zip(measure.as_ref());
                let length = measured.map(|(line, measure)| solve::cost_of(line, &measure.costs));
                let measure = measure.as_ref().map(|measure| measure.name.clone());
                Ok(Solution { initial: state.to_vec(), line, count, measure, length })
            };
            match (solved(), &first) {
                (Ok(this), Some(first)) => {
                    return this.line.is_some() != first.line.is_some()
                        || this.count != first.count;
                }
                (Ok(this), None) => first = Some(this),
                (Err(undecided), _) => fault = Some(undecided),
            }
            fault.is_some()
        });
        match (odd, fault, &first) {
            (_, Some(undecided), _) => return Ok(Err(undecided)),
            (Err(limit), ..) => return Ok(Err(limit)),
            (Ok(Some(odd)), _, Some(first)) => {
                let [one, other] = [&first.initial, &odd].map(|state| game.describe(state));
                let message = format!("the answer from {one} is not the answer from {other}");
                return Err(Error::new(message)
                    .help("direct every edge under `[start]`, and pick one start with --start"));
            }
            _ => {}
        }
    }
    Ok(Ok(first.expect("a start has an initial state")))
}

/// The claim that every initial state of the start can be won.
pub(super) fn judge(game: &dyn MoveGame, start: usize, budget: &Budget) -> Finding {
    let aim = Aim::of(game).expect("checked when read");
    let (mut initial, mut last) = (State::new(), Ok(None));
    let lost = initial::first(game, start, budget, |state| {
        initial = state.to_vec();
        let line = solve::winning_line(game, aim, state, Engine::Auto, budget);
        last = line.and_then(|line| replayed(game, aim, start, state, line, budget));
        !matches!(last, Ok(Some(_)))
    })?;
    Ok(match last? {
        Some(moves) => {
            let evidence = Evidence::because(format!("a line of {} moves wins", moves.len()));
            let run = Run { initial, moves, shortest: false };
            (true, Evidence { example: Some((start, run)), ..evidence })
        }
        None => {
            let initial = lost.map(|state| game.describe(&state));
            (false, Evidence { initial, ..Evidence::because("no line of moves wins") })
        }
    })
}

/// `line`, once the plain rules have confirmed that it wins.
fn replayed(
    game: &dyn MoveGame,
    aim: Aim<'_>,
    start: usize,
    initial: &[u64],
    line: Option<Vec<Move>>,
    budget: &Budget,
) -> Limited<Option<Vec<Move>>> {
    let Some(line) = line else { return Ok(None) };
    let mut state = initial.to_vec();
    for &action in &line {
        budget.check(0)?;
        state = game.play(&state, action).map_err(Stop::refused)?;
    }
    if !game.is_initial(start, initial) || !aim.is_met(initial, &state) {
        return Err(Stop::refused("it is no winning line"));
    }
    Ok(Some(line))
}
