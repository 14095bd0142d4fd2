//! The solutions of a game that is filled in. The plain checker confirms each that is listed, and a
//! DRAT proof shows that there is no other. `dratify`, which checks it, shares no code with CaDiCaL.

use std::collections::{BTreeMap, BTreeSet};

use super::require;
use crate::model::certificate::Solutions;
use crate::model::constraint_puzzle::{ConstraintPuzzle, Port, Solution};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::{Budget, Limited, Stop};

/// Solutions by the states of the ports. A row that has none is left out.
pub(crate) type Rows = BTreeMap<Vec<usize>, BTreeSet<Solution>>;

/// Some solutions, and a formula whose models are the others. A row with more than `most` is full,
/// and the formula leaves it out.
#[derive(Clone)]
pub(crate) struct Listing<'a> {
    pub game: &'a dyn ConstraintPuzzle,
    pub formula: Formula,
    ports: &'a [Port],
    /// For each port, a literal for each of its states.
    literals: Vec<Vec<Literal>>,
    most: usize,
    rows: Rows,
}

impl<'a> Listing<'a> {
    pub fn new(
        game: &'a dyn ConstraintPuzzle,
        ports: &'a [Port],
        most: usize,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut formula = Formula::with_variables(game.choices()).within(budget);
        game.encode(&mut formula)?;
        let mut literal = |condition| formula.condition(condition, &|it| Literal::of(it as usize));
        let literals =
            ports.iter().map(|port| port.states.iter().map(|it| literal(&it.1)).collect());
        let literals = literals.collect::<Limited<_>>()?;
        Ok(Self { game, formula, ports, literals, most, rows: Rows::new() })
    }

    /// Returns the clause that the formula has gained.
    pub fn add(&mut self, solution: Solution) -> Limited<Vec<Literal>> {
        require(solution.len() == self.game.choices(), "a solution has the wrong length")?;
        self.game.check(&solution).map_err(|violation| Stop::refused(violation.cause))?;
        let states = Vec::from_iter(self.ports.iter().map(|port| port.state_in(&solution)));
        let mut other =
            Vec::from_iter((0..).zip(&solution).map(|(choice, &is)| Literal::of(choice).is(!is)));
        let row = self.rows.entry(states.clone()).or_default();
        require(row.insert(solution), "a solution is listed twice")?;
        if row.len() > self.most {
            other = self.literals.iter().zip(states).map(|(port, state)| !port[state]).collect();
        }
        self.formula.clause(other.iter().copied());
        self.formula.room(0).map(|()| other)
    }

    /// All solutions of each row that has at most `most`, and more than that of each other row.
    pub fn check(mut self, certificate: &Solutions, budget: &Budget) -> Limited<Rows> {
        for listed in &certificate.listed {
            require(listed.chars().all(|it| "01".contains(it)), "a solution is not in binary")?;
            self.add(listed.chars().map(|it| it == '1').collect())?;
        }
        refutes(&certificate.drat, &self.formula, budget).map(|()| self.rows)
    }
}

/// Requires that the DRAT `proof` derives the empty clause from `formula`.
pub(crate) fn refutes(proof: &str, formula: &Formula, budget: &Budget) -> Limited<()> {
    formula.room(0)?;
    let code = |literal: &Literal| literal.index() as u32;
    let clauses: Vec<Vec<_>> = formula.clauses().map(|it| it.iter().map(code).collect()).collect();
    let mut checker = dratify::Checker::new(formula.variables() as u32, &clauses, true, true);
    // A proof may bring in new variables, and the checker takes memory for all up to the last.
    let in_range = |number: &i32| {
        (1..=formula.variables() + proof.len()).contains(&(number.unsigned_abs() as usize))
    };
    let literal = |word: &str| {
        word.parse()
            .ok()
            .filter(in_range)
            .map(|n: i32| Literal::of(n.unsigned_abs() as usize - 1).is(n > 0))
    };
    for (step, line) in proof.lines().enumerate() {
        budget.tick(step)?;
        let deletion = line.strip_prefix('d');
        let mut words = deletion.unwrap_or(line).split_whitespace();
        require(words.next_back() == Some("0"), "a line of the DRAT proof does not end in 0")?;
        let clause: Option<Vec<_>> = words.map(|word| Some(code(&literal(word)?))).collect();
        let is_valid = clause.is_some_and(|clause| checker.check_step(deletion.is_some(), &clause));
        require(is_valid, "a step of the DRAT proof does not follow")?;
    }
    require(checker.check_step(false, &[]), "the DRAT proof does not refute the formula")
}
