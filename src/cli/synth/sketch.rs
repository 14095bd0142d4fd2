//! `explore synth SKETCH`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::{Status, console, input};
use crate::engines::external::checkpoint::Checkpoint;
use crate::engines::options::Settings;
use crate::format::{Result, Source};
use crate::model::limits::{Budget, CriticalSection};
use crate::render::words::counted;
use crate::synth::result::Synthesis;
use crate::synth::sketch::{Ending, Progress, Sketch};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// A gadget file with holes (`*`), to be filled so that its claims are as it expects
    #[arg(value_name = "SKETCH", required_unless_present = "like", conflicts_with = "like", value_parser = input::path())]
    pub sketch: Option<PathBuf>,
    /// Leave as many of the sketch's holes empty as possible
    #[arg(long, conflicts_with = "like")]
    fewest: bool,
}

pub(super) fn run(command: &super::Arguments, path: &Path, settings: &Settings) -> Result<Status> {
    command.refuse_same_paths(path)?;
    let (sketch, fewest) = (Sketch::read(Source::read(path)?)?, command.sketch.fewest);
    let subject = sketch.subject().into_iter().chain([("--fewest".into(), fewest.to_string())]);
    let mut checkpoint = command
        .checkpoint
        .as_deref()
        .map(|path| Checkpoint::open(path, subject.collect()))
        .transpose()?;
    let saved = checkpoint.as_ref().map(Checkpoint::load_value::<Progress>).transpose()?;
    let mut progress = saved.flatten().unwrap_or_default();
    if progress.tried > 0 {
        console::warn(&format!(
            "{}: resuming after {}",
            path.display(),
            counted(progress.tried, "gadget")
        ));
    }
    let mut on_progress = |progress: &Progress| {
        let best = progress
            .best
            .as_ref()
            .map(|best| format!(", the best has {}", counted(sketch.pieces(best), "piece")));
        console::progress(|| {
            format!("{} tried{}", counted(progress.tried, "gadget"), best.unwrap_or_default())
        });
        checkpoint
            .iter_mut()
            .filter(|file| file.is_due())
            .try_for_each(|file| file.save_value(progress))
    };
    let ending = sketch.search(fewest, &mut progress, &mut on_progress, settings)?;
    checkpoint.iter_mut().try_for_each(|file| file.save_value(&progress))?;

    if let Ending::Refuted(formula, drat) = &ending {
        let name = if progress.best.is_some() { "no-fewer" } else { "none" };
        command.proofs.save_drat(name, "no other way to fill the holes is left", formula, drat)?;
    }
    let finished = |best| sketch.finish(best, |file| command.path_to(file));
    let gadget = progress.best.as_deref().map(finished);
    let result = Synthesis::of_sketch(&sketch, fewest, &progress, ending, gadget, settings.certify);
    // The search has already judged the gadget within the limits. Checking it again has no time
    // limit, so that a timeout cannot lose it.
    let _uninterrupted = result.gadget.is_some().then(CriticalSection::enter);
    let settings = Settings {
        budget: Budget::new(None, Some(settings.budget.max_memory()), None, None),
        ..settings.clone()
    };
    command.finish(result, &settings)
}
