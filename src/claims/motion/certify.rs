//! Decides a claim about a motion-planning gadget from checked certificates.

use std::rc::Rc;
use std::sync::Arc;

use super::{Claim, Count, Inclusion, Kind};
use crate::check::automaton::Dfa;
use crate::check::graph::Graph;
use crate::check::motion::{self, ACCEPT};
use crate::claims::certifier::{Certifier, all, or_else};
use crate::claims::moves::{AboutRuns, Runs};
use crate::engines::{certificate, initial};
use crate::model::condition::Condition;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::{
    AgentSystem, Body, CompiledNetwork, FlatNetwork, MotionGadget, MotionTable, Network, Traversal,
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
    certifier.graph(
        name,
        |_| Ok(motion::system(gadget, initial.clone())),
        |_, trial| certificate::agent_states(gadget, &initial, trial),
    )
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

/// [`CheckedNetwork::language`], for which each part that is no written table is first replaced by its
/// own language. That usually leaves far fewer states.
fn language(
    name: &str,
    gadget: &Arc<MotionGadget>,
    start: u32,
    certifier: &mut Certifier<'_>,
) -> Limited<Dfa> {
    let whole = |certifier: &mut Certifier<'_>| {
        CheckedNetwork::new(name.to_owned(), gadget, start, certifier)?.language(certifier)
    };
    let Body::Network(network) = &gadget.body else { return whole(certifier) };
    let (name, mut parts) = (format!("{name}, by parts"), network.parts.clone());
    let mut by_parts = || {
        for (number, part) in
            network.parts.iter().enumerate().filter(|(_, it)| it.gadget.table().is_none())
        {
            let twin =
                network.parts[..number].iter().position(|it| Arc::ptr_eq(&it.gadget, &part.gadget));
            parts[number].gadget = match twin {
                Some(earlier) => parts[earlier].gadget.clone(),
                None => {
                    let (own, ports) = (
                        language(
                            &format!("{name}, language {number}"),
                            &part.gadget,
                            0,
                            certifier,
                        )?,
                        &part.gadget.ports,
                    );
                    let body = Body::Table(motion::table_of_language(&own, ports).into());
                    MotionGadget { ports: ports.clone(), starts: vec![0], body }.into()
                }
            };
        }
        let (nodes, ports) = (network.nodes.clone(), network.ports.clone());
        let body =
            Body::Network(Network { nodes, ports, parts: parts.clone(), size: network.size });
        let reduced = MotionGadget { ports: gadget.ports.clone(), starts: vec![0], body };
        CheckedNetwork::new(name.clone(), &reduced.into(), 0, certifier)?.language(certifier)
    };
    or_else(by_parts(), || whole(certifier))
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
        let name = format!("start {start}");
        let network = |certifier: &mut Certifier<'_>| {
            CheckedNetwork::new(name.clone(), gadget, start, certifier)
        };
        let ours = |certifier: &mut Certifier<'_>| language(&name, gadget, start, certifier);
        let (ports, budget) = (gadget.ports.len(), certifier.budget);
        match &self.kind {
            Kind::Planar(_) => Err(Stop::Capacity("planarity")),
            Kind::Class(class, wanted) => {
                Ok(gadget.table().expect("checked when read").violation(*class).is_none()
                    == *wanted)
            }
            Kind::Compared(comparison) => {
                let ours = ours(certifier)?;
                let paired = comparison.paired_start(gadget, start)?;
                let name = format!("{}, partner, start {paired}", certifier.claim);
                let theirs = language(&name, &comparison.theirs, paired, certifier)?;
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
                let language = ours(certifier)?;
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
            Kind::Counts(counts) => all(counts.iter().map(|&(count, claimed)| {
                let mut diagram = || trimmed(ours(certifier)?, budget);
                let found = match count {
                    Count::Nodes => diagram()?.0.len(),
                    Count::Arcs => {
                        let table = motion::table_of_language(&diagram()?, &gadget.ports);
                        table
                            .transitions
                            .iter()
                            .filter(|it| (it.from, it.entrance) != (it.to, it.exit))
                            .count()
                    }
                    Count::Parts => FlatNetwork::new(gadget, start).parts.len(),
                    Count::States => {
                        let whole = network(certifier)?;
                        whole
                            .graph(certifier)?
                            .states()
                            .filter(|it| whole.network.is_outside(it))
                            .count()
                    }
                };
                Ok(found as u64 == claimed)
            })),
        }
    }
}
