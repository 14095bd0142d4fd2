//! A folder of reports: the files that it has, how they are written, and whether they are current.

mod compare;
mod manifest;
mod recognise;
mod stale;
mod write;

use std::path::{Path, PathBuf};

use clap::Args;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::files;
use super::flags::one_of;
use super::gadgets::{Explored, Found};
use super::output::Output;
use crate::engines::options::Settings;
use crate::format::stdin::is_stdin;
use crate::format::{Error, Result, checksum};
use crate::games::Gadget;
use crate::model::limits::{Limited, Stop};
use crate::render::{Format, Index, View, page};
pub(super) use compare::Comparison;
pub(super) use stale::Stale;
pub(super) use write::Writer;

const FORMATS: &[(&str, &str)] =
    &[("md", "md"), ("json", "json"), ("svg", "svg"), ("dot", "dot"), ("html", "html")];

/// A larger picture of a table's solutions is left to the page, which holds them in far less room.
const MOST_BOARD_BYTES: usize = 12_000;

/// Which files are written for each gadget.
#[derive(Args, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Selection {
    /// What to write, of md, json, svg, dot and html
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(default_value = "md,json,svg,dot,html", value_parser = format)]
    formats: Vec<String>,
    /// Leave out each NAME.gadget.svg that is larger than this, such as 6kB
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    #[serde(skip_serializing_if = "Option::is_none")]
    max_drawing: Option<u64>,
    /// Leave out each NAME.svg and NAME.dot that is larger than this
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    #[serde(skip_serializing_if = "Option::is_none")]
    max_diagram: Option<u64>,
}

fn format(text: &str) -> std::result::Result<String, String> {
    let text = text.trim().trim_start_matches('.');
    one_of(FORMATS)(if text.eq_ignore_ascii_case("markdown") { "md" } else { text })
        .map(str::to_owned)
}

impl Selection {
    fn all() -> Self {
        let formats = FORMATS.iter().map(|format| format.0.into()).collect();
        Self { formats, max_drawing: None, max_diagram: None }
    }

    fn has(&self, format: Format) -> bool {
        self.formats.iter().any(|name| name == format.extension())
    }

    /// The flags that give this selection, each after a space.
    fn flags(&self) -> String {
        let is_default = self.formats == Self::all().formats;
        let formats = (!is_default).then(|| format!(" --formats {}", self.formats.join(",")));
        formats
            .into_iter()
            .chain(self.max_drawing.map(|bytes| format!(" --max-drawing {bytes}")))
            .chain(self.max_diagram.map(|bytes| format!(" --max-diagram {bytes}")))
            .collect()
    }
}

/// One of the files of a gadget's report.
struct ReportFile {
    /// What follows the gadget's name and a dot.
    ending: &'static str,
    format: Format,
    view: View,
}

const REPORT_FILES: &[ReportFile] = &[
    ReportFile { ending: "md", format: Format::Markdown, view: View::Ports },
    ReportFile { ending: "json", format: Format::Json, view: View::Ports },
    ReportFile { ending: "svg", format: Format::Svg, view: View::Ports },
    ReportFile { ending: "dot", format: Format::Dot, view: View::Ports },
    ReportFile { ending: "html", format: Format::Html, view: View::Ports },
    ReportFile { ending: "gadget.svg", format: Format::Svg, view: View::Gadget },
];

const INDEX_FILES: [(&str, Format); 2] =
    [("index.html", Format::Html), ("index.md", Format::Markdown)];

impl ReportFile {
    /// Its path within the folder of reports.
    fn path(&self, found: &Found) -> PathBuf {
        found.relative.with_extension(self.ending)
    }

    /// Only a port diagram is a graph, which DOT needs.
    fn suits(&self, gadget: &Gadget) -> bool {
        self.format != Format::Dot || gadget.rules.has_diagrams()
    }

    fn shows_boards(&self, gadget: &Gadget) -> bool {
        self.ending == "svg" && !gadget.rules.has_diagrams()
    }

