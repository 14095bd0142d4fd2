//! A position in the terminal, as its file would write it, and on the table.

use super::deal::{Gaps, Position};
use super::rules::{Action, Klondike, Step};
use crate::model::locks::Role;
use crate::model::picture::{Colour, Drawing, Pen, Picture, Point, Shape, pen, point};
use crate::model::scene::{Area, Handle, Scene};

const CARD: Point = point(52.0, 66.0);
/// The height of the visible part of a covered card.
const STEP: f64 = 20.0;
const PITCH: f64 = 62.0;
const STACKS_IN_A_ROW: usize = 24;
/// A taller stack goes on in the next column.
const TALLEST: usize = 26;
const BACK: Colour = Colour(0xdde2e8);

pub(super) fn text(game: &Klondike, position: &Position) -> String {
    let names = |pieces: &[usize]| -> Vec<_> {
        pieces.iter().rev().map(|&piece| game.piece_name(piece)).collect()
    };
    let mut lines = Vec::new();
    for (number, stack) in (1..).zip(&position.stacks) {
        let mut words = names(&stack.pieces);
        if stack.hidden < words.len() {
            words.insert(words.len() - stack.hidden, "|".to_owned());
        }
        lines.push(format!("{number}: {}", words.join(" ")).trim_end().to_owned());
    }
    let tops: Vec<usize> =
        position.foundations.iter().rev().filter_map(|pile| pile.last().copied()).collect();
    let outside = game
        .ports
        .names
        .iter()
        .zip(&position.outside)
        .map(|(port, block)| (format!("beyond {port}"), block));
    let piles = [("foundations", &tops), ("stock", &position.stock), ("talon", &position.talon)];
    for (name, pile) in outside.chain(piles.map(|(name, pile)| (name.to_owned(), pile))) {
        lines.extend((!pile.is_empty()).then(|| format!("{name}: {}", names(pile).join(" "))));
    }
    let used = game
        .ports
        .list
        .iter()
        .zip(&position.moved)
        .filter(|&(port, &moved)| moved && port.role == Role::Key);
    let used: Vec<_> = used.map(|(port, _)| port.name.as_str()).collect();
    lines.extend((!used.is_empty()).then(|| format!("used: {}", used.join(" "))));
    lines.join("\n")
}

struct Canvas<'a> {
    game: &'a Klondike,
    /// For each port, whether it has moved.
    moved: &'a [bool],
    picture: Picture,
    handles: Vec<Handle>,
    /// For each piece, the moves that put another on it.
    onto: Vec<Vec<Action>>,
    /// Where the next pile goes, and the bottom of all so far.
    corner: Point,
    bottom: f64,
}

pub(super) fn scene(game: &Klondike, position: &Position) -> Scene {
    let mut onto = vec![Vec::new(); game.pieces()];
    for (piece, parents) in game.parents.iter().enumerate() {
        (0..)
            .zip(parents)
            .for_each(|(index, &parent)| onto[parent].push(Action::Of(piece, Step::Onto(index))));
    }
    let (picture, handles, corner, bottom) = Default::default();
    let mut canvas =
        Canvas { game, moved: &position.moved, picture, handles, onto, corner, bottom };
    let all = |step| (0..game.pieces()).map(move |piece| Action::Of(piece, step));
    if !game.deal.deck.offsets {
        for (suit, pile) in position.foundations.iter().enumerate() {
            let of_suit = |action: &Action| matches!(action, Action::Of(piece, _) if game.deal.cards[*piece].is_some_and(|card| card.suit == suit));
            let moves = all(Step::Home).filter(of_suit).collect();
            let name = format!("home {}", game.deal.deck.suits[suit].name);
            canvas.pile(&name, &pile[pile.len().saturating_sub(1)..], 0, 1, moves);
        }
        canvas.new_row();
    }
    let dealt = &game.deal.position.stacks;
    for (number, stack) in position.stacks.iter().enumerate() {
        let is_gap = stack.pieces.is_empty() && game.deal.variant.gaps != Gaps::None;
        let moves = all(Step::Gap).take_while(|_| is_gap).collect();
        canvas.pile(
            &(number + 1).to_string(),
            &stack.pieces,
            stack.hidden,
            dealt[number].pieces.len(),
            moves,
        );
    }
    for (port, block) in
        game.ports.list.iter().zip(&position.outside).filter(|(port, _)| port.role == Role::Lock)
    {
        canvas.pile(
            &format!("beyond {}", port.name),
            block,
            0,
            1,
            vec![Action::Of(port.piece, Step::Port)],
        );
    }
    if let room @ 1.. = game.sequence.len() {
        canvas.pile("stock", &position.stock, room, room, vec![Action::Draw, Action::Redeal]);
        canvas.pile("talon", &position.talon, 0, room, Vec::new());
    }
    Scene { drawing: Drawing::Picture(canvas.picture), handles: canvas.handles }
}

