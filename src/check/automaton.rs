//! The sequences of labels that a graph allows, as a deterministic automaton.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use super::graph::Graph;
use super::require;
use crate::model::certificate::Subsets;
use crate::model::limits::{Budget, Limited};
use crate::model::numbering::Numbering;

/// A deterministic automaton: for each node, the target of each label.
pub(crate) struct Dfa(pub Vec<BTreeMap<u32, u32>>);

/// A minimal automaton, and the node that allows just the sequences of each initial state.
pub(crate) struct Traces {
    pub dfa: Dfa,
    pub roots: Vec<u32>,
}

impl Traces {
    /// Each node's set must be exactly what hidden moves reach from its root, and from the targets
    /// of each arc that enters it.
    pub fn check(graph: &Graph, subsets: &Subsets, budget: &Budget) -> Limited<Self> {
        let (Subsets { sets, arcs, roots }, count) = (subsets, graph.arcs.len());
        let is_whole = arcs.len() == sets.len() && roots.len() == graph.initial.len();
        let is_in_range = sets.iter().flatten().all(|&rank| (rank as usize) < count);
        require(is_whole && is_in_range, "the automaton does not fit the list of states")?;
        // A state *generates* a node if hidden moves reach just the node's set from it alone.
        let (mut generates, mut last_seen, mut call) = (vec![None; count], vec![0; count], 0_u64);
        let mut is_closure = |sources: &[u32], node: u32| {
            let Some(set) = sets.get(node as usize) else { return false };
            let (mut found, mut done) = (sources.to_vec(), 0);
            call += 1;
            sources.iter().for_each(|&rank| last_seen[rank as usize] = call);
            while let Some(&rank) =
                found.get(done).filter(|&&it| generates[it as usize] != Some(node))
            {
                let hidden = graph.successors(rank as usize, true);
                let new = hidden.filter(|&to| std::mem::replace(&mut last_seen[to], call) != call);
                found.extend(new.map(|to| to as u32));
                done += 1;
            }
            let has_all = done < found.len() || found.len() == set.len();
            let is_equal = has_all && found.iter().all(|rank| set.binary_search(rank).is_ok());
            if let ([only], true) = (sources, is_equal) {
                generates[*only as usize] = Some(node);
            }
            is_equal
        };
        for (&rank, &node) in graph.initial.iter().zip(roots) {
            budget.check(0)?;
            require(is_closure(&[rank], node), "the set of an initial state's node is wrong")?;
        }
        for (set, arcs) in sets.iter().zip(arcs) {
            budget.check(0)?;
            let moves = set.iter().flat_map(|&rank| &graph.arcs[rank as usize]);
            let targets = grouped(moves.filter_map(|&(label, to)| Some((label?, to))));
            let has_labels = targets.keys().eq(arcs.iter().map(|(label, _)| label));
            require(has_labels, "a node's arcs are not the moves of its states")?;
            let is_right = targets.values().zip(arcs).all(|(to, arc)| is_closure(to, arc.1));
            require(is_right, "the set of a node is not what an arc leads to")?;
        }
        let dfa = Dfa(arcs.iter().map(|arcs| arcs.iter().copied().collect()).collect());
        let (dfa, class) = dfa.minimised(budget)?;
        Ok(Self { dfa, roots: roots.iter().map(|&node| class[node as usize]).collect() })
    }
}

/// The distinct targets of each label.
fn grouped(arcs: impl Iterator<Item = (u32, u32)>) -> BTreeMap<u32, Vec<u32>> {
    let mut targets = BTreeMap::<_, Vec<_>>::new();
    BTreeSet::from_iter(arcs)
        .into_iter()
        .for_each(|arc| targets.entry(arc.0).or_default().push(arc.1));
    targets
}

impl Dfa {
    /// The automaton that `arcs` defines from `root`, which is node 0, and what each node stands for.
    pub fn unfold<T: Clone + Eq + Hash>(
        root: T,
        arcs: impl Fn(&T) -> BTreeMap<u32, T>,
        budget: &Budget,
    ) -> Limited<(Self, Vec<T>)> {
        let (mut nodes, mut all) = (Numbering::default(), Vec::new());
        nodes.number(root);
        while let Some(node) = nodes.items.get(all.len()) {
            budget.tick(all.len())?;
            all.push(arcs(node).into_iter().map(|(label, to)| (label, nodes.number(to))).collect());
        }
        Ok((Self(all), nodes.items))
    }

    /// The node that `labels` lead to from `node`, if it allows them.
    pub fn after(&self, node: u32, labels: &[u32]) -> Option<u32> {
        labels.iter().try_fold(node, |node, label| self.0[node as usize].get(label).copied())
    }

    /// Moore's algorithm. It also gives the new number of each node, and node 0 keeps its own.
    pub fn minimised(&self, budget: &Budget) -> Limited<(Self, Vec<u32>)> {
        let mut class = vec![0; self.0.len()];
        loop {
            budget.check(0)?;
            let mut nodes = Numbering::default();
            let refined = Vec::from_iter(self.0.iter().map(|arcs| {
                nodes.number(arcs.iter().map(|(&label, &to)| (label, class[to as usize])).collect())
            }));
            if refined == class {
                return Ok((Self(nodes.items), class));
            }
            class = refined;
        }
    }

    /// The minimal automaton that allows, from node 0, what any of `roots` does.
    pub fn union(&self, roots: &[u32], budget: &Budget) -> Limited<Self> {
        let arcs = |nodes: &Vec<u32>| {
            grouped(nodes.iter().flat_map(|&node| &self.0[node as usize]).map(|(&a, &b)| (a, b)))
        };
        Ok(Self::unfold(roots.to_vec(), arcs, budget)?.0.minimised(budget)?.0)
    }
}
