//! The symbolic engine: sets of states as decision diagrams, so its counts may be of any size.

mod bdd;
mod count;
mod encoding;
mod order;
mod saturate;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::question::{Backend, Counts, Goal, Query, Run, TraceAutomaton, Variant};
use crate::model::condition::Condition;
use crate::model::guarded::GuardedSystem;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State};
use bdd::Bdd;
use count::ModelCounter;
use encoding::Encoding;
use saturate::Closure;

pub(super) struct Symbolic<'a> {
    encoding: Encoding<'a>,
    /// Closure under the hidden actions.
    hidden: Closure,
    /// Closure under all actions.
    any: Closure,
    /// For each start, the traces and the initial states of each variant.
    variants: FxHashMap<usize, Vec<(Automaton, Bdd)>>,
}

impl<'a> Symbolic<'a> {
    pub fn new(system: &'a GuardedSystem, budget: &Budget) -> Limited<Self> {
        let encoding = Encoding::new(system, budget)?;
        let Encoding { manager, forward, .. } = &encoding;
        let (hidden, any) = (forward.hidden_closure(manager), forward.closure(manager));
        Ok(Self { encoding, hidden, any, variants: FxHashMap::default() })
    }

    fn within(&mut self, budget: &Budget) -> Limited<()> {
        self.encoding.manager.budget.replace(budget.clone());
        self.encoding.manager.check()
    }

    /// The number of states that a start could have as initial states.
    pub fn legal_states(&mut self, budget: &Budget) -> Limited<BigUint> {
        self.within(budget)?;
        self.size(&self.encoding.legal)
    }

    fn size(&self, set: &Bdd) -> Limited<BigUint> {
        Ok(ModelCounter::new(&self.encoding.manager, set)?.size())
    }

    fn reachable(&mut self, start: usize) -> Limited<Bdd> {
        self.any.of(&self.encoding.manager, &self.encoding.initial(start)?)
    }

    /// The subset construction: the states that each trace can reach from `from`, as far as `orders`
    /// follows it, with the node of `orders` that it leads to.
    fn subsets(
        &mut self,
        from: &Bdd,
        orders: &TraceAutomaton,
    ) -> Limited<(Automaton, Vec<(Bdd, u32)>)> {
        let (Encoding { manager, forward, .. }, hidden) = (&self.encoding, &mut self.hidden);
        Automaton::unfold([(hidden.of(manager, from)?, 0)], |(set, node)| {
            let mut arcs = Vec::new();
            for &(label, next) in orders.automaton.arcs(*node) {
                let entered = forward.image(manager, label, set)?;
                if entered != manager.none {
                    arcs.push((label, (hidden.of(manager, &entered)?, next)));
                }
            }
            Ok(arcs)
        })
    }

    /// For each trace, the reachable states that allow it. Equal sets are listed once.
    fn allowing_sets(&mut self, start: usize) -> Limited<Vec<Bdd>> {
        let reachable = self.reachable(start)?;
        let Encoding { manager, backward, system, .. } = &self.encoding;
        let mut hidden = backward.hidden_closure(manager);
        let (_, sets) = Automaton::unfold([reachable.clone()], |set| {
            let mut arcs = Vec::new();
            for label in 0..system.labels.len() as u32 {
                let before = manager.and(&backward.image(manager, label, set)?, &reachable)?;
                arcs.push((label, manager.and(&hidden.of(manager, &before)?, &reachable)?));
            }
            Ok::<_, Stop>(arcs)
        })?;
        Ok(sets)
    }

    /// Splits the initial states by the traces that they allow.
    fn classify(&mut self, start: usize, budget: &Budget) -> Limited<&[(Automaton, Bdd)]> {
        if !self.variants.contains_key(&start) {
            let mut classes = vec![self.encoding.initial(start)?];
            let is_single = self.size(&classes[0])? == 1_u8.into();
            for allowing in if is_single { Vec::new() } else { self.allowing_sets(start)? } {
                let manager = &self.encoding.manager;
                let halves = classes.iter().flat_map(|class| {
                    [manager.and(class, &allowing), manager.minus(class, &allowing)]
                });
                classes = halves.collect::<Limited<_>>()?;
                classes.retain(|class| *class != manager.none);
            }
            let any = TraceAutomaton::beginning(&[], self.encoding.system.labels.len());
            let mut variants = Vec::new();
            for class in classes {
                variants.push((self.subsets(&class, &any)?.0.canonical(budget)?, class));
            }
            self.variants.insert(start, variants);
        }
        Ok(&self.variants[&start])
    }

