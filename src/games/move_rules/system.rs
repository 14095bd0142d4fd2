//! Makes a guarded system of the ground rules.
//!
//! A cell is a variable only if its domain has several contents, and its values are their positions
//! in that domain. Forbidden patterns become conjuncts of the guards of the moves that could make
//! them, so the system has no invariants.

use rustc_hash::FxHashMap;

use super::ground::{GroundRule, Grounding, Test};
use super::layout::{CellId, Content, Position};
use super::notation::Attempt;
use crate::model::condition::{Condition, Proposition};
use crate::model::guarded::{Action, GuardedSystem, Label, Update, Value, VariableId};
use crate::model::moves::State;

/// How positions are stored as states.
pub(super) struct Encoding {
    pub domains: Vec<Vec<Content>>,
    variables: Vec<Option<VariableId>>,
    /// For each content, how many cells hold it at the first start. A guard begins with the rarest.
    frequencies: FxHashMap<Content, usize>,
    /// The variables and the starts, with no actions.
    pub skeleton: GuardedSystem,
}

pub(super) fn constant(condition: &Condition) -> Option<bool> {
    match condition {
        Condition::AtLeast(count, parts) if parts.is_empty() => Some(*count == 0),
        _ => None,
    }
}

/// That `count` of the simplified `parts` hold, with no constant left inside.
fn at_least(count: usize, mut parts: Vec<Condition>) -> Condition {
    let count = count.saturating_sub(parts.iter().filter(|it| constant(it) == Some(true)).count());
    parts.retain(|part| constant(part).is_none());
    match (count, parts.len()) {
        (1, 1) => parts.remove(0),
        (_, length) if count == 0 || count > length => Condition::truth(count == 0),
        _ => Condition::AtLeast(count, parts),
    }
}

fn all(parts: Vec<Condition>) -> Condition {
    at_least(parts.len(), parts)
}

impl Encoding {
    pub fn new(domains: Vec<Vec<Content>>, starts: &[Position]) -> Self {
        let mut skeleton = GuardedSystem::default();
        let variable = |domain: &Vec<Content>| {
            (domain.len() > 1).then(|| skeleton.add_variable(domain.len() as Value, None))
        };
        let variables: Vec<_> = domains.iter().map(variable).collect();
        skeleton.components = skeleton.variable_ids().map(|variable| vec![variable]).collect();
        let mut frequencies = FxHashMap::default();
        starts[0].iter().for_each(|&content| *frequencies.entry(content).or_default() += 1);
        let mut this = Self { domains, variables, frequencies, skeleton };
        let given = |start: &Position| -> Vec<_> {
            (0..)
                .zip(start)
                .filter_map(|(cell, &content)| this.value(CellId(cell), content))
                .collect()
        };
        this.skeleton.starts = starts.iter().map(given).collect();
        this
    }

    /// The variable of `cell` and its value for `content`, if it has both.
    fn value(&self, cell: CellId, content: Content) -> Option<(VariableId, Value)> {
        let value = self.domains[cell.index()].binary_search(&content).ok()?;
        Some((self.variables[cell.index()]?, value as Value))
    }

    /// `None` if some cell holds what is not in its domain.
    pub fn pack(&self, position: &[Content]) -> Option<State> {
        let mut state = vec![0; self.skeleton.words()];
        for ((content, domain), variable) in position.iter().zip(&self.domains).zip(&self.variables)
        {
            let value = domain.binary_search(content).ok()? as Value;
            variable.iter().for_each(|&id| self.skeleton.variable(id).set(&mut state, value));
        }
        Some(state)
    }

    /// [`Encoding::pack`] of `after`, given the `state` of a position that differs in a few cells.
    pub fn repack(&self, state: &[u64], before: &[Content], after: &[Content]) -> Option<State> {
        let mut state = state.to_vec();
        for (cell, (_, content)) in
            before.iter().zip(after).enumerate().filter(|(_, (old, new))| old != new)
        {
            let value = self.domains[cell].binary_search(content).ok()? as Value;
            self.variables[cell]
                .iter()
                .for_each(|&id| self.skeleton.variable(id).set(&mut state, value));
        }
        Some(state)
    }

