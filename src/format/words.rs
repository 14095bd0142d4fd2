//! Keywords as people type them, and words as messages show them.

use std::fmt::Display;

use serde_json::Value;

use super::error::{Error, Result};

fn folded(word: &str) -> impl Iterator<Item = char> {
    word.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-'))
        .flat_map(char::to_lowercase)
}

/// Keywords ignore letter case, spaces, hyphens and underscores. Users' own names never do.
pub(crate) fn same_keyword(a: &str, b: &str) -> bool {
    // Reading a small file is mostly this comparison, and the first letters mostly settle it.
    match (a.bytes().next(), b.bytes().next()) {
        (Some(a @ b'a'..=b'z'), Some(b @ b'a'..=b'z')) if a != b => false,
        _ => a == b || folded(a).eq(folded(b)),
    }
}

/// A value on one line, much as a gadget file has it.
pub(crate) fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, item)| format!("{key} = {}", inline(item)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// The meaning of the keyword `word` among `choices`; `what` names the kind of word.
pub(crate) fn keyword<T: Clone>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
    choices
        .iter()
        .find(|(choice, _)| same_keyword(choice, word))
        .map(|(_, meaning)| meaning.clone())
        .ok_or_else(|| Error::unknown(what, word, choices.iter().map(|(choice, _)| *choice)))
}

/// The word that `word` is most likely a slip for, if any is near.
pub(super) fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word: String = folded(word).take(300).collect();
    let length = word.chars().count();
    // Any single letter is one slip from any other, so that says nothing.
    let allowed = if length < 2 { 0 } else { length.div_ceil(3) };
    let slip = known
        .iter()
        .map(|&other| {
            let distance = strsim::osa_distance(&word, &folded(other).collect::<String>());
            (distance, other)
        })
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance);
    // `2cl` is short for `bounded-2cl`, which is likelier than a slip in one of three letters.
    let has_part = |other: &&str| other.split('-').any(|part| same_keyword(part, &word));
    let longer: Vec<_> = known.iter().copied().filter(has_part).collect();
    match (slip, &longer[..]) {
        (Some((distance, other)), _) if 4 * distance <= length => Some(other),
        (_, &[other]) => Some(other),
        _ => slip.map(|(_, other)| other),
    }
}

/// "`a`, `b` and `c`", with `conjunction` before the last.
pub(crate) fn listed(words: &[impl AsRef<str>], conjunction: &str) -> String {
    let quoted: Vec<String> = words.iter().map(|w| format!("`{}`", w.as_ref())).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => quoted.concat(),
    }
}

/// Spells out control characters, so that a user's text cannot move the cursor or forge a line.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// `1,232`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 state`, `1,232 states`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
