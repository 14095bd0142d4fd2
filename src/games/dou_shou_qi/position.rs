//! A position as a row of words: each piece has a slot, which holds the number of its location.
//!
//! Pieces that nothing tells apart are neighbours, and are kept in the order of their locations,
//! so that equal positions have equal words.

use std::ops::Range;

use super::animals::Piece;
use super::setup::{MAX_SQUARES, Setup};
use crate::model::moves::{Move, State};
use crate::model::two_player::{FLAG_BITS, Setting};

/// The bits of a move that hold the number of a location. The others hold the slot.
const LOCATION_BITS: u32 = MAX_SQUARES.ilog2() + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Square(usize),
    Captured,
    /// The piece waits outside this port, where any number of pieces fit and none is captured.
    Outside(usize),
}

pub(super) struct Slot {
    pub piece: Piece,
    /// The port at which it arrives, if it will be asked whether it has left by that port.
    pub origin: Option<usize>,
    /// `None` for a piece that may begin anywhere.
    pub start: Option<Location>,
    /// The slots of all pieces like it.
    pub alike: Range<usize>,
    word: usize,
    shift: u32,
}

pub(super) struct Slots {
    /// Red's slots come before Black's.
    pub all: Vec<Slot>,
    pub words: usize,
    /// The bits of a state up to the end of the last slot.
    pub bits: usize,
    /// The number of the location of a captured piece. Lower numbers are squares, and higher ones
    /// are ports.
    pub captured: usize,
    mask: u64,
}

impl Slots {
    pub fn new(setup: &Setup, setting: &Setting, anywhere: &[Piece]) -> Self {
        let standing = setup.pieces.iter();
        let standing =
            standing.map(|&(square, piece)| (piece, None, Some(Location::Square(square))));
        let arriving = setting.arrivals.iter().map(|arrival| {
            let is_asked = arrival.owner != setting.turns.claimant || setting.watched;
            let piece = Piece { owner: arrival.owner, rank: arrival.kind };
            (piece, is_asked.then_some(arrival.port), Some(Location::Outside(arrival.port)))
        });
        let loose = anywhere.iter().map(|&piece| (piece, None, None));
        let mut pieces: Vec<_> = standing.chain(arriving).chain(loose).collect();
        pieces.sort_by_key(|&(piece, origin, _)| (piece, origin));

        let captured = setup.board.squares.len();
        let bits = (captured + setup.ports.len()).ilog2() + 1;
        let (mut all, mut word, mut shift) = (Vec::new(), 0, FLAG_BITS);
        for group in pieces.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let alike = all.len()..all.len() + group.len();
            for &(piece, origin, start) in group {
                if shift + bits > u64::BITS {
                    (word, shift) = (word + 1, 0);
                }
                all.push(Slot { piece, origin, start, alike: alike.clone(), word, shift });
                shift += bits;
            }
        }
        Self {
            all,
            words: word + 1,
            bits: 64 * word + shift as usize,
            captured,
            mask: (1 << bits) - 1,
        }
    }

    #[inline]
    pub fn get(&self, state: &[u64], slot: usize) -> usize {
        let slot = &self.all[slot];
        (state[slot.word] >> slot.shift & self.mask) as usize
    }

    #[inline]
    fn set(&self, state: &mut [u64], slot: usize, number: usize) {
        let Slot { word, shift, .. } = self.all[slot];
        state[word] = state[word] & !(self.mask << shift) | (number as u64) << shift;
    }

    /// Gives a piece a new location, and its place among those like it.
    #[inline(always)]
    pub fn relocate(&self, state: &mut [u64], mut slot: usize, number: usize) {
        let alike = &self.all[slot].alike;
        while slot > alike.start && self.get(state, slot - 1) > number {
            self.set(state, slot, self.get(state, slot - 1));
            slot -= 1;
        }
        while slot + 1 < alike.end && self.get(state, slot + 1) < number {
            self.set(state, slot, self.get(state, slot + 1));
            slot += 1;
        }
        self.set(state, slot, number);
    }

    pub fn number(&self, location: Location) -> usize {
        match location {
            Location::Square(square) => square,
            Location::Captured => self.captured,
            Location::Outside(port) => self.captured + 1 + port,
        }
    }

    pub fn location(&self, number: usize) -> Location {
        match number.checked_sub(self.captured) {
            None => Location::Square(number),
            Some(0) => Location::Captured,
            Some(beyond) => Location::Outside(beyond - 1),
        }
    }

    /// Each slot, with the location of its piece.
    pub fn pieces(&self, state: &[u64]) -> impl Iterator<Item = (&Slot, Location)> + Clone {
        let numbered = self.all.iter().enumerate();
        numbered.map(|(index, slot)| (slot, self.location(self.get(state, index))))
    }

    /// The state with the flags of `like`, and these numbers in any order among equal pieces.
    pub fn pack(&self, like: &[u64], mut numbers: Vec<usize>) -> State {
        let mut state = like.to_vec();
        for (index, slot) in self.all.iter().enumerate() {
            if index == slot.alike.start {
                numbers[slot.alike.clone()].sort_unstable();
            }
            self.set(&mut state, index, numbers[index]);
        }
        state
    }
}

/// The move of the piece in `slot` to the location with this number. Of equal pieces outside one
/// port, it is the first that moves.
#[inline]
pub(super) fn encode(slot: usize, to: usize) -> Move {
    (slot << LOCATION_BITS | to) as Move
}

pub(super) fn decode(action: Move) -> (usize, usize) {
    (action as usize >> LOCATION_BITS, action as usize % (1 << LOCATION_BITS))
}
