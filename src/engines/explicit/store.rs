//! The state store: a hash set of whole states, split into shards that threads fill independently.
//!
//! A large search spends its time waiting for memory. So a shard holds the states in its slots, not
//! behind an index, and loads many slots before it looks at the first. `hashbrown` can do neither.

use std::hash::BuildHasher;
use std::hint::black_box;

use rustc_hash::FxBuildHasher;

use crate::model::limits::{Budget, Limited};

pub(super) const SHARDS: usize = 64;
/// How many slots are loaded together.
const PREFETCH: usize = 64;

/// Evaluates `$body` with `$words` as a constant for the common lengths of a state, so that the
/// compiler unrolls the loops over its words.
macro_rules! with_constant_length {
    ($words:ident, $body:expr) => {
        with_constant_length!($words, $body, 1 2 3)
    };
    ($words:ident, $body:expr, $($length:literal)*) => {
        match $words {
            $($length => {
                let $words: usize = $length;
                $body
            })*
            _ => $body,
        }
    };
}
pub(super) use with_constant_length;

/// The shard of a state in a store that is not numbered.
#[inline(always)]
pub(super) fn shard_of(state: &[u64]) -> usize {
    hash(state) as usize % SHARDS
}

/// The shard of a state in a numbered store. The numbers of the states reach the output, and depend
/// on this function, so it must not change. It is nearly linear, and sends the successors of one
/// shard to few others: buffers for it grow far larger than those for [`shard_of`].
#[inline(always)]
pub(super) fn numbered_shard_of(state: &[u64]) -> usize {
    let mix = |code: u64, word: &u64| FxBuildHasher.hash_one(code.rotate_left(29) ^ word);
    (state.iter().fold(0, mix).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % SHARDS
}

/// Its lowest bits pick the shard, and its highest the slot.
#[inline(always)]
fn hash(state: &[u64]) -> u64 {
    let folded = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    folded(state.iter().fold(0, |code, word| folded(code ^ word)))
}

#[inline(always)]
fn is_zero(state: &[u64]) -> bool {
    state.iter().fold(0, |any, word| any | word) == 0
}

pub(crate) struct StateStore {
    pub(super) shards: Vec<Shard>,
}

impl StateStore {
    /// A store for states of `words` words.
    pub fn new(words: usize) -> Self {
        Self::with_numbers(words, false)
    }

    /// If `is_numbered`, each shard also numbers its states, in the order of their insertion.
    pub(super) fn with_numbers(words: usize, is_numbered: bool) -> Self {
        let shard = |_| Shard { words, is_numbered, ..Shard::default() };
        Self { shards: (0..SHARDS).map(shard).collect() }
    }

    /// Returns whether the state is new.
    pub fn insert(&mut self, state: &[u64], budget: &Budget) -> Limited<bool> {
        let is_numbered = self.shards[0].is_numbered;
        let index = if is_numbered { numbered_shard_of(state) } else { shard_of(state) };
        let shard = &mut self.shards[index];
        shard.make_room(1, budget)?;
        Ok(shard.insert(shard.home(state), state).1)
    }
}

/// A hash set with linear probing. A slot of zeros is empty, so the state of zeros has no slot.
#[derive(Default)]
pub(super) struct Shard {
    words: usize,
    is_numbered: bool,
    /// There are `1 << bits` slots, and at most three quarters are filled.
    slots: Vec<u64>,
    bits: u32,
    /// The number of the state in each slot, if the shard is numbered.
    numbers: Vec<u32>,
    /// The number of the state of zeros, if it is in the set.
    zero: Option<u32>,
    pub len: usize,
    /// The records that [`Shard::insert_all`] found to be new, end to end. The caller empties it.
    pub fresh: Vec<u64>,
    /// If the shard is numbered, the number of each state that was given to [`Shard::insert_all`].
    /// The caller empties it.
    pub answers: Vec<u32>,
}

impl Shard {
    pub fn clear(&mut self) {
        self.slots.fill(0);
        (self.len, self.zero) = (0, None);
    }

    /// Inserts the state at the head of each of `records`, which are `stride` words long.
    pub fn insert_all(&mut self, records: &[u64], stride: usize, budget: &Budget) -> Limited<()> {
        let words = self.words;
        match stride == words {
            true => {
                with_constant_length!(words, self.insert_batches(records, words, words, budget))
            }
            false => {
                with_constant_length!(words, self.insert_batches(records, words, stride, budget))
            }
        }
    }

    #[inline(always)]
    fn insert_batches(
        &mut self,
        records: &[u64],
        words: usize,
        stride: usize,
        budget: &Budget,
    ) -> Limited<()> {
        for batch in records.chunks(PREFETCH * stride) {
            let homes = &mut [0; PREFETCH][..batch.len() / stride];
            self.make_room(homes.len(), budget)?;
            for (home, record) in homes.iter_mut().zip(batch.chunks_exact(stride)) {
                *home = self.home(&record[..words]);
            }
            // A loop of nothing but loads lets the processor wait for many at once. A probe often
            // runs on into the next cache line, so that is loaded too.
            let last = self.slots.len() - 1;
            let ends = |at: usize| self.slots[at] | self.slots[last.min(at + 2 * words + 2)];
            black_box(homes.iter().fold(0, |any, &home| any | ends(home * words)));
            for (&home, record) in homes.iter().zip(batch.chunks_exact(stride)) {
                let (number, is_new) = self.insert(home, &record[..words]);
                if is_new {
                    self.fresh.extend_from_slice(record);
                }
                if self.is_numbered {
                    self.answers.push(number);
                }
            }
        }
        Ok(())
    }

    /// The slot at which the probe for `state` begins.
    #[inline(always)]
    fn home(&self, state: &[u64]) -> usize {
        (hash(state) >> (64 - self.bits)) as usize
    }

    /// The state's number, which means nothing unless the shard is numbered, and whether it is new.
    #[inline(always)]
    fn insert(&mut self, home: usize, state: &[u64]) -> (u32, bool) {
        let next = self.len as u32;
        let (number, is_new) = if is_zero(state) {
            let is_new = self.zero.is_none();
            (*self.zero.get_or_insert(next), is_new)
        } else {
            self.probe(home, state, next)
        };
        self.len += usize::from(is_new);
        (number, is_new)
    }

    /// Finds `state`, or else stores it with `number` in the first empty slot from `at` on.
    #[inline(always)]
    fn probe(&mut self, mut at: usize, state: &[u64], number: u32) -> (u32, bool) {
        let words = state.len();
        loop {
            let slot = &mut self.slots[at * words..][..words];
            // A call to `memcmp` would cost more than the few words of a state.
            if slot.iter().zip(state).fold(0, |any, (a, b)| any | (a ^ b)) == 0 {
                return (self.numbers.get(at).copied().unwrap_or(0), false);
            } else if is_zero(slot) {
                slot.copy_from_slice(state);
                if let Some(stored) = self.numbers.get_mut(at) {
                    *stored = number;
                }
                return (number, true);
            }
            at = (at + 1) & ((1 << self.bits) - 1);
        }
    }

    #[inline(always)]
    fn make_room(&mut self, states: usize, budget: &Budget) -> Limited<()> {
        while 4 * (self.len + states) > 3 << self.bits {
            self.grow(budget)?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Limited<()> {
        let words = self.words;
        budget.reserve((16 * self.slots.len() + 8 * self.numbers.len()) as u64)?;
        self.bits += 1;
        // The zeros are written, not mapped: reading a fresh page first would fault it in twice.
        let mut slots = Vec::with_capacity(words << self.bits);
        slots.resize(words << self.bits, black_box(0));
        let slots = std::mem::replace(&mut self.slots, slots);
        let numbers = vec![0; usize::from(self.is_numbered) << self.bits];
        let numbers = std::mem::replace(&mut self.numbers, numbers);
        with_constant_length!(words, {
            for (at, state) in slots.chunks_exact(words).enumerate() {
                if !is_zero(state) {
                    self.probe(self.home(state), state, numbers.get(at).copied().unwrap_or(0));
                }
            }
        });
        Ok(())
    }
}