    /// The reachable states that are in `goal`.
    fn goal(&mut self, start: usize, goal: &Goal) -> Limited<Bdd> {
        let reachable = self.reachable(start)?;
        let Encoding { manager, backward, .. } = &self.encoding;
        let (Goal::Meets(condition)
        | Goal::CutOffFrom(condition)
        | Goal::WithoutRun { among: condition, .. }) = goal;
        let meets = manager.and(&reachable, &self.encoding.condition(condition)?)?;
        match goal {
            Goal::Meets(_) => Ok(meets),
            Goal::CutOffFrom(_) => {
                manager.minus(&reachable, &backward.closure(manager).of(manager, &meets)?)
            }
            Goal::WithoutRun { query, .. } => {
                let able = self.with_run(start, query)?;
                self.encoding.manager.minus(&meets, &able)
            }
        }
    }

    /// A set that holds a reachable state exactly if `query` has a run from it.
    fn with_run(&mut self, start: usize, query: &Query) -> Limited<Bdd> {
        let goal = self.goal(start, &query.goal)?;
        let Encoding { manager, backward, .. } = &self.encoding;
        let TraceAutomaton { automaton, accepting } = &query.orders;
        let mut hidden = backward.hidden_closure(manager);
        // For each node of the orders, the states that have a run from there.
        let at_first = |&accepts: &bool| {
            if accepts { hidden.of(manager, &goal) } else { Ok(manager.none.clone()) }
        };
        let mut able = accepting.iter().map(at_first).collect::<Limited<Vec<Bdd>>>()?;
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for (node, arcs) in automaton.0.iter().enumerate().rev() {
                for &(label, next) in arcs {
                    let before = backward.image(manager, label, &able[next as usize])?;
                    let grown = manager.or(&able[node], &hidden.of(manager, &before)?)?;
                    grew |= std::mem::replace(&mut able[node], grown) != able[node];
                }
            }
        }
        Ok(able.swap_remove(0))
    }

    /// Appends hidden actions that lead from a state of `from` to one of `to`, the last first, and
    /// returns the bits of the state that they begin in. `to` must meet the closure of `from`.
    fn hidden_path(&self, from: &Bdd, to: &Bdd, moves: &mut Vec<Move>) -> Limited<Vec<bool>> {
        let Encoding { manager, forward, .. } = &self.encoding;
        let lost = || Stop::bug("a set of states lacks a path that its closure has");
        // Each ring is what had been reached before its event added to it.
        let (mut rings, mut reached) = (Vec::new(), from.clone());
        let (mut events, mut idle) = (forward.hidden.iter().cycle(), 0);
        let mut found = manager.member(&manager.and(&reached, to)?);
        let mut bits = loop {
            if let Some(bits) = found {
                break bits;
            }
            let event = events.next().filter(|_| idle < forward.hidden.len()).ok_or_else(lost)?;
            let image = event.image(manager, &reached)?;
            let grown = manager.or(&reached, &image)?;
            idle = if grown == reached { idle + 1 } else { 0 };
            if idle == 0 {
                found = manager.member(&manager.and(&image, to)?);
                rings.push((std::mem::replace(&mut reached, grown), event));
            }
        };
        for (ring, event) in rings.iter().rev() {
            if !manager.contains(ring, &bits) {
                bits = self.encoding.predecessor(event, ring, &bits)?.ok_or_else(lost)?;
                moves.push(event.action);
            }
        }
        Ok(bits)
    }

    /// An action with `label` that leads from a state of `from` to `after`, and that state's bits.
    fn labelled_step(&self, from: &Bdd, label: u32, after: &[bool]) -> Limited<(Move, Vec<bool>)> {
        for event in &self.encoding.forward.of_label[label as usize] {
            if let Some(before) = self.encoding.predecessor(event, from, after)? {
                return Ok((event.action, before));
            }
        }
        Err(Stop::bug("a state of an image has no predecessor"))
    }
}

