//! Verdicts on the `[[claim]]` tables of a file, and the checking of their evidence.

pub(crate) mod certifier;
pub(crate) mod keys;
pub(crate) mod motion;
pub(crate) mod moves;
pub(crate) mod outcomes;
pub(crate) mod partner;
pub(crate) mod tables;

use std::fmt;

use crate::engines::count::Certificate;
use crate::format::{Item, Result, Table, Word, listed};
use crate::model::constraint_puzzle::Shown;
use crate::model::limits::{Limited, Stop};
use crate::model::picture::Drawing;

/// The result of judging a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// An exhaustive search confirmed it.
    Holds,
    /// An exhaustive search refuted it.
    Fails,
    /// A limit was reached first.
    Unknown,
}

impl Verdict {
    pub(crate) fn of(finding: &Finding) -> Self {
        match finding {
            Err(_) => Self::Unknown,
            Ok((true, _)) => Self::Holds,
            Ok((false, _)) => Self::Fails,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Unknown => "unknown",
        })
    }
}

/// The keys that a claim has in every game.
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub says: String,
    pub expect: Verdict,
    /// The author's remark, such as why a published statement fails.
    pub why: Option<String>,
    /// The claim as the file has it.
    table: std::sync::Arc<Table>,
}

impl Heading {
    /// Reads these keys, and finds the one of `kinds` that the claim has. Each kind comes with the
    /// further keys that it may have; any other key is refused.
    pub fn read(claim: &Table, kinds: keys::ClaimKinds) -> Result<(Self, &'static str, &Item)> {
        let names: Vec<_> = kinds.iter().map(|(kind, _)| kind.name).collect();
        claim.allow(&[&keys::all(kinds)])?;
        let mut present =
            kinds.iter().filter_map(|&(kind, keys)| Some((kind.name, keys, claim.get(kind.name)?)));
        let Some((kind, keys, item)) = present.next() else {
            let help = format!("give it one of {}", listed(&names, "or"));
            return Err(claim.place.error("this claim does not say what to check").help(help));
        };
        if let Some((other, _, item)) = present.next() {
            let message = format!("a claim checks one thing, and this has `{kind}` and `{other}`");
            return Err(item.error(message).help("make two claims of it"));
        }
        let further = kinds.iter().flat_map(|&(_, keys)| keys).map(|key| key.name);
        for key in further.filter(|&key| keys.iter().all(|own| own.name != key)) {
            if let Some(item) = claim.get(key) {
                return Err(item.error(format!("`{key}` does not go with `{kind}`")));
            }
        }
        let verdicts = [("holds", Verdict::Holds), ("fails", Verdict::Fails)];
        let expect = claim.optional("expect", |item| item.keyword("verdict", &verdicts))?;
        for key in
            ["fails_at", "fails_after"].into_iter().filter(|_| expect != Some(Verdict::Fails))
        {
            if let Some(item) = claim.get(key) {
                return Err(item.error(format!(r#"`{key}` goes only with `expect = "fails"`"#)));
            }
        }
        let heading = Self {
            says: claim.optional("says", Item::text)?.unwrap_or(kind).to_owned(),
            expect: expect.unwrap_or(Verdict::Holds),
            why: claim.optional("why", Item::text)?.map(str::to_owned),
            table: claim.clone().into(),
        };
        Ok((heading, kind, item))
    }

    /// Its place among the `claims` of its file.
    pub fn index_in(&self, claims: &[Table]) -> usize {
        let index = claims.iter().position(|claim| claim.place.span() == self.table.place.span());
        index.expect("it is one of the file's claims")
    }

    /// What the claim checks: all of its keys with their values, except `says`, `expect` and `why`.
    pub fn checks(&self) -> serde_json::Map<String, serde_json::Value> {
        let entries = self.table.to_json_without(&["says", "expect", "why"]).into_iter();
        let normalised = |(key, mut value): (String, serde_json::Value)| {
            let key = key.to_lowercase().replace(['-', ' '], "_");
            if !["behaves_as", "refines", "same_outputs", "start"].contains(&key.as_str()) {
                lower_keywords(&mut value);
            }
            (key, value)
        };
        entries.map(normalised).collect()
    }

    /// A checksum of the file of the gadget that the claim compares with, unless that is built in.
    pub fn partner(&self) -> Option<String> {
        let partner = |key| self.table.get(key)?.word().ok()?.fingerprint();
        ["behaves_as", "refines", "same_outputs", "at_least"].into_iter().find_map(partner)
    }
}

/// The case of a condition's keywords changes nothing, so a report does not keep it. A text of one
/// word is a name and no condition.
fn lower_keywords(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::String(text) if text.contains(' ') => {
            *text = crate::model::condition::with_lower_case_keywords(text);
        }
        serde_json::Value::Array(values) => values.iter_mut().for_each(lower_keywords),
        _ => {}
    }
}

/// The words of a list, or a single word.
pub(crate) fn one_or_more_words(item: &Item) -> Result<Vec<&Word>> {
    item.one_or_more().iter().map(Item::word).collect()
}

/// What a reader needs to check a verdict.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    /// The reason for the verdict, in words. It is empty if there is nothing to add to the claim.
    pub reason: String,
    /// Why the verdict rests on nothing, if it does.
    pub vacuous: Option<String>,
    /// How a failure differs from the one that `fails_at` and `fails_after` describe.
    pub unexpected: Option<String>,
    /// The start that the rest is about.
    pub start: Option<String>,
    /// The position that the witness begins in.
    pub initial: Option<String>,
    /// That position as a state, from which a page plays the witness.
    pub from: Option<crate::model::moves::State>,
    /// Whether the evidence may be true of this initial state alone.
    pub initial_matters: bool,
    /// Moves that the plain rules have replayed.
    pub witness: Option<Vec<String>>,
    /// The same as values, in a one-player game.
    pub moves: Vec<crate::model::moves::Move>,
    /// A winning line or a `legal` sequence, with the number of its start. Only a page shows it.
    pub example: Option<(usize, crate::engines::question::Run)>,
    /// How many moves of the witness lead to the state that meets the claim's key `from`.
    pub moves_to_from: Option<usize>,
    /// The setting and the endgame that `from` is a state of, in a game of two players.
    pub instance: Option<(crate::model::two_player::Setting, usize)>,
    /// The port moves of the witness, in a game of one player.
    pub order: Vec<u32>,
    /// The traversals that the verdict is about, for a motion-planning gadget.
    pub traversals: Option<Vec<String>>,
    /// A line for each move of the witness that stands for moves inside a board or a postselection.
    pub within_parts: Vec<String>,
    /// Whether a witness with fewer internal moves may exist.
    pub may_be_longer: bool,
    /// The picture of where the witness ends, in a game of two players.
    pub ending: Option<Drawing>,
    /// The rule of the Full Crossing Property that breaks.
    pub rule: Option<u8>,
    /// Solutions that the plain rules have checked.
    pub solutions: Vec<Shown>,
    /// The checked proof that there is no such solution.
    pub certificate: Option<Certificate>,
}

impl Evidence {
    pub fn because(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }

