//! A breadth-first search for systems whose states are small numbers, such as the endgames of a few
//! pieces. The set of visited states is a bitmap, which is indexed by the state itself.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::model::bits;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Successors, TransitionSystem};

const MOST_BITS: usize = 32;
/// A hash table takes about this many bits for each state that it holds.
const HASHED_BITS: u64 = 256;
/// The states that a thread expands in one go, and those that share one buffer of successors.
const TASK: usize = if cfg!(test) { 8 } else { 4096 };
const BATCH: usize = 64;

/// Gives `hashed` a trial, and turns to `by_bitmap` as soon as a bitmap would take less memory.
pub(crate) fn if_smaller<T>(
    game: &dyn TransitionSystem,
    budget: &Budget,
    hashed: impl FnOnce(&Budget) -> Limited<T>,
    by_bitmap: impl FnOnce() -> Limited<T>,
) -> Limited<T> {
    if game.bits() > MOST_BITS {
        return hashed(budget);
    }
    match hashed(&budget.trial((1 << game.bits()) / HASHED_BITS)) {
        Err(Stop::Capacity(_)) => by_bitmap(),
        result => result,
    }
}

pub(crate) struct Bitmap {
    words: Vec<AtomicU64>,
    pub states: u64,
    pub transitions: u64,
}

impl Bitmap {
    /// The states that can be reached from `initial`, which are distinct.
    pub fn reachable(
        game: &dyn TransitionSystem,
        initial: &[u64],
        budget: &Budget,
    ) -> Limited<Self> {
        let words = bits::words_for(1 << game.bits());
        budget.reserve(8 * words as u64)?;
        let words = std::iter::repeat_with(AtomicU64::default).take(words).collect();
        let mut set = Self { words, states: 0, transitions: 0 };
        let mut frontier: Vec<_> = initial.iter().copied().filter(|&it| set.insert(it)).collect();
        while !frontier.is_empty() {
            set.states += frontier.len() as u64;
            let expand = |states: &[u64]| {
                let (mut successors, mut fresh, mut transitions) =
                    (Successors::default(), Vec::new(), 0);
                for batch in states.chunks(BATCH) {
                    successors.clear();
                    batch.iter().for_each(|&state| game.moves(&[state], &mut successors));
                    transitions += successors.states().len() as u64;
                    fresh.extend(successors.states().iter().filter(|&&next| set.insert(next)));
                }
                budget.check(set.states).map(|()| (fresh, transitions))
            };
            let found: Vec<(Vec<u64>, u64)> =
                frontier.par_chunks(TASK).map(expand).collect::<Limited<_>>()?;
            frontier.clear();
            for (fresh, transitions) in found {
                frontier.extend(fresh);
                set.transitions += transitions;
            }
        }
        Ok(set)
    }

    /// Returns whether the state is new. Most are not, and for those a load is enough.
    #[inline]
    fn insert(&self, state: u64) -> bool {
        let (word, bit) = (&self.words[state as usize / 64], 1 << (state % 64));
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }
}

/// The states of a bitmap, numbered: first the initial ones, and then the others in ascending order.
pub(crate) struct RankedStates {
    /// Each word of the bitmap, with the number of states in the words before it.
    words: Vec<(u64, u32)>,
    /// The number of each state, in ascending order of the states.
    ids: Vec<u32>,
    pub states: Vec<u64>,
}

impl RankedStates {
    pub fn new(set: Bitmap, initial: &[u64], budget: &Budget) -> Limited<Self> {
        let count =
            u32::try_from(set.states).map_err(|_| Stop::Capacity("the states of a graph"))?;
        budget.reserve(12 * set.states + 16 * set.words.len() as u64)?;
        let words = set.words.into_iter().map(AtomicU64::into_inner).scan(0, |before, word| {
            Some((word, std::mem::replace(before, *before + word.count_ones())))
        });
        let (ids, states) = (vec![u32::MAX; count as usize], Vec::with_capacity(count as usize));
        let mut this = Self { words: words.collect(), ids, states };
        for (id, &state) in (0..).zip(initial) {
            let rank = this.rank(state).expect("the set has the initial states");
            this.ids[rank] = id;
        }
        this.states.extend(initial);
        let all = (0..).zip(&this.words).flat_map(|(index, &(word, _))| {
            bits::ones(word).map(move |bit| 64 * index + bit as u64)
        });
        for (id, state) in this.ids.iter_mut().zip(all).filter(|(id, _)| **id == u32::MAX) {
            *id = this.states.len() as u32;
            this.states.push(state);
        }
        Ok(this)
    }

    /// How many states of the set are lower than `state`, if that is in the set.
    #[inline]
    fn rank(&self, state: u64) -> Option<usize> {
        let ((word, before), bit) = (self.words[state as usize / 64], 1 << (state % 64));
        (word & bit != 0).then(|| (before + (word & (bit - 1)).count_ones()) as usize)
    }

    #[inline]
    pub fn id(&self, state: u64) -> Option<u32> {
        Some(self.ids[self.rank(state)?])
    }
}
