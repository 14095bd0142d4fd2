//! Finds the gadget files that `check` and `report` are given, and explores each in turn.

use std::path::{Path, PathBuf};

use super::{Status, files, input};
use crate::behaviour::Behaviour;
use crate::claims::Verdict;
use crate::engines::options::Settings;
use crate::format::rule_file::{RuleFile, is_kit, is_rule_file};
use crate::format::stdin::is_stdin;
use crate::format::{Error, Result, Source, Table};
use crate::games::{self, Gadget};
use crate::reduce::kit::Kit;
use crate::render::{text, words};
use crate::report::{Report, engine_note};

pub(super) struct Found {
    pub path: PathBuf,
    /// Its path below the folder that was named, or else its bare name.
    pub relative: PathBuf,
}

/// What became of a file.
pub(super) enum Outcome {
    Explored(Box<Explored>),
    /// It has holes for `synth` to fill, so it has no behaviour yet.
    Sketch,
    /// It states a game, and has no mistake.
    RuleFile,
    /// It names the gadgets of a reduction, and they have the shapes of their roles.
    Kit,
    Refused(Error),
}

pub(super) struct Explored {
    pub gadget: Gadget,
    pub report: Report,
}

/// The files named, and the `.toml` files below the folders named.
pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            let name = if is_stdin(path) { Path::new("stdin") } else { path };
            let relative = name.file_name().unwrap_or_default().into();
            found.push(Found { path: path.clone(), relative });
            continue;
        }
        let mut files = files::below(path)?;
        files.retain(|file| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
        if files.is_empty() {
            return Err(Error::new(format!("there is no .toml file in `{}`", path.display())));
        }
        found.extend(files.into_iter().map(|file| Found {
            relative: file.strip_prefix(path).expect("it was found there").into(),
            path: file,
        }));
    }
    Ok(found)
}

impl Found {
    pub fn is_among_sketches(&self) -> bool {
        self.path.parent().and_then(Path::file_name).is_some_and(|folder| folder == "sketches")
    }

    /// Whether it is a file with holes in a folder named `sketches`. Such a file is only listed.
    /// Elsewhere holes are an error, so that a stray `*` cannot turn a file's claims off.
    fn is_sketch(&self) -> bool {
        let has_holes = || games::has_holes(&Table::parse(&Source::read(&self.path)?)?);
        self.is_among_sketches() && has_holes().unwrap_or(false)
    }

    /// The file, if it is a rule file or a kit. Such a file is only parsed.
    fn rule_file_or_kit(&self) -> Option<Table> {
        // A pipe can be read only once, so it is left for the reader of gadgets.
        let path = Some(&self.path).filter(|path| path.is_file() || is_stdin(path))?;
        Table::parse(&Source::read(path).ok()?).ok().filter(|it| is_rule_file(it) || is_kit(it))
    }

    pub fn is_gadget(&self) -> bool {
        !self.is_sketch() && self.rule_file_or_kit().is_none()
    }

    pub fn explore(&self, settings: &Settings) -> Outcome {
        if self.is_sketch() {
            return Outcome::Sketch;
        } else if let Some(table) = self.rule_file_or_kit() {
            if is_kit(&table) {
                return Kit::read(&table).map_or_else(Outcome::Refused, |_| Outcome::Kit);
            }
            let file = RuleFile::new(&self.path.to_string_lossy(), table);
            let checked = file.and_then(|file| games::rule_kinds::check(&file));
            return checked.map_or_else(Outcome::Refused, |()| Outcome::RuleFile);
        }
        let explored = Gadget::open(&self.path).and_then(|gadget| {
            input::note(&self.path, engine_note::for_exploring(&gadget, settings));
            Ok(Box::new(Explored { report: Report::new(&gadget, settings)?, gadget }))
        });
        explored.map_or_else(Outcome::Refused, Outcome::Explored)
    }
}

impl Outcome {
    /// Also prints the error of a file that was refused.
    pub fn status(&self) -> Status {
        match self {
            Self::Explored(explored) => Status::of(&explored.report),
            Self::Sketch | Self::RuleFile | Self::Kit => Status::AsExpected,
            Self::Refused(error) => Status::after(error),
        }
    }

    /// A line for the file, and the claims that need a look.
    pub fn summary(&self, found: &Found) -> String {
        match self {
            Self::Explored(explored) => summary(found, &explored.report),
            Self::Sketch => format!("{}: a sketch for `explore synth`\n", found.path.display()),
            Self::RuleFile => format!("{}: a rule file\n", found.path.display()),
            Self::Kit => format!("{}: a kit for `explore reduce`\n", found.path.display()),
            Self::Refused(_) => String::new(),
        }
    }
}

fn summary(found: &Found, report: &Report) -> String {
    let mut summary = format!("{}: {}\n", found.path.display(), words::tally(&report.claims));
    let limit = report.behaviour.limit();
    summary.extend(limit.map(|limit| format!("  unknown: {limit}\n")));
    if let Behaviour::Profiles(table) = &report.behaviour {
        summary += &crate::render::profiles::notes(&table.notes);
    }
    let open = report.claims.iter().filter(|claim| {
        claim.is_surprise()
            || claim.is_vacuous()
            || claim.verdict == Verdict::Unknown
            || claim.why_not_certified().is_some()
    });
    summary.extend(open.map(|claim| text::judgement(claim, report.has_several_starts())));
    summary
}
