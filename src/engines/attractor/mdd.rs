//! Sets of positions as multi-valued decision diagrams, after Ciardo, Lüttgen and Siminiceanu.
//!
//! The diagrams are quasi-reduced: each path to [`FULL`] has a node for every variable. So the
//! preimage under all of a player's actions is one pass down the diagram, with no second copy of the
//! variables. The binary diagrams of the symbolic engine would need a pass for each action.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::limits::{Budget, Limited, Stop};
use crate::model::numbering::Numbering;
use crate::model::two_player::{Action, Change, Sum};

/// The offset of a node in [`Manager::words`]. Equal sets are equal nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node(u32);

/// The empty set, at any level.
pub(super) const EMPTY: Node = Node(0);
/// The terminal node below the last variable.
const FULL: Node = Node(1);

/// Below this many words, garbage is not worth collecting.
const FEW_WORDS: usize = 1 << 17;

/// A list of changes, as the index of its first cell in [`Manager::suffixes`].
type Suffix = Option<u32>;

/// A set of actions, by the first variable that each touches.
pub(super) struct Relation {
    id: u32,
    /// The first change of each action, and its other changes.
    by_level: Vec<Vec<(Change, Suffix)>>,
    /// Whether the relation also holds between each position and itself.
    is_reflexive: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union,
    Intersection,
    Difference,
    /// The relation, and the ends of the window.
    Preimage(u32, u16, u16),
    Suffix(u32),
}

pub(super) struct Manager<'a> {
    domains: Vec<usize>,
    budget: &'a Budget,
    /// Each node is its level, followed by a child for each value of that variable.
    words: Vec<u32>,
    unique: HashTable<Node>,
    /// A new result replaces the one that has the same place.
    cache: Vec<(Operation, [Node; 2], Node)>,
    suffixes: Numbering<(Change, Suffix)>,
    relations: u32,
    /// The children of the nodes that are being built.
    stack: Vec<u32>,
    /// The number of words that were left by the last collection of garbage.
    live: usize,
    made: usize,
}

/// No operation is looked up for the empty set, so this entry matches none.
const VACANT: (Operation, [Node; 2], Node) = (Operation::Union, [EMPTY; 2], EMPTY);

impl<'a> Manager<'a> {
    /// There must be fewer than 2^16 variables.
    pub fn new(domains: &[usize], budget: &'a Budget) -> Self {
        Self {
            domains: domains.to_vec(),
            budget,
            words: vec![domains.len() as u32; 2],
            unique: HashTable::new(),
            cache: vec![VACANT; 1 << 10],
            suffixes: Numbering::default(),
            relations: 0,
            stack: Vec::new(),
            live: 0,
            made: 0,
        }
    }

    /// The number of words that were in use after the last collection of garbage.
    pub fn live_words(&self) -> usize {
        self.live
    }

    fn level(&self, node: Node) -> usize {
        self.words[node.0 as usize] as usize
    }

    fn child(&self, node: Node, value: usize) -> Node {
        Node(self.words[node.0 as usize + 1 + value])
    }

    /// The node of `level` that has `child(value)` for each value.
    fn node(
        &mut self,
        level: usize,
        mut child: impl FnMut(&mut Self, usize) -> Limited<Node>,
    ) -> Limited<Node> {
        let base = self.stack.len();
        self.stack.push(level as u32);
        for value in 0..self.domains[level] {
            let child = child(self, value)?;
            self.stack.push(child.0);
        }
        let node = self.intern(base);
        self.stack.truncate(base);
        node
    }

