//! The panels of a one-player game: one for each start.

use rustc_hash::FxHashMap;

use crate::behaviour::diagram::{self, PortDiagram};
use crate::behaviour::starts::Diagrams;
use crate::model::limits::Limited;
use crate::model::moves::MoveGame;
use crate::model::picture::{
    Colour, Drawing, DrawnGraph, Label, Link, Look, Node, Placement, Term, pen,
};
use crate::render::figure::{Figure, Panel};
use crate::render::{View, words};
use crate::report::states::StateDiagram;

pub(in crate::render) const DEAD_END: &str =
    "A red box is a dead end: another order turns more ports.";

pub(super) fn figure(
    title: String,
    game: &dyn MoveGame,
    diagrams: &Diagrams,
    view: View,
    states: &[StateDiagram],
) -> Limited<Figure> {
    let mut panels = Vec::new();
    for (place, explored) in diagrams.starts.iter().enumerate() {
        let mut caption = format!("{title}: {}", explored.start.name);
        let drawing = match view {
            View::Gadget => game.draw(explored.index),
            View::States => {
                let dead_ends = states[place].dead_ends(game, explored);
                Drawing::Graph(state_diagram(game, &states[place], &dead_ends))
            }
            View::Ports => {
                let classes = explored.classes()?;
                if classes.variants.len() > 1 {
                    caption +=
                        &format!(" (what any of {} variants allows)", classes.variants.len());
                }
                Drawing::Graph(port_diagram(&classes.diagram, &diagrams.ports))
            }
        };
        panels.push(Panel { caption, drawing });
    }
    let graphs = || {
        panels.iter().filter_map(|panel| match &panel.drawing {
            Drawing::Graph(graph) => Some(graph),
            Drawing::Picture(_) => None,
        })
    };
    let dashed = graphs().flat_map(|graph| &graph.links).any(|link| link.pens[0].dashed);
    let stuck = graphs().flat_map(|graph| &graph.nodes).any(|node| node.look == Look::DeadEnd);
    let legend = [
        (
            view == View::Ports && game.ports_move_once(),
            "A bar marks a port that has been reversed.",
        ),
        (stuck, DEAD_END),
        (view == View::States, "Port moves are black, and internal moves grey."),
        (dashed, "A dashed edge may also begin the other way."),
    ];
    let legend: Vec<_> = legend.iter().filter(|(shown, _)| *shown).map(|(_, line)| *line).collect();
    let legend = Vec::from_iter((!legend.is_empty()).then(|| legend.join(" ")));
    Ok(Figure { title, panels, legend })
}

/// A link for each arc. A move and its reverse share one link, with two heads.
fn links(arcs: impl Iterator<Item = (usize, String, usize, Colour)>) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    let mut drawn = FxHashMap::<_, usize>::default();
    for (from, label, to, colour) in arcs {
        if let Some(&back) = drawn.get(&(to, label.clone(), from)) {
            links[back].heads[0] = true;
            continue;
        }
        drawn.insert((from, label.clone(), to), links.len());
        links.push(Link { from, to, label, pens: [pen(colour, 1.2); 2], heads: [false, true] });
    }
    links
}

/// Nodes whose ports stand alike also show their numbers, as the terminal and the tables have them.
pub(in crate::render) fn port_diagram(diagram: &PortDiagram, ports: &[String]) -> DrawnGraph {
    let mut alike = FxHashMap::<_, usize>::default();
    for node in &diagram.nodes {
        *alike.entry((&node.ports, &node.reversed)).or_default() += 1;
    }
    let node = |(id, node): (usize, &diagram::Node)| {
        let term = |&(port, name): &(usize, &str)| Term {
            text: name.into(),
            subscript: node.ports[port].name().into(),
            barred: node.reversed[port],
        };
        let names = words::by_name(ports);
        let per_line = names.len().div_ceil(names.len().div_ceil(4).max(1)).max(1);
        let lines = names.chunks(per_line).map(|names| Label(names.iter().map(term).collect()));
        let mut lines: Vec<_> = lines.collect();
        if let Some(first) = lines.first_mut().filter(|_| alike[&(&node.ports, &node.reversed)] > 1)
        {
            first.0.insert(0, Term { text: format!("#{id}"), ..Term::default() });
        }
        let look = match id {
            0 => Look::Start,
            _ if diagram.is_dead_end(id) => Look::DeadEnd,
            _ => Look::State,
        };
        Node { lines, look, at: None }
    };
    DrawnGraph {
        nodes: diagram.nodes.iter().enumerate().map(node).collect(),
        links: links(
            diagram.arcs().map(|(from, port, to)| (from, ports[port].clone(), to, Colour::INK)),
        ),
        placement: Placement::Rows,
    }
}

pub(in crate::render) fn state_diagram(
    game: &dyn MoveGame,
    graph: &StateDiagram,
    dead_ends: &[usize],
) -> DrawnGraph {
    let node = |(id, state): (usize, &Vec<u64>)| {
        let is_cut_off = graph.cut_off.binary_search(&id).is_ok();
        let mut lines = state_lines(&game.describe(state));
        lines.extend(is_cut_off.then(|| Label::from("…")));
        let look = match dead_ends.binary_search(&id) {
            _ if id < graph.initial => Look::Start,
            Ok(_) => Look::DeadEnd,
            Err(_) => Look::State,
        };
        Node { lines, look, at: None }
    };
    let arc = |&(from, action, to): &(usize, _, usize)| {
        let colour = if game.label(action).is_some() { Colour::INK } else { Colour::GREY };
        (from, game.move_name(action), to, colour)
    };
    let nodes = graph.states.iter().enumerate().map(node).collect();
    DrawnGraph { nodes, links: links(graph.arcs.iter().map(arc)), placement: Placement::Rows }
}

/// A board keeps its lines, and a long list is broken after every few commas.
fn state_lines(description: &str) -> Vec<Label> {
    let broken = |line: &str| -> Vec<Label> {
        let entries: Vec<_> = line.split_inclusive(", ").collect();
        entries.chunks(5).map(|entries| entries.concat().trim_end().into()).collect()
    };
    description.lines().flat_map(broken).collect()
}
