//! What `solve` needs of a whole position of a one-player game, beyond its moves.

use super::moves::Move;

/// A position that is to be won.
pub(crate) trait Puzzle {
    fn is_won(&self, state: &[u64]) -> bool;

    /// What the game knows that spares a search the orders of independent moves.
    fn pruning(&self) -> Pruning<'_>;
}

pub(crate) enum Pruning<'a> {
    Pairing(&'a dyn Pairing),
}

/// A game in which pieces leave in pairs, and the aim is that all do. All are there at the start.
pub(crate) trait Pairing {
    fn pieces(&self) -> usize;

    /// Each two pieces that match, with the move that takes them.
    fn pairs(&self) -> Vec<(Move, [usize; 2])>;

    /// Whether `pair` can leave, where `there` says which of the other pieces are still there.
    ///
    /// Taking a piece away must never turn this from true to false.
    fn lets_go(&self, there: &mut dyn FnMut(usize) -> bool, pair: [usize; 2]) -> bool;
}
