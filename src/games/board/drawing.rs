//! What the pictures of boards have in common.

use crate::games::picture::{Colour, Picture, Point, Shape, pen, point};

/// A small name on a white ground, which can be read on any cell.
pub(crate) fn tag(picture: &mut Picture, centre: Point, name: &str, colour: Colour) {
    const SIZE: f64 = 9.0;
    let label = crate::games::picture::Label::from(name);
    let size = point(label.width(SIZE) + 4.0, SIZE + 2.0);
    let (fill, pen) = (Some(Colour::WHITE), Some(pen(colour, 0.5)));
    picture.add(Shape::Rectangle { centre, size, rounding: 3.0, fill, pen });
    picture.add(Shape::Text { centre, label, size: SIZE, colour });
}
