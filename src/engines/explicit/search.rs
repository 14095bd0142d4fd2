//! The breadth-first search over whole states, for any transition system.
//!
//! It takes its queue a *slice* at a time. Threads generate the successors of the slice's *chunks*,
//! and then each inserts those that belong to its shards of the store. Slices, chunks and shards do
//! not depend on the number of threads, so neither does the order in which states are found.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::bitmap::{self, Bitmap};
use super::graph::{Arc, Arcs};
use super::store::{SHARDS, Shard, StateStore, numbered_shard_of, shard_of, with_constant_length};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Successors, TransitionSystem};

/// The states in a chunk, if states are short.
const CHUNK: usize = 512;
/// The chunks in a slice, at least.
const SLICE: usize = 64;
/// How many states share one buffer of successors, if no arcs are recorded.
const BATCH: usize = 64;

/// Appends the moves of a state.
pub(crate) type Expand<'a> = dyn Fn(&[u64], &mut Successors) + Sync + 'a;

/// The numbers of states and of transitions. `initial` holds distinct states, end to end.
pub(crate) fn count(
    game: &dyn TransitionSystem,
    initial: &[u64],
    budget: &Budget,
) -> Limited<(u64, u64)> {
    let (words, go_on) = (game.words(), &mut |_: &[u64]| ControlFlow::Continue(()));
    if let Some(sleep_sets) = game.sleep_sets() {
        let moves = |record: &[u64], out: &mut Successors| sleep_sets.moves_after(record, out);
        let search =
            Search { stride: words + 1, ..Search::new(words, initial, &moves, false, budget)? };
        let records = initial.chunks_exact(words).flat_map(|state| state.iter().chain(&[0]));
        return search.by_layers(records.copied().collect(), game.is_graded(), go_on);
    }
    let by_bitmap =
        || Bitmap::reachable(game, initial, budget).map(|it| (it.states, it.transitions));
    bitmap::if_smaller(game, budget, |budget| by_layers(game, initial, go_on, budget), by_bitmap)
}

/// Shows `visit` the states at each distance from `initial`, end to end, until it breaks. Returns
/// how many states it was shown, and how many transitions leave the layers that were expanded.
pub(crate) fn by_layers(
    game: &dyn TransitionSystem,
    initial: &[u64],
    visit: &mut dyn FnMut(&[u64]) -> ControlFlow<()>,
    budget: &Budget,
) -> Limited<(u64, u64)> {
    let moves = |state: &[u64], out: &mut Successors| game.moves(state, out);
    let search = Search::new(game.words(), initial, &moves, false, budget)?;
    search.by_layers(initial.to_vec(), game.is_graded(), visit)
}

/// All reachable states, end to end and beginning with `initial`, and the arcs between them.
pub(super) fn with_arcs(
    words: usize,
    initial: &[u64],
    moves: &Expand<'_>,
    budget: &Budget,
) -> Limited<(Vec<u64>, Arcs)> {
    let mut search = Search::new(words, initial, moves, true, budget)?;
    // For each shard, the number in the graph of each of its states.
    let mut ids = vec![Vec::new(); SHARDS];
    for (id, state) in (0..).zip(initial.chunks_exact(words)) {
        ids[numbered_shard_of(state)].push(id);
    }
    let (mut states, mut arcs, mut done) = (initial.to_vec(), Arcs::default(), 0);
    while done < states.len() {
        budget.check((states.len() / words) as u64)?;
        let slice = &states[done..states.len().min(done + SLICE * search.chunk_length * words)];
        done += slice.len();
        search.expand(slice)?;
        let Search { store: StateStore { shards }, chunks, .. } = &mut search;
        for (shard, ids) in shards.iter_mut().zip(&mut ids) {
            let first = (states.len() / words) as u32;
            states.append(&mut shard.fresh);
            let end = u32::try_from(states.len() / words);
            ids.extend(first..end.map_err(|_| Stop::Capacity("the states of a graph"))?);
        }
        // Each shard has answered the chunks in their order.
        let mut answered = [0; SHARDS];
        for chunk in &mut *chunks {
            chunk.next_answer.clear();
            chunk.next_answer.extend(answered);
            for (answered, states) in answered.iter_mut().zip(&chunk.by_shard) {
                *answered += states.len() / words;
            }
        }
        chunks.par_iter_mut().for_each(|chunk| chunk.resolve(shards, &ids));
        chunks.iter().for_each(|chunk| arcs.append(&chunk.degrees, &chunk.arcs));
    }
    Ok((states, arcs))
}

struct Search<'a> {
    words: usize,
    /// The length of a *record*: a state, and then whatever `moves` passes on with it.
    stride: usize,
    /// The states in a chunk.
    chunk_length: usize,
    moves: &'a Expand<'a>,
    records_arcs: bool,
    budget: &'a Budget,
    store: StateStore,
    /// The chunks of the last slice, and the buffers of those that a longer slice needed.
    chunks: Vec<Chunk>,
    spare: Vec<Chunk>,
}

