//! Turns a graph into shapes.
//!
//! A picture must have the same bytes on every machine, so a layout uses only arithmetic that all
//! round alike, and seeded random numbers.

mod curves;
mod free;
mod labels;
mod planar;
mod rows;
mod spread;

use rustc_hash::FxHashMap;

use crate::format::Error;
use crate::model::picture::{
    Colour, DrawnGraph, Link, Look, Node, Picture, Placement, Point, SMALL_TEXT, Shape, along,
    arrowhead, pen, point,
};

pub(super) const TEXT: f64 = 14.0;
const LINE: f64 = 21.0;

/// Where the nodes, links and labels of a graph go. It can be reused to draw the same graph with
/// other colours and arrowheads.
#[derive(Clone)]
pub(super) struct Layout {
    places: Vec<Point>,
    sizes: Vec<Point>,
    pub curves: Vec<[Point; 4]>,
    pub labels: labels::Labels,
}

impl Layout {
    pub fn of(graph: &DrawnGraph) -> Result<Self, Error> {
        let (places, sizes, curves) = match graph.placement {
            Placement::Rows => rows::layout(graph),
            Placement::Free => {
                let places = free::places(graph)?;
                let curves = curves::between(graph, &places);
                (places, graph.nodes.iter().map(size).collect(), curves)
            }
        };
        let labels = labels::place(graph, &places, &sizes, &curves);
        Ok(Self { places, sizes, curves, labels })
    }

    pub fn shift(&mut self, by: Point) {
        let labels = self.labels.links.iter_mut().chain(&mut self.labels.nodes);
        for place in self.places.iter_mut().chain(self.curves.iter_mut().flatten()).chain(labels) {
            *place = *place + by;
        }
    }

    /// The middle and the size of a node.
    pub fn node_box(&self, node: usize) -> (Point, Point) {
        (self.places[node], self.sizes[node])
    }

    pub fn draw(&self, graph: &DrawnGraph) -> Picture {
        let links = graph.links.iter().enumerate().map(|(id, link)| self.link(id, link));
        let nodes = graph.nodes.iter().enumerate().map(|(id, node)| self.node(id, node));
        Picture(links.chain([self.link_labels(graph)]).chain(nodes).flat_map(|it| it.0).collect())
    }

    /// `link` in the place of the link with this number, without its label.
    pub fn link(&self, id: usize, link: &Link) -> Picture {
        let mut picture = Picture::default();
        draw_link(&mut picture, link, self.curves[id]);
        picture
    }

    pub fn link_labels(&self, graph: &DrawnGraph) -> Picture {
        let mut picture = Picture::default();
        let labelled = graph.links.iter().zip(&self.labels.links);
        for (link, &centre) in labelled.filter(|(link, _)| !link.label.is_empty()) {
            if graph.placement == Placement::Rows {
                let (size, fill) = (labels::extent(&link.label), Some(Colour::WHITE));
                picture.add(Shape::Rectangle { centre, size, rounding: 4.0, fill, pen: None });
            }
            picture.add(Shape::text(centre, &link.label, TEXT, Colour::INK));
        }
        picture
    }

    /// `node` in the place of the node with this number.
    pub fn node(&self, id: usize, node: &Node) -> Picture {
        let mut picture = Picture::default();
        let size = if node.look == Look::Part { size(node) } else { self.sizes[id] };
        draw_node(&mut picture, node, (self.places[id], size), self.labels.nodes[id]);
        picture
    }
}

/// The width and height that links keep out of.
fn size(node: &Node) -> Point {
    let width = node.lines.iter().map(|line| line.width(TEXT)).fold(0.0, f64::max);
    match node.look {
        Look::Vertex(radius) | Look::Disc(radius, _) => point(2.0 * radius, 2.0 * radius),
        Look::Outside(_) => point(width + 10.0, LINE),
        _ => point(width + 20.0, LINE * node.lines.len().max(1) as f64 + 10.0),
    }
}

fn straight(from: Point, to: Point) -> [Point; 4] {
    [0.0, 1.0, 2.0, 3.0].map(|third| from + (to - from) * (third / 3.0))
}

