//! Decides a claim at one start.

use num_bigint::BigUint;

use super::orders::Violation;
use super::{Count, Kind, OfDiagram, solution, witness};
use crate::behaviour::compare::diagrams::{DiagramComparison, Match};
use crate::behaviour::diagram::spelled;
use crate::behaviour::starts::BehaviourClasses;
use crate::claims::partner::NO_PORTS;
use crate::claims::{Evidence, Finding};
use crate::engines::Explorer;
use crate::engines::initial::{self, SequenceTest};
use crate::engines::question::{Goal, Query, Run, TraceAutomaton, Variant};
use crate::model::condition::Condition;
use crate::model::limits::{Limited, Stop};
use crate::model::moves::{Move, MoveGame};
use crate::model::restriction::{RestrictedSystem, Restriction};

/// Compares `start` of the first gadget, which `explorer` searches, with its paired start.
pub(crate) fn compare(
    comparison: &DiagramComparison<'_>,
    explorer: &mut Explorer<'_>,
    start: usize,
) -> Finding {
    let game = comparison.games[0];
    Judge { game, restricted: None, explorer, start, some: false, expected_order: None }
        .compared(comparison, &Restriction::default())
}

pub(super) struct Judge<'a, 'b> {
    pub game: &'a dyn MoveGame,
    /// What the explorer searches in place of the game, if the claim restricts its runs.
    pub restricted: Option<&'a RestrictedSystem<'a>>,
    pub explorer: &'a mut Explorer<'b>,
    pub start: usize,
    /// Whether one initial state is enough.
    pub some: bool,
    /// The witness has these port moves if no witness has fewer. Engines break ties differently.
    pub expected_order: Option<&'a [u32]>,
}

impl Judge<'_, '_> {
    pub fn decide(&mut self, kind: &Kind) -> Finding {
        if let Some(why) = self.vacuity()? {
            return Ok((!self.some, Evidence::vacuous(why)));
        }
        match kind {
            Kind::Diagram(claim) => self.of_diagram(claim),
            Kind::Compared(partner, ports, assumed) => {
                let comparison = DiagramComparison {
                    relation: partner.relation,
                    games: [self.game, partner.gadget.rules.moves().expect("checked when read")],
                    names: partner.names(),
                    ports,
                };
                self.compared(&comparison, assumed)
            }
            Kind::Always(condition) => {
                self.unreachable(&condition.clone().negated(), "the condition is broken")
            }
            Kind::Unreachable(condition) => self.unreachable(condition, "the condition is met"),
            Kind::StaysReachable(condition) => self.stays_reachable(condition),
            Kind::Reachable(condition, order) => self.reachable(condition, order.as_deref()),
            Kind::Legal { given, sequences, then } => self.legal(given, sequences, then),
            Kind::Counts(counts) => self.counts(counts),
            Kind::Structure(property) => {
                let violation =
                    self.game.structure().expect("checked when read").violation(property);
                Ok((violation.is_none(), Evidence::because(violation.unwrap_or_default())))
            }
            Kind::Acyclic => self.acyclic(),
            Kind::Solvable => solution::judge(self.game, self.start, &self.explorer.budget),
        }
    }

    /// The evidence of a run of `query`, if there is one.
    pub fn run(&mut self, from: Option<&Variant>, query: &Query) -> Limited<Option<Evidence>> {
        let Some(run) = self.explorer.run(self.start, from, query)? else { return Ok(None) };
        let evidence = witness::replayed(self.game, self.start, self.restricted, query, &run)?;
        Ok(Some(Evidence { initial_matters: self.some, ..evidence }))
    }

    /// Evidence that names an initial state, and has no moves.
    pub fn naming(&self, state: &[u64], reason: &str) -> Limited<Evidence> {
        Ok(Evidence { reason: reason.into(), ..witness::initial(self.game, self.start, state)? })
    }

