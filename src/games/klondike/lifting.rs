//! Turns a line of the quotient into moves of the game, by putting in the moves that it leaves out.

use super::card_set::{self, CardSet};
use super::deal::Position;
use super::quotient::{Target, card_and_target};
use super::rules::{Action, Klondike, Step};
use crate::model::moves::Move;

/// `cards` has the card that each piece is. Nothing is checked here, since the line is replayed.
pub(super) fn lift(
    game: &Klondike,
    cards: &[CardSet],
    from: &Position,
    line: &[Move],
) -> Vec<Move> {
    let mut player = Player { game, position: from.clone(), line: Vec::new() };
    let piece_of = |card| cards.iter().position(|&other| other == card).expect("it is in the deal");
    for (card, target) in line.iter().map(|&action| card_and_target(action)) {
        player.turn_up();
        match target {
            Target::Home => {
                let pieces = card_set::each(card_set::suit_up_to(card)).map(piece_of);
                pieces.for_each(|piece| player.send_home(piece));
            }
            Target::Gap => player.move_card(piece_of(card), Step::Gap),
            Target::Parent(parent) => player.put_on_parent(piece_of(card), Some(piece_of(parent))),
        }
    }
    player.line
}

struct Player<'a> {
    game: &'a Klondike,
    position: Position,
    line: Vec<Move>,
}

impl Player<'_> {
    /// Returns whether the move was legal. If it was not, nothing has changed.
    fn play(&mut self, action: Action) -> bool {
        let mut next = self.position.clone();
        let is_legal = self.game.apply(&mut next, action).is_ok();
        if is_legal {
            self.position = next;
            self.line.extend(self.game.number(action));
        }
        is_legal
    }

    fn turn_up(&mut self) {
        let face_down = self.position.stacks.iter().filter(|it| it.hidden == it.pieces.len());
        let tops: Vec<_> = face_down.filter_map(|stack| stack.pieces.last().copied()).collect();
        for piece in tops {
            self.play(Action::Of(piece, Step::TurnUp));
        }
    }

    /// Moves `piece`, after drawing until it is on top of the talon if it is undealt.
    fn move_card(&mut self, piece: usize, step: Step) {
        // The rest of this pass through the stock and one whole pass show every card that can be had.
        for _ in 0..=2 * self.game.sequence.len() {
            let Position { stock, talon, .. } = &self.position;
            if talon.last() == Some(&piece) || !stock.iter().chain(talon).any(|&it| it == piece) {
                break;
            }
            self.play(if stock.is_empty() { Action::Redeal } else { Action::Draw });
        }
        self.play(Action::Of(piece, step));
    }

    /// Puts `piece` on a parent that is uncovered, and on `preferred` if there is a choice.
    fn put_on_parent(&mut self, piece: usize, preferred: Option<usize>) {
        let is_uncovered = |parent: &usize| {
            self.position.stacks.iter().any(|it| it.pieces[it.hidden..].last() == Some(parent))
        };
        let parents = self.game.parents[piece].iter().enumerate();
        let uncovered = parents.filter(|(_, parent)| is_uncovered(parent));
        if let Some((index, _)) = uncovered.max_by_key(|&(_, &parent)| Some(parent) == preferred) {
            self.move_card(piece, Step::Onto(index));
        }
    }

    /// Sends `piece` home unless it is there, after moving the card on it to its other parent.
    fn send_home(&mut self, piece: usize) {
        let mut pairs = self.position.stacks.iter().flat_map(|stack| stack.pieces.array_windows());
        if let Some(&[_, child]) = pairs.find(|&&[under, _]| under == piece) {
            self.put_on_parent(child, None);
        }
        self.move_card(piece, Step::Home);
    }
}
