//! The `explore` command: one file for each of its commands.

mod check;
mod compare;
mod completions;
mod console;
mod explain;
mod explore;
mod files;
mod flags;
mod folder;
mod gadgets;
mod input;
mod large;
mod list;
mod man;
mod new;
mod output;
mod proofs;
mod reduce;
mod replay;
mod report;
mod schema;
mod solve;
mod synth;
mod verify;
mod watch;
mod watchdog;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::format::{Error, Result};
use crate::model::limits::Stop;
use crate::report::Report;

/// Finds all that a gadget of a hardness proof can do, and decides the claims in its file.
#[derive(Parser)]
#[command(
    name = "explore",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true,
    after_help = "Exit code: 0 all as expected; 1 something is not; 2 bad input; 3 a limit was reached; 4 a bug in explore."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    explore: explore::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Decide all claims of all files
    Check(check::Arguments),
    /// Check the certificates that --proofs has saved, with no search
    Verify(verify::Arguments),
    /// Write the diagrams, tables and pages of all files
    Report(report::Arguments),
    /// Play moves by the rules, and show each state
    Replay(replay::Arguments),
    /// Say whether two gadgets behave alike, or how they differ
    Compare(compare::Arguments),
    /// Say which edges never move, and what can go without changing the behaviour
    Explain(explain::Arguments),
    /// Decide a whole puzzle, and print a solution
    Solve(solve::Arguments),
    /// Build a paper's whole puzzle from a formula, or test that construction
    Reduce(reduce::Arguments),
    /// Search for a gadget, or prove that there is none within bounds
    Synth(synth::Arguments),
    /// Print a commented gadget file or rule file to start from
    New(new::Arguments),
    /// List the built-in gadgets, whose names can stand wherever a file can
    List(list::Arguments),
    /// Print a JSON Schema of gadget files, for editors
    Schema,
    /// Print a script that makes a shell complete these commands
    Completions(completions::Arguments),
    /// Print the man page
    Man,
}

/// The outcome of a command, which decides its exit code. Where several apply, the greatest counts,
/// so an unexpected verdict is reported even if another search reached a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    AsExpected,
    Limit,
    Surprise,
    BadInput,
    Bug,
}

impl Status {
    fn of(report: &Report) -> Self {
        let status = match report.claims.iter().any(|claim| report.rejects(claim)) {
            true => Self::Surprise,
            false if report.is_complete() => Self::AsExpected,
            false => Self::Limit,
        };
        report.stops().map(Self::stopped).fold(status, Self::max)
    }

    fn code(self) -> u8 {
        match self {
            Self::AsExpected => 0,
            Self::Surprise => 1,
            Self::BadInput => 2,
            Self::Limit => 3,
            Self::Bug => 4,
        }
    }

    fn stopped(stop: &Stop) -> Self {
        match stop {
            Stop::Error(_) => Self::BadInput,
            Stop::Bug(_) | Stop::Refused(_) => Self::Bug,
            _ => Self::Limit,
        }
    }

    /// Prints the error, and returns the status for it.
    fn after(error: &Error) -> Self {
        console::warn(error);
        Self::BadInput
    }

    /// Prints why the file `what` was not written, and returns the status for that.
    fn unwritten(what: &std::path::Path, why: &Stop) -> Self {
        match why {
            Stop::Error(error) => console::warn(error),
            _ => console::warn(&format!("`{}` was not written: {why}", what.display())),
        }
        Self::stopped(why)
    }
}

/// Runs the `explore` command with the arguments of this process.
pub fn run() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    crate::format::watch::record();
    crate::format::Warning::listen(console::warn_once);
    let flags = matches.subcommand().map_or(&matches, |(_, flags)| flags);
    console::expect_json(matches!(flags.try_get_one("json"), Ok(Some(true))));
    // With any handler for this signal, a write beyond `ulimit -f` fails as on a full disk.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(false.into()),
    );
    let status = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| dispatch(&cli))) {
        Ok(status) => status.unwrap_or_else(|error| Status::after(&error)),
        Err(_) => {
            console::warn(&Stop::bug("an internal check has failed"));
            Status::Bug
        }
    };
    watchdog::disarm();
    ExitCode::from(status.code())
}

fn dispatch(cli: &Cli) -> Result<Status> {
    match &cli.command {
        None => explore::run(&cli.explore),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Verify(arguments)) => verify::run(arguments),
        Some(Command::Report(arguments)) => report::run(arguments),
        Some(Command::Replay(arguments)) => replay::run(arguments),
        Some(Command::Compare(arguments)) => compare::run(arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::Solve(arguments)) => solve::run(arguments),
        Some(Command::Reduce(arguments)) => reduce::run(arguments),
        Some(Command::Synth(arguments)) => synth::run(arguments),
        Some(Command::New(arguments)) => new::run(arguments),
        Some(Command::List(arguments)) => list::run(arguments),
        Some(Command::Schema) => schema::run(),
        Some(Command::Completions(arguments)) => completions::run(arguments),
        Some(Command::Man) => man::run(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Gadget, Options, Verdict};

    #[test]
    fn a_limit_an_error_and_a_bug_have_their_own_exit_codes() {
        let gadget = Gadget::open("gadgets/ncl/and.toml").unwrap();
        let mut report = gadget.explore(&Options::default()).unwrap();
        assert_eq!(Status::of(&report).code(), 0);
        let error = Error::new("the disk is full").into();
        for (stop, code) in [(Stop::States(1), 3), (error, 2), (Stop::refused("a bad move"), 4)] {
            (report.claims[0].verdict, report.claims[0].stop) = (Verdict::Unknown, Some(stop));
            assert_eq!(Status::of(&report).code(), code);
        }
    }
}
