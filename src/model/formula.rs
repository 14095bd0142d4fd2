//! A formula in conjunctive normal form, and the gates from which encoders build one.
//!
//! Every gate defines its output in both directions, so it adds no models.

use std::fmt::Write;
use std::ops::Not;

use super::condition::{Condition, Proposition};
use super::limits::{Budget, Limited, Stop};

const MAX_LITERALS: usize = 60_000_000;
const TOO_LARGE: Stop = Stop::Capacity("the size of a formula (60 million literals)");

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

    /// The literal as DIMACS writes it, which is never 0.
    pub fn dimacs(self) -> i32 {
        self.0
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

/// Literals that may be added between two checks of the budget.
pub(super) const LITERALS_PER_CHECK: usize = 1 << 14;

/// What takes clauses: a [`Formula`], or a solver directly.
///
/// Checkpoints of sketch searches name variables by number. The gates must therefore keep making
/// the same variables in the same order for the formulas of templates.
pub(crate) trait ClauseSink {
    /// The positive literal of a new variable.
    fn variable(&mut self) -> Literal;

    fn clause(&mut self, literals: impl IntoIterator<Item = Literal>);

    /// Says whether `literals` more would fit. An encoder asks before each large step.
    fn room(&self, literals: usize) -> Limited<()>;

    /// A literal that is true exactly when one of `parts` is.
    fn any(&mut self, parts: &[Literal]) -> Literal {
        if let [only] = parts {
            return *only;
        }
        let gate = self.variable();
        for &part in parts {
            self.clause([!part, gate]);
        }
        self.clause(parts.iter().copied().chain([!gate]));
        gate
    }

    /// A literal that is true exactly when all `parts` are.
    fn all(&mut self, parts: &[Literal]) -> Literal {
        let negated: Vec<_> = parts.iter().map(|&part| !part).collect();
        !self.any(&negated)
    }

    /// A literal that is true exactly when the weights of the true `terms` add up to `least` or
    /// more. In general the encoding has a size of `least` times the number of terms.
    fn at_least(
        &mut self,
        least: u64,
        terms: impl IntoIterator<Item = (Literal, u64)>,
    ) -> Limited<Literal> {
        if least == 0 {
            return Ok(self.all(&[]));
        }
        let (heavy, light): (Vec<_>, Vec<_>) =
            terms.into_iter().filter(|term| term.1 > 0).partition(|term| term.1 >= least);
        let literals = |terms: &[(Literal, u64)]| terms.iter().map(|t| t.0).collect::<Vec<_>>();
        let mut sufficient = literals(&heavy);
        let total = light.iter().try_fold(0_u64, |sum, term| sum.checked_add(term.1));
        // The slack is the weight that may be false.
        if let Some(slack) = total.ok_or(TOO_LARGE)?.checked_sub(least) {
            sufficient.push(if light.iter().all(|term| term.1 > slack) {
                self.all(&literals(&light))
            } else if slack < least / 8 {
                let negated: Vec<_> = light.iter().map(|&(part, weight)| (!part, weight)).collect();
                !self.counter(slack + 1, &negated)?[slack as usize]
            } else {
                self.counter(least, &light)?[least as usize - 1]
            });
        }
        Ok(self.any(&sufficient))
    }

    /// A literal that is true exactly when `condition` is. `literal` gives those of its propositions.
    fn condition(
        &mut self,
        condition: &Condition,
        literal: &dyn Fn(Proposition) -> Literal,
    ) -> Limited<Literal> {
        match condition {
            Condition::Proposition(proposition) => Ok(literal(*proposition)),
            Condition::Not(inner) => Ok(!self.condition(inner, literal)?),
            Condition::AtLeast(count, parts) => {
                let terms = parts.iter().map(|part| Ok((self.condition(part, literal)?, 1)));
                let terms = terms.collect::<Limited<Vec<_>>>()?;
                self.at_least(*count as u64, terms)
            }
        }
    }

    /// For each `k` below `count`, a literal that is true exactly when the true `terms` weigh more
    /// than `k` (Hölldobler, Manthey and Steinke, "A Compact Encoding of Pseudo-Boolean Constraints
    /// into SAT").
    fn counter(&mut self, count: u64, terms: &[(Literal, u64)]) -> Limited<Vec<Literal>> {
        let count = usize::try_from(count).map_err(|_| TOO_LARGE)?;
        self.room(count.saturating_mul(14 * terms.len()))?;
        let mut exceeds = vec![self.any(&[]); count];
        for &(part, weight) in terms {
            for k in (0..count).rev() {
                let with_part = match (k as u64).checked_sub(weight) {
                    Some(rest) => self.all(&[exceeds[rest as usize], part]),
                    None => part,
                };
                exceeds[k] = self.any(&[exceeds[k], with_part]);
            }
        }
        Ok(exceeds)
    }

    /// Requires that at most one of `parts` is true.
    fn at_most_one(&mut self, parts: &[Literal]) {
        const PAIRWISE: usize = 6;
        if parts.len() > PAIRWISE {
            let mut groups = Vec::new();
            for group in parts.chunks(PAIRWISE - 2) {
                self.at_most_one(group);
                groups.push(self.any(group));
            }
            return self.at_most_one(&groups);
        }
        for (i, &first) in parts.iter().enumerate() {
            for &second in &parts[i + 1..] {
                self.clause([!first, !second]);
            }
        }
    }

    /// Requires that exactly one of `parts` is true.
    fn exactly_one(&mut self, parts: &[Literal]) {
        self.clause(parts.iter().copied());
        self.at_most_one(parts);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Formula {
    budget: Option<Budget>,
    /// Once this is set, further clauses are dropped, and no solver accepts the formula.
    stop: Option<Stop>,
    variables: usize,
    literals: Vec<Literal>,
    /// Where each clause ends in `literals`.
    ends: Vec<u32>,
}

impl ClauseSink for Formula {
    fn variable(&mut self) -> Literal {
        self.variables += 1;
        Literal::of(self.variables - 1)
    }

    fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        if self.stop.is_some() {
            return;
        }
        let before = self.literals.len();
        self.literals.extend(literals);
        self.ends.push(u32::try_from(self.literals.len()).expect("encoders ask for room"));
        if self.budget.is_some()
            && before / LITERALS_PER_CHECK != self.literals.len() / LITERALS_PER_CHECK
        {
            self.stop = self.room(0).err();
        }
    }

    fn room(&self, literals: usize) -> Limited<()> {
        self.stop.clone().map_or(Ok(()), Err)?;
        self.budget.as_ref().map_or(Ok(()), |budget| budget.check(0))?;
        let fits = self.literals.len().saturating_add(literals) <= MAX_LITERALS;
        if fits { Ok(()) } else { Err(TOO_LARGE) }
    }
}

impl Formula {
    pub fn with_variables(variables: usize) -> Self {
        Self { variables, ..Self::default() }
    }

    /// From now on the formula checks `budget` as it grows. It may then be incomplete, so whoever
    /// reads its clauses must first ask for [`ClauseSink::room`].
    pub fn within(self, budget: &Budget) -> Self {
        Self { budget: Some(budget.clone()), ..self }
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[Literal]> {
        assert!(self.stop.is_none(), "an incomplete formula is read");
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.literals[start as usize..end as usize])
    }

    /// Reads just what [`Formula::dimacs`] writes, after any comments.
    pub fn of_dimacs(text: &str) -> Option<Self> {
        let mut lines = text.lines().skip_while(|line| line.starts_with('c'));
        let (variables, clauses) = lines.next()?.strip_prefix("p cnf ")?.split_once(' ')?;
        let mut formula =
            Self::with_variables(variables.parse().ok().filter(|&it| it <= MAX_LITERALS)?);
        for line in lines {
            let mut numbers: Vec<i32> =
                line.split_whitespace().map(|it| it.parse().ok()).collect::<Option<_>>()?;
            numbers.pop_if(|last| *last == 0)?;
            numbers
                .iter()
                .all(|it| (1..=formula.variables).contains(&(it.unsigned_abs() as usize)))
                .then_some(())?;
            formula.room(numbers.len()).ok()?;
            formula.clause(numbers.into_iter().map(Literal));
        }
        (clauses.parse() == Ok(formula.ends.len())).then_some(formula)
    }

    /// The formula as a DIMACS file.
    pub fn dimacs(&self) -> String {
        let mut text = format!("p cnf {} {}\n", self.variables, self.ends.len());
        for clause in self.clauses() {
            for literal in clause {
                write!(text, "{} ", literal.0).expect("a string takes any text");
            }
            text.push_str("0\n");
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::solver::Solver;

    #[test]
    fn at_least_agrees_with_adding_up() {
        let mut random = fastrand::Rng::with_seed(13);
        for round in 0..400 {
            let mut solver = Solver::default();
            let inputs: Vec<_> = (0..random.usize(1..=6)).map(|_| solver.variable()).collect();
            let heaviest = [1, 3, 12][round % 3];
            let term = |_| {
                (inputs[random.usize(..inputs.len())].is(random.bool()), random.u64(0..=heaviest))
            };
            let terms: Vec<_> = (0..round % 11).map(term).collect();
            let least = random.u64(0..=terms.iter().map(|term| term.1).sum::<u64>() + 1);
            let gate = solver.at_least(least, terms.iter().copied()).unwrap();
            for bits in 0..1 << inputs.len() {
                let holds = |l: Literal| (bits >> l.variable() & 1 == 1) == l.is_positive();
                let sum: u64 = terms.iter().filter(|term| holds(term.0)).map(|term| term.1).sum();
                for value in [false, true] {
                    let assumed = inputs.iter().map(|&input| input.is(holds(input)));
                    let assumed: Vec<_> = assumed.chain([gate.is(value)]).collect();
                    let expected = value == (sum >= least);
                    assert_eq!(solver.decide(&assumed), Ok(expected), "round {round}");
                }
            }
        }
    }

    #[test]
    fn an_encoding_that_never_asks_for_room_is_cut_short_and_never_solved() {
        let expired = Budget::new(None, None, Some(Duration::ZERO), None);
        let (mut formula, mut solver) =
            (Formula::default().within(&expired), Solver::new(&expired));
        for _ in 0..3 * LITERALS_PER_CHECK {
            let (one, other) = (formula.variable(), solver.variable());
            formula.clause([one]);
            solver.clause([other]);
        }
        assert_eq!(formula.literals.len(), LITERALS_PER_CHECK);
        let unlimited = Budget::new(None, None, None, None);
        assert_eq!(Solver::of(&formula, &unlimited).err(), Some(Stop::Time(Duration::ZERO)));
        assert_eq!(solver.decide(&[]), Err(Stop::Time(Duration::ZERO)));
    }
}
