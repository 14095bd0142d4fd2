//! Collects what a page that knows no rules needs in order to play a game.
//!
//! A guarded system goes into the page whole, and the page interprets it. Any other game is played
//! ahead of time, and the page gets some of its positions. A *frame* is such a position as the page
//! shows it. Both are handed to a [`PageSink`] as plain data, which it encodes at once.

mod guarded;
mod one_player;
mod recorder;
mod two_player;

use serde::Serialize;

use super::Report;
use crate::behaviour::Behaviour;
use crate::engines::options::Settings;
use crate::format::Result;
use crate::games::Gadget;
use crate::model::condition::Condition;
use crate::model::guarded::{GuardedSystem, Value};
use crate::model::limits::Limited;
use crate::model::moves::Move;
use crate::model::scene::{Scene, SystemScene};

/// A sink numbers its frames in the order in which they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct FrameId(pub u32);

/// The number of a text that a sink stores once, such as the name of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct TextId(pub u32);

/// All that a page shows of a state.
pub(crate) struct Position {
    pub scene: Scene,
    /// The name and the inside of each part that can be opened.
    pub parts: Vec<(String, Scene)>,
    /// Each move that a handle of the scene has, in the order of their numbers.
    pub moves: Vec<OfferedMove>,
    /// A sentence on a win or an outcome that has been reached.
    pub success: Option<String>,
    /// A sentence on whose turn it is.
    pub note: Option<String>,
}

pub(crate) struct OfferedMove {
    pub action: Move,
    pub name: TextId,
    /// Why the move is illegal, if it is.
    pub refusal: Option<TextId>,
}

/// A legal move of a frame.
pub(crate) struct RecordedMove {
    pub name: TextId,
    /// `None` if there was no room for the position that it leads to.
    pub to: Option<FrameId>,
    /// The port that it turns. In another frame, a move of the same name may turn none.
    pub port: Option<usize>,
}

/// Encodes and stores what a page is to hold.
pub(crate) trait PageSink {
    /// `parent` is a frame that differs from the new one by a move.
    fn add_frame(&mut self, position: Position, parent: Option<FrameId>) -> Result<FrameId>;

    fn add_move(&mut self, from: FrameId, recorded: RecordedMove);

    fn add_text(&mut self, text: String) -> TextId;

    /// Adds a guarded system whose actions have these `names`, and returns its number.
    fn add_system(
        &mut self,
        system: &GuardedSystem,
        names: Vec<String>,
        scene: SystemScene,
    ) -> Result<usize>;
}

#[derive(PartialEq)]
pub(crate) enum InitialPosition {
    Frame(FrameId),
    State {
        /// The number of the guarded system.
        system: usize,
        values: Vec<Value>,
        /// What wins from this state, if the gadget is a whole puzzle.
        goal: Option<Condition>,
    },
}

/// A position that play can begin in.
#[derive(PartialEq)]
pub(crate) struct Opening {
    pub name: String,
    pub position: InitialPosition,
    /// The number of the port diagram that goes with it; 0 in a game that has none.
    pub diagram: usize,
}

/// Why a page holds a run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It has no moves, and only adds its opening.
    Opening,
    /// It is the witness or the example of the claim with this index.
    Claim(usize),
    /// It shows the row of the outcome table with this index.
    Row(usize),
    /// It leads to a node of the port diagram.
    Node,
}

/// Moves from an opening, all of which the page can play.
pub(crate) struct RecordedRun {
    pub purpose: Purpose,
    /// An index into [`Recording::openings`].
    pub opening: usize,
    pub moves: Vec<TextId>,
    pub strategy: Option<RecordedStrategy>,
}

/// The strategy that a run follows.
pub(crate) struct RecordedStrategy {
    /// What it achieves, such as "Red forces 1 at c".
    pub title: String,
    /// Its move in each frame in which it has one.
    pub moves: Vec<(FrameId, TextId)>,
}

/// The ways into what a sink was given.
#[derive(Default)]
pub(crate) struct Recording {
    pub openings: Vec<Opening>,
    pub runs: Vec<RecordedRun>,
}

impl Recording {
    /// `room` is about how many frames there may be besides those of the runs. A constraint puzzle
    /// has no moves, so its recording is empty.
    pub fn new(
        gadget: &Gadget,
        report: &Report,
        settings: &Settings,
        room: usize,
        sink: &mut dyn PageSink,
    ) -> Limited<Self> {
        let claims = &report.claims;
        match &report.behaviour {
            Behaviour::Moves(diagrams) => {
                let game = gadget.rules.moves().expect("diagrams come from a game of moves");
                match game.system_scene() {
                    Some(scene) => guarded::of_game(game, scene, diagrams, claims, settings, sink),
                    None => one_player::record(game, diagrams, claims, settings, room, sink),
                }
            }
            Behaviour::Outcomes(table) => {
                let game = gadget.rules.two_player().expect("outcomes come from two players");
                two_player::record(game, table, claims, &settings.budget, room, sink)
            }
            Behaviour::Motion(found) => {
                let game = gadget.rules.motion().expect("languages come from an agent");
                guarded::of_motion(game, found, claims, settings, sink)
            }
            Behaviour::Profiles(_) => Ok(Self::default()),
        }
    }

    /// Adds a run, and its opening if that is new.
    fn add_run(&mut self, purpose: Purpose, from: Opening, moves: Vec<TextId>) -> &mut RecordedRun {
        let opening = self.openings.iter().position(|known| *known == from).unwrap_or_else(|| {
            self.openings.push(from);
            self.openings.len() - 1
        });
        self.runs.push_mut(RecordedRun { purpose, opening, moves, strategy: None })
    }
}
