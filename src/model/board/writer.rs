//! Writes a board that is made of parts as one board, in a file that names no other gadget.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Board, Grid, Spot, aligned};
use crate::format::{Result, Table};

/// The names that a written board keeps, each with its new spelling.
pub(crate) type Renaming = BTreeMap<String, String>;

/// What a game provides so that it can have kits. Each function takes a file.
pub(crate) struct BoardWriter {
    pub grid: Grid,
    /// The word of each cell, with the parts in their places.
    pub words: fn(&Table) -> Result<Board<String>>,
    /// The keys that another file needs to play this one as a part, and to be a gadget itself.
    pub settings: fn(&Table) -> String,
    /// The keys of the same puzzle without parts.
    pub without_parts: fn(&Table, &Renaming) -> Result<String>,
}

/// The lines of TOML that give these keys the values which they have in `file`.
pub(crate) fn copied_keys(file: &Table, keys: &[&str]) -> String {
    let line = |key: &&str| {
        let place = &file.get(key)?.place;
        Some(format!("{key} = {}\n", &place.source().text()[place.span()]))
    };
    keys.iter().filter_map(line).collect()
}

/// The line of TOML that gives `key` a picture, from the first spot to `last`.
pub(crate) fn picture_key(key: &str, last: Spot, word: &dyn Fn(Spot) -> String) -> String {
    let row = |row| Spot::new(row, 0).to(Spot::new(row, last.column)).map(word).collect();
    let rows: Vec<_> = (0..=last.row).map(row).collect();
    format!("{key} = {}\n", toml::Value::String(aligned(&rows) + "\n"))
}

impl<C> Board<C> {
    pub fn in_words(&self, word: impl Fn(&C) -> String) -> Board<String> {
        let cells = self.cells.iter().map(|(&spot, cell)| (spot, word(cell))).collect();
        Board { cells, marks: self.marks.clone() }
    }
}

impl Board<String> {
    /// The keys `board` and `sides`, with the word `blank` where there is no cell.
    pub fn keys(&self, grid: Grid, blank: &str, renaming: &Renaming) -> String {
        let (mut names, mut sides) = (BTreeMap::<Spot, String>::new(), String::new());
        for (old, new) in renaming {
            let mark = &self.marks[old];
            for &spot in &mark.spots {
                let _ = write!(names.entry(spot).or_default(), ":{new}");
            }
            if let Some(side) = mark.side {
                let _ = writeln!(sides, "sides.\"{new}\" = \"{}\"", grid.side_name(side));
            }
        }
        let word = |spot| {
            let word = self.cells.get(&spot).map_or(blank, String::as_str);
            word.to_owned() + names.get(&spot).map_or("", String::as_str)
        };
        picture_key("board", self.last(), &word) + &sides
    }
}