    /// The node whose words are on the stack from `base` on.
    fn intern(&mut self, base: usize) -> Limited<Node> {
        self.made += 1;
        if self.made.is_multiple_of(1 << 10) {
            // Nodes are what this engine stores, so they count as its states.
            self.budget.check(self.unique.len() as u64)?;
        }
        let (new, words, domains) = (&self.stack[base..], &self.words, &self.domains);
        if new[1..].iter().all(|&child| child == EMPTY.0) {
            return Ok(EMPTY);
        }
        let of = |&Node(at): &Node| &words[at as usize..][..=domains[words[at as usize] as usize]];
        let hash = FxBuildHasher.hash_one(new);
        if let Some(&known) = self.unique.find(hash, |node| of(node) == new) {
            return Ok(known);
        }
        let full = |_| Stop::Capacity("the nodes of a decision diagram");
        let node = Node(u32::try_from(words.len()).map_err(full)?);
        self.unique.insert_unique(hash, node, |node| FxBuildHasher.hash_one(of(node)));
        self.words.extend_from_slice(new);
        if self.unique.len() > self.cache.len() / 2 {
            self.budget.reserve((2 * size_of_val(&self.cache[..])) as u64)?;
            // An entry's new place is its old one, in the first copy or in the second.
            self.cache.extend_from_within(..);
        }
        Ok(node)
    }

    fn cached(
        &mut self,
        operation: Operation,
        operands: [Node; 2],
        compute: impl FnOnce(&mut Self) -> Limited<Node>,
    ) -> Limited<Node> {
        let hash = FxBuildHasher.hash_one((operation, operands)) as usize;
        let (known, of, result) = self.cache[hash & (self.cache.len() - 1)];
        if of == operands && known == operation {
            return Ok(result);
        }
        let result = compute(self)?;
        let place = hash & (self.cache.len() - 1);
        self.cache[place] = (operation, operands, result);
        Ok(result)
    }

    fn childwise(
        &mut self,
        operation: Operation,
        [a, b]: [Node; 2],
        combine: impl Fn(&mut Self, Node, Node) -> Limited<Node>,
    ) -> Limited<Node> {
        self.cached(operation, [a, b], |this| {
            this.node(this.level(a), |this, value| {
                combine(this, this.child(a, value), this.child(b, value))
            })
        })
    }

    pub fn union(&mut self, a: Node, b: Node) -> Limited<Node> {
        match (a, b) {
            (EMPTY, other) | (other, EMPTY) => Ok(other),
            _ if a == b => Ok(a),
            _ => self.childwise(Operation::Union, [a, b], Self::union),
        }
    }

    pub fn intersection(&mut self, a: Node, b: Node) -> Limited<Node> {
        match (a, b) {
            (EMPTY, _) | (_, EMPTY) => Ok(EMPTY),
            _ if a == b => Ok(a),
            _ => self.childwise(Operation::Intersection, [a, b], Self::intersection),
        }
    }

    pub fn difference(&mut self, a: Node, b: Node) -> Limited<Node> {
        match (a, b) {
            (EMPTY, _) | (_, EMPTY) => Ok(a),
            _ if a == b => Ok(EMPTY),
            _ => self.childwise(Operation::Difference, [a, b], Self::difference),
        }
    }

    /// The positions that meet all of `sums`.
    pub fn meeting(&mut self, sums: &[Sum]) -> Limited<Node> {
        let all = self.within(&Sum { terms: Vec::new(), range: 0..=0 })?;
        sums.iter().try_fold(all, |all, sum| {
            let own = self.within(sum)?;
            self.intersection(all, own)
        })
    }

    fn within(&mut self, Sum { terms, range }: &Sum) -> Limited<Node> {
        let weights: FxHashMap<_, _> =
            terms.iter().map(|&(variable, value, weight)| ((variable, value), weight)).collect();
        // All sums from `top` on are alike.
        let top = range.end().checked_add(1).unwrap_or(*range.start());
        // For each sum over the variables above a level, the set that completes it.
        let mut below: Vec<Node> =
            (0..=top).map(|sum| if range.contains(&sum) { FULL } else { EMPTY }).collect();
        for level in (0..self.domains.len()).rev() {
            let weight = |value| weights.get(&(level, value)).copied().unwrap_or(0);
            let node = |sum| self.node(level, |_, value| Ok(below[top.min(sum + weight(value))]));
            below = (0..=top).map(node).collect::<Limited<_>>()?;
        }
        Ok(below[0])
    }

    pub fn singleton(&mut self, position: &[usize]) -> Limited<Node> {
        position.iter().enumerate().try_rfold(FULL, |below, (level, &own)| {
            self.node(level, |_, value| Ok(if value == own { below } else { EMPTY }))
        })
    }

