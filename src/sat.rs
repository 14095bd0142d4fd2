//! The SAT solver, CaDiCaL, behind literals that cannot be out of range.

use std::ops::Not;

use cadical_sys::{CaDiCal, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Literal(i32);

impl Not for Literal {
    type Output = Self;
    fn not(self) -> Self {
        Self(-self.0)
    }
}

impl Literal {
    /// The literal that is true when this one has the truth value `value`.
    pub fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }
}

#[derive(Default)]
pub(crate) struct Solver(CaDiCal);

impl Solver {
    pub fn variable(&mut self) -> Literal {
        Literal(self.0.declare_one_more_variable())
    }

    pub fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        for literal in literals {
            self.0.add(literal.0);
        }
        self.0.add(0);
    }

    /// Whether there is a model in which `assumptions` hold; `None` after `conflicts` conflicts.
    pub fn solve(&mut self, assumptions: &[Literal], conflicts: i32) -> Option<bool> {
        for literal in assumptions {
            self.0.assume(literal.0);
        }
        self.0.limit("conflicts", conflicts);
        match self.0.solve() {
            Status::SATISFIABLE => Some(true),
            Status::UNSATISFIABLE => Some(false),
            Status::UNKNOWN => None,
        }
    }

    /// After `solve` found a model: the literal's value in it.
    pub fn value(&mut self, literal: Literal) -> bool {
        (self.0.val(literal.0.abs()) > 0) == (literal.0 > 0)
    }

    /// After `solve` found no model: whether this assumption is among those to blame.
    pub fn blames(&mut self, assumption: Literal) -> bool {
        self.0.failed(assumption.0)
    }
}
