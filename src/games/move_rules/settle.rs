//! Games in which a move has consequences: settling rules, or a rule that applies everywhere.
//!
//! Each set of ground rules is a compiled guarded system, whose first enabled action is taken until
//! there is none. The game as a whole is only a transition system. Which port a move turns is known
//! only afterwards, so each attempt has one move for no port, and then one for each port.

use std::collections::{BTreeMap, BTreeSet};

use super::RuleSet;
use super::ground::{GroundRule, Grounding};
use super::notation::{Attempt, Site};
use super::system::Encoding;
use crate::model::condition::Condition;
use crate::model::guarded::{CompiledSystem, GuardedSystem};
use crate::model::moves::{Move, State, Successors, TransitionSystem};

pub(super) struct Settling {
    /// The moves that apply a rule once. They are the first attempts.
    single: CompiledSystem,
    /// For each further attempt, its rule in its direction.
    everywhere: Vec<CompiledSystem>,
    settling: CompiledSystem,
    forbidden: Condition,
    ports: Vec<Condition>,
    /// Whether it is known without a search that no move is at fault.
    pub is_safe: bool,
}

/// What a legal attempt comes to.
enum Outcome<'a> {
    Rests(&'a [u64], Option<usize>),
    /// It never settles, or it turns several ports.
    Fault,
}

/// Whether the rules surely cannot be applied for ever. If they could, then among the cells that
/// change infinitely often the first would go round a cycle, by rules that change no earlier cell.
fn terminates(rules: &[&GroundRule]) -> bool {
    let mut steps: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for first in rules.iter().map(|rule| &rule.changes[0]) {
        steps.entry(first.cell).or_default().insert((first.old, first.new));
    }
    steps.into_values().all(|mut steps| {
        loop {
            let (count, sources) = (steps.len(), BTreeSet::from_iter(steps.iter().map(|it| it.0)));
            steps.retain(|(_, new)| sources.contains(new));
            if steps.len() == count {
                return count == 0;
            }
        }
    })
}

/// Takes the first enabled action until there is none. It is false if that never ends, which is
/// found by Brent's method.
fn run(system: &CompiledSystem, state: &mut State, buffer: &mut Successors) -> bool {
    let mut landmark = State::new();
    for step in 1_u64.. {
        buffer.clear();
        system.moves(state, buffer);
        let Some((_, next)) = buffer.iter().min_by_key(|&(action, _)| action) else { break };
        state.copy_from_slice(next);
        if *state == landmark {
            return false;
        } else if step.is_power_of_two() {
            landmark.clone_from(state);
        }
    }
    true
}

/// The moves that apply a rule once, and each attempt that applies its rules everywhere.
pub(super) fn split_moves<'a>(
    rules: &RuleSet,
    grounding: &'a Grounding,
) -> (Vec<&'a GroundRule>, Vec<(Attempt, Vec<&'a GroundRule>)>) {
    let (repeated, single): (Vec<&GroundRule>, Vec<_>) =
        grounding.moves.iter().partition(|it| rules.moves[it.attempt.rule].is_everywhere);
    let whole = |rule: &GroundRule| {
        let site = Site::Everywhere(rule.attempt.site.side());
        Attempt { rule: rule.attempt.rule, site, lengths: Vec::new() }
    };
    let groups = repeated.chunk_by(|one, other| whole(one) == whole(other));
    (single, groups.map(|group| (whole(group[0]), group.to_vec())).collect())
}

impl Settling {
    /// Also the attempts, in their numbering.
    pub fn new(
        rules: &RuleSet,
        grounding: &Grounding,
        encoding: &Encoding,
        ports: &[Condition],
    ) -> (Self, Vec<Attempt>) {
        let compiled = |rules: &[&GroundRule]| {
            let actions = rules.iter().map(|rule| encoding.action(rule)).collect();
            CompiledSystem::new(GuardedSystem { actions, ..encoding.skeleton.clone() })
        };
        let (single, groups) = split_moves(rules, grounding);
        let settling: Vec<_> = grounding.settling.iter().collect();
        let this = Self {
            single: compiled(&single),
            everywhere: groups.iter().map(|(_, group)| compiled(group)).collect(),
            settling: compiled(&settling),
            forbidden: Condition::any(
                grounding.forbidden.iter().map(|it| encoding.guard(it)).collect(),
            ),
            ports: ports.to_vec(),
            is_safe: ports.len() < 2
                && terminates(&settling)
                && groups.iter().all(|(_, group)| terminates(group)),
        };
        let attempts = single.iter().map(|rule| rule.attempt.clone());
        (this, attempts.chain(groups.into_iter().map(|(attempt, _)| attempt)).collect())
    }

    pub fn moves_per_attempt(&self) -> usize {
        self.ports.len() + 1
    }

    fn holds(&self, state: &[u64], condition: &Condition) -> bool {
        condition.holds(&|atom| self.single.is_true(state, atom))
    }

    /// Shows `visit` the number and the outcome of each attempt that is legal in `state`.
    fn outcomes(&self, state: &[u64], visit: &mut dyn FnMut(usize, Outcome<'_>)) {
        let (mut first, mut buffer) = (Successors::default(), Successors::default());
        self.single.moves(state, &mut first);
        for (attempt, system) in (self.single.system().actions.len()..).zip(&self.everywhere) {
            let mut next = state.to_vec();
            if !run(system, &mut next, &mut buffer) {
                visit(attempt, Outcome::Fault);
            } else if next != state {
                first.push(attempt as Move, &next);
            }
        }
        for (attempt, next) in first.iter() {
            let (attempt, mut next) = (attempt as usize, next.to_vec());
            if !run(&self.settling, &mut next, &mut buffer) {
                visit(attempt, Outcome::Fault);
            } else if !self.holds(&next, &self.forbidden) {
                let turns = |&port: &usize| {
                    self.holds(state, &self.ports[port]) != self.holds(&next, &self.ports[port])
                };
                let mut turned = (0..self.ports.len()).filter(turns);
                let (port, other) = (turned.next(), turned.next());
                visit(
                    attempt,
                    if other.is_none() { Outcome::Rests(&next, port) } else { Outcome::Fault },
                );
            }
        }
    }

    pub fn moves(&self, state: &[u64], out: &mut Successors) {
        self.outcomes(state, &mut |attempt, outcome| {
            if let Outcome::Rests(next, port) = outcome {
                let action = attempt * self.moves_per_attempt() + port.map_or(0, |port| port + 1);
                out.push(action as Move, next);
            }
        });
    }

    /// An attempt that is at fault in `state`.
    pub fn fault(&self, state: &[u64]) -> Option<usize> {
        let mut fault = None;
        self.outcomes(state, &mut |attempt, outcome| {
            fault = fault.or(matches!(outcome, Outcome::Fault).then_some(attempt));
        });
        fault
    }
}
