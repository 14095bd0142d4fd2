//! The entry of `kind = "moves"` in the registry: the keys of its gadgets, and its starting file.

use super::RuleSet;
use crate::format::Key;
use crate::games::rule_kinds::RuleKind;
use crate::games::{Game, GameKind};
use crate::model::board::{self, Words};
use crate::model::sketch::HoleSyntax;
use crate::model::syntax::Syntax;

pub(crate) const KIND: RuleKind = RuleKind {
    game: Game {
        name: "moves",
        kind: GameKind::Moves,
        read: super::read,
        syntax: &SYNTAX,
        starter: include_str!("starter.toml"),
    },
    check: |file| RuleSet::read(file, None).map(drop),
};

pub(super) const SYNTAX: Syntax = Syntax {
    board_writer: Some(super::writer::WRITER),
    ..Syntax::new(&[board::KEYS, KEYS], HOLES)
};

const KEYS: &[Key] = &[
    Key::any("ports", "Names of cells, or for each port the condition under which it is out."),
    Key::any(super::agent::KEY, "The cells at which the player comes and goes, clockwise."),
    Key::table("start", "For each start a picture, new words for some cells, or a list of moves."),
    Key::any("goal", "The condition under which the puzzle is solved."),
    Key::table("parameters", "Values for the parameters of the rules."),
    Key::list("fixed", "Shapes that never move, by their word or by a cell that they cover."),
    Key::table("sides", "For a named cell, the side across which it is joined."),
    Key::table("vertices", "On a graph: the word at each vertex."),
    Key::any("edges", "On a graph: paths such as \"a b c\", or such paths for each colour."),
    Key::table("at", "On a graph: where vertices are drawn, as [x, y]."),
];

const HOLES: HoleSyntax = HoleSyntax { keys: &["board", "vertices"], ..Words::HOLES };
