//! The entry of pencil rule files in the registry: the keys of their gadgets, and their holes.

use super::rules::PencilRules;
use crate::format::Key;
use crate::games::rule_kinds::RuleKind;
use crate::games::{Game, GameKind};
use crate::model::board::{self, Words};
use crate::model::constraint_puzzle::Port;
use crate::model::sketch::HoleSyntax;
use crate::model::syntax::Syntax;

pub(crate) const KIND: RuleKind = RuleKind {
    game: Game {
        name: "pencil",
        kind: GameKind::ConstraintPuzzle,
        read: super::read,
        syntax: &SYNTAX,
        starter: include_str!("starter.toml"),
    },
    check: |file| PencilRules::read(file).map(drop),
};

pub(super) const SYNTAX: Syntax = Syntax {
    board_writer: Some(super::board::WRITER),
    ..Syntax::new(&[Port::KEYS, board::KEYS, KEYS], HOLES)
};

const KEYS: &[Key] = &[
    Key::text("rooms", "A picture, with the label of each cell's room."),
    Key::any("rows", "The number in the margin of each row, or a dot."),
    Key::any("columns", "The number in the margin of each column, or a dot."),
    Key::integer("total", "The number that the rules call total."),
    Key::table("sides", "The side of its cell on which a port or a name lies."),
    Key::boolean("closed", "Whether the global rules apply; by default if there are no ports."),
    Key::table("assume", "What the surroundings promise, as named rules."),
    Key::text("answer", "A finished board, for solve to judge."),
];

const HOLES: HoleSyntax =
    HoleSyntax { names_cells: true, encoder: Some(super::template::encode), ..Words::HOLES };
