//! The registry of games.
//!
//! A game is a folder with a [`Game`] value in its `definition.rs`, and one line in [`GAMES`]. It
//! implements the trait of its kind, and knows no engine. A game may also be stated by a rule file:
//! see [`rule_kinds`].

mod automaton;
pub(crate) mod bounded_2cl;
pub(crate) mod cnf;
pub(crate) mod dou_shou_qi;
mod double_choco;
pub(crate) mod import;
pub(crate) mod klondike;
mod labels;
mod mahjong;
mod motion;
pub(crate) mod move_rules;
pub(crate) mod ncl;
pub(crate) mod nonogram;
mod pencil;
pub(crate) mod rule_kinds;
mod rummikub;
mod shisen_sho;
pub(crate) mod tantrix;
mod yosenabe;

use std::path::Path;
use std::sync::Arc;

use crate::format::rule_file::{self, RuleFile};
use crate::format::{Error, Header, Result, Source, Table, Warning, listed, same_keyword};
use crate::model::constraint_puzzle::{ConstraintPuzzle, Violation};
use crate::model::motion::MotionGadget;
use crate::model::moves::MoveGame;
use crate::model::syntax::Syntax;
use crate::model::two_player::TwoPlayerGame;
use rule_kinds::RuleKind;

pub(crate) const GAMES: &[&Game] = &[
    &ncl::UNBOUNDED,
    &ncl::BOUNDED,
    &bounded_2cl::GAME,
    &automaton::GAME,
    &dou_shou_qi::GAME,
    &cnf::GAME,
    &tantrix::GAME,
    &klondike::GAME,
    &mahjong::GAME,
    &shisen_sho::GAME,
    &nonogram::GAME,
    &double_choco::GAME,
    &yosenabe::GAME,
    &rummikub::GAME,
    &motion::GAME,
];

/// All that the rest of the program knows of a game before it has read a gadget.
pub(crate) struct Game {
    /// The value of `game` in its files.
    pub name: &'static str,
    pub kind: GameKind,
    /// Reads a file that has passed the check of `syntax`, into rules of this `kind`.
    read: fn(&Table) -> Result<Rules>,
    pub syntax: &'static Syntax,
    /// A small gadget whose claims hold, and whose comments explain its keys.
    pub starter: &'static str,
}

/// Which variant of [`Rules`] a game has. This decides what its claims may say.
#[derive(Clone, Copy)]
pub(crate) enum GameKind {
    Moves,
    ConstraintPuzzle,
    TwoPlayer,
    Motion,
}

/// The names of the built-in games, those with a rule file included.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.name).chain(rule_file::names())
}

impl Game {
    /// The built-in game that `name` means, and the correct spelling of that name.
    pub fn named(name: &str) -> Result<(&'static Self, String)> {
        if let Some(game) = GAMES.iter().find(|game| same_keyword(game.name, name)) {
            return Ok((game, game.name.to_owned()));
        } else if let Some(file) = RuleFile::built_in(name) {
            return Ok((&RuleKind::of(&file)?.game, file.name));
        }
        let (error, known) = (Error::unknown("game", name, names()), Vec::from_iter(names()));
        let help = format!("expected {}, or the path of a rule file", listed(&known, "or"));
        Err(if error.hint().is_some() { error } else { error.help(help) })
    }

    /// The game of a gadget file, and the file's header. This is the only place where the value of
    /// `game` in a file is looked up.
    pub fn of(file: &Table) -> Result<(&'static Self, Header)> {
        if rule_file::is_kit(file) {
            let error = file.require("kind")?.error("this is a kit, not a gadget");
            return Err(error.help("give its path to `explore reduce --kit`"));
        } else if rule_file::is_rule_file(file) {
            let error = file.require("kind")?.error("this is a rule file, not a gadget");
            return Err(error.help("give its path as the `game` of a gadget"));
        }
        let (header, written) = (Header::read(file)?, file.require("game")?);
        if rule_file::is_path(&header.game) {
            return Ok((&RuleKind::of(&RuleFile::of(file)?)?.game, header));
        }
        let (game, name) = Self::named(&header.game).map_err(|error| error.at(&written.place))?;
        Ok((game, Header { game: name, ..header }))
    }
}

