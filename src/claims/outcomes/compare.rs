//! The verdict of a comparison of outcome tables. The entries that it rests on are checked by
//! strategies, as the claims `can_force` and `cannot_force` are.

use super::case::Case;
use crate::behaviour::compare::Relation;
use crate::behaviour::compare::outcomes::{OutcomePairing, rows_of_one_player};
use crate::behaviour::outcomes::{OutcomeSolver, Row, amounts, caps};
use crate::behaviour::starts::BehaviourClasses;
use crate::claims::{Evidence, Finding};
use crate::engines::retrograde::{Score, covers};
use crate::engines::{Engine, Explorer};
use crate::games::Rules;
use crate::model::limits::{Limited, Stop};
use crate::model::two_player::{Assumptions, Goal, PortCounts};

/// A relation that is to hold between a two-player gadget and `theirs`.
pub(crate) struct OutcomeComparison<'a> {
    pub relation: Relation,
    pub theirs: &'a Rules,
    /// What a reason calls the two gadgets.
    pub names: [&'a str; 2],
    pub pairing: &'a OutcomePairing,
    /// Whether the other gadget is played with our `first`, `pass` and `arrive`, or with its own.
    pub shares_order_of_play: bool,
}

impl OutcomeComparison<'_> {
    pub fn judge(&self, solver: &mut OutcomeSolver<'_>, assumptions: &Assumptions) -> Finding {
        let (interface, budget) = (solver.interface(), solver.arenas.budget);
        let ours = solver.rows(assumptions)?;
        let theirs = match self.theirs.two_player() {
            Some(game) => {
                let mut own = game.interface().assumptions.clone();
                if self.shares_order_of_play {
                    own = own.with_order_of_play(assumptions);
                    own.by_parts &= own.may_pass == Some([true; 2]);
                }
                let mut other = OutcomeSolver::new(game, budget);
                let rows = other.rows(&own)?;
                check_table(&mut other, &own, &rows)?;
                rows
            }
            None => {
                let game = self.theirs.moves().expect("checked when paired");
                let mut explorer = Explorer::new(game, Engine::Auto, budget);
                rows_of_one_player(game, &BehaviourClasses::of(game, &mut explorer, 0)?)
            }
        };
        let difference = self.pairing.difference(self.relation, &ours, &theirs);
        if let Some(found) = difference {
            let reason = self.pairing.describe(&found, self.names);
            let entry =
                Entry { arrivals: &found.arrivals, score: &found.score, at_best: found.at_best };
            return Ok((
                false,
                Evidence { reason, ..entry.check(solver, assumptions, found.ours)? },
            ));
        }
        check_table(solver, assumptions, &ours)?;
        let can_count = |&(port, _): &(usize, usize)| {
            assumptions.can_count(interface, &interface.entrances, port)
        };
        let can_win = amounts(interface, assumptions).len() > interface.exits.len();
        let vacuous = (!can_win && !interface.exits.iter().any(can_count))
            .then(|| "no piece would count at any exit, so there is nothing to compare".to_owned());
        Ok((true, Evidence { vacuous, ..Evidence::default() }))
    }
}

/// A score in one row of a table, and in one of its two columns.
struct Entry<'a> {
    arrivals: &'a PortCounts,
    score: &'a Score,
    at_best: bool,
}

impl Entry<'_> {
    /// The evidence of a checked strategy that forces the score if `is_forced`, and else prevents it.
    fn check(
        &self,
        solver: &mut OutcomeSolver<'_>,
        assumptions: &Assumptions,
        is_forced: bool,
    ) -> Limited<Evidence> {
        let goal = &Goal::of_score(solver.interface(), assumptions, self.score);
        let case =
            Case { assumptions, can: !self.at_best, goal, arrivals: self.arrivals, opposed: &[] };
        let (holds, evidence, _) = case.answer(solver)?;
        match (holds == case.can) == is_forced {
            true => Ok(evidence),
            false => Err(Stop::refused("a strategy is at odds with the table")),
        }
    }
}

/// Checks that each greatest score of each row can be forced, and that each least score beyond
/// them can be prevented. That settles every score, since whoever forces one forces all below it.
pub(super) fn check_table(
    solver: &mut OutcomeSolver<'_>,
    assumptions: &Assumptions,
    rows: &[Row],
) -> Limited<()> {
    // Decision diagrams give no strategy.
    if assumptions.by_parts {
        return Ok(());
    }
    let caps = caps(solver.interface(), assumptions);
    for Row { arrivals, forced, .. } in rows {
        let forced = forced.as_ref().expect("a compared table has its outcomes");
        for (at_best, greatest) in [(false, &forced.from_all), (true, &forced.from_some)] {
            for score in greatest.iter().filter(|score| score.iter().any(|&amount| amount > 0)) {
                Entry { arrivals, score, at_best }.check(solver, assumptions, true)?;
            }
            for score in &least_uncovered(greatest, &caps) {
                Entry { arrivals, score, at_best }.check(solver, assumptions, false)?;
            }
        }
    }
    Ok(())
}

/// The minimal scores, up to `caps`, that none of `scores` covers.
fn least_uncovered(scores: &[Score], caps: &[usize]) -> Vec<Score> {
    scores.iter().fold(vec![vec![0; caps.len()]], |least, score| {
        let (covered, mut candidates): (Vec<_>, Vec<_>) =
            least.into_iter().partition(|other| covers(score, other));
        for other in covered {
            for amount in (0..caps.len()).filter(|&amount| score[amount] < caps[amount]) {
                candidates.push_mut(other.clone())[amount] = score[amount] + 1;
            }
        }
        // In this order, a score comes after all that it covers.
        candidates.sort_unstable();
        let mut least: Vec<Score> = Vec::new();
        for candidate in candidates {
            if !least.iter().any(|less| covers(&candidate, less)) {
                least.push(candidate);
            }
        }
        least
    })
}
