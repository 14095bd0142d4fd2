//! Obtains certificates, from the engines or from a file, and has `check` turn them into facts.
//!
//! The `certify` of each kind of claim decides it anew from such facts alone. The claim says what
//! each certificate must show, and the certificate never does, so it cannot prove anything else. The
//! same code runs for `--certify` and for `explore verify`.

use std::collections::BTreeMap;
use std::rc::Rc;

use num_bigint::BigUint;

use crate::check::automaton::Traces;
use crate::check::graph::{Graph, System};
use crate::check::merge;
use crate::check::solutions::{Listing, Rows};
use crate::engines::certificate;
use crate::model::certificate::{Certificates, States};
use crate::model::guarded::GuardedSystem;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::MoveGame;

/// Up to this many states are listed before merges are tried.
const FEW_STATES: u64 = 30_000;
/// The longest list of states, unless the user has set a limit.
const MOST_STATES: u64 = 2_000_000;

/// Whether a verdict is certified, and else why not. [`Stop::Capacity`] names what has no
/// certificate.
pub(crate) type Certified = Limited<()>;

/// Where certificates come from, and whether they stay after they have been checked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Engines { keep: bool },
    File,
}

/// Facts by their names. One that was too large has the size of the trial that it exceeded.
pub(super) type Cache<T> = BTreeMap<String, Result<Rc<T>, u64>>;

pub(crate) struct Certifier<'a> {
    pub certificates: Certificates,
    origin: Origin,
    pub(super) budget: &'a Budget,
    /// The name of the claim at hand. It begins the name of each certificate that no other shares.
    pub(crate) claim: String,
    /// The most states that the certificate at hand may list.
    trial: u64,
    graphs: Cache<Graph>,
    traces: Cache<Traces>,
    merged: Cache<(Traces, BigUint)>,
    rows: Cache<Rows>,
}

impl<'a> Certifier<'a> {
    pub fn new(origin: Origin, certificates: Certificates, budget: &'a Budget) -> Self {
        Self {
            certificates,
            origin,
            budget,
            claim: String::new(),
            trial: budget.max_states().unwrap_or(MOST_STATES),
            graphs: Cache::new(),
            traces: Cache::new(),
            merged: Cache::new(),
            rows: Cache::new(),
        }
    }

    pub(super) fn trial(&self) -> Budget {
        self.budget.trial(self.trial)
    }

    /// The unchecked certificate of this kind and name. Only `produce` ever searches.
    pub(super) fn obtain<T: Clone>(
        &mut self,
        kind: fn(&mut Certificates) -> &mut BTreeMap<String, T>,
        name: &str,
        produce: impl FnOnce(&Budget) -> Limited<T>,
    ) -> Limited<T> {
        let (trial, saved) = (self.trial(), kind(&mut self.certificates));
        let Origin::Engines { keep } = self.origin else {
            return saved.get(name).cloned().ok_or(Stop::Capacity("a part of it"));
        };
        let certificate = produce(&trial)?;
        saved.extend(keep.then(|| (name.to_owned(), certificate.clone())));
        Ok(certificate)
    }

