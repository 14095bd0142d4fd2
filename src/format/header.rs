//! The keys that every gadget file has, whatever its game.

use std::collections::BTreeMap;

use super::error::Result;
use super::item::{Item, Table};
use super::keys::{Key, Keys, ValueKind};

/// The newest version of the file format, and the version of the JSON output.
pub(crate) const FORMAT: u32 = 1;

const ORIGINS: [&str; 3] = ["published", "rebuilt", "redesigned"];

/// The LaTeX that stands for a name in a `.tex` file.
pub(crate) type Labels = BTreeMap<String, String>;

/// The name that [`Labels`] may replace in a word of a figure's text.
pub(crate) fn labelled_name(word: &str) -> &str {
    word.trim_end_matches([',', ':'])
}

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub name: String,
    /// The game as the file spells it. The registry corrects the spelling of a built-in game.
    pub game: String,
    pub source: Option<String>,
    pub origin: Option<&'static str>,
    /// Its conditions are read when the puzzle is solved, since only the game knows their meaning.
    pub decoder: Option<Table>,
    pub labels: Labels,
}

impl Header {
    /// The keys at the top of every gadget file.
    pub const KEYS: &[Key] = &[
        Key::any("format", "The version of the file format."),
        Key::text("game", "The game."),
        Key::text("name", "The gadget's name; by default that of the file."),
        Key::text("source", "Where the gadget comes from."),
        Key::keyword("origin", &ORIGINS, "How close it is to its source."),
        Key::table("labels", "The LaTeX for each name, in `.tex` files."),
        Key::any("claim", "What the gadget is claimed to do."),
        Key::new(
            "decoder",
            ValueKind::Record(Self::DECODER_KEYS),
            "How `solve` reads a solution as an assignment to variables.",
        ),
    ];

    pub const DECODER_KEYS: Keys = &[&[
        Key::text("when", "The condition at which a line of moves is read; by default its end."),
        Key::table("variables", "For each variable, the condition that it is true."),
    ]];

    pub fn read(file: &Table) -> Result<Self> {
        require_format(file)?;
        let origins = ORIGINS.map(|origin| (origin, origin));
        let stem = file.place.source().path().file_stem().unwrap_or_default();
        let mut labels = Labels::new();
        for (name, latex) in file.section("labels")? {
            labels.insert(name.text.clone(), latex.text()?.to_owned());
        }
        Ok(Self {
            labels,
            game: file.require("game")?.text()?.to_owned(),
            name: match file.optional("name", Item::text)? {
                Some(name) => name.to_owned(),
                None => stem.to_string_lossy().into_owned(),
            },
            source: file.optional("source", Item::text)?.map(str::to_owned),
            origin: file.optional("origin", |item| item.keyword("origin", &origins))?,
            decoder: file.optional("decoder", Item::table)?.cloned(),
        })
    }
}

/// The format is read first: a newer file may well have keys and games that we do not know.
pub(crate) fn require_format(file: &Table) -> Result<()> {
    let format = file.require("format")?;
    let version: u64 = format.integer()?;
    if version > FORMAT.into() {
        return Err(format
            .error(format!("format {version} is newer than this program's format {FORMAT}"))
            .help("upgrade `explore` to read this file"));
    } else if version == 0 {
        return Err(format.expected("format 1"));
    }
    Ok(())
}
