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

/// The moves of each witness that begins at this start, after the number of its claim.
fn witnesses<'a>(
    claims: &'a [Judgement],
    start: &'a str,
) -> impl Iterator<Item = (Purpose, &'a [Move])> {
    claims.iter().enumerate().filter_map(move |(claim, Judgement { evidence, .. })| {
        let begins_there = evidence.from.is_some() && evidence.start.as_deref() == Some(start);
        begins_there.then_some((Purpose::Claim(claim), &evidence.moves[..]))
    })
}

/// Each start of a motion-planning gadget is compiled to a system of its own. A board that is a
/// guarded system is played a step at a time, and so are its witnesses.
pub(super) fn of_motion(
    gadget: &Arc<MotionGadget>,
    found: &MotionDiagrams,
    claims: &[Judgement],
    settings: &Settings,
    sink: &mut dyn PageSink,
) -> Limited<Recording> {
    let mut recording = Recording::default();
    for (diagram, start) in found.starts.iter().enumerate() {
        let solver = MotionSolver::new(gadget, start.start, settings.engine, &settings.budget)?;
        let (game, name) = (&solver.network, &start.name);
        let walks = [(Purpose::Opening, &[][..])].into_iter().chain(witnesses(claims, name));
        if let Body::Board(board) = &gadget.body
            && let Some(PlayableBoard { system, names, scene, values }) = board.playable()
        {
            let system = sink.add_system(&system, names, scene)?;
            for (purpose, walk) in walks {
                let mut steps = Vec::new();
                for &action in walk {
                    let (names, _) = solver.within_part(action)?.unwrap_or_default();
                    steps.extend(names.into_iter().map(|name| sink.add_text(name)));
                }
                let position =
                    InitialPosition::State { system, values: values.clone(), goal: None };
                recording.add_run(
                    purpose,
                    Opening { name: name.clone(), position, diagram },
                    steps,
                );
            }
        } else {
            let system = add_system(game, game.scenes(&|part| solver.board_picture(part)), sink)?;
            let run = |walk: &[Move]| Run {
                initial: game.initial(),
                moves: walk.to_vec(),
                shortest: false,
            };
            let runs = walks.map(|(purpose, walk)| (purpose, run(walk))).collect();
            SystemStart { game, system, name, diagram }.add_runs(runs, &mut recording, sink);
        }
    }
    Ok(recording)
}
