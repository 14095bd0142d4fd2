//! Claims about what a gadget keeps of its game's global rules: its tally, and how ports are joined.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;

use crate::claims::{Evidence, Finding};
use crate::engines::count::{Profile, PuzzleSolver, Search};
use crate::format::{Item, Result, Word, counted, same_keyword};
use crate::model::constraint_puzzle::{ConstraintPuzzle, Joining, Shown};
use crate::model::limits::Stop;

/// The tallies that the solutions have; `None` if they are only claimed to have the same one.
pub(super) struct Tallies(pub Option<BTreeSet<u64>>);

impl Tallies {
    pub fn read(item: &Item, game: &dyn ConstraintPuzzle) -> Result<Self> {
        if game.tally().is_none() {
            let error = item.error("this board has no tally");
            return Err(
                error.help("it needs a rule `… = total`, and a board that gives no `total`")
            );
        } else if item.text().is_ok_and(|text| same_keyword(text, "same")) {
            return Ok(Self(None));
        }
        let tally =
            |item: &Item| item.integer().map_err(|_| item.expected(r#"a number, or "same""#));
        item.one_or_more().iter().map(tally).collect::<Result<_>>().map(|all| Self(Some(all)))
    }

    pub fn finding(&self, game: &dyn ConstraintPuzzle, engine: &PuzzleSolver<'_>) -> Finding {
        let tally = game.tally().ok_or_else(|| Stop::bug("a board has lost its tally"))?;
        let (mut seen, mut solutions) = (Vec::new(), Vec::new());
        let certificate = loop {
            let solution = match engine.find_other_tally(tally, &seen)? {
                Search::Found(solution) => solution,
                Search::None(certificate) => break certificate,
            };
            let found = tally.of(&solution);
            solutions.push(Shown::of(game, &solution));
            let reason = match (&self.0, seen.first()) {
                (Some(claimed), _) if !claimed.contains(&found) => {
                    solutions.drain(..solutions.len() - 1);
                    format!("a solution has the tally {found}")
                }
                (None, Some(first)) => {
                    format!("there are solutions with the tallies {first} and {found}")
                }
                _ => {
                    seen.push(found);
                    continue;
                }
            };
            return Ok((false, Evidence { solutions, ..Evidence::because(reason) }));
        };
        let missing = self.0.iter().flatten().find(|claimed| !seen.contains(claimed));
        let evidence = match missing {
            Some(missing) => Evidence::because(format!("no solution has the tally {missing}")),
            None if seen.is_empty() => Evidence::vacuous("the board has no solution at all"),
            None => Evidence::default(),
        };
        Ok((missing.is_none(), Evidence { certificate, ..evidence }))
    }
}

/// The number of solutions in some rows for each way to join the ports.
pub(super) struct Joinings {
    pub rows: Vec<usize>,
    pub counts: BTreeMap<Vec<Option<usize>>, BigUint>,
}

impl Joinings {
    /// The first port that each port is joined to, from a line of `labels` that are equal for ports
    /// that are joined. `columns` has the port of each label.
    pub fn pattern(columns: &[usize], labels: &[Word]) -> Vec<Option<usize>> {
        let mut first = vec![None; columns.len()];
        for (&port, label) in columns.iter().zip(labels).filter(|(_, label)| label.text != ".") {
            let alike = columns.iter().zip(labels).filter(|(_, other)| other.text == label.text);
            first[port] = alike.map(|(&port, _)| port).min();
        }
        first
    }

    pub fn finding(&self, game: &dyn ConstraintPuzzle, table: &[Profile]) -> (bool, Evidence) {
        let mut found = BTreeMap::<_, BigUint>::new();
        for (joining, count) in self.rows.iter().flat_map(|&row| &table[row].joinings) {
            *found.entry(joining.first.clone()).or_default() += count;
        }
        let count = |all: &BTreeMap<_, BigUint>, first: &Vec<_>| {
            all.get(first).cloned().unwrap_or_default()
        };
        let mut patterns = found.keys().chain(self.counts.keys());
        let Some(first) = patterns.find(|first| count(&found, first) != count(&self.counts, first))
        else {
            return (true, Evidence::default());
        };
        let examples = self.rows.iter().flat_map(|&row| &table[row].examples);
        let examples = examples.filter(|solution| game.joining(solution).first == *first);
        let reason = format!(
            "the ports are joined as `{}` in {}, but the claim says {}",
            Joining { first: first.clone(), is_closed: false }.spelled(game.ports()),
            counted(count(&found, first), "solution"),
            count(&self.counts, first),
        );
        let solutions = examples.take(2).map(|solution| Shown::of(game, solution)).collect();
        (false, Evidence { solutions, ..Evidence::because(reason) })
    }
}
