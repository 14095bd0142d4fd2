//! The graph of all states of a start, for pictures and for other tools.

use super::Report;
use super::replay::{longest_legal_prefix, split};
use crate::behaviour::Behaviour;
use crate::behaviour::starts::Explored;
use crate::engines::motion::MotionSolver;
use crate::engines::options::Settings;
use crate::engines::{Explorer, initial};
use crate::format::{Error, Result};
use crate::games::{Gadget, Rules};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::{Body, CompiledNetwork};
use crate::model::moves::{Direction, Move, MoveGame, State, Successors};
use crate::model::numbering::Numbering;

/// The most states that a kind of file can hold.
#[derive(Clone, Copy)]
pub(crate) struct StateLimit {
    pub states: u64,
    /// What follows "the limit on" in a message.
    pub name: &'static str,
}

/// The states that at most `depth` moves lead to, from the initial states or from one other state.
pub(crate) struct Neighbourhood {
    /// The moves that lead from the start to that other state.
    pub around: Option<String>,
    pub depth: usize,
}

impl Neighbourhood {
    /// The states to begin at, end to end, and the moves that lead to them.
    fn roots(
        &self,
        game: &dyn MoveGame,
        start: usize,
        budget: &Budget,
    ) -> Limited<(Vec<u64>, Vec<Move>)> {
        let Some(around) = &self.around else {
            return Ok((initial::all(game, start, budget)?, Vec::new()));
        };
        let texts = split(&[around.as_str()], &|text| game.read_move(text).is_ok());
        let mut moves =
            texts.iter().map(|text| game.read_move(text)).collect::<Result<Vec<_>>>()?;
        let (_, mut state) = longest_legal_prefix(game, start, &moves, budget)?;
        for (text, action) in texts.into_iter().zip(&mut moves) {
            *action = game.exact_move(&state, *action);
            state = game.play(&state, *action).map_err(|why| {
                let error = Error::new(format!("the move `{text}` of --around is illegal: {why}"));
                error.help(
                    "the moves must be legal from each start that is drawn; --start chooses one",
                )
            })?;
        }
        Ok((state, moves))
    }

    fn diagram(
        &self,
        game: &dyn MoveGame,
        start: usize,
        budget: &Budget,
        limit: StateLimit,
    ) -> Limited<StateDiagram> {
        let mut states = Numbering::<State>::default();
        let (roots, prefix) = self.roots(game, start, budget)?;
        for root in roots.chunks(game.words()) {
            states.number(root.to_vec());
        }
        let (initial, mut successors) = (states.items.len(), Successors::default());
        let (mut depths, mut arcs, mut cut_off) = (vec![0; initial], Vec::new(), Vec::new());
        let mut from = 0;
        while from < depths.len() {
            budget.check(depths.len() as u64)?;
            if depths.len() as u64 > limit.states {
                return Err(Stop::Capacity(limit.name));
            }
            successors.clear();
            game.moves(&states.items[from], &mut successors);
            for (action, next) in successors.iter() {
                let next = next.to_vec();
                // The search is breadth-first, so at the last depth all states to be drawn are known.
                let to = if depths[from] < self.depth {
                    Some(states.number(next))
                } else {
                    states.get(&next)
                };
                depths.resize(states.items.len(), depths[from] + 1);
                match to {
                    Some(to) => arcs.push((from, action, to as usize)),
                    None => cut_off.push(from),
                }
            }
            from += 1;
        }
        cut_off.dedup();
        Ok(StateDiagram { states: states.items, initial, prefix, arcs, cut_off })
    }
}

/// The states are in breadth-first order.
pub(crate) struct StateDiagram {
    pub states: Vec<State>,
    /// How many of the first states are initial.
    pub initial: usize,
    /// The moves that lead from the start to those states.
    prefix: Vec<Move>,
    /// `(from, move, to)`, sorted by `from`.
    pub arcs: Vec<(usize, Move, usize)>,
    /// The states with a move to a state that is left out, in ascending order.
    pub cut_off: Vec<usize>,
}

impl StateDiagram {
    pub fn new(
        game: &dyn MoveGame,
        start: usize,
        settings: &Settings,
        limit: StateLimit,
    ) -> Limited<Self> {
        let mut explorer = Explorer::new(game, settings.engine, &settings.budget);
        let (graph, initial) = match explorer.state_graph(start, limit.states) {
            Err(Stop::Capacity(_)) => return Err(Stop::Capacity(limit.name)),
            result => result?,
        };
        let arcs =
            graph.arcs.iter().map(|(from, arc)| (from as usize, arc.action, arc.to as usize));
        Ok(Self {
            states: (0..graph.len() as u32).map(|id| graph.state(id).to_vec()).collect(),
            initial,
            arcs: arcs.collect(),
            prefix: Vec::new(),
            cut_off: Vec::new(),
        })
    }

    /// The states that have no move, although another order turns the same ports and more. They are
    /// in ascending order, and there are none if the start has no port diagram.
    pub fn dead_ends(&self, game: &dyn MoveGame, explored: &Explored) -> Vec<usize> {
        let Some(classes) = &explored.classes else { return Vec::new() };
        let after = |mut ports: Vec<Direction>, action: &Move| {
            if let Some(port) = game.label(*action) {
                ports[port] = ports[port].turned();
            }
            ports
        };
        let first = self.prefix.iter().fold(explored.start.ports.clone(), after);
        let mut patterns = vec![first; self.states.len()];
        let mut can_move = vec![false; self.states.len()];
        self.cut_off.iter().for_each(|&state| can_move[state] = true);
        for &(from, action, to) in &self.arcs {
            patterns[to] = after(patterns[from].clone(), &action);
            can_move[from] = true;
        }
        let is_dead_end = |&state: &usize| {
            !can_move[state] && classes.diagram.can_turn_more_than(&patterns[state])
        };
        (0..self.states.len()).filter(is_dead_end).collect()
    }
}

/// What a picture or an `.aut` file needs beyond the report, for each of its starts.
#[derive(Default)]
pub(crate) struct Searched {
    /// The networks of a motion-planning gadget.
    pub networks: Vec<CompiledNetwork>,
    pub states: Vec<StateDiagram>,
}

impl Searched {
    /// The states are searched only if there is a `limit`, and only where one player moves.
    pub fn new(
        gadget: &Gadget,
        report: &Report,
        settings: &Settings,
        limit: Option<StateLimit>,
        neighbourhood: Option<&Neighbourhood>,
    ) -> Limited<Self> {
        let mut searched = Self::default();
        let mut add = |game: &dyn MoveGame, start| {
            let states = limit.map(|limit| match neighbourhood {
                Some(near) => near.diagram(game, start, &settings.budget, limit),
                None => StateDiagram::new(game, start, settings, limit),
            });
            states.transpose().map(|states| searched.states.extend(states))
        };
        match (&gadget.rules, &report.behaviour) {
            (Rules::Moves(game), Behaviour::Moves(diagrams)) => {
                diagrams.starts.iter().try_for_each(|start| add(&**game, start.index))?;
            }
            // A board is drawn as itself, without a search for its table.
            (Rules::Motion(game), _) if limit.is_none() && matches!(game.body, Body::Board(_)) => {}
            (Rules::Motion(game), Behaviour::Motion(found)) => {
                for start in &found.starts {
                    let solver =
                        MotionSolver::new(game, start.start, settings.engine, &settings.budget)?;
                    add(&solver.network, 0)?;
                    searched.networks.push(solver.network);
                }
            }
            _ => {}
        }
        Ok(searched)
    }
}
