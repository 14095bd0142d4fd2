//! What each choice of a solution stands for.
//!
//! A cell or an edge has a choice for each state but its first, and a piece has one for each
//! rectangle that it may be. The remaining choices follow from these: whether each optional area is
//! covered, and how ports are joined. The choices of hidden layers come last, after the solution.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Pencil;
use super::board::Location;
use super::encode::{Encoder, Holes};
use super::expression::Operator;
use super::geometry::{Rectangle, is_cell, spot_of};
use super::rules::Layer;
use super::size::Estimator;
use crate::format::{Place, Result, grouped};
use crate::model::board::Spot;
use crate::model::formula::Formula;
use crate::model::limits::Stop;

/// The limit on the choices, and on the rectangles that are tried as pieces.
const MAX_CHOICES: usize = 4_000_000;

#[derive(Clone, Default)]
pub(super) struct PuzzleBoard {
    /// For each cell and edge that may have a state, the choices of its second and later states.
    pub states: BTreeMap<Spot, Range<usize>>,
    /// For each port that is an area, the choice that it is covered.
    pub covers: BTreeMap<usize, usize>,
    /// The candidates in order, and the choice of the first.
    pub pieces: Vec<Rectangle>,
    pub first_piece: usize,
    /// For each open group whether it is closed, and then for each of [`pairs`] of ports whether one
    /// component holds both.
    pub connections: Range<usize>,
    pub shown: usize,
    /// The number of choices with those of hidden layers.
    pub all: usize,
}

/// Each two ports, and each port with itself.
pub(super) fn pairs(ports: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..ports).flat_map(|later| (0..=later).map(move |earlier| (earlier, later)))
}

impl Pencil {
    /// The layer of a cell or an edge.
    pub(super) fn layer(&self, place: Spot) -> Option<&Layer> {
        if is_cell(place) { self.rules.cells.as_ref() } else { self.rules.edges.as_ref() }
    }

    /// Whether a cell with this word has a state.
    pub(super) fn is_filled(&self, word: &str) -> bool {
        self.rules.cells.as_ref().is_some_and(|layer| {
            layer.on.is_empty() || layer.on.iter().any(|&set| self.rules.words.sets[set].has(word))
        })
    }

    pub(super) fn word(&self, cell: Spot) -> Option<&str> {
        self.board.cells.get(&spot_of(cell)).map(|square| square.word.as_str())
    }
}

impl PuzzleBoard {
    /// `scratch` is a formula that has the variables of `holes`. Errors are placed at `board`.
    pub fn new(game: &Pencil, holes: &Holes, scratch: Formula, board: &Place) -> Result<Self> {
        let too_large = || {
            let limit = grouped(MAX_CHOICES);
            board.error(format!("this board is beyond the limit of {limit} choices")).too_large()
        };
        let mut layout = Self::default();
        for (port, location) in game.locations.iter().enumerate() {
            if let Location::Area(_) = location {
                let cover = layout.take(1).start;
                layout.covers.insert(port, cover);
            }
        }
        layout.add_states(game, false, holes);
        layout.first_piece = layout.all;
        let (mut rectangles, mut area) = (Vec::new(), 0);
        if game.rules.has_pieces {
            game.geometry.rectangles(&mut |rectangle| {
                rectangles.push(rectangle);
                area += rectangle.area();
                rectangles.len() <= MAX_CHOICES
            });
        }
        let mut without_pieces = layout.clone();
        without_pieces.finish(game, holes);
        if without_pieces.all + rectangles.len() > MAX_CHOICES {
            return Err(too_large());
        }

        // A rule about one piece at a time rules most rectangles out before any search.
        let mut estimator = Estimator::new(game, holes, rectangles.len(), area);
        let mut filters = Vec::new();
        for test in game.scope.required.iter().map(|rule| &rule.test) {
            if let (Operator::All, [set, body]) = (test.operator, &test.operands[..])
                && set.operator == Operator::Pieces
                && !game.rules.uses(body, Operator::Pieces)
            {
                estimator.add(test)?;
                filters.push(body);
            }
        }
        if !filters.is_empty() {
            let mut scratch = scratch;
            let mut encoder = Encoder::new(game, &without_pieces, &mut scratch, holes);
            encoder.allocate_choices();
            let stopped = |stop: Stop| stop.into_error().at(board).too_large();
            rectangles = encoder.candidates(rectangles, &filters).map_err(stopped)?;
        }

        let area = rectangles.iter().map(|rectangle| rectangle.area()).sum();
        let mut estimator = Estimator::new(game, holes, rectangles.len(), area);
        let required = game.scope.required.iter().map(|rule| &rule.test);
        let weakened = game.rules.global.iter().flat_map(|rule| rule.test.conjuncts());
        let weakened = weakened.filter(|test| matches!(test.operator, Operator::One(_)));
        required
            .chain(weakened)
            .chain(&game.scope.tally)
            .try_for_each(|test| estimator.add(test))?;
        layout.take(rectangles.len());
        layout.pieces = rectangles;
        layout.finish(game, holes);
        Ok(layout)
    }

    fn take(&mut self, count: usize) -> Range<usize> {
        self.all += count;
        self.all - count..self.all
    }

    fn add_states(&mut self, game: &Pencil, hidden: bool, holes: &Holes) {
        let geometry = &game.geometry;
        for &place in geometry.cells.union(&geometry.edges) {
            let is_filled = || match holes.get(&place) {
                Some(options) => options.iter().any(|option| game.is_filled(&option.0)),
                None => game.word(place).is_some_and(|word| game.is_filled(word)),
            };
            if let Some(layer) = game.layer(place).filter(|layer| layer.is_hidden == hidden)
                && (!is_cell(place) || is_filled())
            {
                let choices = self.take(layer.states(geometry.cells.len()) - 1);
                self.states.insert(place, choices);
            }
        }
    }

    /// Adds the choices that come after those of the pieces.
    fn finish(&mut self, game: &Pencil, holes: &Holes) {
        let groups = game.scope.open_groups.len();
        self.connections =
            self.take(if groups > 0 { groups + pairs(game.locations.len()).count() } else { 0 });
        self.shown = self.all;
        self.add_states(game, true, holes);
    }
}
