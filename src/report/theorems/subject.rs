//! A gadget that theorems are about, and how long a search each of its starts needs.

use std::sync::Arc;

use super::{Decomposition, Exported};
use crate::engines::explicit::search;
use crate::engines::motion::MotionSolver;
use crate::engines::{Engine, initial};
use crate::format::grouped;
use crate::games::Rules;
use crate::model::condition::Condition;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::{FlatNetwork, MotionGadget};
use crate::model::moves::{MoveGame, TransitionSystem};
use crate::model::written::Written;

/// The most states that a theorem may search. Each takes some hundred microseconds and a kilobyte.
pub(super) const MOST_STATES: u64 = 1_000_000;
/// Beyond this many states, diagrams stand in for the parts of a graph. It also limits the states of
/// such a part, and the initial states of a start.
pub(super) const MANY_STATES: u64 = 50_000;
/// The most edges, arcs, ground rules or transitions, each of which is a line to be compiled.
const MOST_LINES: usize = 5_000;

pub(crate) enum SubjectRules {
    Moves(Written),
    /// Each part is a table.
    Motion(FlatNetwork),
}

pub(crate) struct Subject {
    pub name: String,
    pub rules: SubjectRules,
    pub ports: Vec<String>,
    /// The names of the starts. Any state of a motion-planning table is one.
    pub starts: Vec<String>,
    pub decomposition: Option<Decomposition>,
    pub sizes: Vec<Size>,
}

/// What can be listed at a start, within the limits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Size {
    Nothing,
    InitialStates,
    States(u64),
}

/// What a claim has to search.
pub(super) enum Search {
    InitialStates,
    /// The runs, as far as the ports and this condition can tell them apart.
    Runs(Condition),
    States,
}

/// The result of a trial search, unless it gave up.
pub(super) fn completed<T>(trial: Limited<T>) -> Limited<Option<T>> {
    match trial {
        Err(Stop::Capacity(_)) => Ok(None),
        result => result.map(Some),
    }
}

impl Size {
    fn of(system: &dyn TransitionSystem, start: usize, budget: &Budget) -> Limited<Self> {
        let trial = budget.trial(MANY_STATES);
        let Some(initial) = completed(initial::all(system, start, &trial))? else {
            return Ok(Self::Nothing);
        };
        Ok(match completed(search::count(system, &initial, &budget.trial(MOST_STATES)))? {
            Some((states, _)) if states <= MOST_STATES => Self::States(states),
            _ => Self::InitialStates,
        })
    }
}

fn require_few(lines: usize) -> Exported<()> {
    if lines <= MOST_LINES {
        return Ok(());
    }
    let limit = grouped(MOST_LINES);
    Err(format!("it has more than the limit of {limit} edges, arcs, ground rules or transitions"))
}

impl Subject {
    pub(super) fn new(name: &str, rules: &Rules, budget: &Budget) -> Limited<Exported<Self>> {
        match rules {
            Rules::Motion(gadget) => Self::of_motion(name, gadget, budget),
            _ => match rules.moves().and_then(|game| Some((game, game.written()?))) {
                Some((game, written)) => Self::of_moves(name, game, written, budget),
                None => {
                    Ok(Err("it is no constraint graph, automaton, motion-planning network or \
                     board of a rule file of moves"
                        .into()))
                }
            },
        }
    }

    fn of_moves(
        name: &str,
        game: &dyn MoveGame,
        written: Written,
        budget: &Budget,
    ) -> Limited<Exported<Self>> {
        let lines = match &written {
            Written::Graph(graph) => {
                graph.edges.len() + graph.automata.iter().map(|it| it.arcs.len()).sum::<usize>()
            }
            Written::Board(board) => {
                let repeated: usize = board.everywhere.iter().map(|it| it.1.len()).sum();
                board.moves.len() + repeated + board.settling.len()
            }
        };
        if let Err(why) = require_few(lines) {
            return Ok(Err(why));
        }
        let starts = 0..game.starts().len();
        let sizes: Vec<_> =
            starts.clone().map(|start| Size::of(game, start, budget)).collect::<Limited<_>>()?;
        let is_large = |&start: &usize| match sizes[start] {
            Size::Nothing => false,
            Size::InitialStates => true,
            Size::States(states) => states > MANY_STATES,
        };
        let decomposition = match &written {
            Written::Graph(graph) if graph.automata.is_empty() => {
                Decomposition::new(game, graph, starts.filter(is_large).collect(), budget)?
            }
            _ => None,
        };
        let starts = game.starts().iter().map(|start| start.name.clone()).collect();
        let (rules, ports) = (SubjectRules::Moves(written), game.ports().to_vec());
        Ok(Ok(Self { name: name.into(), rules, ports, starts, decomposition, sizes }))
    }

    fn of_motion(
        name: &str,
        gadget: &Arc<MotionGadget>,
        budget: &Budget,
    ) -> Limited<Exported<Self>> {
        let flat = FlatNetwork::new(gadget, 0);
        let tables = flat.parts.iter().map(|part| Some(part.gadget.table()?.transitions.len()));
        let Some(lines) = tables.sum::<Option<usize>>() else {
            return Ok(Err("it has agent ports or checks, so a search makes its table".into()));
        };
        if gadget.ports.iter().any(|port| port.contains("->")) {
            return Ok(Err("the name of a port has `->`, so traversals could be mixed up".into()));
        } else if let Err(why) = require_few(lines) {
            return Ok(Err(why));
        }
        let starts = 0..gadget.table().map_or(1, |table| table.states.len() as u32);
        let size = |start| {
            Size::of(
                &MotionSolver::new(gadget, start, Engine::Explicit, budget)?.network,
                0,
                budget,
            )
        };
        Ok(Ok(Self {
            name: name.into(),
            rules: SubjectRules::Motion(flat),
            ports: gadget.ports.clone(),
            starts: starts.clone().map(|start| gadget.start_name(start).into()).collect(),
            decomposition: None,
            sizes: starts.map(size).collect::<Limited<_>>()?,
        }))
    }

    /// Says why the search is too long at one of the starts, if it is.
    pub(super) fn allows(&self, search: &Search, starts: &[usize]) -> Exported<()> {
        let is_short = |start: usize| match (self.sizes[start], search, &self.decomposition) {
            (Size::States(_), ..) | (Size::InitialStates, Search::InitialStates, _) => true,
            (_, Search::Runs(condition), Some(parts)) => parts.preserves(start, condition),
            _ => false,
        };
        match starts.iter().find(|&&start| !is_short(start)) {
            None => Ok(()),
            Some(&start) => {
                let (limit, of) = match self.sizes[start] {
                    Size::Nothing => (grouped(MANY_STATES), "initial states"),
                    _ => (grouped(MOST_STATES), "states"),
                };
                Err(format!("start `{}` is beyond the limit of {limit} {of}", self.starts[start]))
            }
        }
    }
}
