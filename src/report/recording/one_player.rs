//! The runs that a page of a one-player game offers, and the frames of a game that is no guarded system.

use std::ops::ControlFlow;

use super::recorder::{Playable, Recorder};
use super::{InitialPosition, Opening, PageSink, Purpose, Recording};
use crate::behaviour::diagram::PortDiagram;
use crate::behaviour::starts::{BehaviourClasses, Diagrams, Explored};
use crate::claims::Judgement;
use crate::engines::Explorer;
use crate::engines::options::Settings;
use crate::engines::question::{Goal, Query, Run, TraceAutomaton};
use crate::engines::solve::Aim;
use crate::model::condition::Condition;
use crate::model::limits::Limited;
use crate::model::moves::{Move, MoveGame, State, Successors};
use crate::model::scene::Scene;

/// A start with more initial states than this opens with one of each variant.
const MOST_OPENINGS: usize = 8;
/// Runs are sought to only this many nodes of a port diagram.
const MOST_VISITED: usize = 40;

struct OnePlayer<'a> {
    game: &'a dyn MoveGame,
    aim: Option<Aim<'a>>,
}

impl Playable for OnePlayer<'_> {
    fn scene(&self, state: &[u64]) -> Scene {
        self.game.scene(state)
    }

    fn legal(&self, state: &[u64]) -> Vec<(Move, State)> {
        let mut next = Successors::default();
        self.game.moves(state, &mut next);
        next.iter().map(|(action, state)| (action, state.to_vec())).collect()
    }

    fn name(&self, _state: &[u64], action: Move) -> String {
        self.game.move_name(action)
    }

    fn refusal(&self, state: &[u64], action: Move) -> Option<String> {
        self.game.play(state, action).err()
    }

    fn port(&self, action: Move) -> Option<usize> {
        self.game.label(action)
    }

    /// Only the aim of a constraint graph depends on the initial state, and that is a guarded system.
    fn success(&self, state: &[u64], _is_over: bool) -> Option<String> {
        self.aim?.is_met(state, state).then(|| "The puzzle is solved.".into())
    }
}

pub(super) fn record(
    game: &dyn MoveGame,
    diagrams: &Diagrams,
    claims: &[Judgement],
    settings: &Settings,
    room: usize,
    sink: &mut dyn PageSink,
) -> Limited<Recording> {
    let (mut recording, playable) =
        (Recording::default(), OnePlayer { game, aim: Aim::of(game).ok() });
    let mut explorer = Explorer::new(game, settings.engine, &settings.budget);
    for (diagram, explored) in diagrams.starts.iter().enumerate() {
        let mut recorder =
            Recorder::new(&playable, sink, &settings.budget, room / diagrams.starts.len());
        // The nearest positions alone would seldom reach the far nodes of the diagram.
        let to_nodes =
            runs_to_nodes(&mut explorer, explored)?.into_iter().map(|run| (Purpose::Node, run));
        for (purpose, run) in first_runs(game, explored, claims)?.into_iter().chain(to_nodes) {
            if purpose != Purpose::Node || recorder.has_room() {
                let (frame, moves) = recorder.follow(&run.initial, &run.moves)?;
                let (name, position) = (explored.start.name.clone(), InitialPosition::Frame(frame));
                recording.add_run(purpose, Opening { name, position, diagram }, moves);
            }
        }
        recorder.finish()?;
    }
    Ok(recording)
}

/// The openings of a start, and the runs that show its claims.
pub(super) fn first_runs(
    game: &dyn MoveGame,
    explored: &Explored,
    claims: &[Judgement],
) -> Limited<Vec<(Purpose, Run)>> {
    let run = |initial, moves| Run { initial, moves, shortest: false };
    let openings = first_states(game, explored, explored.classes()?).into_iter();
    let mut runs: Vec<_> =
        openings.map(|state| (Purpose::Opening, run(state, Vec::new()))).collect();
    for (claim, Judgement { evidence, .. }) in claims.iter().enumerate() {
        match (&evidence.from, &evidence.example) {
            (Some(from), _) if evidence.start.as_ref() == Some(&explored.start.name) => {
                runs.push((Purpose::Claim(claim), run(from.clone(), evidence.moves.clone())));
            }
            (_, Some((start, example))) if *start == explored.index => {
                runs.push((Purpose::Claim(claim), example.clone()));
            }
            _ => {}
        }
    }
    Ok(runs)
}

/// Runs that between them pass through the first nodes of a start's diagram.
pub(super) fn runs_to_nodes(explorer: &mut Explorer<'_>, explored: &Explored) -> Limited<Vec<Run>> {
    let mut runs = Vec::new();
    for order in covering_orders(&explored.classes()?.diagram) {
        let goal = Goal::Meets(Condition::truth(true));
        let query = Query { orders: TraceAutomaton::exactly(&order), goal };
        runs.extend(explorer.run(explored.index, None, &query)?);
    }
    Ok(runs)
}

/// The initial states that a page offers.
fn first_states(
    game: &dyn MoveGame,
    explored: &Explored,
    classes: &BehaviourClasses,
) -> Vec<State> {
    let count = explored.counts.initial_states.as_ref();
    if count.is_none_or(|count| *count > MOST_OPENINGS.into()) {
        let variants = classes.variants.iter().take(MOST_OPENINGS);
        return variants.map(|(variant, _)| variant.example.clone()).collect();
    }
    let mut states = Vec::new();
    let _ = game.initial_states(explored.index, &mut |state| {
        states.extend(state.map(<[u64]>::to_vec));
        match count == Some(&states.len().into()) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    states
}

/// A few port orders that between them pass through every node, those that cannot be extended first.
fn covering_orders(diagram: &PortDiagram) -> Vec<Vec<u32>> {
    let mut nodes: Vec<_> = (1..diagram.nodes.len().min(MOST_VISITED)).rev().collect();
    nodes.sort_by_key(|&node| !diagram.nodes[node].arcs.is_empty());
    let mut orders: Vec<Vec<u32>> = Vec::new();
    for order in nodes.into_iter().map(|node| diagram.order_to(node)) {
        if !orders.iter().any(|longer| longer.starts_with(&order)) {
            orders.push(order);
        }
    }
    orders
}