    /// A failure of `initial = "some"` is shown for one initial state, and true of all.
    pub fn failure(&self, evidence: Evidence) -> Finding {
        let reason = match self.some {
            true => format!("no initial state will do. From one of them, {}", evidence.reason),
            false => evidence.reason,
        };
        Ok((false, Evidence { reason, ..evidence }))
    }

    fn of_diagram(&mut self, claim: &OfDiagram) -> Finding {
        let classes = BehaviourClasses::of(self.game, self.explorer, self.start)?;
        let mut violations = Vec::new();
        for (index, (variant, diagram)) in classes.variants.iter().enumerate() {
            match claim.violation(diagram, self.game.ports()) {
                Some(violation) => violations.push((index, violation)),
                None if self.some => return Ok((true, self.naming(&variant.example, "")?)),
                None => {}
            }
        }
        match violations.into_iter().min_by_key(|(_, violation)| violation.order.len()) {
            Some((variant, violation)) => self.witnessed(&classes, variant, violation),
            None => Ok((true, Evidence::default())),
        }
    }

    fn compared(&mut self, comparison: &DiagramComparison<'_>, assumed: &Restriction) -> Finding {
        if self.game.ports().is_empty() {
            return Ok((true, Evidence::vacuous(NO_PORTS)));
        }
        let (budget, other) = (self.explorer.budget.clone(), comparison.games[1]);
        let ours = BehaviourClasses::of(self.game, self.explorer, self.start)?;
        let paired = comparison.ports.paired_start(self.game, self.start, other)?;
        let mut explorer = Explorer::new(other, self.explorer.choice(), &budget);
        let classes = |explorer: &mut Explorer<'_>| BehaviourClasses::of(other, explorer, paired);
        let theirs = match assumed.is_empty() {
            true => classes(&mut explorer)?,
            false => explorer.restricted(&RestrictedSystem::new(other, assumed), classes)?,
        };
        match comparison.compare([&ours, &theirs], self.some, &budget)? {
            Match::Alike { variant } if self.some => {
                Ok((true, self.naming(&ours.variants[variant].0.example, "")?))
            }
            Match::Alike { .. } => Ok((true, Evidence::default())),
            Match::Different { variant, order, reason } => {
                self.witnessed(&ours, variant, Violation { reason, order, rule: None })
            }
        }
    }

    /// The failure that a variant's diagram shows, with a run that leads to it.
    fn witnessed(
        &mut self,
        classes: &BehaviourClasses,
        variant: usize,
        Violation { reason, order, rule }: Violation,
    ) -> Finding {
        let from = (classes.variants.len() > 1).then(|| &classes.variants[variant].0);
        let goal = Goal::Meets(Condition::truth(true));
        let query = Query { orders: TraceAutomaton::exactly(&order), goal };
        let Some(evidence) = self.run(from, &query)? else {
            let order = spelled(self.game.ports(), &order);
            return Err(Stop::refused(format!("no run has the order {order}")));
        };
        self.failure(Evidence { reason, rule, initial_matters: from.is_some(), ..evidence })
    }

    fn legal(&mut self, given: &Condition, sequences: &[Vec<Move>], then: &Condition) -> Finding {
        let (game, start, budget) = (self.game, self.start, self.explorer.budget.clone());
        let trial = |succeeds| SequenceTest { given, sequences, then, succeeds };
        let failing = || -> Limited<Option<Evidence>> {
            let Some(state) = trial(false).find(game, start, &budget)? else { return Ok(None) };
            if !given.holds(&|proposition| game.is_true(&state, proposition))
                || trial(true).success(game, &state).is_some()
            {
                return Err(Stop::refused("it is no counterexample"));
            }
            self.furthest(&state, sequences).map(Some)
        };
        if !self.some
            && let Some(evidence) = failing()?
        {
            return self.failure(evidence);
        }
        let Some(state) = trial(true).find(game, start, &budget)? else {
            return match failing()? {
                Some(evidence) => self.failure(evidence),
                None => {
                    let reason = "no initial state meets `given`".to_owned();
                    Ok((false, Evidence { reason: reason.clone(), ..Evidence::vacuous(reason) }))
                }
            };
        };
        let passing = trial(true);
        let moves = passing
            .success(game, &state)
            .filter(|_| given.holds(&|proposition| game.is_true(&state, proposition)));
        let moves = moves.ok_or_else(|| Stop::refused("it is no example"))?;
        if self.some {
            return Ok((true, self.played(&state, moves)?));
        }
        let run = Run { initial: state, moves: moves.to_vec(), shortest: true };
        Ok((true, Evidence { example: Some((start, run)), ..Evidence::default() }))
    }

