//! What joins a game of moves to the rest of the program.
//!
//! Engines see [`TransitionSystem`] alone: states are rows of words, and moves are numbers. [`MoveGame`] adds
//! the names, and the plain rules by which every witness is replayed before it is printed.

use std::ops::ControlFlow;

use super::condition::{Condition, Proposition, Statement};
use super::guarded::GuardedSystem;
use super::picture::Drawing;
use super::scene::{Scene, SystemScene};
use crate::format::Result;

/// A whole position in [`TransitionSystem::words`] words. Equal positions must have equal words.
pub(crate) type State = Vec<u64>;

/// A move, in the game's own numbering. A state has each move at most once.
pub(crate) type Move = u32;

/// Which way a port points. Each of its moves turns it round.
///
/// In a card or tile game an input starts `Out`, and comes `In` when its lock is taken away; an
/// output starts `In`, and goes `Out` when its key is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Direction {
    In,
    Out,
}

impl Direction {
    pub const KEYWORDS: &[(&str, Self)] = &[("in", Self::In), ("out", Self::Out)];

    pub fn turned(self) -> Self {
        match self {
            Self::In => Self::Out,
            Self::Out => Self::In,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Out => "out",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub name: String,
    /// The direction of each port, in the order of [`MoveGame::ports`].
    pub ports: Vec<Direction>,
}

/// The caller's buffer for the moves of a state.
#[derive(Default)]
pub(crate) struct Successors {
    moves: Vec<Move>,
    states: Vec<u64>,
    /// How many moves [`SleepSets::moves_after`] has left out.
    pub asleep: u64,
}

impl Successors {
    /// Adds a move that leads to a copy of `state`, and returns the copy to be changed in place.
    #[inline(always)]
    pub fn push(&mut self, action: Move, state: &[u64]) -> &mut [u64] {
        let from = self.states.len();
        self.moves.push(action);
        // A call to `memcpy` costs more than the words of a short state.
        match *state {
            [a] => self.states.push(a),
            [a, b] => self.states.extend_from_slice(&[a, b]),
            [a, b, c] => self.states.extend_from_slice(&[a, b, c]),
            [a, b, c, d] => self.states.extend_from_slice(&[a, b, c, d]),
            _ => self.states.extend_from_slice(state),
        }
        &mut self.states[from..]
    }

    /// Takes back the last [`Successors::push`].
    pub fn pop(&mut self) {
        let words = self.states.len() / self.moves.len();
        self.moves.pop();
        self.states.truncate(self.states.len() - words);
    }

    /// The states that the moves lead to, end to end.
    pub fn states(&self) -> &[u64] {
        &self.states
    }

    pub fn clear(&mut self) {
        self.moves.clear();
        self.states.clear();
        self.asleep = 0;
    }

    pub fn iter(&self) -> impl Iterator<Item = (Move, &[u64])> {
        let words = (self.states.len() / self.moves.len().max(1)).max(1);
        self.moves.iter().copied().zip(self.states.chunks_exact(words))
    }
}

/// Receives each initial state, and `None` now and then while the game looks for the next one.
pub(crate) type Visitor<'a> = dyn FnMut(Option<&[u64]>) -> ControlFlow<()> + 'a;

/// Receives the label of each move, if it has one, and the state that the move leads to.
pub(crate) type MoveVisitor<'a> = dyn FnMut(Option<usize>, &[u64]) + 'a;

/// [`MoveGame::legal_moves`] for a game in which each legal move is among `candidates` once.
pub(crate) fn try_moves(
    game: &dyn MoveGame,
    state: &[u64],
    candidates: impl Iterator<Item = Move>,
    visit: &mut MoveVisitor<'_>,
) -> Result<(), String> {
    for action in candidates {
        if let Ok(next) = game.play(state, action) {
            visit(game.label(action), &next);
        }
    }
    Ok(())
}

/// All that an engine needs of a game.
pub(crate) trait TransitionSystem: Send + Sync {
    /// The length of a state, at least 1.
    fn words(&self) -> usize;

    /// All bits of a state but this many of the lowest are 0.
    fn bits(&self) -> usize {
        64 * self.words()
    }

    /// Shows `visit` each initial state of a start once, in a repeatable order, until it breaks.
    fn initial_states(&self, start: usize, visit: &mut Visitor<'_>) -> ControlFlow<()>;

    /// Appends every legal move of `state`, in a repeatable order.
    fn moves(&self, state: &[u64], out: &mut Successors);

    /// The number of the label of `action`; `None` for an internal move. Where ports turn, label `i`
    /// is the turn of port `i`.
    fn label(&self, action: Move) -> Option<usize>;

    /// Whether a proposition from [`MoveGame::statement`] is true of `state`.
    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool;

    /// Whether all runs from the initial states to any one state are equally long. A breadth-first
    /// search then never meets a state of an earlier round.
    fn is_graded(&self) -> bool {
        false
    }

    /// A graded system may offer these, so that a count generates fewer duplicates.
    fn sleep_sets(&self) -> Option<&dyn SleepSets> {
        None
    }

    /// The same rules as a guarded system, with the same states, moves, starts and propositions.
    fn guarded_system(&self) -> Option<&GuardedSystem> {
        None
    }
}

/// A partial-order reduction that keeps every state, after Godefroid, "Partial-Order Methods for the
/// Verification of Concurrent Systems".
///
/// A move `m` *sleeps* after a move `last` if `m < last`, and the two could have been made in the
/// other order with the same result. Of all the arcs into a reachable state, the one with the
/// greatest move sleeps after no move: the other order would end in an arc with a greater move.
pub(crate) trait SleepSets: Sync {
    /// `record` is a state, and then a word with a move that led to it, or 0. Appends the moves that
    /// do not sleep, each with such a record, and counts the others in [`Successors::asleep`].
    fn moves_after(&self, record: &[u64], out: &mut Successors);
}

/// A gadget of a one-player game of moves.
pub(crate) trait MoveGame: TransitionSystem {
    /// The names of the ports, clockwise where the game has such an order.
    fn ports(&self) -> &[String];

    /// At least one.
    fn starts(&self) -> &[Start];

    /// Whether a port is used up by its first move.
    fn ports_move_once(&self) -> bool;

    /// Whether the ports are locks and keys, as in a card or tile game, which changes their wording.
    fn ports_are_locks(&self) -> bool {
        false
    }

    /// Whether `state` is an initial state of the start, by the plain rules.
    fn is_initial(&self, start: usize, state: &[u64]) -> bool;

    /// The state after `action`, or why it is illegal.
    ///
    /// This is the plain reference of [`TransitionSystem::moves`], and should share as little with it as it can.
    fn play(&self, state: &[u64], action: Move) -> Result<State, String>;

    /// Shows `visit` every move that [`MoveGame::play`] allows, without the help of
    /// [`TransitionSystem::moves`]. An error is a fault in the rules.
    fn legal_moves(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String>;

    /// The state with which [`MoveGame::is_initial`] compares, in a game where a start gives a whole
    /// position. Any other start is defined by the guarded system.
    fn only_initial_state(&self, _start: usize) -> Option<State> {
        None
    }

    /// The move as players write it. [`MoveGame::read_move`] reads it back.
    fn move_name(&self, action: Move) -> String;

    /// The move that `text` names, legal or not.
    fn read_move(&self, text: &str) -> Result<Move>;

    /// The move that `action` from [`MoveGame::read_move`] stands for in `state`. They differ only in
    /// a game where several moves have one name, and no state has more than one of them.
    fn exact_move(&self, _state: &[u64], action: Move) -> Move {
        action
    }

    /// The meaning of one statement of a claim's condition, such as `a in`.
    fn statement(&self, statement: &Statement<'_>) -> Result<Condition>;

    /// That a state is as `start` gives it, however it was reached; `None` if the game cannot say so.
    fn as_at_start(&self, start: usize) -> Option<Condition> {
        let system = self.guarded_system()?;
        let given = system.variable_ids().zip(system.given_values(start));
        Some(Condition::all(given.filter_map(|(id, value)| Some(id.is(value?))).collect()))
    }

    /// For a gadget whose file does not say how its ports point: the same gadget with the starts of
    /// `other`, and with those ports of `other` that it lacks, which never move. `mapped` pairs ports
    /// of `other` with its own, and the rest are paired by name.
    fn directed_as(
        &self,
        _other: &dyn MoveGame,
        _mapped: &[(usize, usize)],
    ) -> Option<Box<dyn MoveGame>> {
        None
    }

    /// The state for the terminal, on one line or several.
    fn describe(&self, state: &[u64]) -> String;

    /// The gadget as it stands at a start.
    fn draw(&self, start: usize) -> Drawing;

    /// The gadget as it stands in `state`, for a page to play.
    fn scene(&self, state: &[u64]) -> Scene;

    /// The scenes of all states of [`TransitionSystem::guarded_system`]. A page that has these
    /// interprets the system, and needs no recorded positions.
    fn system_scene(&self) -> Option<SystemScene> {
        None
    }

    /// The position as one to be won, or why it is none. `None` for a constraint graph, which has a target.
    fn puzzle(&self) -> Option<Result<&dyn super::puzzle::Puzzle>> {
        None
    }

    /// The condition under which a game that is stated by a rule file is won, if it has one.
    fn goal(&self) -> Option<&Condition> {
        None
    }

    /// The ways to count the length of a solution, the default first.
    fn measures(&self) -> Vec<super::puzzle::Measure> {
        Vec::new()
    }

    /// The gadget as a graph, in the games where it is one.
    fn structure(&self) -> Option<&dyn super::structure::Structure> {
        None
    }

    /// The gadget as plain data with its names, in the games whose rules are data too.
    fn written(&self) -> Option<super::written::Written> {
        None
    }
}
