//! Claims about a one-player game of moves.

mod certify;
mod crossing;
mod judge;
mod keys;
mod orders;
mod read;
mod runs;
pub(crate) mod solution;
mod starts;
mod witness;

use num_bigint::BigUint;

use super::Heading;
use super::partner::Partner;
use crate::behaviour::compare::PortMap;
use crate::behaviour::diagram::Order;
use crate::format::{Error, Result};
use crate::model::condition::Condition;
use crate::model::moves::{Move, MoveGame};
use crate::model::restriction::Restriction;
use crate::model::structure::Property;
pub(super) use certify::Runs;
pub(crate) use judge::compare;
pub(crate) use keys::{ASSUME, FROM, KINDS, WHILE};
pub(crate) use runs::AboutRuns;

pub(crate) struct Claim {
    pub heading: Heading,
    /// The starts that the claim covers, of which there is at least one.
    pub starts: Vec<usize>,
    /// Whether one initial state of each start is enough.
    pub some: bool,
    pub kind: Kind,
    pub restriction: Restriction,
    /// The starts at which the claim is expected to fail, and no others.
    fails_at: Option<Vec<usize>>,
    /// The expected port moves of the witness of each failure.
    fails_after: Option<Order>,
}

impl Claim {
    /// Whether the orders of port moves from each initial state decide if it comes out as expected.
    pub fn is_about_ports(&self) -> bool {
        matches!(self.kind, Kind::Diagram(_) | Kind::Compared(..))
            && self.restriction.is_empty()
            && self.fails_after.is_none()
    }
}

/// That a state is as the start `name` gives it.
fn as_at_start(game: &dyn MoveGame, name: &str) -> Result<Condition> {
    let names = game.starts().iter().map(|start| start.name.as_str());
    let start = names.clone().position(|other| other == name);
    let start = start.ok_or_else(|| Error::unknown("start", name, names))?;
    game.as_at_start(start).ok_or_else(|| Error::new("in this game, a start cannot be a goal"))
}

pub(crate) enum Kind {
    Diagram(OfDiagram),
    /// The last is the claim's `assume`, in the partner's terms.
    Compared(Box<Partner>, PortMap, Restriction),
    Always(Condition),
    Unreachable(Condition),
    /// With exactly these port moves, if any are given.
    Reachable(Condition, Option<Order>),
    StaysReachable(Condition),
    /// From a state that meets `given`, one of the sequences is legal and ends where `then` holds.
    Legal {
        given: Condition,
        sequences: Vec<Vec<Move>>,
        then: Condition,
    },
    Counts(Vec<(Count, BigUint)>),
    Structure(Property),
    Acyclic,
    Solvable,
}

/// A claim that the port diagram of an initial state decides.
pub(crate) enum OfDiagram {
    FullCrossing([[u32; 2]; 2]),
    Possible(Vec<Order>),
    Impossible(Vec<Order>),
    Orders(Vec<Order>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Count {
    Starts,
    LegalStates,
    InitialStates,
    States,
    Transitions,
    Variants,
    Nodes,
    Arcs,
}

impl Count {
    const KEYS: &[(&str, Self)] = &[
        ("starts", Self::Starts),
        ("legal_states", Self::LegalStates),
        ("initial_states", Self::InitialStates),
        ("states", Self::States),
        ("transitions", Self::Transitions),
        ("variants", Self::Variants),
        ("nodes", Self::Nodes),
        ("arcs", Self::Arcs),
    ];

    fn name(self) -> String {
        let key = Self::KEYS.iter().find(|(_, count)| *count == self);
        key.expect("every count has a key").0.replace('_', " ")
    }
}
