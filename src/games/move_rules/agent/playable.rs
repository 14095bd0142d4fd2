//! A board with agent ports as a picture shows it, and as a page plays it. The page has the board's own
//! guarded system, with one more variable for the port by which the player came, and with actions that
//! enter and leave.

use super::{AgentBoard, split};
use crate::games::move_rules::drawing;
use crate::games::move_rules::layout::Content;
use crate::model::board::drawing::centre;
use crate::model::condition::Condition;
use crate::model::guarded::{Action, Label, Update, VariableId};
use crate::model::motion::{PlayableBoard, TablePicture, Traversal};
use crate::model::moves::{Move, MoveGame, State, TransitionSystem};
use crate::model::picture::Shape;
use crate::model::scene::ConditionalDrawing;

/// The value of the new variable while the player is outside. Any other is one more than a port.
const OUTSIDE: u32 = 0;

fn shapes(AgentBoard { game, ports, ends, .. }: &AgentBoard) -> Vec<(Condition, Shape)> {
    let ports: Vec<_> = ports.iter().map(String::as_str).zip(ends.iter().copied()).collect();
    drawing::picture(game, game.layout.grid().expect("agent ports are cells of a picture"), &ports)
}

/// The player is outside in each of `states`, and is not drawn.
pub(super) fn picture(board: &AgentBoard, states: &[State]) -> Option<TablePicture> {
    let AgentBoard { game, ends, .. } = board;
    let emptied = |state: &State| game.state(&board.without_player(split(state).0, ends[0]));
    let states = states.iter().map(emptied).collect::<Option<Vec<_>>>()?;
    let with_states = |(condition, shape): (Condition, Shape)| {
        let meets = |&state: &u32| condition.holds(&|it| game.is_true(&states[state as usize], it));
        let meeting: Vec<_> = (0..states.len() as u32).filter(meets).collect();
        (!meeting.is_empty()).then_some((meeting, shape))
    };
    Some(TablePicture {
        shapes: shapes(board).into_iter().filter_map(with_states).collect(),
        ports: ends.iter().map(|&end| centre(game.layout.spot(end))).collect(),
    })
}

pub(super) fn of(board: &AgentBoard) -> Option<PlayableBoard> {
    let AgentBoard { game, ports, ends, .. } = board;
    let (mut system, mut scene) = (game.guarded_system()?.clone(), game.system_scene()?);
    scene.views[0].drawing = ConditionalDrawing::Picture(shapes(board));
    let state = game.state(&board.without_player(&game.initial[0], ends[0]))?;
    let values = system.variables.iter().map(|it| it.get(&state)).chain([OUTSIDE]).collect();
    let mut names: Vec<_> =
        (0..system.actions.len() as Move).map(|it| game.move_name(it)).collect();
    let entrance = system.add_variable(ports.len() as u32 + 1, Some(OUTSIDE));
    scene.facts.push((entrance.proposition(OUTSIDE), "the player is outside".into()));
    for action in &mut system.actions {
        action.guard = Condition::all(vec![action.guard.clone(), entrance.is(OUTSIDE).negated()]);
    }
    let traversals = Traversal::all(ports.len());
    system.labels = traversals
        .map(|Traversal { entrance, exit }| Label::Traversal { entrance, exit })
        .collect();
    for ((port, name), &end) in (0..).zip(ports).zip(ends) {
        let holding = |word| match game.lowered(&end.holds(Content::Word(word))) {
            Condition::Proposition(proposition) => Some(VariableId::of(proposition)),
            _ => None,
        };
        let ((cell, player), (_, empty)) =
            (holding(board.player)?, holding(game.rules.vocabulary.empty)?);
        let action = |[from, to]: [u32; 2], [before, after]: [u32; 2], label| Action {
            guard: Condition::all(vec![cell.is(before), entrance.is(from)]),
            assignments: vec![(cell, Update::Set(after)), (entrance, Update::Set(to))],
            label,
        };
        let first = system.actions.len() as Move;
        system.actions.push(action([OUTSIDE, port + 1], [empty, player], None));
        names.push(format!("enter:{name}"));
        for came_by in 0..ports.len() as u32 {
            let label = Traversal { entrance: came_by, exit: port }.label(ports.len());
            system.actions.push(action([came_by + 1, OUTSIDE], [player, empty], Some(label)));
            names.push(format!("leave:{name}"));
        }
        let mut handles = scene.views[0].handles.iter_mut().map(|it| &mut it.handle);
        let handle = handles.find(|handle| handle.name == game.layout.cell_name(end))?;
        handle.moves.extend(first..system.actions.len() as Move);
    }
    Some(PlayableBoard { system, names, scene, values })
}
