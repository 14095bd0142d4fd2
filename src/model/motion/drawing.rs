//! Pictures of motion-planning gadgets: a table as a box for each state, and a network as a graph.

use super::compiled::{agent_at, variable_of};
use super::{CompiledNetwork, MotionTable, TablePicture, Transition};
use crate::model::picture::{
    Colour, DrawnGraph, Label, Link, Look, Node, Pen, Picture, Placement, Point, Shape, along, pen,
    point,
};
use crate::model::scene::ConditionalGraph;

const ROW_WIDTH: f64 = 1100.0;
const TEXT: f64 = 13.0;

/// The graph's nodes are the ports, then the parts with their states, and then the network's nodes.
/// The agent's node is large, and the links that meet it are blue.
pub(super) fn network(CompiledNetwork { flat, tables, .. }: &CompiledNetwork) -> ConditionalGraph {
    let node = |lines: &[&str], look| {
        let lines = lines.iter().filter(|line| !line.is_empty());
        Node { lines: lines.map(|&line| line.into()).collect(), look, at: None }
    };
    let part = |part: usize, state: &str| node(&[&flat.parts[part].name, state], Look::Part);
    let ports = flat.port_names.iter().map(|name| node(&[name.as_str()], Look::Outside(None)));
    let parts = tables.iter().enumerate().map(|(number, (table, _))| {
        part(number, table.states.iter().max_by_key(|name| name.len()).map_or("", |name| name))
    });
    let junctions = flat.nodes.iter().map(|_| node(&[], Look::Vertex(3.0)));
    let first_junction = flat.ports.len() + flat.parts.len();
    let link = |from: usize, to: u32, label: &str| Link {
        from,
        to: first_junction + to as usize,
        label: label.to_owned(),
        pens: [pen(Colour::GREY, 1.2); 2],
        heads: [false; 2],
    };
    let mut links: Vec<_> =
        flat.ports.iter().enumerate().map(|(port, &to)| link(port, to, "")).collect();
    for (from, part) in (flat.ports.len()..).zip(&flat.parts) {
        links.extend(
            part.nodes.iter().zip(&part.gadget.ports).map(|(&to, port)| link(from, to, port)),
        );
    }
    let nodes = ports.chain(parts).chain(junctions).collect();
    let mut graph = ConditionalGraph::new(DrawnGraph { nodes, links, placement: Placement::Free });
    for (number, (table, _)) in tables.iter().enumerate() {
        let case =
            |(state, name): (u32, &String)| (variable_of(number).is(state), part(number, name));
        graph.nodes[flat.ports.len() + number] = (0..).zip(&table.states).map(case).collect();
    }
    for (junction, cases) in (0..).zip(&mut graph.nodes[first_junction..]) {
        let [large, small] = [9.0, 3.0].map(|radius| node(&[], Look::Vertex(radius)));
        *cases = vec![(agent_at(junction), large), (agent_at(junction).negated(), small)];
    }
    for (link, cases) in graph.base.links.iter().zip(&mut graph.links) {
        let is_there = agent_at((link.to - first_junction) as u32);
        let blue = Link { pens: [pen(Colour::BLUE, 3.0); 2], ..link.clone() };
        *cases = vec![(is_there.clone(), blue), (is_there.negated(), link.clone())];
    }
    graph
}

/// The box of each state, all in the same place.
pub(super) fn one_box(table: &MotionTable) -> TablePicture {
    let centre = Point::default();
    let shapes = (0..table.states.len() as u32).flat_map(|state| {
        state_box(table, state, centre, false).0.into_iter().map(move |shape| (vec![state], shape))
    });
    let ports = port_places(table.ports.len(), centre, half_side(table));
    TablePicture { shapes: shapes.collect(), ports: ports.into_iter().map(|it| it.0).collect() }
}

fn half_side(table: &MotionTable) -> f64 {
    50.0 + 7.0 * table.ports.len() as f64
}

fn width(name: &str) -> f64 {
    Label::from(name).width(TEXT)
}

/// A box for each state, in rows. Also the centre and the size of each box.
pub(crate) fn boxes(table: &MotionTable, start: u32) -> (Picture, Vec<(Point, Point)>) {
    let half = half_side(table);
    let margin = table.ports.iter().map(|name| width(name)).fold(0.0, f64::max) + 30.0;
    let pitch = point(2.0 * (half + margin), 2.0 * half + 94.0);
    let per_row = ((ROW_WIDTH / pitch.x) as u32).max(1);
    let (mut picture, mut places) = (Picture::default(), Vec::new());
    for state in 0..table.states.len() as u32 {
        let centre =
            point(pitch.x * f64::from(state % per_row), pitch.y * f64::from(state / per_row));
        picture.0.extend(state_box(table, state, centre, state == start).0);
        places.push((centre, point(2.0 * half, 2.0 * half)));
    }
    (picture, places)
}

