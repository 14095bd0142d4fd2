//! `explore list [GAME | --games]`

use clap::Args;
use unicode_width::UnicodeWidthStr;

use super::{Status, console};
use crate::format::{Result, library};
use crate::games::{self, Game};
use crate::render::words::padded;

#[derive(Args)]
pub(super) struct Arguments {
    /// Only the gadgets of this game
    game: Option<String>,
    /// List the games, and say which have a rule file
    #[arg(long, conflicts_with = "game")]
    games: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let text = if arguments.games { list_games()? } else { list(arguments.game.as_deref())? };
    console::print(&text).map(|()| Status::AsExpected)
}

fn list_games() -> Result<String> {
    let width = games::names().map(|name| name.width() + 2).max().unwrap_or(0);
    let line = |name: &str| match Game::named(name)?.0.name {
        own if own == name => Ok(format!("{name}\n")),
        kind => Ok(format!("{}a rule file of the kind `{kind}`\n", padded(name, width))),
    };
    games::names().map(line).collect()
}

fn list(game: Option<&str>) -> Result<String> {
    let game = game.map(Game::named).transpose()?;
    let mut rows = Vec::new();
    for name in library::names().filter(|name| !name.ends_with("/kit")) {
        let header = games::header(&library::table(name))?;
        if game.as_ref().is_none_or(|(_, game)| header.game == *game) {
            let origin = header.origin.unwrap_or_default();
            rows.push([name, &header.game, origin, &header.name].map(str::to_owned));
        }
    }
    rows.sort_by_key(|[name, ..]| name.contains('/'));
    let width = |column: usize| rows.iter().map(|row| row[column].width() + 2).max().unwrap_or(0);
    let widths = [0, 1, 2].map(width);
    let line = |row: &[String; 4]| {
        let cells: String =
            row.iter().zip(widths).map(|(cell, width)| padded(cell, width)).collect();
        format!("{cells}{}\n", row[3])
    };
    Ok(rows.iter().map(line).collect())
}
