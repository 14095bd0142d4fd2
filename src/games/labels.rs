//! Checks that each name in a gadget file's `labels` is one that its figures can show.

use std::collections::BTreeSet;

use super::Rules;
use crate::format::{Error, Result, Table, labelled_name};
use crate::model::motion::FlatNetwork;
use crate::model::picture::{Drawing, Label, Shape};

pub(super) fn check(file: &Table, rules: &Rules) -> Result<()> {
    let labels = file.section("labels")?;
    if labels.is_empty() {
        return Ok(());
    }
    let texts = texts(rules);
    let names = texts.iter().flat_map(|text| text.split(' ').map(labelled_name));
    let names: BTreeSet<_> = names.filter(|name| !name.is_empty()).collect();
    for (name, _) in labels {
        // A picture of states names moves, and among them the edges inside parts.
        let is_move = rules.moves().is_some_and(|game| game.read_move(&name.text).is_ok());
        if !(names.contains(name.text.as_str()) || texts.contains(&name.text) || is_move) {
            return Err(Error::unknown("name", &name.text, names).at(&name.place));
        }
    }
    Ok(())
}

/// The names of the ports, and the texts in the picture of the gadget.
fn texts(rules: &Rules) -> Vec<String> {
    let (mut texts, drawing) = match rules {
        Rules::Moves(game) => {
            (game.ports().to_vec(), (!game.starts().is_empty()).then(|| game.draw(0)))
        }
        Rules::TwoPlayer(game) => (game.interface().ports.clone(), Some(game.draw())),
        Rules::ConstraintPuzzle(game) => {
            let ports = game.ports().iter().map(|port| port.name.clone());
            (ports.collect(), Some(Drawing::Picture(game.draw(None))))
        }
        Rules::Motion(gadget) => {
            let mut texts = gadget.ports.clone();
            for part in FlatNetwork::new(gadget, gadget.starts[0]).parts {
                let states = part.gadget.table().into_iter().flat_map(|table| &table.states);
                texts.extend(states.chain(&part.gadget.ports).chain([&part.name]).cloned());
            }
            (texts, gadget.board().map(Drawing::Picture))
        }
    };
    let terms = |label: Label| label.0.into_iter().map(|term| term.text);
    match drawing {
        Some(Drawing::Graph(graph)) => {
            texts.extend(graph.nodes.into_iter().flat_map(|node| node.lines).flat_map(terms));
            texts.extend(graph.links.into_iter().map(|link| link.label));
        }
        Some(Drawing::Picture(picture)) => {
            for shape in picture.0 {
                if let Shape::Text { label, .. } = shape {
                    texts.extend(terms(label));
                }
            }
        }
        None => {}
    }
    texts
}
