//! `explore reduce SOURCE --to TARGET -o FILE`, and `explore reduce --to TARGET --verify N`. In
//! both, `--kit FILE` may stand for `--to`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{Search, one_of};
use super::{Status, console, files, input};
use crate::engines::options::Settings;
use crate::format::{Error, Result};
use crate::model::limits::Stop;
use crate::reduce::kit::Kit;
use crate::reduce::result::{Built, Round, Sample, Verification};
use crate::reduce::{Instance, Target, reduce};
use crate::render::{json, reduction};

#[derive(Args)]
pub(super) struct Arguments {
    /// A DIMACS or QDIMACS file, or an acyclic constraint graph with a target
    #[arg(required_unless_present = "verify", conflicts_with = "verify", requires = "output", value_parser = input::path())]
    source: Option<PathBuf>,
    /// bounded-ncl, planar-ncl, bounded-2cl, dou-shou-qi, ncl, mahjong, klondike, nonogram, yosenabe, double-choco, double-choco-any-shape, shisen-sho, tantrix4, tantrix3, tantrix2 or tantrix2-no-holes
    #[arg(long, value_name = "TARGET", value_parser = one_of(Target::KEYWORDS))]
    #[arg(required_unless_present = "kit", conflicts_with = "kit")]
    to: Option<Target>,
    /// Build the puzzle from the gadgets of a kit: its file or folder, akari, minesweeper or rush_hour
    #[arg(long, value_name = "FILE")]
    kit: Option<PathBuf>,
    /// The puzzle's file. With --verify, where a disagreement goes [default: a new file, disagreement.cnf or .qdimacs]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Test the reduction on every small formula, and then on N random ones
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    verify: Option<u32>,
    /// The variables of the small formulas
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "source", value_parser = clap::value_parser!(u8).range(1..=4))]
    variables: u8,
    /// The most clauses of the small formulas
    #[arg(long, value_name = "N", default_value_t = 4, conflicts_with = "source", value_parser = clap::value_parser!(u8).range(..=5))]
    clauses: u8,
    /// The seed of the random formulas
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "source")]
    seed: u64,
    /// With --verify, also save each formula in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "source")]
    save_formulas: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: Search,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    arguments.search.run(|settings| {
        let (target, checked) = target(arguments, settings)?;
        match (&arguments.source, &arguments.output) {
            (Some(_), Some(output)) if checked != Status::AsExpected => {
                let why = "the kit has not passed its check";
                console::warn(&format!("`{}` was not written: {why}", output.display()));
                let text = arguments.json.then(|| json::pretty(&Built::new(target)));
                console::print(&text.unwrap_or_default()).map(|()| checked)
            }
            (Some(source), Some(output)) => build(arguments, target, source, output, settings),
            _ => verify(arguments, target, settings).map(|status| status.max(checked)),
        }
    })
}

/// A kit is checked first, and the status is that of its check.
fn target(arguments: &Arguments, settings: &Settings) -> Result<(Target, Status)> {
    let Some(path) = &arguments.kit else {
        return Ok((arguments.to.expect("one of the two is required"), Status::AsExpected));
    };
    // The kit is needed until the process ends.
    let kit: &Kit = Box::leak(Box::new(Kit::open(path, arguments.output.as_deref(), settings)?));
    if !arguments.json {
        console::print(&reduction::kit_check(kit))?;
    }
    let status = if kit.check.faults.is_empty() { Status::AsExpected } else { Status::Surprise };
    Ok((Target::Kit(kit), kit.check.stop.iter().map(Status::stopped).fold(status, Status::max)))
}

