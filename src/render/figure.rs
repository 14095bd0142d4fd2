//! What a picture shows, before any format is chosen.

use super::layout::Layout;
use crate::format::Error;
use crate::model::picture::{Colour, Drawing, DrawnGraph, Picture, Placement, Point, Shape, point};

/// Panels stand side by side up to this width.
const PAGE_WIDTH: f64 = 1300.0;
const GAP: f64 = 40.0;

pub(crate) struct Figure {
    pub title: String,
    pub panels: Vec<Panel>,
    /// Lines that explain the notation.
    pub legend: Vec<String>,
}

pub(crate) struct Panel {
    pub caption: String,
    pub drawing: Drawing,
}

/// A figure in which everything has its place.
pub(crate) struct Arrangement<'a> {
    pub(super) title: &'a str,
    pub(super) panels: Vec<PlacedPanel<'a>>,
    /// The captions and the legend.
    pub(super) words: Picture,
}

pub(super) struct PlacedPanel<'a> {
    pub picture: Picture,
    /// The graph that the picture shows, if it shows one.
    pub graph: Option<(&'a DrawnGraph, Layout)>,
}

impl Figure {
    /// Without its title, its captions and its legend.
    pub fn bare(mut self) -> Self {
        self.panels.iter_mut().for_each(|panel| panel.caption.clear());
        Self { title: String::new(), legend: Vec::new(), ..self }
    }

    /// The panels, laid out under their captions, and the legend below.
    pub fn arranged(&self) -> Result<Arrangement<'_>, Error> {
        let (mut panels, mut words) = (Vec::new(), Picture::default());
        let (mut corner, mut right, mut bottom) = (point(0.0, 0.0), 0.0_f64, 0.0_f64);
        let mut shared: Option<Layout> = None;
        for panel in &self.panels {
            let (mut picture, mut graph) = match &panel.drawing {
                Drawing::Picture(picture) => (picture.clone(), None),
                Drawing::Graph(graph) => {
                    let layout = match &mut shared {
                        _ if graph.placement == Placement::Rows => Layout::of(graph)?,
                        // The panels show one gadget, so it is laid out once.
                        Some(layout) => layout.clone(),
                        none => none.insert(Layout::of(graph)?).clone(),
                    };
                    (layout.draw(graph), Some((graph, layout)))
                }
            };
            let ((top_left, size), own) = (picture.bounds(), picture.0.len());
            if !panel.caption.is_empty() {
                let above = top_left + point(size.x / 2.0, -22.0);
                picture.add(Shape::text(above, &panel.caption, 15.0, Colour::INK));
            }
            let (top_left, size) = picture.bounds();
            if corner.x > 0.0 && corner.x + size.x > PAGE_WIDTH {
                corner = point(0.0, bottom + GAP);
            }
            picture.shift(corner - top_left);
            if let Some((_, layout)) = &mut graph {
                layout.shift(corner - top_left);
            }
            words.0.extend(picture.0.drain(own..));
            panels.push(PlacedPanel { picture, graph });
            (right, bottom) = (right.max(corner.x + size.x), bottom.max(corner.y + size.y));
            corner.x += size.x + GAP;
        }
        for (row, line) in self.legend.iter().enumerate() {
            let centre = point(right / 2.0, bottom + 26.0 + 17.0 * row as f64);
            words.add(Shape::text(centre, line, 12.0, Colour::GREY));
        }
        Ok(Arrangement { title: &self.title, panels, words })
    }
}

impl Arrangement<'_> {
    pub(super) fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.panels.iter().flat_map(|panel| &panel.picture.0).chain(&self.words.0)
    }

    /// The top left corner and the size.
    pub fn bounds(&self) -> (Point, Point) {
        Picture(self.shapes().cloned().collect()).bounds()
    }
}
