//! The gadget files that are built into the program, for `reduce` to build from.
//!
//! They have paths in a folder of their own, so that they can name each other as parts.

use std::path::{Path, PathBuf};

use super::{Source, Table};

const FOLDER: &str = "<library>";

macro_rules! files {
    ($($name:literal)*) => {
        &[$((concat!($name, ".toml"), include_str!(concat!("../../gadgets/", $name, ".toml")))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "crossover" "half_crossover" "ncl/and" "ncl/or" "ncl/fanout" "ncl/choice"
    "klondike/and" "klondike/or" "klondike/fanout" "klondike/choice"
    "mahjong/and" "mahjong/or" "mahjong/fanout" "mahjong/choice" "mahjong/victory"
    "shisen_sho/variable" "shisen_sho/clause" "shisen_sho/formula"
    "tantrix/two_and" "tantrix/two_bool" "tantrix/two_copy" "tantrix/two_move" "tantrix/two_not"
    "tantrix/two_test_false" "tantrix/two_test_true" "tantrix/two_wire" "tantrix/two_wire_odd"
    "tantrix/three_and_wide" "tantrix/three_bool" "tantrix/three_copy" "tantrix/three_cross"
    "tantrix/three_move" "tantrix/three_not" "tantrix/three_test_false" "tantrix/three_test_true"
    "tantrix/three_wire" "tantrix/three_wire_odd"
];

/// The path of the file that is `gadgets/NAME.toml` in the project.
pub(crate) fn path(name: &str) -> PathBuf {
    Path::new(FOLDER).join(format!("{name}.toml"))
}

pub(crate) fn table(name: &str) -> Table {
    let table = Source::read(&path(name)).and_then(|source| Table::parse(&source));
    table.expect("the library is well formed")
}

pub(super) fn text(path: &Path) -> Option<&'static str> {
    let name = path.strip_prefix(FOLDER).ok()?;
    FILES.iter().find(|file| Path::new(file.0) == name).map(|file| file.1)
}
