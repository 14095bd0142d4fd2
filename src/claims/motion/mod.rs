//! Claims about a motion-planning gadget. Each walk that is shown has been replayed by the plain rules
//! on the flat network.

mod certify;
mod compare;
mod keys;
mod read;

use super::moves::AboutRuns;
use super::{Evidence, Finding, Heading, Judgement};
use crate::behaviour::motion::MotionSolvers;
use crate::engines::Explorer;
use crate::engines::motion::{Acceptance, MotionSolver, Walk};
use crate::format::grouped;
use crate::model::condition::Condition;
use crate::model::limits::Limited;
use crate::model::motion::{Class, CompiledNetwork, FlatNetwork, Traversal, spelled};
use crate::model::moves::MoveGame;
use crate::model::restriction::Restriction;
pub(crate) use compare::{Inclusion, MotionComparison};
pub(crate) use keys::KINDS;

pub(crate) struct Claim {
    pub heading: Heading,
    /// The starts that the claim covers, of which there is at least one.
    pub starts: Vec<u32>,
    pub kind: Kind,
    /// The expected traversals of a failure.
    fails_after: Option<Vec<Traversal>>,
}

/// Each truth value is the answer that the claim asserts.
pub(crate) enum Kind {
    Compared(MotionComparison),
    /// Whether each sequence is possible.
    Sequences(Vec<Vec<Traversal>>, bool),
    /// Whether the condition can hold between two traversals.
    Reachable(Condition, bool),
    /// A claim with `assume`, `from` or `while`, or that a condition stays reachable.
    AboutRuns(AboutRuns, Restriction),
    Counts(Vec<(Count, u64)>),
    Planar(bool),
    Class(Class, bool),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Count {
    Parts,
    States,
    Nodes,
    Arcs,
}

impl Count {
    const KEYWORDS: &[(&str, Self)] = &[
        ("parts", Self::Parts),
        ("states", Self::States),
        ("nodes", Self::Nodes),
        ("arcs", Self::Arcs),
    ];
}

impl Claim {
    pub fn judge(&self, solvers: &mut MotionSolvers<'_>) -> Judgement {
        let mut finding = self.judge_starts(solvers);
        if let (Ok((false, evidence)), Some(expected)) = (&mut finding, &self.fails_after) {
            let ports = &solvers.gadget.ports;
            let names: Vec<_> = expected.iter().map(|traversal| traversal.name(ports)).collect();
            evidence.unexpected = (evidence.traversals != Some(names))
                .then(|| format!("it should fail after {}", spelled(expected, ports)));
        }
        Judgement::new(self.heading.clone(), finding)
    }

    /// A failure at any start decides, even if another start reaches a limit.
    fn judge_starts(&self, solvers: &mut MotionSolvers<'_>) -> Finding {
        let is_about_starts = !matches!(self.kind, Kind::Planar(_) | Kind::Class(..));
        let (mut shown, mut stopped) = (None::<Evidence>, None);
        for &start in if is_about_starts { &self.starts } else { &self.starts[..1] } {
            match self.judge_start(solvers, start) {
                Ok((holds, mut evidence)) => {
                    let has_content =
                        evidence.witness.is_some() || evidence.vacuous.is_some() || !holds;
                    evidence.start = (is_about_starts && has_content)
                        .then(|| solvers.gadget.start_name(start).into());
                    if !holds {
                        return Ok((false, evidence));
                    } else if shown.is_none() || evidence.vacuous.is_some() {
                        shown = Some(evidence);
                    }
                }
                Err(stop) => stopped = stopped.or(Some(stop)),
            }
        }
        stopped.map_or(Ok((true, shown.unwrap_or_default())), Err)
    }