    /// The evidence of a finding, or else why the search stopped.
    pub fn of(finding: Finding) -> Self {
        finding.map_or_else(|stop| Self::because(stop.to_string()), |(_, evidence)| evidence)
    }

    pub fn vacuous(why: impl Into<String>) -> Self {
        Self { vacuous: Some(why.into()), ..Self::default() }
    }
}

/// Whether a claim holds, and the evidence.
pub(crate) type Finding = Limited<(bool, Evidence)>;

/// A claim with its verdict.
#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub heading: Heading,
    pub verdict: Verdict,
    pub evidence: Evidence,
    /// Why the verdict is unknown, if a search stopped short.
    pub stop: Option<Stop>,
    /// `None` unless certificates were asked for.
    pub certified: Option<certifier::Certified>,
}

impl Judgement {
    pub fn new(heading: Heading, finding: Finding) -> Self {
        let (verdict, stop) = (Verdict::of(&finding), finding.as_ref().err().cloned());
        Self { heading, verdict, evidence: Evidence::of(finding), stop, certified: None }
    }

    /// Whether the claim is decided, and not as the file expects.
    pub fn is_surprise(&self) -> bool {
        self.verdict != Verdict::Unknown
            && (self.verdict != self.heading.expect || self.evidence.unexpected.is_some())
    }

    pub fn is_certified(&self) -> bool {
        matches!(self.certified, Some(Ok(())))
    }

    /// Why the verdict is not certified, if that was asked for.
    pub fn why_not_certified(&self) -> Option<String> {
        Some(match self.certified.as_ref()?.as_ref().err()? {
            _ if self.verdict == Verdict::Unknown => "there is no verdict".to_owned(),
            Stop::Capacity(what) => format!("there is no certificate for {what}"),
            stop => format!("certifying reached {}", stop.cause()),
        })
    }

    pub fn is_vacuous(&self) -> bool {
        self.evidence.vacuous.is_some()
    }
}
