//! Double Choco boards for the terminal and as pictures.

use super::{DoubleChoco, Square};
use crate::model::board::drawing::{SHADE, annotate, clue, square, wall};
use crate::model::board::{Spot, aligned};
use crate::model::picture::{Colour, Picture, pen};

/// The thesis's green, for a cell that the neighbour covers: white, and grey.
const UNCOVERED: [Colour; 2] = [Colour(0xd3f5dc), Colour(0x93cfa3)];

fn number(cell: &Square) -> Option<String> {
    cell.clue.map(|clue| if clue == 0 { "?".into() } else { clue.to_string() })
}

pub(super) fn word(cell: &Square) -> String {
    match cell.grey {
        true => format!("#{}", number(cell).unwrap_or_default()),
        false => number(cell).unwrap_or(".".into()),
    }
}

/// Whether a wall stands between two places. A bare board has only its outline.
fn is_wall(game: &DoubleChoco, one: Spot, other: Spot, solution: Option<&[bool]>) -> bool {
    let is_there = |spot| {
        game.board.cells.contains_key(&spot) && solution.is_none_or(|s| game.is_covered(spot, s))
    };
    (is_there(one) || is_there(other))
        && !game.join(one, other).is_some_and(|join| solution.is_none_or(|s| s[join]))
}

/// A bare board as its file has it; a solution with walls, and with `~` where it covers nothing.
pub(super) fn text(game: &DoubleChoco, solution: Option<&[bool]>) -> String {
    let (cells, last) = (&game.board.cells, game.board.last());
    let Some(filled) = solution else {
        return aligned(&game.board.words(|cell| cell.map_or("_".into(), word)));
    };
    let width = cells.values().map(|cell| word(cell).len()).max().unwrap_or(0).max(3);
    let mut lines = Vec::new();
    for row in 0..=last.row + 1 {
        let (mut rule, mut line) = (String::new(), String::new());
        for spot in Spot::new(row, 0).to(Spot::new(row, last.column + 1)) {
            let [above, _, _, left] = spot.around();
            let corner = above + left - spot;
            let walls = [(corner, above), (above, spot), (left, spot), (corner, left)];
            let walls = walls.map(|(one, other)| is_wall(game, one, other, solution));
            let index = walls.iter().rev().fold(0, |index, &wall| 2 * index + usize::from(wall));
            rule.extend(" ╵╶└╷│┌├╴┘─┴┐┤┬┼".chars().nth(index));
            rule += &if walls[1] { "─" } else { " " }.repeat(width);
            let shown = cells
                .get(&spot)
                .map(|cell| if game.is_covered(spot, filled) { word(cell) } else { "~".into() });
            line += &format!(
                "{}{:^width$}",
                if walls[2] { '│' } else { ' ' },
                shown.unwrap_or_default()
            );
        }
        lines.extend([rule.trim_end().to_owned(), line.trim_end().to_owned()]);
    }
    lines.join("\n").trim_end().to_owned()
}

pub(super) fn picture(game: &DoubleChoco, solution: Option<&[bool]>) -> Picture {
    let mut picture = Picture::default();
    for (&spot, cell) in &game.board.cells {
        let covered = solution.is_none_or(|solution| game.is_covered(spot, solution));
        let fills = if covered { [Colour::WHITE, SHADE] } else { UNCOVERED };
        picture.add(square(spot, fills[usize::from(cell.grey)]));
        picture.0.extend(number(cell).map(|number| clue(spot, &number, Colour::INK)));
    }
    for &spot in game.board.cells.keys() {
        for (side, other) in spot.around().into_iter().enumerate() {
            if is_wall(game, spot, other, solution)
                && (spot < other || !game.board.cells.contains_key(&other))
            {
                picture.add(wall(spot, side, pen(Colour::INK, 2.4)));
            }
        }
    }
    annotate(&mut picture, &game.ports, &game.board);
    picture
}
