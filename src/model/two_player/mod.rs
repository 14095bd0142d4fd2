//! The traits that a game of two players implements.
//!
//! A file is a [`TwoPlayerGame`]. Given the pieces that arrive and the order of play, it yields a
//! [`GameInstance`], which is all that the engine sees. Taking turns is the same in every game, and is
//! done here: the two lowest bits of a state belong to `turns`.

mod goal;
mod interface;
mod local;
mod setting;
mod turns;

pub(crate) use goal::Goal;
pub(crate) use interface::{Assumptions, Interface, PortAccess, PortCounts, WIN};
pub(crate) use local::{Action, Change, Confinement, LocalGame, Position, Projection, Sum};
pub(crate) use setting::{Arrival, Setting};
pub(crate) use turns::{
    ARRIVE, FLAG_BITS, Illegal, PASS, Stuck, Turns, advance, is_waiting, to_move, turn_passed,
};

use super::condition::{Condition, Statement};
use super::limits::{Budget, Limited};
use super::moves::{Move, State, TransitionSystem};
use super::picture::Drawing;
use super::scene::Scene;
use crate::format::{Error, Result};

/// Red or White is the first player, and Black the second, whoever has the first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Player {
    First,
    Second,
}

impl Player {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A kind of piece, in the game's own numbering below 32.
pub(crate) type Kind = u8;

/// A set of kinds, a bit for each.
pub(crate) type Kinds = u32;

/// A game that is ready to be played. It has one start, number 0.
pub(crate) trait GameInstance: TransitionSystem {
    fn turns(&self) -> &Turns;

    /// A game with states of one word may offer these, so that its arcs need not be stored.
    fn unmoves(&self) -> Option<&dyn Unmoves> {
        None
    }

    /// The player who has won on the board, for example by entering a den.
    fn victor(&self, state: &[u64]) -> Option<Player>;

    /// Moves on the board to try with [`GameInstance::play_on_board`]. The list has every legal move
    /// once, and may have illegal ones too.
    fn candidates(&self, state: &[u64]) -> Vec<Move>;

    /// The state after a move on the board, with the same player still to move.
    ///
    /// This is the reference model for [`TransitionSystem::moves`], and should share no code with it.
    fn play_on_board(&self, state: &[u64], action: Move) -> Result<State, Illegal>;

    /// How many of `owner`'s pieces of these kinds are outside `port`, and did not arrive there.
    /// Where pieces arrive, this needs [`Setting::watched`].
    fn out(&self, state: &[u64], owner: Player, kinds: Kinds, port: usize) -> usize;

    /// How many of `owner`'s pieces have been captured.
    fn captured(&self, state: &[u64], owner: Player) -> usize;

    /// A legal move on the board, as players write it.
    fn board_move_name(&self, state: &[u64], action: Move) -> String;

    /// The move on the board that `text` names. The inner error is a move that can be read, but
    /// has no piece to make it.
    fn read_board_move(&self, state: &[u64], text: &str) -> Result<Result<Move, Illegal>>;

    /// The position on one line.
    fn summary(&self, state: &[u64]) -> String;

    /// The position for the terminal, on one line or several.
    fn describe(&self, state: &[u64]) -> String;

    /// The picture of a position, and where to click for each move on the board.
    fn scene(&self, state: &[u64]) -> Scene;

    /// The name and the inside of each part that [`GameInstance::scene`] shows as a closed box. Every
    /// state has the same parts.
    fn part_scenes(&self, _state: &[u64]) -> Vec<(String, Scene)> {
        Vec::new()
    }
}

/// The moves of a game, taken back.
pub(crate) trait Unmoves: Sync {
    /// Appends the state before each move that leads to `state`. It may also append states that
    /// cannot be reached, and states that have no move.
    fn predecessors(&self, state: u64, out: &mut Vec<u64>);
}

/// A gadget, or a whole position, of a game of two players.
pub(crate) trait TwoPlayerGame: Send + Sync {
    fn interface(&self) -> &Interface;

    /// The game under a setting. `endgame` is an index into [`Interface::endgames`], or 0 if that is
    /// empty.
    fn instance(&self, setting: &Setting, endgame: usize) -> Box<dyn GameInstance>;

    /// The meaning of a statement about a position, as a `[decoder]` makes them.
    fn statement(&self, _statement: &Statement<'_>) -> Result<Condition> {
        Err(Error::new("this game has no statements about its positions"))
    }

    /// The gadget before anything has arrived.
    fn draw(&self) -> Drawing;

    /// Lines that explain the signs of that drawing.
    fn legend(&self) -> Vec<String> {
        Vec::new()
    }

    /// The gadget as text for the terminal, in a game with a board.
    fn board(&self) -> Option<String> {
        None
    }

    /// The game as plain data, if [`Interface::is_local`]. The claimant is the player of the goal,
    /// which asks either for a win or for pieces at exits.
    fn local(
        &self,
        _setting: &Setting,
        _goal: &Goal,
        _confinement: Option<Confinement>,
        _budget: &Budget,
    ) -> Limited<LocalGame> {
        unreachable!("`by_parts` is refused in a game that is not local")
    }
}