impl Canvas<'_> {
    fn new_row(&mut self) {
        self.corner = point(0.0, self.bottom + 2.0 * STEP);
    }

    /// Draws a pile in a place that has `room` for so many cards. A click on its place makes `moves`.
    fn pile(
        &mut self,
        name: &str,
        pieces: &[usize],
        hidden: usize,
        room: usize,
        moves: Vec<Action>,
    ) {
        let columns = room.div_ceil(TALLEST).max(1);
        if self.corner.x > 0.0
            && self.corner.x + columns as f64 * PITCH > STACKS_IN_A_ROW as f64 * PITCH
        {
            self.new_row();
        }
        let tallest =
            if columns == 1 { usize::MAX } else { TALLEST.max(room.div_ceil(STACKS_IN_A_ROW)) };
        let corner = self.corner + CARD * 0.5;
        let at = |height: usize| {
            corner + point((height / tallest) as f64 * PITCH, (height % tallest) as f64 * STEP)
        };
        let outline = Some(Pen { dashed: true, ..pen(Colour::GREY, 0.8) });
        self.picture.add(Shape::Rectangle {
            centre: at(0),
            size: CARD,
            rounding: 5.0,
            fill: None,
            pen: outline,
        });
        let above = at(0) - point(0.0, CARD.y / 2.0 + 9.0);
        self.picture.add(Shape::fitted(above, name, 11.0, PITCH, Colour::GREY));
        self.handle(name, at(0), moves.clone());
        for (height, &piece) in pieces.iter().enumerate() {
            self.card(piece, at(height), height < hidden);
            let mut own = vec![Step::TurnUp];
            if height >= hidden {
                own = (0..self.game.parents[piece].len()).map(Step::Onto).collect();
                own.extend((!self.game.deal.deck.offsets).then_some(Step::Home));
                own.extend((self.game.deal.variant.gaps != Gaps::None).then_some(Step::Gap));
                own.extend(self.game.ports.of(piece).map(|_| Step::Port));
            }
            let own = own.into_iter().map(|step| Action::Of(piece, step));
            let moves = own.chain(self.onto[piece].iter().copied()).chain(moves.iter().copied());
            self.handle(&self.game.piece_name(piece), at(height), moves.collect());
        }
        // A block may grow by a few cards.
        self.bottom =
            self.bottom.max(self.corner.y + CARD.y + (room.min(tallest) + 1) as f64 * STEP);
        self.corner.x += columns.min(STACKS_IN_A_ROW) as f64 * PITCH;
    }

    fn handle(&mut self, name: &str, centre: Point, actions: Vec<Action>) {
        let mut moves: Vec<_> =
            actions.into_iter().filter_map(|action| self.game.number(action)).collect();
        moves.sort_unstable();
        moves.dedup();
        if !moves.is_empty() {
            let area = Area::Rectangle { centre, size: CARD };
            self.handles.push(Handle { name: name.to_owned(), area, moves });
        }
    }

    /// A face-down card is grey, but shows its face: the player knows them all. A used key is dashed.
    fn card(&mut self, piece: usize, centre: Point, face_down: bool) {
        let (port, card) = (self.game.ports.at(piece), self.game.deal.cards[piece]);
        let mut outline =
            port.map_or(pen(Colour::INK, 1.0), |port| pen(port.role.colours().1, 2.0));
        let is_used = port.is_some_and(|port| port.role == Role::Key)
            && self.game.ports.of(piece).is_some_and(|port| self.moved[port]);
        if is_used {
            outline = Pen { dashed: true, ..pen(Colour::GREY, 1.0) };
        }
        let fill = Some(if face_down { BACK } else { Colour::WHITE });
        self.picture.add(Shape::Rectangle {
            centre,
            size: CARD,
            rounding: 5.0,
            fill,
            pen: Some(outline),
        });
        let deck = &self.game.deal.deck;
        let (name, colour) = match card {
            Some(card) if deck.suits[card.suit].red => (deck.face(card), Colour::RED),
            Some(card) => (deck.face(card), Colour::INK),
            None => {
                let word = if is_used { "used" } else { "key" };
                (format!("{word} {}", self.game.piece_name(piece)), outline.colour)
            }
        };
        let head = centre - point(0.0, (CARD.y - STEP) / 2.0 - 1.0);
        self.picture.add(Shape::fitted(head, &name, 14.0, CARD.x - 4.0, colour));
        if let Some(port) = port.filter(|_| card.is_some()) {
            let caption =
                format!("{} {}", if is_used { "used" } else { port.role.name() }, port.name);
            self.picture.add(Shape::fitted(
                centre + point(0.0, 8.0),
                &caption,
                11.0,
                CARD.x - 4.0,
                outline.colour,
            ));
        }
    }
}