fn draw_link(picture: &mut Picture, link: &Link, mut curve: [Point; 4]) {
    for (side, (tip, behind)) in
        [(0, 1), (3, 2)].into_iter().enumerate().filter(|&(side, _)| link.heads[side])
    {
        let (corners, end) = arrowhead(curve[tip], curve[behind], link.pens[side]);
        let fill = Some(link.pens[side].colour);
        picture.add(Shape::Polygon { corners: corners.into(), fill, pen: None });
        curve[tip] = end;
    }
    if link.pens[0] == link.pens[1] {
        return picture.add(Shape::Curve { points: curve, pen: link.pens[0] });
    }
    for (points, pen) in halves(curve).into_iter().zip(link.pens) {
        picture.add(Shape::Curve { points, pen });
    }
}

/// The two halves of a curve, each from its end to the middle.
pub(super) fn halves(curve: [Point; 4]) -> [[Point; 4]; 2] {
    let ([a, b, c, d], middle) = (curve, along(&curve, 0.5));
    let half = |a: Point, b: Point, c: Point| [a, (a + b) * 0.5, (a + b * 2.0 + c) * 0.25, middle];
    [half(a, b, c), half(d, c, b)]
}

/// `beside` is where the name of a vertex goes. Other nodes have their text inside them.
fn draw_node(picture: &mut Picture, node: &Node, (centre, size): (Point, Point), beside: Point) {
    let boxed = |fill, line, width| Shape::Rectangle {
        centre,
        size,
        rounding: 7.0,
        fill: Some(fill),
        pen: Some(pen(line, width)),
    };
    match node.look {
        Look::State => picture.add(boxed(Colour::WHITE, Colour::INK, 1.0)),
        Look::Start => picture.add(boxed(Colour::PALE_BLUE, Colour::BLUE, 2.0)),
        Look::DeadEnd => picture.add(boxed(Colour::PALE_RED, Colour::RED, 2.0)),
        Look::Part => picture.add(boxed(Colour::PALE, Colour::INK, 1.4)),
        Look::Outside(_) => {}
        Look::Vertex(radius) | Look::Disc(radius, _) => {
            picture.add(Shape::Circle {
                centre,
                radius,
                fill: Some(if let Look::Disc(_, fill) = node.look { fill } else { Colour::PALE }),
                pen: Some(pen(Colour::INK, 1.4)),
            });
            for label in &node.lines {
                picture.add(Shape::Text {
                    centre: beside,
                    label: label.clone(),
                    size: SMALL_TEXT,
                    colour: Colour::GREY,
                    is_name: false,
                });
            }
            return;
        }
    }
    for (row, label) in node.lines.iter().enumerate() {
        let down = LINE * (row as f64 - (node.lines.len() - 1) as f64 / 2.0);
        picture.add(Shape::Text {
            centre: centre + point(0.0, down),
            label: label.clone(),
            size: TEXT,
            colour: Colour::INK,
            is_name: row == 0 && matches!(node.look, Look::Part | Look::Outside(_)),
        });
    }
}

/// For each link, its place among the links between the same two nodes, and their number.
fn ranks(graph: &DrawnGraph) -> Vec<(f64, f64)> {
    let ends = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
    let mut counts = FxHashMap::<_, f64>::default();
    let rank = |link| {
        let count = counts.entry(ends(link)).or_default();
        *count += 1.0;
        *count - 1.0
    };
    let ranks: Vec<_> = graph.links.iter().map(rank).collect();
    ranks.into_iter().zip(&graph.links).map(|(rank, link)| (rank, counts[&ends(link)])).collect()
}

/// For each node, the other ends of its links.
fn neighbours(graph: &DrawnGraph) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); graph.nodes.len()];
    for link in graph.links.iter().filter(|link| link.from != link.to) {
        neighbours[link.from].push(link.to);
        neighbours[link.to].push(link.from);
    }
    neighbours
}

/// The fewest steps from any of `roots` to each node.
fn distances(next: &[Vec<usize>], roots: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
    let mut distances = vec![None; next.len()];
    let mut queue: std::collections::VecDeque<_> =
        roots.into_iter().map(|root| (root, 0)).collect();
    while let Some((node, distance)) = queue.pop_front() {
        if distances[node].is_none() {
            distances[node] = Some(distance);
            queue.extend(next[node].iter().map(|&other| (other, distance + 1)));
        }
    }
    distances
}
