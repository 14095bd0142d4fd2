//! Tantrix boards for the terminal and as pictures.

use super::tiles::Tile;
use super::{GRID, Tantrix};
use crate::model::board::drawing::tag;
use crate::model::board::{Side, Spot};
use crate::model::picture::{Colour, Picture, Point, Shape, pen, point};

/// From a tile's centre to a corner.
const RADIUS: f64 = 26.0;
/// Half a tile's height: `RADIUS` times the sine of 60 degrees.
const APOTHEM: f64 = RADIUS * 0.866_025_403_784_438_6;
const PAINTS: [Colour; 4] = [Colour::RED, Colour::BLUE, Colour(0xf2b705), Colour(0x1a7f37)];

fn centre(spot: Spot) -> Point {
    point(1.5 * RADIUS * f64::from(spot.column), APOTHEM * f64::from(spot.row))
}

/// From a tile's centre to the middle of a side.
fn towards(side: Side) -> Point {
    centre(GRID.step(side % 6)) * 0.5
}

pub(super) fn picture(game: &Tantrix, solution: Option<&[bool]>) -> Picture {
    let mut picture = Picture::default();
    for &spot in game.first.keys() {
        let (middle, tile) = (centre(spot), game.lying(spot, solution));
        let corner = |side| middle + (towards(side) + towards(side + 1)) * (2.0 / 3.0);
        let (corners, fill) = ((0..6).map(corner).collect(), Some(Colour::PALE));
        picture.add(Shape::Polygon { corners, fill, pen: Some(pen(Colour::GREY, 1.0)) });
        for (from, to) in tile.lines() {
            // With these control points the curve is very nearly an arc of a circle.
            let bend = [0.0, 0.555, 0.38, 0.5, 0.38, 0.555][(to + 6 - from) % 6];
            let (start, end) = (towards(from) * 0.93, towards(to) * 0.93);
            let inner = [start, towards(from) * bend, towards(to) * bend, end].map(|p| middle + p);
            picture.add(Shape::Curve { points: inner, pen: pen(Colour::PALE, 7.0) });
            let mut points = inner;
            (points[0], points[3]) = (middle + towards(from), middle + towards(to));
            // Blue is the thicker, as in constraint logic.
            let width = if tile.0[from] == 1 { 5.5 } else { 3.5 };
            picture.add(Shape::Curve { points, pen: pen(PAINTS[tile.0[from]], width) });
        }
    }
    for (spot, name) in game.board.labels() {
        tag(&mut picture, centre(spot) + point(-0.68 * RADIUS, 0.0), name, Colour::GREY);
    }
    for (name, spot) in game.board.part_labels() {
        tag(&mut picture, centre(spot) + point(0.0, 0.5 * RADIUS), name, Colour::INK);
    }
    for (port, &(spot, side)) in game.ports.iter().zip(&game.port_edges) {
        let at = centre(spot) + towards(side) * 1.55;
        picture.add(Shape::name(at, &port.name, 13.0, Colour::INK));
    }
    picture
}

/// Hexagons of text. A tile shows the first letter of each side's colour, round its name.
pub(super) fn text(game: &Tantrix, solution: Option<&[bool]>) -> String {
    const COLUMN: usize = 7;
    let last = game.board.last();
    let width = COLUMN * last.column as usize + 9;
    let mut canvas = vec![vec![' '; width]; 2 * last.row as usize + 5];
    let labels = game.board.labels();
    for &spot in game.first.keys() {
        let letters: Vec<_> = Tile::to_string(&game.lying(spot, solution)).chars().collect();
        let [n, ne, se, s, sw, nw] = letters[..] else { unreachable!("a tile has six sides") };
        let name = labels.get(&spot).filter(|name| name.len() <= 3 && name.is_ascii());
        let name = name.copied().unwrap_or_default();
        let lines = [
            "  _____".to_owned(),
            format!(" /  {n}  \\"),
            format!("/{nw} {name:^3} {ne}\\"),
            format!("\\{sw}     {se}/"),
            format!(" \\__{s}__/"),
        ];
        for (row, line) in canvas[2 * spot.row as usize..].iter_mut().zip(lines) {
            for (place, sign) in row[COLUMN * spot.column as usize..].iter_mut().zip(line.chars()) {
                if *place == ' ' {
                    *place = sign;
                }
            }
        }
    }
    let line = |row: &Vec<char>| row.iter().collect::<String>().trim_end().to_owned();
    canvas.iter().map(line).collect::<Vec<_>>().join("\n")
}
