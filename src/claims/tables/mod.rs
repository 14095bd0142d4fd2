//! Claims about a game that is filled in.
//!
//! Whatever a claim says of the profile table comes down to [`Demand`]s: bounds on the number of
//! solutions in some rows. Judging and synthesis both work on those alone.

mod certify;
mod global;
mod judge;
mod keys;
mod read;
pub(crate) mod solution;

use super::Heading;
use super::partner::Partner;
use crate::behaviour::compare::PortMap;
use crate::behaviour::compare::profiles::{ProfileComparison, Unchecked};
pub(crate) use crate::behaviour::demand::Demand;
use crate::model::condition::Condition;
use crate::model::constraint_puzzle::Port;
use crate::model::limits::{Budget, Limited};
pub(crate) use judge::compare;
pub(crate) use keys::KINDS;

pub(crate) struct Claim {
    pub heading: Heading,
    kind: Kind,
    /// The rows to which `fails_at` confines the failure of a claim about the table, in order.
    failing_rows: Option<Vec<usize>>,
}

enum Kind {
    Demands(Vec<Demand>),
    Compared(Box<Compared>),
    Solutions(OfSolutions),
    Tallies(global::Tallies),
    Joinings(global::Joinings),
}

struct Compared {
    partner: Partner,
    ours: Vec<Port>,
    map: PortMap,
    /// The rows that the claim covers.
    rows: Vec<usize>,
}

/// A claim that some solution meets `given` and `sought`, or that none does.
struct OfSolutions {
    exists: bool,
    given: Option<Condition>,
    sought: Condition,
    /// What every counterexample is expected to meet.
    fails_at: Option<Condition>,
}

impl Compared {
    fn comparison(&self) -> ProfileComparison<'_> {
        let Self { partner: Partner { relation, gadget, .. }, ours, map, .. } = self;
        let (theirs, name) = (&gadget.rules, gadget.name());
        ProfileComparison { relation: *relation, ours, theirs, name, map }
    }
}

impl Claim {
    /// What the claim asks of the table; `None` if it is about single solutions.
    pub fn demands(&self, budget: &Budget) -> Limited<Option<Vec<Demand>>> {
        Ok(match &self.kind {
            Kind::Demands(demands) => Some(demands.clone()),
            Kind::Compared(claim) => {
                Some(claim.comparison().demands(&claim.rows, &mut Unchecked(budget))?)
            }
            Kind::Solutions(_) | Kind::Tallies(_) | Kind::Joinings(_) => None,
        })
    }
}