impl Backend for Symbolic<'_> {
    fn counts(&mut self, start: usize, budget: &Budget) -> Limited<Counts> {
        self.within(budget)?;
        let initial_states = Some(self.size(&self.encoding.initial(start)?)?);
        let reachable = self.reachable(start)?;
        let counter = ModelCounter::new(&self.encoding.manager, &reachable)?;
        let guards: Vec<&Bdd> = self.encoding.forward.all().map(|event| &event.guard).collect();
        Ok(Counts {
            initial_states,
            states: Some(counter.size()),
            transitions: Some(counter.size_within_each(&guards)?),
        })
    }

    fn variants(&mut self, start: usize, budget: &Budget) -> Limited<(Vec<Variant>, Counts)> {
        let counts = self.counts(start, budget)?;
        let classes = self.classify(start, budget)?.to_vec().into_iter();
        let variants = classes.filter_map(|(orders, class)| {
            let example = self.encoding.state(&self.encoding.manager.member(&class)?);
            Some(Variant { orders, example })
        });
        Ok((variants.collect(), counts))
    }

    fn run(
        &mut self,
        start: usize,
        from: Option<&Variant>,
        query: &Query,
        budget: &Budget,
    ) -> Limited<Option<Run>> {
        self.within(budget)?;
        let mut initial = self.encoding.initial(start)?;
        if let Some(variant) = from {
            let mut classes = self.classify(start, budget)?.iter();
            let class = classes.find(|(orders, _)| *orders == variant.orders);
            initial =
                class.ok_or_else(|| Stop::bug("two engines found different variants"))?.1.clone();
        }
        let goal = self.goal(start, &query.goal)?;
        if goal == self.encoding.manager.none {
            return Ok(None);
        }
        let (automaton, nodes) = self.subsets(&initial, &query.orders)?;
        let Encoding { manager, forward, .. } = &self.encoding;
        let ends = |(set, node): &(Bdd, u32)| {
            Ok(query.orders.accepting[*node as usize] && manager.and(set, &goal)? != manager.none)
        };
        let found = TraceAutomaton {
            automaton,
            accepting: nodes.iter().map(ends).collect::<Limited<_>>()?,
        };
        let Some(order) = found.shortest(budget)? else { return Ok(None) };
        // The states from which each label of the order is taken.
        let (mut sources, mut node) = (Vec::new(), 0);
        for &label in &order {
            sources.push(&nodes[node as usize].0);
            node = found.automaton.next(node, label).expect("the order is one of the automaton's");
        }
        let (mut moves, mut to) = (Vec::new(), goal);
        for (&label, source) in order.iter().zip(sources).rev() {
            let entered =
                self.hidden_path(&forward.image(manager, label, source)?, &to, &mut moves)?;
            let (action, before) = self.labelled_step(source, label, &entered)?;
            moves.push(action);
            to = manager.cube(before.into_iter().enumerate())?;
        }
        let initial = self.encoding.state(&self.hidden_path(&initial, &to, &mut moves)?);
        moves.reverse();
        Ok(Some(Run { initial, moves, shortest: false }))
    }

    fn miss(
        &mut self,
        start: usize,
        query: &Query,
        reaching: Option<&Condition>,
        budget: &Budget,
    ) -> Limited<Option<State>> {
        self.within(budget)?;
        let (mut initial, able) = (self.encoding.initial(start)?, self.with_run(start, query)?);
        if let Some(condition) = reaching {
            let cut_off = self.goal(start, &Goal::CutOffFrom(condition.clone()))?;
            initial = self.encoding.manager.minus(&initial, &cut_off)?;
        }
        let manager = &self.encoding.manager;
        let missing = manager.member(&manager.minus(&initial, &able)?);
        Ok(missing.map(|bits| self.encoding.state(&bits)))
    }

    fn made(&mut self, start: usize, moves: &[Move], budget: &Budget) -> Limited<Vec<Move>> {
        self.within(budget)?;
        let (reachable, manager) = (self.reachable(start)?, &self.encoding.manager);
        let mut made = Vec::new();
        for event in self.encoding.forward.all().filter(|event| moves.contains(&event.action)) {
            if manager.and(&reachable, &event.guard)? != manager.none {
                made.push(event.action);
            }
        }
        Ok(moves.iter().copied().filter(|action| made.contains(action)).collect())
    }
}
