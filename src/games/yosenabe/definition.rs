//! The entry of Yosenabe in the registry: its keys, its holes and its starting file.

use crate::format::{Key, Result, Table};
use crate::games::{Game, GameKind};
use crate::model::board::writer::{BoardWriter, copied_keys};
use crate::model::board::{self, Board, Grid};
use crate::model::constraint_puzzle::Port;
use crate::model::sketch::{self, HoleSyntax};
use crate::model::syntax::Syntax;

pub(crate) const GAME: Game = Game {
    name: "yosenabe",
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
    settings,
    without_parts: |file, renaming| {
        Ok(settings(file) + &words(file)?.keys(Grid::Square, ".", renaming))
    },
};

fn words(file: &Table) -> Result<Board<String>> {
    Ok(Board::read(file, &super::Format)?.in_words(super::drawing::word))
}

fn settings(file: &Table) -> String {
    copied_keys(file, &["stop", "crossing"])
}

const KEYS: &[Key] = &[
    Key::text("stop", "Where in a grey area an arrow may stop."),
    Key::boolean("crossing", "Whether an arrow may pass over a grey area."),
];

const HOLES: HoleSyntax = HoleSyntax {
    keys: &["board"],
    options: |_, _| sketch::options(". # #1 #2 #3 o1 o2 o3"),
    ..HoleSyntax::DEFAULT
};
