//! The solver's DRAT proof that a formula has no model. `check::solutions` checks it.

use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;

use cadical_sys::ProofTracer;

use crate::model::formula::Formula;
use crate::model::limits::{Budget, Limited};
use crate::model::solver::Solver;

/// The text of a DRAT proof. It is kept in memory, where the memory limit sees it.
#[derive(Default)]
struct Drat(String);

impl Drat {
    fn line(&mut self, prefix: &str, clause: &[i32]) {
        self.0.push_str(prefix);
        for literal in clause {
            write!(self.0, "{literal} ").expect("a string takes any text");
        }
        self.0.push_str("0\n");
    }
}

impl ProofTracer for Drat {
    fn add_derived_clause(&mut self, _: i64, _: bool, _: i32, clause: &[i32], _: &[i64]) {
        self.line("", clause);
    }

    fn delete_clause(&mut self, _: i64, _: bool, clause: &[i32]) {
        self.line("d ", clause);
    }

    // DRAT has no line for any other event.
    fn add_original_clause(&mut self, _: i64, _: bool, _: &[i32], _: bool) {}
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}

/// A fresh solver's proof that `formula` has no model, not yet checked; `None` if it has one.
pub(crate) fn refute(formula: &Formula, budget: &Budget) -> Limited<Option<String>> {
    let proof = Rc::new(RefCell::new(Drat::default()));
    let is_satisfiable = Solver::traced(formula, Rc::clone(&proof), budget)?.decide(&[])?;
    Ok((!is_satisfiable).then(|| proof.take().0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::solutions::refutes;
    use crate::model::formula::{ClauseSink, Literal};

    fn pigeons(count: usize, holes: usize) -> Formula {
        let sits = |pigeon, hole| Literal::of(pigeon * holes + hole);
        let mut formula = Formula::with_variables(count * holes);
        (0..count).for_each(|pigeon| formula.clause((0..holes).map(|hole| sits(pigeon, hole))));
        for hole in 0..holes {
            formula.at_most_one(&(0..count).map(|pigeon| sits(pigeon, hole)).collect::<Vec<_>>());
        }
        formula
    }

    #[test]
    fn a_proof_is_accepted_and_its_forgeries_are_not() {
        let formula = pigeons(6, 5);
        let budget = Budget::new(None, None, None, None);
        let accepts = |formula: &Formula, proof: &str| refutes(proof, formula, &budget).is_ok();
        let proof = refute(&formula, &budget).unwrap().expect("there is no model");
        assert!(accepts(&formula, &proof));

        let lines: Vec<_> = proof.lines().collect();
        let cut = lines[..lines.len() / 4].join("\n");
        for forgery in ["", "0\n", "1 0\n-1 0\n0\n", "nonsense\n", "2147483647 0\n", &cut] {
            assert!(!accepts(&formula, forgery), "{forgery}");
        }
        let mut weaker = Formula::with_variables(formula.variables());
        formula.clauses().skip(1).for_each(|clause| weaker.clause(clause.iter().copied()));
        assert!(!accepts(&weaker, &proof));
        assert_eq!(refute(&weaker, &budget), Ok(None));
    }
}
