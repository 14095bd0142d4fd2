//! A small automaton is drawn as its nodes and arcs. Any other is a box that shows its current node.

use super::lts::Lts;
use super::network::{Member, Network};
use super::product::Product;
use crate::model::moves::Move;
use crate::model::picture::{Colour, Drawing, DrawnGraph, Link, Look, Node, Placement, pen};
use crate::model::scene::{
    Area, ConditionalDrawing, ConditionalGraph, ConditionalHandle, Handle, Scene, SystemScene,
    SystemView,
};

const MOST_NODES_DRAWN: u32 = 60;
const MOST_ARCS_DRAWN: usize = 200;

fn node(text: &str, look: Look) -> Node {
    Node { lines: vec![text.into()], look, at: None }
}

fn is_small(lts: &Lts) -> bool {
    lts.nodes <= MOST_NODES_DRAWN && lts.arcs.len() <= MOST_ARCS_DRAWN
}

/// Whether the gadget is one automaton, which is drawn as its nodes and arcs.
fn is_one_small(product: &Product) -> bool {
    matches!(&product.members[..], [only] if only.prefix.is_empty() && is_small(&only.lts))
}

pub(super) fn of_network(network: &Network, product: &Product, state: &[u64]) -> Scene {
    let is_true = |proposition| product.holds(state, proposition);
    match is_one_small(product) {
        true => system_scene(SystemScene::default(), product).views.remove(0).at(&is_true),
        false => with_joint_moves(boxes(network, product).at(&is_true), product, state),
    }
}

/// The current node is marked as a start is, and the arcs that leave it are blue. The handle of an
/// arc has no moves until [`system_scene`] adds them.
fn nodes_and_arcs(product: &Product, member: usize) -> SystemView {
    let (lts, current) = (&product.members[member].lts, product.node_variable(member));
    let nodes = (0..lts.nodes).map(|number| node(&lts.name(number), Look::State)).collect();
    let (mut links, mut handles) = (Vec::new(), Vec::new());
    for arc in &lts.arcs {
        let mut pen = pen(Colour::GREY, 1.2);
        pen.dashed = arc.label.is_none();
        let label = arc.label.map(|port| lts.ports[usize::from(port)].clone()).unwrap_or_default();
        let name = format!("{} to {}", lts.name(arc.from), lts.name(arc.to));
        handles.push(Handle { name, area: Area::Link(links.len()), moves: Vec::new() }.into());
        let (from, to) = (arc.from as usize, arc.to as usize);
        links.push(Link { from, to, label, pens: [pen; 2], heads: [false, true] });
    }
    let mut graph = ConditionalGraph::new(DrawnGraph { nodes, links, placement: Placement::Rows });
    for ((number, plain), cases) in (0..).zip(&graph.base.nodes).zip(&mut graph.nodes) {
        let marked = Node { look: Look::Start, ..plain.clone() };
        *cases = vec![(current.is(number), marked), (current.is(number).negated(), plain.clone())];
    }
    for (plain, cases) in graph.base.links.iter().zip(&mut graph.links) {
        let (leaves, mut marked) = (current.is(plain.from as u32), plain.clone());
        marked.pens.iter_mut().for_each(|pen| (pen.colour, pen.width) = (Colour::BLUE, 2.0));
        *cases = vec![(leaves.clone(), marked), (leaves.negated(), plain.clone())];
    }
    let name = product.members[member].name().to_owned();
    SystemView { name, drawing: ConditionalDrawing::Graph(graph), handles }
}

/// The network as a constraint graph would show it, with move `i` for edge `i`.
fn boxes(network: &Network, product: &Product) -> SystemView {
    let (mut nodes, mut links, mut handles) = (Vec::new(), Vec::new(), Vec::new());
    for member in &network.members {
        let name = member.name().to_owned();
        let handle = Handle { name, area: Area::Node(nodes.len()), moves: Vec::new() };
        handles.push(ConditionalHandle { opens: true, ..handle.into() });
        nodes.push(node(member.name(), Look::Part));
    }
    for (edge, (name, [from, to])) in network.edges.iter().zip(network.ends()).enumerate() {
        let label = to.map(|_| name.clone()).unwrap_or_default();
        let to = to.unwrap_or_else(|| {
            nodes.push(node(name, Look::Outside(None)));
            nodes.len() - 1
        });
        let from = from.expect("an edge has an end 0");
        links.push(Link { from, to, label, pens: [pen(Colour::INK, 2.0); 2], heads: [false; 2] });
        let (name, moves) = (name.clone(), vec![edge as Move]);
        handles.push(Handle { name, area: Area::Link(edge), moves }.into());
    }
    let mut graph = ConditionalGraph::new(DrawnGraph { nodes, links, placement: Placement::Free });
    for (edge, (link, cases)) in graph.base.links.iter().zip(&mut graph.links).enumerate() {
        cases.extend([false, true].map(|side| {
            let points = product.graph.side_variable(edge).is(side.into());
            (points, Link { heads: [!side, side], ..link.clone() })
        }));
    }
    SystemView { name: String::new(), drawing: ConditionalDrawing::Graph(graph), handles }
}

