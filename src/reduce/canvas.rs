//! A routed circuit as cells, for games whose wires may have any length.
//!
//! Each row and each column of tiles is just as large as its pieces need, and wires span the rest.
//! The *origin* of a tile is the top left cell of the square in which its wires would meet.

use std::ops::{Index, IndexMut};

use super::require_at_most;
use super::router::{EAST, Flow, Routing, Tile, TileKind, Vertex, WEST, route};
use crate::model::board::{Grid, MAX_CELLS, MAX_SIDE, Side, Spot};
use crate::model::limits::{Budget, Limited, Stop};

const SIZE: Stop = Stop::Capacity("a board, 4,194,304 places and 30,000 a side");

/// A rectangle of cells whose ports lie in line with its origin.
#[derive(Clone)]
pub(super) struct Piece<C> {
    pub rows: Vec<Vec<C>>,
    pub origin: Spot,
}

/// How a game draws its wires.
pub(super) struct Style<C> {
    pub blank: C,
    pub wire_width: i32,
    /// The cell of the wire on a side of a tile, so many cells from the wire's north or west edge.
    pub wire: fn(Side, Flow, i32) -> C,
    /// The least number of cells between a piece and the border of its tile.
    pub margin: i32,
    /// The side of the square of the board that each cell becomes.
    pub scale: usize,
}

pub(super) struct Canvas<C> {
    pub rows: Vec<Vec<C>>,
    /// The origin of each vertex's tile.
    pub origins: Vec<Spot>,
}

impl<C> Index<Spot> for Canvas<C> {
    type Output = C;

    fn index(&self, spot: Spot) -> &C {
        &self.rows[spot.row as usize][spot.column as usize]
    }
}

impl<C> IndexMut<Spot> for Canvas<C> {
    fn index_mut(&mut self, spot: Spot) -> &mut C {
        &mut self.rows[spot.row as usize][spot.column as usize]
    }
}

/// The bottom right corner of a rectangle.
fn last<C>(rows: &[Vec<C>]) -> Spot {
    Spot::new(rows.len() as i32 - 1, rows[0].len() as i32 - 1)
}

impl<C: Copy> Piece<C> {
    fn last(&self) -> Spot {
        last(&self.rows)
    }

    /// The piece with its west and east swapped.
    pub fn mirrored(mut self, wire_width: i32) -> Self {
        self.rows.iter_mut().for_each(|row| row.reverse());
        self.origin.column = self.last().column + 1 - wire_width - self.origin.column;
        self
    }

    /// The piece with its north and south swapped.
    pub fn flipped(mut self, wire_width: i32) -> Self {
        self.rows.reverse();
        self.origin.row = self.last().row + 1 - wire_width - self.origin.row;
        self
    }
}

/// The first cell, the origin and the last cell of a row or a column of tiles.
#[derive(Clone, Copy)]
struct Span {
    first: i32,
    origin: i32,
    last: i32,
}

impl Span {
    /// Widens a span whose origin is 0, to hold a piece with this origin and last cell.
    fn hold(&mut self, origin: i32, last: i32) {
        (self.first, self.last) = (self.first.min(-origin), self.last.max(last - origin));
    }
}

/// Moves spans whose origins are 0 so that they follow each other, and returns their total length.
fn line_up(spans: &mut [Span], margin: i32) -> usize {
    let mut first = 0;
    for span in spans {
        let origin = first + margin - span.first;
        *span = Span { first, origin, last: origin + span.last + margin };
        first = span.last + 1;
    }
    first as usize
}

impl<C: Copy> Canvas<C> {
    pub fn last(&self) -> Spot {
        last(&self.rows)
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<C> {
        Spot::default().to(self.last())
    }

    /// Routes `vertices`. A tile for which `piece` has none gets only its wires.
    pub fn draw<'a>(
        vertices: &[Vertex],
        piece: &dyn Fn(&Tile) -> Option<&'a Piece<C>>,
        style: &Style<C>,
        budget: &Budget,
    ) -> Limited<Self>
    where
        C: 'a,
    {
        // Routing takes long for a circuit that is far too large, which its pieces alone show.
        let area = |(index, vertex): (usize, &Vertex)| {
            let tile =
                Tile { kind: TileKind::Vertex(index), sides: vertex.sides, edges: [None; 4] };
            piece(&tile).map_or(0, |piece| piece.rows.len() * piece.rows[0].len())
        };
        let pieces: usize = vertices.iter().enumerate().map(area).sum();
        require_at_most(pieces * style.scale.pow(2), MAX_CELLS, SIZE)?;
        let fits = |height: usize, width: usize| {
            let (height, width) = (height * style.scale, width * style.scale);
            height.max(width) <= MAX_SIDE as usize && height * width <= MAX_CELLS
        };
        let least = (style.wire_width + 2 * style.margin) as usize;
        let Routing { rows, columns, tiles, places } =
            route(vertices, &|rows, columns| fits(rows * least, columns * least), &SIZE, budget)?;
        let wire = Span { first: 0, origin: 0, last: style.wire_width - 1 };
        let (mut rows, mut columns) = (vec![wire; rows], vec![wire; columns]);
        for (place, tile) in &tiles {
            if let Some(piece) = piece(tile) {
                rows[place.row as usize].hold(piece.origin.row, piece.last().row);
                columns[place.column as usize].hold(piece.origin.column, piece.last().column);
            }
        }
        let [height, width] = [&mut rows, &mut columns].map(|spans| line_up(spans, style.margin));
        if !fits(height, width) {
            return Err(SIZE);
        }
        let spans = |place: &Spot| (rows[place.row as usize], columns[place.column as usize]);
        let origins = places.iter().map(spans).map(|(r, c)| Spot::new(r.origin, c.origin));
        let mut canvas =
            Self { rows: vec![vec![style.blank; width]; height], origins: origins.collect() };
        for (place, tile) in &tiles {
            budget.check(0)?;
            let (row, column) = spans(place);
            let origin = Spot::new(row.origin, column.origin);
            let ends = [row.first, column.last, row.last, column.first];
            for (side, flow) in (0..4).filter_map(|side| Some((side, tile.sides.0[side]?))) {
                let (start, across) = match side {
                    EAST | WEST => (origin.column, Spot::new(1, 0)),
                    _ => (origin.row, Spot::new(0, 1)),
                };
                for length in 0..=(ends[side] - start).abs() {
                    let spot = origin + Grid::Square.step(side).times(length);
                    for offset in 0..style.wire_width {
                        canvas[spot + across.times(offset)] = (style.wire)(side, flow, offset);
                    }
                }
            }
            if let Some(piece) = piece(tile) {
                for (spot, &cell) in
                    Spot::default().to(piece.last()).zip(piece.rows.iter().flatten())
                {
                    canvas[origin - piece.origin + spot] = cell;
                }
            }
        }
        Ok(canvas)
    }
}

/// The key `board` of a file whose cells run up to `last`, and its size in words.
pub(super) fn board(last: Spot, word: &dyn Fn(Spot) -> &'static str) -> (String, String) {
    let mut text = String::from("board = \"\"\"\n");
    for row in 0..=last.row {
        for column in 0..=last.column {
            let word = word(Spot::new(row, column));
            text.extend([word, &"   "[word.len()..]]);
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    (text + "\"\"\"\n", format!("{} by {} cells", last.row + 1, last.column + 1))
}
