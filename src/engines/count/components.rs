//! Counting models without listing them: branch on a choice, split what is left into components
//! that share no variable, and remember the count of each (Sang et al., "Combining Component Caching
//! and Clause Learning for Effective Model Counting").
//!
//! Models that differ only in variables after the choices count once. The SAT solver cuts off
//! branches with no model.
//!
//! The counter branches along a narrow tree decomposition if there is one, and otherwise in the game's
//! own order of choices. Where that order meets many conflicts, it starts again with the backbone
//! assigned, and branches by activity (Sang, Beame and Kautz, "Heuristics for Fast Exact Model Counting").

use std::cmp::Reverse;
use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::propagation::{Assignment, IndexedClauses};
use super::{backbone, order};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::solver::Solver;

/// The solver is asked only about components of at least this many variables.
const MIN_SOLVER_VARIABLES: usize = if cfg!(test) { 6 } else { 24 };
const MAX_SOLVER_INTERVAL: u32 = 256;
/// The game's order is given up after this many branches with no model, and one more for every
/// [`COMPONENTS_PER_FAILURE`] components that have been counted.
const FAILURES_ALLOWED: usize = if cfg!(test) { 0 } else { 500 };
const COMPONENTS_PER_FAILURE: usize = 32;
const MANY_FAILURES: &str = "the branches with no model";
/// A recent conflict counts as much for a variable as this many open clauses.
const ACTIVITY_WEIGHT: u32 = 10;

/// Which variable of a component is branched on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branching {
    Rank,
    /// By rank, but the count stops with [`MANY_FAILURES`] if too many branches have no model.
    RankOnTrial,
    Activity,
}

/// A formula, prepared for counting.
pub(super) struct Clauses {
    indexed: IndexedClauses,
    choices: usize,
    /// The least rank is branched on first. Choices come before all other variables.
    rank: Vec<u32>,
    branching: Branching,
}

impl Clauses {
    pub fn new(formula: &Formula, choices: usize) -> Self {
        let indexed = IndexedClauses::new(formula);
        let variables = formula.variables();
        // Any order but the game's might begin with variables that we may not branch on yet.
        let may_reorder = choices == variables;
        let rank =
            may_reorder.then(|| order::by_elimination(&indexed.clauses, variables)).flatten();
        let is_on_trial = may_reorder && rank.is_none();
        let branching = if is_on_trial { Branching::RankOnTrial } else { Branching::Rank };
        let rank = rank.unwrap_or_else(|| (0..variables as u32).collect());
        Self { indexed, choices, rank, branching }
    }

    /// The number of ways to make the choices so that `formula`, from which these clauses come,
    /// and `assumptions` can hold.
    pub fn count(
        &self,
        assumptions: &[Literal],
        formula: &Formula,
        budget: &Budget,
    ) -> Limited<BigUint> {
        match self.count_by(self.branching, assumptions, formula, budget) {
            Err(Stop::Capacity(MANY_FAILURES)) => {}
            count => return count,
        }
        let literals = (0..formula.variables()).map(Literal::of).flat_map(|it| [it, !it]);
        let impossible = backbone::impossible(formula, literals.collect(), assumptions, budget)?;
        let backbone: Vec<_> = impossible.into_iter().map(|literal| !literal).collect();
        // The backbone holds the assumptions.
        self.count_by(Branching::Activity, &backbone, formula, budget)
    }

    fn count_by(
        &self,
        branching: Branching,
        assumptions: &[Literal],
        formula: &Formula,
        budget: &Budget,
    ) -> Limited<BigUint> {
        let Some(assignment) = Assignment::new(&self.indexed, assumptions) else {
            return Ok(BigUint::ZERO);
        };
        let variables = formula.variables();
        let mut counter = Counter {
            formula: self,
            branching,
            failures: 0,
            assignment,
            seen: vec![0; variables + self.indexed.clauses.len()],
            occurrences: vec![0; variables],
            visit: 0,
            cache: FxHashMap::default(),
            cached: Vec::new(),
            solver: Solver::of(formula, budget)?,
            decisions: Vec::new(),
            solver_interval: 0,
            since_solver: 0,
            budget,
        };
        assumptions.iter().for_each(|&literal| counter.solver.clause([literal]));
        counter.product(&(0..variables as u32).collect::<Vec<_>>())
    }
}

