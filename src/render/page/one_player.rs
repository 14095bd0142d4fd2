//! The page of a one-player game: its states beside its port diagram.

use serde_json::{Value, json};

use super::PageModel;
use super::frames::FrameStore;
use crate::behaviour::diagram::{PortDiagram, after};
use crate::behaviour::starts::{BehaviourClasses, Diagrams, Explored};
use crate::format::Error;
use crate::model::limits::Limited;
use crate::model::moves::MoveGame;
use crate::model::picture::Look;
use crate::render::layout::Layout;
use crate::render::svg::{self, escaped};
use crate::render::{panels, words};

/// A diagram with more nodes is not drawn.
const MOST_DRAWN: usize = 2_000;

impl PageModel {
    pub(super) fn add_diagrams(&mut self, game: &dyn MoveGame, diagrams: &Diagrams) -> Limited<()> {
        self.hint = "Click what you want to move. Green marks what can.";
        for (number, explored) in diagrams.starts.iter().enumerate() {
            let classes = explored.classes()?;
            self.panels += &panel(game, explored, classes, number, &mut self.frames)?;
            self.diagrams.push(automaton(&classes.diagram));
        }
        Ok(())
    }
}

/// The diagram as the script follows it.
fn automaton(diagram: &PortDiagram) -> Value {
    let nodes = diagram.nodes.iter().enumerate().filter(|_| diagram.nodes.len() <= MOST_DRAWN);
    nodes.map(|(id, node)| json!({ "arcs": node.arcs, "dead": diagram.is_dead_end(id) })).collect()
}

/// The port diagram of a start, with a button over each node.
fn panel(
    game: &dyn MoveGame,
    explored: &Explored,
    classes: &BehaviourClasses,
    number: usize,
    frames: &mut FrameStore,
) -> Result<String, Error> {
    let (diagram, ports) = (&classes.diagram, game.ports());
    if ports.is_empty() {
        return Ok(String::new());
    }
    let mut facts = words::counts(explored);
    facts.push(words::counted(diagram.nodes.len(), "node"));
    let mut html = format!(
        "<div data-panel=\"{number}\">\n<h2>Port diagram{}</h2>\n<p class=\"aside\">{}</p>\n",
        if game.starts().len() > 1 {
            format!(": {}", escaped(&explored.start.name))
        } else {
            String::new()
        },
        facts.join(", ")
    );
    if diagram.nodes.len() > MOST_DRAWN {
        return Ok(html + "<p>It is too large to draw here.</p>\n</div>\n");
    }
    let graph = panels::port_diagram(diagram, ports);
    let layout = Layout::of(&graph)?;
    let picture = layout.draw(&graph);
    html +=
        &format!("<div class=\"scroll\">{}\n", svg::inline(picture.bounds(), "The port diagram"));
    html.extend(picture.0.iter().map(|shape| frames.svg(shape)));
    for node in 0..diagram.nodes.len() {
        let (centre, size) = layout.node_box(node);
        let name = escaped(&after(ports, &diagram.order_to(node)));
        html += &format!(
            "\n<g data-node=\"{node}\" role=\"button\" tabindex=\"0\"><title>{name}</title>{}</g>",
            svg::patch(centre, size)
        );
    }
    html += "</svg></div>\n<p class=\"aside\">Click a node to play up to it.";
    if game.ports_move_once() {
        html += " A bar marks a port that has moved.";
    }
    if graph.nodes.iter().any(|node| node.look == Look::DeadEnd) {
        html += &format!(" {}", panels::DEAD_END);
    }
    html.extend(words::variants(classes).map(|warning| format!(" {warning}")));
    Ok(html + "</p>\n</div>\n")
}
