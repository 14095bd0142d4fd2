//! Finds the closed language of a motion-planning gadget, and a walk for any sequence in it.
//!
//! The explicit and symbolic engines take the network's guarded system. The composing engine would
//! let an agent into each cluster at once, so networks have a composition of their own.

mod closed;
mod compose;
mod language;
mod product;
mod searched;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::explicit::StateGraph;
use super::path::{self, Step};
use super::{Engine, Explorer, initial};
use crate::model::condition::Condition;
use crate::model::guarded::CompiledSystem;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::{
    AgentSystem, Body, CompiledNetwork, FlatNetwork, MotionGadget, TablePicture, Traversal,
    local_system,
};
use crate::model::moves::{Move, MoveGame, State, Successors, TransitionSystem};
pub(crate) use closed::Acceptance;
use compose::Composition;
pub(crate) use language::Language;
use searched::SearchedTable;

/// Each engine that `auto` tries, with the size of its trial.
const ATTEMPTS: [(Engine, u64); 5] = [
    (Engine::Compose, 500_000),
    (Engine::Explicit, 500_000),
    (Engine::Compose, 30_000_000),
    (Engine::Explicit, 10_000_000),
    (Engine::Compose, u64::MAX),
];
/// A shortest walk is sought among this many positions, before one is traced through the clusters.
const WALK_TRIAL: u64 = 50_000;

/// The tables that have been searched, by the address of their gadget.
type SearchedTables = FxHashMap<usize, Arc<SearchedTable>>;

/// Moves of a [`CompiledNetwork`], which its plain rules have replayed.
pub(crate) struct Walk {
    pub moves: Vec<Move>,
    pub is_shortest: bool,
}

/// Answers questions about one start of a gadget.
pub(crate) struct MotionSolver {
    pub network: CompiledNetwork,
    /// For each part, how its table was found, unless it is written.
    searched: Vec<Option<Arc<SearchedTable>>>,
    engine: Engine,
    budget: Budget,
    /// These two are indexed by [`Acceptance`].
    languages: [Option<Limited<Language>>; 2],
    compositions: [Option<Composition>; 2],
    /// The engine that has found a language.
    pub used: Option<Engine>,
}

impl MotionSolver {
    /// Searches the parts that have no written table.
    pub fn new(
        gadget: &Arc<MotionGadget>,
        start: u32,
        engine: Engine,
        budget: &Budget,
    ) -> Limited<Self> {
        Self::sharing(gadget, start, engine, &mut SearchedTables::default(), budget)
    }

    fn sharing(
        gadget: &Arc<MotionGadget>,
        start: u32,
        engine: Engine,
        known: &mut SearchedTables,
        budget: &Budget,
    ) -> Limited<Self> {
        let flat = FlatNetwork::new(gadget, start);
        let (mut tables, mut searched, mut actions) = (Vec::new(), Vec::new(), 0);
        for part in &flat.parts {
            let address = Arc::as_ptr(&part.gadget).addr();
            let found = match (&part.gadget.body, known.get(&address).cloned()) {
                (Body::Table(_), _) => None,
                (_, Some(found)) => Some(found),
                (Body::Board(board), _) => {
                    Some(SearchedTable::of_board(board, &part.gadget.ports, budget)?.into())
                }
                (Body::Postselection(it), _) => {
                    Some(SearchedTable::of_postselection(it, known, budget)?.into())
                }
                (Body::Network(_), _) => unreachable!("the network is flat"),
            };
            let table = match (&part.gadget.body, &found) {
                (Body::Table(table), _) => table,
                (_, found) => &found.as_ref().expect("it has been searched").table,
            };
            actions += table.transitions.len() as u64;
            tables.push((table.clone(), part.start));
            known.extend(found.clone().map(|found| (address, found)));
            searched.push(found);
        }
        // This is about what an action takes, written and compiled.
        budget.reserve(400 * actions)?;
        Ok(Self {
            network: CompiledNetwork::new(flat, tables, gadget.start_name(start)),
            searched,
            engine,
            budget: budget.clone(),
            languages: [None, None],
            compositions: [None, None],
            used: None,
        })
    }

