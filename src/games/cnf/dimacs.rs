//! DIMACS and QDIMACS files, as solvers take them and as benchmark collections really are.

use rustc_hash::FxHashSet;

use super::{Qdimacs, Quantifier};
use crate::format::{Result, Word};

pub(super) const MAX_VARIABLES: usize = 4_000_000;

/// A formula as its file gives it: variables count from 1, and a minus sign negates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dimacs {
    pub variables: usize,
    pub clauses: Vec<Vec<i32>>,
    /// The variables of `c p show` or `c ind` lines, if there are such lines.
    pub shown: Option<Vec<i32>>,
}

impl Dimacs {
    pub fn parse(file: &Word) -> Result<Self> {
        Qdimacs::read(file, false).map(|formula| formula.matrix)
    }
}

impl Qdimacs {
    pub fn parse(file: &Word) -> Result<Self> {
        Self::read(file, true)
    }

    fn read(file: &Word, may_quantify: bool) -> Result<Self> {
        let (text, source) = (file.text.as_str(), file.place.source());
        // With escape sequences, a string is not spelt in its file as it is here.
        let offset = source.text()[file.place.start()..].find(text);
        let place = |word: &str| match offset {
            Some(at) => {
                let start = file.place.start() + at + word.as_ptr().addr() - text.as_ptr().addr();
                source.place(start..start + word.len())
            }
            None => file.place.clone(),
        };
        let error = |word: &str, message: String| {
            place(word).require_text().err().unwrap_or_else(|| place(word).error(message))
        };
        // Each kind of warning is given once, at its first line.
        let (mut weight, mut near_miss) = (None, None);
        let mut header: Option<(&str, usize, usize)> = None;
        let (mut clauses, mut clause, mut shown) = (Vec::new(), Vec::new(), None::<Vec<&str>>);
        // `block` is the quantifier whose list of variables has not yet ended.
        let (mut prefix, mut bound, mut block) = (Vec::new(), FxHashSet::default(), None);
        let literal = |word: &str, variables: usize| match word.parse::<i64>() {
            Ok(n) if n.unsigned_abs() <= variables as u64 => Ok(n as i32),
            Ok(_) => Err(error(
                word,
                format!("the literal `{word}` is beyond the {variables} variables of the header"),
            )),
            Err(_) => Err(error(word, format!("`{word}` is not a literal"))),
        };
        for line in text.lines().map(str::trim) {
            let words: Vec<_> = line.split_whitespace().collect();
            match words[..] {
                [] => {}
                ["c", "p", "show", ref list @ ..] | ["c", "ind", ref list @ ..] => {
                    let is_number = |word: &&str| word.parse::<i64>().is_ok();
                    if list.iter().all(is_number) {
                        shown.get_or_insert_default().extend(list);
                    } else if list.iter().any(is_number) {
                        near_miss.get_or_insert(line);
                    }
                }
                ["c", "p", "weight", ..] | ["w", _, _, ..] => _ = weight.get_or_insert(line),
                _ if line.starts_with(['c', 'C']) => {}
                _ if line.starts_with('%') => break,
                ["p" | "P", ref rest @ ..] if header.is_none() => {
                    let sizes = match rest {
                        // In projected model counting, a third number counts the shown variables.
                        [cnf, variables, count, third @ ..]
                            if cnf.eq_ignore_ascii_case("cnf")
                                && third.len() <= 1
                                && third.iter().all(|word| word.parse::<usize>().is_ok()) =>
                        {
                            variables.parse().ok().zip(count.parse().ok())
                        }
                        _ => None,
                    };
                    let wrong = || error(line, "expected `p cnf VARIABLES CLAUSES`".to_owned());
                    let (variables, count) = sizes.ok_or_else(wrong)?;
                    if variables > MAX_VARIABLES {
                        let message = format!("a formula has at most {MAX_VARIABLES} variables");
                        return Err(error(line, message).too_large());
                    }
                    header = Some((line, variables, count));
                }
                _ => {
                    let early =
                        || error(line, "expected `p cnf VARIABLES CLAUSES` first".to_owned());
                    let (_, variables, _) = header.ok_or_else(early)?;
                    for word in words {
                        let quantifier = match word {
                            "e" | "E" => Some(Quantifier::Exists),
                            "a" | "A" => Some(Quantifier::ForAll),
                            _ => None,
                        };
                        if quantifier.is_some() {
                            if !may_quantify {
                                let message = format!("`{word}` begins a quantifier of QDIMACS");
                                return Err(error(word, message).help(
                                    "`explore reduce` makes a puzzle of a quantified formula",
                                ));
                            } else if !clauses.is_empty() || !clause.is_empty() {
                                let message = "a quantifier must come before all clauses";
                                return Err(error(word, message.to_owned()));
                            }
                            block = quantifier;
                            continue;
                        }
                        match (literal(word, variables)?, block) {
                            (0, Some(_)) => block = None,
                            (0, None) => clauses.push(std::mem::take(&mut clause)),
                            (literal, None) => clause.push(literal),
                            (variable @ 1.., Some(quantifier)) if bound.insert(variable) => {
                                prefix.push((quantifier, variable));
                            }
                            (literal, Some(_)) => {
                                let message = match literal {
                                    1.. => format!("the variable `{word}` is quantified twice"),
                                    _ => format!("`{word}` is no variable to quantify"),
                                };
                                let help = "the variables of a quantifier end with `0`";
                                return Err(error(word, message).help(help));
                            }
                        }
                    }
                }
            }
        }
        let missing =
            || error(&text[..0], "the line `p cnf VARIABLES CLAUSES` is missing".to_owned());
        let (line, variables, count) = header.ok_or_else(missing)?;
        clauses.extend((!clause.is_empty()).then_some(clause));
        if clauses.len() != count {
            let found = clauses.len();
            let message = format!("the header promises {count} clauses, and the file has {found}");
            place(line).warn(message + "; each clause ends with `0`");
        }
        if let Some(line) = weight {
            place(line).warn("weights are ignored: each solution counts once");
        }
        if let Some(line) = near_miss {
            place(line).warn("this line is read as a comment, since it lists more than variables");
        }
        let listed = |words: Vec<&str>| {
            let words = words.into_iter().filter(|&word| word != "0");
            words.map(|word| literal(word, variables).map(i32::abs)).collect::<Result<Vec<_>>>()
        };
        let mut shown = shown.map(listed).transpose()?;
        shown.iter_mut().for_each(|list| list.retain(|&variable| variable != 0));
        Ok(Self { prefix, matrix: Dimacs { variables, clauses, shown } })
    }
}
