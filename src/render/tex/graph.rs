//! A graph as named TikZ nodes. Its arrows and labels refer to them, and so follow a node that is moved.

use std::collections::BTreeSet;

use super::text::{labelled, line};
use super::tikz::{Tikz, ems, pair};
use crate::format::Labels;
use crate::model::picture::{
    Colour, DrawnGraph, Link, Look, Node, Placement, Point, SMALL_TEXT, Shape, along,
};
use crate::render::layout::{Layout, TEXT, halves};

pub(super) fn add(
    tikz: &mut Tikz,
    graph: &DrawnGraph,
    layout: &Layout,
    prefix: &str,
    labels: &Labels,
) {
    let writer = GraphWriter { graph, layout, names: names(graph, prefix), labels };
    graph.nodes.iter().enumerate().for_each(|(id, node)| writer.node(tikz, id, node));
    // The labels come last, since one may be written across a later link.
    let links = graph.links.iter().enumerate();
    let labels: String = links.map(|(id, link)| writer.link(tikz, id, link)).collect();
    tikz.body += &labels;
}

/// A node keeps its own name if TikZ can read that and no earlier node has it. Any other has its number.
fn names(graph: &DrawnGraph, prefix: &str) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let is_plain = |name: &str| {
        !name.is_empty() && name.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '_')
    };
    let mut names = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        let first = node.lines.first().and_then(|line| line.0.first());
        let own = first.filter(|_| graph.placement == Placement::Free).map(|it| it.text.as_str());
        names.push(match own.filter(|&name| is_plain(name) && taken.insert(name)) {
            Some(name) => format!("{prefix}{name}"),
            None => format!("{prefix}node-{id}"),
        });
    }
    names
}

struct GraphWriter<'a> {
    graph: &'a DrawnGraph,
    layout: &'a Layout,
    names: Vec<String>,
    labels: &'a Labels,
}

impl GraphWriter<'_> {
    fn node(&self, tikz: &mut Tikz, id: usize, node: &Node) {
        let ((centre, size), name) = (self.layout.node_box(id), &self.names[id]);
        let lines: Vec<_> = node.lines.iter().map(|it| line(it, self.labels)).collect();
        let (text, at) = (lines.join(" \\\\ "), tikz.at(centre));
        let mut options = match self.layout.node(id, node).0.first() {
            Some(&(Shape::Circle { fill, pen, .. } | Shape::Rectangle { fill, pen, .. })) => {
                tikz.paint(fill, pen)
            }
            _ => Vec::new(),
        };
        let kind = match node.look {
            Look::State => "state",
            Look::Start => "start",
            Look::DeadEnd => "dead end",
            Look::Part => "part",
            Look::Outside(_) => "port",
            Look::Vertex(_) | Look::Disc(..) => {
                options.push(format!("circle, minimum size={}", ems(size.x)));
                let style = tikz.style("vertex", options.join(", "));
                tikz.body += &format!("\\node[{style}] ({name}) at {at} {{}};\n");
                if !text.is_empty() {
                    let options = tikz.text_options(SMALL_TEXT, Colour::GREY);
                    let style = tikz.style("vertex name", options);
                    let at = offset(tikz, name, self.layout.labels.nodes[id] - centre);
                    tikz.body += &format!("\\node[{style}] at {at} {{{text}}};\n");
                }
                return;
            }
        };
        options.push(tikz.text_options(TEXT, Colour::INK));
        options.push(format!("align=center, rounded corners={}", ems(7.0)));
        let style = tikz.style(kind, options.join(", "));
        let size = format!("minimum width={}, minimum height={}", ems(size.x), ems(size.y));
        tikz.body += &format!("\\node[{style}, {size}] ({name}) at {at} {{{text}}};\n");
    }

    /// Adds a link, and returns the command that writes its label.
    fn link(&self, tikz: &mut Tikz, id: usize, link: &Link) -> String {
        let curve = self.layout.curves[id];
        let end = |node: usize, at: Point| match self.graph.placement {
            Placement::Rows => offset(tikz, &self.names[node], at - self.layout.node_box(node).0),
            Placement::Free => format!("({})", self.names[node]),
        };
        let ends = [end(link.from, curve[0]), end(link.to, curve[3])];
        let (join, [from, to]) = (tikz.join(curve), &ends);
        if link.pens[0] == link.pens[1] {
            let heads = match link.heads {
                [false, false] => "",
                [false, true] => ", ->",
                [true, false] => ", <-",
                [true, true] => ", <->",
            };
            let style = tikz.line_style(link.pens[0]);
            tikz.body += &format!("\\path[{style}{heads}] {from} {join} {to};\n");
        } else {
            tikz.body += &format!("\\path {from} {join} coordinate (link-middle) {to};\n");
            for (side, half) in halves(curve).into_iter().enumerate() {
                let (style, join) = (tikz.line_style(link.pens[side]), tikz.join(half));
                let head = if link.heads[side] { ", <-" } else { "" };
                tikz.body +=
                    &format!("\\path[{style}{head}] {} {join} (link-middle);\n", ends[side]);
            }
        }
        if link.label.is_empty() {
            return String::new();
        }
        let aside = |share: f64| self.layout.labels.links[id] - along(&curve, share);
        let shares = (0..=50).map(|step| f64::from(step) / 50.0);
        let share = shares.min_by(|&a, &b| aside(a).length().total_cmp(&aside(b).length()));
        let share = share.expect("there are shares");
        let ink = tikz.text_options(TEXT, Colour::INK);
        let (options, shift) = match self.graph.placement {
            Placement::Rows => (ink + ", fill=white, inner sep=0.12em", String::new()),
            Placement::Free => (ink, format!(", shift={{{}}}", pair(aside(share)))),
        };
        let (style, text) = (tikz.style("link name", options), labelled(&link.label, self.labels));
        format!("\\path {from} {join} node[{style}, pos={share}{shift}] {{{text}}} {to};\n")
    }
}

/// The place that lies `by` away from the middle of a node.
fn offset(tikz: &Tikz, node: &str, by: Point) -> String {
    format!("([shift={{{}}}]{node}.center)", tikz.at(by))
}