/// A gadget under the rules of its game, by the kind of game.
pub(crate) enum Rules {
    Moves(Box<dyn MoveGame>),
    ConstraintPuzzle(Box<dyn ConstraintPuzzle>),
    TwoPlayer(Box<dyn TwoPlayerGame>),
    Motion(Arc<MotionGadget>),
}

impl Rules {
    pub fn moves(&self) -> Option<&dyn MoveGame> {
        match self {
            Self::Moves(game) => Some(&**game),
            _ => None,
        }
    }

    pub fn into_moves(self) -> Option<Box<dyn MoveGame>> {
        match self {
            Self::Moves(game) => Some(game),
            _ => None,
        }
    }

    /// Whether its behaviour is a diagram for each start, and not a table.
    pub fn has_diagrams(&self) -> bool {
        matches!(self, Self::Moves(_) | Self::Motion(_))
    }

    pub fn motion(&self) -> Option<&Arc<MotionGadget>> {
        if let Self::Motion(gadget) = self { Some(gadget) } else { None }
    }

    pub fn two_player(&self) -> Option<&dyn TwoPlayerGame> {
        if let Self::TwoPlayer(game) = self { Some(&**game) } else { None }
    }

    pub fn constraint_puzzle(&self) -> Option<&dyn ConstraintPuzzle> {
        if let Self::ConstraintPuzzle(game) = self { Some(&**game) } else { None }
    }
}

/// A gadget file, read and checked.
pub struct Gadget {
    pub(crate) header: Header,
    pub(crate) rules: Rules,
    /// The `[[claim]]` tables. What they may say depends on the kind of game.
    pub(crate) claims: Vec<Table>,
    /// `None` for a puzzle in another format than ours.
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) warnings: Vec<Warning>,
    /// The verdict on an answer that was saved with an imported puzzle.
    pub(crate) saved_answer: Option<Result<(), Violation>>,
}

impl Gadget {
    /// Reads the gadget file at `path`, and the files of its parts.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(&Source::read(path.as_ref())?)
    }

    /// Reads `text` as if it were the file at `path`, which need not exist.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(&Source::new(path.as_ref(), text))
    }

    /// The file's `name`, or else the name of the file.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// What was doubtful in the file and in the files of its parts, though they could be read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn of_aldebaran(source: &Arc<Source>) -> Result<Self> {
        let name = source.path().file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self {
            rules: automaton::read_aldebaran(source)?,
            claims: Vec::new(),
            header: Header {
                name: name.into(),
                game: automaton::GAME.name.into(),
                source: None,
                origin: None,
                decoder: None,
                labels: Default::default(),
            },
            source: Some(Arc::clone(source)),
            warnings: source.warnings(),
            saved_answer: None,
        })
    }

    /// The rules of its game that it does not obey in full, and what it assumes.
    pub(crate) fn notes(&self) -> &[String] {
        self.rules.constraint_puzzle().map_or(&[], |game| game.notes())
    }

    pub(crate) fn read(source: &Arc<Source>) -> Result<Self> {
        if automaton::is_aldebaran(source) {
            return Self::of_aldebaran(source);
        }
        let file = Table::parse(source)?;
        let (game, header) = Game::of(&file)?;
        game.syntax.check(&file)?;
        let claims = file.get("claim").map_or(&[][..], |item| item.one_or_more());
        let claims = claims.iter().map(|claim| claim.table().cloned());
        let rules = (game.read)(&file)?;
        labels::check(&file, &rules)?;
        Ok(Self {
            rules,
            claims: claims.collect::<Result<_>>()?,
            header,
            source: Some(Arc::clone(source)),
            warnings: source.warnings(),
            saved_answer: None,
        })
    }
}

/// The header of a gadget file.
pub(crate) fn header(file: &Table) -> Result<Header> {
    Ok(Game::of(file)?.1)
}

/// Whether `file` is a sketch. Such a file cannot be read as a [`Gadget`].
pub(crate) fn has_holes(file: &Table) -> Result<bool> {
    Ok(Game::of(file)?.0.syntax.holes.refuse(file).is_err())
}
