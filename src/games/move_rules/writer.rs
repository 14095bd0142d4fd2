//! Writes a board that is made of parts as one picture.

use super::RuleSet;
use super::grid::{self, Cell};
use super::vocabulary::WordId;
use crate::format::rule_file::RuleFile;
use crate::format::{Error, Item, Result, Table, Word};
use crate::model::board::writer::{BoardWriter, Renaming};
use crate::model::board::{Board, Grid, Spot};

pub(super) const WRITER: BoardWriter = BoardWriter {
    grid: Grid::Square,
    words: |file| read(file).map(|(rules, board)| in_words(&board, &rules)),
    settings,
    without_parts,
};

/// The name that a written board gives to one cell of each fixed shape.
const FIXED: &str = "fixed";

fn read(file: &Table) -> Result<(RuleSet, Board<Cell>)> {
    let rules = RuleSet::read(&RuleFile::of(file)?, Some(file))?;
    grid::read(file, &rules).map(|board| (rules, board))
}

fn in_words(board: &Board<Cell>, rules: &RuleSet) -> Board<String> {
    board.in_words(|cell| rules.vocabulary.written(cell.layers))
}

fn settings(file: &Table) -> String {
    let line = |(name, value): &(Word, Item)| {
        let name = toml::Value::String(name.text.clone());
        Some(format!("parameters.{name} = {}\n", value.integer::<u32>().ok()?))
    };
    file.section("parameters").unwrap_or_default().iter().filter_map(line).collect()
}

fn without_parts(file: &Table, renaming: &Renaming) -> Result<String> {
    let (rules, mut board) = read(file)?;
    let shapes = grid::shapes(&board, &rules.vocabulary);
    separate(&mut board, &shapes, &rules)?;
    let (mut keys, mut renaming) = (settings(file), renaming.clone());
    let fixed = shapes.iter().map(|shape| shape[0]).filter(|spot| board.cells[spot].is_fixed);
    let fixed: Vec<_> = fixed.collect();
    if !fixed.is_empty() {
        board.marks.entry(FIXED.into()).or_default().spots = fixed;
        renaming.insert(FIXED.into(), FIXED.into());
        keys += &format!("fixed = [\"{FIXED}\"]\n");
    }
    Ok(keys + &in_words(&board, &rules).keys(Grid::Square, "_", &renaming))
}

/// In a picture, neighbouring cells with one word are one shape. So a shape that touches another
/// of its word gets a different word, which the same rules move.
fn separate(board: &mut Board<Cell>, shapes: &[Vec<Spot>], rules: &RuleSet) -> Result<()> {
    let words = &rules.vocabulary;
    for shape in shapes {
        let own = board.cells[&shape[0]].layers.content;
        let beside = shape.iter().flat_map(|spot| spot.around()).filter(|it| !shape.contains(it));
        let taken =
            Vec::from_iter(beside.filter_map(|it| Some(board.cells.get(&it)?.layers.content)));
        let is_free = |word: &WordId| {
            !taken.contains(word)
                && words.shape(*word) == words.shape(own)
                && grid::move_alike(rules, *word, own)
        };
        let word = [own].into_iter().chain(words.all()).find(is_free).ok_or_else(|| {
            let (own, at) = (words.spelling(own), shape[0]);
            Error::new(format!(
                "two shapes `{own}` touch at {at}, and no other word moves as they do"
            ))
        })?;
        for spot in shape {
            board.cells.entry(*spot).and_modify(|cell| cell.layers.content = word);
        }
    }
    Ok(())
}
