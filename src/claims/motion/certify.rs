//! Decides a claim about a motion-planning gadget from checked certificates.

use std::rc::Rc;
use std::sync::Arc;

use super::{Claim, Count, Inclusion, Kind};
use crate::check::automaton::Dfa;
use crate::check::graph::Graph;
use crate::check::motion::{self, ACCEPT};
use crate::claims::certifier::{Certifier, all};
use crate::claims::moves::{AboutRuns, Runs};
use crate::engines::{certificate, initial};
use crate::model::condition::Condition;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::{
    AgentSystem, Body, CompiledNetwork, FlatNetwork, MotionGadget, MotionTable, Traversal,
};
use crate::model::moves::State;
use crate::model::restriction::Restriction;

/// One start of a gadget as a flat network, whose searched tables have been checked.
struct CheckedNetwork {
    network: CompiledNetwork,
    name: String,
}

fn graph_of(
    name: &str,
    gadget: &dyn AgentSystem,
    initial: State,
    certifier: &mut Certifier<'_>,
) -> Limited<Rc<Graph>> {
    certifier.graph(name, |_| Ok(motion::system(gadget, initial)), certificate::plain_states)
}

impl CheckedNetwork {
    fn new(
        name: String,
        gadget: &Arc<MotionGadget>,
        start: u32,
        certifier: &mut Certifier<'_>,
    ) -> Limited<Self> {
        let (flat, mut tables) =
            (FlatNetwork::new(gadget, start), Vec::<(Arc<MotionTable>, u32)>::new());
        for (number, part) in flat.parts.iter().enumerate() {
            let name = format!("{name}, part {number}");
            let twin =
                flat.parts[..number].iter().position(|it| Arc::ptr_eq(&it.gadget, &part.gadget));
            let table = match (&part.gadget.body, twin) {
                (Body::Table(table), _) => table.clone(),
                (_, Some(earlier)) => tables[earlier].0.clone(),
                (Body::Board(board), _) => {
                    let graph = graph_of(
                        &name,
                        &**board,
                        initial::all(&**board, 0, certifier.budget)?,
                        certifier,
                    )?;
                    motion::table(&graph, &part.gadget.ports, certifier.budget)?.into()
                }
                (Body::Postselection(it), _) => {
                    let graph =
                        Self::new(name, &it.inner, it.start, certifier)?.graph(certifier)?;
                    motion::postselected(
                        &motion::table(&graph, &it.inner.ports, certifier.budget)?,
                        it,
                    )?
                    .into()
                }
                (Body::Network(_), _) => unreachable!("the network is flat"),
            };
            tables.push((table, part.start));
        }
        Ok(Self { network: CompiledNetwork::new(flat, tables, ""), name })
    }

    fn graph(&self, certifier: &mut Certifier<'_>) -> Limited<Rc<Graph>> {
        graph_of(&self.name, &self.network, self.network.initial(), certifier)
    }

    /// The sequences of traversals from node 0, each followed by [`ACCEPT`] if it may end there.
    fn language(&self, certifier: &mut Certifier<'_>) -> Limited<Dfa> {
        let graph = self.graph(certifier)?;
        let traces = certifier.traces(&self.name, &graph)?;
        traces.dfa.union(&traces.roots, certifier.budget)
    }

    fn count(&self, count: Count, certifier: &mut Certifier<'_>) -> Limited<usize> {
        let (network, budget) = (&self.network, certifier.budget);
        Ok(match count {
            Count::Parts => network.flat.parts.len(),
            Count::States => {
                self.graph(certifier)?.states().filter(|it| network.is_outside(it)).count()
            }
            Count::Nodes => trimmed(self.language(certifier)?, budget)?.0.len(),
            Count::Arcs => {
                let is_shown = |from: u32, label: u32, to: u32| {
                    let Traversal { entrance, exit } =
                        Traversal::of_label(label, network.flat.ports.len().max(1));
                    label != ACCEPT && (from, entrance) != (to, exit)
                };
                let nodes = (0..).zip(trimmed(self.language(certifier)?, budget)?.0);
                nodes
                    .map(|(from, arcs)| {
                        arcs.iter().filter(|arc| is_shown(from, *arc.0, *arc.1)).count()
                    })
                    .sum()
            }
        })
    }

