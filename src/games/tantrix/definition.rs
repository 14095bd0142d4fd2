//! The entry of Tantrix in the registry: its keys, its holes and its starting file.

use super::{GRID, template};
use crate::format::{Key, Result, Table};
use crate::games::{Game, GameKind};
use crate::model::board::writer::{BoardWriter, copied_keys};
use crate::model::board::{self, Board};
use crate::model::constraint_puzzle::Port;
use crate::model::sketch::HoleSyntax;
use crate::model::syntax::Syntax;

pub(crate) const GAME: Game = Game {
    name: "tantrix",
    kind: GameKind::ConstraintPuzzle,
    read: super::read,
    syntax: &SYNTAX,
    starter: include_str!("starter.toml"),
};

pub(super) const SYNTAX: Syntax =
    Syntax { board_writer: Some(WRITER), ..Syntax::new(&[Port::KEYS, board::KEYS, KEYS], HOLES) };

const WRITER: BoardWriter = BoardWriter {
    grid: GRID,
    words,
    settings,
    without_parts: |file, renaming| Ok(settings(file) + &words(file)?.keys(GRID, ".", renaming)),
};

fn words(file: &Table) -> Result<Board<String>> {
    Ok(Board::read(file, &super::Format)?.in_words(ToString::to_string))
}

fn settings(file: &Table) -> String {
    copied_keys(file, &["colours", "count_by"])
}

const KEYS: &[Key] = &[
    Key::integer("colours", "1, 2, 3 or 4."),
    Key::keyword(
        "count_by",
        &["sequence", "rotation"],
        "Whether rotations that look alike count once.",
    ),
    Key::table("sides", "The edge that a name stands for."),
];

const HOLES: HoleSyntax = HoleSyntax {
    keys: &["board"],
    options: |file, _| template::options(file),
    names_cells: true,
    encoder: Some(|filled, holes, _| template::encode(filled, holes)),
    ..HoleSyntax::DEFAULT
};
