//! Puts each question about a gadget to the engine that suits it.
//!
//! `auto` finds out by trying: an engine gets a trial of a fixed size, and the next takes over if
//! that is not enough. Trials are counted in states, never in time, so the same file always gets
//! the same engine. A limit that the user set is final.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::compose::Compose;
use super::explicit::{Explicit, StateGraph};
use super::external::ExternalSearch;
use super::question::{Backend, Counts, Goal, Query, Run, Variant};
use super::symbolic::Symbolic;
use crate::model::condition::Condition;
use crate::model::guarded::GuardedSystem;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State, TransitionSystem};

/// The way in which states are searched. All engines give the same diagrams and verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Picks one of the others for each question.
    #[default]
    Auto,
    /// Visits every state. Its witnesses are the shortest.
    Explicit,
    /// Replaces each part, or each cluster of a flat graph, by its behaviour.
    Compose,
    /// Keeps sets of states as decision diagrams.
    Symbolic,
}

impl Engine {
    pub(crate) const KEYWORDS: &[(&str, Self)] = &[
        ("auto", Self::Auto),
        ("explicit", Self::Explicit),
        ("compose", Self::Compose),
        ("symbolic", Self::Symbolic),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::KEYWORDS.iter().find(|(_, engine)| *engine == self).expect("every engine is named").0
    }
}

/// Up to this many initial states are listed.
const LISTABLE: u64 = 50_000;
/// A graph of up to this many states is built without a count beforehand.
const TINY: u64 = 30_000;
/// Up to this many states are kept as a graph in a moment.
const SMALL: u64 = 1_000_000;
/// Up to this many states are counted in a moment.
const COUNTABLE_BIT_SLICED: u64 = 120_000_000;
/// The same for a board, or any other flat system that is no constraint graph. The other engines
/// seldom do better on those, so the explicit one gets far.
const COUNTABLE_ENCODED: u64 = 1_000_000_000;
/// A flat system with more variables than this, such as a board of corridors and rooms, is slow to
/// search state by state, and often has a small decision diagram.
const MANY_VARIABLES: usize = 256;
/// Trials of the other engines where the explicit one could still do it, and where it hardly can.
const SHORT_TRIAL: u64 = 200_000;
const LONG_TRIAL: u64 = 4_000_000;
/// If a condition depends on more hidden actions than this, decision diagrams beat composition.
const MOST_MONITORED: usize = 8;

/// An engine and the size of its trial.
type Attempt = (Engine, u64);
const NO_TRIAL: u64 = u64::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Counts,
    Variants,
    /// A question about runs, and whether composition suits it.
    Runs(bool),
}

pub(crate) struct Explorer<'a> {
    game: &'a dyn TransitionSystem,
    choice: Engine,
    pub budget: Budget,
    explicit: Explicit<'a>,
    compose: Option<Compose<'a>>,
    symbolic: Option<Symbolic<'a>>,
    /// Attempts that came to nothing, so that the next claim does not wait for them again.
    failed: FxHashMap<(usize, Question, Attempt), Stop>,
    variants: FxHashMap<usize, (Vec<Variant>, Counts)>,
    /// The engines that have answered, in order.
    pub used: Vec<Engine>,
    /// How many states `auto` lets the explicit engine count before it tries another.
    countable: u64,
    /// Whether the game is a constraint graph, or a restriction of one.
    is_constraint_graph: bool,
}

impl<'a> Explorer<'a> {
    /// A game that is no guarded system has the explicit engine alone, whatever the `choice`.
    pub fn new(game: &'a dyn TransitionSystem, choice: Engine, budget: &Budget) -> Self {
        let explicit = Explicit::new(game);
        Self {
            game,
            countable: if explicit.is_bit_sliced() {
                COUNTABLE_BIT_SLICED
            } else {
                COUNTABLE_ENCODED
            },
            is_constraint_graph: explicit.is_bit_sliced(),
            choice: if game.guarded_system().is_some() { choice } else { Engine::Explicit },
            budget: budget.clone(),
            explicit,
            compose: game.guarded_system().map(Compose::new),
            symbolic: None,
            failed: FxHashMap::default(),
            variants: FxHashMap::default(),
            used: Vec::new(),
        }
    }

