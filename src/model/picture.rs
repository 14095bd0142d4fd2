//! Pictures as plain shapes. Games draw with these, and know no output format.
//!
//! Units are pixels, and y grows downward. A picture finds its own bounds, so it may lie anywhere.

use std::ops::{Add, Mul, Sub};

use unicode_width::UnicodeWidthStr;

/// The size of the smallest text in any picture.
pub(crate) const SMALL_TEXT: f64 = 11.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(crate) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f64 {
        // Not `hypot`, whose last digit differs between platforms.
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The same direction with length 1; east for no direction at all.
    pub fn unit(self) -> Self {
        match self.length() {
            length if length > 1e-9 => self * (1.0 / length),
            _ => point(1.0, 0.0),
        }
    }

    /// Turned a quarter to the left, as seen on the page.
    pub fn left(self) -> Self {
        point(self.y, -self.x)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// A colour as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub u32);

impl Colour {
    pub const INK: Self = Self(0x1f2328);
    pub const GREY: Self = Self(0x6e7781);
    pub const PALE: Self = Self(0xeff1f3);
    pub const WHITE: Self = Self(0xffffff);
    pub const RED: Self = Self(0xcf222e);
    pub const PALE_RED: Self = Self(0xffebe9);
    pub const BLUE: Self = Self(0x0b57d0);
    pub const PALE_BLUE: Self = Self(0xe3eefd);

    /// Mixed with white, for what is used up.
    pub fn faded(self) -> Self {
        Self(u32::from_be_bytes(self.0.to_be_bytes().map(|part| part / 5 * 2 + 153)) & 0xffffff)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

pub(crate) const fn pen(colour: Colour, width: f64) -> Pen {
    Pen { colour, width, dashed: false }
}

/// A word of a label. It may have a subscript, and a bar that marks a port as reversed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Term {
    pub text: String,
    pub subscript: String,
    pub barred: bool,
}

impl Term {
    /// The size of a subscript, as a share of its text's.
    pub const SUBSCRIPT: f64 = 0.8;

    /// An estimate that is wide enough for the common sans-serif fonts.
    pub fn width(&self, size: f64) -> f64 {
        let ems = |text: &str| {
            let narrow = text.matches(|c| " iljtfr.,:;'|!()".contains(c)).count() as f64;
            let wide = text.matches(|c| "mwMW".contains(c)).count() as f64;
            let capitals = text.matches(char::is_uppercase).count() as f64;
            0.64 * text.width() as f64 - 0.27 * narrow + 0.28 * wide + 0.08 * capitals
        };
        size * (ems(&self.text) + Self::SUBSCRIPT * ems(&self.subscript))
    }
}

/// One line of text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Label(pub Vec<Term>);

impl Label {
    /// The space between two terms, as a share of the text's size.
    pub const GAP: f64 = 0.45;

    pub fn width(&self, size: f64) -> f64 {
        let gaps = self.0.len().saturating_sub(1) as f64 * Self::GAP * size;
        self.0.iter().map(|term| term.width(size)).sum::<f64>() + gaps
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self(vec![Term { text: text.to_owned(), ..Term::default() }])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// A cubic Bézier curve.
    Curve {
        points: [Point; 4],
        pen: Pen,
    },
    /// The same, with an arrowhead at its last point.
    Arrow {
        points: [Point; 4],
        pen: Pen,
    },
    Polygon {
        corners: Vec<Point>,
        fill: Option<Colour>,
        pen: Option<Pen>,
    },
    Circle {
        centre: Point,
        radius: f64,
        fill: Option<Colour>,
        pen: Option<Pen>,
    },
    /// A rectangle whose corners have the radius `rounding`.
    Rectangle {
        centre: Point,
        size: Point,
        rounding: f64,
        fill: Option<Colour>,
        pen: Option<Pen>,
    },
    Text {
        centre: Point,
        label: Label,
        size: f64,
        colour: Colour,
        /// Whether it names a port, a part or a cell. A page shows such a text at any scale.
        is_name: bool,
    },
}

impl Shape {
    pub fn line(from: Point, to: Point, pen: Pen) -> Self {
        let points = [from, from, to, to];
        Self::Curve { points, pen }
    }

    pub fn text(centre: Point, text: &str, size: f64, colour: Colour) -> Self {
        Self::Text { centre, label: text.into(), size, colour, is_name: false }
    }

    pub fn name(centre: Point, name: &str, size: f64, colour: Colour) -> Self {
        Self::Text { centre, label: name.into(), size, colour, is_name: true }
    }

    /// Text of this `size`, or as small as [`SMALL_TEXT`] if it would be wider than `room`.
    pub fn fitted(centre: Point, text: &str, size: f64, room: f64, colour: Colour) -> Self {
        let size = size.min(room / Label::from(text).width(1.0));
        Self::text(centre, text, size.max(SMALL_TEXT), colour)
    }

    /// One of its points.
    pub fn anchor(&self) -> Point {
        match self {
            Self::Curve { points, .. } | Self::Arrow { points, .. } => points[0],
            Self::Polygon { corners, .. } => corners.first().copied().unwrap_or_default(),
            Self::Circle { centre, .. }
            | Self::Rectangle { centre, .. }
            | Self::Text { centre, .. } => *centre,
        }
    }

    /// Points whose bounding box holds the shape.
    fn extent(&self) -> Vec<Point> {
        let around = |centre: Point, size: Point| vec![centre - size * 0.5, centre + size * 0.5];
        match self {
            Self::Curve { points, .. } | Self::Arrow { points, .. } => {
                (0..=8).map(|i| along(points, f64::from(i) / 8.0)).collect()
            }
            Self::Polygon { corners, .. } => corners.clone(),
            Self::Circle { centre, radius, .. } => around(*centre, point(2.0, 2.0) * *radius),
            Self::Rectangle { centre, size, .. } => around(*centre, *size),
            Self::Text { centre, label, size, .. } => {
                around(*centre, point(label.width(*size), size * 1.4))
            }
        }
    }

    fn shift(&mut self, by: Point) {
        let points = match self {
            Self::Curve { points, .. } | Self::Arrow { points, .. } => points.as_mut_slice(),
            Self::Polygon { corners, .. } => corners,
            Self::Circle { centre, .. }
            | Self::Rectangle { centre, .. }
            | Self::Text { centre, .. } => std::slice::from_mut(centre),
        };
        for point in points {
            *point = *point + by;
        }
    }
}

/// The point of a cubic Bézier curve at `t`, from 0 to 1.
pub(crate) fn along([a, b, c, d]: &[Point; 4], t: f64) -> Point {
    let s = 1.0 - t;
    *a * (s * s * s) + *b * (3.0 * s * s * t) + *c * (3.0 * s * t * t) + *d * (t * t * t)
}

/// The corners of the head of an arrow that is drawn with `pen`, its tip first, and the point at which
/// the arrow's line ends. The head points away from `behind`.
pub(crate) fn arrowhead(tip: Point, behind: Point, pen: Pen) -> ([Point; 3], Point) {
    let back = (behind - tip).unit() * (7.0 + 1.8 * pen.width);
    let [left, right] = [0.4, -0.4].map(|spread| tip + back + back.left() * spread);
    ([tip, left, right], tip + back * 0.9)
}

/// Shapes, drawn in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picture(pub Vec<Shape>);

impl Picture {
    pub fn add(&mut self, shape: Shape) {
        self.0.push(shape);
    }

    /// The top left corner and the size.
    pub fn bounds(&self) -> (Point, Point) {
        let mut points = self.0.iter().flat_map(Shape::extent);
        let first = points.next().unwrap_or_default();
        let (low, high) = points.fold((first, first), |(low, high), p| {
            (point(low.x.min(p.x), low.y.min(p.y)), point(high.x.max(p.x), high.y.max(p.y)))
        });
        (low, high - low)
    }

    pub fn shift(&mut self, by: Point) {
        self.0.iter_mut().for_each(|shape| shape.shift(by));
    }
}

/// What a game draws: a finished picture, or a graph that the renderer lays out.
#[derive(Clone, Debug)]
pub(crate) enum Drawing {
    Picture(Picture),
    Graph(DrawnGraph),
}

/// A graph to be drawn. The renderer chooses its layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DrawnGraph {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub placement: Placement,
}

/// How the nodes of a graph get their places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Placement {
    /// In rows, by distance from the nodes that are [`Look::Start`], along links either way.
    #[default]
    Rows,
    /// By the nodes' own positions; the others are placed among them, with the ports outside and
    /// clockwise in the order of their nodes.
    Free,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub lines: Vec<Label>,
    pub look: Look,
    /// Where it stands, in the user's own units, with y growing upward.
    pub at: Option<Point>,
}

/// What a node stands for, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Look {
    /// A boxed label, as are `Start` and `DeadEnd`.
    State,
    Start,
    DeadEnd,
    /// A disc of this radius, with its label beside it.
    Vertex(f64),
    /// The same, filled with a colour.
    Disc(f64, Colour),
    /// A gadget inside a gadget.
    Part,
    /// The outer end of a port, and the direction from its one neighbour if the file gives one.
    Outside(Option<Point>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    pub label: String,
    /// The pens of the half at `from` and of the half at `to`.
    pub pens: [Pen; 2],
    /// Whether there is an arrowhead at `from`, and at `to`.
    pub heads: [bool; 2],
}
