//! A game as plain data: finite variables, and actions that each touch a few of them.
//!
//! Both players may pass. A local game may restrict one player, and is then a bound on the true
//! game: whatever he achieves in it, he can achieve in the true game too.

use std::ops::RangeInclusive;

use super::Player;

/// The player whom a local game restricts, and how far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Confinement {
    pub player: Player,
    /// A strict confinement leaves him fewer moves, so its game is solved sooner.
    pub is_strict: bool,
}

impl Confinement {
    /// The order in which games are solved if `favourite` is expected to win. The true game is last.
    pub fn in_order(favourite: Player) -> impl Iterator<Item = Option<Self>> {
        let of_both = move |is_strict| {
            [favourite, favourite.other()].map(|player| Some(Self { player, is_strict }))
        };
        [true, false].into_iter().flat_map(of_both).chain([None])
    }
}

/// The value of each variable.
pub(crate) type Position = Vec<usize>;

/// The position of a state of the true game. Pieces that the local game leaves out are dropped.
pub(crate) type Projection = Box<dyn Fn(&[u64]) -> Position>;

/// The variable must have the value `from`, and gets the value `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Change {
    pub variable: usize,
    pub from: usize,
    pub to: usize,
}

impl Change {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }
}

pub(crate) struct Action {
    /// One for each variable that the action touches, in the order of the variables.
    pub changes: Vec<Change>,
    /// A play may have only finitely many of the actions that are so marked. It does no harm to the
    /// result to leave such an action unmarked.
    pub is_irreversible: bool,
}

impl Action {
    /// The position after the action, if it can be taken.
    pub fn applied(&self, position: &[usize]) -> Option<Position> {
        self.changes.iter().all(|change| position[change.variable] == change.from).then(|| {
            let mut next = position.to_vec();
            self.changes.iter().for_each(|change| next[change.variable] = change.to);
            next
        })
    }

    pub fn reversed(&self) -> Self {
        Self { changes: self.changes.iter().map(|change| change.reversed()).collect(), ..*self }
    }
}

/// The condition that a weighted sum lies in a range.
pub(crate) struct Sum {
    /// Each term is a variable, a value, and what is added if the variable has that value.
    pub terms: Vec<(usize, usize, usize)>,
    pub range: RangeInclusive<usize>,
}

pub(crate) struct LocalGame {
    /// The number of values of each variable. Variables that an action touches should be close.
    pub domains: Vec<usize>,
    /// The initial position, without the claimant's arrivals.
    pub initial: Position,
    /// The claimant's arrivals, each as the variable to which it adds 1.
    pub arrivals: Vec<usize>,
    /// Each player's moves.
    pub actions: [Vec<Action>; 2],
    /// Each player's moves that settle the question in his favour at once.
    pub winning: [Vec<Action>; 2],
    /// The claimant wins in a position that meets all of these. With `None`, only by a winning move.
    pub goal: Option<Vec<Sum>>,
    /// The claimant has lost once a position does not meet this. The sum never rises.
    pub survivors: Option<Sum>,
    pub projection: Projection,
}
