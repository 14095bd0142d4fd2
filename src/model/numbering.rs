//! An interner: it numbers values in the order in which they are first seen.

use rustc_hash::FxHashMap;

pub(crate) struct Numbering<T> {
    numbers: FxHashMap<T, u32>,
    /// The values, by their numbers.
    pub items: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { numbers: FxHashMap::default(), items: Vec::new() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    pub fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }

    /// The number of `item`, if it has one.
    pub fn get(&self, item: &T) -> Option<u32> {
        self.numbers.get(item).copied()
    }
}
