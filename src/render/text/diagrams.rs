//! Counts, port diagrams and port orders for the terminal.

use unicode_width::UnicodeWidthStr;

use crate::behaviour::diagram::{Node, PortDiagram};
use crate::behaviour::starts::{Diagrams, Explored};
use crate::model::moves::Direction;
use crate::render::words::{self, WIDTH, counted, padded, paragraph, wrapped};

/// Longer lists are too long to read in a terminal, so only the other formats have them.
const MOST_NODES: usize = 48;
const MOST_ORDERS: usize = 48;

pub(super) fn all(diagrams: &Diagrams) -> String {
    let mut text = String::new();
    if let Some(legal) = &diagrams.legal_states {
        text += &format!("{}\n", counted(legal, "legal state"));
    }
    text.extend(diagrams.starts.iter().map(|explored| start(explored, &diagrams.ports)));
    text
}

fn start(explored: &Explored, ports: &[String]) -> String {
    let pattern = words::pattern(ports, &explored.start.ports);
    let colon = if pattern.is_empty() { "" } else { ": " };
    let mut text = format!("\nstart {}{colon}{pattern}\n", explored.start.name);
    let counts = words::counts(explored);
    if !counts.is_empty() {
        text += &paragraph("  ", &counts.join(", "));
    }
    if let Some(limit) = &explored.limit {
        text += &paragraph("  unknown: ", &format!("{limit}"));
    }
    if let Some(classes) = explored.classes.as_ref().filter(|_| !ports.is_empty()) {
        text.extend(words::variants(classes).map(|warning| paragraph("  ", &warning)));
        text += &diagram(&classes.diagram, ports);
        text += &orders(&classes.diagram, ports);
    }
    text
}

fn diagram(diagram: &PortDiagram, ports: &[String]) -> String {
    let size = format!(
        "{}, {}",
        counted(diagram.nodes.len(), "node"),
        counted(diagram.arc_count(), "arc")
    );
    if diagram.nodes.len() > MOST_NODES {
        return format!(
            "  port diagram: {size}; too large to list, so use --json or -o FILE.svg\n"
        );
    }
    let inward = |node: &Node| {
        let ports = words::by_name(ports)
            .into_iter()
            .filter(|&(port, _)| node.ports[port] == Direction::In);
        format!("[{}]", ports.map(|(_, name)| name).collect::<Vec<_>>().join(" "))
    };
    let moves = |id: usize| match &diagram.nodes[id].arcs[..] {
        [] if diagram.is_dead_end(id) => "stuck".into(),
        [] => "done".into(),
        arcs => {
            let arcs = arcs.iter().map(|&(port, to)| format!("{}→{to}", ports[port as usize]));
            arcs.collect::<Vec<_>>().join(" ")
        }
    };
    let widest = diagram.nodes.iter().map(|node| inward(node).width()).max().unwrap_or(0);
    let cell = |(id, node)| format!("{id:>2} {} {}", padded(&inward(node), widest), moves(id));
    let cells: Vec<_> = diagram.nodes.iter().enumerate().map(cell).collect();
    let pitch = cells.iter().map(|cell| cell.width()).max().unwrap_or(0) + 4;
    let rows = cells.len().div_ceil((WIDTH / pitch).max(1));
    let mut text = format!("  port diagram: {size}, as node [ports pointing in] move→next node\n");
    for row in 0..rows {
        let line: String =
            cells[row..].iter().step_by(rows).map(|cell| padded(cell, pitch)).collect();
        text += &format!("   {}\n", line.trim_end());
    }
    text
}

fn orders(diagram: &PortDiagram, ports: &[String]) -> String {
    let Some(orders) = diagram.orders(MOST_ORDERS) else { return String::new() };
    let spelled = |order| words::order(diagram, ports, order);
    wrapped("  port orders: ", orders.iter().map(spelled), " | ")
}
