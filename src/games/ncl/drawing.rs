//! A constraint graph's picture: thin red and thick blue edges, with each part as one box.

use super::format::Blueprint;
use super::graph::FlatGraph;
use super::orient::{Legality, legality};
use crate::model::bits;
use crate::model::condition::Condition;
use crate::model::constraint_graph::{ConstraintGraph, End};
use crate::model::moves::Move;
use crate::model::picture::{Colour, DrawnGraph, Link, Look, Node, Placement, pen};
use crate::model::scene::{
    Area, ConditionalDrawing, ConditionalGraph, ConditionalHandle, Handle, SystemScene, SystemView,
};

/// The parts of a larger graph cannot be opened, since their views would make its page too large.
const MAX_EDGES_TO_OPEN: usize = 20_000;
/// Finding the edges that may begin either way takes one search for each.
const MAX_EDGES_TO_TRY: usize = 2_000;

/// The gadget's own file or that of a part, and its place in the flat graph.
pub(super) struct Level<'a> {
    blueprint: &'a Blueprint,
    /// The names of the parts that hold it, each followed by a dot.
    prefix: String,
    /// For each of its edges, the flat edge, and whether the sides of the two are swapped.
    edges: Vec<(usize, bool)>,
}

impl<'a> Level<'a> {
    pub fn outermost(blueprint: &'a Blueprint) -> Self {
        let edges = (0..blueprint.edges.len()).map(|edge| (edge, false)).collect();
        Self { blueprint, prefix: String::new(), edges }
    }

    fn of_part(blueprint: &'a Blueprint, prefix: String, graph: &FlatGraph) -> Self {
        let edges = blueprint.edges.iter().map(|edge| {
            let named = graph.edge(&format!("{prefix}{}", edge.name.text));
            let named = named.expect("the flat graph has every edge of a part");
            (named.edge, named.inward == Some(true))
        });
        Self { blueprint, edges: edges.collect(), prefix }
    }
}

/// The graph as written, with no directions. Link `i` is edge `i` of the level.
fn outline(Level { blueprint, edges, .. }: &Level<'_>, graph: &FlatGraph) -> DrawnGraph {
    let mut nodes = Vec::new();
    for vertex in &blueprint.vertices {
        nodes.push(Node {
            lines: vec![vertex.name.text.as_str().into()],
            look: match (&vertex.part, vertex.ends.len()) {
                (Some(_), _) => Look::Part,
                (None, 2) => Look::Vertex(5.0),
                (None, _) => Look::Vertex(9.0),
            },
            at: vertex.at,
        });
    }
    let mut outside = vec![0; blueprint.edges.len()];
    for &port in &blueprint.ports {
        let edge = &blueprint.edges[port];
        outside[port] = nodes.len();
        nodes.push(Node {
            lines: vec![edge.name.text.as_str().into()],
            look: Look::Outside(edge.side.map(|side| side.step())),
            at: None,
        });
    }
    let pen_at = |end: Option<End>| match end {
        Some(End { weight: 1, .. }) => pen(Colour::RED, 1.6),
        _ => pen(Colour::BLUE, 4.0),
    };
    let links = blueprint.edges.iter().zip(edges).zip(outside);
    let links = links.map(|((edge, &(flat, is_swapped)), outside)| {
        let [near, far] = [is_swapped, !is_swapped].map(|side| graph.edges[flat].end(side));
        Link {
            from: edge.ends[0],
            to: edge.ends.get(1).copied().unwrap_or(outside),
            label: if edge.ends.len() == 2 { edge.name.text.clone() } else { String::new() },
            pens: [pen_at(near), pen_at(far.or(near))],
            heads: [false; 2],
        }
    });
    DrawnGraph { nodes, links: links.collect(), placement: Placement::Free }
}

