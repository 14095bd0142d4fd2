//! Deterministic automata in which every node accepts: sets of sequences that are closed under
//! taking prefixes.

use super::explicit::{Arc, Arcs};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::Move;
use crate::model::numbering::Numbering;

/// For each node, its arcs as `(label, target)` in the order of their labels.
///
/// A minimal automaton that is [`Automaton::rooted`] is canonical: two of them are equal exactly
/// when they allow the same sequences from node 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Automaton(pub Vec<Vec<(u32, u32)>>);

impl Automaton {
    /// The automaton of all that can be reached from `roots`, which get the first numbers, and what
    /// each node stands for. `arcs` gives a node's arcs in the order of their labels.
    pub fn unfold<T: Clone + Eq + std::hash::Hash, E>(
        roots: impl IntoIterator<Item = T>,
        mut arcs: impl FnMut(&T) -> Result<Vec<(u32, T)>, E>,
    ) -> Result<(Self, Vec<T>), E> {
        let mut nodes = Numbering::default();
        for root in roots {
            nodes.number(root);
        }
        let mut automaton = Self::default();
        while let Some(node) = nodes.items.get(automaton.len()) {
            let arcs = arcs(node)?.into_iter();
            automaton.0.push(arcs.map(|(label, to)| (label, nodes.number(to))).collect());
        }
        Ok((automaton, nodes.items))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn arcs(&self, node: u32) -> &[(u32, u32)] {
        &self.0[node as usize]
    }

    pub fn next(&self, node: u32, label: u32) -> Option<u32> {
        self.arcs(node).iter().find(|arc| arc.0 == label).map(|arc| arc.1)
    }

    /// The part that can be reached from `roots`, with each label changed by `relabel`, and the old
    /// number of each node. The numbering depends on the new labels and the order of `roots` alone.
    pub fn relabelled(
        &self,
        roots: impl IntoIterator<Item = u32>,
        relabel: impl Fn(u32) -> u32,
    ) -> (Self, Vec<u32>) {
        let Ok(result) = Self::unfold::<u32, std::convert::Infallible>(roots, |&node| {
            let mut arcs: Vec<_> =
                self.arcs(node).iter().map(|&(label, to)| (relabel(label), to)).collect();
            arcs.sort_unstable();
            Ok(arcs)
        });
        result
    }

    pub fn rooted(&self, root: u32) -> Self {
        self.relabelled([root], |label| label).0
    }

    /// Merges the nodes that allow the same sequences, and gives each old node's new number.
    pub fn minimised(&self, budget: &Budget) -> Limited<(Self, Vec<u32>)> {
        let (mut class, mut classes) = (vec![0; self.len()], 1);
        loop {
            let mut signatures = Numbering::default();
            let mut refined = Vec::with_capacity(self.len());
            for (node, arcs) in self.0.iter().enumerate() {
                budget.tick(node)?;
                let signature: Vec<_> =
                    arcs.iter().map(|&(label, to)| (label, class[to as usize])).collect();
                refined.push(signatures.number(signature));
            }
            // Each round refines the last, and numbers classes by their first node. So if the
            // number of classes has not grown, the numbering has not changed either.
            if signatures.items.len() <= classes {
                return Ok((Self(signatures.items), refined));
            }
            (class, classes) = (refined, signatures.items.len());
        }
    }

    /// The canonical automaton of the sequences from node 0.
    pub fn canonical(&self, budget: &Budget) -> Limited<Self> {
        let (minimal, class) = self.minimised(budget)?;
        Ok(minimal.rooted(class[0]))
    }

    /// The canonical automaton of the sequences that any of `automata` allows.
    pub fn union(automata: &[&Self], budget: &Budget) -> Limited<Self> {
        let root: Vec<(usize, u32)> = (0..automata.len()).map(|which| (which, 0)).collect();
        let (union, _) = Self::unfold([root], |members| {
            budget.check(0)?;
            let arcs = members.iter().flat_map(|&(which, node)| {
                automata[which].arcs(node).iter().map(move |&(label, to)| (label, (which, to)))
            });
            Limited::Ok(grouped(arcs.collect()))
        })?;
        union.canonical(budget)
    }

    /// The minimal automaton of the visible moves of `graph`, and the node of each of its first
    /// `roots` nodes. `label` gives the label of a visible move.
    pub fn of_graph(
        graph: &Arcs,
        roots: usize,
        label: impl Fn(Move) -> Option<u32>,
        budget: &Budget,
    ) -> Limited<(Self, Vec<u32>)> {
        let subsets = SubsetAutomaton::of_graph(graph, 0..roots as u32, label, budget)?;
        let (minimal, class) = subsets.automaton.minimised(budget)?;
        Ok((minimal, subsets.roots.iter().map(|&node| class[node as usize]).collect()))
    }
}

/// The subset construction on a graph whose hidden cycles have been contracted.
pub(super) struct SubsetAutomaton {
    pub automaton: Automaton,
    /// The node of each root.
    pub roots: Vec<u32>,
    /// The strongly connected component of each state, and those that make up each node.
    pub component: Vec<u32>,
    pub sets: Vec<Vec<u32>>,
}

impl SubsetAutomaton {
    pub fn of_graph(
        graph: &Arcs,
        roots: impl Iterator<Item = u32>,
        label: impl Fn(Move) -> Option<u32>,
        budget: &Budget,
    ) -> Limited<Self> {
        let (component, quotient) = condense(graph, &label, budget)?;
        let (mut seen, mut visit) = (vec![0_u64; quotient.nodes()], 0);
        let mut closure = |mut set: Vec<u32>| -> Limited<Vec<u32>> {
            visit += 1;
            set.iter().for_each(|&node| seen[node as usize] = visit);
            let mut next = 0;
            while let Some(&node) = set.get(next) {
                for arc in quotient.from(node).iter().filter(|arc| arc.action == HIDDEN) {
                    if std::mem::replace(&mut seen[arc.to as usize], visit) != visit {
                        set.push(arc.to);
                    }
                }
                next += 1;
            }
            set.sort_unstable();
            budget.check(0).map(|()| set)
        };
        let mut distinct = Numbering::default();
        let roots = roots.map(|root| distinct.number(component[root as usize])).collect();
        // Distinct components have distinct closures, so the roots keep these numbers.
        let sets =
            distinct.items.iter().map(|&root| closure(vec![root])).collect::<Limited<Vec<_>>>()?;
        let mut members = 0;
        let (automaton, sets) = Automaton::unfold(sets, |set| {
            // A subset costs about as much as a state does for every eight members.
            members += set.len() as u64 + 8;
            budget.check_trial(members / 8)?;
            let arcs = set.iter().flat_map(|&node| quotient.from(node));
            let visible = arcs.filter(|arc| arc.action != HIDDEN).map(|arc| (arc.action, arc.to));
            let groups = grouped(visible.collect()).into_iter();
            groups.map(|(label, targets)| Limited::Ok((label, closure(targets)?))).collect()
        })?;
        Ok(Self { automaton, roots, component, sets })
    }
}

/// The distinct targets of each label, all in order.
fn grouped<T: Ord + Copy>(mut arcs: Vec<(u32, T)>) -> Vec<(u32, Vec<T>)> {
    arcs.sort_unstable();
    arcs.dedup();
    let groups = arcs.chunk_by(|a, b| a.0 == b.0);
    groups.map(|group| (group[0].0, group.iter().map(|arc| arc.1).collect())).collect()
}

const HIDDEN: u32 = u32::MAX;

/// Contracts the strongly connected components of the hidden moves, by Tarjan's algorithm. Returns
/// each node's component, and the arcs between components with labels or [`HIDDEN`] as their
/// actions.
fn condense(
    graph: &Arcs,
    label: &impl Fn(Move) -> Option<u32>,
    budget: &Budget,
) -> Limited<(Vec<u32>, Arcs)> {
    const NONE: u32 = u32::MAX;
    budget.reserve(16 * graph.nodes() as u64)?;
    let (mut low, mut component) = (vec![NONE; graph.nodes()], vec![NONE; graph.nodes()]);
    let (mut open, mut path) = (Vec::new(), Vec::<(u32, u32, u32)>::new());
    let (mut components, mut steps) = (0, 0);
    for root in 0..graph.nodes() as u32 {
        let mut enter = (low[root as usize] == NONE).then_some(root);
        loop {
            // A node's depth in `open` serves as its index: it is unique among the open nodes.
            if let Some(node) = enter.take() {
                low[node as usize] = open.len() as u32;
                path.push((node, 0, open.len() as u32));
                open.push(node);
                steps += 1;
                budget.tick(steps)?;
            }
            let Some((node, next, depth)) = path.last_mut() else { break };
            let Some(arc) = graph.from(*node).get(*next as usize) else {
                if low[*node as usize] == *depth {
                    open.drain(*depth as usize..)
                        .for_each(|member| component[member as usize] = components);
                    components += 1;
                }
                path.pop();
                continue;
            };
            let to = arc.to as usize;
            if label(arc.action).is_none() && component[to] == NONE {
                if low[to] == NONE {
                    // The arc is looked at again once its target is done.
                    enter = Some(arc.to);
                    continue;
                }
                low[*node as usize] = low[*node as usize].min(low[to]);
            }
            *next += 1;
        }
    }
    let between = || {
        graph.iter().filter_map(|(from, arc)| {
            let (from, to) = (component[from as usize], component[arc.to as usize]);
            let action = label(arc.action).unwrap_or(HIDDEN);
            (action != HIDDEN || from != to).then_some((from, Arc { action, to }))
        })
    };
    budget.reserve(8 * (components as u64 + between().count() as u64))?;
    let quotient = Arcs::collect(components as usize, between);
    Ok((component, quotient))
}
