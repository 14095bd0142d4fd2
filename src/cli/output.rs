//! Turns a report into the text of a file: runs the searches that a format needs beyond the report,
//! and hands their results to the format's writer.

use super::console;
use crate::engines::options::Settings;
use crate::games::Gadget;
use crate::model::limits::Limited;
use crate::render::page::{Home, PageModel};
use crate::render::table::ResultTable;
use crate::render::{Format, View, aldebaran, csv, dot, lean, markdown, panels, svg, tex, words};
use crate::report::Report;
use crate::report::recording::Recording;
use crate::report::states::Searched;
use crate::report::theorems::Theorems;

/// An explored gadget, and how it is to be shown.
#[derive(Clone, Copy)]
pub(super) struct Output<'a> {
    pub gadget: &'a Gadget,
    pub report: &'a Report,
    pub view: View,
    pub settings: &'a Settings,
}

impl Output<'_> {
    pub fn document(self, format: Format, home: Home) -> Limited<String> {
        let Self { gadget, report, view, settings } = self;
        let states = |limit| match view {
            View::States => Searched::new(gadget, report, settings, Some(limit)),
            View::Gadget => Searched::new(gadget, report, settings, None),
            View::Ports => Ok(Searched::default()),
        };
        let figure = || panels::figure(gadget, report, view, &states(panels::STATE_LIMIT)?);
        Ok(match format {
            Format::Dot => dot::document(
                &panels::motion::as_graphs(gadget, report, view)?.map_or_else(figure, Ok)?,
            )?,
            Format::Svg => svg::document(&figure()?)?,
            Format::Tex if view == View::Ports && !gadget.rules.has_diagrams() => {
                let warnings = words::vacuity_warnings(&report.claims);
                tex::table(&ResultTable::summary(&report.behaviour)?.noting(warnings))?
            }
            Format::Tex => tex::figure(&figure()?)?,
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