    fn played(&self, state: &[u64], moves: &[Move]) -> Limited<Evidence> {
        let orders = TraceAutomaton::beginning(&[], self.game.ports().len());
        let query = Query { orders, goal: Goal::Meets(Condition::truth(true)) };
        let run = Run { initial: state.to_vec(), moves: moves.to_vec(), shortest: true };
        let evidence = witness::replayed(self.game, self.start, None, &query, &run)?;
        Ok(Evidence { initial_matters: true, ..evidence })
    }

    /// Where the sequence that gets furthest from `state` goes wrong.
    fn furthest(&self, state: &[u64], sequences: &[Vec<Move>]) -> Limited<Evidence> {
        let attempt = |moves: &[Move]| {
            let mut now = state.to_vec();
            for (made, &action) in moves.iter().enumerate() {
                match self.game.play(&now, action) {
                    Ok(next) => now = next,
                    Err(why) => {
                        return (false, made, format!("move {} is illegal: {why}", made + 1));
                    }
                }
            }
            let reason = match moves {
                [] => "this initial state does not meet the condition".into(),
                _ => format!("the moves are legal, but end in {}", self.game.describe(&now)),
            };
            (true, moves.len(), reason)
        };
        let attempts = sequences.iter().map(|moves| (attempt(moves), moves));
        let best = attempts.max_by_key(|((legal, made, _), _)| (*legal, *made));
        let ((_, made, reason), moves) = best.expect("there is a sequence");
        Ok(Evidence { reason, ..self.played(state, &moves[..made])? })
    }

    fn counts(&mut self, counts: &[(Count, BigUint)]) -> Finding {
        let mut wrong = Vec::new();
        for (count, claimed) in counts {
            let found = self.count(*count)?;
            if found != *claimed {
                wrong.push(format!("the number of {} is {found}, not {claimed}", count.name()));
            }
        }
        Ok((wrong.is_empty(), Evidence::because(wrong.join("; "))))
    }

    fn count(&mut self, count: Count) -> Limited<BigUint> {
        let (game, start) = (self.game, self.start);
        let mut classes = || BehaviourClasses::of(game, self.explorer, start);
        let found = match count {
            Count::Starts => Some(game.starts().len().into()),
            Count::Variants => Some(classes()?.variants.len().into()),
            Count::Nodes => Some(classes()?.diagram.nodes.len().into()),
            Count::Arcs => Some(classes()?.diagram.arc_count().into()),
            Count::LegalStates => Some(self.explorer.count_legal_states()?),
            Count::InitialStates => Some(self.explorer.initial_states(start)?),
            Count::States => self.explorer.counts(start)?.states,
            Count::Transitions => self.explorer.counts(start)?.transitions,
        };
        found.ok_or(Stop::Capacity("what this engine counts"))
    }

    fn acyclic(&mut self) -> Finding {
        let structure = self.game.structure().expect("checked when read");
        let first = |cyclic: bool| {
            let test = |state: &[u64]| structure.cycle(state).is_some() == cyclic;
            initial::first(self.game, self.start, &self.explorer.budget, test)
        };
        if self.some
            && let Some(state) = first(false)?
        {
            return Ok((true, self.naming(&state, "")?));
        }
        let Some(state) = first(true)? else { return Ok((true, Evidence::default())) };
        self.failure(self.naming(&state, &structure.cycle(&state).unwrap_or_default())?)
    }
}
