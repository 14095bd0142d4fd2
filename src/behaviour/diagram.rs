//! The port diagram: the minimal deterministic automaton of the sequences of port moves.
//!
//! Every move turns its port, so a sequence determines the port pattern. Pairing the nodes of the
//! minimal automaton with those patterns therefore keeps apart exactly the nodes whose ports differ.

use std::collections::{BTreeMap, BTreeSet};

use crate::engines::automaton::Automaton;
use crate::engines::path::{self, Step, Tree};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::{Direction, MoveGame};
use crate::model::numbering::Numbering;

/// A sequence of port moves.
pub(crate) type Order = Vec<u32>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub ports: Vec<Direction>,
    /// For each port, whether it has used up its one move.
    pub reversed: Vec<bool>,
    /// `(port, node)`, by the name of the port.
    pub arcs: Vec<(u32, u32)>,
}

impl Node {
    pub fn next(&self, port: u32) -> Option<u32> {
        self.arcs.iter().find(|arc| arc.0 == port).map(|arc| arc.1)
    }
}

/// Node 0 is the start, and no node comes before one that has a shorter order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PortDiagram {
    pub nodes: Vec<Node>,
    /// The first of the shortest orders to each node. It numbers the nodes as the diagram does.
    shortest: Tree<u32, u32>,
}

impl PortDiagram {
    /// `orders` must be minimal.
    pub fn new(
        game: &dyn MoveGame,
        start: usize,
        orders: &Automaton,
        budget: &Budget,
    ) -> Limited<Self> {
        let first = &game.starts()[start].ports;
        let mut seen = Numbering::default();
        seen.number((0, first.clone()));
        let mut nodes = Vec::new();
        while let Some((at, ports)) = seen.items.get(nodes.len()).cloned() {
            budget.tick(nodes.len())?;
            let mut arcs = orders.arcs(at).to_vec();
            arcs.sort_by_key(|&(port, _)| &game.ports()[port as usize]);
            for (port, to) in &mut arcs {
                let mut turned = ports.clone();
                turned[*port as usize] = turned[*port as usize].turned();
                *to = seen.number((*to, turned));
            }
            let used = |(now, then)| game.ports_move_once() && now != then;
            let reversed = ports.iter().zip(first).map(used).collect();
            nodes.push(Node { ports, reversed, arcs });
        }
        let steps = |&node: &u32, out: &mut Vec<_>| {
            out.extend(nodes[node as usize].arcs.iter().map(|&(port, to)| Step::free(port, to)));
            Ok(())
        };
        Ok(Self { shortest: path::tree([0], steps, budget)?, nodes })
    }

    /// Whether some order turns all the ports that `pattern` has turned from the start, and more.
    pub fn can_turn_more_than(&self, pattern: &[Direction]) -> bool {
        let first = &self.nodes[0].ports;
        self.nodes.iter().any(|Node { ports, .. }| {
            let is_kept = |port: usize| [first[port], ports[port]].contains(&pattern[port]);
            ports != pattern && (0..pattern.len()).all(is_kept)
        })
    }

    /// Whether no port can move at `node`, although another order turns the same ports and more. So
    /// a CHOICE that has used one of its outputs is at no dead end.
    pub fn is_dead_end(&self, node: usize) -> bool {
        self.nodes[node].arcs.is_empty() && self.can_turn_more_than(&self.nodes[node].ports)
    }

    pub fn arc_count(&self) -> usize {
        self.nodes.iter().map(|node| node.arcs.len()).sum()
    }

    /// Every arc as `(from, port, to)`.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.nodes.iter().enumerate().flat_map(|(from, node)| {
            node.arcs.iter().map(move |&(port, to)| (from, port as usize, to as usize))
        })
    }

    /// For each set of inputs, the sets of outputs that can be had with it, smaller sets first. An
    /// input is a port that begins pointing out. The ports must move once.
    pub fn yields(&self) -> Vec<(Order, Vec<Order>)> {
        let mut yields: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for node in &self.nodes {
            let moved =
                (0..).zip(&node.reversed).filter(|(_, moved)| **moved).map(|(port, _)| port);
            let (inputs, outputs): (Order, Order) =
                moved.partition(|&port| node.ports[port as usize] == Direction::In);
            yields.entry((inputs.len(), inputs)).or_default().insert((outputs.len(), outputs));
        }
        let sets = |sets: BTreeSet<(usize, Order)>| sets.into_iter().map(|set| set.1).collect();
        yields.into_iter().map(|((_, inputs), outputs)| (inputs, sets(outputs))).collect()
    }

    /// The first of the shortest orders that lead to `node`.
    pub fn order_to(&self, node: usize) -> Order {
        self.shortest.path_to(node).labels
    }

    /// The length of the longest prefix of `order` that the diagram allows.
    pub fn allowed_prefix(&self, order: &[u32]) -> usize {
        let step = |node: &mut u32, &port: &u32| {
            *node = self.nodes[*node as usize].next(port)?;
            Some(())
        };
        order.iter().scan(0, step).count()
    }

    /// The orders that cannot be extended, by name, each with its last node. `None` if there are
    /// more than `most`, or if the ports can move for ever.
    pub fn orders(&self, most: usize) -> Option<Vec<(Order, usize)>> {
        let mut found = Vec::new();
        let mut open = vec![(Order::new(), 0)];
        while let Some((order, node)) = open.pop() {
            if order.len() >= self.nodes.len() || found.len() == most {
                return None;
            }
            let arcs = &self.nodes[node].arcs;
            let longer = |&(port, to): &(u32, u32)| ([&order[..], &[port]].concat(), to as usize);
            open.extend(arcs.iter().rev().map(longer));
            if arcs.is_empty() {
                found.push((order, node));
            }
        }
        Some(found)
    }
}

/// An order in words, such as `b, a, d`.
pub(crate) fn spelled(ports: &[String], order: &[u32]) -> String {
    order.iter().map(|&port| ports[port as usize].as_str()).collect::<Vec<_>>().join(", ")
}

/// `after b, a, d`, or `at the start`.
pub(crate) fn after(ports: &[String], order: &[u32]) -> String {
    match order {
        [] => "at the start".into(),
        _ => format!("after {}", spelled(ports, order)),
    }
}