fn build(
    arguments: &Arguments,
    target: Target,
    source: &Path,
    output: &Path,
    settings: &Settings,
) -> Result<Status> {
    let shown = output.display();
    if source
        .canonicalize()
        .is_ok_and(|source| output.canonicalize().is_ok_and(|output| source == output))
    {
        return Err(Error::new(format!("`{shown}` is the source, and would be lost")));
    }
    let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let as_non = extension == "non" && target == Target::Nonogram;
    if !as_non && !matches!(extension.as_str(), "toml" | "") {
        return Err(Error::new(format!("cannot write a puzzle of {} as `{shown}`", target.name()))
            .help(
                "end its name in .toml; `explore FILE --view gadget -o FILE.svg` then draws it",
            ));
    }
    let name = format!("{} as {}", source.file_stem().unwrap_or_default().display(), target.name());
    let mut reduced = reduce(&Instance::open(source, target)?, target, &name, &settings.budget);
    if let (Target::PlanarNcl, Ok(reduction)) = (target, &reduced)
        && let Some(why) = reduction.crossing()?
    {
        reduced = Err(Stop::bug(why));
    }
    let mut built = Built::new(target);
    let (status, text) = match reduced {
        Ok(reduction) => {
            files::write(output, &if as_non { reduction.as_non()? } else { reduction.text })?;
            let text = format!("{shown}: {}, {}\n", target.name(), reduction.size);
            (built.file, built.size) = (Some(shown.to_string()), Some(reduction.size));
            (Status::AsExpected, text)
        }
        Err(stop) => {
            let is_limit = !stop.is_failure() && !matches!(stop, Stop::Premise(_));
            let beyond = if is_limit { "the puzzle would be beyond " } else { "" };
            console::warn(&format!("`{shown}` was not written: {beyond}{}", stop.cause()));
            built.limit = Some(stop.cause());
            (Status::stopped(&stop), String::new())
        }
    };
    console::print(&if arguments.json { json::pretty(&built) } else { text }).map(|()| status)
}

fn verify(arguments: &Arguments, target: Target, settings: &Settings) -> Result<Status> {
    if matches!(target, Target::DouShouQi) {
        return Err(Error::new("the boards of `dou-shou-qi` are too large to solve for a test")
            .help("`--to bounded-2cl --verify N` tests the circuits that they are built from"));
    }
    let (variables, clauses) = (usize::from(arguments.variables), usize::from(arguments.clauses));
    let (seed, count) = (arguments.seed, arguments.verify.unwrap_or(0));
    let samples =
        [Sample::Small { variables, clauses }, Sample::Random { variables, clauses, seed, count }];
    let print = |text: &str| if arguments.json { Ok(()) } else { console::print(text) };
    let (mut rounds, mut status) = (Vec::new(), Status::AsExpected);
    let extension = if target.takes_quantifiers() { "qdimacs" } else { "cnf" };
    for (sample, kind) in samples.into_iter().zip(["small", "random"]) {
        let formulas = sample.formulas(target.takes_quantifiers());
        if let Some(folder) = &arguments.save_formulas {
            for (number, formula) in (1..).zip(&formulas) {
                files::write(
                    &folder.join(format!("{kind}_{number}.{extension}")),
                    &formula.to_string(),
                )?;
            }
        }
        let mut round = Round::run(sample, &formulas, target, settings);
        print(&reduction::round(target, &round))?;
        if let Some(formula) = &round.formula {
            let unused = || files::unused_name("disagreement", extension);
            let path = arguments.output.clone().unwrap_or_else(unused);
            files::write(&path, formula)?;
            print(&format!("saved as {}\n", path.display()))?;
            (round.file, status) = (Some(path.display().to_string()), Status::Surprise);
        }
        status = round.stop.as_ref().map_or(status, Status::stopped);
        rounds.push(round);
        if status != Status::AsExpected {
            break;
        }
    }
    if let Some(check) = target.kit_check().filter(|it| it.passes() && status == Status::AsExpected)
    {
        print(&reduction::parsimony(target, check))?;
    }
    if arguments.json {
        console::print(&json::pretty(&Verification::new(target, rounds)))?;
    }
    Ok(status)
}