/// Unassigned variables in order, and then the open clauses among them that have lost a literal.
/// These fix what is left of the formula there.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Component {
    variables: usize,
    key: Rc<[u32]>,
}

struct Counter<'a> {
    formula: &'a Clauses,
    branching: Branching,
    /// The branches that had no model.
    failures: usize,
    assignment: Assignment<'a>,
    /// For each variable, the open clauses that hold it and are not binary, when it was last seen.
    occurrences: Vec<u32>,
    /// For each variable and then each clause, the last `visit` that reached it.
    seen: Vec<u64>,
    visit: u64,
    cache: FxHashMap<Component, BigUint>,
    /// The keys of `cache`, oldest first.
    cached: Vec<Component>,
    solver: Solver,
    decisions: Vec<Literal>,
    /// How many branches go by between calls of the solver. It grows while the solver finds models.
    solver_interval: u32,
    since_solver: u32,
    budget: &'a Budget,
}

impl Counter<'_> {
    /// The component of `first`, which is unassigned and not yet seen on this visit.
    fn component(&mut self, first: u32) -> Component {
        let (formula, offset) = (&self.formula.indexed, self.occurrences.len());
        let (assignment, seen, visit) = (&self.assignment, &mut self.seen, self.visit);
        let (mut key, mut shortened) = (vec![first], Vec::new());
        seen[first as usize] = visit;
        let mut next = 0;
        while let Some(&variable) = key.get(next) {
            next += 1;
            let mut reach = |seen: &mut [u64], literals: &[Literal]| {
                for other in literals.iter().map(|literal| literal.variable()) {
                    if seen[other] != visit {
                        seen[other] = visit;
                        key.extend(assignment.is_free(other).then_some(other as u32));
                    }
                }
            };
            let mut occurrences = 0;
            for literal in 2 * variable as usize..2 * variable as usize + 2 {
                reach(seen, &formula.implied[literal]);
                for &id in &formula.uses[literal] {
                    let clause = id as usize;
                    if assignment.satisfied[clause] > 0 {
                        continue;
                    }
                    occurrences += 1;
                    if std::mem::replace(&mut seen[offset + clause], visit) != visit {
                        if (assignment.open[clause] as usize) < formula.clauses[clause].len() {
                            shortened.push(id);
                        }
                        reach(seen, &formula.clauses[clause]);
                    }
                }
            }
            self.occurrences[variable as usize] = occurrences;
        }
        key.sort_unstable();
        shortened.sort_unstable();
        key.append(&mut shortened);
        Component { variables: next, key: key.into() }
    }

    /// The count of what is left of `variables`.
    fn product(&mut self, variables: &[u32]) -> Limited<BigUint> {
        self.visit += 1;
        let (mut components, mut free) = (Vec::new(), 0_usize);
        for &variable in variables {
            let index = variable as usize;
            if self.assignment.is_free(index) && self.seen[index] != self.visit {
                match self.component(variable) {
                    alone if alone.variables == 1 => {
                        free += usize::from(index < self.formula.choices)
                    }
                    component => components.push(component),
                }
            }
        }
        let before = self.cached.len();
        let mut product = BigUint::from(1_u8);
        for component in components {
            product *= stacker::maybe_grow(64 << 10, 4 << 20, || self.count(component))?;
            if product == BigUint::ZERO {
                // The solver sees the whole formula, so a component with no model may have made it
                // cut branches of the others. Their counts cannot be kept.
                for stale in self.cached.drain(before..) {
                    self.cache.remove(&stale);
                }
                break;
            }
        }
        Ok(product << free)
    }

    fn count(&mut self, component: Component) -> Limited<BigUint> {
        if let Some(count) = self.cache.get(&component) {
            return Ok(count.clone());
        }
        self.budget.check(self.cached.len() as u64)?;
        let variables = &component.key[..component.variables];
        let first = self.branch_variable(variables)?;
        let mut count = BigUint::ZERO;
        for value in [true, false] {
            let (literal, length) = (Literal::of(first).is(value), self.assignment.assigned());
            self.decisions.push(literal);
            if self.assignment.decide(literal)
                && (variables.len() < MIN_SOLVER_VARIABLES || !self.refuted())
            {
                count += self.product(variables)?;
            } else {
                self.failures += 1;
            }
            self.decisions.pop();
            self.assignment.undo(length);
            // With no choice left in the component, the question is only whether it has a model.
            if first >= self.formula.choices && count != BigUint::ZERO {
                break;
            }
        }
        self.cache.insert(component.clone(), count.clone());
        self.cached.push(component);
        Ok(count)
    }

    fn branch_variable(&self, variables: &[u32]) -> Limited<usize> {
        let variables = variables.iter().map(|&variable| variable as usize);
        let allowed = FAILURES_ALLOWED + self.cached.len() / COMPONENTS_PER_FAILURE;
        let first = match self.branching {
            Branching::RankOnTrial if self.failures > allowed => {
                return Err(Stop::Capacity(MANY_FAILURES));
            }
            Branching::Activity => variables.min_by_key(|&variable| {
                let activity = self.assignment.activity[variable];
                Reverse(ACTIVITY_WEIGHT * activity + self.occurrences[variable])
            }),
            _ => variables.min_by_key(|&variable| self.formula.rank[variable]),
        };
        Ok(first.expect("a component has variables"))
    }

    /// Whether the solver, if it is asked, finds that the decisions so far leave no model.
    fn refuted(&mut self) -> bool {
        if self.since_solver < self.solver_interval {
            self.since_solver += 1;
            return false;
        }
        let refuted = self.solver.solve(&self.decisions, Solver::UNLIMITED) == Some(false);
        self.solver_interval =
            if refuted { 0 } else { (self.solver_interval + 1).min(MAX_SOLVER_INTERVAL) };
        self.since_solver = 0;
        refuted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_agree_with_truth_tables() {
        let mut random = fastrand::Rng::with_seed(4);
        let budget = Budget::new(None, None, None, None);
        for round in 0..1500 {
            let variables = random.usize(1..=12);
            let choices = if random.bool() { variables } else { random.usize(0..=variables) };
            let mut formula = Formula::with_variables(variables);
            for _ in 0..random.usize(0..3 * variables) {
                // Clauses of near variables make formulas that fall apart.
                let (base, length) = (random.usize(0..variables), random.usize(2..=3));
                let near =
                    |_| Literal::of((base + random.usize(0..4)) % variables).is(random.bool());
                formula.clause((0..length).map(near).collect::<Vec<_>>());
            }
            let assumed = [Literal::of(random.usize(0..variables)).is(random.bool())];
            let assumed = &assumed[..random.usize(0..=1)];
            let mut models = std::collections::BTreeSet::new();
            for bits in 0..1_u32 << variables {
                let holds = |l: &Literal| (bits >> l.variable() & 1 == 1) == l.is_positive();
                if assumed.iter().all(holds) && formula.clauses().all(|c| c.iter().any(holds)) {
                    models.insert(bits % (1 << choices));
                }
            }
            let mut clauses = Clauses::new(&formula, choices);
            let others = [Branching::RankOnTrial, Branching::Activity];
            for branching in [clauses.branching]
                .into_iter()
                .chain(others.into_iter().filter(|_| choices == variables))
            {
                clauses.branching = branching;
                let count = clauses.count(assumed, &formula, &budget);
                assert_eq!(count, Ok(models.len().into()), "round {round}");
            }
        }
    }

    /// These formulas have conflicts enough to learn from, and a part that may have no model while
    /// the rest has many.
    #[test]
    fn counts_agree_with_listing_where_clauses_are_learnt() {
        let mut random = fastrand::Rng::with_seed(5);
        let budget = Budget::new(None, None, None, None);
        for round in 0..100 {
            let mut formula = Formula::with_variables(26);
            for clause in 0..random.usize(80..110) {
                // The two halves share two variables.
                let mut literal =
                    || Literal::of(clause % 2 * 12 + random.usize(..14)).is(random.bool());
                formula.clause([literal(), literal(), literal()]);
            }
            let choices = if round % 2 == 0 { 26 } else { random.usize(10..26) };
            let (mut solver, mut models) = (Solver::of(&formula, &budget).unwrap(), 0_u32);
            while solver.decide(&[]).unwrap() {
                let other: Vec<_> =
                    (0..choices).map(Literal::of).map(|it| it.is(!solver.value(it))).collect();
                solver.clause(other);
                models += 1;
            }
            let mut clauses = Clauses::new(&formula, choices);
            if round % 4 == 0 {
                clauses.branching = Branching::Activity;
            }
            assert_eq!(clauses.count(&[], &formula, &budget), Ok(models.into()), "round {round}");
        }
    }
}
