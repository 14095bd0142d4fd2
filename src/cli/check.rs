//! `explore check PATH... [--against DIR]`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::flags::Judging;
use super::folder::{Comparison, Stale};
use super::gadgets::{self, Found, Outcome};
use super::proofs::Proofs;
use super::watch::Watch;
use super::{Status, console, files};
use crate::engines::options::Settings;
use crate::format::{Error, FORMAT, Result};
use crate::render::junit::JUnit;
use crate::render::{json, words};
use crate::report::results::Exploration;

#[derive(Args)]
pub(super) struct Arguments {
    /// Gadget files, or folders of them
    #[arg(required = true, value_name = "PATH", value_parser = super::input::path())]
    paths: Vec<PathBuf>,
    /// Also check that the reports in this folder are current
    #[arg(long, value_name = "DIR", conflicts_with_all = ["certify", "proofs"])]
    against: Option<PathBuf>,
    /// Also write the verdicts to this file, as JUnit XML
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    search: Judging,
    #[command(flatten)]
    proofs: Proofs,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Checked<'a> {
    format: u32,
    passed: bool,
    files: Vec<CheckedFile>,
    stale: Option<&'a [Stale]>,
}

#[derive(Default, Serialize)]
struct CheckedFile {
    file: String,
    #[serde(flatten)]
    report: Option<Exploration>,
    sketch: Option<bool>,
    rule_file: Option<bool>,
    kit: Option<bool>,
    error: Option<String>,
}

impl CheckedFile {
    fn new(found: &Found, outcome: &Outcome) -> Self {
        let file = Self { file: found.path.display().to_string(), ..Self::default() };
        match outcome {
            Outcome::Explored(explored) => Self { report: Some(explored.report.results()), ..file },
            Outcome::Sketch => Self { sketch: Some(true), ..file },
            Outcome::RuleFile => Self { rule_file: Some(true), ..file },
            Outcome::Kit => Self { kit: Some(true), ..file },
            Outcome::Refused(error) => Self { error: Some(error.to_string()), ..file },
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let once = || arguments.search.run(|settings| check(arguments, settings));
    arguments.watch.run(&arguments.paths, once)
}

fn check(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    arguments.junit.as_deref().map_or(Ok(()), refuse_other_than_xml)?;
    // This command prints no tables, so it proves only what claims say of them.
    let settings = &Settings { proves_rows: false, ..arguments.proofs.added_to(settings.clone()) };
    let all = gadgets::find(&arguments.paths)?;
    let against = arguments.against.as_deref();
    let mut comparison = against.map(|folder| Comparison::new(folder, &all)).transpose()?;
    let print = |text: &str| if arguments.json { Ok(()) } else { console::print(text) };
    let (mut claims, mut checked, mut junit) = (Vec::new(), Vec::new(), JUnit::default());
    let mut status = Status::AsExpected;
    for (index, found) in all.iter().enumerate() {
        let outcome = found.explore(settings);
        print(&outcome.summary(found))?;
        status = status.max(outcome.status());
        checked.extend(arguments.json.then(|| CheckedFile::new(found, &outcome)));
        match &outcome {
            Outcome::Explored(explored) => {
                let name = |found: &Found| found.relative.with_extension("");
                let is_taken = all[..index].iter().any(|other| name(other) == name(found));
                let folder = PathBuf::from(if is_taken {
                    format!("file-{}", index + 1)
                } else {
                    String::new()
                });
                arguments.proofs.save_claims(
                    &folder.join(name(found)),
                    &explored.gadget,
                    &explored.report,
                )?;
                junit.explored(&found.path, &explored.report);
                claims.extend(explored.report.claims.iter().cloned());
                if let Some(comparison) = &mut comparison {
                    comparison.gadget(found, explored, settings)?;
                }
            }
            Outcome::Refused(error) => junit.refused(&found.path, error),
            Outcome::Sketch | Outcome::RuleFile | Outcome::Kit => {}
        }
    }
    if let Some(comparison) = &mut comparison {
        comparison.finish(&arguments.paths, &all)?;
        for stale in &comparison.stale {
            print(&stale.to_string())?;
            junit.stale(Path::new(&stale.file), &stale.to_string());
            status = status.max(Status::Surprise);
        }
        for (path, stop) in &comparison.not_compared {
            console::warn(&format!("`{}` was not compared: {stop}", path.display()));
            junit.not_compared(path, stop);
            status = status.max(Status::stopped(stop));
        }
    }
    print(&format!("\n{}, {}\n", words::counted(all.len(), "file"), words::tally(&claims)))?;
    if let Some(comparison) = comparison.as_ref().filter(|comparison| !comparison.stale.is_empty())
    {
        let count = words::counted(comparison.stale.len(), "stale report");
        print(&format!("{count}. To renew: {}\n", comparison.renewal(&arguments.paths)))?;
    }
    if let Some(path) = &arguments.junit {
        files::write(path, &junit.document())?;
    }
    if arguments.json {
        console::print(&json::pretty(&Checked {
            format: FORMAT,
            passed: status == Status::AsExpected,
            files: checked,
            stale: comparison.as_ref().map(|comparison| &comparison.stale[..]),
        }))?;
    }
    Ok(status)
}

/// In `check --junit *.toml` the shell hands the first gadget to `--junit`, so it is never read.
fn refuse_other_than_xml(path: &Path) -> Result<()> {
    let is_xml = |text: String| text.trim().is_empty() || text.trim_start().starts_with('<');
    if !files::would_replace(path)
        || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xml"))
        || std::fs::read_to_string(path).is_ok_and(is_xml)
    {
        return Ok(());
    }
    let message = format!("--junit would replace `{}`, which is not XML", path.display());
    Err(Error::new(message).help("name the file for the verdicts, as in `--junit results.xml`"))
}
