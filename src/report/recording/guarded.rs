//! Gives a page a guarded system, and the runs that the page could not find by itself.

use std::sync::Arc;

use super::one_player::{first_runs, runs_to_nodes};
use super::{InitialPosition, Opening, PageSink, Purpose, Recording};
use crate::behaviour::motion::MotionDiagrams;
use crate::behaviour::starts::Diagrams;
use crate::claims::Judgement;
use crate::engines::Explorer;
use crate::engines::motion::MotionSolver;
use crate::engines::options::Settings;
use crate::engines::question::Run;
use crate::engines::solve::Aim;
use crate::model::bits;
use crate::model::condition::Condition;
use crate::model::limits::Limited;
use crate::model::motion::{Body, MotionGadget, PlayableBoard};
use crate::model::moves::{Move, MoveGame};
use crate::model::scene::SystemScene;

/// Among this many states, the page's own search finds a way to each node of the diagram.
const MOST_SEARCHED: u32 = 3_000;

/// Adds the system of `game` to the page, and returns its number.
fn add_system(game: &dyn MoveGame, scene: SystemScene, sink: &mut dyn PageSink) -> Limited<usize> {
    let system = game.guarded_system().expect("a system scene belongs to a guarded system");
    let names = (0..system.actions.len() as Move).map(|action| game.move_name(action));
    Ok(sink.add_system(system, names.collect(), scene)?)
}

/// The condition that wins from `initial`, if the gadget is a whole puzzle.
fn goal(game: &dyn MoveGame, initial: &[u64]) -> Option<Condition> {
    match Aim::of(game).ok()? {
        Aim::Meet(_, goal) => Some(goal.clone()),
        Aim::Reverse(graph, target) => {
            Some(graph.side_variable(target).is((!bits::get(initial, target)).into()))
        }
        Aim::Win(_) => None,
    }
}

/// A start of a game whose system is in the page.
struct SystemStart<'a> {
    game: &'a dyn MoveGame,
    system: usize,
    name: &'a str,
    diagram: usize,
}

impl SystemStart<'_> {
    fn add_runs(
        &self,
        runs: Vec<(Purpose, Run)>,
        recording: &mut Recording,
        sink: &mut dyn PageSink,
    ) {
        let Self { game, system, name, diagram } = *self;
        for (purpose, Run { initial, moves, .. }) in runs {
            let variables = game.guarded_system().into_iter().flat_map(|it| &it.variables);
            let values = variables.map(|variable| variable.get(&initial)).collect();
            let position = InitialPosition::State { system, values, goal: goal(game, &initial) };
            let names = moves.iter().map(|&action| sink.add_text(game.move_name(action)));
            let opening = Opening { name: name.to_owned(), position, diagram };
            recording.add_run(purpose, opening, names.collect());
        }
    }
}

pub(super) fn of_game(
    game: &dyn MoveGame,
    scene: SystemScene,
    diagrams: &Diagrams,
    claims: &[Judgement],
    settings: &Settings,
    sink: &mut dyn PageSink,
) -> Limited<Recording> {
    let (mut recording, system) = (Recording::default(), add_system(game, scene, sink)?);
    let mut explorer = Explorer::new(game, settings.engine, &settings.budget);
    for (diagram, explored) in diagrams.starts.iter().enumerate() {
        let mut runs = first_runs(game, explored, claims)?;
        if explored.counts.states.as_ref().is_none_or(|states| *states > MOST_SEARCHED.into()) {
            for run in runs_to_nodes(&mut explorer, explored)? {
                runs.push((Purpose::Node, run));
            }
        }
        let name = &explored.start.name;
        SystemStart { game, system, name, diagram }.add_runs(runs, &mut recording, sink);
    }
    Ok(recording)
}

/// Each start of a motion-planning gadget is compiled to a system of its own. A board opens as itself,
/// but its witnesses are walks through its table.
pub(super) fn of_motion(
    gadget: &Arc<MotionGadget>,
    found: &MotionDiagrams,
    claims: &[Judgement],
    settings: &Settings,
    sink: &mut dyn PageSink,
) -> Limited<Recording> {
    let mut recording = Recording::default();
    if let Body::Board(board) = &gadget.body
        && let Some(PlayableBoard { system, names, scene, values }) = board.playable()
    {
        let system = sink.add_system(&system, names, scene)?;
        let position = InitialPosition::State { system, values, goal: None };
        recording.openings.push(Opening { name: "on the board".into(), position, diagram: 0 });
    }
    for (diagram, start) in found.starts.iter().enumerate() {
        let game =
            &MotionSolver::new(gadget, start.start, settings.engine, &settings.budget)?.network;
        let system = add_system(game, game.system_scene().expect("a network has scenes"), sink)?;
        let run = |moves| Run { initial: game.initial(), moves, shortest: false };
        let mut runs = vec![(Purpose::Opening, run(Vec::new()))];
        for (claim, Judgement { evidence, .. }) in claims.iter().enumerate() {
            if evidence.from.is_some() && evidence.start.as_ref() == Some(&start.name) {
                runs.push((Purpose::Claim(claim), run(evidence.moves.clone())));
            }
        }
        SystemStart { game, system, name: &start.name, diagram }.add_runs(
            runs,
            &mut recording,
            sink,
        );
    }
    Ok(recording)
}
