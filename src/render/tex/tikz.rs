//! A TikZ picture whose colours and styles are defined once, at its top.

use super::text::line;
use crate::format::Labels;
use crate::model::picture::{Colour, Pen, Point, Shape, point};
use crate::render::layout::TEXT;
use crate::render::svg::short;

const COLOURS: [(Colour, &str); 8] = [
    (Colour::INK, "black"),
    (Colour::GREY, "grey"),
    (Colour::PALE, "pale"),
    (Colour::WHITE, "white"),
    (Colour::RED, "red"),
    (Colour::PALE_RED, "pink"),
    (Colour::BLUE, "blue"),
    (Colour::PALE_BLUE, "azure"),
];

pub(super) struct Tikz {
    /// The factor on all lengths, which is below 1 only for a picture that TeX could not hold.
    shrink: f64,
    colours: Vec<Colour>,
    /// The kind, the options and the name of each style. Styles of one kind are numbered.
    styles: Vec<(String, String, String)>,
    pub body: String,
}

/// A number of pixels as a length. Ordinary text is one em high, so a picture follows its paper's font.
pub(super) fn ems(pixels: f64) -> String {
    format!("{:.2}em", pixels / TEXT)
}

/// A place or an offset in the picture's own units.
pub(super) fn pair(place: Point) -> String {
    format!("({},{})", short(place.x), short(place.y))
}

fn colour_name(colour: Colour) -> String {
    let known = COLOURS.iter().find(|known| known.0 == colour);
    known.map_or_else(|| format!("{:06x}", colour.0), |known| known.1.into())
}

impl Tikz {
    pub fn new(shrink: f64) -> Self {
        Self { shrink, colours: Vec::new(), styles: Vec::new(), body: String::new() }
    }

    pub fn finish(self) -> String {
        let unit = format!("{:.4}em", 1.0 / TEXT);
        let mut tex = format!(
            "\\begin{{tikzpicture}}[x={unit}, y=-{unit}, >=latex, \
             every node/.style={{inner sep=0pt, scale={:.3}}}]\n",
            self.shrink
        );
        for &colour in &self.colours {
            let name = colour_name(colour);
            tex += &format!("\\definecolor{{fig-{name}}}{{HTML}}{{{:06X}}}\n", colour.0);
        }
        tex += "\\tikzset{\n";
        for (_, options, name) in &self.styles {
            tex += &format!("  {name}/.style={{{options}}},\n");
        }
        tex + "}\n" + &self.body + "\\end{tikzpicture}"
    }

    pub fn at(&self, place: Point) -> String {
        pair(place * self.shrink)
    }

    /// What joins the two ends of a curve in a path.
    pub fn join(&self, [a, b, c, d]: [Point; 4]) -> String {
        let across = (d - a).unit().left();
        let is_on_line = |it: Point| ((it - a).x * across.x + (it - a).y * across.y).abs() < 0.05;
        match is_on_line(b) && is_on_line(c) {
            true => "--".into(),
            false => format!(".. controls {} and {} ..", self.at(b), self.at(c)),
        }
    }

    fn colour(&mut self, colour: Colour) -> String {
        if !self.colours.contains(&colour) {
            self.colours.push(colour);
        }
        format!("fig-{}", colour_name(colour))
    }

    /// The name of the style with these options.
    pub fn style(&mut self, kind: &str, options: String) -> String {
        let alike = || self.styles.iter().filter(|style| style.0 == kind);
        if let Some((.., name)) = alike().find(|style| style.1 == options) {
            return name.clone();
        }
        let name = match alike().count() {
            0 => kind.to_owned(),
            earlier => format!("{kind} {}", earlier + 1),
        };
        self.styles.push((kind.to_owned(), options, name.clone()));
        name
    }

    pub fn paint(&mut self, fill: Option<Colour>, pen: Option<Pen>) -> Vec<String> {
        let mut options = Vec::from_iter(fill.map(|fill| format!("fill={}", self.colour(fill))));
        if let Some(Pen { colour, width, dashed }) = pen {
            let (colour, width) = (self.colour(colour), ems(width * self.shrink));
            options.push(format!("draw={colour}, line width={width}"));
            options.extend(dashed.then(|| "dashed".into()));
        }
        options
    }

    pub fn line_style(&mut self, pen: Pen) -> String {
        let options = self.paint(None, Some(pen)).join(", ");
        let dashed = if pen.dashed { "dashed " } else { "" };
        self.style(&format!("{dashed}{} line", colour_name(pen.colour)), options)
    }

    pub fn text_options(&mut self, size: f64, colour: Colour) -> String {
        let scale =
            if size == TEXT { String::new() } else { format!(", scale={:.2}", size / TEXT) };
        format!("text={}{scale}", self.colour(colour))
    }

    fn area_style(&mut self, fill: Option<Colour>, pen: Option<Pen>, rounding: f64) -> String {
        let mut options = self.paint(fill, pen);
        let corners = format!("rounded corners={}", ems(rounding * self.shrink));
        options.extend((rounding > 0.0).then_some(corners));
        let kind = fill.map_or("outline".into(), |fill| format!("{} area", colour_name(fill)));
        self.style(&kind, options.join(", "))
    }

    pub fn add_shape(&mut self, shape: &Shape, labels: &Labels) {
        let (style, path) = match *shape {
            Shape::Curve { points, pen } | Shape::Arrow { points, pen } => {
                let head = if matches!(shape, Shape::Arrow { .. }) { ", ->" } else { "" };
                let (from, to) = (self.at(points[0]), self.at(points[3]));
                (self.line_style(pen) + head, format!("{from} {} {to}", self.join(points)))
            }
            Shape::Polygon { ref corners, fill, pen } => {
                let sides: String = corners.iter().map(|&place| self.at(place) + " -- ").collect();
                (self.area_style(fill, pen, 0.0), sides + "cycle")
            }
            Shape::Circle { centre, radius, fill, pen } => {
                let path =
                    format!("{} circle[radius={}]", self.at(centre), ems(radius * self.shrink));
                (self.area_style(fill, pen, 0.0), path)
            }
            Shape::Rectangle { centre, size, rounding, fill, pen } => {
                let [from, to] = [-0.5, 0.5].map(|side| self.at(centre + size * side));
                (self.area_style(fill, pen, rounding), format!("{from} rectangle {to}"))
            }
            Shape::Text { centre, ref label, size, colour, .. } => {
                let options = format!("anchor=base, {}", self.text_options(size, colour));
                let style = self.style(&format!("{} text", colour_name(colour)), options);
                let base = self.at(centre + point(0.0, 0.3 * size));
                self.body += &format!("\\node[{style}] at {base} {{{}}};\n", line(label, labels));
                return;
            }
        };
        self.body += &format!("\\path[{style}] {path};\n");
    }
}
