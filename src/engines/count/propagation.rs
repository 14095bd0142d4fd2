//! The counter's partial assignment: unit propagation, and a learnt clause for each conflict.
//!
//! The clauses of the formula keep counts of their literals, since components are read off those.
//! Learnt clauses are watched, and belong to no component.

use crate::model::formula::{Formula, Literal};

/// All activities are halved after this many conflicts.
const DECAY_INTERVAL: u32 = 256;
/// A longer clause seldom propagates, so it is not kept.
const MAX_LEARNT_LENGTH: usize = 24;
/// Once there are this many learnt clauses, those that are no reason are dropped.
const MAX_LEARNT_CLAUSES: usize = if cfg!(test) { 4 } else { 20_000 };

/// A formula, indexed for propagation. No clause has a variable twice.
pub(super) struct IndexedClauses {
    pub clauses: Vec<Box<[Literal]>>,
    /// For each [`Literal::index`], the literals that it implies by a binary clause.
    pub implied: Vec<Vec<Literal>>,
    /// For each [`Literal::index`], the other clauses that hold it.
    pub uses: Vec<Vec<u32>>,
}

impl IndexedClauses {
    pub fn new(formula: &Formula) -> Self {
        let mut implied = vec![Vec::new(); 2 * formula.variables()];
        let mut uses = vec![Vec::new(); 2 * formula.variables()];
        let mut clauses = Vec::new();
        for clause in formula.clauses() {
            let mut clause = clause.to_vec();
            clause.sort_unstable_by_key(|literal| literal.index());
            clause.dedup();
            if clause.windows(2).any(|pair| pair[0] == !pair[1]) {
                continue;
            } else if let [one, other] = clause[..] {
                implied[(!one).index()].push(other);
                implied[(!other).index()].push(one);
            } else {
                clause.iter().for_each(|literal| uses[literal.index()].push(clauses.len() as u32));
            }
            clauses.push(clause.into_boxed_slice());
        }
        Self { clauses, implied, uses }
    }
}

/// The clause that made a literal true.
#[derive(Clone, Copy)]
enum Reason {
    Decision,
    /// A binary clause, by its other literal.
    Binary(Literal),
    Given(u32),
    Learnt(u32),
}

pub(super) struct Assignment<'a> {
    formula: &'a IndexedClauses,
    /// By [`Literal::index`].
    is_true: Vec<bool>,
    trail: Vec<(Literal, Reason)>,
    /// For each assigned variable, its place on the trail.
    places: Vec<u32>,
    /// The counts of the clauses cover this much of the trail.
    propagated: usize,
    /// This much of the trail holds in every model that is counted.
    fixed: usize,
    /// For each clause that is not binary, the literals that are not false, and those that are true.
    pub open: Vec<u32>,
    pub satisfied: Vec<u32>,
    /// The first two literals of each are watched.
    learnt: Vec<Vec<Literal>>,
    /// For each [`Literal::index`], the learnt clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(u32, Literal)>>,
    /// For each variable, how often it has been in recent conflicts.
    pub activity: Vec<u32>,
    conflicts: u32,
    /// For each variable, whether the conflict analysis under way has met it.
    is_met: Vec<bool>,
}

impl<'a> Assignment<'a> {
    /// With the unit clauses and `assumptions` propagated, or `None` if they conflict.
    pub fn new(formula: &'a IndexedClauses, assumptions: &[Literal]) -> Option<Self> {
        let variables = formula.uses.len() / 2;
        let mut this = Self {
            formula,
            is_true: vec![false; 2 * variables],
            trail: Vec::new(),
            places: vec![0; variables],
            propagated: 0,
            fixed: 0,
            open: formula.clauses.iter().map(|clause| clause.len() as u32).collect(),
            satisfied: vec![0; formula.clauses.len()],
            learnt: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            activity: vec![0; variables],
            conflicts: 0,
            is_met: vec![false; variables],
        };
        let units = formula.clauses.iter().filter(|clause| clause.len() == 1).flatten();
        for &literal in units.chain(assumptions) {
            this.imply(literal, Reason::Decision).ok()?;
        }
        this.propagate().ok()?;
        this.fixed = this.trail.len();
        (!this.open.contains(&0)).then_some(this)
    }

    pub fn is_free(&self, variable: usize) -> bool {
        !(self.is_true[2 * variable] | self.is_true[2 * variable + 1])
    }

    fn is_false(&self, literal: Literal) -> bool {
        self.is_true[literal.index() ^ 1]
    }

    /// The number of assigned variables, to which [`Assignment::undo`] can return.
    pub fn assigned(&self) -> usize {
        self.trail.len()
    }

    /// Makes a free `literal` true, and all that follows by unit propagation. False on a conflict.
    pub fn decide(&mut self, literal: Literal) -> bool {
        let start = self.trail.len();
        let result = self.imply(literal, Reason::Decision).and_then(|()| self.propagate());
        result.map_err(|conflict| self.learn(conflict, start)).is_ok()
    }

