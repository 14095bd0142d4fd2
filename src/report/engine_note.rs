//! Notes that name the engine used, where that is not simply the one that was asked for.

use super::Report;
use crate::claims::moves::solution::accepts_any_line;
use crate::engines::options::Settings;
use crate::engines::{Engine, Explorer};
use crate::games::{Gadget, Rules};

/// After a search that had a choice of engines.
pub(crate) fn answered_by(report: &Report, settings: &Settings) -> Option<String> {
    let names: Vec<_> = report.engines.iter().map(|engine| engine.name()).collect();
    let how = if settings.engine == Engine::Auto { "auto picked" } else { "answered by" };
    let is_other = !names.is_empty() && report.engines != [settings.engine];
    is_other.then(|| format!("{how} {}", names.join(", then ")))
}

/// If the game lacks the engine that was asked for.
pub(crate) fn for_exploring(gadget: &Gadget, settings: &Settings) -> Option<String> {
    let used = match (&gadget.rules, settings.engine) {
        (Rules::Motion(_), _)
        | (_, Engine::Auto)
        | (Rules::Moves(_) | Rules::TwoPlayer(_), Engine::Explicit) => None,
        (Rules::Moves(game), wanted) => {
            let choice = Explorer::new(&**game, wanted, &settings.budget).choice();
            (choice != wanted).then(|| choice.name())
        }
        (Rules::TwoPlayer(_), _) => Some("explicit retrograde analysis"),
        (Rules::ConstraintPuzzle(_), _) => Some("the SAT solver and the model counter"),
    };
    Some(note(&gadget.header.game, settings.engine, used?))
}

pub(crate) fn for_solving(gadget: &Gadget, settings: &Settings) -> Option<String> {
    match (&gadget.rules, settings.engine) {
        (Rules::Moves(game), _) if accepts_any_line(&**game, settings) => None,
        (Rules::Moves(_), Engine::Compose | Engine::Symbolic) => {
            Some(note("`solve`", settings.engine, "auto"))
        }
        _ => for_exploring(gadget, settings),
    }
}

fn note(subject: &str, wanted: Engine, used: &str) -> String {
    format!("{subject} has no {} engine; answered by {used}", wanted.name())
}
