//! What can be checked in a gadget file before its game reads it.

use super::board::writer::BoardWriter;
use super::sketch::HoleSyntax;
use crate::format::{Header, Keys, Result, Table};

/// The syntax of one game's files. It applies to the files of parts as well.
pub(crate) struct Syntax {
    /// The keys at the top of a file, beside those of the [`Header`].
    pub keys: Keys,
    pub holes: HoleSyntax,
    /// The games whose gadgets can be parts, beside the game of the file that holds them.
    pub part_games: &'static [&'static str],
    /// A file of any game that has this key can be a part too. The reader checks its syntax.
    pub part_key: Option<&'static str>,
    /// Only a game that has this can have kits.
    pub board_writer: Option<BoardWriter>,
}

impl Syntax {
    pub const fn new(keys: Keys, holes: HoleSyntax) -> Self {
        Self { keys, holes, part_games: &[], part_key: None, board_writer: None }
    }

    /// Refuses a sketch, and any key that the game does not have.
    pub fn check(&self, file: &Table) -> Result<()> {
        self.holes.refuse(file)?;
        file.allow(&[&[Header::KEYS], self.keys].concat())
    }
}
