//! The claims of a game of two players. Each verdict on play rests on a strategy, which the plain
//! rules have checked against every answer. With `by_parts` it rests on decision diagrams instead.
//!
//! What the assumptions leave open is settled against the claim: "can" must be true however play
//! begins, and so must "cannot".

mod case;
mod certify;
mod compare;
pub(crate) mod decision;
mod keys;
mod proof;
mod read;
#[cfg(test)]
mod tests;

use super::partner::Partner;
use super::{Evidence, Heading, Judgement};
use crate::behaviour::compare::outcomes::OutcomePairing;
use crate::behaviour::outcomes::{OutcomeSolver, Value};
use crate::model::two_player::{Arrival, Assumptions, Goal, PortCounts};
use case::Case;
pub(crate) use compare::OutcomeComparison;
pub(crate) use keys::KINDS;

pub(crate) struct Claim {
    pub heading: Heading,
    assumptions: Assumptions,
    kind: Kind,
    /// Items that the start of the witness of a failure is expected to have, such as `first=red`.
    fails_at: Vec<String>,
    /// The expected moves of that witness.
    fails_after: Option<Vec<String>>,
}

enum Kind {
    Forcing(Forcing),
    Value(Value),
    Compared(Box<(Partner, OutcomePairing)>),
}

/// That each goal can be forced with each set of arrivals, or that none can with any.
struct Forcing {
    can: bool,
    goals: Vec<Goal>,
    arrivals: Vec<PortCounts>,
    opposed: Vec<Arrival>,
}

impl Claim {
    pub fn judge(&self, solver: &mut OutcomeSolver<'_>) -> Judgement {
        let assumptions = &self.assumptions;
        let mut finding = match &self.kind {
            Kind::Forcing(_) | Kind::Value(_) => case::all(solver, &self.cases(&self.goals())),
            Kind::Compared(compared) => {
                let (partner, pairing) = &**compared;
                let (relation, theirs) = (partner.relation, &partner.gadget.rules);
                let names = partner.names();
                OutcomeComparison { relation, theirs, names, pairing, shares_order_of_play: true }
                    .judge(solver, assumptions)
            }
        };
        if let Ok((false, evidence)) = &mut finding {
            evidence.unexpected = self.unexpected(evidence);
        }
        Judgement::new(self.heading.clone(), finding)
    }

    /// The goals of a claim that is no comparison.
    fn goals(&self) -> Vec<Goal> {
        let player = self.assumptions.player;
        match &self.kind {
            Kind::Forcing(forcing) => forcing.goals.clone(),
            Kind::Value(Value::Win) => vec![Goal::win(player)],
            Kind::Value(Value::Loss) => vec![Goal::win(player.other())],
            _ => vec![Goal::win(player), Goal::win(player.other())],
        }
    }

    /// Each of [`Claim::goals`] with each set of arrivals.
    fn cases<'a>(&'a self, goals: &'a [Goal]) -> Vec<Case<'a>> {
        let assumptions = &self.assumptions;
        let cases = |can: bool, arrivals: &'a [(usize, usize)], opposed: &'a [Arrival]| {
            goals.iter().map(move |goal| Case { assumptions, can, goal, arrivals, opposed })
        };
        match &self.kind {
            Kind::Forcing(Forcing { can, arrivals, opposed, .. }) => {
                arrivals.iter().flat_map(|arrivals| cases(*can, arrivals, opposed)).collect()
            }
            kind => cases(!matches!(kind, Kind::Value(Value::Draw)), &[], &[]).collect(),
        }
    }

    /// How a failure differs from the one that the claim expects.
    fn unexpected(&self, evidence: &Evidence) -> Option<String> {
        let start = evidence.start.as_deref().unwrap_or_default();
        if !self.fails_at.iter().all(|item| start.split(',').any(|other| other == item)) {
            return Some(format!("it should fail at a start with {}", self.fails_at.join(",")));
        }
        let expected =
            self.fails_after.as_ref().filter(|_| self.fails_after != evidence.witness)?;
        Some(match &expected[..] {
            [] => "it should fail before any move".to_owned(),
            moves => format!("it should fail after {}", moves.join(" ")),
        })
    }
}
