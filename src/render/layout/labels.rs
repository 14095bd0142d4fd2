//! Puts each label where it overlaps the fewest nodes, links and other labels.

use rustc_hash::FxHashMap;

use super::{SMALL_TEXT, TEXT};
use crate::model::picture::{DrawnGraph, Label, Link, Look, Placement, Point, along, point};

/// The side of a cell of the grid, and the distance between the samples of a link, in pixels.
const CELL: f64 = 48.0;
const STEP: f64 = 5.0;
/// With more links than this, labels avoid only nodes and each other.
const MOST_SAMPLED: usize = 3_000;
const MOST_SAMPLES: f64 = 120.0;
/// Text can still be read across a line, but not across other text, so that costs this much more.
const LABEL_WEIGHT: f64 = 8.0;
/// Two labels on one line would be read as one word if they were closer than this.
const LABEL_GAP: f64 = 6.0;

/// The middle of each link's label, and of each vertex's.
#[derive(Clone)]
pub(in crate::render) struct Labels {
    pub links: Vec<Point>,
    pub nodes: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Node,
    Link(usize),
    Label(usize),
}

/// A rectangle that labels should keep out of.
#[derive(Clone, Copy)]
struct Obstacle {
    centre: Point,
    size: Point,
    owner: Owner,
}

impl Obstacle {
    fn cells(self) -> impl Iterator<Item = (i64, i64)> {
        let cell = |p: Point| ((p.x / CELL).floor() as i64, (p.y / CELL).floor() as i64);
        let (low, high) =
            (cell(self.centre - self.size * 0.5), cell(self.centre + self.size * 0.5));
        (low.0..=high.0).flat_map(move |x| (low.1..=high.1).map(move |y| (x, y)))
    }

    fn overlap(self, other: Self) -> f64 {
        let (reach, apart) = ((self.size + other.size) * 0.5, self.centre - other.centre);
        let x = (reach.x - apart.x.abs()).clamp(0.0, self.size.x.min(other.size.x));
        x * (reach.y - apart.y.abs()).clamp(0.0, self.size.y.min(other.size.y))
    }
}

/// The obstacles that touch each cell of a square grid.
#[derive(Default)]
struct SpatialIndex(FxHashMap<(i64, i64), Vec<Obstacle>>);

impl SpatialIndex {
    fn add(&mut self, obstacle: Obstacle) {
        obstacle.cells().for_each(|cell| self.0.entry(cell).or_default().push(obstacle));
    }

    fn remove(&mut self, obstacle: Obstacle) {
        for cell in obstacle.cells() {
            self.0.entry(cell).or_default().retain(|other| other.owner != obstacle.owner);
        }
    }

    /// The weighted area of obstacles under `obstacle`, apart from those of `spared`.
    fn covered(&self, obstacle: Obstacle, spared: Option<Owner>) -> f64 {
        let near = obstacle.cells().filter_map(|cell| self.0.get(&cell)).flatten();
        let cost = |&other: &Obstacle| match other.owner {
            Owner::Label(_) => {
                let size = other.size + point(2.0 * LABEL_GAP, 0.0);
                LABEL_WEIGHT * obstacle.overlap(Obstacle { size, ..other })
            }
            Owner::Node | Owner::Link(_) => obstacle.overlap(other),
        };
        near.filter(|other| Some(other.owner) != spared).map(cost).sum()
    }
}

/// The size of a label, and the places that it may take, the best first.
struct Candidates {
    size: Point,
    places: Vec<Point>,
    /// The link that it is written across.
    across: Option<Owner>,
}

pub(super) fn extent(label: &str) -> Point {
    point(Label::from(label).width(TEXT) + 4.0, 16.0)
}

/// The middle of a box of this size that lies `gap` away from `from`, in the direction `way`.
fn beside(from: Point, way: Point, size: Point, gap: f64) -> Point {
    from + way * (gap + (way.x.abs() * size.x + way.y.abs() * size.y) / 2.0)
}

