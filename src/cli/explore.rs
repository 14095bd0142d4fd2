//! `explore FILE...`

use std::path::PathBuf;

use clap::Args;

use super::flags::{Judging, one_of};
use super::large::Large;
use super::output::Output;
use super::proofs::Proofs;
use super::watch::Watch;
use super::{Status, console, files, input};
use crate::engines::options::Settings;
use crate::format::{Error, Result};
use crate::games::Gadget;
use crate::render::{Format, View, json, profiles};
use crate::report::states::Neighbourhood;
use crate::report::{Report, engine_note};

#[derive(Args)]
pub(super) struct Arguments {
    /// Gadget files, or whole puzzles as `solve` reads them; - is standard input
    #[arg(required = true, value_name = "FILE", value_parser = input::path())]
    files: Vec<PathBuf>,
    /// Only this start
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Counts only: no diagram, no claims
    #[arg(long)]
    count: bool,
    /// Also write the result, by extension: .dot .svg .aut .tex .md .csv .json .html .lean. May be repeated
    #[arg(short, long, value_name = "PATH")]
    output: Vec<PathBuf>,
    /// What a picture shows: ports, states or gadget
    #[arg(long, default_value = "ports", value_parser = one_of(View::KEYWORDS))]
    view: View,
    /// With --view states, draw only the states within this many moves [default with --around: 2]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// With --view states, begin at the state that these moves lead to
    #[arg(long, value_name = "MOVES")]
    around: Option<String>,
    /// Leave titles and captions out of a picture
    #[arg(long)]
    bare: bool,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    search: Judging,
    #[command(flatten)]
    large: Large,
    #[command(flatten)]
    proofs: Proofs,
    /// Also draw the solutions of each row in the terminal, up to 16 a row
    #[arg(long, conflicts_with = "json")]
    solutions: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    arguments.watch.run(&arguments.files, || once(arguments))
}

fn once(arguments: &Arguments) -> Result<Status> {
    let formats =
        arguments.output.iter().map(|path| Format::of(path)).collect::<Result<Vec<_>>>()?;
    let outputs = || arguments.output.iter().zip(formats.iter().copied());
    let several = arguments.files.len() > 1;
    if several && let Some((path, _)) = outputs().find(|&(_, format)| format != Format::Json) {
        let help = "`explore report FILE... --out DIR` writes a file for each";
        return Err(Error::new(format!("`{}` can hold only one gadget", path.display())).help(help));
    }
    let depth = arguments.depth.or(arguments.around.as_ref().map(|_| 2));
    let neighbourhood =
        depth.map(|depth| Neighbourhood { around: arguments.around.clone(), depth });
    // In an .aut file, a state whose moves were left out could not be told from a deadlock.
    if depth.is_some() && (arguments.view != View::States || formats.contains(&Format::Aldebaran)) {
        let help = "give --view states, and write .svg, .dot or .tex";
        return Err(Error::new("--depth and --around are for pictures of states").help(help));
    }
    arguments.search.run(|settings| {
        let settings = &arguments.proofs.added_to(Settings {
            start: arguments.start.clone(),
            count: arguments.count,
            ..arguments.large.with_program_memory(settings.clone())
        });
        let gadgets = arguments.files.iter().map(Gadget::import).collect::<Result<Vec<_>>>()?;
        arguments.large.suit(&gadgets, &arguments.output)?;
        if depth.is_some() && !gadgets[0].rules.has_diagrams() {
            return Err(Error::new("--depth and --around are for games in which one player moves"));
        }
        let mut reports = Vec::new();
        for (gadget, path) in gadgets.iter().zip(&arguments.files) {
            input::note(path, engine_note::for_exploring(gadget, settings));
            let report = arguments.large.report(gadget, settings)?;
            input::note(path, engine_note::answered_by(&report, settings));
            if !arguments.json {
                console::print(&format!("{}{report}", if reports.is_empty() { "" } else { "\n" }))?;
            }
            if arguments.solutions
                && let Some((table, game)) =
                    report.behaviour.profiles().zip(gadget.rules.constraint_puzzle())
            {
                console::print(&profiles::solutions(table, game))?;
            }
            let prefix =
                if several { format!("file-{}-", reports.len() + 1) } else { String::new() };
            arguments.proofs.save_rows(&prefix, &report)?;
            let name = prefix + &path.file_stem().unwrap_or_default().to_string_lossy();
            arguments.proofs.save_claims(name.as_ref(), gadget, &report)?;
            reports.push(report);
        }
        let as_json = || match &reports[..] {
            [report] => report.to_json(),
            _ => json::pretty(&reports.iter().map(Report::results).collect::<Vec<_>>()),
        };
        if arguments.json {
            console::print(&as_json())?;
        }
        let mut status = reports.iter().map(Status::of).fold(Status::AsExpected, Status::max);
        for (path, format) in outputs() {
            let output = Output {
                gadget: &gadgets[0],
                report: &reports[0],
                view: arguments.view,
                neighbourhood: neighbourhood.as_ref(),
                bare: arguments.bare,
                settings,
            };
            match if several {
                Ok(as_json())
            } else {
                output.document(format, arguments.watch.home())
            } {
                Ok(text) => files::write(path, &text)?,
                Err(why) => status = status.max(Status::unwritten(path, &why)),
            }
        }
        Ok(status)
    })
}
