//! Explores and replays motion-planning gadgets.

use std::sync::Arc;

use super::Report;
use crate::behaviour::Behaviour;
use crate::behaviour::motion::{MotionDiagrams, MotionSolvers};
use crate::claims::motion::Claim;
use crate::engines::motion::{Acceptance, MotionSolver};
use crate::engines::options::Settings;
use crate::format::Result;
use crate::games::Gadget;
use crate::model::limits::Limited;
use crate::model::motion::{MotionGadget, Traversal};
use crate::model::moves::Move;

/// The starts of `gadget` that are wanted.
pub(super) fn starts(gadget: &MotionGadget, settings: &Settings) -> Result<Vec<u32>> {
    match &settings.start {
        Some(name) => Ok(vec![gadget.start_named(name)?]),
        None => Ok(gadget.starts.clone()),
    }
}

impl Report {
    pub(super) fn of_motion(
        gadget: &Gadget,
        game: &Arc<MotionGadget>,
        settings: &Settings,
    ) -> Result<Self> {
        let read = |claim| Claim::read(claim, game);
        let mut claims = gadget.claims.iter().map(read).collect::<Result<Vec<_>>>()?;
        let starts = starts(game, settings)?;
        claims.retain(|claim| !settings.count && claim.starts.iter().any(|it| starts.contains(it)));
        let mut solvers = MotionSolvers::new(game, settings);
        Ok(Self {
            header: gadget.header.clone(),
            strict: settings.strict,
            certificates: Default::default(),
            behaviour: Behaviour::Motion(MotionDiagrams::explore(&mut solvers, &starts)),
            claims: claims.iter().map(|claim| claim.judge(&mut solvers)).collect(),
            engines: solvers.used(),
        })
    }
}

/// The traversals of `items`, with commas between them, unless the items are the moves of a walk.
pub(super) fn traversals(items: &[&str], ports: &[String]) -> Result<Option<Vec<Traversal>>> {
    let is_walk = |item: &&str| item.trim_start().starts_with("enter(") || item.contains(':');
    if items.iter().any(is_walk) {
        return Ok(None);
    }
    let mut sequence = Vec::new();
    for item in items {
        if let Ok(traversal) = Traversal::parse(item, ports) {
            sequence.push(traversal);
            continue;
        }
        let joined = item.replace(" ->", "->").replace("-> ", "->");
        for text in joined.split([' ', ',', '\n']).filter(|text| !text.is_empty()) {
            sequence.push(Traversal::parse(text, ports)?);
        }
    }
    Ok(Some(sequence))
}

/// A walk for as much of `sequence` as is possible, and the traversal that then is not.
pub(super) fn longest_walk(
    solver: &mut MotionSolver,
    sequence: &[Traversal],
) -> Limited<(Vec<Move>, Option<Traversal>)> {
    let length = solver.language(Acceptance::Ignored)?.longest_prefix(sequence);
    Ok((
        solver.walk(&sequence[..length], Acceptance::Ignored)?.moves,
        sequence.get(length).copied(),
    ))
}
