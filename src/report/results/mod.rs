//! Results as plain data.
//!
//! Each field has the name of its key in the JSON, which is written from these types. A field that
//! is `None` is left out there. Later releases may add fields and variants, and never change one.

mod count;
mod diagrams;
mod motion;
mod outcomes;
mod profiles;

use std::fmt;

use serde::{Serialize, Serializer};

pub use super::compare::{BehaviourSize, ComparisonCase};
pub use super::replay::{IllegalMove, Step};
pub use super::solve::{Answer, GameValue, SavedAnswer, Strategy, StrategyMove};
pub use count::Count;
pub use diagrams::{Arc, Diagram, Diagrams, Direction, Node, Start};
pub use motion::{MotionArc, MotionDiagram, MotionDiagrams, MotionNode, MotionStart};
pub use outcomes::{Endgame, Outcome, Outcomes, Terms};
pub use profiles::{PortState, Profile, Profiles, Signal};

use super::Report;
use crate::behaviour;
use crate::claims::{Judgement, Verdict};
use crate::format::FORMAT;

/// All that exploring a gadget has found. [`Report::results`] returns it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exploration {
    format: u32,
    /// The gadget's name.
    pub name: String,
    /// The name of its game.
    pub game: String,
    /// The publication that the file cites.
    pub source: Option<String>,
    /// `published`, `rebuilt` or `redesigned`.
    pub origin: Option<String>,
    /// The counts, and the diagrams or the table.
    #[serde(flatten)]
    pub behaviour: Behaviour,
    /// The claims, in the order of the file.
    pub claims: Vec<Claim>,
}

/// What can be seen of a gadget at its ports, by the kind of game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Behaviour {
    /// A game in which one player moves.
    Diagrams(Diagrams),
    /// A game that is filled in.
    Profiles(Profiles),
    /// A game of two players.
    Outcomes(Outcomes),
    /// A motion-planning gadget.
    Motion(MotionDiagrams),
}

/// A claim, with its verdict and the evidence for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// The claim in its author's words.
    pub says: String,
    /// What the search found.
    pub verdict: Verdict,
    /// The verdict that the file expects.
    pub expect: Verdict,
    /// Whether the verdict rests on nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub vacuous: bool,
    /// Why the verdict is vacuous, if it is.
    pub warning: Option<String>,
    /// How the failure differs from the one that `fails_at` and `fails_after` describe.
    pub unexpected: Option<String>,
    /// What was checked: the claim's other keys, with their values as the file has them.
    pub checks: serde_json::Map<String, serde_json::Value>,
    /// A checksum of the file of the gadget that the claim compares with, unless that is built in.
    pub partner: Option<String>,
    /// The author's remark.
    pub why: Option<String>,
    /// The start that the evidence is about.
    pub start: Option<String>,
    /// The reason for the verdict, in words.
    pub reason: Option<String>,
    /// The number of the rule of the Full Crossing Property that is broken.
    pub rule: Option<u8>,
    /// The state in which the witness begins.
    pub initial: Option<String>,
    /// Moves that show the verdict. [`Gadget::replay`](crate::Gadget::replay) takes them.
    pub witness: Option<Vec<String>>,
    /// In a claim with `from`, how many moves of the witness lead to the state that meets it.
    pub moves_to_from: Option<usize>,
    /// The traversals that the verdict is about, for a motion-planning gadget.
    pub traversals: Option<Vec<String>>,
    /// A line for each move of the witness that stands for moves inside a board or a postselection.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub within_parts: Vec<String>,
    /// Whether the witness is known to have the fewest moves.
    pub shortest: Option<bool>,
    /// Solutions that show the verdict, in a game that is filled in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub solutions: Vec<Board>,
    /// If certificates were asked for, whether a checked one bears the verdict out.
    pub certified: Option<bool>,
    /// Why none does.
    pub why_not_certified: Option<String>,
}

/// A solution of a game that is filled in. It displays as the terminal shows it, and serialises in
/// the form that the game's page of the manual gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Board {
    #[serde(skip)]
    pub(crate) text: String,
    pub(crate) record: serde_json::Value,
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A value for each of some ports, in the gadget's order. In JSON it is an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ByPort<T>(Vec<(String, T)>);

impl<T> ByPort<T> {
    /// The value for the port of this name.
    pub fn get(&self, port: &str) -> Option<&T> {
        self.iter().find(|(name, _)| *name == port).map(|(_, value)| value)
    }

    /// Each port's name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl<T: Serialize> Serialize for ByPort<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl Report {
    /// The counts, the diagrams or the table, and each claim with its evidence.
    pub fn results(&self) -> Exploration {
        Exploration {
            format: FORMAT,
            name: self.header.name.clone(),
            game: self.header.game.clone(),
            source: self.header.source.clone(),
            origin: self.header.origin.map(str::to_owned),
            behaviour: match &self.behaviour {
                behaviour::Behaviour::Moves(found) => Behaviour::Diagrams(Diagrams::new(found)),
                behaviour::Behaviour::Motion(found) => {
                    Behaviour::Motion(MotionDiagrams::new(found))
                }
                behaviour::Behaviour::Profiles(table) => Behaviour::Profiles(Profiles::new(table)),
                behaviour::Behaviour::Outcomes(table) => Behaviour::Outcomes(Outcomes::new(table)),
            },
            claims: self.claims.iter().map(Claim::new).collect(),
        }
    }
}

impl Claim {
    pub(crate) fn new(claim: &Judgement) -> Self {
        let evidence = &claim.evidence;
        // A witness of two players follows a strategy, so it has no claim to be the shortest.
        let is_search_path = evidence.witness.is_some() && evidence.ending.is_none();
        let boards = (evidence.solutions.iter())
            .map(|shown| Board { text: shown.text.clone(), record: shown.record.clone() });
        Self {
            says: claim.heading.says.clone(),
            verdict: claim.verdict,
            expect: claim.heading.expect,
            vacuous: claim.is_vacuous(),
            warning: evidence.vacuous.clone(),
            unexpected: evidence.unexpected.clone(),
            checks: claim.heading.checks(),
            partner: claim.heading.partner(),
            why: claim.heading.why.clone(),
            start: evidence.start.clone(),
            reason: (!evidence.reason.is_empty()).then(|| evidence.reason.clone()),
            rule: evidence.rule,
            initial: evidence.initial.clone(),
            witness: evidence.witness.clone(),
            moves_to_from: evidence.moves_to_from,
            traversals: evidence.traversals.clone(),
            within_parts: evidence.within_parts.clone(),
            shortest: is_search_path.then_some(!evidence.may_be_longer),
            solutions: boards.collect(),
            certified: claim.certified.as_ref().map(Result::is_ok),
            why_not_certified: claim.why_not_certified(),
        }
    }
}
