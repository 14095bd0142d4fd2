//! Gadgets that one agent traverses, after Demaine, Grosof, Lynch and Rudoy, "Computational
//! Complexity of Motion Planning of a Robot through Simple Gadgets".
//!
//! A [`MotionGadget`] is a tree of plain data. Its leaves are written tables, boards and
//! postselections. The last two become tables by a search, which is up to `engines::motion`.

mod compiled;
pub(crate) mod drawing;
mod flat;
mod local;
mod scenes;
mod table;

use std::ops::ControlFlow;
use std::sync::Arc;

use super::guarded::{GuardedSystem, Value};
use super::moves::{Move, MoveVisitor, State, Successors, TransitionSystem};
use super::picture::{Picture, Point, Shape};
use super::scene::SystemScene;
use crate::format::{Error, Item, Result, Word};
pub(crate) use compiled::{CompiledNetwork, part_of};
pub(crate) use flat::FlatNetwork;
pub(crate) use local::local_system;
pub(crate) use table::{Class, MotionTable, Transition, Traversal, spelled};

/// The name of the one start of a gadget that is no table.
const ONLY_START: &str = "start";

pub(crate) struct MotionGadget {
    /// Clockwise.
    pub ports: Vec<String>,
    /// At least one. They are states of a table; any other gadget has just the start 0.
    pub starts: Vec<u32>,
    pub body: Body,
}

pub(crate) enum Body {
    Table(Arc<MotionTable>),
    Network(Network),
    Postselection(Postselection),
    Board(Arc<dyn AgentSystem>),
}

pub(crate) struct Network {
    /// The names of the nodes.
    pub nodes: Vec<String>,
    /// The node of each of the gadget's ports. Several ports may share one.
    pub ports: Vec<u32>,
    pub parts: Vec<NetworkPart>,
    /// The number of its parts and nodes at any depth.
    pub size: usize,
}

#[derive(Clone)]
pub(crate) struct NetworkPart {
    pub name: String,
    pub gadget: Arc<MotionGadget>,
    pub start: u32,
    /// The node of each of the part's ports.
    pub nodes: Vec<u32>,
}

/// The states of `inner` from which `checks` is legal, seen through some of its ports.
pub(crate) struct Postselection {
    /// What messages call it.
    pub name: String,
    pub inner: Arc<MotionGadget>,
    pub start: u32,
    pub checks: Vec<Traversal>,
    /// For each of the gadget's ports, the port of `inner` that it is.
    pub kept: Vec<u32>,
}

/// A gadget whose table has to be found by a search.
///
/// Start 0 has one initial state, in which the agent is outside. Hidden moves bring it in and move
/// it about. A move that takes it out again has the [`Traversal::label`] of the ports by which it
/// came and went. The states of the table are those in which the agent is outside.
pub(crate) trait AgentSystem: TransitionSystem {
    fn is_outside(&self, state: &[u64]) -> bool;

    /// Every move of the agent by the plain rules. Where [`TransitionSystem::moves`] takes a whole
    /// walk at once, this takes one step, and so has more states in which the agent is inside.
    fn legal_steps(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String>;

    /// The states that [`AgentSystem::legal_steps`] leads to, by the fast rules.
    fn fast_steps(&self, state: &[u64], out: &mut Successors) {
        self.moves(state, out);
    }

    /// Whether a state in which the agent is outside accepts.
    fn accepts(&self, state: &[u64]) -> bool;

    /// Why reaching `state` shows that the system is no gadget, as a clause: a board, for one, must
    /// be self-contained. The verdicts are then unknown.
    fn defect(&self, _state: &[u64]) -> Option<String> {
        None
    }

    /// Replays `moves` from `state` by the plain rules, and gives them as players write them. The
    /// error says why one is illegal.
    fn replayed(&self, state: &[u64], moves: &[Move]) -> Result<Vec<String>, String>;

    /// If it is a board, how it looks in each of `states`, in which the agent is outside.
    fn board_picture(&self, _states: &[State]) -> Option<TablePicture> {
        None
    }

    /// The board itself, for a page to play a step at a time, if it is a guarded system.
    fn playable(&self) -> Option<PlayableBoard> {
        None
    }
}

/// How a gadget looks in each state of its table.
pub(crate) struct TablePicture {
    /// Each shape, after the states in which it is drawn.
    pub shapes: Vec<(Vec<u32>, Shape)>,
    /// Where the agent stands at each port.
    pub ports: Vec<Point>,
}

/// A board with actions by which the agent comes and goes. Those that leave have the
/// [`Traversal::label`].
pub(crate) struct PlayableBoard {
    pub system: GuardedSystem,
    /// The name of each action.
    pub names: Vec<String>,
    pub scene: SystemScene,
    /// The value of each variable at the start.
    pub values: Vec<Value>,
}

impl MotionGadget {
    pub fn table(&self) -> Option<&MotionTable> {
        if let Body::Table(table) = &self.body { Some(table) } else { None }
    }

    /// Its board at the start, if it is a board.
    pub fn board(&self) -> Option<Picture> {
        let (Body::Board(board), mut initial) = (&self.body, Vec::new()) else { return None };
        let _ = board.initial_states(0, &mut |state| {
            initial.extend(state.map(<[u64]>::to_vec));
            ControlFlow::Continue(())
        });
        Some(Picture(board.board_picture(&initial)?.shapes.into_iter().map(|it| it.1).collect()))
    }

    pub fn start_name(&self, start: u32) -> &str {
        self.table().map_or(ONLY_START, |table| &table.states[start as usize])
    }

    /// The one of its starts that has this name.
    pub fn start_named(&self, name: &str) -> Result<u32> {
        let names = self.starts.iter().map(|&start| self.start_name(start));
        let found = self.starts.iter().copied().find(|&start| self.start_name(start) == name);
        found.ok_or_else(|| Error::unknown("start", name, names))
    }

    /// The start that another file chooses for this gadget, which may be any state of a table.
    pub fn chosen_start(&self, item: &Item) -> Result<u32> {
        let name = state_name(item)?;
        Ok(match self.table() {
            Some(table) => name.among("state", table.states.iter().map(String::as_str))?,
            None => name.among("start", [ONLY_START])?,
        } as u32)
    }

    /// The number of its parts and nodes at any depth.
    pub fn size(&self) -> usize {
        match &self.body {
            Body::Network(network) => network.size,
            Body::Postselection(postselection) => 1 + postselection.inner.size(),
            Body::Table(_) | Body::Board(_) => 1,
        }
    }
}

/// The name of a state. One that is a number may be written without quotes.
pub(crate) fn state_name(item: &Item) -> Result<Word> {
    match (item.as_word(), item.integer::<u64>()) {
        (None, Ok(number)) => Ok(Word { text: number.to_string(), place: item.place.clone() }),
        _ => item.word().cloned(),
    }
}

/// A list of traversals, or a single one.
pub(crate) fn read_sequence(item: &Item, ports: &[String]) -> Result<Vec<Traversal>> {
    let read = |item: &Item| Traversal::parse(item.text()?, ports).map_err(|it| it.at(&item.place));
    item.one_or_more().iter().map(read).collect()
}
