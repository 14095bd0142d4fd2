//! The graph of all states of a start, for pictures and for other tools.

use super::Report;
use super::replay::{longest_legal_prefix, split};
use crate::behaviour::Behaviour;
use crate::engines::motion::MotionSolver;
use crate::engines::options::Settings;
use crate::engines::{Explorer, initial};
use crate::format::{Error, Result};
use crate::games::{Gadget, Rules};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::CompiledNetwork;
use crate::model::moves::{Move, MoveGame, State, Successors};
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
    fn roots(&self, game: &dyn MoveGame, start: usize, budget: &Budget) -> Limited<Vec<u64>> {
        let Some(around) = &self.around else { return initial::all(game, start, budget) };
        let texts = split(&[around.as_str()], &|text| game.read_move(text).is_ok());
        let moves = texts.iter().map(|text| game.read_move(text)).collect::<Result<Vec<_>>>()?;
        let (_, mut state) = longest_legal_prefix(game, start, &moves, budget)?;
        for (text, action) in texts.into_iter().zip(moves) {
            state = game.play(&state, game.exact_move(&state, action)).map_err(|why| {
                let error = Error::new(format!("the move `{text}` of --around is illegal: {why}"));
                error.help(
                    "the moves must be legal from each start that is drawn; --start chooses one",
                )
            })?;
        }
        Ok(state)
    }

    fn diagram(
        &self,
        game: &dyn MoveGame,
        start: usize,
        budget: &Budget,
        limit: StateLimit,
    ) -> Limited<StateDiagram> {
        let mut states = Numbering::<State>::default();
        for root in self.roots(game, start, budget)?.chunks(game.words()) {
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
        Ok(StateDiagram { states: states.items, initial, arcs, cut_off })
    }
}

pub(crate) struct StateDiagram {
    pub states: Vec<State>,
    /// How many of the first states are initial.
    pub initial: usize,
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
            cut_off: Vec::new(),
        })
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
