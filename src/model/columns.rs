//! Boards as text: rows of words.

use unicode_width::UnicodeWidthStr;

use crate::format::{Place, Word};

/// One long word does not widen its whole column beyond this.
const MAX_WIDTH: usize = 16;

/// The lines of a picture that are not blank, trimmed.
pub(crate) fn lines(picture: &Word) -> impl DoubleEndedIterator<Item = &str> {
    picture.text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Where `word` stands in a `line` of a picture.
pub(crate) fn place(picture: &Word, line: &str, word: &str) -> Place {
    picture.place.narrowed(line).narrowed(word)
}

/// The rows with their words in columns, and no line break after the last.
pub(crate) fn aligned(rows: &[Vec<impl AsRef<str>>]) -> String {
    aligned_within(rows, MAX_WIDTH)
}

/// The same, with columns that are as wide as their widest word, but at most `max_width`.
pub(crate) fn aligned_within(rows: &[Vec<impl AsRef<str>>], max_width: usize) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, word) in widths.iter_mut().zip(row) {
            *width = word.as_ref().width().min(max_width).max(*width);
        }
    }
    let lines = rows.iter().map(|row| {
        let mut line = String::new();
        for (word, width) in row.iter().map(AsRef::as_ref).zip(&widths) {
            line.push_str(word);
            line.extend(std::iter::repeat_n(' ', 1 + width.saturating_sub(word.width())));
        }
        line.trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}
