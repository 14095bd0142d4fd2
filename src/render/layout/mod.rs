//! Turns a graph into shapes.
//!
//! A picture must have the same bytes on every machine, so a layout uses only arithmetic that all
//! round alike, and seeded random numbers.

pub(super) mod free;
mod labels;
mod rows;
mod spread;

use rustc_hash::FxHashMap;

use crate::format::Error;
use crate::model::picture::{
    Colour, DrawnGraph, Link, Look, Node, Pen, Picture, Placement, Point, Shape, along, pen, point,
};

const TEXT: f64 = 14.0;
const LINE: f64 = 21.0;
const SMALL_TEXT: f64 = 11.0;

/// Where the nodes, links and labels of a graph go. It can be reused to draw the same graph with
/// other colours and arrowheads.
pub(super) struct Layout {
    places: Vec<Point>,
    pub curves: Vec<[Point; 4]>,
    labels: labels::Labels,
}

impl Layout {
    pub fn of(graph: &DrawnGraph) -> Result<Self, Error> {
        let places = match graph.placement {
            Placement::Rows => rows::places(graph),
            Placement::Free => free::places(graph)?,
        };
        let curves = curves(graph, &places);
        Ok(Self { labels: labels::place(graph, &places, &curves), places, curves })
    }

    /// The middle and the size of a node.
    pub fn node_box(&self, graph: &DrawnGraph, node: usize) -> (Point, Point) {
        (self.places[node], size(&graph.nodes[node]))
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
        draw_node(&mut picture, node, self.places[id], self.labels.nodes[id]);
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

/// Where a ray from the middle of a node leaves it.
fn rim(node: &Node, centre: Point, towards: Point) -> Point {
    let (way, half) = ((towards - centre).unit(), size(node) * 0.5);
    centre
        + way
            * match node.look {
                Look::Vertex(radius) | Look::Disc(radius, _) => radius,
                _ => (half.x / way.x.abs().max(1e-9)).min(half.y / way.y.abs().max(1e-9)),
            }
}

/// A curve for each link. Links between the same two nodes bow apart.
fn curves(graph: &DrawnGraph, places: &[Point]) -> Vec<[Point; 4]> {
    let ends = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
    let mut parallel = FxHashMap::<_, (f64, f64)>::default();
    graph.links.iter().for_each(|link| parallel.entry(ends(link)).or_default().0 += 1.0);
    let curve = |link: &Link| {
        let (count, drawn) = parallel.get_mut(&ends(link)).expect("every link was counted");
        let (from, to) = (places[link.from], places[link.to]);
        let (tail, head) = (&graph.nodes[link.from], &graph.nodes[link.to]);
        let bow = (*drawn - (*count - 1.0) / 2.0) * if link.from < link.to { 30.0 } else { -30.0 };
        *drawn += 1.0;
        let [first, second] = if link.from == link.to {
            let reach = size(tail).x / 2.0 + 24.0 + 18.0 * *drawn;
            [from + point(reach, -0.2 * reach), from + point(0.2 * reach, -reach)]
        } else if graph.placement == Placement::Rows && *count == 1.0 {
            return rows::curve([from, to], [size(tail), size(head)]);
        } else {
            let aside = (to - from).unit().left() * bow;
            [1.0, 2.0].map(|third| from + (to - from) * (third / 3.0) + aside)
        };
        let (start, end) = (rim(tail, from, first), rim(head, to, second));
        match bow == 0.0 && link.from != link.to {
            true => straight(start, end),
            false => [start, first, second, end],
        }
    };
    graph.links.iter().map(curve).collect()
}

fn straight(from: Point, to: Point) -> [Point; 4] {
    [0.0, 1.0, 2.0, 3.0].map(|third| from + (to - from) * (third / 3.0))
}

fn draw_link(picture: &mut Picture, link: &Link, mut curve: [Point; 4]) {
    for (side, (tip, behind)) in
        [(0, 1), (3, 2)].into_iter().enumerate().filter(|&(side, _)| link.heads[side])
    {
        let Pen { colour, width, .. } = link.pens[side];
        let back = (curve[behind] - curve[tip]).unit() * (7.0 + 1.8 * width);
        let corners = [0.4, -0.4].map(|spread| curve[tip] + back + back.left() * spread);
        picture.add(Shape::Polygon {
            corners: vec![curve[tip], corners[0], corners[1]],
            fill: Some(colour),
            pen: None,
        });
        curve[tip] = curve[tip] + back * 0.9;
    }
    if link.pens[0] == link.pens[1] {
        return picture.add(Shape::Curve { points: curve, pen: link.pens[0] });
    }
    let [a, b, c, d] = curve;
    let middle = along(&curve, 0.5);
    let half = |a: Point, b: Point, c: Point| [a, (a + b) * 0.5, (a + b * 2.0 + c) * 0.25, middle];
    picture.add(Shape::Curve { points: half(a, b, c), pen: link.pens[0] });
    picture.add(Shape::Curve { points: half(d, c, b), pen: link.pens[1] });
}

/// `beside` is where the name of a vertex goes. Other nodes have their text inside them.
fn draw_node(picture: &mut Picture, node: &Node, centre: Point, beside: Point) {
    let boxed = |fill, line, width| Shape::Rectangle {
        centre,
        size: size(node),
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
        });
    }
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