    pub fn undo(&mut self, assigned: usize) {
        let uses = &self.formula.uses;
        for (literal, _) in &self.trail[assigned..self.propagated] {
            uses[literal.index()].iter().for_each(|&c| self.satisfied[c as usize] -= 1);
            uses[literal.index() ^ 1].iter().for_each(|&c| self.open[c as usize] += 1);
        }
        self.trail.drain(assigned..).for_each(|(literal, _)| self.is_true[literal.index()] = false);
        self.propagated = assigned;
    }

    /// A conflict is a false literal, and the clause that would make it true.
    fn imply(&mut self, literal: Literal, reason: Reason) -> Result<(), (Literal, Reason)> {
        if self.is_false(literal) {
            return Err((literal, reason));
        } else if !std::mem::replace(&mut self.is_true[literal.index()], true) {
            self.places[literal.variable()] = self.trail.len() as u32;
            self.trail.push((literal, reason));
        }
        Ok(())
    }

    fn propagate(&mut self) -> Result<(), (Literal, Reason)> {
        let formula = self.formula;
        while let Some(&(literal, _)) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let shortened = &formula.uses[(!literal).index()];
            formula.uses[literal.index()].iter().for_each(|&c| self.satisfied[c as usize] += 1);
            shortened.iter().for_each(|&c| self.open[c as usize] -= 1);
            for &other in &formula.implied[literal.index()] {
                self.imply(other, Reason::Binary(!literal))?;
            }
            for &id in shortened {
                if self.open[id as usize] <= 1 && self.satisfied[id as usize] == 0 {
                    let last = formula.clauses[id as usize].iter().find(|&&it| !self.is_false(it));
                    self.imply(last.copied().unwrap_or(!literal), Reason::Given(id))?;
                }
            }
            self.propagate_learnt(!literal)?;
        }
        Ok(())
    }

    fn propagate_learnt(&mut self, falsified: Literal) -> Result<(), (Literal, Reason)> {
        let mut at = 0;
        while let Some(&(id, blocker)) = self.watches[falsified.index()].get(at) {
            if !self.is_true[blocker.index()] {
                let clause = &mut self.learnt[id as usize];
                if clause[0] == falsified {
                    clause.swap(0, 1);
                }
                let other = clause[0];
                if let Some(new) = (2..clause.len()).find(|&i| !self.is_true[clause[i].index() ^ 1])
                {
                    clause.swap(1, new);
                    self.watches[clause[1].index()].push((id, other));
                    self.watches[falsified.index()].swap_remove(at);
                    continue;
                }
                self.imply(other, Reason::Learnt(id))?;
            }
            at += 1;
        }
        Ok(())
    }

    /// Resolves the conflict back to the first unique implication point after the decision at `start`.
    fn learn(&mut self, (literal, mut reason): (Literal, Reason), start: usize) {
        let (mut met, mut pending, mut place) = (Vec::new(), 0, self.trail.len());
        let mut extra = Some(literal);
        loop {
            let antecedents = match &reason {
                Reason::Decision => &[][..],
                Reason::Binary(other) => std::slice::from_ref(other),
                Reason::Given(id) => &self.formula.clauses[*id as usize],
                Reason::Learnt(id) => &self.learnt[*id as usize],
            };
            for literal in antecedents.iter().copied().chain(extra.take()) {
                let (variable, at) = (literal.variable(), self.places[literal.variable()] as usize);
                if at >= self.fixed && !std::mem::replace(&mut self.is_met[variable], true) {
                    self.activity[variable] += 1;
                    pending += usize::from(at >= start);
                    met.push(literal);
                }
            }
            if pending <= 1 {
                break;
            }
            let is_met = |(literal, _): &(Literal, Reason)| self.is_met[literal.variable()];
            place = self.trail[..place].iter().rposition(is_met).expect("one is pending");
            (reason, pending) = (self.trail[place].1, pending - 1);
        }
        met.iter().for_each(|literal| self.is_met[literal.variable()] = false);
        // The literals from `place` on have been resolved away.
        met.retain(|literal| (self.places[literal.variable()] as usize) < place);
        met.sort_unstable_by_key(|literal| std::cmp::Reverse(self.places[literal.variable()]));
        self.conflicts = self.conflicts.wrapping_add(1);
        if self.conflicts.is_multiple_of(DECAY_INTERVAL) {
            self.activity.iter_mut().for_each(|activity| *activity /= 2);
        }
        if self.learnt.len() >= MAX_LEARNT_CLAUSES {
            self.forget();
        }
        if (2..=MAX_LEARNT_LENGTH).contains(&met.len()) {
            self.watch(met);
        }
    }

    /// Adds a learnt clause, and returns its index.
    fn watch(&mut self, clause: Vec<Literal>) -> u32 {
        let id = self.learnt.len() as u32;
        self.watches[clause[0].index()].push((id, clause[1]));
        self.watches[clause[1].index()].push((id, clause[0]));
        self.learnt.push(clause);
        id
    }

    fn forget(&mut self) {
        let mut old = std::mem::take(&mut self.learnt);
        self.watches.iter_mut().for_each(Vec::clear);
        for place in 0..self.trail.len() {
            if let Reason::Learnt(id) = self.trail[place].1 {
                let clause = std::mem::take(&mut old[id as usize]);
                self.trail[place].1 = Reason::Learnt(self.watch(clause));
            }
        }
    }
}
