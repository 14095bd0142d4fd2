//! Any text as LaTeX that prints it, with no package and in any font encoding.

use crate::format::{Labels, labelled_name, one_line};
use crate::model::picture::{Label, Term};

/// Accented letters that LaTeX reads as UTF-8, and can build from its oldest fonts.
const LETTERS: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĀāĂăĆćČčĎďĒēĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŤťŪūŮůŰűŹźŻżŽž‘’“”–—…";

const SYMBOLS: &[(&str, &str)] = &[
    (
        "αβγδεζηθικλμνξπρστυφχψω",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi psi omega",
    ),
    ("ΓΔΘΛΞΠΣΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"),
    ("♠♥♦♣♡♢", "spadesuit heartsuit diamondsuit clubsuit heartsuit diamondsuit"),
    (
        "←→↑↓↔↕↖↗↘↙",
        "leftarrow rightarrow uparrow downarrow leftrightarrow updownarrow nwarrow nearrow searrow swarrow",
    ),
    ("×·•¬∧∨≤≥≠∅∞", "times cdot bullet neg wedge vee leq geq neq emptyset infty"),
];

/// A character that pdflatex has no glyph for is written as its code point, so that names stay apart.
pub(super) fn escaped(text: &str) -> String {
    let mut tex = String::new();
    for c in one_line(text).chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => tex.extend(['\\', c]),
            '\\' => tex += r"\textbackslash{}",
            '^' => tex += r"\textasciicircum{}",
            '~' => tex += r"\textasciitilde{}",
            '<' => tex += r"\textless{}",
            '>' => tex += r"\textgreater{}",
            '|' => tex += r"\textbar{}",
            '"' => tex += r#"\texttt{\char`\"}"#,
            '`' => tex += r"\`{}",
            // These would join their neighbours in a ligature, or be read as part of a `\\` before them.
            '-' | '\'' | '[' | '*' => tex.extend(['{', c, '}']),
            '\u{305}' => tex += r"\llap{\={}}",
            c if c.is_ascii() || LETTERS.contains(c) => tex.push(c),
            c => tex += &symbol(c).unwrap_or_else(|| format!("{{[}}U+{:04X}]", u32::from(c))),
        }
    }
    tex
}

/// [`escaped`], with the user's LaTeX in place of each word that has some.
pub(super) fn labelled(text: &str, labels: &Labels) -> String {
    let word = |word: &str| {
        let name = labelled_name(word);
        labels
            .get(name)
            .map_or_else(|| escaped(word), |tex| format!("{tex}{}", &word[name.len()..]))
    };
    match labels.get(text) {
        Some(tex) => tex.clone(),
        None => text.split(' ').map(word).collect::<Vec<_>>().join(" "),
    }
}

pub(super) fn line(label: &Label, labels: &Labels) -> String {
    let term = |term: &Term| {
        let mut tex = labelled(&term.text, labels);
        if !term.subscript.is_empty() {
            tex += &format!("\\textsubscript{{{}}}", escaped(&term.subscript));
        }
        if term.barred { format!("$\\overline{{\\mbox{{\\vphantom{{b}}{tex}}}}}$") } else { tex }
    };
    label.0.iter().map(term).collect::<Vec<_>>().join("\\enspace ")
}

fn symbol(c: char) -> Option<String> {
    let mut all = SYMBOLS.iter().flat_map(|(signs, names)| signs.chars().zip(names.split(' ')));
    all.find(|&(sign, _)| sign == c).map(|(_, name)| format!("$\\{name}$"))
}
