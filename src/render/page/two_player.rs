//! The page of a game of two players: its board beside its outcome table. The reader plays both sides.

use std::collections::BTreeMap;

use super::{PageModel, Trace};
use crate::behaviour::outcomes::Outcomes;
use crate::model::limits::Limited;
use crate::model::two_player::TwoPlayerGame;
use crate::render::table::ResultTable;
use crate::render::{html, outcomes};
use crate::report::Report;
use crate::report::recording::Purpose;

impl PageModel {
    pub(super) fn add_outcomes(
        &mut self,
        game: &dyn TwoPlayerGame,
        table: &Outcomes,
        report: &Report,
    ) -> Limited<()> {
        let mut buttons = BTreeMap::<usize, String>::new();
        for (number, run) in (report.claims.len()..).zip(&self.recording.runs) {
            if let Purpose::Row(row) = run.purpose {
                self.traces.insert(number, Trace::of_run(run));
                buttons.entry(row).or_default().extend(self.button(number, "Play"));
            }
        }
        if self.recording.openings.is_empty() {
            self.open_with(game.draw())?;
        }
        let summary = ResultTable::summary(&report.behaviour)?;
        let rows = html::table(&summary, |row| buttons.get(&row).cloned());
        self.panels = format!(
            "<h2>Outcome table</h2>\n{rows}<p class=\"aside\">{}</p>\n<p class=\"aside\">Click a row to step \
             through its strategy, or to play it for both sides. Green marks what can move.</p>\n",
            html::escaped(&outcomes::notes(table).join(" "))
        );
        Ok(())
    }
}