/// The outline in one initial state of `start`. An edge that may also begin the other way is dashed.
pub(super) fn directed(
    blueprint: &Blueprint,
    graph: &FlatGraph,
    constraints: &ConstraintGraph,
    start: usize,
) -> DrawnGraph {
    let mut drawn = outline(&Level::outermost(blueprint), graph);
    let mut sides = constraints.starts[start].clone();
    let Legality::Legal(state) = legality(constraints, &sides) else {
        unreachable!("a start was found to have a legal state when it was read");
    };
    for (edge, link) in drawn.links.iter_mut().enumerate() {
        let side = bits::get(&state, edge);
        link.heads = [!side, side];
        if sides[edge].is_none() && sides.len() <= MAX_EDGES_TO_TRY {
            sides[edge] = Some(!side);
            let either_way = matches!(legality(constraints, &sides), Legality::Legal(_));
            link.pens.iter_mut().for_each(|pen| pen.dashed = either_way);
            sides[edge] = None;
        }
    }
    drawn
}

/// The outline in any state. An edge that has used its one move is pale, and the box of a part has
/// the moves of the edges inside it.
pub(super) fn view(
    level: &Level<'_>,
    graph: &FlatGraph,
    constraints: &ConstraintGraph,
) -> SystemView {
    let (mut drawn, mut handles) = (ConditionalGraph::new(outline(level, graph)), Vec::new());
    for (id, &(edge, is_swapped)) in level.edges.iter().enumerate() {
        for side in [false, true] {
            let points = constraints.side_variable(edge).is((side != is_swapped).into());
            let mut link = Link { heads: [!side, side], ..drawn.base.links[id].clone() };
            if !constraints.bounded {
                drawn.links[id].push((points, link));
                continue;
            }
            let case = |used| {
                Condition::all(vec![points.clone(), constraints.used_variable(edge).is(used)])
            };
            drawn.links[id].push((case(0), link.clone()));
            link.pens.iter_mut().for_each(|pen| pen.colour = pen.colour.faded());
            drawn.links[id].push((case(1), link));
        }
        let name = graph.edges[edge].name.clone();
        handles.push(Handle { name, area: Area::Link(id), moves: vec![edge as Move] }.into());
    }
    for (id, vertex) in level.blueprint.vertices.iter().enumerate().filter(|it| it.1.part.is_some())
    {
        let name = format!("{}{}", level.prefix, vertex.name.text);
        let prefix = format!("{name}.");
        let inner = (0..).zip(&graph.edges).filter(|(_, edge)| edge.name.starts_with(&prefix));
        let handle = Handle { name, area: Area::Node(id), moves: inner.map(|it| it.0).collect() };
        handles.push(ConditionalHandle { opens: true, ..handle.into() });
    }
    let name = level.prefix.strip_suffix('.').unwrap_or_default().to_owned();
    SystemView { name, drawing: ConditionalDrawing::Graph(drawn), handles }
}

/// A part that is made of automata gets no view here, since its file is no graph.
pub(super) fn system_scene(
    blueprint: &Blueprint,
    graph: &FlatGraph,
    constraints: &ConstraintGraph,
) -> SystemScene {
    let (mut scene, mut levels) = (SystemScene::default(), vec![Level::outermost(blueprint)]);
    while let Some(level) = levels.pop() {
        scene.views.push(view(&level, graph, constraints));
        for vertex in level.blueprint.vertices.iter().rev() {
            if let Some(part) = &vertex.part
                && part.blueprint.network.is_none()
                && graph.edges.len() <= MAX_EDGES_TO_OPEN
            {
                let prefix = format!("{}{}.", level.prefix, vertex.name.text);
                levels.push(Level::of_part(&part.blueprint, prefix, graph));
            }
        }
    }
    for (id, edge) in graph.edges.iter().enumerate().filter(|_| constraints.bounded) {
        let fact = format!("`{}` has been reversed already", edge.name);
        scene.facts.push((constraints.used_variable(id).proposition(1), fact));
    }
    let vertices = graph.vertices.iter().zip(&constraints.vertices).zip(graph.needs());
    for ((vertex, compiled), need) in vertices {
        // The invariant of a vertex leaves out its loops, and needs less by their weight.
        let besides = if compiled.min_inflow < need { ", besides its loops," } else { "" };
        scene.violations.push([
            format!("the vertex `{}`{besides} would have inflow ", vertex.name),
            format!(", and needs {}", compiled.min_inflow),
        ]);
    }
    scene
}
