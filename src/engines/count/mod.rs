//! The engine for games that are filled in: it finds, lists and counts solutions.
//!
//! CaDiCaL lists the first few solutions of each profile (`list`). A profile with more is counted
//! without listing (`components`). Every solution that leaves here has passed the game's plain checker,
//! and none depends on the number of threads.

mod backbone;
#[cfg(test)]
pub(crate) mod brute;
mod components;
mod list;
mod order;
mod propagation;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;

use crate::check::solutions::refutes;
use crate::engines::sat::proof;
use crate::model::condition::Condition;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::constraint_puzzle::{
    self, ConstraintPuzzle, Joining, Port, Solution, Tally, satisfies,
};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::solver::Solver;

/// A profile with more solutions than this is counted.
const LISTED: usize = 16;
/// Only a list can be certified, so lists then go further.
const LISTED_TO_CERTIFY: usize = 4096;

/// One state of each port, and the solutions that have it.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub states: Vec<usize>,
    pub solutions: BigUint,
    /// The solutions by how they join the ports, if the game has connections.
    pub joinings: BTreeMap<Joining, BigUint>,
    /// All solutions in a fixed order, or [`LISTED`] of them.
    pub examples: Vec<Solution>,
    /// That there are no more solutions, if a proof was asked for and they were few enough to list.
    pub certificate: Option<Certificate>,
}

impl Profile {
    pub fn is_solvable(&self) -> bool {
        !self.examples.is_empty()
    }
}

/// A checked proof that the rules have no model with some further clauses.
#[derive(Clone, Debug)]
pub(crate) struct Certificate {
    rules: Arc<Formula>,
    further: Formula,
    pub drat: String,
}

impl Certificate {
    /// The formula that the proof refutes.
    pub fn formula(&self) -> Formula {
        let mut formula = self.further.clone();
        self.rules.clauses().for_each(|clause| formula.clause(clause.iter().copied()));
        formula
    }
}

/// The result of looking for one solution.
pub(crate) enum Search {
    Found(Solution),
    None(Option<Certificate>),
}

pub(crate) struct PuzzleSolver<'a> {
    game: &'a dyn ConstraintPuzzle,
    ports: &'a [Port],
    rules: Arc<Formula>,
    /// For each port, a literal for each state.
    states: Vec<Vec<Literal>>,
    budget: &'a Budget,
    certify: bool,
}

impl<'a> PuzzleSolver<'a> {
    /// An engine that sorts solutions by the states of `ports`: the game's, or none.
    pub fn new(
        game: &'a dyn ConstraintPuzzle,
        ports: &'a [Port],
        budget: &'a Budget,
        certify: bool,
    ) -> Limited<Self> {
        let mut rules = Formula::with_variables(game.choices()).within(budget);
        game.encode(&mut rules)?;
        let states = ports.iter().map(|port| {
            port.states.iter().map(|(_, condition)| gate(&mut rules, condition)).collect()
        });
        let states = states.collect::<Limited<_>>()?;
        rules.room(0)?;
        Ok(Self { game, ports, rules: Arc::new(rules), states, budget, certify })
    }

    /// Every profile, with the first port's state changing slowest.
    pub fn profiles(&self) -> Limited<Vec<Profile>> {
        self.profiles_listing(if self.certify { LISTED_TO_CERTIFY } else { LISTED })
    }

    fn profiles_listing(&self, most: usize) -> Limited<Vec<Profile>> {
        let rows = constraint_puzzle::rows(self.ports)?;
        let lists = self.list(most)?;
        let many = lists.values().any(|list| list.len() > most);
        let clauses = many.then(|| components::Clauses::new(&self.rules, self.game.choices()));
        let profile = |states: Vec<usize>| {
            let listed = lists.get(&states).map_or(&[][..], Vec::as_slice);
            let (mut solutions, mut certificate) = (listed.len().into(), None);
            let mut joinings = BTreeMap::new();
            if let Some(clauses) = clauses.as_ref().filter(|_| listed.len() > most) {
                (solutions, joinings) = self.count(clauses, &states)?;
                ensure(solutions >= listed.len().into(), "the count is below the list's length")?;
            } else if self.certify {
                let mut further = self.no_clauses();
                self.assumptions(&states).into_iter().for_each(|state| further.clause([state]));
                listed.iter().for_each(|solution| further.clause(other_than(solution)));
                certificate = Some(self.certificate(further)?);
            }
            for solution in listed.iter().filter(|_| listed.len() <= most && self.has_joinings()) {
                *joinings.entry(self.game.joining(solution)).or_default() += 1_u8;
            }
            let mut examples: Vec<_> = listed.iter().take(LISTED).cloned().collect();
            examples.sort_unstable_by(|a, b| b.cmp(a));
            Ok(Profile { states, solutions, joinings, examples, certificate })
        };
        // Starting threads takes longer than reading off a small table.
        if many || self.certify {
            rows.into_par_iter().map(profile).collect()
        } else {
            rows.into_iter().map(profile).collect()
        }
    }

