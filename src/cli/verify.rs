//! `explore verify DIR`

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::flags::Search;
use super::proofs::ENDING;
use super::{Status, console, files};
use crate::check::solutions::refutes;
use crate::claims::Verdict;
use crate::format::{Error, FORMAT, Result, Source, counted, one_line};
use crate::games::Gadget;
use crate::model::formula::Formula;
use crate::model::limits::{Budget, Limited, Stop};
use crate::render::json;
use crate::render::words::paragraph;
use crate::report::saved::{Saved, SavedFile, Verified};

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder that --proofs has written
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: Search,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Verification {
    format: u32,
    passed: bool,
    files: Vec<VerifiedFile>,
}

/// A file of certificates, or a DRAT proof.
#[derive(Serialize)]
struct VerifiedFile {
    file: String,
    /// The file that states what is proved.
    about: Option<String>,
    #[serde(flatten)]
    problem: Problem,
    claims: Vec<VerifiedClaim>,
}

#[derive(Serialize)]
struct VerifiedClaim {
    says: String,
    checks: serde_json::Map<String, serde_json::Value>,
    /// It is unknown unless it is certified.
    verdict: Verdict,
    certified: bool,
    #[serde(flatten)]
    problem: Problem,
}

#[derive(Default, Serialize)]
struct Problem {
    refused: Option<String>,
    limit: Option<String>,
}

impl Problem {
    fn of(outcome: Limited<()>) -> Result<Self> {
        match outcome {
            Ok(()) => Ok(Self::default()),
            Err(Stop::Error(error)) => Err(*error),
            Err(Stop::Refused(why)) => Ok(Self { refused: Some(why.into()), limit: None }),
            Err(stop) => Ok(Self { refused: None, limit: Some(stop.cause()) }),
        }
    }

    fn status(&self) -> Status {
        match self {
            Self { refused: Some(_), .. } => Status::Surprise,
            Self { limit: Some(_), .. } => Status::Limit,
            _ => Status::AsExpected,
        }
    }

    fn text(&self, indent: &str) -> String {
        let refused = self.refused.iter().map(|why| paragraph(&format!("{indent}REFUSED: "), why));
        refused
            .chain(self.limit.iter().map(|limit| format!("{indent}the check reached {limit}\n")))
            .collect()
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    arguments.search.run(|settings| {
        let mut verified = Vec::new();
        for path in files::below(&arguments.folder)?.into_iter().filter(|path| path.is_file()) {
            let mut file = VerifiedFile {
                file: path.display().to_string(),
                about: None,
                problem: Problem::default(),
                claims: Vec::new(),
            };
            let outcome = match &file.file {
                name if name.ends_with(ENDING) => file.check_claims(&path, &settings.budget),
                name if name.ends_with(".drat") => file.check_drat(&path, &settings.budget),
                _ => continue,
            };
            file.problem = Problem::of(outcome)?;
            if !arguments.json {
                console::print(&file.text())?;
            }
            verified.push(file);
        }
        if verified.is_empty() {
            let error =
                Error::new(format!("there is no certificate in `{}`", arguments.folder.display()));
            return Err(error.help("`explore FILE --proofs DIR` saves them"));
        }
        let claims = || verified.iter().flat_map(|file| &file.claims);
        let problems =
            verified.iter().map(|file| &file.problem).chain(claims().map(|claim| &claim.problem));
        let status = problems.map(Problem::status).fold(Status::AsExpected, Status::max);
        let (certified, all) =
            (claims().filter(|claim| claim.certified).count(), counted(claims().count(), "claim"));
        let refusal =
            if status == Status::Surprise { "; some certificates are REFUSED" } else { "" };
        console::print(&match arguments.json {
            true => json::pretty(&Verification {
                format: FORMAT,
                passed: status == Status::AsExpected,
                files: verified,
            }),
            false => format!(
                "\n{}, {certified} of {all} certified{refusal}\n",
                counted(verified.len(), "file")
            ),
        })?;
        Ok(status)
    })
}

fn read(path: &Path, budget: &Budget) -> Limited<Vec<u8>> {
    let failure = |error| files::failure("read", path, &error);
    budget.reserve(4 * fs::metadata(path).map_err(failure)?.len())?;
    Ok(fs::read(path).map_err(failure)?)
}

impl VerifiedFile {
    fn check_claims(&mut self, path: &Path, budget: &Budget) -> Limited<()> {
        let unreadable =
            |why| Error::new(format!("`{}` is no file of certificates: {why}", path.display()));
        let saved = Saved::parse(&read(path, budget)?).map_err(unreadable)?;
        let copy_of = |file: &SavedFile| path.with_file_name(&file.copy);
        let gadget = saved.files.first().map(copy_of).filter(|copy| copy.is_file());
        let gadget =
            gadget.ok_or_else(|| unreadable("the copy of its gadget is missing".into()))?;
        self.about = Some(gadget.display().to_string());
        for file in saved.files.iter().filter(|file| file.original.is_file()) {
            let values = |path: &Path| Source::read(path).map(|source| source.fingerprint()).ok();
            if !copy_of(file).is_file() || values(&file.original) != values(&copy_of(file)) {
                let original = file.original.display();
                return Err(Stop::refused(format!(
                    "`{original}` is not as it was when it was certified"
                )));
            }
        }
        for Verified { heading, verdict, outcome } in
            saved.verify(&Gadget::open(gadget)?, budget)?
        {
            let verdict = if outcome.is_ok() { verdict } else { Verdict::Unknown };
            let (checks, certified, problem) =
                (heading.checks(), verdict != Verdict::Unknown, Problem::of(outcome)?);
            self.claims.push(VerifiedClaim {
                says: heading.says,
                checks,
                verdict,
                certified,
                problem,
            });
        }
        Ok(())
    }

    fn check_drat(&mut self, path: &Path, budget: &Budget) -> Limited<()> {
        let cnf = path.with_extension("cnf");
        self.about = Some(cnf.display().to_string());
        let formula = Formula::of_dimacs(&String::from_utf8_lossy(&read(&cnf, budget)?));
        let formula = formula.ok_or_else(|| {
            Error::new(format!("`{}` is not as --proofs writes it", cnf.display()))
        })?;
        refutes(&String::from_utf8_lossy(&read(path, budget)?), &formula, budget)
    }

    fn text(&self) -> String {
        let about = one_line(self.about.as_deref().unwrap_or(&self.file));
        let is_refuted = self.claims.is_empty()
            && self.problem.status() == Status::AsExpected
            && self.file.ends_with(".drat");
        let mut text = format!(
            "{about}{}\n{}",
            if is_refuted { " has no model" } else { "" },
            self.problem.text("  ")
        );
        for claim in &self.claims {
            let verdict = if claim.certified {
                format!("{}, certified", claim.verdict)
            } else {
                "not certified".into()
            };
            text +=
                &(paragraph(&format!("  {verdict}: "), &claim.says) + &claim.problem.text("    "));
        }
        text
    }
}
