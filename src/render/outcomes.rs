//! Outcome tables for the terminal, and the notes that go with them in every format.

use super::table::ResultTable;
use super::words::paragraph;
use crate::behaviour::outcomes::Outcomes;
use crate::format::one_line;
use crate::model::board::aligned;
use crate::model::two_player::Player;

/// The assumptions under which the table holds, in sentences.
pub(super) fn notes(table: &Outcomes) -> Vec<String> {
    let (interface, assumptions) = (&table.interface, &table.interface.assumptions);
    let (player, opponent) =
        (interface.title(assumptions.player), interface.title(assumptions.player.other()));
    let first = match assumptions.first {
        Some(first) => format!("{} moves first.", interface.title(first)),
        None => "Either player may move first.".into(),
    };
    let pass = match assumptions.may_pass {
        Some([true, true]) => "Both may pass.".into(),
        Some([false, false]) => "Neither may pass.".into(),
        Some([_, second]) => {
            format!("Only {} may pass.", interface.title(Player::BOTH[usize::from(second)]))
        }
        None => "Who may pass is left open.".into(),
    };
    let piece =
        format!("Each {} {}", player.to_lowercase(), interface.kind_name(assumptions.piece));
    let arrive = match assumptions.late {
        _ if interface.entrances.is_empty() => String::new(),
        Some(false) => format!(" {piece} arrives at once."),
        Some(true) => format!(" {piece} arrives when {opponent} chooses."),
        None => format!(" {piece} arrives at once, or when {opponent} chooses."),
    };
    let mut notes = vec![format!("{first} {pass}{arrive}")];
    let limited = interface.exits.iter().copied().filter(|&(_, most)| most < interface.capacity);
    let limited: Vec<_> = limited.collect();
    notes.extend(
        (!limited.is_empty())
            .then(|| format!("No more than {} are counted.", interface.spelled(&limited))),
    );
    notes.extend(assumptions.by_parts.then(|| "The table was found by decision diagrams.".into()));
    notes.extend(table.limit.as_ref().map(|limit| format!("The rest is unknown: {limit}.")));
    notes
}

pub(super) fn text(table: &Outcomes) -> String {
    let mut text = "\n".to_owned();
    text.extend(table.board.iter().map(|board| super::profiles::board(board, 2) + "\n"));
    text += "outcome table\n";
    let spaced = |row: Vec<String>| row.iter().map(|cell| one_line(cell) + " ").collect();
    let rows = ResultTable::of_outcomes(table).texts();
    let lines = aligned(&rows.into_iter().map(spaced).collect::<Vec<_>>());
    text.extend(lines.lines().filter(|line| !line.is_empty()).map(|line| format!("    {line}\n")));
    text + &notes(table).iter().map(|note| paragraph("  ", note)).collect::<String>()
}
