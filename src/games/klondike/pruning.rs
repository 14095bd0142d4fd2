//! Dominance pruning: the moves that are as good as any other, and those that are never needed.
//!
//! Each rule rests on an exchange: a line that succeeds still does when the move is made first, or
//! left out, and the card's other moves in the build stacks are dropped.

use super::cards::Card;
use super::deal::Gaps;
use super::quotient::DealQuotient;
use super::rules::{Action, Klondike, Location, Step};
use crate::model::moves::Successors;
use crate::model::puzzle::{Dominance, Pruning, Puzzle, Quotient};

impl Puzzle for Klondike {
    fn is_won(&self, state: &[u64]) -> bool {
        self.all_home(state)
    }

    fn pruning(&self) -> Pruning<'_> {
        Pruning::Dominance(self)
    }

    fn quotient(&self, initial: &[u64]) -> Option<Box<dyn Quotient + '_>> {
        Some(Box::new(DealQuotient::new(self, self.unpacked(initial), self.deal.variant)?))
    }
}

impl Dominance for Klondike {
    fn sufficient_moves(&self, state: &[u64], seen: &mut Vec<bool>, out: &mut Successors) {
        seen.resize(self.pieces(), false);
        let mut aces = false;
        for (piece, seen) in seen.iter_mut().enumerate() {
            *seen |= self.location(state, piece) != Location::Hidden;
            aces |= *seen && self.is_ace(piece);
        }
        let mut actions = Vec::new();
        self.each_action(state, |action| actions.push(action));
        let is_safe = |action: &&Action| match **action {
            // Nothing else can happen to a stack that lies face down.
            Action::Of(_, Step::TurnUp) => true,
            // Taking from the talon would change what later draws bring.
            Action::Of(piece, Step::Home) => {
                self.location(state, piece) != Location::Undealt && self.is_unneeded(state, piece)
            }
            // With no foundations, the card under it is of use only to it and to the cards of the
            // same rank and colour.
            Action::Of(piece, Step::Onto(_)) => {
                !aces
                    && self.location(state, piece) == Location::OnHidden
                    && !self.equivalents(piece).any(|rival| seen[rival])
            }
            _ => false,
        };
        if let Some(&action) = actions.iter().find(is_safe) {
            return self.make(state, action, out);
        }
        let mut ranked: Vec<_> = actions
            .into_iter()
            .filter_map(|action| Some((self.priority(state, action)?, action)))
            .collect();
        ranked.sort_by_key(|&(priority, _)| priority);
        ranked.into_iter().for_each(|(_, action)| self.make(state, action, out));
    }
}

impl Klondike {
    /// The cards that lie `down` ranks below `piece`, and whether each has its colour.
    fn below(&self, piece: usize, down: u32) -> impl Iterator<Item = (usize, bool)> {
        let (suits, card) = (&self.deal.deck.suits, self.deal.cards[piece]);
        (0..suits.len()).filter_map(move |suit| {
            let other =
                self.deal.pieces.get(&Card { rank: card?.rank.checked_sub(down)?, suit })?;
            Some((*other, suits[suit].red == suits[card?.suit].red))
        })
    }

    /// The other cards that go where `piece` does.
    fn equivalents(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.below(piece, 0)
            .filter(move |&(other, alike)| alike && other != piece)
            .map(|(other, _)| other)
    }

    /// Whether no card will need to be put on `piece`. One that can come back from its foundation
    /// might, to hold a lower card in turn.
    fn is_unneeded(&self, state: &[u64], piece: usize) -> bool {
        let mut lower =
            self.below(piece, 1).filter(|&(_, alike)| !alike || self.deal.variant.from_foundation);
        lower.all(|(other, _)| self.location(state, other) == Location::Home)
    }

    /// A move with a lower priority is tried sooner. `None` if the move only empties a stack that
    /// nothing may fill.
    fn priority(&self, state: &[u64], action: Action) -> Option<(u8, usize)> {
        let Action::Of(piece, step) = action else { return Some((3, 0)) };
        Some(match (self.location(state, piece), step) {
            (Location::OnHidden, _) => (0, self.dealt[piece].map_or(0, |(_, height)| height)),
            (_, Step::Home) => (1, 0),
            (Location::Floor, _) if self.deal.variant.gaps == Gaps::None => return None,
            (Location::Undealt | Location::Floor, _) => (2, 0),
            _ => (4, 0),
        })
    }
}
