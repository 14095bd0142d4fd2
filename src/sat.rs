//! The SAT solver, CaDiCaL, behind literals that cannot be out of range.

pub(crate) mod automaton;
mod formula;
pub(crate) mod proof;

use std::ops::Not;

use cadical_sys::{CaDiCal, Status, Terminator};

pub(crate) use formula::{Formula, TooLarge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Literal(i32);

impl Not for Literal {
    type Output = Self;
    fn not(self) -> Self {
        Self(-self.0)
    }
}

impl Literal {
    /// The positive literal of a variable, counted from 0.
    pub fn of(variable: usize) -> Self {
        Self(i32::try_from(variable + 1).expect("formulas are limited in size"))
    }

    pub fn variable(self) -> usize {
        self.0.unsigned_abs() as usize - 1
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// Twice the variable, and one more if it is negated.
    pub fn index(self) -> usize {
        2 * self.variable() + usize::from(self.0 < 0)
    }

    /// The literal that is true when this one has the truth value `value`.
    pub fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }
}

#[derive(Default)]
pub(crate) struct Solver(CaDiCal);

struct Interrupt<F>(F);

impl<F: FnMut() -> bool> Terminator for Interrupt<F> {
    fn terminated(&mut self) -> bool {
        (self.0)()
    }
}

impl Solver {
    /// For [`Solver::solve`]: any number of conflicts.
    pub const UNLIMITED: i32 = -1;

    /// A solver for many calls on `formula`. A call gives up as soon as `stop` says so.
    pub fn of(formula: &Formula, stop: impl FnMut() -> bool + 'static) -> Self {
        let mut solver = Self::default();
        // Trying lucky phases costs several passes over the formula at every call.
        solver.0.set("lucky", 0);
        solver.load(formula, stop);
        solver
    }

    fn load(&mut self, formula: &Formula, stop: impl FnMut() -> bool + 'static) {
        self.0.connect_terminator(Interrupt(stop));
        if let Some(last) = formula.variables().checked_sub(1) {
            self.0.declare_more_variables(Literal::of(last).0);
        }
        for clause in formula.clauses() {
            self.clause(clause.iter().copied());
        }
    }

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
