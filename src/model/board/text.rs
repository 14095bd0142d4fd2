//! Text pictures: rows of words with spaces between them.

use super::Spot;
use crate::format::{Error, Place, Result, Word};
use crate::model::columns::aligned_within;

/// The lines of a string, each with its own place in the file where that can be told.
pub(crate) fn lines(text: &Word) -> Vec<Word> {
    let source = text.place.source();
    let mut from = text.place.start();
    // An escape sequence or a line joined with `\` is not spelt in the file as it is in the string.
    let mut spelt_alike = true;
    let line = |line: &str| {
        let at = spelt_alike.then(|| source.text()[from..].find(line)).flatten();
        spelt_alike = at.is_some();
        let place = at.map_or(text.place.clone(), |at| {
            from += at + line.len();
            source.place(from - line.len()..from)
        });
        Word { text: line.to_owned(), place }
    };
    text.text.lines().map(str::trim).map(line).collect()
}

/// Shows `visit` each word of a picture. Blank lines do not count, and all others must be equally
/// long. An error from `visit` is placed at its word.
pub(crate) fn tokens(
    picture: &Word,
    mut visit: impl FnMut(Spot, &str) -> Result<()>,
) -> Result<()> {
    split_tokens(picture, spaced, &mut visit)
}

pub(super) type TokenVisitor<'a> = dyn FnMut(Spot, &str) -> Result<()> + 'a;

pub(super) fn spaced(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// [`tokens`], where `split` gives the words of a line as slices of it.
pub(super) fn split_tokens(
    picture: &Word,
    split: fn(&str) -> Vec<&str>,
    visit: &mut TokenVisitor<'_>,
) -> Result<()> {
    let mut width = None;
    for (row, line) in (0..).zip(lines(picture).iter().filter(|line| !line.text.is_empty())) {
        let words = split(&line.text);
        let length = words.len();
        let first = *width.get_or_insert(length);
        if length != first {
            let message = format!(
                "the picture is ragged: row {} has {length} cells, and the first row has {first}",
                row + 1
            );
            let is_spaced = words == spaced(&line.text);
            let help = if is_spaced {
                "put a space between any two cells"
            } else {
                "write `_` where there is no cell, and a space after a name"
            };
            return Err(line.error(message).help(help));
        }
        for (column, word) in (0..).zip(words) {
            visit(Spot::new(row, column), word).map_err(|e| e.at(&place_of(line, word)))?;
        }
    }
    width.map(drop).ok_or_else(|| picture.error("the picture is empty"))
}

/// The place of `word`, which is a slice of the text of `line`.
fn place_of(line: &Word, word: &str) -> Place {
    let start = line.place.start() + (word.as_ptr().addr() - line.text.as_ptr().addr());
    let (source, span) = (line.place.source(), start..start + word.len());
    let is_spelt_alike = source.text().get(line.place.span()) == Some(line.text.as_str());
    if is_spelt_alike { source.place(span) } else { line.place.narrowed(word) }
}

/// A number on a board, from `least` to `most`; `what` names it.
pub(crate) fn number(what: &str, digits: &str, least: u32, most: u32) -> Result<u32> {
    let number = digits.parse().ok().filter(|number| (least..=most).contains(number));
    let message = || format!("expected {what} from {least} to {most}, found `{digits}`");
    number.ok_or_else(|| Error::new(message()))
}

/// Rows of words as lines, with each column as wide as its widest word.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    aligned_within(rows, usize::MAX)
}
