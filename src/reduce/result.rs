//! What building or testing a reduction gives. The fields are the keys of `reduce --json`.

use serde::Serialize;

use super::kit::check::KitCheck;
use super::verify::{self, Disagreement};
use super::{Target, formulas};
use crate::engines::options::Settings;
use crate::format::FORMAT;
use crate::games::cnf::Qdimacs;
use crate::model::limits::Stop;

/// A puzzle that was written, or else the limit that prevented it.
#[derive(Serialize)]
pub(crate) struct Built {
    format: u32,
    target: &'static str,
    kit: Option<&'static KitCheck>,
    pub limit: Option<String>,
    pub file: Option<String>,
    /// In words.
    pub size: Option<String>,
}

impl Built {
    pub fn new(target: Target) -> Self {
        Self {
            format: FORMAT,
            target: target.name(),
            kit: target.kit_check(),
            limit: None,
            file: None,
            size: None,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Verification {
    format: u32,
    target: &'static str,
    kit: Option<&'static KitCheck>,
    /// Whether every puzzle agrees with its formula; `None` if a limit was reached.
    agree: Option<bool>,
    /// Of a kit without faults whose puzzles agree: whether they also have as many solutions.
    /// It is `None` in a game of moves.
    parsimonious: Option<bool>,
    /// Only the last of them can have failed.
    rounds: Vec<Round>,
}

impl Verification {
    pub fn new(target: Target, rounds: Vec<Round>) -> Self {
        let agree = rounds.last().and_then(|round| round.agree);
        let kit = target.kit_check();
        let is_counted = |kit: &&KitCheck| kit.passes() && !kit.has_moves && agree == Some(true);
        let parsimonious = kit.filter(is_counted).map(KitCheck::is_parsimonious);
        Self { format: FORMAT, target: target.name(), kit, agree, parsimonious, rounds }
    }
}

/// The formulas on which a reduction is tested.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Sample {
    /// All formulas up to this size, up to symmetry.
    Small { variables: usize, clauses: usize },
    /// Random formulas of about this size.
    Random {
        variables: usize,
        clauses: usize,
        seed: u64,
        #[serde(skip)]
        count: u32,
    },
}

impl Sample {
    /// If `quantified`, each small formula comes with every prefix, and each random one with one.
    pub fn formulas(self, quantified: bool) -> Vec<Qdimacs> {
        match self {
            Self::Small { variables, clauses } => {
                let (mut all, prefixes) =
                    (Vec::new(), formulas::prefixes(if quantified { variables } else { 0 }));
                for matrix in formulas::small(variables, clauses) {
                    let bound = |prefix| Qdimacs { prefix, matrix: matrix.clone() };
                    all.extend(prefixes.iter().cloned().map(bound));
                }
                all
            }
            Self::Random { variables, clauses, seed, count } => {
                let mut random = fastrand::Rng::with_seed(seed);
                let formula = |_| {
                    let matrix = formulas::random(&mut random, variables, clauses);
                    let bound = if quantified { matrix.variables } else { 0 };
                    Qdimacs { prefix: formulas::random_prefix(&mut random, bound), matrix }
                };
                (0..count).map(formula).collect()
            }
        }
    }
}

/// The test of a reduction on one sample.
#[derive(Serialize)]
pub(crate) struct Round {
    #[serde(flatten)]
    pub sample: Sample,
    pub formulas: usize,
    pub agree: Option<bool>,
    /// If all agree, how many of the formulas are false, or have no model.
    pub unsatisfiable: Option<usize>,
    limit: Option<String>,
    /// How the puzzle of `formula` differs from it.
    pub fault: Option<String>,
    /// A minimal formula on which the reduction is wrong, in DIMACS or QDIMACS.
    pub formula: Option<String>,
    /// Where that formula was saved.
    pub file: Option<String>,
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Round {
    /// `formulas` are those of the sample.
    pub fn run(sample: Sample, formulas: &[Qdimacs], target: Target, settings: &Settings) -> Self {
        let verified = verify::verify(formulas, target, settings);
        let (agree, stop) = (verified.as_ref().ok().map(Option::is_none), verified.as_ref().err());
        let disagreement: Option<&Disagreement> = verified.as_ref().ok().and_then(Option::as_ref);
        Self {
            sample,
            formulas: formulas.len(),
            agree,
            unsatisfiable: (agree == Some(true)).then(|| {
                formulas.iter().filter(|formula| !formulas::is_true(formula, &[])).count()
            }),
            limit: stop.map(Stop::cause),
            fault: disagreement.map(|found| found.fault.clone()),
            formula: disagreement.map(|found| found.formula.to_string()),
            file: None,
            stop: stop.cloned(),
        }
    }
}
