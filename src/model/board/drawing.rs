//! What the pictures of square boards have in common.

use std::collections::{BTreeMap, BTreeSet};

use super::{Board, Grid, Side, Spot};
use crate::model::constraint_puzzle::Port;
use crate::model::picture::{Colour, Label, Pen, Picture, Point, SMALL_TEXT, Shape, pen, point};

/// The side of a cell.
pub(crate) const CELL: f64 = 36.0;
pub(crate) const SHADE: Colour = Colour(0xc4c9cf);
pub(crate) const RULING: Pen = pen(Colour(0x9aa2ab), 0.6);

pub(crate) fn centre(spot: Spot) -> Point {
    point(f64::from(spot.column), f64::from(spot.row)) * CELL
}

pub(crate) fn square(spot: Spot, fill: Colour) -> Shape {
    let (centre, size) = (centre(spot), point(CELL, CELL));
    Shape::Rectangle { centre, size, rounding: 0.0, fill: Some(fill), pen: Some(RULING) }
}

/// A line along one side of a cell, as long as the side and the pen's width together.
pub(crate) fn wall(spot: Spot, side: Side, pen: Pen) -> Shape {
    let out = centre(Grid::Square.step(side)) * 0.5;
    let along = out.left() * (1.0 + pen.width / 2.0 / CELL);
    Shape::line(centre(spot) + out - along, centre(spot) + out + along, pen)
}

/// The number in a cell.
pub(crate) fn clue(spot: Spot, text: &str, colour: Colour) -> Shape {
    Shape::text(centre(spot), text, if text.len() > 2 { 11.0 } else { 16.0 }, colour)
}

/// Outlines each port within its cells, and writes names in the corners of cells. An area is named
/// once, and so is each part.
pub(crate) fn annotate<C>(picture: &mut Picture, ports: &[Port], board: &Board<C>) {
    const INSET: f64 = 3.0;
    let mut coloured = BTreeSet::new();
    let mut labels = board.labels();
    for name in ports.iter().map(|port| port.name.as_str()) {
        let spots = board.spots(name).unwrap_or_default();
        let inside: BTreeSet<_> = spots.iter().copied().collect();
        for &spot in &spots {
            let has = |side: Side| inside.contains(&spot.around()[side % 4]);
            for side in (0..4).filter(|&side| !has(side)) {
                let way = |side: Side| centre(Grid::Square.step(side % 4)).unit();
                let end = |turn: Side| {
                    let reach = CELL / 2.0 - if has(side + turn) { 0.0 } else { INSET };
                    centre(spot) + way(side) * (CELL / 2.0 - INSET) + way(side + turn) * reach
                };
                picture.add(Shape::line(end(1), end(3), pen(Colour::BLUE, 1.6)));
            }
            labels.insert(spot, name);
        }
        coloured.insert(name);
    }
    add_names(picture, board, labels, &coloured);
}

/// Names each part, and the first cell of each of `labels`. The `ports` among them are blue, and come
/// last so that no other name covers them.
pub(crate) fn add_names<C>(
    picture: &mut Picture,
    board: &Board<C>,
    labels: BTreeMap<Spot, &str>,
    ports: &BTreeSet<&str>,
) {
    for (name, spot) in board.part_labels() {
        tag(picture, centre(spot) + point(0.0, 0.5 * CELL), name, Colour::INK);
    }
    let mut written = BTreeSet::new();
    let mut labels: Vec<_> = labels.into_iter().filter(|&(_, name)| written.insert(name)).collect();
    labels.sort_by_key(|(_, name)| ports.contains(name));
    for (spot, name) in labels {
        let colour = if ports.contains(name) { Colour::BLUE } else { Colour::GREY };
        tag(picture, centre(spot) + point(-0.33, -0.33) * CELL, name, colour);
    }
}

/// A small name on a white ground, which can be read on any cell.
pub(crate) fn tag(picture: &mut Picture, centre: Point, name: &str, colour: Colour) {
    let size = point(Label::from(name).width(SMALL_TEXT) + 4.0, SMALL_TEXT + 2.0);
    let (fill, pen) = (Some(Colour::WHITE), Some(pen(colour, 0.5)));
    picture.add(Shape::Rectangle { centre, size, rounding: 3.0, fill, pen });
    picture.add(Shape::name(centre, name, SMALL_TEXT, colour));
}
