//! Yosenabe boards for the terminal and as pictures.

use super::{Square, Yosenabe};
use crate::model::board::drawing::{CELL, SHADE, annotate, centre, clue, square};
use crate::model::board::{Spot, aligned};
use crate::model::picture::{Colour, Picture, Shape, pen};

fn number(value: u32) -> String {
    if value == 0 { "?".into() } else { value.to_string() }
}

pub(super) fn word(cell: &Square) -> String {
    let circle = cell.circle.map(|value| format!("o{}", number(value)));
    let content = circle.or(cell.total.map(number));
    if cell.grey {
        format!("#{}", content.unwrap_or_default())
    } else {
        content.unwrap_or(".".into())
    }
}

/// An arrow is a line of strokes that ends in a head.
pub(super) fn text(game: &Yosenabe, solution: Option<&[bool]>) -> String {
    let mut words = game.board.words(|cell| cell.map(word).unwrap_or_default());
    for arrow in solution.map(|solution| game.drawn(solution)).unwrap_or_default() {
        let side =
            Spot::default().around().iter().position(|&step| step == arrow.step()).unwrap_or(0);
        for spot in arrow.path() {
            let signs = if spot == arrow.to {
                ['↑', '→', '↓', '←']
            } else {
                ['│', '─', '│', '─']
            };
            let word = &mut words[spot.row as usize][spot.column as usize];
            *word = format!("{}{}", signs[side], word.trim_start_matches('.'));
        }
    }
    aligned(&words)
}

pub(super) fn picture(game: &Yosenabe, solution: Option<&[bool]>) -> Picture {
    let mut picture = Picture::default();
    for (&spot, cell) in &game.board.cells {
        picture.add(square(spot, if cell.grey { SHADE } else { Colour::WHITE }));
    }
    for arrow in solution.map(|solution| game.drawn(solution)).unwrap_or_default() {
        if arrow.from != arrow.to {
            let way = centre(arrow.step()).unit();
            let (tip, base) = (centre(arrow.to) - way * 6.0, centre(arrow.to) - way * 16.0);
            picture.add(Shape::line(centre(arrow.from), base, pen(Colour::RED, 2.2)));
            let corners = vec![tip, base + way.left() * 5.5, base - way.left() * 5.5];
            picture.add(Shape::Polygon { corners, fill: Some(Colour::RED), pen: None });
        }
    }
    for (&spot, cell) in &game.board.cells {
        if cell.circle.is_some() {
            let (fill, pen) = (Some(Colour::WHITE), Some(pen(Colour::INK, 1.4)));
            picture.add(Shape::Circle { centre: centre(spot), radius: 0.34 * CELL, fill, pen });
        }
        picture.0.extend(
            cell.circle.or(cell.total).map(|value| clue(spot, &number(value), Colour::INK)),
        );
    }
    annotate(&mut picture, &game.ports, &game.board);
    picture
}
