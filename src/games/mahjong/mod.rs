//! Mahjong Solitaire, after van Rijn, "Playing Games", chapter 6, and with tiles that overlap by
//! half as well.

mod drawing;
mod format;
mod heap;
mod rules;

use super::Rules;
use super::joins::Part;
use super::pairs::PairGame;
use crate::gadget::{Includes, Result, Table};
use format::Arrangement;
use rules::Mahjong;

pub(super) fn read(file: &Table) -> Result<Rules> {
    let arrangement = Arrangement::read(file, &mut Includes::new(file))?;
    Ok(Rules::Moves(Box::new(PairGame(Mahjong::new(arrangement, &file.place)?))))
}
