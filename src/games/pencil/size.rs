//! An upper estimate of the steps that it takes to ground rules on a board, or to check them there.
//!
//! It looks at each expression once, so rules that are too large are refused at once.

use rustc_hash::FxHashMap;

use super::Pencil;
use super::encode::Holes;
use super::expression::{Expression, Operator};
use super::geometry::cell_at;
use crate::format::{Result, grouped};
use crate::model::board::Spot;

const MAX_STEPS: u64 = 500_000_000;

/// The most elements that a value has, and that each of those has in turn.
#[derive(Clone, Copy, Default)]
struct Extent {
    elements: f64,
    inner: f64,
}

pub(super) struct Estimator<'a> {
    game: &'a Pencil,
    holes: &'a Holes,
    pieces: Extent,
    known: FxHashMap<*const Expression, (f64, Extent)>,
    steps: f64,
}

impl<'a> Estimator<'a> {
    /// `pieces` is the number of candidates for pieces, and `area` the sum of their areas.
    pub fn new(game: &'a Pencil, holes: &'a Holes, pieces: usize, area: u64) -> Self {
        let pieces = Extent { elements: pieces as f64, inner: area as f64 / pieces.max(1) as f64 };
        Self { game, holes, pieces, known: FxHashMap::default(), steps: area as f64 }
    }

    /// Adds the steps of `rule`, and refuses it if the sum is beyond the limit.
    pub fn add(&mut self, rule: &Expression) -> Result<()> {
        self.steps += self.measure(rule, &mut Vec::new()).0;
        if self.steps <= MAX_STEPS as f64 {
            return Ok(());
        }
        let limit = grouped(MAX_STEPS);
        let message = format!("on this board the rules are beyond the limit of {limit} steps");
        Err(rule
            .place
            .error(message)
            .help("use a smaller board, or fewer nested quantifiers")
            .too_large())
    }

    /// The most cells in a straight line, one after another, that may have a word of this set.
    fn longest_run(&self, set: usize) -> u32 {
        let words = &self.game.rules.words.sets[set];
        // For each such cell, the lengths of the runs that end there from the north and from the west.
        let mut runs: FxHashMap<Spot, [u32; 2]> = FxHashMap::default();
        for (&spot, square) in &self.game.board.cells {
            if words.has(&square.word) || self.holes.contains_key(&cell_at(spot)) {
                let [north, _, _, west] = spot.around().map(|it| runs.get(&it).copied());
                runs.insert(
                    spot,
                    [north.unwrap_or_default()[0] + 1, west.unwrap_or_default()[1] + 1],
                );
            }
        }
        runs.into_values().flatten().max().unwrap_or(0)
    }

    fn measure(&mut self, of: &Expression, scope: &mut Vec<Extent>) -> (f64, Extent) {
        use Operator as O;
        let geometry = &self.game.geometry;
        let side = geometry.rows.len().max(geometry.columns.len()) as f64;
        let (cells, places) = (geometry.cells.len() as f64, geometry.points.len() as f64);
        let flat = |elements| Extent { elements, inner: 0.0 };
        let has_body =
            matches!(of.operator, O::All | O::Any | O::Sum | O::Bind | O::Where | O::Ray);
        let plain = &of.operands[..of.operands.len() - usize::from(has_body)];
        let operands: Vec<_> = plain.iter().map(|operand| self.measure(operand, scope)).collect();
        let mut steps = 1.0 + operands.iter().map(|operand| operand.0).sum::<f64>();
        let first = operands.first().map_or(flat(0.0), |operand| operand.1);
        let mut extent = match of.operator {
            // A definition is measured once, for arguments that are as large as the board.
            O::Variable(at) => return (1.0, scope.get(at).copied().unwrap_or(flat(cells))),
            O::In if matches!(of.operands[1].operator, O::Cells | O::Points) => {
                return (1.0 + operands[0].0, flat(0.0));
            }
            O::Cells | O::Where => flat(cells),
            O::Points | O::Component(_) => flat(places),
            O::Directions | O::Corners => flat(4.0),
            O::Around => flat(8.0),
            O::Ray => match of.operands[2].operator {
                O::IsWord(set) => flat(side.min(f64::from(self.longest_run(set) + 1))),
                _ => flat(side),
            },
            O::Room => flat(geometry.rooms.iter().map(Vec::len).max().unwrap_or(0) as f64),
            O::Rows | O::Columns => Extent { elements: side, inner: side },
            O::Pieces => self.pieces,
            O::Add => Extent { elements: first.elements + operands[1].1.elements, ..first },
            _ => flat(0.0),
        };
        steps += extent.elements;
        match of.operator {
            O::Distinct => steps += first.elements * first.elements * side,
            O::In => steps += operands[1].1.elements,
            _ => {}
        }
        if let Some(body) = of.operands.last().filter(|_| has_body) {
            let (variable, times) = match of.operator {
                O::Bind => (first, 1.0),
                O::Where | O::Ray => (flat(0.0), extent.elements),
                _ => (flat(first.inner), first.elements),
            };
            scope.push(variable);
            let (each, result) = self.measure(body, scope);
            scope.pop();
            steps += times * each;
            extent = if of.operator == O::Bind { result } else { extent };
        }
        let rules = &self.game.rules;
        for body in rules.bodies(of.operator) {
            let parameters = if let O::Call(_) = of.operator { operands.len() } else { 2 };
            let (each, result) = match self.known.get(&std::ptr::from_ref(body)) {
                Some(&known) => known,
                None => self
                    .measure(body, &mut vec![Extent { elements: cells, inner: side }; parameters]),
            };
            self.known.insert(body, (each, result));
            match of.operator {
                O::Call(_) => (steps, extent) = (steps + each, result),
                // The links of a group are evaluated once, however often it is used.
                _ if self.steps < 4.0 * places * each => self.steps += 4.0 * places * each,
                _ => {}
            }
        }
        (steps, extent)
    }
}
