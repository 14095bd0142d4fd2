//! Taking turns: who moves, who may pass, and when the claimant's pieces turn up.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::{GameInstance, Player};
use crate::format::{Result, same_keyword};
use crate::model::moves::{Move, State, Successors, Visitor};

/// Why a move cannot be made.
pub(crate) type Illegal = Cow<'static, str>;

/// How many of the lowest bits of a state's first word a game must leave alone.
pub(crate) const FLAG_BITS: u32 = 2;
const SECOND_TO_MOVE: u64 = 1;
const WAITING: u64 = 2;

pub(crate) const PASS: Move = Move::MAX;

/// The opponent lets the claimant's late pieces turn up. It does not use up his turn.
pub(crate) const ARRIVE: Move = Move::MAX - 1;

#[inline]
pub(crate) fn to_move(state: &[u64]) -> Player {
    Player::BOTH[(state[0] & SECOND_TO_MOVE) as usize]
}

/// Whether the claimant's pieces have yet to turn up. Once false, it stays false.
#[inline]
pub(crate) fn is_waiting(state: &[u64]) -> bool {
    state[0] & WAITING != 0
}

/// The first word of a state, with the other player to move.
#[inline]
pub(crate) fn turn_passed(word: u64) -> u64 {
    word ^ SECOND_TO_MOVE
}

/// Adds a move that ends the turn, and returns the next state to be changed in place.
#[inline]
pub(crate) fn advance<'a>(out: &'a mut Successors, action: Move, state: &[u64]) -> &'a mut [u64] {
    let next = out.push(action, state);
    next[0] = turn_passed(next[0]);
    next
}

/// What becomes of a player who has no move and no right to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stuck {
    Loses,
    Draws,
    Passes,
}

impl Stuck {
    pub const KEYWORDS: &[(&str, Self)] =
        &[("loses", Self::Loses), ("draws", Self::Draws), ("passes", Self::Passes)];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Turns {
    pub claimant: Player,
    /// Each player who may have the first move.
    pub first: Vec<Player>,
    /// Each way in which the claimant's pieces may arrive: late, or at once.
    pub late: Vec<bool>,
    pub may_pass: [bool; 2],
    pub stuck: Stuck,
}

impl Turns {
    /// Visits each initial state with this `position`: one for each first player and time of arrival.
    pub fn begin(&self, position: &[u64], visit: &mut Visitor<'_>) -> ControlFlow<()> {
        let mut state = position.to_vec();
        for &late in &self.late {
            for &first in &self.first {
                state[0] = position[0] | first as u64 | if late { WAITING } else { 0 };
                visit(Some(&state))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Adds the moves that are not made on the board, in a game that nobody has won.
    #[inline]
    pub fn other_moves(&self, state: &[u64], moved_on_board: bool, out: &mut Successors) {
        let mover = to_move(state);
        if self.may_pass[mover as usize] || (!moved_on_board && self.stuck == Stuck::Passes) {
            advance(out, PASS, state);
        }
        if is_waiting(state) && mover != self.claimant {
            out.push(ARRIVE, state)[0] ^= WAITING;
        }
    }
}

/// The plain rules of a whole turn, by which evidence is checked.
impl dyn GameInstance + '_ {
    pub fn play(&self, state: &[u64], action: Move) -> Result<State, Illegal> {
        let (turns, mover) = (self.turns(), to_move(state));
        let is_stuck = || {
            self.candidates(state).iter().all(|&other| self.play_on_board(state, other).is_err())
        };
        let mut next = match action {
            _ if self.victor(state).is_some() => return Err("the game is over".into()),
            ARRIVE if !is_waiting(state) => return Err("no piece has yet to arrive".into()),
            ARRIVE if mover == turns.claimant => {
                return Err("it is the other player who says when the pieces arrive".into());
            }
            ARRIVE => state.to_vec(),
            PASS if turns.may_pass[mover as usize] => state.to_vec(),
            PASS if turns.stuck == Stuck::Passes && is_stuck() => state.to_vec(),
            PASS => return Err("this player may not pass".into()),
            _ => self.play_on_board(state, action)?,
        };
        next[0] ^= if action == ARRIVE { WAITING } else { SECOND_TO_MOVE };
        Ok(next)
    }

    /// Every legal move, with the state that it leads to.
    pub fn legal_moves(&self, state: &[u64]) -> Vec<(Move, State)> {
        let candidates = self.candidates(state).into_iter().chain([PASS, ARRIVE]);
        candidates.filter_map(|action| Some((action, self.play(state, action).ok()?))).collect()
    }

    /// The winner of a state that has no moves; `None` for a draw.
    pub fn winner(&self, state: &[u64]) -> Option<Player> {
        let by_stalemate = (self.turns().stuck == Stuck::Loses).then(|| to_move(state).other());
        self.victor(state).or(by_stalemate)
    }

    pub fn move_name(&self, state: &[u64], action: Move) -> String {
        match action {
            PASS => "pass".to_owned(),
            ARRIVE => "arrive".to_owned(),
            _ => self.board_move_name(state, action),
        }
    }

    pub fn read_move(&self, state: &[u64], text: &str) -> Result<Result<Move, Illegal>> {
        let word =
            [("pass", PASS), ("arrive", ARRIVE)].into_iter().find(|w| same_keyword(w.0, text));
        let read = self.read_board_move(state, text.trim());
        read.or_else(|error| word.map(|(_, action)| Ok(action)).ok_or(error))
    }
}