    fn decide(
        &self,
        claim: &AboutRuns,
        keys: &Restriction,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        let (outside, name) =
            (CompiledNetwork::outside(), format!("{}, runs from {}", certifier.claim, self.name));
        let runs = Runs { game: &self.network, start: 0, keys: &keys.observed_in(&outside), name };
        runs.decide(claim, None, &outside, false, certifier)
    }
}

/// The minimal automaton of the sequences that can be continued until they are accepted.
fn trimmed(mut dfa: Dfa, budget: &Budget) -> Limited<Dfa> {
    let mut is_live = Vec::from_iter(dfa.0.iter().map(|arcs| arcs.contains_key(&ACCEPT)));
    loop {
        budget.check(0)?;
        let grown =
            Vec::from_iter(dfa.0.iter().map(|arcs| arcs.values().any(|&to| is_live[to as usize])));
        if grown == is_live {
            dfa.0.iter_mut().for_each(|arcs| arcs.retain(|_, to| is_live[*to as usize]));
            return dfa.union(&[0], budget);
        }
        is_live = grown;
    }
}

impl Claim {
    /// Whether the claim holds.
    pub fn certify(
        &self,
        gadget: &Arc<MotionGadget>,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        all(self.starts.iter().map(|&start| self.certify_start(gadget, start, certifier)))
    }

    fn certify_start(
        &self,
        gadget: &Arc<MotionGadget>,
        start: u32,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        let network = |certifier: &mut Certifier<'_>| {
            CheckedNetwork::new(format!("start {start}"), gadget, start, certifier)
        };
        let (ports, budget) = (gadget.ports.len(), certifier.budget);
        match &self.kind {
            Kind::Planar(_) => Err(Stop::Capacity("planarity")),
            Kind::Class(class, wanted) => {
                Ok(gadget.table().expect("checked when read").violation(*class).is_none()
                    == *wanted)
            }
            Kind::Compared(comparison) => {
                let ours = network(certifier)?.language(certifier)?;
                let paired = comparison.paired_start(gadget, start)?;
                let name = format!("{}, partner, start {paired}", certifier.claim);
                let theirs = CheckedNetwork::new(name, &comparison.theirs, paired, certifier)?
                    .language(certifier)?;
                let sides = [
                    (Inclusion::AtLeast, &ours, &theirs, comparison.ports.clone()),
                    (Inclusion::AtMost, &theirs, &ours, comparison.ports.inverse()),
                ];
                let claimed =
                    sides.into_iter().filter(|(unless, ..)| *unless != comparison.inclusion);
                all(claimed.map(|(_, lesser, greater, map)| {
                    let renamed = |label| {
                        let Traversal { entrance, exit } = Traversal::of_label(label, ports);
                        let [entrance, exit] =
                            [entrance, exit].map(|port| map.of(port as usize) as u32);
                        Traversal { entrance, exit }.label(ports)
                    };
                    motion::is_included(lesser, greater, &renamed, budget)
                }))
            }
            Kind::Sequences(sequences, wanted) => {
                let language = network(certifier)?.language(certifier)?;
                let labels = |sequence: &[Traversal]| {
                    Vec::from_iter(sequence.iter().map(|it| it.label(ports)))
                };
                Ok(sequences.iter().all(|it| language.after(0, &labels(it)).is_some() == *wanted))
            }
            Kind::Reachable(condition, wanted) => {
                let claim = AboutRuns::Unreachable(Condition::clone(condition));
                Ok(network(certifier)?.decide(&claim, &Restriction::default(), certifier)?
                    != *wanted)
            }
            Kind::AboutRuns(claim, keys) => network(certifier)?.decide(claim, keys, certifier),
            Kind::Counts(counts) => {
                let network = network(certifier)?;
                all(counts.iter().map(|&(count, claimed)| {
                    Ok(network.count(count, certifier)? as u64 == claimed)
                }))
            }
        }
    }
}