    /// Puts questions to `system`, a restriction of this game, with the same choice of engine.
    pub fn restricted<T>(
        &mut self,
        system: &dyn TransitionSystem,
        ask: impl FnOnce(&mut Explorer<'_>) -> T,
    ) -> T {
        let mut explorer = Explorer::new(system, self.choice, &self.budget);
        if self.explicit.is_bit_sliced() && !explorer.explicit.is_bit_sliced() {
            (explorer.countable, explorer.is_constraint_graph) = (LONG_TRIAL, true);
        }
        explorer.used = std::mem::take(&mut self.used);
        let answer = ask(&mut explorer);
        self.used = explorer.used;
        answer
    }

    /// Has the explicit engine count states and find port orders in `external`.
    pub fn with_external(mut self, external: Option<&'a ExternalSearch>) -> Self {
        self.explicit.external = external;
        self
    }

    /// Whether more than one engine can answer for this game.
    pub fn has_choice(&self) -> bool {
        self.compose.is_some()
    }

    pub fn choice(&self) -> Engine {
        self.choice
    }

    /// Every engine counts these along with the variants, which can be far less work than all states.
    pub fn initial_states(&mut self, start: usize) -> Limited<BigUint> {
        let count = match self.variants(start)?.1.initial_states.clone() {
            None => self.counts(start)?.initial_states,
            count => count,
        };
        Ok(count.expect("a full count has the initial states"))
    }

    /// All three counts. Composition has only one of them, so it leaves this to the others.
    pub fn counts(&mut self, start: usize) -> Limited<Counts> {
        self.ask(start, Question::Counts, |engine, budget| engine.counts(start, budget))
    }

    /// The variants in a fixed order, and the counts that came with them.
    pub fn variants(&mut self, start: usize) -> Limited<&(Vec<Variant>, Counts)> {
        if !self.variants.contains_key(&start) {
            let mut answer = self
                .ask(start, Question::Variants, |engine, budget| engine.variants(start, budget))?;
            assert!(!answer.0.is_empty(), "a start has an initial state");
            answer.0.sort_by(|a, b| a.orders.cmp(&b.orders));
            answer.1 = self.explicit.counted(start).unwrap_or(answer.1);
            self.variants.insert(start, answer);
        }
        Ok(&self.variants[&start])
    }

    pub fn run(
        &mut self,
        start: usize,
        from: Option<&Variant>,
        query: &Query,
    ) -> Limited<Option<Run>> {
        let run = self.ask(start, self.kind(query), |engine, budget| {
            engine.run(start, from, query, budget)
        })?;
        let only_ports =
            |run: &Run| run.moves.iter().all(|&action| self.game.label(action).is_some());
        Ok(run.map(|run| Run { shortest: run.shortest || only_ports(&run), ..run }))
    }

    /// An initial state from which `query` has no run, and which can reach `reaching` if that is given.
    pub fn miss(
        &mut self,
        start: usize,
        query: &Query,
        reaching: Option<&Condition>,
    ) -> Limited<Option<State>> {
        let question = if reaching.is_some() { Question::Runs(false) } else { self.kind(query) };
        self.ask(start, question, |engine, budget| engine.miss(start, query, reaching, budget))
    }

    pub fn made(&mut self, start: usize, moves: &[Move]) -> Limited<Vec<Move>> {
        self.ask(start, Question::Runs(true), |engine, budget| engine.made(start, moves, budget))
    }

    /// The number of legal states, if the symbolic engine was chosen or has had to count.
    pub fn legal_states(&mut self) -> Option<BigUint> {
        let wanted = self.choice == Engine::Symbolic || self.used.contains(&Engine::Symbolic);
        wanted.then(|| self.count_legal_states())?.ok()
    }

    /// The game must be a guarded system.
    pub fn count_legal_states(&mut self) -> Limited<BigUint> {
        let budget = self.budget.clone();
        self.symbolic(&budget)?.legal_states(&budget)
    }

    /// Every state, if there are at most `most`, and how many at the head of them are initial.
    pub fn state_graph(&mut self, start: usize, most: u64) -> Limited<(&StateGraph, usize)> {
        let budget = self.budget.trial(most);
        let (graph, initial) = self.explicit.state_graph(start, &budget)?;
        budget.check(graph.len() as u64).map(|()| (graph, initial))
    }

    fn kind(&self, query: &Query) -> Question {
        let (Goal::Meets(condition), Some(system)) = (&query.goal, self.game.guarded_system())
        else {
            return Question::Runs(false);
        };
        let support = system.support(condition);
        let is_read = |(variable, _): &(_, _)| support.binary_search(variable).is_ok();
        let hidden = system.actions.iter().filter(|action| action.label.is_none());
        let monitored = hidden.filter(|action| action.assignments.iter().any(is_read));
        Question::Runs(monitored.count() <= MOST_MONITORED)
    }

    fn symbolic(&mut self, budget: &Budget) -> Limited<&mut Symbolic<'a>> {
        let system =
            self.game.guarded_system().expect("only a guarded system is given to this engine");
        Ok(match &mut self.symbolic {
            Some(symbolic) => symbolic,
            none => none.insert(Symbolic::new(system, budget)?),
        })
    }

    fn ask<T>(
        &mut self,
        start: usize,
        question: Question,
        answer: impl Fn(&mut dyn Backend, &Budget) -> Limited<T>,
    ) -> Limited<T> {
        let mut result = Err(Stop::Capacity("the engines"));
        for attempt in self.attempts(start, question)? {
            result = self.attempt(start, question, attempt, &answer);
            if result.is_ok() && !self.used.contains(&attempt.0) {
                self.used.push(attempt.0);
            }
            if !matches!(result, Err(Stop::Capacity(_))) {
                break;
            }
        }
        result
    }

