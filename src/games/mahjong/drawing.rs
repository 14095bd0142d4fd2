//! Cross sections are shown from the side, and other boards level by level from above.

use std::collections::BTreeMap;

use super::rules::Mahjong;
use super::tile_index::Coordinates;
use crate::model::bits;
use crate::model::columns::aligned;
use crate::model::pairs::{Geometry, PairRules};
use crate::model::picture::{Colour, Picture, Point, Shape, pen, point};

const TILE: Point = point(52.0, 40.0);
const GAP: f64 = 28.0;
/// Views stand side by side up to this width, and then begin a new row.
const PAGE: f64 = 960.0;

/// The tiles of each cross section, or of each level, with their columns and rows in half tiles.
fn views(game: &Mahjong) -> BTreeMap<i64, Vec<(usize, i64, i64)>> {
    let mut views: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (tile, &Coordinates { x, y, level }) in game.spots.iter().enumerate() {
        let (view, row) = if game.from_above { (level, y) } else { (y, -2 * level) };
        views.entry(view).or_default().push((tile, x, row));
    }
    views
}

pub(super) fn text(game: &Mahjong, state: &[u64]) -> String {
    let halves = game.spots.iter().any(|spot| spot.x % 2 == 1);
    let mut texts = Vec::new();
    for (view, tiles) in views(game) {
        let mut rows: BTreeMap<i64, Vec<String>> = BTreeMap::new();
        for (tile, x, row) in tiles {
            let (row, column) =
                (rows.entry(row).or_default(), (if halves { x } else { x / 2 }) as usize);
            row.resize(
                row.len().max(column + 1),
                if game.from_above { "" } else { "." }.to_owned(),
            );
            row[column] =
                if bits::get(state, tile) { game.tile_name(tile) } else { ".".to_owned() };
        }
        let rows = aligned(&rows.into_values().collect::<Vec<_>>());
        texts.push(if game.from_above { format!("level {view}\n{rows}") } else { rows });
    }
    texts.join("\n\n")
}

pub(super) fn geometry(game: &Mahjong) -> Geometry {
    let pitch = point(TILE.x.max(game.tiles().drawn_width()), TILE.y);
    let at =
        |&(_, x, row): &(usize, i64, i64)| point(x as f64 * pitch.x, row as f64 * pitch.y) * 0.5;
    let size = pitch - point(2.0, 2.0);
    let mut geometry = Geometry {
        backdrop: Picture::default(),
        centres: vec![Point::default(); game.spots.len()],
        size,
    };
    let views = views(game);
    // Levels are seen from above within the outline of the whole board.
    let all: Vec<_> = views.values().flatten().copied().collect();
    let bounds = |tiles: &[(usize, i64, i64)]| {
        let corner = |pick: fn(f64, f64) -> f64| {
            let both = |a: Point, b: Point| point(pick(a.x, b.x), pick(a.y, b.y));
            tiles.iter().map(at).reduce(both).unwrap_or_default()
        };
        (corner(f64::min) - pitch * 0.5, corner(f64::max) - corner(f64::min) + pitch)
    };
    let whole = bounds(&all);
    let (mut corner, mut bottom) = (Point::default(), 0.0_f64);
    for (view, tiles) in &views {
        let (origin, extent) = if game.from_above { whole } else { bounds(tiles) };
        if corner.x > 0.0 && corner.x + extent.x > PAGE {
            corner = point(0.0, bottom + GAP);
        }
        for tile in tiles {
            geometry.centres[tile.0] = corner + at(tile) - origin;
        }
        let foot = corner + point(0.0, extent.y + 2.0);
        if game.from_above {
            let (centre, fill) = (corner + extent * 0.5, Some(Colour::PALE));
            geometry.backdrop.add(Shape::Rectangle {
                centre,
                size: extent,
                rounding: 4.0,
                fill,
                pen: None,
            });
            let below = foot + point(extent.x / 2.0, 10.0);
            geometry.backdrop.add(Shape::text(below, &format!("level {view}"), 13.0, Colour::GREY));
        } else {
            let ends = [foot - point(5.0, 0.0), foot + point(extent.x + 5.0, 0.0)];
            geometry.backdrop.add(Shape::line(ends[0], ends[1], pen(Colour::GREY, 2.0)));
        }
        bottom = bottom.max(foot.y);
        corner.x += extent.x + GAP;
    }
    geometry
}
