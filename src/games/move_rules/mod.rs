//! Games of moves that are stated by a rule file of `kind = "moves"`. `docs/rules.md` is the manual.
//!
//! A rule file is read into a [`RuleSet`], and a gadget's picture or graph into a [`GameBoard`]. A
//! [`BoardGame`] has the rules twice. `interpreter` applies their text to a position. `ground` lists
//! the moves that the board may allow, and `system` makes a guarded system of them, which `settle`
//! extends where moves have consequences. The two share the parsed rules and nothing else.
//!
//! To play on a board that no file has, such as one with corridors added, change the result of
//! [`grid::read`] and pass it to [`GameBoard::of_grid`] and [`BoardGame::new`]. Give one start for each
//! cell where the [`Vocabulary::player`](vocabulary::Vocabulary::player) may be put, since a state can
//! hold only what some start may lead to.

pub(super) mod agent;
mod definition;
mod drawing;
mod faults;
mod game;
mod graph;
pub(crate) mod grid;
mod ground;
mod interpreter;
pub(crate) mod layout;
mod matcher;
mod measure;
mod notation;
mod rule;
mod rule_set;
mod settle;
mod statement;
mod style;
mod system;
#[cfg(test)]
mod tests;
pub(crate) mod vocabulary;
mod writer;
mod written;

use std::sync::Arc;

use super::Rules;
use crate::format::rule_file::RuleFile;
use crate::format::{Result, Table};
pub(super) use definition::KIND;
pub(crate) use game::BoardGame;
pub(crate) use layout::GameBoard;
pub(crate) use rule_set::RuleSet;
use statement::Interface;

fn read(gadget: &Table) -> Result<Rules> {
    Ok(match gadget.get(agent::KEY) {
        Some(_) => Rules::Motion(Arc::new(agent::read(gadget)?)),
        None => Rules::Moves(Box::new(read_game(gadget)?)),
    })
}

pub(crate) fn read_game(gadget: &Table) -> Result<BoardGame> {
    let rules = Arc::new(RuleSet::read(&RuleFile::of(gadget)?, Some(gadget))?);
    let mut layout = match graph::is_graph(gadget) {
        true => graph::layout(gadget, &rules)?,
        false => grid::layout(gadget, &rules)?,
    };
    layout.read_starts(gadget, &rules)?;
    let interface = Interface::read(gadget, &rules, &layout)?;
    BoardGame::with_interface(rules, layout, interface)
}
