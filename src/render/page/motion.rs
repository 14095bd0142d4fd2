//! The page of a motion-planning gadget: the agent's walk through the network, beside the diagram.

use serde_json::json;

use super::PageModel;
use crate::behaviour::motion::MotionDiagrams;
use crate::model::limits::Limited;
use crate::model::motion::{Traversal, drawing};
use crate::render::motion::{LEGEND, MOST_DRAWN, facts};
use crate::render::svg::{self, escaped};

impl PageModel {
    pub(super) fn add_motion(&mut self, found: &MotionDiagrams) -> Limited<()> {
        self.hint =
            "Click where the agent is to go, or a port to enter or leave. Green marks the choices.";
        for (number, start) in found.starts.iter().enumerate() {
            let table = start.diagram()?;
            let name =
                if found.several { format!(": {}", escaped(&start.name)) } else { String::new() };
            let facts = facts(start).join("; ");
            self.panels += &format!(
                "<div data-panel=\"{number}\">\n<h2>Diagram{name}</h2>\n<p class=\"aside\">{facts}</p>\n"
            );
            let Some((language, _)) =
                start.language.as_ref().filter(|it| it.0.nodes() <= MOST_DRAWN)
            else {
                self.panels += "<p>It is too large to draw here.</p>\n</div>\n";
                self.diagrams.push(json!([]));
                continue;
            };
            let (picture, boxes) = drawing::boxes(table, 0);
            self.panels += &format!(
                "<div class=\"scroll\">{}\n",
                svg::inline(picture.bounds(), "The diagram")
            );
            self.panels.extend(picture.0.iter().map(|shape| self.frames.svg(shape)));
            for (node, &(centre, size)) in boxes.iter().enumerate() {
                self.panels += &format!(
                    "\n<g data-node=\"{node}\" role=\"button\" tabindex=\"0\"><title>state {node}</title>{}</g>",
                    svg::patch(centre, size)
                );
            }
            self.panels += &format!(
                "</svg></div>\n<p class=\"aside\">{LEGEND} Click a box to play up to it.</p>\n</div>\n"
            );
            // A traversal after which nothing is accepted leads to a node that has no box.
            let nowhere = language.nodes() as u32;
            let nodes = (0..nowhere).map(|node| {
                let targets = Traversal::all(found.ports.len())
                    .map(|it| language.next(node, it).unwrap_or(nowhere));
                json!({ "arcs": targets.enumerate().collect::<Vec<_>>(), "dead": false })
            });
            self.diagrams.push(nodes.collect());
        }
        Ok(())
    }
}
