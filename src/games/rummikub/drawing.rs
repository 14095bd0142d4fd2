//! Rummikub tables for the terminal and as pictures.

use super::Rummikub;
use super::tiles::Tile;
use crate::model::picture::{Colour, Label, Picture, Shape, pen, point};

const PAINTS: [Colour; 6] =
    [Colour::INK, Colour::BLUE, Colour::RED, Colour(0xd97706), Colour(0x1a7f37), Colour(0x8250df)];

/// In a picture, melds share a row as long as it stays within this many tiles.
const ROW_LENGTH: f64 = 11.0;

/// The rows of the table with no caption, and then the tiles beside it with theirs.
fn rows(game: &Rummikub, solution: Option<&[bool]>) -> Vec<(String, Vec<Tile>)> {
    let plain = |tiles: &Vec<Tile>| (String::new(), tiles.clone());
    let mut rows: Vec<_> = match solution {
        Some(solution) => {
            let aside = game.aside(solution).map(|(caption, tiles)| (caption.to_owned(), tiles));
            game.melds(solution).map(|meld| plain(&meld.tiles)).chain(aside).collect()
        }
        None => {
            let ports = game.ports.iter().map(|port| {
                (port.name.clone(), game.table.names[&port.name].into_iter().collect())
            });
            game.table
                .rows
                .iter()
                .map(plain)
                .chain([("hand".into(), game.hand.clone())])
                .chain(ports)
                .collect()
        }
    };
    rows.retain(|(_, tiles)| !tiles.is_empty());
    rows
}

pub(super) fn text(game: &Rummikub, solution: Option<&[bool]>) -> String {
    let line = |(caption, tiles): (String, Vec<Tile>)| {
        let tiles = tiles.iter().map(Tile::to_string).collect::<Vec<_>>().join(" ");
        if caption.is_empty() { tiles } else { format!("{caption}: {tiles}") }
    };
    rows(game, solution).into_iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Below a solution, each port's tile stands with the port's name and state.
pub(super) fn picture(game: &Rummikub, solution: Option<&[bool]>) -> Picture {
    let mut picture = Picture::default();
    let mut rows = rows(game, solution);
    if let Some(solution) = solution {
        for port in &game.ports {
            let Some(tile) = game.table.names[&port.name] else { continue };
            let state = port.states[port.state_in(solution)].0;
            // A tile that leaves by a port is shown only there.
            if let Some((_, freed)) = rows.iter_mut().find(|(caption, _)| caption == state)
                && let Some(place) = freed.iter().position(|&other| other == tile)
            {
                freed.remove(place);
            }
            rows.push((format!("{} {state}", port.name), vec![tile]));
        }
        rows.retain(|(_, tiles)| !tiles.is_empty());
    }
    let (mut y, mut first) = (0.0, 0.0);
    for (caption, tiles) in rows {
        if first > 0.0 && (!caption.is_empty() || first + tiles.len() as f64 > ROW_LENGTH) {
            (y, first) = (y + 48.0, 0.0);
        }
        if !caption.is_empty() {
            let width = Label::from(caption.as_str()).width(13.0);
            picture.add(Shape::name(point(-22.0 - 0.6 * width, y), &caption, 13.0, Colour::BLUE));
        }
        let edge = if caption.is_empty() { pen(Colour::GREY, 1.0) } else { pen(Colour::BLUE, 1.6) };
        for (column, &tile) in tiles.iter().enumerate() {
            let (centre, size) = (point(33.0 * (first + column as f64), y), point(30.0, 40.0));
            picture.add(Shape::Rectangle {
                centre,
                size,
                rounding: 4.0,
                fill: Some(Colour(0xfdf6e3)),
                pen: Some(edge),
            });
            picture.add(match tile {
                Tile::Numbered { value, colour } => Shape::text(
                    centre,
                    &value.to_string(),
                    if value < 100 { 17.0 } else { 11.0 },
                    PAINTS[colour],
                ),
                Tile::Joker => Shape::text(centre, "J", 17.0, Colour::GREY),
            });
        }
        first += tiles.len() as f64 + 0.6;
    }
    picture
}
