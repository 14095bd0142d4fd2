//! How a tile looks.

use super::{PairRules, Tiles};
use crate::model::bits;
use crate::model::picture::{
    Colour, Drawing, Label, Picture, Point, SMALL_TEXT, Shape, pen, point,
};
use crate::model::scene::{Area, Handle, Scene};

/// These fills are light enough for black text. None is near the red of locks or the blue of keys.
const FILLS: [u32; 8] =
    [0xfff3b0, 0xd3f0cf, 0xe6d9f7, 0xffdfb8, 0xc9efe9, 0xe8dfd0, 0xe4f2b4, 0xf5d6ee];

/// A tile whose label is the name or the letter of one of these colours has that colour.
const NAMED_FILLS: [(&[&str], u32); 6] = [
    (&["G", "grey", "gray"], 0xc8ccd1),
    (&["B", "blue"], 0x9cc3f5),
    (&["Y", "yellow"], 0xffe866),
    (&["R", "red"], 0xf7a39c),
    (&["green"], 0xa5dfa0),
    (&["orange"], 0xffc180),
];
/// Beside tiles that have named colours, the others have this one, so that none takes a wrong name.
const IVORY: u32 = 0xfffdf5;

/// The label of a part's tile begins with the name of the part, which does not count.
fn named_fill(label: &str) -> Option<u32> {
    let label = label.rsplit('.').next()?;
    NAMED_FILLS.iter().find(|(names, _)| names.contains(&label)).map(|&(_, fill)| fill)
}

impl Tiles {
    /// The width at which every tile holds its label and the name of its port.
    pub fn drawn_width(&self) -> f64 {
        let texts = self.labels().chain(self.ports.names.iter().map(String::as_str));
        texts.map(|text| Label::from(text).width(SMALL_TEXT)).fold(0.0, f64::max) + 6.0
    }
}

/// Where a board is drawn.
pub(crate) struct Geometry {
    /// Everything in the picture except the tiles.
    pub backdrop: Picture,
    pub centres: Vec<Point>,
    /// The size of one tile.
    pub size: Point,
}

pub(crate) fn picture(board: &impl PairRules, geometry: &Geometry, state: &[u64]) -> Picture {
    let (mut picture, size) = (geometry.backdrop.clone(), geometry.size);
    let has_named = board.tiles().labels().any(|label| named_fill(label).is_some());
    for (number, &centre) in geometry.centres.iter().enumerate() {
        if bits::get(state, number) {
            tile(&mut picture, board.tiles(), number, (centre, size), has_named);
        } else {
            let pen = Some(pen(Colour::PALE, 1.0));
            picture.add(Shape::Rectangle { centre, size, rounding: 4.0, fill: None, pen });
        }
    }
    picture
}

pub(crate) fn scene<B: PairRules>(board: &B, state: &[u64]) -> Scene {
    let (geometry, tiles) = (board.geometry(), board.tiles());
    let there = |tile: &usize| bits::get(state, *tile);
    let handle = |tile: usize| {
        let alone = B::PORTS_LEAVE_ALONE && tiles.ports.of(tile).is_some();
        let partners =
            tiles.set(tile).tiles.clone().filter(there).filter(|&other| other != tile || alone);
        Handle {
            name: board.tile_name(tile),
            area: Area::Rectangle { centre: geometry.centres[tile], size: geometry.size },
            moves: partners.map(|other| tiles.action([tile.min(other), tile.max(other)])).collect(),
        }
    };
    let handles = (0..tiles.len()).filter(there).map(handle).collect();
    Scene { drawing: Drawing::Picture(picture(board, &geometry, state)), handles }
}

fn tile(
    picture: &mut Picture,
    tiles: &Tiles,
    tile: usize,
    (centre, size): (Point, Point),
    has_named: bool,
) {
    let (port, label) = (tiles.ports.at(tile), &tiles.set(tile).label);
    let (fill, outline) = match port {
        Some(port) => port.role.colours(),
        None if has_named => (Colour(named_fill(label).unwrap_or(IVORY)), Colour::INK),
        None => (Colour(FILLS[tiles.set_number(tile) % FILLS.len()]), Colour::INK),
    };
    let pen = Some(pen(outline, if port.is_some() { 1.8 } else { 1.0 }));
    picture.add(Shape::Rectangle { centre, size, rounding: 4.0, fill: Some(fill), pen });
    let lift = point(0.0, if port.is_some() { 0.14 * size.y } else { 0.0 });
    picture.add(Shape::fitted(centre - lift, label, 0.4 * size.y, size.x - 4.0, Colour::INK));
    if let Some(port) = port {
        let role = port.role.name();
        let caption = match format!("{role} {}", port.name) {
            _ if port.name == *label => role.to_owned(),
            // The outline's colour tells the role where there is no room for the word.
            both if Label::from(both.as_str()).width(SMALL_TEXT) > size.x => port.name.clone(),
            both => both,
        };
        let below = centre + point(0.0, 0.27 * size.y);
        picture.add(Shape::fitted(below, &caption, 0.26 * size.y, size.x - 4.0, outline));
    }
}
