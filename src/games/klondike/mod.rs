//! Klondike with any suits and ranks, after van Rijn, "Playing Games", chapter 5.
//!
//! A file is read (`format`) into a `deal`. Engines play on packed states (`rules`), and witnesses
//! are replayed on stacks of cards (`position`). `solve` searches a `quotient` of the game if the
//! deck is within the standard one, and otherwise the packed states with some `pruning`.

mod card_set;
mod cards;
mod deal;
mod definition;
mod drawing;
mod format;
mod lifting;
mod notation;
mod position;
mod pruning;
mod quotient;
mod rules;

use super::Rules;
use crate::format::{Result, Table};
use crate::model::parts::{PartReader, Pieces};
pub(crate) use cards::Card;
pub(crate) use deal::{Deal, Stack};
pub(super) use definition::GAME;
use rules::Klondike;

fn read(file: &Table) -> Result<Rules> {
    Ok(Rules::Moves(Box::new(Klondike::new(Deal::of_file(file)?))))
}

impl Deal {
    pub fn of_file(file: &Table) -> Result<Self> {
        Self::read(file, &mut PartReader::new(file, &definition::SYNTAX))
    }
}