    pub fn unpack(&self, state: &[u64]) -> Position {
        let value =
            |id: &Option<VariableId>| id.map_or(0, |id| self.skeleton.variable(id).get(state));
        self.domains
            .iter()
            .zip(&self.variables)
            .map(|(domain, id)| domain[value(id) as usize])
            .collect()
    }

    /// A condition on positions as one on states.
    pub fn lowered(&self, condition: &Condition) -> Condition {
        self.simplified(condition, &|atom| {
            let cell = CellId::of(atom).index();
            let value = self.domains[cell].iter().position(|content| content.makes_true(atom));
            match (self.variables[cell], value) {
                (Some(variable), Some(value)) => variable.is(value as Value),
                _ => Condition::truth(value.is_some()),
            }
        })
    }

    fn simplified(
        &self,
        condition: &Condition,
        meaning: &dyn Fn(Proposition) -> Condition,
    ) -> Condition {
        match condition {
            Condition::Proposition(atom) => meaning(*atom),
            Condition::Not(inner) => self.negation(self.simplified(inner, meaning)),
            Condition::AtLeast(count, parts) => {
                at_least(*count, parts.iter().map(|part| self.simplified(part, meaning)).collect())
            }
        }
    }

    /// The negation of a simplified condition, as plain comparisons where it can be.
    fn negation(&self, condition: Condition) -> Condition {
        match condition {
            Condition::Not(inner) => *inner,
            Condition::Proposition(atom) => match VariableId::of(atom) {
                (id, value) if self.skeleton.variable(id).values == 2 => id.is(1 - value),
                _ => condition.negated(),
            },
            Condition::AtLeast(count, parts) => {
                let failing = (parts.len() + 1).saturating_sub(count);
                at_least(failing, parts.into_iter().map(|part| self.negation(part)).collect())
            }
        }
    }

    /// A condition on states, where some variables have `known` values. The first entry counts.
    fn given(&self, condition: &Condition, known: &[(VariableId, Value)]) -> Condition {
        self.simplified(condition, &|atom| {
            let (variable, value) = VariableId::of(atom);
            let entry = known.iter().find(|&&(id, _)| id == variable);
            entry.map_or(Condition::Proposition(atom), |&(_, it)| Condition::truth(it == value))
        })
    }

    fn passing(&self, Test { cell, allowed }: &Test) -> Condition {
        let others: Vec<_> =
            self.domains[cell.index()].iter().filter(|it| !allowed.contains(it)).collect();
        self.lowered(&match allowed.len() > others.len() {
            true => {
                Condition::any(others.into_iter().map(|&it| cell.holds(it)).collect()).negated()
            }
            false => Condition::any(allowed.iter().map(|&it| cell.holds(it)).collect()),
        })
    }

    /// That the left side of `rule` matches.
    pub fn guard(&self, rule: &GroundRule) -> Condition {
        let mut tests: Vec<_> = rule.tests.iter().collect();
        tests.sort_by_key(|test| {
            let frequency = self.frequencies.get(&test.allowed[0]).copied().unwrap_or(0);
            (test.allowed.len(), matches!(test.allowed[0], Content::Body), frequency)
        });
        let stopped =
            |tests: &Vec<Test>| at_least(1, tests.iter().map(|it| self.passing(it)).collect());
        all(tests
            .into_iter()
            .map(|test| self.passing(test))
            .chain(rule.obstacles.as_ref().map(stopped))
            .collect())
    }

    fn effect(&self, rule: &GroundRule) -> Vec<(VariableId, Value)> {
        rule.changes.iter().filter_map(|change| self.value(change.cell, change.new)).collect()
    }