/// The box of an automaton that is at the node `number`.
fn with_node(part: &Node, lts: &Lts, number: u32) -> Node {
    let name = part.lines.iter().take(1).filter(|name| !name.0[0].text.is_empty()).cloned();
    let current = format!("node {}", lts.name(number)).as_str().into();
    Node { lines: name.chain([current]).collect(), ..part.clone() }
}

fn member_named(product: &Product, name: &str) -> Option<usize> {
    product.members.iter().position(|member| member.name() == name)
}

/// Writes the current node into the box of each automaton.
pub(super) fn with_nodes(mut drawing: Drawing, product: &Product, state: &[u64]) -> Drawing {
    if let Drawing::Graph(graph) = &mut drawing {
        for part in graph.nodes.iter_mut().filter(|node| node.look == Look::Part) {
            if let Some(member) = member_named(product, &part.lines[0].0[0].text) {
                *part = with_node(part, &product.members[member].lts, product.node(state, member));
            }
        }
    }
    drawing
}

/// Joint moves, by the edge that they reverse or the member that they are hidden in.
struct JointMoves<'a> {
    of_edges: Vec<Vec<Move>>,
    hidden: Vec<(Move, &'a Member)>,
}

impl JointMoves<'_> {
    fn new(product: &Product) -> Self {
        Self { of_edges: vec![Vec::new(); product.graph.edges.len()], hidden: Vec::new() }
    }

    /// Move `i` of `handle` reverses edge `i`. Each becomes the joint moves of that edge, and the box
    /// of a part gets the hidden moves inside it.
    fn put_on(&self, handle: &mut Handle) {
        let of_edges = handle.moves.iter().flat_map(|&edge| &self.of_edges[edge as usize]);
        handle.moves = of_edges.copied().collect();
        if let Area::Node(_) = handle.area {
            let prefix = format!("{}.", handle.name);
            let is_inside = |it: &Member| it.prefix.is_empty() || it.prefix.starts_with(&prefix);
            handle.moves.extend(self.hidden.iter().filter(|it| is_inside(it.1)).map(|it| it.0));
        }
    }
}

/// A scene of the edges, with the joint moves that the automata offer in `state`.
pub(super) fn with_joint_moves(mut scene: Scene, product: &Product, state: &[u64]) -> Scene {
    let mut moves = JointMoves::new(product);
    product.offers(state, |action, edge, nodes| match edge {
        Some(edge) => moves.of_edges[edge].push(action),
        None => moves.hidden.push((action, &product.members[nodes[0].0])),
    });
    scene.handles.iter_mut().for_each(|handle| moves.put_on(handle));
    Scene { drawing: with_nodes(scene.drawing, product, state), ..scene }
}

/// The scenes of the edges of a network, as [`system_scene`] takes them.
pub(super) fn edges_of(network: &Network, product: &Product) -> SystemScene {
    let views = Vec::from_iter((!is_one_small(product)).then(|| boxes(network, product)));
    SystemScene { views, ..SystemScene::default() }
}

/// The scenes of the edges, with all joint moves, and with a view for each small automaton.
pub(super) fn system_scene(mut scene: SystemScene, product: &Product) -> SystemScene {
    let view = |(number, member): (usize, &Member)| {
        is_small(&member.lts).then(|| nodes_and_arcs(product, number))
    };
    let mut insides: Vec<_> = product.members.iter().enumerate().map(view).collect();
    let mut moves = JointMoves::new(product);
    for action in 0..product.move_count {
        let joint = product.joint_move(action);
        match joint.edge {
            Some(edge) => moves.of_edges[edge].push(action),
            None => moves.hidden.push((action, &product.members[joint.arcs[0].0])),
        }
        for (member, arc) in joint.arcs {
            let handles = insides[member].iter_mut().flat_map(|view| &mut view.handles);
            let taken = handles.zip(&product.members[member].lts.arcs).find(|it| *it.1 == arc);
            taken.into_iter().for_each(|(it, _)| it.handle.moves.push(action));
        }
    }
    for SystemView { drawing, handles, .. } in &mut scene.views {
        for ConditionalHandle { handle, .. } in handles {
            moves.put_on(handle);
            if let (Area::Node(id), ConditionalDrawing::Graph(graph)) =
                (&handle.area, &mut *drawing)
                && let Some(member) = member_named(product, &handle.name)
            {
                let (lts, part) = (&product.members[member].lts, &mut graph.base.nodes[*id]);
                let case = |at| (product.node_variable(member).is(at), with_node(part, lts, at));
                graph.nodes[*id] = (0..lts.nodes).map(case).collect();
                let longest = (0..lts.nodes).max_by_key(|&at| lts.name(at).len());
                *part = with_node(part, lts, longest.unwrap_or_default());
            }
        }
    }
    scene.views.extend(insides.into_iter().flatten());
    for (number, Member { lts, prefix, .. }) in product.members.iter().enumerate() {
        scene.facts.extend((0..lts.nodes).map(|at| {
            let fact = format!("the {prefix}node is `{}`", lts.name(at));
            (product.node_variable(number).proposition(at), fact)
        }));
    }
    scene
}