    /// The text of the file, or `None` if the gadget's report does not have this file.
    fn render(
        &self,
        Explored { gadget, report }: &Explored,
        selection: &Selection,
        home: page::Home,
        settings: &Settings,
    ) -> Limited<Option<String>> {
        let chosen = match (self.view, self.format) {
            (View::Gadget, _) => selection.max_drawing,
            (_, Format::Svg | Format::Dot) => selection.max_diagram,
            _ => None,
        };
        let for_boards = self.shows_boards(gadget).then_some(MOST_BOARD_BYTES as u64);
        let most_bytes = chosen.into_iter().chain(for_boards).min().unwrap_or(u64::MAX);
        if !selection.has(self.format) || !self.suits(gadget) || most_bytes == 0 {
            return Ok(None);
        }
        let output =
            Output { gadget, report, view: self.view, neighbourhood: None, bare: false, settings };
        let text = output.document(self.format, home)?;
        Ok(Some(text).filter(|text| text.len() as u64 <= most_bytes))
    }
}

/// The place of a gadget's page in the folder `root`. `writes_index` is whether this run adds one.
fn home(root: &Path, found: &Found, writes_index: bool) -> page::Home {
    let has_index = writes_index || root.join(INDEX_FILES[0].0).exists();
    page::Home::Reports { index: has_index.then(|| found.relative.iter().count() - 1) }
}

/// Whether a file cannot be made of this gadget under any limits, as when it is too large to draw.
fn is_permanent(stop: &Stop) -> bool {
    matches!(stop, Stop::Error(_) | Stop::Capacity(_))
}

/// The fingerprint of all files that a gadget's report is made from. A built-in gadget changes only
/// with the program, so it has none.
fn inputs(found: &Found, gadget: &Gadget) -> String {
    let source = gadget.source.as_ref().filter(|_| found.path.exists() || is_stdin(&found.path));
    source.map_or_else(|| "built in".into(), |source| source.fingerprint())
}

/// The index of a folder, as far as its gadgets have been explored.
#[derive(Default)]
struct PendingIndex {
    index: Index,
    /// A line for each gadget, with its path and the fingerprint of its inputs.
    inputs: Vec<String>,
}

impl PendingIndex {
    fn add(&mut self, found: &Found, report: &Explored, inputs: &str, files: Vec<PathBuf>) {
        self.index.add(&found.relative, &report.report, files);
        let steps: Vec<_> = found.relative.iter().map(|step| step.to_string_lossy()).collect();
        self.inputs.push(format!("{} {inputs}\n", steps.join("/")));
    }

    /// Only a run that explored all of whole folders has an index, so that none ever loses a gadget.
    fn is_complete(&self, paths: &[PathBuf], all: &[Found]) -> bool {
        paths.iter().all(|path| path.is_dir())
            && self.inputs.len() == all.iter().filter(|found| found.is_gadget()).count()
    }

    fn inputs(&self) -> String {
        checksum(&self.inputs.concat())
    }

    fn render(&self, format: Format) -> String {
        if format == Format::Html { self.index.html() } else { self.index.markdown() }
    }
}

/// Refuses two gadgets whose reports would have a file in common.
fn refuse_collisions(all: &[Found]) -> Result<()> {
    let mut owners = FxHashMap::default();
    for found in all {
        if found.relative.with_extension("").as_os_str().eq_ignore_ascii_case("index") {
            let message =
                format!("the reports of `{}` would replace the index", found.path.display());
            return Err(Error::new(message).help("give the file another name"));
        }
        for path in REPORT_FILES.iter().map(|file| file.path(found)) {
            if let Some(other) =
                owners.insert(path.clone(), found).filter(|other| other.path != found.path)
            {
                let [first, second] = [other, found].map(|found| found.path.display());
                let help = match other.relative == found.relative {
                    true => "name a folder that holds both",
                    false => "give one of them another name",
                };
                let message = format!(
                    "`{first}` and `{second}` would share their reports: both have `{}`",
                    path.display()
                );
                return Err(Error::new(message).help(help));
            }
        }
    }
    Ok(())
}

/// The text of a stored file, if there is one. Line ends do not count, since git may change them.
fn stored(path: &Path) -> Result<Option<String>> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(normalised(&encoding_rs::UTF_8.decode(&bytes).0))),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(files::failure("read", path, &error)),
    }
}

fn normalised(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name that a gadget's files begin with.
fn stem(found: &Found) -> String {
    file_name(&found.relative.with_extension(""))
}

/// The report in the form in which it is stored and compared.
fn results(report: &crate::report::Report) -> serde_json::Value {
    serde_json::from_str(&report.to_json()).expect("it is JSON")
}
