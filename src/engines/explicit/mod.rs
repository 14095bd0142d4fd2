//! The explicit engine: it visits every state, and stores whole states, never fingerprints.
//!
//! Any game is counted by the breadth-first `search`, which also builds the `graph` of all states
//! in which `witness` finds the shortest runs. A constraint graph is counted by the bit-sliced
//! `frontier` search instead, which moves up to 64 states at a time and forgets the rounds that it
//! has passed. If its edges move once, `determinise` gets its port orders from the same pass. Any
//! other guarded system that proves large is counted by the `encoded` search, and a game whose states
//! are small numbers in a `bitmap`.

pub(crate) mod bitmap;
mod buffer;
mod cpu;
mod determinise;
mod encoded;
mod fit;
mod frontier;
mod graph;
mod incremental;
mod kernel;
mod lanes;
mod records;
pub(crate) mod search;
mod store;
mod witness;

use std::ops::ControlFlow;
use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::automaton::Automaton;
use super::external::{ExternalSearch, OneStatePerRecord, RecordSpace};
use super::initial;
use super::question::{Backend, Counts, Query, Run, Variant};
use crate::model::condition::Condition;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State, TransitionSystem};
use crate::model::numbering::Numbering;
use encoded::EncodedSearch;
use frontier::Counters;
pub(crate) use graph::{Arc, Arcs, StateGraph};
use kernel::Kernel;
pub(crate) use store::StateStore;
use witness::Witnesses;

/// The encoded search pays for a derivation, and for whole batches in each round. It takes over from
/// the plain search beyond this many states in one round, or in all.
const WORTH_ENCODING_ROUND: usize = 1_000;
const WORTH_ENCODING: u64 = 100_000;

/// A constraint graph with more edges is *wide*. The kernel pays for every vertex in every round, and
/// generates all successors of a round before it counts them. So a wide graph is first searched one
/// state at a time, up to [`WIDE_TRIAL_WORDS`] or two states for each edge. In tests the bounds are
/// low, so that small graphs take both paths.
const WIDE_EDGES: usize = if cfg!(test) { 12 } else { 512 };
const WIDE_TRIAL_WORDS: usize = if cfg!(test) { 200 } else { 1 << 21 };

pub(super) struct Explicit<'a> {
    game: &'a dyn TransitionSystem,
    /// The game as a constraint graph, if it fits the bit-sliced kernel.
    fitted: Option<Rc<ConstraintGraph>>,
    /// The same graph, if it is wide.
    wide: Option<Rc<ConstraintGraph>>,
    /// If it is set, it finds the counts and the port orders.
    pub external: Option<&'a ExternalSearch>,
    starts: FxHashMap<usize, StartCache>,
    /// Graphs are large, so only the latest start's is kept.
    graph: Option<(usize, Witnesses<'a>)>,
}

#[derive(Default)]
struct StartCache {
    /// The initial states, end to end.
    initial: Vec<u64>,
    /// The numbers of states and of transitions.
    size: Option<(u64, u64)>,
    /// For a wide graph, whether its states were few enough to be searched one at a time.
    has_few_states: Option<bool>,
    /// The port orders of each variant, and the variant of each initial state.
    variants: Option<(Vec<Automaton>, Vec<u32>)>,
}

impl<'a> Explicit<'a> {
    pub fn new(game: &'a dyn TransitionSystem) -> Self {
        let fitted = game.guarded_system().and_then(fit::constraint_graph).map(Rc::new);
        let wide = fitted.clone().filter(|graph| graph.edges.len() > WIDE_EDGES);
        Self { game, fitted, wide, external: None, starts: FxHashMap::default(), graph: None }
    }

    /// Whether the search that counts the states finds the variants too, at little extra cost.
    pub fn counts_find_variants(&self) -> bool {
        self.fitted.as_ref().is_some_and(|graph| graph.bounded)
    }

    /// Whether states are counted many at a time, without being stored.
    pub fn is_bit_sliced(&self) -> bool {
        self.fitted.is_some()
    }

    /// Lists the initial states, unless that has been done.
    pub fn prepare(&mut self, start: usize, budget: &Budget) -> Limited<()> {
        if !self.starts.contains_key(&start) {
            let initial = initial::all(self.game, start, budget)?;
            self.starts.insert(start, StartCache { initial, ..StartCache::default() });
        }
        Ok(())
    }

    fn cache(&mut self, start: usize, budget: &Budget) -> Limited<&mut StartCache> {
        self.prepare(start, budget)?;
        Ok(self.starts.entry(start).or_default())
    }

    /// The counts, if they have been made.
    pub fn counted(&self, start: usize) -> Option<Counts> {
        let (states, transitions) = self.starts.get(&start)?.size?;
        Some(Counts {
            initial_states: Some(self.initial_count(start).into()),
            states: Some(states.into()),
            transitions: Some(transitions.into()),
        })
    }