    /// `rule` as an action with no label.
    pub fn action(&self, rule: &GroundRule) -> Action {
        let assignments = self.effect(rule).into_iter().map(|(id, value)| (id, Update::Set(value)));
        Action { guard: self.guard(rule), assignments: assignments.collect(), label: None }
    }

    /// For each variable, the positions of the `conditions` that read it.
    fn readers(&self, conditions: &[Condition]) -> Vec<Vec<usize>> {
        let mut readers = vec![Vec::new(); self.skeleton.variables.len()];
        for (index, condition) in conditions.iter().enumerate() {
            self.skeleton.support(condition).iter().for_each(|id| readers[id.index()].push(index));
        }
        readers
    }
}

/// A game whose every move is one application of one rule.
pub(super) struct Compiled {
    pub system: GuardedSystem,
    /// For each action, in order.
    pub attempts: Vec<Attempt>,
    /// The moves that turn several ports, each with the condition under which it is legal and does.
    pub faults: Vec<(Condition, Attempt)>,
}

/// `ports` has, for each port, the condition on states under which it is out. A move that may or may
/// not turn a port becomes one action for each case.
pub(super) fn compile(grounding: &Grounding, encoding: &Encoding, ports: &[Condition]) -> Compiled {
    let labels = (0..ports.len() as u32).map(Label::Turn).collect();
    let system = GuardedSystem { labels, ..encoding.skeleton.clone() };
    let mut compiled = Compiled { system, attempts: Vec::new(), faults: Vec::new() };
    let patterns: Vec<_> = grounding.forbidden.iter().map(|it| encoding.guard(it)).collect();
    let (pattern_readers, port_readers) = (encoding.readers(&patterns), encoding.readers(ports));
    for rule in &grounding.moves {
        let (action, effect) = (encoding.action(rule), encoding.effect(rule));
        let exact = rule.tests.iter().filter(|test| test.allowed.len() == 1);
        let before: Vec<_> =
            exact.filter_map(|it| encoding.value(it.cell, it.allowed[0])).collect();
        let after = [&effect[..], &before[..]].concat();
        let affected = |readers: &[Vec<usize>]| {
            let mut all: Vec<_> =
                effect.iter().flat_map(|(id, _)| readers[id.index()].clone()).collect();
            all.sort_unstable();
            all.dedup();
            all
        };
        let avoided =
            |pattern: usize| encoding.negation(encoding.given(&patterns[pattern], &after));
        let mut legal = vec![action.guard.clone()];
        legal.extend(affected(&pattern_readers).into_iter().map(avoided));
        let turns = |&port: &usize| {
            let [was, is] = [&before, &after].map(|known| encoding.given(&ports[port], known));
            let only = |one: &Condition, other: &Condition| {
                all(vec![one.clone(), encoding.negation(other.clone())])
            };
            if was == is {
                Condition::truth(false)
            } else {
                at_least(1, vec![only(&was, &is), only(&is, &was)])
            }
        };
        let near = affected(&port_readers);
        let turns: Vec<_> = near.iter().map(turns).collect();
        let guarded = |cases: Vec<Condition>| {
            Some(all([legal.clone(), cases].concat()))
                .filter(|guard| constant(guard) != Some(false))
        };
        for turned in [None].into_iter().chain((0..near.len()).map(Some)) {
            let case = |(index, turns): (usize, &Condition)| match turned == Some(index) {
                true => turns.clone(),
                false => encoding.negation(turns.clone()),
            };
            if let Some(guard) = guarded(turns.iter().enumerate().map(case).collect()) {
                let (label, assignments) =
                    (turned.map(|it| near[it] as u32), action.assignments.clone());
                compiled.system.actions.push(Action { guard, assignments, label });
                compiled.attempts.push(rule.attempt.clone());
            }
        }
        compiled
            .faults
            .extend(guarded(vec![at_least(2, turns)]).map(|it| (it, rule.attempt.clone())));
    }
    compiled
}
