//! A report for the terminal.

mod diagrams;

use std::fmt;

use super::words::{self, paragraph};
use crate::behaviour::Behaviour;
use crate::claims::{Evidence, Judgement};
use crate::format::one_line;
use crate::report::Report;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&report(self))
    }
}

fn report(report: &Report) -> String {
    let header = &report.header;
    let origin = header.origin.map(|origin| format!(", {origin}")).unwrap_or_default();
    let mut text = format!("{} ({}{origin})\n", one_line(&header.name), header.game);
    text += &match &report.behaviour {
        Behaviour::Moves(diagrams) => diagrams::all(diagrams),
        Behaviour::Motion(found) => super::motion::text(found),
        Behaviour::Profiles(table) => super::profiles::text(table),
        Behaviour::Outcomes(table) => super::outcomes::text(table),
    };
    if !report.claims.is_empty() {
        text += &format!("\n{}\n", words::tally(&report.claims));
        text.extend(
            report.claims.iter().map(|claim| judgement(claim, report.has_several_starts())),
        );
    }
    text
}

/// A claim with its verdict and evidence. `starts` is whether the gadget has more than one start.
pub(crate) fn judgement(claim: &Judgement, starts: bool) -> String {
    let mut text = paragraph(&format!("  {}: ", words::verdict(claim)), &claim.heading.says);
    let why = claim.heading.why.iter().map(|why| ("note", why.clone()));
    let why =
        why.chain(claim.why_not_certified().map(|why| ("proof", format!("not certified: {why}"))));
    for (label, line) in words::evidence(&claim.evidence, starts).into_iter().chain(why) {
        let head = format!("{:9}{:9}", "", format!("{label}: "));
        if label == "from" && line.contains('\n') {
            // A board keeps its shape.
            text += &format!("{}\n", head.trim_end());
            text.extend(line.lines().map(|row| format!("{:11}{}\n", "", one_line(row))));
        } else {
            text += &paragraph(&head, &line);
        }
    }
    text + &solutions(&claim.evidence)
}

/// The solutions of some evidence, one below the other.
fn solutions(evidence: &Evidence) -> String {
    let boards = evidence.solutions.iter().map(|shown| super::profiles::board(&shown.text, 11));
    boards.collect::<Vec<_>>().join("\n")
}