    fn initial_count(&self, start: usize) -> usize {
        self.starts[&start].initial.len() / self.game.words()
    }

    fn witnesses(&mut self, start: usize, budget: &Budget) -> Limited<&mut Witnesses<'a>> {
        let game = self.game;
        let witnesses = match self.graph.take().filter(|(kept, _)| *kept == start) {
            Some((_, witnesses)) => witnesses,
            None => {
                let wide = self.wide.clone();
                let cache = self.cache(start, budget)?;
                let graph = match wide {
                    Some(wide) => incremental::state_graph(&wide, &cache.initial, budget)?,
                    None => StateGraph::build(game, &cache.initial, budget)?,
                };
                let size = (graph.len() as u64, graph.arcs.count() as u64);
                assert_eq!(
                    *cache.size.get_or_insert(size),
                    size,
                    "the count and the graph disagree"
                );
                Witnesses::new(game, graph)
            }
        };
        Ok(&mut self.graph.insert((start, witnesses)).1)
    }

    /// The graph of all states, and the number of initial states, which are its first.
    pub fn state_graph(&mut self, start: usize, budget: &Budget) -> Limited<(&StateGraph, usize)> {
        self.prepare(start, budget)?;
        let initial = self.initial_count(start);
        Ok((&self.witnesses(start, budget)?.graph, initial))
    }

    /// The constraint graph, unless the graph of its states answers sooner than the kernel.
    fn for_kernel(
        &mut self,
        start: usize,
        budget: &Budget,
    ) -> Limited<Option<Rc<ConstraintGraph>>> {
        let fitted = self.fitted.clone();
        let Some(wide) = self.wide.clone().filter(|_| self.external.is_none()) else {
            return Ok(fitted);
        };
        let trial = (WIDE_TRIAL_WORDS / wide.words()).max(2 * wide.edges.len());
        let has_few_states = match self.cache(start, budget)?.has_few_states {
            Some(known) => known,
            None => match self.witnesses(start, &budget.trial(trial as u64)) {
                Err(Stop::Capacity(_)) => false,
                built => built.map(|_| true)?,
            },
        };
        self.cache(start, budget)?.has_few_states = Some(has_few_states);
        Ok(fitted.filter(|_| !has_few_states))
    }

    fn classify(&mut self, start: usize, budget: &Budget) -> Limited<&(Vec<Automaton>, Vec<u32>)> {
        let (game, external) = (self.game, self.external);
        let fitted = self.for_kernel(start, budget)?;
        if external.is_some() {
            // Only counting checks the limit on states, so it comes first.
            self.counts(start, budget)?;
        }
        let cache = self.cache(start, budget)?;
        let variants = if let Some(variants) = cache.variants.take() {
            variants
        } else if let Some(external) = external {
            with_records(fitted.as_deref(), game, &cache.initial, |space, initial| {
                external.orders(space, start, initial, budget)
            })?
        } else if let Some(graph) = fitted.as_deref().filter(|graph| graph.bounded) {
            let kernel = Kernel::new(graph, &cache.initial);
            let counters = Counters::new(budget);
            let (mut distinct, mut variant_of) = (Numbering::default(), Vec::new());
            for some in cache.initial.chunks(game.words() * 4096) {
                let each = some
                    .par_chunks(game.words())
                    .map(|state| determinise::orders(&kernel, state, &counters));
                let each: Vec<Automaton> = each.collect::<Limited<_>>()?;
                variant_of.extend(each.into_iter().map(|orders| distinct.number(orders)));
            }
            cache.size = Some(counters.total()?);
            (distinct.items, variant_of)
        } else {
            let (graph, initial) = self.state_graph(start, budget)?;
            let port = |action| game.label(action).map(|port| port as u32);
            let (all, roots) = Automaton::of_graph(&graph.arcs, initial, port, budget)?;
            let mut distinct = Numbering::default();
            let variant_of = roots.into_iter().map(|root| distinct.number(root)).collect();
            (distinct.items.iter().map(|&root| all.rooted(root)).collect(), variant_of)
        };
        Ok(self.cache(start, budget)?.variants.insert(variants))
    }
}