    fn attempt<T>(
        &mut self,
        start: usize,
        question: Question,
        attempt: Attempt,
        answer: impl Fn(&mut dyn Backend, &Budget) -> Limited<T>,
    ) -> Limited<T> {
        if let Some(stop) = self.failed.get(&(start, question, attempt)) {
            return Err(stop.clone());
        }
        let budget = self.budget.trial(attempt.1);
        let result = budget.check(0).and_then(|()| match (attempt.0, &mut self.compose) {
            (Engine::Compose, Some(compose)) => answer(compose, &budget),
            (Engine::Symbolic, _) => answer(self.symbolic(&budget)?, &budget),
            _ if attempt.1 == NO_TRIAL => answer(&mut self.explicit, &budget),
            _ => self
                .explicit
                .prepare(start, &budget.trial(LISTABLE))
                .and_then(|()| answer(&mut self.explicit, &budget)),
        });
        result.inspect_err(|stop| {
            self.failed.insert((start, question, attempt), stop.clone());
        })
    }

    /// Builds the graph of all states if it is tiny, where a count to size it up would save nothing.
    fn has_tiny_graph(&mut self, start: usize) -> Limited<bool> {
        let Self { explicit, budget, failed, .. } = self;
        let attempt = (start, Question::Runs(false), (Engine::Explicit, TINY));
        if explicit.is_bit_sliced() || explicit.external.is_some() || failed.contains_key(&attempt)
        {
            return Ok(false);
        }
        match explicit.state_graph(start, &budget.trial(TINY)) {
            Err(stop @ Stop::Capacity(_)) => {
                failed.insert(attempt, stop);
                Ok(false)
            }
            built => built.map(|_| true),
        }
    }

    /// Whether the system is flat and has many variables, and decision diagrams soon show that it has
    /// too many states for a graph.
    fn suits_symbolic(&mut self, start: usize) -> Limited<bool> {
        let is_large =
            |it: &GuardedSystem| it.parts.is_empty() && it.variables.len() > MANY_VARIABLES;
        if !self.game.guarded_system().is_some_and(is_large)
            || self.is_constraint_graph
            || self.explicit.external.is_some()
            || self.has_tiny_graph(start)?
        {
            return Ok(false);
        }
        let counts = |engine: &mut dyn Backend, budget: &Budget| engine.counts(start, budget);
        match self.attempt(start, Question::Counts, (Engine::Symbolic, 8 * SHORT_TRIAL), counts) {
            Err(Stop::Capacity(_)) => Ok(false),
            counts => Ok(counts?.states > Some(SMALL.into())),
        }
    }

    fn attempts(&mut self, start: usize, question: Question) -> Limited<Vec<Attempt>> {
        use Engine::{Auto, Compose, Explicit, Symbolic};
        let composable = matches!(question, Question::Variants | Question::Runs(true));
        let nested = self.game.guarded_system().is_some_and(|system| !system.parts.is_empty());
        let last_resorts = [(Symbolic, 8 * LONG_TRIAL), (Explicit, NO_TRIAL)];
        Ok(match self.choice {
            Compose if !composable => vec![(Explicit, SMALL), (Symbolic, NO_TRIAL)],
            Auto if nested && composable => [&[(Compose, LONG_TRIAL)], &last_resorts[..]].concat(),
            Auto => {
                if self.suits_symbolic(start)? {
                    return Ok(last_resorts.to_vec());
                }
                if question != Question::Counts && self.has_tiny_graph(start)? {
                    return Ok(vec![(Explicit, NO_TRIAL)]);
                }
                let with_orders =
                    self.explicit.counts_find_variants() && question == Question::Variants;
                let size_up = |engine: &mut dyn Backend, budget: &Budget| match with_orders {
                    true => engine.variants(start, budget).map(|(_, counts)| counts),
                    false => engine.counts(start, budget),
                };
                let trial = if nested { SMALL } else { self.countable };
                let (other, short) = if composable { (Compose, 1) } else { (Symbolic, 8) };
                match self.attempt(start, Question::Counts, (Explicit, trial), size_up) {
                    Ok(counts)
                        if with_orders
                            || question == Question::Counts
                            || counts.states <= Some(SMALL.into()) =>
                    {
                        vec![(Explicit, NO_TRIAL)]
                    }
                    Ok(_) => vec![(other, short * SHORT_TRIAL), (Explicit, NO_TRIAL)],
                    Err(Stop::Capacity(_)) if composable => {
                        [&[(Compose, LONG_TRIAL)], &last_resorts[..]].concat()
                    }
                    Err(Stop::Capacity(_)) => last_resorts.to_vec(),
                    Err(limit) => return Err(limit),
                }
            }
            engine => vec![(engine, NO_TRIAL)],
        })
    }
}
