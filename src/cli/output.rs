//! Turns a report into the text of a file: runs the searches that a format needs beyond the report,
//! and hands their results to the format's writer.

use super::console;
use crate::engines::options::Settings;
use crate::games::Gadget;
use crate::model::limits::Limited;
use crate::render::page::{Home, PageModel};
use crate::render::table::ResultTable;
use crate::render::{
    Arrangement, Figure, Format, View, aldebaran, csv, dot, lean, markdown, panels, svg, tex, words,
};
use crate::report::Report;
use crate::report::recording::Recording;
use crate::report::states::{Neighbourhood, Searched};
use crate::report::theorems::Theorems;

/// A picture of states that is wider or higher than this many pixels gets a warning.
const UNWIELDY: f64 = 20_000.0;

/// An explored gadget, and how it is to be shown.
#[derive(Clone, Copy)]
pub(super) struct Output<'a> {
    pub gadget: &'a Gadget,
    pub report: &'a Report,
    pub view: View,
    /// The states that [`View::States`] shows, if not all.
    pub neighbourhood: Option<&'a Neighbourhood>,
    /// Whether a picture is without titles and captions.
    pub bare: bool,
    pub settings: &'a Settings,
}

impl Output<'_> {
    fn arrange(self, figure: &Figure) -> Limited<Arrangement<'_>> {
        let arranged = figure.arranged()?;
        if self.view == View::States && self.gadget.rules.has_diagrams() {
            let size = arranged.bounds().1;
            if size.x.max(size.y) > UNWIELDY {
                console::warn(&format!(
                    "warning: the picture is {:.0} px wide and {:.0} px high; \
                     --depth and --around draw a part of it",
                    size.x, size.y
                ));
            }
        }
        Ok(arranged)
    }

    pub fn document(self, format: Format, home: Home) -> Limited<String> {
        let Self { gadget, report, view, neighbourhood, bare, settings } = self;
        let states = |limit| match view {
            View::States => Searched::new(gadget, report, settings, Some(limit), neighbourhood),
            View::Gadget => Searched::new(gadget, report, settings, None, None),
            View::Ports => Ok(Searched::default()),
        };
        let figure = || panels::figure(gadget, report, view, &states(panels::STATE_LIMIT)?);
        let shown = |figure: Figure| if bare { figure.bare() } else { figure };
        let labels = &gadget.header.labels;
        Ok(match format {
            Format::Dot => dot::document(&shown(
                panels::motion::as_graphs(gadget, report, view)?.map_or_else(figure, Ok)?,
            ))?,
            Format::Svg => svg::document(&self.arrange(&shown(figure()?))?),
            Format::Tex if view == View::Ports && !gadget.rules.has_diagrams() => {
                let warnings = words::vacuity_warnings(&report.claims);
                tex::table(&ResultTable::summary(&report.behaviour)?.noting(warnings), labels)?
            }
            Format::Tex => tex::figure(&self.arrange(&shown(figure()?))?, labels)?,
            Format::Aldebaran => {
                aldebaran::check(report, view)?;
                aldebaran::document(gadget, report, &states(aldebaran::STATE_LIMIT)?)?
            }
            Format::Markdown => markdown::document(report),
            Format::Json => report.to_json(),
            Format::Csv => csv::document(&ResultTable::of(&report.behaviour)?, gadget.notes()),
            Format::Lean => {
                let theorems = Theorems::new(gadget, report, settings)?;
                lean::omissions(&theorems).for_each(|line| console::warn(&line));
                lean::document(gadget, &theorems)
            }
            Format::Html => {
                let mut page = PageModel::new(home);
                let recording = Recording::new(gadget, report, settings, home.room(), &mut page)?;
                page.document(gadget, report, recording)?
            }
        })
    }
}
