//! The runs that a claim with `assume`, `from` and `while` is about, as a system of its own.
//!
//! `assume` removes states. `from` adds a variable, the *phase*, in a word of its own after the
//! game's state. It is 0 at first, and a hidden move, the *marker*, may set it to 1 in any state
//! that meets `from`. `while` removes states of phase 1. So the states of phase 1 are those that
//! the claim is about, and an engine needs to know nothing of these keys.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::condition::{Condition, Proposition};
use super::guarded::{Action, GuardedSystem, Update, Variable, VariableId};
use super::moves::{Move, Successors, TransitionSystem, Visitor};

#[derive(Clone, Debug, Default)]
pub(crate) struct Restriction {
    pub assume: Option<Condition>,
    pub from: Option<Condition>,
    /// The claim's `while`. Without `from`, it applies from the initial states on.
    pub within: Option<Condition>,
}

impl Restriction {
    pub fn is_empty(&self) -> bool {
        self.assume.is_none() && self.from.is_none() && self.within.is_none()
    }

    /// These keys for a game in which they speak only of the states that meet `observed`.
    pub fn observed_in(&self, observed: &Condition) -> Self {
        let seen = |it: &Condition| Condition::all(vec![observed.clone(), it.clone()]);
        let kept = |it: &Condition| seen(&it.clone().negated()).negated();
        Self {
            assume: self.assume.as_ref().map(kept),
            from: self.from.as_ref().map(seen),
            within: self.within.as_ref().map(kept),
        }
    }

    /// What every state of a run meets, whatever its phase.
    pub fn invariant(&self) -> Condition {
        let within = self.within.iter().filter(|_| self.from.is_none());
        Condition::all(self.assume.iter().chain(within).cloned().collect())
    }
}

pub(crate) struct RestrictedSystem<'a> {
    game: &'a dyn TransitionSystem,
    pub restriction: &'a Restriction,
    /// The move that begins phase 1. It is none of the game's.
    pub marker: Move,
    phase: VariableId,
    guarded: Option<GuardedSystem>,
}

impl<'a> RestrictedSystem<'a> {
    pub fn new(game: &'a dyn TransitionSystem, restriction: &'a Restriction) -> Self {
        let (marker, phase) = match game.guarded_system() {
            Some(system) => (system.actions.len() as Move, system.variables.len() as u32),
            None => (Move::MAX, u32::MAX),
        };
        let mut this = Self { game, restriction, marker, phase: VariableId(phase), guarded: None };
        this.guarded = game.guarded_system().map(|system| this.restricted(system.clone()));
        this
    }

    /// That the marker has been made.
    pub fn is_marked(&self) -> Proposition {
        self.phase.proposition(1)
    }

    /// Each conjunct is an invariant of its own, which keeps the components of the system small.
    fn restricted(&self, mut system: GuardedSystem) -> GuardedSystem {
        system.invariants.extend(self.restriction.invariant().conjuncts().into_iter().cloned());
        let Some(from) = &self.restriction.from else { return system };
        let offset = 64 * self.game.words() as u32;
        system.variables.push(Variable { values: 2, offset, initial: Some(0) });
        let unmarked = || self.phase.is(1).negated();
        system.actions.push(Action {
            guard: Condition::all(vec![unmarked(), from.clone()]),
            assignments: vec![(self.phase, Update::Set(1))],
            label: None,
        });
        for conjunct in self.restriction.within.iter().flat_map(Condition::conjuncts) {
            system.invariants.push(Condition::any(vec![unmarked(), conjunct.clone()]));
        }
        system
    }

    fn meets(&self, state: &[u64], condition: &Option<Condition>) -> bool {
        condition.as_ref().is_none_or(|it| it.holds(&|atom| self.game.is_true(state, atom)))
    }

    /// Whether the game's `state` is kept, in phase 1 if `is_marked`.
    fn allows(&self, state: &[u64], is_marked: bool) -> bool {
        let Restriction { assume, from, within } = self.restriction;
        self.meets(state, assume) && (from.is_some() && !is_marked || self.meets(state, within))
    }
}

impl TransitionSystem for RestrictedSystem<'_> {
    fn words(&self) -> usize {
        self.game.words() + usize::from(self.restriction.from.is_some())
    }

    fn initial_states(&self, start: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        let mut extended = vec![0; self.words()];
        self.game.initial_states(start, &mut |state| {
            let Some(state) = state.filter(|state| self.allows(state, false)) else {
                return visit(None);
            };
            extended[..state.len()].copy_from_slice(state);
            visit(Some(&extended))
        })
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        thread_local! {
            static SCRATCH: Cell<Successors> = Cell::default();
        }
        let (own, phase) = state.split_at(self.game.words());
        let (is_marked, mut unrestricted) = (phase == [1], SCRATCH.take());
        unrestricted.clear();
        self.game.moves(own, &mut unrestricted);
        for (action, next) in unrestricted.iter() {
            if self.allows(next, is_marked) {
                out.push(action, state)[..own.len()].copy_from_slice(next);
            }
        }
        SCRATCH.set(unrestricted);
        if phase == [0] && self.meets(own, &self.restriction.from) && self.allows(own, true) {
            out.push(self.marker, state)[own.len()] = 1;
        }
    }

    fn label(&self, action: Move) -> Option<usize> {
        if action == self.marker { None } else { self.game.label(action) }
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        let (own, phase) = state.split_at(self.game.words());
        if proposition == self.is_marked() {
            phase == [1]
        } else {
            self.game.is_true(own, proposition)
        }
    }

    fn is_graded(&self) -> bool {
        self.game.is_graded()
    }

    fn guarded_system(&self) -> Option<&GuardedSystem> {
        self.guarded.as_ref()
    }
}
