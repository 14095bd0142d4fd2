//! A report as Markdown.

use serde_json::Value;

use super::motion::{MOST_LISTED, facts, listed};
use super::table::ResultTable;
use super::{outcomes, profiles, words};
use crate::behaviour::Behaviour;
use crate::behaviour::motion::MotionDiagrams;
use crate::behaviour::outcomes::Outcomes;
use crate::behaviour::profiles::Profiles;
use crate::behaviour::starts::Diagrams;
use crate::claims::{Heading, Judgement};
use crate::format::{inline, one_line};
use crate::report::Report;

const MOST_ORDERS: usize = 200;

/// `text` with everything escaped that could begin markup inside a line.
pub(super) fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(&words::flowed(text)).chars() {
        if "\\`*_[]<>|&~#$!@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub(super) fn table(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!("\n| {} |\n|{}\n", head.join(" | "), "---|".repeat(head.len()));
    text.extend(rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))));
    text
}

pub(crate) fn document(report: &Report) -> String {
    let header = &report.header;
    let mut text = format!("# {}\n\n- Game: {}\n", plain(&header.name), header.game);
    text.extend(header.source.iter().map(|source| format!("- Source: {}\n", plain(source))));
    text.extend(header.origin.map(|origin| format!("- Origin: {origin}\n")));
    text += &match &report.behaviour {
        Behaviour::Moves(found) => diagrams(found),
        Behaviour::Motion(found) => motion_diagrams(found),
        Behaviour::Profiles(table) => profile_table(table),
        Behaviour::Outcomes(table) => outcome_table(table),
    };
    if !report.claims.is_empty() {
        text += &format!("\n## Claims\n{}", claims(&report.claims, report.has_several_starts()));
    }
    text
}

/// `starts` is whether the gadget has more than one start.
pub(super) fn claims<'a>(claims: impl IntoIterator<Item = &'a Judgement>, starts: bool) -> String {
    let rows = claims.into_iter().map(|claim| {
        let why = claim.heading.why.iter().map(|why| ("note", why.clone()));
        let lines = words::evidence(&claim.evidence, starts).into_iter().chain(why);
        let lines: Vec<_> =
            lines.map(|(label, line)| format!("*{label}:* {}", plain(&line))).collect();
        vec![
            plain(&claim.heading.says),
            words::verdict(claim),
            lines.join("<br>"),
            checks(&claim.heading),
        ]
    });
    table(&["Claim", "Verdict", "Evidence", "Checked"], rows)
}

/// A line for each key of a claim. A text of several lines, such as a table, keeps its lines.
fn checks(heading: &Heading) -> String {
    let partner = heading.partner().map(|sum| ("checksum of that file".to_owned(), sum.into()));
    let line = |(key, value): (String, Value)| {
        let text = value.as_str().map_or_else(|| inline(&value), |text| text.trim().to_owned());
        let lines: Vec<_> = text.lines().map(plain).collect();
        let gap = if lines.len() > 1 { "<br>" } else { " " };
        format!("*{}:*{gap}{}", plain(&key), lines.join("<br>"))
    };
    heading.checks().into_iter().chain(partner).map(line).collect::<Vec<_>>().join("<br>")
}

fn diagrams(diagrams: &Diagrams) -> String {
    let (mut text, ports) = (String::new(), &diagrams.ports);
    for explored in &diagrams.starts {
        text += &format!("\n## Start {}\n\n", plain(&explored.start.name));
        text += &format!("- Ports: {}\n", plain(&words::pattern(ports, &explored.start.ports)));
        text.extend(words::counts(explored).iter().map(|count| format!("- {count}\n")));
        text.extend(explored.limit.as_ref().map(|limit| format!("- Unknown: {limit}\n")));
        let Some(classes) = &explored.classes else { continue };
        let diagram = &classes.diagram;
        let nodes = words::counted(diagram.nodes.len(), "node");
        text +=
            &format!("- Port diagram: {nodes}, {}\n", words::counted(diagram.arc_count(), "arc"));
        text.extend(words::variants(classes).map(|warning| format!("- {warning}\n")));
        if let Some(orders) = diagram.orders(MOST_ORDERS) {
            let rows = orders.iter().map(|(order, last)| {
                let end = match diagram.nodes[*last].reversed.contains(&false) {
                    _ if diagram.is_dead_end(*last) => "stuck",
                    true => "no order turns more ports",
                    false => "all ports have moved",
                };
                vec![plain(&crate::behaviour::diagram::spelled(ports, order)), end.into()]
            });
            text += &table(&["Port order", "End"], rows);
        }
        if diagrams.has_locks && diagram.nodes.len() <= MOST_ORDERS {
            let set = |set: &Vec<u32>| {
                format!("{{{}}}", plain(&crate::behaviour::diagram::spelled(ports, set)))
            };
            let rows = diagram.yields().into_iter().map(|(inputs, outputs)| {
                vec![set(&inputs), outputs.iter().map(set).collect::<Vec<_>>().join(", ")]
            });
            text += &table(&["Inputs", "Sets of outputs that can be had"], rows);
        }
    }
    text
}

fn board(board: &str) -> String {
    // A code block ends only at a fence that is as long as its opening one.
    let fence = "`".repeat(board.matches('`').count().max(2) + 1);
    format!("\n{fence}\n{}{fence}\n", profiles::board(board, 0))
}

fn profile_table(found: &Profiles) -> String {
    let mut text = board(&found.board) + "\n## Profile table\n\n";
    text.extend(found.url.iter().map(|url| format!("- [The board on puzz.link]({url})\n")));
    if let Some(limit) = &found.limit {
        return text + &format!("- Unknown: {limit}\n");
    }
    let (rows, rest) = profiles::listed(found);
    let total = words::counted(found.total(), "solution");
    let notes = [Some(total), profiles::roles(&found.ports), rest, profiles::proofs(found)];
    text.extend(
        notes.iter().flatten().chain(&found.notes).map(|note| format!("- {}\n", plain(note))),
    );
    let head: Vec<_> = found.head().iter().map(|title| plain(title)).collect();
    let head: Vec<_> = head.iter().map(String::as_str).collect();
    text + &table(&head, rows.into_iter().map(|row| found.cells(row)))
}

fn outcome_table(found: &Outcomes) -> String {
    let mut text = found.board.as_deref().map(board).unwrap_or_default() + "\n## Outcome table\n\n";
    text.extend(outcomes::notes(found).iter().map(|note| format!("- {}\n", plain(note))));
    let cells = ResultTable::of_outcomes(found).texts();
    let mut rows = cells.iter().map(|row| row.iter().map(|cell| plain(cell)).collect());
    let head: Vec<String> = rows.next().expect("a table has a head");
    if cells.len() > 1 {
        text += &table(&head.iter().map(String::as_str).collect::<Vec<_>>(), rows);
    }
    text
}

fn motion_diagrams(found: &MotionDiagrams) -> String {
    let mut text = format!("- Ports, clockwise: {}\n", plain(&found.ports.join(", ")));
    for start in &found.starts {
        text += &format!("\n## Start {}\n\n", plain(&start.name));
        text.extend(facts(start).iter().map(|fact| format!("- {}\n", words::capitalised(fact))));
        text.extend(
            start.limit.iter().map(|it| format!("- Unknown: {}\n", plain(&it.to_string()))),
        );
        if let Some(table) = start.table().filter(|table| table.states.len() <= MOST_LISTED) {
            let rows = listed(table).map(|(node, arcs)| vec![node, plain(&arcs.join(", "))]);
            text += &self::table(&["Node", "Traversals, each with its next node"], rows);
        }
    }
    text
}