/// A box with the ports clockwise round it, and an arrow for each traversal of `state`, which is marked
/// with its next states.
fn state_box(table: &MotionTable, state: u32, centre: Point, is_start: bool) -> Picture {
    let (mut picture, half) = (Picture::default(), half_side(table));
    let (fill, line) = match is_start {
        true => (Colour::PALE_BLUE, Colour::BLUE),
        false => (Colour::WHITE, Colour::INK),
    };
    picture.add(Shape::Rectangle {
        centre,
        size: point(2.0 * half, 2.0 * half),
        rounding: 6.0,
        fill: Some(fill),
        pen: Some(Pen { dashed: !table.accepting[state as usize], ..pen(line, 1.5) }),
    });
    let name = &table.states[state as usize];
    picture.add(Shape::text(centre + point(0.0, half + 42.0), name, 15.0, Colour::BLUE));
    let ports = port_places(table.ports.len(), centre, half);
    let (transitions, mut marks) = (&table.transitions[table.leaving(state)], Vec::new());
    for alike in transitions.chunk_by(|a, b| a.traversal() == b.traversal()) {
        let Transition { entrance, exit, .. } = alike[0];
        let is_two_way = transitions.iter().any(|it| (it.exit, it.entrance) == (entrance, exit));
        let curve = arrow(ports[entrance as usize], ports[exit as usize], is_two_way);
        picture.add(Shape::Arrow { points: curve, pen: pen(Colour::INK, 1.3) });
        let next: Vec<_> = alike.iter().map(|it| table.states[it.to as usize].as_str()).collect();
        marks.push((curve, entrance == exit, next.join(", ")));
    }
    add_marks(&mut picture, &marks, fill);
    for (&(at, inward), name) in ports.iter().zip(&table.ports) {
        picture.add(Shape::Circle { centre: at, radius: 3.5, fill: Some(Colour::INK), pen: None });
        // The gap leaves room for the agent, which a page draws on the port.
        let away = point(inward.x * (width(name) / 2.0 + 18.0), inward.y * 23.0);
        picture.add(Shape::text(at - away, name, TEXT, Colour::INK));
    }
    picture
}

/// Each port's place on the box, and the direction into the box. The first port is the upper one on
/// the left. Up to four stand on the left and the right, so that tunnels run across.
fn port_places(ports: usize, centre: Point, half: f64) -> Vec<(Point, Point)> {
    let [left, right] = [1.0, -1.0].map(|x| point(x, 0.0));
    let [top, bottom] = [1.0, -1.0].map(|y| point(0.0, y));
    let upright = if ports > 6 { ports / 4 } else { 0 };
    let on_right = (ports - 2 * upright) / 2;
    let sides = [
        (left, ports - 2 * upright - on_right),
        (top, upright),
        (right, on_right),
        (bottom, upright),
    ];
    let mut places = Vec::new();
    for (inward, count) in sides {
        places.extend((0..count).map(|at| {
            let along = (2 * at + 1) as f64 / count as f64 - 1.0;
            (centre - inward * half + inward.left() * (along * half * 0.9), inward)
        }));
    }
    places.rotate_left(sides[0].1.saturating_sub(1));
    places
}

/// The curve of a traversal. The two ways through a tunnel each keep to their right.
fn arrow(
    (from, inward): (Point, Point),
    (to, back): (Point, Point),
    is_two_way: bool,
) -> [Point; 4] {
    let [start, end] = [from + inward * 5.0, to + back * 5.0];
    if from == to {
        // A loop leans to one side, since a tunnel from the same port runs straight ahead.
        let towards = |ahead: f64, aside: f64| from + inward * ahead + inward.left() * aside;
        return [start, towards(14.0, 48.0), towards(50.0, 22.0), end];
    }
    let reach = (to - from).length() * if inward == back { 0.6 } else { 0.35 };
    let aside = (to - from).unit().left() * if is_two_way { -15.0 } else { 0.0 };
    [start, from + inward * reach + aside, to + back * reach + aside, end]
}

/// Puts each text on its curve, where it is farthest from the other curves and the earlier texts.
fn add_marks(picture: &mut Picture, marks: &[([Point; 4], bool, String)], fill: Colour) {
    let mut taken: Vec<Point> = Vec::new();
    for (curve, is_loop, text) in marks {
        let others = marks.iter().filter(|other| other.0 != *curve);
        let others =
            others.flat_map(|other| (1..16).map(|at| along(&other.0, f64::from(at) / 16.0)));
        let obstacles: Vec<_> =
            others.map(|at| (at, 1.0)).chain(taken.iter().map(|&at| (at, 0.5))).collect();
        let room = |at: &Point| {
            let distances =
                obstacles.iter().map(|&(other, weight)| (*at - other).length() * weight);
            distances.fold(14.0, f64::min)
        };
        // Of equally good places, the last is taken.
        let shares: &[f64] = if *is_loop { &[0.5] } else { &[0.2, 0.76, 0.3, 0.68, 0.4, 0.6, 0.5] };
        let places = shares.iter().map(|&share| along(curve, share));
        let centre = places.max_by(|a, b| room(a).total_cmp(&room(b))).expect("there are places");
        let size = point(Label::from(text.as_str()).width(12.0) + 5.0, 14.0);
        picture.add(Shape::Rectangle { centre, size, rounding: 4.0, fill: Some(fill), pen: None });
        picture.add(Shape::text(centre, text, 12.0, Colour::BLUE));
        taken.push(centre);
    }
}
