//! What `solve` prints, whatever the kind of puzzle.

use std::fmt;

use super::json;
use super::profiles::{indented, notes};
use super::words::{capitalised, counted, grouped, paragraph, wrapped};
use crate::format::one_line;
use crate::report::Solution;
use crate::report::results::{Answer, GameValue, SavedAnswer, Strategy};

impl Solution {
    /// The solution as `explore solve --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(self)
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): ", one_line(&self.name), self.game)?;
        if let Some(stop) = &self.stop {
            return writeln!(f, "unknown: {stop}");
        }
        f.write_str(if self.solvable == Some(true) { "solvable" } else { "not solvable" })?;
        if let Some(count) = &self.solutions {
            let is_line = matches!(self.answer, Some(Answer::Moves { .. }));
            let noun = if is_line { "shortest winning line" } else { "solution" };
            write!(f, ", {}", counted(count, noun))?;
        }
        write!(f, "\n{}", self.answer.as_ref().map(answer).unwrap_or_default())?;
        if let Some(assignment) = &self.assignment {
            let values = assignment.iter().map(|(name, value)| format!("{name}={value}"));
            f.write_str(&wrapped("assignment: ", values, " "))?;
        }
        f.write_str(&notes(&self.notes))
    }
}

fn answer(answer: &Answer) -> String {
    match answer {
        Answer::Moves { solution, initial, measure, length } => {
            let fewest = |(measure, length): (&String, u64)| {
                format!("fewest {}: {}\n", one_line(measure), grouped(length))
            };
            measure.as_ref().zip(*length).map(fewest).unwrap_or_default()
                + &line(initial.as_deref(), solution.as_deref())
        }
        Answer::Board { solution, score, can_lay, url, certified, answer } => {
            let mut text: String = solution.iter().map(|board| indented(&board.text, 2)).collect();
            text.extend(score.map(|score| format!("best score: {score}\n")));
            text.extend((*can_lay == Some(false)).then_some("no tile can be laid\n"));
            text.extend(url.iter().map(|url| format!("{url}\n")));
            text.extend(certified.iter().map(|what| format!("checked a DRAT proof: {what}\n")));
            text.extend(answer.as_ref().map(saved_answer));
            text
        }
        Answer::Game { value, states, initial, solution, strategies } => {
            let result = match strategies.first().filter(|_| *value != GameValue::Draw) {
                Some(strategy) => capitalised(&strategy.player) + " wins",
                None => "A draw".into(),
            };
            let size = |Strategy { player, positions, .. }: &Strategy| {
                format!("{}'s strategy has {}", capitalised(player), counted(positions, "position"))
            };
            let sizes = strategies.iter().map(size).collect::<Vec<_>>().join(", and ");
            paragraph("", &format!("{result}. {sizes}; the game has {}.", grouped(states)))
                + &line(initial.as_deref(), solution.as_deref())
        }
    }
}

fn line(initial: Option<&str>, moves: Option<&[String]>) -> String {
    let mut text = initial.map(|initial| paragraph("from ", initial)).unwrap_or_default();
    if let Some(moves) = moves {
        let head = format!("{}: ", counted(moves.len(), "move"));
        text += &wrapped(&head, moves.iter().map(|name| one_line(name)), " ");
    }
    text
}

fn saved_answer(answer: &SavedAnswer) -> String {
    match answer.rule.as_ref().zip(answer.cause.as_ref()) {
        Some((rule, cause)) if cause.contains(&format!("\"{rule}\"")) => {
            format!("the saved answer is wrong: {}\n", one_line(cause))
        }
        Some((rule, cause)) => format!("the saved answer breaks {rule}: {cause}\n"),
        None => "the saved answer is right\n".into(),
    }
}
