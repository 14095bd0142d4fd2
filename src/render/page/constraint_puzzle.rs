//! The page of a constraint puzzle: its board beside its profile table. It shows the solutions
//! that the report holds.

use super::{PageModel, Trace, title_of};
use crate::behaviour::profiles::{Profiles, spelled};
use crate::format::Result;
use crate::model::constraint_puzzle::ConstraintPuzzle;
use crate::model::limits::Limited;
use crate::model::picture::Drawing;
use crate::render::html::{self, escaped};
use crate::render::table::ResultTable;
use crate::render::{profiles, words};
use crate::report::Report;

/// A frame of the page's room counts as this many shapes of further solutions.
const SHAPES_PER_FRAME: usize = 40;

impl PageModel {
    pub(super) fn add_profiles(
        &mut self,
        game: &dyn ConstraintPuzzle,
        table: &Profiles,
        report: &Report,
    ) -> Limited<()> {
        let summary = ResultTable::summary(&report.behaviour)?;
        self.open_with(Drawing::Picture(game.draw(None)))?;
        for (button, claim) in report.claims.iter().enumerate() {
            let pictures = claim.evidence.solutions.iter().map(|shown| shown.picture.clone());
            let frames = pictures.map(|picture| self.frames.add_still(Drawing::Picture(picture)));
            let frames = frames.collect::<Result<Vec<_>>>()?;
            if !frames.is_empty() {
                self.traces
                    .insert(button, Trace { frames, title: title_of(claim), ..Trace::default() });
            }
        }
        // Every row gets a solution, and further ones while there is room.
        let mut shapes = 0;
        let (first_button, (rows, _)) = (report.claims.len(), profiles::listed(table));
        for round in 0..rows.iter().map(|row| row.examples.len()).max().unwrap_or(0) {
            for (button, row) in (first_button..).zip(&rows) {
                if let Some(solution) = row.examples.get(round)
                    && (round == 0 || shapes < SHAPES_PER_FRAME * self.home.room())
                {
                    let picture = game.draw(Some(solution));
                    shapes += picture.0.len();
                    let frame = self.frames.add_still(Drawing::Picture(picture))?;
                    self.traces.entry(button).or_default().frames.push(frame);
                }
            }
        }
        for (button, row) in (first_button..).zip(&rows) {
            let Some(trace) = self.traces.get_mut(&button) else { continue };
            let (states, count) =
                (spelled(&table.ports, &row.states), words::counted(&row.solutions, "solution"));
            trace.title = if states.is_empty() { count } else { format!("{states}: {count}") };
            if row.solutions > trace.frames.len().into() {
                trace.title += &format!(", of which this page has {}", trace.frames.len());
            }
        }
        self.panels = format!(
            "<h2>Profile table</h2>\n<p class=\"aside\">{}</p>\n{}",
            escaped(&profiles::roles(&table.ports).unwrap_or_default()),
            html::table(&summary, |row| self.button(first_button + row, "Show"))
        );
        self.hint = "Click a row of the table to see its solutions.";
        Ok(())
    }
}
