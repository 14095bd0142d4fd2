//! Klondike with any suits and ranks, after van Rijn, "Playing Games", chapter 5.
//!
//! A file is read (`format`) into a `deal`. Engines play on packed states (`rules`), and witnesses
//! are replayed on stacks of cards (`position`).

mod cards;
mod deal;
mod drawing;
mod format;
mod notation;
mod position;
mod pruning;
mod rules;

use super::Rules;
use super::joins::Part;
use crate::gadget::{Includes, Result, Table};
use deal::Deal;
use rules::Klondike;

pub(super) fn read(file: &Table) -> Result<Rules> {
    let deal = Deal::read(file, &mut Includes::new(file))?;
    Ok(Rules::Moves(Box::new(Klondike::new(deal))))
}