    /// Where every state accepts, the two kinds of question are one.
    fn effective(&self, acceptance: Acceptance) -> Acceptance {
        if self.network.has_acceptance() { acceptance } else { Acceptance::Ignored }
    }

    pub fn language(&mut self, acceptance: Acceptance) -> Limited<Language> {
        let acceptance = self.effective(acceptance);
        if let Some(known) = &self.languages[acceptance as usize] {
            return known.clone();
        }
        let chosen = [(self.engine, u64::MAX)];
        let mut result = Err(Stop::Capacity("the engines"));
        for &(engine, trial) in if self.engine == Engine::Auto { &ATTEMPTS[..] } else { &chosen } {
            // A trial of the explicit engine is counted in words, since states may be long.
            let is_scaled = engine == Engine::Explicit && trial < u64::MAX;
            let trial = if is_scaled { trial / self.network.words() as u64 } else { trial };
            result = self.language_by(engine, acceptance, &self.budget.trial(trial));
            self.used = self.used.or(result.is_ok().then_some(engine));
            if !matches!(result, Err(Stop::Capacity(_))) {
                break;
            }
        }
        self.languages[acceptance as usize].insert(result).clone()
    }

    fn language_by(
        &mut self,
        engine: Engine,
        acceptance: Acceptance,
        budget: &Budget,
    ) -> Limited<Language> {
        if engine == Engine::Compose {
            let composition = Composition::new(&self.network, acceptance, budget)?;
            return self.compositions[acceptance as usize].insert(composition).language(budget);
        }
        let is_marked = acceptance == Acceptance::Required;
        let local = (is_marked || engine == Engine::Symbolic)
            .then(|| CompiledSystem::new(local_system(&self.network, is_marked)));
        let system: &dyn TransitionSystem = match &local {
            Some(local) => local,
            None => &self.network,
        };
        let traces = if engine == Engine::Symbolic {
            Explorer::new(system, engine, budget).variants(0)?.0[0].orders.clone()
        } else {
            let graph = StateGraph::build(system, &initial::all(system, 0, budget)?, budget)?;
            let label = |action| system.label(action).map(|label| label as u32);
            let (traces, roots) = Automaton::of_graph(&graph.arcs, 1, label, budget)?;
            traces.rooted(roots[0])
        };
        Language::of_traces(self.network.flat.ports.len(), &traces, is_marked, budget)
    }

    /// The number of states that the parts together can be in between two traversals. With `most`, the
    /// search gives up beyond that many words of positions.
    pub fn count_states(&self, most: Option<u64>) -> Limited<u64> {
        let network = &self.network;
        let budget =
            self.budget.trial(most.map_or(u64::MAX, |words| words / network.words() as u64));
        let graph = StateGraph::build(network, &network.initial(), &budget)?;
        budget.check(graph.len() as u64)?;
        Ok((0..graph.len() as u32).filter(|&at| network.is_outside(graph.state(at))).count() as u64)
    }

    /// A walk that makes the traversals of `sequence`, which must be in the language.
    pub fn walk(&mut self, sequence: &[Traversal], acceptance: Acceptance) -> Limited<Walk> {
        let (acceptance, budget) = (self.effective(acceptance), self.budget.clone());
        self.language(acceptance)?;
        let composition = &self.compositions[acceptance as usize];
        let trial = match (self.engine, composition) {
            (Engine::Compose, _) if self.network.tables.len() > 1 => 0,
            (_, Some(_)) => WALK_TRIAL,
            (_, None) => u64::MAX,
        };
        let walk =
            match (self.shortest_walk(sequence, acceptance, &budget.trial(trial)), composition) {
                (Err(Stop::Capacity(_)), Some(composition)) => Walk {
                    moves: composition.walk(&self.network, sequence, &budget)?,
                    is_shortest: false,
                },
                (moves, _) => Walk { moves: moves?, is_shortest: true },
            };
        let network = &self.network;
        let (end, made) = (self.played(&walk.moves)?, network.traversals(&walk.moves));
        let accepts = acceptance == Acceptance::Ignored || network.accepts(&end);
        let is_right = made.eq(sequence.iter().copied()) && network.is_outside(&end) && accepts;
        is_right
            .then_some(walk)
            .ok_or_else(|| Stop::refused("the walk does not make the traversals"))
    }

