//! A claim as a proposition of Lean, in the terms of `claims.lean`.

use super::gadget::Namespace;
use super::syntax::{indented, list, string, strings};
use crate::behaviour::compare::{PortMap, Relation};
use crate::claims::motion::{self, Inclusion};
use crate::claims::moves::{self, AboutRuns, Count, Kind, OfDiagram};
use crate::games::Rules;
use crate::model::condition::Condition;
use crate::model::motion::Traversal;
use crate::model::moves::MoveGame;
use crate::model::restriction::Restriction;
use crate::report::theorems::{Claim, Theorem};

pub(super) struct Statement<'a> {
    pub theorem: &'a Theorem,
    pub rules: &'a Rules,
    pub ours: &'a Namespace<'a>,
    pub theirs: Option<&'a Namespace<'a>>,
}

/// The system of a gadget at `start`, with only the states that `keys` allow in every phase.
fn restricted(gadget: &Namespace<'_>, start: &str, keys: &Restriction) -> String {
    match keys.invariant() {
        nothing if nothing == Condition::truth(true) => gadget.system(start),
        assumed => format!("({}.assuming ({}))", gadget.system(start), gadget.condition(&assumed)),
    }
}

impl Statement<'_> {
    /// That the claim holds at all its starts.
    pub fn claim(&self) -> String {
        self.at_each_start(match &self.theorem.claim {
            Claim::Moves(claim) => {
                self.of_moves(claim, self.rules.moves().expect("the claim is about it"))
            }
            Claim::Motion(claim) => self.of_motion(claim),
        })
    }

    /// That `assume`, `from` and `while` leave a state at each start, if the claim has any of them.
    pub fn non_vacuity(&self) -> Option<String> {
        let keys = self.keys().filter(|keys| !keys.is_empty())?;
        Some(self.at_each_start(match keys.from {
            Some(_) => self.satisfies("some", ".always (.all [])"),
            None => format!("{}.HasInitialState", self.system()),
        }))
    }

    fn keys(&self) -> Option<&Restriction> {
        match &self.theorem.claim {
            Claim::Moves(claim) => Some(&claim.restriction),
            Claim::Motion(claim) => match &claim.kind {
                motion::Kind::AboutRuns(_, keys) => Some(keys),
                _ => None,
            },
        }
    }

    /// In a comparison, `start` is a pair with a start of each gadget.
    fn at_each_start(&self, body: String) -> String {
        let ours = self.theorem.starts.iter().map(|&start| self.ours.start(start));
        let starts = match self.theirs.zip(self.theorem.partner.as_ref()) {
            Some((theirs, partner)) => {
                let pair = |(ours, &start)| format!("({ours}, {})", theirs.start(start));
                list(ours.zip(&partner.starts).map(pair))
            }
            None => list(ours),
        };
        indented(&format!("∀ start ∈ {starts},\n{body}"))
    }

    fn system(&self) -> String {
        let start = if self.theirs.is_some() { "start.1" } else { "start" };
        restricted(self.ours, start, self.keys().unwrap_or(&Restriction::default()))
    }

    fn condition(&self, condition: &Condition) -> String {
        format!("({})", self.ours.condition(condition))
    }

    fn satisfies(&self, quantifier: &str, goal: &str) -> String {
        let system = self.system();
        let Some(Restriction { from: Some(from), within, .. }) = self.keys() else {
            return format!("{system}.Satisfies .{quantifier} ({goal})");
        };
        let within = self.condition(within.as_ref().unwrap_or(&Condition::truth(true)));
        let from = self.condition(from);
        indented(&format!("{system}.SatisfiesFrom .{quantifier}\n{from}\n{within}\n({goal})"))
    }

    fn goal(&self, quantifier: &str, goal: &str, condition: &Condition) -> String {
        self.satisfies(quantifier, &format!(".{goal} {}", self.condition(condition)))
    }

    fn of_variants(&self, quantifier: &str, property: &str) -> String {
        indented(&format!("Quantifier.{quantifier}.Holds {}.variants\n({property})", self.system()))
    }

    fn of_moves(&self, claim: &moves::Claim, game: &dyn MoveGame) -> String {
        let (quantifier, system) = (if claim.some { "some" } else { "every" }, self.system());
        let port = |&port: &u32| string(&game.ports()[port as usize]);
        let order = |order: &Vec<u32>| list(order.iter().map(port));
        let of_orders = |property: &str, orders: &[Vec<u32>]| {
            self.of_variants(quantifier, &format!("{property} {}", list(orders.iter().map(order))))
        };
        match &claim.kind {
            Kind::Diagram(OfDiagram::Possible(orders)) => of_orders("Possible", orders),
            Kind::Diagram(OfDiagram::Impossible(orders)) => of_orders("Impossible", orders),
            Kind::Diagram(OfDiagram::Orders(orders)) => of_orders("Orders", orders),
            Kind::Diagram(OfDiagram::FullCrossing(pairs)) => {
                let pairs = list(pairs.iter().map(|[a, b]| format!("({}, {})", port(a), port(b))));
                let (outward, once) = (self.ours.outward("start"), game.ports_move_once());
                self.of_variants(quantifier, &format!("FullCrossing {pairs} {outward} {once}"))
            }
            Kind::Compared(partner, ports, assumed) => {
                let theirs = self.theirs.expect("a comparison has a partner");
                let theirs = self.renamed(restricted(theirs, "start.2", assumed), ports);
                let head = match (partner.relation, claim.some) {
                    (Relation::BehavesAs, false) => "Matched BehavesAs",
                    (Relation::SameOutputs, false) => "Matched SameOutputs",
                    (Relation::Refines, false) => "RelatedToStart .every Refines",
                    (Relation::BehavesAs, true) => "RelatedToStart .some BehavesAs",
                    (Relation::SameOutputs, true) => "RelatedToStart .some SameOutputs",
                    (Relation::Refines, true) => "RelatedToStart .some Refines",
                };
                indented(&format!("{head} {system}.variants\n{theirs}.variants"))
            }
            Kind::Always(it) => self.goal(quantifier, "always", it),
            Kind::Unreachable(it) => self.goal(quantifier, "unreachable", it),
            Kind::StaysReachable(it) => self.goal(quantifier, "staysReachable", it),
            Kind::Reachable(it, None) => self.goal(quantifier, "reachable", it),
            Kind::Reachable(it, Some(after)) => {
                self.goal(quantifier, &format!("reachableAfter {}", order(after)), it)
            }
            Kind::Legal { given, sequences, then } => {
                let names = |moves: &Vec<_>| strings(moves.iter().map(|&it| game.move_name(it)));
                let (given, then) = (self.condition(given), self.condition(then));
                let sequences = list(sequences.iter().map(names));
                indented(&format!("{system}.Legal .{quantifier} {given} {sequences}\n{then}"))
            }
            Kind::Counts(counts) => {
                let each = counts.iter().map(|(count, number)| self.count(*count, number));
                Vec::from_iter(each).join(" ∧\n")
            }
            Kind::Solvable => {
                let reachable = |it: &Condition| self.goal("every", "reachable", it);
                match (game.goal(), game.structure().map(|it| it.graph())) {
                    (Some(goal), _) => reachable(goal),
                    // The target can be reversed exactly if both its directions can be reached.
                    (None, graph) => {
                        let target = graph.and_then(|it| Some(it.side_variable(it.target?)));
                        let target = target.expect("checked when read");
                        [0, 1].map(|side| reachable(&target.is(side))).join(" ∧\n")
                    }
                }
            }
            Kind::Structure(_) | Kind::Acyclic => unreachable!("these have no theorem"),
        }
    }

    fn count(&self, count: Count, number: &dyn std::fmt::Display) -> String {
        let system = self.system();
        let counted = match count {
            Count::Starts => {
                let starts = (0..self.ours.subject.starts.len()).map(|it| self.ours.start(it));
                return format!("{}.length = {number}", list(starts));
            }
            Count::InitialStates => format!("{system}.initial"),
            Count::States => format!("{system}.IsReachable"),
            Count::Transitions => format!("{system}.IsTransition"),
            Count::Variants => format!("{system}.variants"),
            Count::Nodes => format!("(IsNode (union {system}.variants))"),
            Count::Arcs => format!("(IsArc (union {system}.variants))"),
            Count::LegalStates => unreachable!("this has no theorem"),
        };
        format!("HasCount {counted} {number}")
    }

    /// The partner's `system`, with our names for its ports, or for its traversals.
    fn renamed(&self, system: String, ports: &PortMap) -> String {
        let (ours, theirs) = (&self.ours.subject.ports, self.theirs.expect("there is a partner"));
        let theirs: Vec<_> =
            (0..ours.len()).map(|it| theirs.subject.ports[ports.of(it)].clone()).collect();
        if *ours == theirs {
            return system;
        }
        let labels = |ports: &[String]| match self.theorem.claim {
            Claim::Moves(_) => ports.to_vec(),
            Claim::Motion(_) => Traversal::all(ports.len()).map(|it| it.name(ports)).collect(),
        };
        let pairs = labels(&theirs).into_iter().zip(labels(ours));
        let pairs = pairs.map(|(theirs, ours)| format!("({}, {})", string(&theirs), string(&ours)));
        format!("({system}.renamed {})", list(pairs))
    }

    fn of_motion(&self, claim: &motion::Claim) -> String {
        let goal = |goal, condition| self.goal("every", goal, condition);
        match &claim.kind {
            motion::Kind::Compared(comparison) => {
                let relation = match comparison.inclusion {
                    Inclusion::Equal => "AcceptsTheSame",
                    Inclusion::AtMost => "AcceptsAtMost",
                    Inclusion::AtLeast => "AcceptsAtLeast",
                };
                let theirs = &self.theirs.expect("a comparison has a partner").prefix;
                let theirs = format!("({theirs}network.accepting start.2)");
                let theirs = self.renamed(theirs, &comparison.ports);
                let ours = "(network.accepting start.1)";
                indented(&format!("Matched {relation} {ours}.variants\n{theirs}.variants"))
            }
            motion::Kind::Sequences(sequences, is_possible) => {
                let ports = &self.ours.subject.ports;
                let names = |it: &Vec<Traversal>| strings(it.iter().map(|it| it.name(ports)));
                let property = if *is_possible { "Possible" } else { "Impossible" };
                self.of_variants(
                    "every",
                    &format!("{property} {}", list(sequences.iter().map(names))),
                )
            }
            motion::Kind::Reachable(it, true)
            | motion::Kind::AboutRuns(AboutRuns::Reachable(it), _) => goal("reachable", it),
            motion::Kind::Reachable(it, false)
            | motion::Kind::AboutRuns(AboutRuns::Unreachable(it), _) => goal("unreachable", it),
            motion::Kind::AboutRuns(AboutRuns::Always(it), _) => goal("always", it),
            motion::Kind::AboutRuns(AboutRuns::StaysReachable(it), _) => goal("staysReachable", it),
            motion::Kind::Counts(counts) => {
                let each = counts.iter().map(|(count, number)| match count {
                    motion::Count::States => self.count(Count::States, number),
                    motion::Count::Parts => format!("network.parts.length = {number}"),
                    motion::Count::Nodes | motion::Count::Arcs => {
                        unreachable!("these have no theorem")
                    }
                });
                Vec::from_iter(each).join(" ∧\n")
            }
            motion::Kind::Planar(_) | motion::Kind::Class(..) => {
                unreachable!("these have no theorem")
            }
        }
    }
}
