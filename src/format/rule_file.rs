//! Rule files, which state a game. A gadget's `game` names a built-in one, or gives the path of one.
//!
//! The built-in rule file `NAME` is `rules/NAME.toml` in the project, and its starting gadget is
//! `rules/starters/NAME.toml`. What a rule file says beyond [`RuleFile::KEYS`] depends on its `kind`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::header::require_format;
use super::{Error, Item, Key, Result, Source, Table, Word, same_keyword};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));
/// The folder in which messages place the built-in rule files.
pub(super) const ROOT: &str = "<rules>";

pub(crate) struct RuleFile {
    /// The name of a built-in rule file, or else the path as the gadget spells it.
    pub name: String,
    pub table: Table,
}

impl RuleFile {
    /// The keys at the top of every rule file.
    pub const KEYS: &[Key] = &[
        Key::any("format", "The version of the file format."),
        Key::text("kind", "The language of the rules."),
        Key::text("name", "The name of the game."),
        Key::text("source", "Where the rules come from."),
        Key::list("aliases", "Other spellings of the name of a built-in rule file."),
        Key::table("words", "What may stand in a board."),
    ];

    /// The rule file that the `game` of `gadget` names. It counts as an input of the gadget.
    pub fn of(gadget: &Table) -> Result<Self> {
        let game = gadget.require("game")?.word()?;
        let mut opened = game.place.source().opened().into_iter();
        let known = opened.find(|(name, _)| *name == game.text).map(|(_, source)| source);
        if is_path(&game.text) {
            let source = known.map_or_else(|| game.open(), Ok)?;
            let table = Table::parse(&source)?;
            if table.get("game").is_some() {
                return Err(game.error(format!("`{}` is a gadget, not a rule file", game.text)));
            }
            return Self::new(&game.text, table);
        }
        let unknown = || Error::unknown("game", &game.text, names()).at(&game.place);
        let file = Self::built_in(&game.text).ok_or_else(unknown)?;
        if known.is_none() {
            game.place.source().names(&game.text, file.source());
        }
        Ok(file)
    }

    pub fn new(name: &str, table: Table) -> Result<Self> {
        require_format(&table)?;
        table.require("kind")?.text()?;
        Ok(Self { name: name.to_owned(), table })
    }

    /// The built-in rule file that has this name or alias, in any spelling.
    pub fn built_in(name: &str) -> Option<Self> {
        let parse = |name: &str| {
            let file = format!("{name}.toml");
            let source = Source::new(&Path::new(ROOT).join(&file), text(&file)?);
            let file = Table::parse(&source).and_then(|table| Self::new(name, table));
            Some(file.expect("the built-in rule files are well formed"))
        };
        let has_alias = |file: &Self| {
            let aliases = file.table.get("aliases").map_or(&[][..], Item::one_or_more);
            aliases.iter().filter_map(Item::as_word).any(|alias| same_keyword(&alias.text, name))
        };
        match names().find(|known| same_keyword(known, name)) {
            Some(name) => parse(name),
            None => names().filter_map(parse).find(has_alias),
        }
    }

    pub fn source(&self) -> &Arc<Source> {
        self.table.place.source()
    }

    /// The starting gadget of a built-in rule file.
    pub fn starter(&self) -> Option<&'static str> {
        text(&format!("starters/{}.toml", self.name))
    }
}

fn text(file: &str) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| *name == file).map(|&(_, text)| text)
}

/// The names of the built-in rule files.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|(file, _)| file.strip_suffix(".toml")).filter(|n| !n.contains('/'))
}

/// Whether this value of `game` is the path of a rule file.
pub(crate) fn is_path(game: &str) -> bool {
    Path::new(game).extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
}

/// Whether `file` is meant as a rule file, and not as a gadget.
pub(crate) fn is_rule_file(file: &Table) -> bool {
    file.get("kind").is_some() && file.get("game").is_none()
}

/// Whether `file` is meant as a kit, which has a `kind` as a rule file does.
pub(crate) fn is_kit(file: &Table) -> bool {
    file.get("kind").and_then(Item::as_word).is_some_and(|kind| same_keyword(&kind.text, "kit"))
}

/// Whether two values of `game` mean the same game. Files in different folders spell a path
/// differently.
pub(crate) fn is_same_game(one: &Word, other: &Word) -> bool {
    let identity = |game: &Word| -> Option<PathBuf> {
        match is_path(&game.text) {
            true => game.path().canonicalize().ok(),
            false => RuleFile::built_in(&game.text).map(|file| file.source().path().to_owned()),
        }
    };
    !is_path(&one.text) && same_keyword(&one.text, &other.text)
        || identity(one).is_some_and(|one| Some(one) == identity(other))
}