    fn judge_start(&self, solvers: &mut MotionSolvers<'_>, start: u32) -> Finding {
        let gadget = solvers.gadget;
        let asserted = |violation: Option<String>, wanted: bool| match violation {
            Some(why) => (!wanted, Evidence::because(why)),
            None if wanted => (true, Evidence::default()),
            None => (false, Evidence::because("the gadget has that property")),
        };
        Ok(match &self.kind {
            Kind::Compared(comparison) => comparison.judge(solvers, start)?,
            Kind::Sequences(sequences, wanted) => {
                judge_sequences(solvers.at(start)?, sequences, *wanted)?
            }
            Kind::Reachable(condition, wanted) => {
                let solver = solvers.at(start)?;
                match solver.walk_to(condition)? {
                    Some(walk) => (*wanted, of_walk(solver, walk)?),
                    None if *wanted => (false, Evidence::because("no walk leads there")),
                    None => (true, Evidence::default()),
                }
            }
            Kind::AboutRuns(claim, keys) => {
                let settings = solvers.settings;
                let solver = &*solvers.at(start)?;
                let network = &solver.network;
                let mut explorer = Explorer::new(network, settings.engine, &settings.budget);
                let (holds, found) =
                    claim.judge(network, &mut explorer, &CompiledNetwork::outside(), keys)?;
                if found.witness.is_none() {
                    return Ok((holds, found));
                }
                let Evidence { reason, moves, moves_to_from, may_be_longer, .. } = found;
                let walk = of_walk(solver, Walk { moves, is_shortest: !may_be_longer })?;
                (holds, Evidence { reason, moves_to_from, ..walk })
            }
            Kind::Counts(counts) => judge_counts(solvers.at(start)?, counts)?,
            Kind::Planar(wanted) => {
                let crosses = !FlatNetwork::new(gadget, start).is_planar();
                asserted(
                    crosses.then(|| {
                        "every drawing with the ports in their order has a crossing".into()
                    }),
                    *wanted,
                )
            }
            Kind::Class(class, wanted) => {
                asserted(gadget.table().expect("checked when read").violation(*class), *wanted)
            }
        })
    }
}

fn judge_sequences(
    solver: &mut MotionSolver,
    sequences: &[Vec<Traversal>],
    wanted: bool,
) -> Finding {
    let language = solver.language(Acceptance::Ignored)?;
    let ports = solver.network.flat.port_names.clone();
    for sequence in sequences {
        let length = language.longest_prefix(sequence);
        let reason = match sequence.get(length) {
            None if !wanted => format!("{} is possible", spelled(sequence, &ports)),
            Some(next) if wanted && length == 0 => {
                format!("{} is not possible at the start", next.name(&ports))
            }
            Some(next) if wanted => {
                format!(
                    "{} is not possible after {}",
                    next.name(&ports),
                    spelled(&sequence[..length], &ports)
                )
            }
            _ => continue,
        };
        let shown = &sequence[..sequence.len().min(length + 1)];
        return Ok((
            false,
            Evidence { reason, ..walked(solver, shown, length, Acceptance::Ignored)? },
        ));
    }
    Ok((
        true,
        match sequences {
            [only] if wanted => walked(solver, only, only.len(), Acceptance::Ignored)?,
            _ => Evidence::default(),
        },
    ))
}

fn judge_counts(solver: &mut MotionSolver, counts: &[(Count, u64)]) -> Finding {
    let mut wrong = Vec::new();
    for &(count, claimed) in counts {
        let found = match count {
            Count::Parts => solver.network.flat.parts.len() as u64,
            Count::States => solver.count_states(None)?,
            Count::Nodes => solver.language(Acceptance::Required)?.nodes() as u64,
            Count::Arcs => {
                let language = solver.language(Acceptance::Required)?;
                language.table(&solver.network.flat.port_names).transitions.len() as u64
            }
        };
        let names = Count::KEYWORDS.iter().filter(|it| it.1 == count && found != claimed);
        wrong.extend(
            names.map(|(name, _)| format!("{name}: {}, not {}", grouped(found), grouped(claimed))),
        );
    }
    Ok((wrong.is_empty(), Evidence::because(wrong.join("; "))))
}

/// Evidence about `sequence`, with a walk for the first `length` of its traversals.
fn walked(
    solver: &mut MotionSolver,
    sequence: &[Traversal],
    length: usize,
    acceptance: Acceptance,
) -> Limited<Evidence> {
    let walk = solver.walk(&sequence[..length], acceptance)?;
    let names = sequence.iter().map(|it| it.name(&solver.network.flat.port_names));
    Ok(Evidence { traversals: Some(names.collect()), ..of_walk(solver, walk)? })
}

fn of_walk(solver: &MotionSolver, Walk { moves, is_shortest }: Walk) -> Limited<Evidence> {
    let network = &solver.network;
    Ok(Evidence {
        traversals: Some(
            network.traversals(&moves).map(|it| it.name(&network.flat.port_names)).collect(),
        ),
        within_parts: solver.within_parts(&moves)?,
        witness: Some(moves.iter().map(|&action| network.move_name(action)).collect()),
        from: Some(network.initial()),
        may_be_longer: !is_shortest,
        moves,
        ..Evidence::default()
    })
}
