//! Verdicts from a profile table, and from searches for one solution.

use num_bigint::BigUint;

use super::{Claim, Demand, Kind, OfSolutions};
use crate::behaviour::compare::profiles::{ProfileComparison, Unchecked};
use crate::behaviour::demand::violated;
use crate::behaviour::profiles::{Profiles, spelled};
use crate::claims::partner::NO_PORTS;
use crate::claims::{Evidence, Finding, Judgement};
use crate::engines::count::{Profile, PuzzleSolver, Search};
use crate::model::condition::Condition;
use crate::model::constraint_puzzle::{ConstraintPuzzle, Shown};
use crate::model::limits::{Budget, Limited, Stop};

const NO_SOLUTION: &str = "the board has no solution at all";
const NONE_GIVEN: &str = "no solution meets `given`";
const ELSEWHERE: &str = "it should fail only where `fails_at` holds";

impl Claim {
    pub fn judge(
        &self,
        game: &dyn ConstraintPuzzle,
        engine: &Limited<PuzzleSolver<'_>>,
        table: &Profiles,
        budget: &Budget,
    ) -> Judgement {
        Judgement::new(self.heading.clone(), self.finding(game, engine, table, budget))
    }

    fn finding(
        &self,
        game: &dyn ConstraintPuzzle,
        engine: &Limited<PuzzleSolver<'_>>,
        table: &Profiles,
        budget: &Budget,
    ) -> Finding {
        let pinned = self.failing_rows.as_deref();
        match &self.kind {
            Kind::Demands(demands) => Ok(meets(demands, table.rows()?, game, pinned)),
            Kind::Compared(claim) => {
                compare(&claim.comparison(), game, table.rows()?, &claim.rows, pinned, budget)
            }
            Kind::Tallies(claim) => claim.finding(game, engine.as_ref().map_err(Stop::clone)?),
            Kind::Joinings(claim) => Ok(claim.finding(game, table.rows()?)),
            Kind::Solutions(claim) => {
                claim.finding(game, engine.as_ref().map_err(Stop::clone)?, table)
            }
        }
    }
}

/// Compares the `rows` of `table` with another gadget. A failure is expected only in `pinned` rows.
pub(crate) fn compare(
    comparison: &ProfileComparison<'_>,
    game: &dyn ConstraintPuzzle,
    table: &[Profile],
    rows: &[usize],
    pinned: Option<&[usize]>,
    budget: &Budget,
) -> Finding {
    let (holds, evidence) =
        meets(&comparison.demands(rows, &mut Unchecked(budget))?, table, game, pinned);
    let vacuous = match holds {
        false => return Ok((false, evidence)),
        true if !table.iter().any(Profile::is_solvable) => NO_SOLUTION,
        true if !rows.iter().any(|&row| table[row].is_solvable()) => NONE_GIVEN,
        true if game.ports().is_empty() => NO_PORTS,
        true => return Ok((true, evidence)),
    };
    Ok((true, Evidence::vacuous(vacuous)))
}

impl OfSolutions {
    fn finding(
        &self,
        game: &dyn ConstraintPuzzle,
        engine: &PuzzleSolver<'_>,
        table: &Profiles,
    ) -> Finding {
        let given = self.given.clone().unwrap_or(Condition::truth(true));
        let sought = Condition::all(vec![given.clone(), self.sought.clone()]);
        let mut solution = match engine.find(&sought)? {
            Search::Found(solution) => solution,
            Search::None(certificate) => {
                let is_dead = table.rows().is_ok_and(|rows| !rows.iter().any(Profile::is_solvable));
                let is_known = table.rows().is_ok() && self.given.is_none();
                let evidence = if is_dead {
                    Evidence::vacuous(NO_SOLUTION)
                } else if !is_known && matches!(engine.find(&given)?, Search::None(_)) {
                    Evidence::vacuous(if self.given.is_some() { NONE_GIVEN } else { NO_SOLUTION })
                } else {
                    Evidence::because(if self.exists { "no solution meets it" } else { "" })
                };
                return Ok((!self.exists, Evidence { certificate, ..evidence }));
            }
        };
        let mut unexpected = None;
        if let Some(pinned) = self.fails_at.clone()
            && let Search::Found(other) =
                engine.find(&Condition::all(vec![sought, pinned.negated()]))?
        {
            (solution, unexpected) = (other, Some(ELSEWHERE.to_owned()));
        }
        let states: Vec<_> = game.ports().iter().map(|port| port.state_in(&solution)).collect();
        let what = if self.exists { "a solution meets it" } else { "a solution breaks it" };
        let with = if states.is_empty() { "" } else { ", with " };
        let reason = format!("{what}{with}{}", spelled(game.ports(), &states));
        let solutions = vec![Shown::of(game, &solution)];
        Ok((self.exists, Evidence { solutions, unexpected, ..Evidence::because(reason) }))
    }
}

/// Whether `table` meets all demands. If not, the evidence is of the first violation outside the
/// `pinned` rows, or else of the first violation.
fn meets(
    demands: &[Demand],
    table: &[Profile],
    game: &dyn ConstraintPuzzle,
    pinned: Option<&[usize]>,
) -> (bool, Evidence) {
    let violated = violated(demands, table);
    let elsewhere = pinned.and_then(|pinned| {
        let is_outside = |row| pinned.binary_search(row).is_err();
        violated.iter().find(|demand| demand.rows.is_empty() || demand.rows.iter().any(is_outside))
    });
    let Some(demand) = elsewhere.or(violated.first()) else { return (true, Evidence::default()) };
    let are = match demand.found(table) {
        count if count == BigUint::ZERO => "there is no solution".to_owned(),
        count if count == BigUint::ONE => "there is 1 solution".to_owned(),
        count => format!("there are {count} solutions"),
    };
    let with = if demand.about.is_empty() { "" } else { " with " };
    let reason = format!("{are}{with}{}, but {}", demand.about, demand.because);
    let examples = demand.rows.iter().flat_map(|&row| &table[row].examples);
    let shown = if demand.most == Some(BigUint::ZERO) { 1 } else { 2 };
    let solutions = examples.take(shown).map(|solution| Shown::of(game, solution)).collect();
    let unexpected = elsewhere.map(|_| ELSEWHERE.to_owned());
    (false, Evidence { solutions, unexpected, ..Evidence::because(reason) })
}
