//! A comparison of two gadgets, for the terminal and as JSON.

use std::fmt;

use super::words::{counted, paragraph};
use super::{json, profiles};
use crate::claims::Verdict;
use crate::report::Comparison;
use crate::report::results::{BehaviourSize, ComparisonCase};

impl Comparison {
    /// The comparison as `explore compare --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(self)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cases.iter().try_for_each(|case| f.write_str(&text(case)))?;
        f.write_str(&profiles::notes(&self.notes))
    }
}

fn text(case: &ComparisonCase) -> String {
    let reason = case.reason.as_deref().unwrap_or_default();
    let (lead, rest) = match case.verdict {
        Verdict::Holds => ("the same behaviour ", case.size.map(size).unwrap_or_default()),
        Verdict::Fails => ("they differ: ", reason.to_owned()),
        Verdict::Unknown => ("unknown: ", reason.to_owned()),
    };
    let mut text = match case.start.as_ref().filter(|_| case.paired_start.is_some()) {
        Some(start) => paragraph(&format!("start {start}: "), &format!("{lead}{rest}")),
        None => paragraph(lead, &rest),
    };
    text.extend(
        case.warning.iter().map(|why| paragraph("  warning: ", &format!("vacuous: {why}"))),
    );
    let boards = case.solutions.iter().map(|board| profiles::board(&board.text, 11));
    text + &boards.collect::<Vec<_>>().join("\n")
}

fn size(size: BehaviourSize) -> String {
    match size {
        BehaviourSize::Diagram { nodes, arcs } => {
            format!("({}, {})", counted(nodes, "node"), counted(arcs, "arc"))
        }
        BehaviourSize::Profiles { solvable_rows } => {
            format!("({})", counted(solvable_rows, "solvable row"))
        }
        BehaviourSize::Outcomes { rows } => format!("({})", counted(rows, "row")),
    }
}
