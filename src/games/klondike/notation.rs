//! The names of cards and moves, and what claims can say of them.
//!
//! A move is a card and where it goes: `7H-8S`, `7H-home`, `KH-gap`, `7H-up`. The others are `draw`,
//! `redeal`, and the name of a port.

use super::drawing;
use super::rules::{Action, Klondike, Property, Step};
use crate::format::{Error, Result, keyword, same_keyword};
use crate::model::condition::{Condition, Statement};
use crate::model::moves::{Move, MoveGame, MoveVisitor, Start, State, TransitionSystem};
use crate::model::picture::Drawing;
use crate::model::puzzle::Puzzle;
use crate::model::scene::Scene;

const STEPS: [(&str, Step); 3] = [("up", Step::TurnUp), ("home", Step::Home), ("gap", Step::Gap)];

impl Klondike {
    pub fn piece_name(&self, piece: usize) -> String {
        match self.deal.cards[piece] {
            Some(card) => self.deal.deck.name(card),
            None => self.ports.at(piece).expect("a piece that is no card is a key").name.clone(),
        }
    }

    /// The piece with the name of a card, or of a port.
    fn piece_named(&self, name: &str) -> Result<usize> {
        if let Some(port) = self.ports.named(name) {
            return Ok(self.ports.list[port].piece);
        }
        let piece = self.deal.pieces.get(&self.deal.deck.card(name)?).copied();
        piece.ok_or_else(|| Error::new(format!("the card `{name}` is not in the deal")))
    }

    fn action_named(&self, text: &str) -> Result<Action> {
        if let Some(port) = self.ports.named(text) {
            return Ok(Action::Of(self.ports.list[port].piece, Step::Port));
        }
        let Some((card, place)) = text.rsplit_once('-') else {
            let words = [("draw", Action::Draw), ("redeal", Action::Redeal)];
            let help = "moves are written `7H-8S`, `7H-home`, `KH-gap`, `7H-up`, `draw`, `redeal`, or as a port";
            return keyword("move", text, &words).map_err(|error| error.help(help));
        };
        let piece = self.piece_named(card.trim())?;
        if let Some(&(_, step)) = STEPS.iter().find(|(word, _)| same_keyword(word, place)) {
            return Ok(Action::Of(piece, step));
        }
        let under = self.piece_named(place.trim())?;
        let parent = self.parents[piece].iter().position(|&parent| parent == under);
        Ok(Action::Of(piece, parent.map_or(Step::Astray(under), Step::Onto)))
    }
}

impl MoveGame for Klondike {
    fn ports(&self) -> &[String] {
        &self.ports.names
    }

    fn starts(&self) -> &[Start] {
        &self.ports.starts
    }

    fn ports_are_locks(&self) -> bool {
        true
    }

    fn ports_move_once(&self) -> bool {
        true
    }

    fn is_initial(&self, _: usize, state: &[u64]) -> bool {
        state == self.packed(&self.deal.position)
    }

    fn play(&self, state: &[u64], action: Move) -> Result<State, String> {
        let mut position = self.unpacked(state);
        self.apply(&mut position, self.action(action))?;
        Ok(self.packed(&position))
    }

    fn legal_moves(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        let steps = |piece: usize| {
            let onto = (0..self.parents[piece].len()).map(Step::Onto);
            let others = [Step::TurnUp, Step::Home, Step::Gap, Step::Port];
            onto.chain(others).map(move |step| Action::Of(piece, step))
        };
        let position = self.unpacked(state);
        let piles = position.stacks.iter().map(|stack| &stack.pieces).chain(&position.outside);
        let tops = Vec::from_iter(piles.map(|pile| pile.last().copied()));
        // This leaves out the moves that `apply` would refuse at a glance.
        let is_plausible = |action: &Action| match *action {
            Action::Of(piece, Step::TurnUp) => tops.contains(&Some(piece)),
            Action::Of(piece, Step::Onto(parent)) => {
                tops.contains(&Some(self.parents[piece][parent]))
            }
            Action::Of(piece, Step::Port) => self.ports.of(piece).is_some(),
            Action::Of(piece, Step::Home) => self.deal.cards[piece].is_some_and(|card| {
                card.rank as usize == position.foundations[card.suit].len() + 1
            }),
            Action::Of(piece, Step::Gap) => {
                position.stacks.iter().any(|it| it.pieces.is_empty())
                    && !position.stacks.iter().any(|it| it.pieces[..it.hidden].contains(&piece))
            }
            _ => true,
        };
        let actions = (0..self.pieces()).flat_map(steps).chain([Action::Draw, Action::Redeal]);
        for action in actions.filter(is_plausible) {
            let mut next = position.clone();
            if self.apply(&mut next, action).is_ok() {
                let number = self.number(action).ok_or("a legal move has no number")?;
                visit(self.label(number), &self.packed(&next));
            }
        }
        Ok(())
    }

    fn only_initial_state(&self, _: usize) -> Option<State> {
        Some(self.packed(&self.deal.position))
    }

    fn move_name(&self, action: Move) -> String {
        let (piece, step) = match self.action(action) {
            Action::Draw => return "draw".to_owned(),
            Action::Redeal => return "redeal".to_owned(),
            Action::Of(piece, step) => (piece, step),
        };
        let word =
            STEPS.iter().find(|&&(_, other)| other == step).map(|&(word, _)| word.to_owned());
        match word.or_else(|| Some(self.piece_name(self.target(piece, step)?))) {
            Some(place) => format!("{}-{place}", self.piece_name(piece)),
            None => self.ports.at(piece).expect("any other move is a port's").name.clone(),
        }
    }

    fn read_move(&self, text: &str) -> Result<Move> {
        let number = self.number(self.action_named(text.trim())?);
        number.ok_or_else(|| {
            Error::new(format!("in `{text}`, the second card does not accept the first"))
        })
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let moved = |port: usize| {
            Condition::Proposition(Property::Moved.of(self.ports.list[port].piece, 0))
        };
        if let Some(meaning) = self.ports.statement(statement, moved) {
            return meaning;
        }
        let piece = self.piece_named(statement.subject)?;
        if statement.arrow {
            return Ok(Condition::Proposition(
                Property::On.of(piece, self.piece_named(statement.predicate)?),
            ));
        }
        let choices = [
            ("up", (Property::Up, true)),
            ("down", (Property::Up, false)),
            ("top", (Property::Top, true)),
            ("home", (Property::Home, true)),
        ];
        let (property, value) = keyword("state of a card", statement.predicate, &choices)?;
        Ok(Condition::is(property.of(piece, 0), value))
    }

    fn describe(&self, state: &[u64]) -> String {
        drawing::text(self, &self.unpacked(state))
    }

    fn draw(&self, _: usize) -> Drawing {
        drawing::scene(self, &self.deal.position).drawing
    }

    fn scene(&self, state: &[u64]) -> Scene {
        drawing::scene(self, &self.unpacked(state))
    }

    fn puzzle(&self) -> Option<Result<&dyn Puzzle>> {
        let deck = &self.deal.deck;
        let incomplete = || {
            let cause = match deck.cards().find(|card| !self.deal.pieces.contains_key(card)) {
                _ if deck.offsets => "its ranks are `offsets`".to_owned(),
                missing => format!("the card `{}` is missing", deck.name(missing?)),
            };
            Some(Error::new(format!("this is no whole position: {cause}")))
        };
        Some(self.ports.require_none().err().or_else(incomplete).map_or(Ok(self), Err))
    }
}
