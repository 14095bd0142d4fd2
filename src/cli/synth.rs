//! `explore synth`

mod like;
mod network;
mod resume;
mod sketch;

use std::fs;
use std::path::{Component, Path, PathBuf};

use clap::Args;

use super::files::resolved;
use super::flags::Search;
use super::proofs::Proofs;
use super::{Status, console, files};
use crate::engines::options::Settings;
use crate::format::{Error, Result};
use crate::games::Gadget;
use crate::model::limits::Stop;
use crate::render::{json, synthesis, text, words};
use crate::report::Report;
use crate::report::results::Claim;
use crate::synth::result::Synthesis;

#[derive(Args)]
pub(super) struct Arguments {
    /// Write the gadget to this file [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the search's progress in this file, and resume from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sketch: sketch::Arguments,
    #[command(flatten)]
    like: like::Arguments,
    #[command(flatten)]
    network: network::Arguments,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    proofs: Proofs,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    arguments.search.run(|settings| match &arguments.sketch.sketch {
        Some(_) if arguments.like.cluster.is_wanted() => {
            Err(Error::new("--process goes with --like: a sketch is filled by one process"))
        }
        Some(path) => sketch::run(arguments, path, &arguments.proofs.added_to(settings.clone())),
        None if arguments.proofs.are_wanted() => {
            Err(Error::new("only the search of a sketch can be certified"))
        }
        None if arguments.network.from.is_empty() => like::run(arguments, settings),
        None => network::run(arguments, settings),
    })
}

impl Arguments {
    /// Refuses, before any search, to write one file over another that the command needs.
    fn refuse_same_paths(&self, input: &Path) -> Result<()> {
        let named = [("the input", Some(input)), ("-o", self.output.as_deref())];
        let named = named.into_iter().chain([("--checkpoint", self.checkpoint.as_deref())]);
        let named: Vec<_> = named.filter_map(|(role, path)| Some((role, path?))).collect();
        for (at, &(role, path)) in named.iter().enumerate() {
            if let Some((other, _)) =
                named[..at].iter().find(|(_, p)| resolved(p) == resolved(path))
            {
                return Err(Error::new(format!("`{}` is both {other} and {role}", path.display())));
            } else if role == "-o" && path.is_dir() {
                return Err(Error::new(format!(
                    "-o needs a file, and `{}` is a folder",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// The absolute path of the gadget that is found. The paths in it are relative to its folder.
    fn gadget_path(&self) -> PathBuf {
        let is_device = |path: &&Path| fs::metadata(path).is_ok_and(|found| !found.is_file());
        let file = self.output.as_deref().filter(|path| !is_device(path));
        resolved(file.unwrap_or(Path::new("found.toml")))
    }

    /// The path by which the gadget that is found has to name `file`.
    fn path_to(&self, file: &Path) -> String {
        if !file.exists() {
            // It is a built-in gadget, whose name is the same from every folder.
            return file.to_string_lossy().into_owned();
        }
        let (gadget_path, file) = (self.gadget_path(), resolved(file));
        let folder = gadget_path.parent().unwrap_or(&gadget_path);
        let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
        if shared <= 1 {
            return file.to_string_lossy().into_owned();
        }
        let up = folder.components().skip(shared).map(|_| Component::ParentDir);
        let steps = up.chain(file.components().skip(shared));
        steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    /// Prints text for the terminal, unless JSON is wanted.
    fn print(&self, text: &str) -> Result<()> {
        if self.json { Ok(()) } else { console::print(text) }
    }

    /// Prints the result of a search, and checks and writes the gadget that it found.
    fn finish(&self, mut result: Synthesis, settings: &Settings) -> Result<Status> {
        self.print(&synthesis::text(&result))?;
        let searched = result.stop.as_ref().map_or(Status::AsExpected, Status::stopped);
        let written = match result.gadget.clone() {
            Some(text) => self.check_and_write(&text, &mut result, settings),
            None if result.found == Some(false) => Ok(Status::Surprise),
            None => Ok(Status::AsExpected),
        };
        // The JSON holds the gadget, so it is printed even if the file could not be written.
        if self.json && result.found.is_none_or(|found| !found || result.gadget.is_some()) {
            console::print(&json::pretty(&result))?;
        }
        Ok(searched.max(written?))
    }

    /// Judges the claims of the gadget file `text` with the ordinary engines, and then writes it.
    fn check_and_write(
        &self,
        text: &str,
        result: &mut Synthesis,
        settings: &Settings,
    ) -> Result<Status> {
        // A gadget that cannot be checked, or that fails its check, stays out of the result.
        result.gadget = None;
        let gadget_path = self.gadget_path();
        // Its paths may lead through `..`, which resolves only if the folder exists.
        let folder = gadget_path.parent().unwrap_or(&gadget_path);
        fs::create_dir_all(folder).map_err(|error| files::failure("make", folder, &error))?;
        let report = Report::new(&Gadget::parse(text, &gadget_path)?, settings)?;
        self.print(&format!("checked again: {}\n", words::tally(&report.claims)))?;
        let status = Status::of(&report);
        if status == Status::Surprise {
            let claims = report.claims.iter().filter(|claim| claim.is_surprise());
            self.print(&claims.map(|claim| text::judgement(claim, true)).collect::<String>())?;
            let message = "the ordinary engine refutes the gadget that was found";
            return Err(Error::new(message).help("this is a bug in explore: please report it"));
        }
        result.gadget = Some(text.to_owned());
        result.claims = Some(report.claims.iter().map(Claim::new).collect());
        result.limit = result.limit.take().or_else(|| report.stops().next().map(Stop::cause));
        match &self.output {
            Some(path) if status == Status::AsExpected => {
                // A long search is not lost because its result cannot be saved.
                files::write(path, text).inspect_err(|_| _ = self.print(&format!("\n{text}")))?;
                result.file = Some(path.display().to_string());
                self.print(&format!("wrote {}\n", path.display()))?;
            }
            Some(path) => self.print(&format!(
                "unknown: the check reached a limit, so {} was not written\n\n{text}",
                path.display()
            ))?,
            None => self.print(&format!("\n{text}"))?,
        }
        Ok(status)
    }
}
