//! Decides the claims about the states that runs reach: `always`, `unreachable`, `reachable` and
//! `stays_reachable`.
//!
//! With `from`, the explorer searches a system in two phases, and each claim becomes the absence of
//! a run to some state of phase 1. `model::restriction` defines the phases.

use super::judge::Judge;
use crate::behaviour::diagram::after;
use crate::claims::{Evidence, Finding};
use crate::engines::Explorer;
use crate::engines::initial::SequenceTest;
use crate::engines::question::{Goal, Query, TraceAutomaton};
use crate::format::counted;
use crate::model::condition::Condition;
use crate::model::limits::Limited;
use crate::model::moves::MoveGame;
use crate::model::restriction::{RestrictedSystem, Restriction};

/// A claim about a game in which only some states are observed, such as those between two traversals.
pub(crate) enum AboutRuns {
    Always(Condition),
    Unreachable(Condition),
    Reachable(Condition),
    StaysReachable(Condition),
}

impl AboutRuns {
    /// Decides it at the first start of `game`. Every key speaks only of the states that meet `observed`.
    pub fn judge(
        &self,
        game: &dyn MoveGame,
        explorer: &mut Explorer<'_>,
        observed: &Condition,
        keys: &Restriction,
    ) -> Finding {
        let seen =
            |condition: &Condition| Condition::all(vec![observed.clone(), condition.clone()]);
        let kept = |condition: &Condition| seen(&condition.clone().negated()).negated();
        let restriction = keys.observed_in(observed);
        let system = RestrictedSystem::new(game, &restriction);
        explorer.restricted(&system, |explorer| {
            let restricted = Some(&system);
            let mut judge =
                Judge { game, restricted, explorer, start: 0, some: false, expected_order: None };
            if let Some(why) = judge.vacuity()? {
                return Ok((true, Evidence::vacuous(why)));
            }
            match self {
                Self::Always(it) => {
                    judge.unreachable(&kept(it).negated(), "the condition is broken")
                }
                Self::Unreachable(it) => judge.unreachable(&seen(it), "the condition is met"),
                Self::Reachable(it) => judge.reachable(&seen(it), None),
                Self::StaysReachable(it) => {
                    let query = Box::new(judge.any_run_to(Goal::Meets(seen(it))));
                    let among = judge.marked_and(observed);
                    judge.never(Goal::WithoutRun { among, query }, "the condition is out of reach")
                }
            }
        })
    }
}

impl Judge<'_, '_> {
    /// The runs to `goal`, whatever their port moves.
    fn any_run_to(&self, goal: Goal) -> Query {
        Query { orders: TraceAutomaton::beginning(&[], self.game.ports().len()), goal }
    }

    /// That a state is of phase 1, if the claim has `from`.
    fn marked(&self) -> Option<Condition> {
        let system = self.restricted.filter(|system| system.restriction.from.is_some())?;
        Some(Condition::Proposition(system.is_marked()))
    }

    fn marked_and(&self, condition: &Condition) -> Condition {
        Condition::all(self.marked().into_iter().chain([condition.clone()]).collect())
    }

    /// Why `assume`, `from` and `while` leave no state at this start, if they do.
    pub(super) fn vacuity(&mut self) -> Limited<Option<String>> {
        let Some(system) = self.restricted else { return Ok(None) };
        let restriction = system.restriction;
        let (given, then) = (&restriction.invariant(), &Condition::truth(true));
        let test = SequenceTest { given, sequences: &[Vec::new()], then, succeeds: true };
        if test.find(self.game, self.start, &self.explorer.budget)?.is_none() {
            let keys = match (&restriction.assume, &restriction.from, &restriction.within) {
                (Some(_), None, Some(_)) => "`assume` and `while`",
                (None, ..) => "`while`",
                _ => "`assume`",
            };
            return Ok(Some(format!("no initial state meets {keys}")));
        }
        let Some(marked) = self.marked() else { return Ok(None) };
        let keys = if restriction.within.is_some() { "`from` and `while`" } else { "`from`" };
        let found = self.run(None, &self.any_run_to(Goal::Meets(marked)))?;
        Ok(found.is_none().then(|| format!("no reachable state meets {keys}")))
    }

    /// `what` says what it means for the claim that a state meets `condition`.
    pub(super) fn unreachable(&mut self, condition: &Condition, what: &str) -> Finding {
        self.never(Goal::Meets(self.marked_and(condition)), what)
    }

    pub(super) fn stays_reachable(&mut self, condition: &Condition) -> Finding {
        // A state of phase 0 is no counterexample, and no state of phase 1 leads back to one.
        let unmarked = self.marked().map(Condition::negated);
        let target = Condition::any(unmarked.into_iter().chain([condition.clone()]).collect());
        self.never(Goal::CutOffFrom(target), "the condition is out of reach")
    }

    /// With exactly the port moves `order`, if it is given.
    pub(super) fn reachable(&mut self, condition: &Condition, order: Option<&[u32]>) -> Finding {
        let mut query = self.any_run_to(Goal::Meets(self.marked_and(condition)));
        if let Some(order) = order {
            query.orders = TraceAutomaton::exactly(order);
        }
        if let Some(from) = self.restricted.and_then(|system| system.restriction.from.as_ref()) {
            let (among, lacked) = (self.marked_and(from), Box::new(query.clone()));
            let what = "the condition is out of reach";
            return match self.never(Goal::WithoutRun { among, query: lacked }, what)? {
                (true, evidence) if !self.some && order.is_none() => {
                    Ok((true, self.run(None, &query)?.unwrap_or(evidence)))
                }
                finding => Ok(finding),
            };
        }
        let Some(evidence) = self.run(None, &query)? else {
            return Ok((false, Evidence::because("no initial state can reach it")));
        };
        if !self.some
            && let Some(state) = self.explorer.miss(self.start, &query, None)?
        {
            let reason = "this initial state cannot reach it, though another can";
            return Ok((false, self.naming(&state, reason)?));
        }
        Ok((true, evidence))
    }

    /// The claim that no run ends in `goal`.
    fn never(&mut self, goal: Goal, what: &str) -> Finding {
        let (query, marked) = (self.any_run_to(goal), self.marked());
        if self.some
            && let Some(state) = self.explorer.miss(self.start, &query, marked.as_ref())?
        {
            return Ok((true, self.naming(&state, "")?));
        }
        let Some(mut evidence) = self.run(None, &query)? else {
            return Ok((true, Evidence::default()));
        };
        if let Some(expected) = self.expected_order
            && expected.len() == evidence.order.len()
            && expected != evidence.order
        {
            let query = Query { orders: TraceAutomaton::exactly(expected), ..query };
            evidence = self.run(None, &query)?.unwrap_or(evidence);
        }
        let when = match (&evidence.order[..], evidence.witness.as_deref()) {
            ([], Some([_, ..])) => "before any port moves".into(),
            (order, _) => after(self.game.ports(), order),
        };
        let from = match evidence.moves_to_from {
            None => String::new(),
            Some(0) => "; the initial state meets `from`".into(),
            Some(moves) => {
                format!("; `from` is met after {} of the witness", counted(moves, "move"))
            }
        };
        self.failure(Evidence { reason: format!("{what} {when}{from}"), ..evidence })
    }
}
