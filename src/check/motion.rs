//! The tables and the languages of motion-planning gadgets, from their checked graphs.

use std::collections::BTreeSet;

use super::automaton::Dfa;
use super::graph::{Graph, System};
use super::require;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::{AgentSystem, MotionTable, Postselection, Transition, Traversal};
use crate::model::moves::{MoveVisitor, State};
use crate::model::numbering::Numbering;

/// The label of a move that changes nothing, and is legal where a sequence may end.
pub(crate) const ACCEPT: u32 = u32::MAX - 1;

pub(crate) fn system(gadget: &dyn AgentSystem, initial: State) -> System<'_> {
    let moves = move |state: &[u64], visit: &mut MoveVisitor<'_>| {
        gadget.defect(state).map_or(Ok(()), |why| Err(Stop::refused(why)))?;
        if gadget.is_outside(state) && gadget.accepts(state) {
            visit(Some(ACCEPT as usize), state);
        }
        gadget.legal_steps(state, visit).map_err(Stop::refused)
    };
    System { words: gadget.words(), initial: vec![initial], moves: Box::new(moves) }
}

/// The states between two traversals, from the initial one on, and the traversals between them.
pub(crate) fn table(graph: &Graph, ports: &[String], budget: &Budget) -> Limited<MotionTable> {
    let (mut outside, mut transitions, mut accepting) =
        (Numbering::default(), Vec::new(), Vec::new());
    outside.number(graph.initial[0]);
    while let Some(&first) = outside.items.get(accepting.len()) {
        budget.check(0)?;
        let (from, mut seen, mut pending) = (accepting.len() as u32, BTreeSet::new(), vec![first]);
        accepting.push(graph.arcs[first as usize].contains(&(Some(ACCEPT), first)));
        while let Some(rank) = pending.pop() {
            for &(label, to) in graph.arcs[rank as usize].iter().filter(|arc| arc.0 != Some(ACCEPT))
            {
                if let Some(Traversal { entrance, exit }) =
                    label.map(|it| Traversal::of_label(it, ports.len()))
                {
                    transitions.push(Transition { from, entrance, exit, to: outside.number(to) });
                } else if seen.insert(to) {
                    pending.push(to);
                }
            }
        }
    }
    Ok(MotionTable::numbered(ports.to_vec(), transitions, accepting))
}

/// The unbroken states of `whole` that the kept ports lead to, if these never mend a broken one.
pub(crate) fn postselected(whole: &MotionTable, of: &Postselection) -> Limited<MotionTable> {
    let mut unbroken = BTreeSet::from_iter(0..whole.states.len() as u32);
    for &check in of.checks.iter().rev() {
        let passing = whole
            .transitions
            .iter()
            .filter(|it| it.traversal() == check && unbroken.contains(&it.to));
        unbroken = passing.map(|it| it.from).collect();
    }
    require(unbroken.contains(&0), "a postselection starts broken")?;
    let kept_as = |port: u32| of.kept.iter().position(|&it| it == port).map(|it| it as u32);
    let (mut transitions, mut seen, mut pending) = (Vec::new(), BTreeSet::from([0]), vec![0]);
    while let Some(from) = pending.pop() {
        for &Transition { entrance, exit, to, .. } in &whole.transitions[whole.leaving(from)] {
            let Some((entrance, exit)) = kept_as(entrance).zip(kept_as(exit)) else { continue };
            require(
                unbroken.contains(&from) || !unbroken.contains(&to),
                "a postselection is unsound",
            )?;
            transitions.extend(unbroken.contains(&to).then_some(Transition {
                from,
                entrance,
                exit,
                to,
            }));
            pending.extend(seen.insert(to).then_some(to));
        }
    }
    let ports = of.kept.iter().map(|&port| whole.ports[port as usize].clone()).collect();
    Ok(MotionTable::numbered(ports, transitions, whole.accepting.clone()))
}

/// A language as a table that starts in state 0. It can stand in for any gadget with that language.
pub(crate) fn table_of_language(language: &Dfa, ports: &[String]) -> MotionTable {
    let mut transitions = Vec::new();
    for (from, arcs) in (0..).zip(&language.0) {
        for (&label, &to) in arcs.range(..ACCEPT) {
            let Traversal { entrance, exit } = Traversal::of_label(label, ports.len());
            transitions.push(Transition { from, entrance, exit, to });
        }
    }
    let accepting = language.0.iter().map(|arcs| arcs.contains_key(&ACCEPT)).collect();
    MotionTable::numbered(ports.to_vec(), transitions, accepting)
}

/// Whether `theirs` accepts all that `ours` does, once `renamed` has translated each traversal.
pub(crate) fn is_included(
    ours: &Dfa,
    theirs: &Dfa,
    renamed: &dyn Fn(u32) -> u32,
    budget: &Budget,
) -> Limited<bool> {
    let arcs = |&(here, there): &(u32, Option<u32>)| {
        let next = |label| theirs.after(there?, &[renamed(label)]);
        let own = ours.0[here as usize].iter().filter(|arc| *arc.0 != ACCEPT);
        own.map(|(&label, &to)| (label, (to, next(label)))).collect()
    };
    let accepts = |dfa: &Dfa, node| dfa.after(node, &[ACCEPT]).is_some();
    let mut pairs = Dfa::unfold((0, Some(0)), arcs, budget)?.1.into_iter();
    Ok(pairs
        .all(|(here, there)| !accepts(ours, here) || there.is_some_and(|it| accepts(theirs, it))))
}