    fn has_joinings(&self) -> bool {
        !self.game.connections().is_empty() && self.ports.len() == self.game.ports().len()
    }

    /// The number of solutions of one profile, and that of each of its joinings.
    fn count(
        &self,
        clauses: &components::Clauses,
        states: &[usize],
    ) -> Limited<(BigUint, BTreeMap<Joining, BigUint>)> {
        let (budget, profile) = (self.budget, self.assumptions(states));
        let pruned = self.game.has_many_dead_choices().then(|| self.pruned(states)).transpose()?;
        let (rules, clauses, profile) = match &pruned {
            Some((rules, clauses)) => (rules, clauses, Vec::new()),
            None => (&*self.rules, clauses, profile),
        };
        let mut joinings = BTreeMap::<_, BigUint>::new();
        if !self.has_joinings() {
            return Ok((clauses.count(&profile, rules, budget)?, joinings));
        }
        let mut solver = Solver::of(rules, budget)?;
        while solver.decide(&profile)? {
            let solution = self.solution(&mut solver)?;
            let alike =
                self.game.connections().map(|choice| Literal::of(choice).is(solution[choice]));
            solver.clause(alike.clone().map(|literal| !literal));
            let count =
                clauses.count(&alike.chain(profile.clone()).collect::<Vec<_>>(), rules, budget)?;
            *joinings.entry(self.game.joining(&solution)).or_default() += count;
        }
        Ok((joinings.values().sum(), joinings))
    }

    /// The rules of one profile, encoded anew without the choices that none of its solutions makes.
    fn pruned(&self, states: &[usize]) -> Limited<(Formula, components::Clauses)> {
        let choices = self.game.choices();
        let made = (0..choices).map(Literal::of).collect();
        let dead = backbone::impossible(&self.rules, made, &self.assumptions(states), self.budget)?;
        let dead: Vec<_> = dead.into_iter().map(Literal::variable).collect();
        let mut rules = Formula::with_variables(choices).within(self.budget);
        let is_determined = self.game.encode_without(&dead, &mut rules)?;
        for (port, &state) in self.ports.iter().zip(states) {
            let has_state = gate(&mut rules, &port.states[state].1)?;
            rules.clause([has_state]);
        }
        rules.room(0)?;
        // With no variable to project away, the counter may branch on any, in a better order.
        let counted = if is_determined { rules.variables() } else { choices };
        let clauses = components::Clauses::new(&rules, counted);
        Ok((rules, clauses))
    }

    /// A solution whose tally is none of `known`.
    pub fn find_other_tally(&self, tally: &dyn Tally, known: &[u64]) -> Limited<Search> {
        let mut further = self.no_clauses();
        for &value in known {
            let equal = tally.equals(value, &mut further)?;
            further.clause([!equal]);
        }
        let search = self.find_with(further)?;
        if let Search::Found(solution) = &search {
            ensure(!known.contains(&tally.of(solution)), "a tally is not what its formula says")?;
        }
        Ok(search)
    }

    /// The profiles that have a solution.
    pub fn solvable(&self) -> Limited<BTreeSet<Vec<usize>>> {
        constraint_puzzle::rows(self.ports)?;
        Ok(self.list(0)?.into_keys().collect())
    }

    /// A solution of which `condition` is true.
    pub fn find(&self, condition: &Condition) -> Limited<Search> {
        let mut further = self.no_clauses();
        let wanted = gate(&mut further, condition)?;
        further.clause([wanted]);
        let search = self.find_with(further)?;
        if let Search::Found(solution) = &search {
            ensure(satisfies(solution, condition), "a solution does not meet its condition")?;
        }
        Ok(search)
    }

