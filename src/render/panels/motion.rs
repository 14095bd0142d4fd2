//! The panels of a motion-planning gadget: a box for each state, with arrows across it.

use std::collections::BTreeMap;

use super::state_diagram;
use crate::behaviour::Behaviour;
use crate::behaviour::motion::MotionDiagrams;
use crate::games::Gadget;
use crate::model::limits::{Limited, Stop};
use crate::model::motion::{MotionGadget, MotionTable, drawing};
use crate::model::moves::MoveGame;
use crate::model::picture::{Colour, Drawing, DrawnGraph, Link, Look, Node, Placement, pen};
use crate::render::figure::{Figure, Panel};
use crate::render::motion::{LEGEND, MOST_DRAWN};
use crate::render::{View, words};
use crate::report::Report;
use crate::report::states::Searched;

const DASHED: &str = "A dashed box does not accept.";

/// What a figure shows of the starts of a report.
pub(super) struct MotionFigure<'a> {
    pub found: &'a MotionDiagrams,
    pub gadget: &'a MotionGadget,
    pub searched: &'a Searched,
}

impl MotionFigure<'_> {
    pub fn figure(&self, title: String, view: View) -> Limited<Figure> {
        let Searched { networks, states } = self.searched;
        let (mut drawn, mut legend) = (Vec::new(), Vec::new());
        for (place, start) in self.found.starts.iter().enumerate() {
            let drawing = match (view, self.gadget.table()) {
                (View::Ports, _) => boxes(start.diagram()?, 0, &mut legend)?,
                (View::Gadget, Some(table)) => boxes(table, start.start, &mut legend)?,
                (View::Gadget, None) => {
                    self.gadget.board().map_or_else(|| networks[place].draw(0), Drawing::Picture)
                }
                (View::States, _) => {
                    Drawing::Graph(state_diagram(&networks[place], &states[place], &[]))
                }
            };
            let caption =
                if self.found.several { format!("{title}: {}", start.name) } else { title.clone() };
            drawn.push(Panel { caption, drawing });
        }
        Ok(Figure { title, panels: drawn, legend })
    }
}

fn boxes(table: &MotionTable, start: u32, legend: &mut Vec<String>) -> Limited<Drawing> {
    if table.states.len() > MOST_DRAWN {
        return Err(Stop::Capacity("the boxes in a picture, 500; a .dot file holds more"));
    }
    for line in [LEGEND].into_iter().chain(table.accepting.contains(&false).then_some(DASHED)) {
        legend.extend((!legend.iter().any(|known| known == line)).then(|| line.to_owned()));
    }
    Ok(Drawing::Picture(drawing::boxes(table, start).0))
}

/// The diagrams, or in [`View::Gadget`] a written table, as graphs. DOT cannot hold boxes.
pub(crate) fn as_graphs(gadget: &Gadget, report: &Report, view: View) -> Limited<Option<Figure>> {
    let Behaviour::Motion(found) = &report.behaviour else { return Ok(None) };
    let title = crate::format::one_line(&report.header.name);
    let mut panels = Vec::new();
    for start in &found.starts {
        let graph = match (view, gadget.rules.motion().and_then(|gadget| gadget.table())) {
            (View::Ports, _) => graph(start.diagram()?, 0),
            (View::Gadget, Some(table)) => graph(table, start.start),
            _ => return Ok(None),
        };
        panels.push(Panel {
            caption: format!("{title}: {}", start.name),
            drawing: Drawing::Graph(graph),
        });
    }
    Ok(Some(Figure { title, panels, legend: words::vacuity_warnings(&report.claims).collect() }))
}

fn graph(table: &MotionTable, start: u32) -> DrawnGraph {
    let node = |(state, name): (u32, &String)| {
        let note = (!table.accepting[state as usize]).then_some("not accepting");
        let lines = [name.as_str()].into_iter().chain(note).map(Into::into).collect();
        Node { lines, look: if state == start { Look::Start } else { Look::State }, at: None }
    };
    // Graphviz writes the labels of parallel arcs and of loops over each other, so they share an arc.
    let mut arcs = BTreeMap::<_, Vec<_>>::new();
    for it in &table.transitions {
        arcs.entry((it.from, it.to)).or_default().push(it.traversal().name(&table.ports));
    }
    let link = |((from, to), traversals): ((u32, u32), Vec<String>)| Link {
        from: from as usize,
        to: to as usize,
        label: traversals.join(", "),
        pens: [pen(Colour::INK, 1.2); 2],
        heads: [false, true],
    };
    DrawnGraph {
        nodes: (0..).zip(&table.states).map(node).collect(),
        links: arcs.into_iter().map(link).collect(),
        placement: Placement::Rows,
    }
}
