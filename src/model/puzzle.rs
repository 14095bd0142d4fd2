//! What `solve` needs of a whole position of a one-player game, beyond its moves.

use super::moves::{Move, State, Successors};

/// A position that is to be won.
pub(crate) trait Puzzle: Sync {
    fn is_won(&self, state: &[u64]) -> bool;

    /// What the game knows that spares a search the orders of independent moves.
    fn pruning(&self) -> Pruning<'_>;

    /// A smaller game that can be won exactly if this one can from `initial`. A search prefers it to
    /// [`Pruning::Dominance`].
    fn quotient(&self, _initial: &[u64]) -> Option<Box<dyn Quotient + '_>> {
        None
    }
}

/// A way to count the length of a line of moves.
pub(crate) struct Measure {
    pub name: String,
    /// For each move.
    pub costs: Vec<Cost>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cost {
    /// It may be 0.
    pub amount: u32,
    /// Numbers for where the move begins and where it ends. It costs nothing if it begins where the
    /// move just before it ended, since it then carries the same piece further.
    pub link: Option<[u32; 2]>,
}

pub(crate) enum Pruning<'a> {
    Pairing(&'a dyn Pairing),
    Dominance(&'a dyn Dominance),
}

/// A game in which pieces leave in pairs, and the aim is that all do. All are there at the start.
pub(crate) trait Pairing {
    fn pieces(&self) -> usize;

    /// Each two pieces that match, with the move that takes them.
    fn pairs(&self) -> Vec<(Move, [usize; 2])>;

    /// Whether `pair` can leave, where `there` says which of the other pieces are still there.
    ///
    /// Taking a piece away must never turn this from true to false.
    fn can_remove(&self, there: &mut dyn FnMut(usize) -> bool, pair: [usize; 2]) -> bool;
}

/// A game in which some moves are known to be as good as any, as long as certain pieces stay out
/// of play.
pub(crate) trait Dominance {
    /// Marks in `seen`, which begins empty, the pieces that are in play in `state`. Then appends
    /// some of the legal moves, the most promising first.
    ///
    /// If legal moves can win from `state`, or bring an unmarked piece into play, then moves
    /// chosen by this method with the same `seen` can do one of the two as well.
    fn sufficient_moves(&self, state: &[u64], seen: &mut Vec<bool>, out: &mut Successors);
}

/// A game with states and moves of its own. Each state stands for positions of a [`Puzzle`] that
/// can all be won, or all not.
pub(crate) trait Quotient {
    fn initial(&self) -> State;

    fn is_won(&self, state: &[u64]) -> bool;

    /// Appends some of the moves, the most promising first. If the puzzle can be won, then it can by
    /// these.
    fn sufficient_moves(&self, state: &[u64], out: &mut Successors);

    /// The moves of the puzzle that a line from the initial state stands for.
    fn lift(&self, line: &[Move]) -> Vec<Move>;

    /// A game that is quicker to search, and that can be won if this one can.
    fn relaxation(&self) -> Option<Box<dyn Quotient + '_>>;
}
