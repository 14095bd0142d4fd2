//! What `reduce --verify` and the check of a kit print.

use super::profiles::notes;
use super::words::{counted, grouped, paragraph};
use crate::reduce::Target;
use crate::reduce::kit::Kit;
use crate::reduce::kit::check::KitCheck;
use crate::reduce::result::{Round, Sample};

/// One wrong cell on a side can spoil dozens of pairs.
const SHOWN_FAULTS: usize = 10;

pub(crate) fn kit_check(Kit { name, check, .. }: &Kit) -> String {
    let verdict = match (&check.stop, check.faults.len()) {
        (Some(stop), _) => format!("unknown: {stop}"),
        (None, 0) => "all hold".to_owned(),
        (None, faults) => counted(faults, "fault"),
    };
    let (tiles, pairs) = (counted(check.tiles, "tile"), counted(check.pairs, "pair"));
    let mut text = format!("{name}: {tiles} and {pairs}: {verdict}\n");
    text.extend(check.faults.iter().take(SHOWN_FAULTS).map(|fault| paragraph("  WRONG: ", fault)));
    if check.faults.len() > SHOWN_FAULTS {
        text += &format!("  and {} more, which --json lists\n", check.faults.len() - SHOWN_FAULTS);
    }
    text + &notes(&check.notes)
}

pub(crate) fn parsimony(target: Target, check: &KitCheck) -> String {
    let verdict = match &check.not_parsimonious {
        _ if check.has_moves => "parsimony does not apply to a game of moves".into(),
        Some(reason) => format!("not parsimonious: {reason}"),
        None => "parsimonious: each puzzle has as many solutions as its formula has models".into(),
    };
    paragraph(&format!("{}: ", target.name()), &verdict)
}

pub(crate) fn round(target: Target, round: &Round) -> String {
    let which = match round.sample {
        Sample::Small { variables, clauses } => format!(
            "of {} and up to {}, up to symmetry",
            counted(variables, "variable"),
            counted(clauses, "clause")
        ),
        Sample::Random { seed, .. } => format!("from seed {seed}"),
    };
    let mut text = format!("{}: {} {which}: ", target.name(), counted(round.formulas, "formula"));
    let no = if target.takes_quantifiers() { "false" } else { "unsatisfiable" };
    text.extend(round.unsatisfiable.map(|n| format!("all agree ({} {no})\n", grouped(n))));
    text.extend(round.stop.iter().map(|stop| format!("unknown: {stop}\n")));
    text.extend(round.fault.iter().map(|fault| format!("a DISAGREEMENT: {fault}\n")));
    text + round.formula.as_deref().unwrap_or_default()
}
