//! The entry of nonograms in the registry: its keys, its holes and its starting file.

use super::{Clues, format, template};
use crate::format::{Key, Result, Table};
use crate::games::{Game, GameKind};
use crate::model::board::writer::{BoardWriter, Renaming, copied_keys};
use crate::model::board::{self, Board, Grid};
use crate::model::constraint_puzzle::Port;
use crate::model::sketch::{self, HoleSyntax};
use crate::model::syntax::Syntax;

pub(crate) const GAME: Game = Game {
    name: "nonogram",
    kind: GameKind::ConstraintPuzzle,
    read: super::read,
    syntax: &SYNTAX,
    starter: include_str!("starter.toml"),
};

pub(super) const SYNTAX: Syntax =
    Syntax { board_writer: Some(WRITER), ..Syntax::new(&[Port::KEYS, board::KEYS, KEYS], HOLES) };

const WRITER: BoardWriter = BoardWriter {
    grid: Grid::Square,
    words: |file| Ok(Board::read(file, &format::Format)?.in_words(|_| ".".to_owned())),
    settings: |file| copied_keys(file, &["band"]),
    without_parts,
};

/// The clues with the bands written out, and a picture that only bears the names.
fn without_parts(file: &Table, renaming: &Renaming) -> Result<String> {
    let Clues { rows, columns, board } = Clues::of_file(file)?;
    let mut names = board.in_words(|_| ".".to_owned());
    names.cells.insert(format::corner(rows.len(), columns.len())?, ".".to_owned());
    names.marks.values_mut().for_each(|mark| mark.side = None);
    Ok(format!(
        "rows = {rows:?}\ncolumns = {columns:?}\n{}",
        names.keys(Grid::Square, ".", renaming)
    ))
}

const KEYS: &[Key] = &[
    Key::any("rows", "The clue of each row."),
    Key::any("columns", "The clue of each column."),
    Key::integer("band", "The width of the bands between subnonograms."),
];

const HOLES: HoleSyntax = HoleSyntax {
    keys: &["board", "rows", "columns"],
    options: |file, key| match key {
        "rows" => template::options(file, "columns"),
        "columns" => template::options(file, "rows"),
        _ => sketch::options(". #"),
    },
    blanks: &[".", "0", ""],
    blank_is_cell: true,
    encoder: Some(|filled, holes, _| template::encode(filled, holes)),
    ..HoleSyntax::DEFAULT
};
