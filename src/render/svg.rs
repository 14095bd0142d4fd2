//! Pictures as SVG.

use super::figure::Arrangement;
use crate::format::one_line;
use crate::model::picture::{Colour, Label, Pen, Point, Shape, Term, along, arrowhead, point};

const MARGIN: f64 = 14.0;
const FONT: &str = r#"font-family="Helvetica, Arial, sans-serif" text-anchor="middle""#;

/// Text for an element or an attribute.
pub(super) fn escaped(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Rounds to a tenth of a pixel. Adding zero turns -0 into 0.
pub(super) fn short(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}

fn pair(at: &Point) -> String {
    format!("{},{}", short(at.x), short(at.y))
}

/// Writes a style, given as names and values, as attributes of an element.
pub(super) type Styler<'a> = dyn FnMut(&[(&str, String)]) -> String + 'a;

fn hex(colour: Colour) -> String {
    format!("#{:06x}", colour.0)
}

/// A style as plain attributes, without those that a shape inherits from its document.
fn spelled_out(style: &[(&str, String)]) -> String {
    let inherited =
        [("fill", hex(Colour::INK)), ("stroke-width", "1".into()), ("font-size", "16px".into())];
    let own = style.iter().filter(|&attribute| !inherited.contains(attribute));
    own.map(|(name, value)| format!(r#" {name}="{value}""#)).collect()
}

fn paint(fill: Option<Colour>, pen: Option<Pen>) -> Vec<(&'static str, String)> {
    let mut style = vec![("fill", fill.map_or("none".into(), hex))];
    if let Some(Pen { colour, width, dashed }) = pen {
        style.extend([("stroke", hex(colour)), ("stroke-width", short(width).to_string())]);
        style.extend(dashed.then(|| ("stroke-dasharray", "6 4".into())));
    }
    style
}

/// The corner and the size of a picture with its margin.
pub(super) fn view_box((corner, size): (Point, Point)) -> [f64; 4] {
    let [x, y] = [corner.x, corner.y].map(|edge| (edge - MARGIN).floor());
    let [width, height] = [size.x, size.y].map(|side| (side + 2.0 * MARGIN).ceil());
    [x, y, width, height]
}

/// The opening tag of a picture in a page, whose script gives it a size.
pub(super) fn inline(bounds: (Point, Point), title: &str) -> String {
    let [x, y, width, height] = view_box(bounds);
    format!(
        "<svg viewBox=\"{x} {y} {width} {height}\" {FONT} role=\"group\" aria-label=\"{title}\">"
    )
}

/// A rectangle to click on, which the page's style paints.
pub(super) fn patch(centre: Point, size: Point) -> String {
    let corner = centre - size * 0.5;
    let [x, y, w, h] = [corner.x, corner.y, size.x, size.y].map(short);
    format!(r#"<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="6"/>"#)
}

/// A curve to click on, which the page's style paints.
pub(super) fn track(curve: &[Point; 4]) -> String {
    let [a, b, c, d] = curve.each_ref().map(pair);
    format!(r#"<path d="M{a} C{b} {c} {d}"/>"#)
}

pub(crate) fn document(arranged: &Arrangement<'_>) -> String {
    let [x, y, width, height] = view_box(arranged.bounds());
    let title = match arranged.title {
        "" => String::new(),
        title => format!("<title>{}</title>\n", escaped(title)),
    };
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"{x} {y} {width} {height}\" fill=\"{}\" font-size=\"16px\" {FONT}>\n\
         {title}<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n",
        hex(Colour::INK)
    );
    text.extend(arranged.shapes().map(|drawn| shape(drawn, &mut spelled_out) + "\n"));
    text + "</svg>\n"
}

pub(super) fn shape(shape: &Shape, style: &mut Styler<'_>) -> String {
    match shape {
        Shape::Curve { points: [a, b, c, d], pen } if a == b && c == d => {
            format!(r#"<path d="M{} L{}"{}/>"#, pair(a), pair(d), style(&paint(None, Some(*pen))))
        }
        Shape::Curve { points, pen } => {
            let [a, b, c, d] = points.each_ref().map(pair);
            format!(r#"<path d="M{a} C{b} {c} {d}"{}/>"#, style(&paint(None, Some(*pen))))
        }
        &Shape::Arrow { mut points, pen } => {
            let (corners, end) = arrowhead(points[3], along(&points, 0.93), pen);
            points[3] = end;
            let head =
                Shape::Polygon { corners: corners.into(), fill: Some(pen.colour), pen: None };
            self::shape(&Shape::Curve { points, pen }, style) + &self::shape(&head, style)
        }
        Shape::Polygon { corners, fill, pen } => {
            let corners: Vec<_> = corners.iter().map(pair).collect();
            format!(r#"<polygon points="{}"{}/>"#, corners.join(" "), style(&paint(*fill, *pen)))
        }
        Shape::Circle { centre, radius, fill, pen } => {
            let [x, y, r] = [centre.x, centre.y, *radius].map(short);
            format!(r#"<circle cx="{x}" cy="{y}" r="{r}"{}/>"#, style(&paint(*fill, *pen)))
        }
        Shape::Rectangle { centre, size, rounding, fill, pen } => {
            let corner = *centre - *size * 0.5;
            let [x, y, w, h, r] = [corner.x, corner.y, size.x, size.y, *rounding].map(short);
            let rounded = if r == 0.0 { String::new() } else { format!(r#" rx="{r}""#) };
            format!(
                r#"<rect x="{x}" y="{y}" width="{w}" height="{h}"{rounded}{}/>"#,
                style(&paint(*fill, *pen))
            )
        }
        Shape::Text { centre, label, size, colour, .. } => {
            text(*centre, label, *size, *colour, style)
        }
    }
}

/// Each term is a text element of its own, so that its bar is centred over it in any font.
fn text(centre: Point, label: &Label, size: f64, colour: Colour, style: &mut Styler<'_>) -> String {
    let mut left = centre.x - label.width(size) / 2.0;
    let mut svg = String::new();
    for term in &label.0 {
        let width = term.width(size);
        let [x, y] = [left + width / 2.0, centre.y + 0.35 * size].map(short);
        let look = style(&[("font-size", format!("{}px", short(size))), ("fill", hex(colour))]);
        svg += &format!(r#"<text x="{x}" y="{y}"{look}>{}"#, escaped(&term.text));
        if !term.subscript.is_empty() {
            let [drop, small] = [0.22 * size, Term::SUBSCRIPT * size].map(short);
            svg += &format!(
                r#"<tspan dy="{drop}" font-size="{small}">{}</tspan>"#,
                escaped(&term.subscript)
            );
        }
        svg += "</text>";
        if term.barred {
            let [from, to] = [left, left + width].map(|x| pair(&point(x, centre.y - 0.6 * size)));
            let pen = Pen { colour, width: 1.0, dashed: false };
            svg += &format!(r#"<path d="M{from} L{to}"{}/>"#, style(&paint(None, Some(pen))));
        }
        left += width + Label::GAP * size;
    }
    svg
}