    fn cached<T>(
        &mut self,
        cache: fn(&mut Self) -> &mut Cache<T>,
        name: &str,
        establish: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<Rc<T>> {
        let trial = self.trial;
        let fact = match cache(self).get(name) {
            Some(Ok(fact)) => return Ok(Rc::clone(fact)),
            Some(&Err(exceeded)) if trial <= exceeded => Err(exceeded),
            _ => match establish(self) {
                Err(Stop::Capacity(_)) => Err(trial),
                fact => Ok(Rc::new(fact?)),
            },
        };
        cache(self).insert(name.to_owned(), fact.clone());
        fact.map_err(|_| Stop::Capacity("so many states"))
    }

    /// Tries a list of states and then merges. A game that is built from parts usually merges well,
    /// so it gets only a short list before that.
    pub(super) fn listed_or_merged<T>(
        &mut self,
        game: &dyn MoveGame,
        listed: impl Fn(&mut Self) -> Limited<T>,
        merged: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        let (most, has_parts) =
            (self.trial, game.guarded_system().is_some_and(|it| !it.parts.is_empty()));
        // The user's limit is final, so the first trial has to end short of it.
        let below_limit = self.budget.max_states().map_or(most, |limit| limit.saturating_sub(1));
        self.trial = below_limit.min(if has_parts { FEW_STATES } else { most });
        let answer = listed(self);
        self.trial = most;
        or_else(or_else(answer, || merged(self)), || listed(self))
    }

    /// The graph of a system, whose states `produce` lists.
    pub(super) fn graph<'s>(
        &mut self,
        name: &str,
        system: impl FnOnce(&Budget) -> Limited<System<'s>>,
        produce: impl FnOnce(&System<'_>, &Budget) -> Limited<States>,
    ) -> Limited<Rc<Graph>> {
        self.cached(
            |it| &mut it.graphs,
            name,
            |this| {
                let system = system(&this.trial())?;
                let states =
                    this.obtain(|it| &mut it.states, name, |trial| produce(&system, trial))?;
                Graph::check(&system, states, this.budget)
            },
        )
    }

    /// For each state, whether a `target` can be reached from it.
    pub(super) fn reaching(
        &mut self,
        name: &str,
        graph: &Graph,
        target: &[bool],
        only_hidden: bool,
    ) -> Limited<Vec<bool>> {
        let produce = |trial: &Budget| certificate::distances(graph, target, only_hidden, trial);
        graph.reaching(target, only_hidden, &self.obtain(|it| &mut it.distances, name, produce)?)
    }

    /// `name` is that of the graph.
    pub(super) fn traces(&mut self, name: &str, graph: &Graph) -> Limited<Rc<Traces>> {
        self.cached(|it| &mut it.traces, name, |this| this.check_subsets(name, graph))
    }

    fn check_subsets(&mut self, name: &str, graph: &Graph) -> Limited<Traces> {
        let subsets =
            self.obtain(|it| &mut it.subsets, name, |trial| certificate::subsets(graph, trial))?;
        Traces::check(graph, &subsets, self.budget)
    }

    /// The traces of a system that nothing else is asked of, so that its graph need not stay.
    pub(super) fn traces_of(&mut self, name: &str, system: &System<'_>) -> Limited<Traces> {
        let states = self.obtain(
            |it| &mut it.states,
            name,
            |trial| certificate::plain_states(system, trial),
        )?;
        self.check_subsets(name, &Graph::check(system, states, self.budget)?)
    }

    /// The traces of a start and the number of its initial states, merge by merge.
    pub(super) fn merged(
        &mut self,
        name: &str,
        system: &GuardedSystem,
        start: usize,
    ) -> Limited<Rc<(Traces, BigUint)>> {
        self.cached(
            |it| &mut it.merged,
            name,
            |this| {
                let plan = this.obtain(
                    |it| &mut it.plans,
                    name,
                    |trial| certificate::plan(system, trial),
                )?;
                let trial = this.trial();
                let mut traces_of = |cluster: usize, part: &System<'_>| {
                    this.traces_of(&format!("{name}, cluster {cluster}"), part)
                };
                merge::check(system, start, &plan, &mut traces_of, &trial)
            },
        )
    }

    /// The number of initial states of a system, for which its actions do not matter.
    pub(super) fn count_initial(
        &mut self,
        name: &str,
        mut system: GuardedSystem,
        start: usize,
    ) -> Limited<BigUint> {
        system.actions.clear();
        Ok(self.merged(name, &system, start)?.1.clone())
    }

    pub(super) fn solutions<'p>(
        &mut self,
        name: &str,
        listing: impl FnOnce() -> Limited<Listing<'p>>,
    ) -> Limited<Rc<Rows>> {
        self.cached(
            |it| &mut it.rows,
            name,
            |this| {
                let listing = listing()?;
                let produce = |trial: &Budget| certificate::solutions(listing.clone(), trial);
                let solutions = this.obtain(|it| &mut it.solutions, name, produce)?;
                listing.check(&solutions, this.budget)
            },
        )
    }
}

/// `answer`, unless it has no certificate.
pub(super) fn or_else<T>(answer: Limited<T>, other: impl FnOnce() -> Limited<T>) -> Limited<T> {
    if matches!(answer, Err(Stop::Capacity(_))) { other() } else { answer }
}

/// Whether all `cases` hold. One that fails decides, even if another has no certificate.
pub(super) fn all(cases: impl Iterator<Item = Limited<bool>>) -> Limited<bool> {
    let mut answer = Ok(true);
    for case in cases {
        match case {
            Ok(true) => {}
            Err(Stop::Capacity(_)) => answer = case,
            _ => return case,
        }
    }
    answer
}