    pub fn contains(&self, set: Node, position: &[usize]) -> bool {
        let step = |node, &value| (node != EMPTY).then(|| self.child(node, value));
        position.iter().try_fold(set, step) == Some(FULL)
    }

    pub fn relation<'b>(
        &mut self,
        actions: impl IntoIterator<Item = &'b Action>,
        is_reflexive: bool,
    ) -> Relation {
        let mut by_level = vec![Vec::new(); self.domains.len()];
        for Action { changes, .. } in actions {
            let prepend = |rest, &change| Some(self.suffixes.number((change, rest)));
            let rest = changes[1..].iter().rev().fold(None, prepend);
            by_level[changes[0].variable].push((changes[0], rest));
        }
        self.relations += 1;
        Relation { id: self.relations, by_level, is_reflexive }
    }

    /// The positions of `among` from which an action leads into `set`. Only those actions count whose
    /// first variable is in `window`. The whole preimage would have a far larger diagram, since it
    /// has positions that cannot arise, such as those with a piece too many.
    pub fn preimage(
        &mut self,
        of: &Relation,
        window: &Range<usize>,
        set: Node,
        among: Node,
    ) -> Limited<Node> {
        if set == EMPTY || among == EMPTY || set == FULL || self.level(set) >= window.end {
            return if of.is_reflexive { self.intersection(set, among) } else { Ok(EMPTY) };
        }
        let level = self.level(set);
        let operation = Operation::Preimage(of.id, window.start as u16, window.end as u16);
        self.cached(operation, [set, among], |this| {
            this.node(level, |this, value| {
                let among = this.child(among, value);
                let mut child = this.preimage(of, window, this.child(set, value), among)?;
                for &(change, rest) in &of.by_level[level] {
                    if change.from == value && level >= window.start {
                        let before = this.before(rest, this.child(set, change.to), among)?;
                        child = this.union(child, before)?;
                    }
                }
                Ok(child)
            })
        })
    }

    /// The positions of `among` from which the changes of `suffix` lead into `set`.
    fn before(&mut self, suffix: Suffix, set: Node, among: Node) -> Limited<Node> {
        let Some(index) = suffix.filter(|_| set != EMPTY && among != EMPTY) else {
            return self.intersection(set, among);
        };
        let ((change, rest), level) = (self.suffixes.items[index as usize], self.level(set));
        self.cached(Operation::Suffix(index), [set, among], |this| {
            this.node(level, |this, value| {
                let among = this.child(among, value);
                match change.variable == level {
                    false => this.before(suffix, this.child(set, value), among),
                    true if value == change.from => {
                        this.before(rest, this.child(set, change.to), among)
                    }
                    true => Ok(EMPTY),
                }
            })
        })
    }

    /// May free every node that is not below one of `roots`, and then renumbers those.
    pub fn collect_garbage<'b>(
        &mut self,
        roots: impl Iterator<Item = &'b mut Node>,
    ) -> Limited<()> {
        if self.words.len() < FEW_WORDS.max(8 * self.live) {
            return Ok(());
        }
        let mut old = std::mem::replace(&mut self.words, vec![self.domains.len() as u32; 2]);
        self.unique.clear();
        self.cache.fill(VACANT);
        for root in roots {
            *root = self.copy(&mut old, *root)?;
        }
        self.live = self.words.len();
        Ok(())
    }

    /// A node that has been copied is overwritten by a mark and its new number.
    fn copy(&mut self, old: &mut [u32], node: Node) -> Limited<Node> {
        const COPIED: u32 = u32::MAX;
        let at = node.0 as usize;
        if node == EMPTY || node == FULL {
            return Ok(node);
        } else if old[at] != COPIED {
            let new = self.node(old[at] as usize, |this, value| {
                let child = Node(old[at + 1 + value]);
                this.copy(old, child)
            })?;
            (old[at], old[at + 1]) = (COPIED, new.0);
        }
        Ok(Node(old[at + 1]))
    }
}
