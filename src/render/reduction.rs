//! What `reduce --verify` prints.

use super::words::{counted, grouped};
use crate::reduce::Target;
use crate::reduce::result::{Round, Sample};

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
