//! Nondeterministic Constraint Logic, bounded and unbounded, after Hearn and Demaine, "Games,
//! Puzzles, and Computation".
//!
//! A file is read as written (`format`), its parts are flattened (`graph`), and its starts are
//! checked (`starts`). The result is played by `rules`.

mod automata;
mod compass;
mod definition;
mod drawing;
mod format;
mod graph;
mod orient;
mod rules;
mod starts;
mod structure;

use super::Rules;
use crate::format::{Result, Table};
use crate::model::parts::PartReader;
pub(super) use definition::{BOUNDED, GRAPH_KEYS, UNBOUNDED};
use format::Blueprint;
pub(crate) use format::MAX_FLATTENED;
use graph::FlatGraph;
use rules::ConstraintLogic;
pub(crate) use structure::KINDS;

pub(super) fn read_unbounded(file: &Table) -> Result<Rules> {
    read(file, false)
}

pub(super) fn read_bounded(file: &Table) -> Result<Rules> {
    read(file, true)
}

fn read(file: &Table, bounded: bool) -> Result<Rules> {
    let blueprint = Blueprint::read(file, &mut PartReader::new(file, &definition::SYNTAX))?;
    let mut graph = FlatGraph::flatten(&blueprint)?;
    automata::refuse_loops(&graph)?;
    automata::copy_weights(&mut graph);
    let mut constraints = graph.constraints(bounded);
    let (starts, sides) = starts::read(&blueprint, &graph, &constraints)?.into_iter().unzip();
    constraints.starts = sides;
    if let Some(target) = file.get("target") {
        if !graph.automata.is_empty() {
            let error = target.error("a graph with an automaton as a part has no `target`");
            return Err(error.help("claim `reachable`, or use `explore solve --to START`"));
        }
        constraints.target =
            Some(graph.edge(target.text()?).map_err(|e| e.at(&target.place))?.edge);
    }
    let game = ConstraintLogic::new(graph, constraints, starts, Some(blueprint));
    if game.graph.automata.is_empty() {
        return Ok(Rules::Moves(Box::new(game)));
    }
    Ok(Rules::Moves(Box::new(automata::product(game).map_err(|error| error.at(&file.place))?)))
}
