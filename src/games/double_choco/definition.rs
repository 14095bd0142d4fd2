//! The entry of Double Choco in the registry: its keys, its holes and its starting file.

use crate::format::{Key, Result, Table};
use crate::games::{Game, GameKind};
use crate::model::board::writer::{BoardWriter, copied_keys};
use crate::model::board::{self, Board, Grid};
use crate::model::constraint_puzzle::Port;
use crate::model::sketch::{self, HoleSyntax};
use crate::model::syntax::Syntax;

pub(crate) const GAME: Game = Game {
    name: "double-choco",
    kind: GameKind::ConstraintPuzzle,
    read: super::read,
    syntax: &SYNTAX,
    starter: include_str!("starter.toml"),
};

pub(super) const SYNTAX: Syntax =
    Syntax { board_writer: Some(WRITER), ..Syntax::new(&[Port::KEYS, board::KEYS, KEYS], HOLES) };

const WRITER: BoardWriter = BoardWriter {
    grid: Grid::Square,
    words,
    settings: |file| copied_keys(file, &["profiles"]),
    without_parts: |file, renaming| Ok(words(file)?.keys(Grid::Square, "_", renaming)),
};

fn words(file: &Table) -> Result<Board<String>> {
    Ok(Board::read(file, &super::Format)?.in_words(super::drawing::word))
}

const KEYS: &[Key] = &[Key::text("profiles", "The kind of table.")];

const HOLES: HoleSyntax = HoleSyntax {
    keys: &["board"],
    options: |_, _| sketch::options("_ . # 1 #1 2 #2"),
    blanks: &["_"],
    names_cells: true,
    encoder: Some(super::template::encode),
    ..HoleSyntax::DEFAULT
};