    /// A shortest walk after which the agent is outside and `condition` holds. Languages have
    /// forgotten the states of the parts, so this visits them all.
    pub fn walk_to(&self, condition: &Condition) -> Limited<Option<Walk>> {
        let (network, mut successors, mut positions) = (&self.network, Successors::default(), 0);
        let steps = |state: &State, out: &mut Vec<_>| {
            successors.clear();
            network.moves(state, &mut successors);
            out.extend(successors.iter().map(|(action, next)| Step::free(action, next.to_vec())));
            positions += 1;
            self.budget.check(positions)
        };
        let is_end = |state: &State| {
            network.is_outside(state) && condition.holds(&|it| network.is_true(state, it))
        };
        let Some(path) = path::shortest([network.initial()], steps, is_end, &self.budget)? else {
            return Ok(None);
        };
        match is_end(&self.played(&path.labels)?) {
            true => Ok(Some(Walk { moves: path.labels, is_shortest: true })),
            false => Err(Stop::refused("the walk ends elsewhere")),
        }
    }

    /// The state after `moves`, by the plain rules.
    fn played(&self, moves: &[Move]) -> Limited<State> {
        let play = |state: State, &action: &Move| self.network.play(&state, action);
        moves.iter().try_fold(self.network.initial(), play).map_err(Stop::refused)
    }

    fn shortest_walk(
        &self,
        sequence: &[Traversal],
        acceptance: Acceptance,
        budget: &Budget,
    ) -> Limited<Vec<Move>> {
        let (network, mut successors, mut positions) = (&self.network, Successors::default(), 0);
        let steps = |(done, state): &(usize, State), out: &mut Vec<_>| {
            let Some(&traversal) = sequence.get(*done) else { return Ok(()) };
            let [enter, leave] = network.ends(traversal);
            successors.clear();
            network.moves(state, &mut successors);
            for (action, next) in successors.iter() {
                if action == enter || action == leave || network.crossed(action).is_some() {
                    out.push(Step::free(
                        action,
                        (done + usize::from(action == leave), next.to_vec()),
                    ));
                }
            }
            positions += 1;
            budget.check(positions)
        };
        let is_end = |(done, state): &(usize, State)| {
            *done == sequence.len() && (acceptance == Acceptance::Ignored || network.accepts(state))
        };
        let path = path::shortest([(0, network.initial())], steps, is_end, budget)?;
        Ok(path.ok_or_else(|| Stop::bug("a network lacks a walk that its language has"))?.labels)
    }

    /// If a part is a board, how it looks in each state of its table.
    pub fn board_picture(&self, part: usize) -> Option<TablePicture> {
        let searched = self.searched[part].as_ref()?;
        searched.board_picture(&Vec::from_iter(0..searched.table.states.len() as u32))
    }

    /// If `action` crosses a board or a postselection, see [`SearchedTable::moves`].
    pub fn within_part(&self, action: Move) -> Limited<Option<(Vec<String>, Vec<String>)>> {
        let crossed = self.network.crossed(action);
        let searched = crossed.and_then(|(part, it)| Some((self.searched[part].as_ref()?, it)));
        searched.map(|(table, transition)| table.moves(transition, &self.budget)).transpose()
    }

    /// A line for each of `moves` that crosses a board or a postselection, with the moves inside it.
    pub fn within_parts(&self, moves: &[Move]) -> Limited<Vec<String>> {
        let mut lines = Vec::new();
        for &action in moves {
            if let Some((names, deeper)) = self.within_part(action)? {
                lines.push(format!("{} is {}", self.network.move_name(action), names.join(" ")));
                lines.extend(deeper);
            }
        }
        Ok(lines)
    }
}