    /// Improves `solution` until none scores more, and gives the proof of that if one is wanted.
    pub fn best(
        &self,
        mut solution: Solution,
        scores: &[(Literal, u64)],
    ) -> Limited<(Solution, u64, Option<Certificate>)> {
        let score = |solution: &Solution| constraint_puzzle::score(solution, scores);
        loop {
            let wanted = score(&solution) + 1;
            let mut further = self.no_clauses();
            further.sum_reaches(scores, wanted)?;
            match self.find_with(further)? {
                Search::Found(better) => solution = better,
                Search::None(certificate) => return Ok((solution, wanted - 1, certificate)),
            }
            ensure(score(&solution) >= wanted, "a better solution scores no more")?;
        }
    }

    fn find_with(&self, further: Formula) -> Limited<Search> {
        let mut solver = Solver::of(&self.rules, self.budget)?;
        for _ in self.rules.variables()..further.variables() {
            solver.variable();
        }
        further.clauses().for_each(|clause| solver.clause(clause.iter().copied()));
        if solver.decide(&[])? {
            return self.solution(&mut solver).map(Search::Found);
        }
        self.certify.then(|| self.certificate(further)).transpose().map(Search::None)
    }

    /// The solver's model, checked by the plain rules.
    fn solution(&self, solver: &mut Solver) -> Limited<Solution> {
        let choices = 0..self.game.choices();
        let solution: Solution = choices.map(|choice| solver.value(Literal::of(choice))).collect();
        self.game.check(&solution).map_err(|violation| Stop::refused(violation.cause))?;
        Ok(solution)
    }

    fn no_clauses(&self) -> Formula {
        Formula::with_variables(self.rules.variables())
    }

    /// That the first ports have `states`.
    fn assumptions(&self, states: &[usize]) -> Vec<Literal> {
        states.iter().zip(&self.states).map(|(&state, port)| port[state]).collect()
    }

    /// Proves with a fresh solver what another has found: that `further` leaves no model.
    fn certificate(&self, further: Formula) -> Limited<Certificate> {
        let mut certificate =
            Certificate { rules: Arc::clone(&self.rules), further, drat: String::new() };
        let formula = certificate.formula();
        certificate.drat = proof::refute(&formula, self.budget)?
            .ok_or_else(|| Stop::bug("two runs of the solver disagree"))?;
        refutes(&certificate.drat, &formula, self.budget).map(|()| certificate)
    }
}

/// For each of `patterns`, which put some edges on a side, whether a legal state has it.
pub(crate) fn legal(
    graph: &ConstraintGraph,
    patterns: impl Iterator<Item = Vec<(usize, bool)>>,
    budget: &Budget,
) -> Limited<Vec<bool>> {
    let mut formula = Formula::with_variables(graph.edges.len());
    for vertex in &graph.vertices {
        let has_inflow = vertex.has_inflow(&mut formula, &Literal::of)?;
        formula.clause([has_inflow]);
    }
    let mut solver = Solver::of(&formula, budget)?;
    let decide = |pattern: Vec<(usize, bool)>| {
        let sides: Vec<_> =
            pattern.iter().map(|&(edge, side)| Literal::of(edge).is(side)).collect();
        solver.decide(&sides)
    };
    patterns.map(decide).collect()
}

/// The states of `ports` in the `row`th of their combinations.
fn digits(mut row: usize, ports: &[Vec<Literal>]) -> Vec<usize> {
    let mut states = vec![0; ports.len()];
    for (state, port) in states.iter_mut().zip(ports).rev() {
        (*state, row) = (row % port.len(), row / port.len());
    }
    states
}

fn other_than(solution: &[bool]) -> impl Iterator<Item = Literal> {
    solution.iter().enumerate().map(|(choice, &value)| Literal::of(choice).is(!value))
}

/// A literal that is true exactly when `condition` is.
fn gate(formula: &mut Formula, condition: &Condition) -> Limited<Literal> {
    formula.condition(condition, &|choice| Literal::of(choice as usize))
}

/// A check of our own work, which no input should be able to fail.
fn ensure(holds: bool, otherwise: &str) -> Limited<()> {
    if holds { Ok(()) } else { Err(Stop::bug(otherwise)) }
}