impl<'a> Search<'a> {
    fn new(
        words: usize,
        initial: &[u64],
        moves: &'a Expand<'a>,
        records_arcs: bool,
        budget: &'a Budget,
    ) -> Limited<Self> {
        let mut store = StateStore::with_numbers(words, records_arcs);
        for (index, state) in initial.chunks_exact(words).enumerate() {
            let is_new = store.insert(state, budget)?;
            assert!(is_new, "initial states are distinct");
            budget.tick(index)?;
        }
        // Long states tend to have many moves too, so a chunk of them must be much shorter.
        let chunk_length = (CHUNK * 16 / (words * words).max(16)).max(1);
        let (chunks, spare) = Default::default();
        Ok(Self {
            words,
            stride: words,
            chunk_length,
            moves,
            records_arcs,
            budget,
            store,
            chunks,
            spare,
        })
    }

    /// As [`by_layers`], but in records. The first `layer` has those of the initial states.
    fn by_layers(
        mut self,
        mut layer: Vec<u64>,
        is_graded: bool,
        visit: &mut dyn FnMut(&[u64]) -> ControlFlow<()>,
    ) -> Limited<(u64, u64)> {
        let Self { stride, chunk_length, budget, .. } = self;
        let (mut next, mut states, mut transitions) = (Vec::new(), 0, 0);
        while !layer.is_empty() {
            states += (layer.len() / stride) as u64;
            budget.check(states)?;
            if visit(&layer).is_break() {
                break;
            }
            // A shard's pages stay in the cache while it inserts many states at once. But the
            // successors of a slice must take less memory than the store does.
            let stored = self.store.shards.iter().map(|shard| shard.len).sum::<usize>();
            let chunks = (stored / 8 / chunk_length).clamp(SLICE, 16 * SLICE);
            if is_graded {
                self.store.shards.par_iter_mut().for_each(Shard::clear);
            }
            for slice in layer.chunks(chunks * chunk_length * stride) {
                budget.check(states + (next.len() / stride) as u64)?;
                transitions += self.expand(slice)?;
                self.store.shards.iter_mut().for_each(|shard| next.append(&mut shard.fresh));
            }
            layer.clear();
            std::mem::swap(&mut layer, &mut next);
        }
        Ok((states, transitions))
    }

    /// Inserts the successors of `slice` into the store, and returns the number of its transitions.
    fn expand(&mut self, slice: &[u64]) -> Limited<u64> {
        let Self { words, stride, moves, records_arcs, budget, .. } = *self;
        let chunk_words = self.chunk_length * stride;
        let (chunks, count) = (&mut self.chunks, slice.len().div_ceil(chunk_words));
        self.spare.extend(chunks.drain(count.min(chunks.len())..));
        chunks.resize_with(count, || self.spare.pop().unwrap_or_default());
        chunks.par_iter_mut().zip(slice.par_chunks(chunk_words)).try_for_each(
            |(chunk, states)| {
                match stride == words {
                    true => with_constant_length!(
                        words,
                        chunk.fill(states, words, words, moves, records_arcs)
                    ),
                    false => with_constant_length!(
                        words,
                        chunk.fill(states, words, words + 1, moves, false)
                    ),
                }
                budget.check(0)
            },
        )?;
        let shards_per_task = if count == 1 { SHARDS } else { 1 };
        let shards = self.store.shards.par_iter_mut().enumerate().with_min_len(shards_per_task);
        shards.try_for_each(|(index, shard)| {
            shard.answers.clear();
            let each = chunks.iter().map(|chunk| &chunk.by_shard[index]);
            each.filter(|states| !states.is_empty())
                .try_for_each(|states| shard.insert_all(states, stride, budget))
        })?;
        let successors = chunks.iter().flat_map(|chunk| &chunk.by_shard);
        let asleep: u64 = chunks.iter().map(|chunk| chunk.asleep).sum();
        Ok(asleep + (successors.map(Vec::len).sum::<usize>() / stride) as u64)
    }
}

/// The successors of some consecutive states of a slice.
#[derive(Default)]
struct Chunk {
    by_shard: Vec<Vec<u64>>,
    /// How many moves were left out.
    asleep: u64,
    /// If arcs are recorded, how many leave each state.
    degrees: Vec<u32>,
    /// Each leads to a shard at first, and to a state after [`Chunk::resolve`].
    arcs: Vec<Arc>,
    /// For each shard, where its answer for this chunk's next successor is.
    next_answer: Vec<usize>,
}

