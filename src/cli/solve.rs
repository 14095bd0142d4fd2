//! `explore solve FILE [--count] [--json]`

use std::path::PathBuf;

use clap::Args;

use super::flags::Search;
use super::{Status, console};
use crate::claims::{self, Undecided};
use crate::gadget::{Error, Result};
use crate::games::{Gadget, Rules};
use crate::options::Settings;
use crate::render::solution::{self, Answer};

#[derive(Args)]
pub(super) struct Arguments {
    /// A whole puzzle
    file: PathBuf,
    /// Count the solutions too
    #[arg(long)]
    count: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The start to play from [default: all, which must agree]
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    #[command(flatten)]
    search: Search,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    arguments.search.run(|settings| {
        let (start, count) = (arguments.start.clone(), arguments.count);
        let gadget = Gadget::open(&arguments.file)?;
        let answer = answer(&gadget, &Settings { start, count, ..settings.clone() })?;
        let write = if arguments.json { solution::json } else { solution::text };
        console::print(&write(&gadget.header, &answer))?;
        Ok(if answer.is_ok() { Status::AsExpected } else { Status::Limit })
    })
}

fn answer(gadget: &Gadget, settings: &Settings) -> Result<Result<Answer, Undecided>> {
    Ok(match &gadget.rules {
        Rules::Moves(game) => claims::moves::solution::solve(&**game, settings)?
            .map(|solution| Answer::of_moves(&**game, solution)),
        Rules::TwoPlayer(_) if settings.count => {
            return Err(Error::new("a game of two players has no number of solutions")
                .help("`explore FILE --count` counts its positions"));
        }
        Rules::TwoPlayer(game) => {
            settings.refuse_start()?;
            claims::outcomes::decision::decide(&**game, &settings.budget)?
                .map(|decision| crate::render::outcomes::answer(game.frame(), decision))
        }
        Rules::Filling(_) => {
            return Err(Error::new("`solve` takes a game of moves")
                .help("`explore FILE` counts the solutions of a puzzle that is filled in"));
        }
    })
}