fn of_link(id: usize, link: &Link, curve: &[Point; 4], placement: Placement) -> Candidates {
    let size = extent(&link.label);
    let shares: &[f64] = match placement {
        _ if link.label.is_empty() => &[],
        Placement::Rows if curve[0].y == curve[3].y => &[0.5, 0.4, 0.6, 0.3, 0.7],
        Placement::Rows if !link.heads[0] => &[0.3, 0.22, 0.4, 0.5, 0.6, 0.7],
        _ => &[0.5, 0.4, 0.6, 0.3, 0.7],
    };
    let mut places = Vec::new();
    for &share in shares {
        let on = along(curve, share);
        let aside = (along(curve, share + 0.01) - on).unit().left();
        let up = if aside.y > 0.0 || (aside.y == 0.0 && aside.x < 0.0) { -1.0 } else { 1.0 };
        match placement {
            Placement::Rows => places.push(on),
            Placement::Free => {
                places.extend([up, -up].map(|side| beside(on, aside * side, size, 4.0)))
            }
        }
    }
    Candidates { size, places, across: (placement == Placement::Rows).then_some(Owner::Link(id)) }
}

fn of_vertex(lines: &[Label], centre: Point, radius: f64) -> Candidates {
    let width = lines.iter().map(|line| line.width(SMALL_TEXT)).fold(0.0, f64::max);
    let size = point(width + 2.0, SMALL_TEXT + 2.0);
    let ways = [(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)];
    let ways = ways.map(|(x, y)| point(x.into(), y.into()));
    // A corner or a side of the label faces the vertex, however long the name is.
    let place = |way: Point, gap: f64| {
        centre + way.unit() * (radius + gap) + point(way.x * size.x, way.y * size.y) * 0.5
    };
    let places = [2.0, 10.0].into_iter().flat_map(|gap| ways.map(|way| place(way, gap)));
    Candidates { size, places: places.collect(), across: None }
}

pub(super) fn place(
    graph: &DrawnGraph,
    places: &[Point],
    sizes: &[Point],
    curves: &[[Point; 4]],
) -> Labels {
    let mut index = SpatialIndex::default();
    for (&size, &centre) in sizes.iter().zip(places) {
        index.add(Obstacle { centre, size, owner: Owner::Node });
    }
    for (id, curve) in curves.iter().enumerate().filter(|_| curves.len() <= MOST_SAMPLED) {
        let length: f64 = curve.windows(2).map(|leg| (leg[1] - leg[0]).length()).sum();
        let samples = (length / STEP).ceil().clamp(1.0, MOST_SAMPLES);
        for share in (0..=samples as u32).map(|sample| f64::from(sample) / samples) {
            // A layout is reused with other arrowheads, so both ends keep room for one.
            let side = if share.min(1.0 - share) * length < 14.0 { 8.0 } else { 4.0 };
            let (centre, size) = (along(curve, share), point(side, side));
            index.add(Obstacle { centre, size, owner: Owner::Link(id) });
        }
    }
    let links = graph.links.iter().zip(curves).enumerate();
    let mut candidates: Vec<_> =
        links.map(|(id, (link, curve))| of_link(id, link, curve, graph.placement)).collect();
    candidates.extend(graph.nodes.iter().zip(places).map(|(node, &centre)| match node.look {
        Look::Vertex(radius) | Look::Disc(radius, _) => of_vertex(&node.lines, centre, radius),
        _ => Candidates { size: Point::default(), places: Vec::new(), across: None },
    }));

    // The first round places each label among the earlier ones. Later rounds move it among all.
    let mut chosen = vec![Point::default(); candidates.len()];
    for _ in 0..if curves.len() <= MOST_SAMPLED { 3 } else { 1 } {
        for (id, label) in
            candidates.iter().enumerate().filter(|(_, label)| !label.places.is_empty())
        {
            let obstacle = |centre| Obstacle { centre, size: label.size, owner: Owner::Label(id) };
            index.remove(obstacle(chosen[id]));
            let mut least = f64::INFINITY;
            for (rank, &centre) in label.places.iter().enumerate() {
                let cost = index.covered(obstacle(centre), label.across) + 0.5 * rank as f64;
                if cost < least {
                    (least, chosen[id]) = (cost, centre);
                }
                if least <= 0.5 * rank as f64 {
                    break;
                }
            }
            index.add(obstacle(chosen[id]));
        }
    }
    let nodes = chosen.split_off(graph.links.len());
    Labels { links: chosen, nodes }
}