/// The numbers of states and of transitions of a game that is no constraint graph.
fn count(game: &dyn TransitionSystem, initial: &[u64], budget: &Budget) -> Limited<(u64, u64)> {
    if let Some(system) = game.guarded_system() {
        let mut is_large = false;
        let mut while_small = |round: &[u64]| {
            is_large = round.len() > WORTH_ENCODING_ROUND * game.words();
            if is_large { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        match search::by_layers(game, initial, &mut while_small, &budget.trial(WORTH_ENCODING)) {
            Err(Stop::Capacity(_)) => {}
            Ok(_) if is_large => {}
            size => return size,
        }
        if let Some(search) = EncodedSearch::new(system, initial, budget)? {
            return search.count(budget);
        }
    }
    search::count(game, initial, budget)
}

/// The numbers of states and of transitions of a constraint graph, first by the kernel and then by
/// the search for wide graphs. [`Explicit`] would choose only one of the two.
#[cfg(test)]
pub(crate) fn counts_by_both_searches(
    game: &dyn TransitionSystem,
    budget: &Budget,
) -> Limited<[(u64, u64); 2]> {
    let graph = Explicit::new(game).fitted.expect("it is a constraint graph");
    let initial = initial::all(game, 0, budget)?;
    let by_kernel = frontier::count(&Kernel::new(&graph, &initial), &initial, budget)?;
    let states = incremental::state_graph(&graph, &initial, budget)?;
    Ok([by_kernel, (states.len() as u64, states.arcs.count() as u64)])
}

/// Calls `ask` with the game as the external search sees it: in bit-sliced records, if it can be.
fn with_records<T>(
    fitted: Option<&ConstraintGraph>,
    game: &dyn TransitionSystem,
    initial: &[u64],
    ask: impl FnOnce(&dyn RecordSpace, Vec<&[u64]>) -> T,
) -> T {
    let each = initial.chunks_exact(game.words()).collect();
    match fitted {
        Some(graph) => ask(&Kernel::new(graph, initial), each),
        None => ask(&OneStatePerRecord(game), each),
    }
}

impl Backend for Explicit<'_> {
    fn counts(&mut self, start: usize, budget: &Budget) -> Limited<Counts> {
        let (game, external) = (self.game, self.external);
        let fitted = self.for_kernel(start, budget)?;
        let cache = self.cache(start, budget)?;
        let (states, transitions) = match (cache.size, fitted.as_deref()) {
            (Some(size), _) => size,
            _ if let Some(external) = external => {
                with_records(fitted.as_deref(), game, &cache.initial, |space, initial| {
                    external.count(space, start, initial, budget)
                })?
            }
            (None, None) => count(game, &cache.initial, budget)?,
            (None, Some(graph)) => {
                frontier::count(&Kernel::new(graph, &cache.initial), &cache.initial, budget)?
            }
        };
        cache.size = Some((states, transitions));
        Ok(self.counted(start).expect("the size is known now"))
    }

    fn variants(&mut self, start: usize, budget: &Budget) -> Limited<(Vec<Variant>, Counts)> {
        let (orders, variant_of) = self.classify(start, budget)?.clone();
        let initial = self.starts[&start].initial.chunks_exact(self.game.words());
        let (mut variants, mut orders) = (Vec::new(), orders.into_iter());
        // Variants are numbered in the order of their first initial states.
        for (state, variant) in initial.zip(variant_of) {
            if variant as usize == variants.len() {
                variants.extend(
                    orders.next().map(|orders| Variant { orders, example: state.to_vec() }),
                );
            }
        }
        Ok((variants, self.counts(start, budget)?))
    }

    fn run(
        &mut self,
        start: usize,
        from: Option<&Variant>,
        query: &Query,
        budget: &Budget,
    ) -> Limited<Option<Run>> {
        self.prepare(start, budget)?;
        let mut sources: Vec<u32> = (0..self.initial_count(start) as u32).collect();
        if let Some(variant) = from {
            let (orders, variant_of) = self.classify(start, budget)?;
            let wanted = orders.iter().position(|orders| *orders == variant.orders);
            sources.retain(|&source| Some(variant_of[source as usize] as usize) == wanted);
        }
        let witnesses = self.witnesses(start, budget)?;
        let goal = witnesses.in_goal(&query.goal, budget)?;
        witnesses.shortest(sources.into_iter(), &query.orders, &goal, budget)
    }

    fn miss(
        &mut self,
        start: usize,
        query: &Query,
        reaching: Option<&Condition>,
        budget: &Budget,
    ) -> Limited<Option<State>> {
        self.prepare(start, budget)?;
        let initial = self.initial_count(start);
        let witnesses = self.witnesses(start, budget)?;
        let goal = witnesses.in_goal(&query.goal, budget)?;
        let reaches = witnesses.reaching(Some(&query.orders), &goal, budget)?;
        let counted =
            reaching.map(|condition| witnesses.able_to_meet(condition, budget)).transpose()?;
        let missing =
            (0..initial).find(|&id| !reaches[id] && counted.as_ref().is_none_or(|it| it[id]));
        Ok(missing.map(|id| witnesses.graph.state(id as u32).to_vec()))
    }

    fn made(&mut self, start: usize, moves: &[Move], budget: &Budget) -> Limited<Vec<Move>> {
        let arcs = self.witnesses(start, budget)?.graph.arcs.iter();
        let made: FxHashSet<Move> = arcs.map(|(_, arc)| arc.action).collect();
        Ok(moves.iter().copied().filter(|action| made.contains(action)).collect())
    }
}
