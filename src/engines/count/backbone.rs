//! The literals that no model has: the negations of the formula's backbone.
//!
//! Where most choices are in no solution, as most candidates of an exact cover are, they alone hold the
//! formula together. Without them it falls into components that are quick to count.

use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::{Budget, Limited};
use crate::model::solver::Solver;

/// Those of the `unseen` literals that are true in no model with `assumptions`.
pub(super) fn impossible(
    formula: &Formula,
    mut unseen: Vec<Literal>,
    assumptions: &[Literal],
    budget: &Budget,
) -> Limited<Vec<Literal>> {
    let mut solver = Solver::of(formula, budget)?;
    assumptions.iter().for_each(|&assumption| solver.clause([assumption]));
    loop {
        // Each such clause implies those before it, so none needs to be taken back.
        solver.clause(unseen.iter().copied());
        if !solver.decide(&[])? {
            return Ok(unseen);
        }
        unseen.retain(|&literal| !solver.value(literal));
    }
}
