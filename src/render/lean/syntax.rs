//! Lean's syntax for texts and lists. A user's text enters a file only through [`string`] and
//! [`comment`].

use crate::render::words;

const WIDTH: usize = 80;
/// Lean compiles a long list far faster in pieces.
const PIECE: usize = 50;

/// A string literal, on one line. Signs outside ASCII are escaped, so that none is invisible.
pub(super) fn string(text: &str) -> String {
    let character = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' | '\u{10000}'.. => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!("\\u{:04x}", c as u32),
    };
    format!("\"{}\"", text.chars().map(character).collect::<String>())
}

/// Line comments. Only a line break ends one, so no text can.
pub(super) fn comment(text: &str) -> String {
    words::paragraph("", text).lines().map(|line| format!("-- {line}\n")).collect()
}

/// A list of terms, on as few lines as they fit.
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let (mut lines, mut is_full) = (Vec::<String>::new(), true);
    for item in items {
        let is_long = item.contains('\n');
        match lines.last_mut() {
            Some(line) if !is_full && !is_long && line.len() + item.len() < WIDTH => {
                *line += &format!(", {item}");
            }
            _ => lines.push(item),
        }
        is_full = is_long;
    }
    match lines.join(",\n") {
        items if items.contains('\n') => format!("[\n  {}]", indented(&items)),
        items => format!("[{items}]"),
    }
}

pub(super) fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(texts.into_iter().map(|text| string(text.as_ref())))
}

/// `term` with its later lines further in.
pub(super) fn indented(term: &str) -> String {
    term.replace('\n', "\n  ")
}

/// Defines `name` as a list of terms of the type `of`.
pub(super) fn list_definition(name: &str, of: &str, items: Vec<String>) -> String {
    let define =
        |name: &str, value: String| format!("def {name} : List {} := {value}\n\n", atomic(of));
    if items.len() <= PIECE {
        return define(name, list(items));
    }
    let names: Vec<_> =
        (1..=items.len().div_ceil(PIECE)).map(|it| format!("{name}_{it}")).collect();
    let pieces = names.iter().zip(items.chunks(PIECE));
    let pieces: String = pieces.map(|(name, piece)| define(name, list(piece.to_vec()))).collect();
    pieces + &define(name, format!("List.flatten {}", list(names)))
}

/// `term` as an argument of a function.
pub(super) fn atomic(term: &str) -> String {
    if term.contains(' ') { format!("({term})") } else { term.to_owned() }
}