impl Chunk {
    #[inline(always)]
    fn fill(
        &mut self,
        states: &[u64],
        words: usize,
        stride: usize,
        moves: &Expand<'_>,
        records_arcs: bool,
    ) {
        self.asleep = 0;
        self.by_shard.resize_with(SHARDS, Vec::new);
        self.by_shard.iter_mut().for_each(Vec::clear);
        self.degrees.clear();
        self.arcs.clear();
        let mut successors = Successors::default();
        for batch in states.chunks(if records_arcs { stride } else { BATCH * stride }) {
            successors.clear();
            batch.chunks_exact(stride).for_each(|state| moves(state, &mut successors));
            self.asleep += successors.asleep;
            let each = successors.states().chunks_exact(stride);
            if records_arcs {
                self.degrees.push(each.len() as u32);
                for (next, (action, _)) in each.zip(successors.iter()) {
                    let shard = numbered_shard_of(next);
                    self.by_shard[shard].extend_from_slice(next);
                    self.arcs.push(Arc { action, to: shard as u32 });
                }
            } else {
                for next in each {
                    self.by_shard[shard_of(&next[..words])].extend_from_slice(next);
                }
            }
        }
    }

    fn resolve(&mut self, shards: &[Shard], ids: &[Vec<u32>]) {
        for arc in &mut self.arcs {
            let (shard, next) = (arc.to as usize, &mut self.next_answer[arc.to as usize]);
            arc.to = ids[shard][shards[shard].answers[*next] as usize];
            *next += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fastrand::Rng;

    use super::*;
    use crate::engines::explicit::StateGraph;
    use crate::engines::initial;
    use crate::testing::positions;

    /// `None` beyond `most` states.
    fn plainly(game: &dyn TransitionSystem, initial: &[u64], most: usize) -> Option<(u64, u64)> {
        let mut open: Vec<_> = initial.chunks(game.words()).map(<[u64]>::to_vec).collect();
        let (mut seen, mut transitions) = (BTreeSet::from_iter(open.clone()), 0);
        while let Some(state) = open.pop().filter(|_| seen.len() <= most) {
            let mut successors = Successors::default();
            game.moves(&state, &mut successors);
            for (_, next) in successors.iter() {
                transitions += 1;
                open.extend(seen.insert(next.to_vec()).then(|| next.to_vec()));
            }
        }
        (seen.len() <= most).then_some((seen.len() as u64, transitions))
    }

    /// The size of the state graph, once each of its arcs has been held against the game's moves.
    fn checked_graph(game: &dyn TransitionSystem, initial: &[u64], budget: &Budget) -> (u64, u64) {
        let graph = StateGraph::build(game, initial, budget).unwrap();
        for id in 0..graph.len() as u32 {
            let mut successors = Successors::default();
            game.moves(graph.state(id), &mut successors);
            let arcs = graph.arcs.from(id).iter().map(|arc| (arc.action, graph.state(arc.to)));
            assert!(arcs.eq(successors.iter()));
        }
        (graph.len() as u64, graph.arcs.count() as u64)
    }

    #[test]
    fn counts_graphs_and_limits_are_those_of_a_plain_search() {
        const MOST: u64 = 40_000;
        let random = &mut Rng::with_seed(5);
        let mut texts = Vec::new();
        for tiles in [12, 24, 40, 70, 100, 130, 160, 200, 260].repeat(6) {
            texts.extend([positions::mahjong(random, tiles), positions::shisen_sho(random)]);
            texts.push(positions::klondike(random));
        }
        let with_ports = "game = 'mahjong'\nsections = ['a P b', 'P c']\ninputs = ['a', 'b', 'c']";
        texts.push(with_ports.into());
        let (budget, mut lengths) = (Budget::new(Some(MOST), None, None, None), BTreeSet::new());
        for text in texts {
            let game = positions::game(&text);
            let initial = initial::all(&*game, 0, &budget).unwrap();
            let expected = plainly(&*game, &initial, MOST as usize).ok_or(Stop::States(MOST));
            assert_eq!(count(&*game, &initial, &budget), expected, "{text}");
            if let Ok(expected) = expected {
                assert_eq!(checked_graph(&*game, &initial, &budget), expected, "{text}");
            }
            lengths.extend(expected.is_ok_and(|(states, _)| states > 20).then(|| game.words()));
        }
        assert!((1..=4).all(|words| lengths.contains(&words)), "{lengths:?}");
    }

    #[test]
    fn a_layer_may_have_many_slices() {
        let tiles: Vec<_> = (0..40).map(|tile| format!("t{}", tile / 2)).collect();
        let game = positions::game(&format!("game = 'mahjong'\nsections = {tiles:?}"));
        let budget = Budget::new(None, None, None, None);
        let initial = initial::all(&*game, 0, &budget).unwrap();
        assert_eq!(count(&*game, &initial, &budget), Ok((1 << 20, 20 << 19)));
    }
}
