//! `--watch`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::{Status, console, gadgets, watchdog};
use crate::format::Result;
use crate::format::watch::{Stamp, read_by};
use crate::render::page::Home;

const POLL: Duration = Duration::from_millis(150);

#[derive(Args)]
pub(super) struct Watch {
    /// Run again whenever one of the files, or a file that they name, is saved
    #[arg(long)]
    watch: bool,
}

impl Watch {
    /// A page that is written while files are watched reloads itself when it is written again.
    pub fn home(&self) -> Home {
        if self.watch { Home::Watched } else { Home::Alone }
    }

    /// Does `work` on the gadgets at `paths`: once, or until the process is ended.
    pub fn run(&self, paths: &[PathBuf], work: impl Fn() -> Result<Status>) -> Result<Status> {
        if !self.watch {
            return work();
        }
        let listing = || -> Vec<_> {
            gadgets::find(paths).into_iter().flatten().map(|found| found.path).collect()
        };
        loop {
            let listed = listing();
            let stamps = read_by(|| _ = work().map_err(|error| Status::after(&error)));
            watchdog::disarm();
            console::warn(&"\nwaiting for a change; Ctrl-C ends");
            while stamps.iter().all(Stamp::is_current) && listing() == listed {
                std::thread::sleep(POLL);
            }
            // An editor may save in several steps.
            std::thread::sleep(POLL);
        }
    }
}
