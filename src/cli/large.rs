//! The flags for large searches: spilling to disk, checkpoints and clusters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use indicatif::BinaryBytes;

use super::console;
use super::files::resolved;
use crate::engines::external::ExternalSearch;
use crate::engines::external::checkpoint::{SearchIdentity, identity};
use crate::engines::external::cluster::Communicator;
use crate::engines::options::Settings;
use crate::format::{Error, Result, Source};
use crate::games::Gadget;
use crate::model::limits::Budget;
use crate::render::words::counted;
use crate::report::Report;

/// With `--spill`, `--max-memory` is for the search, and the rest of the program gets this besides.
const PROGRAM_BYTES: u64 = 28_000_000;
/// Timely's own default.
const FIRST_PORT: usize = 2101;
const MOST_PROCESSES: usize = 1024;

#[derive(Args)]
#[command(next_help_heading = "Several machines (with the cargo feature `cluster`)")]
pub(super) struct Cluster {
    /// The number of this process, from 0
    #[arg(long, value_name = "N")]
    process: Option<usize>,
    /// The number of processes [default: one for each host]
    #[arg(long, value_name = "N", requires = "process")]
    processes: Option<usize>,
    /// A file with a HOST:PORT for each process [default: loopback, from port 2101]
    #[arg(long, value_name = "FILE", requires = "process", value_parser = super::input::path())]
    hosts: Option<PathBuf>,
}

impl Cluster {
    pub fn is_wanted(&self) -> bool {
        self.process.is_some()
    }

    /// Waits for the other processes, if there are any.
    pub fn join(&self, identity: &SearchIdentity, budget: &Budget) -> Result<Communicator> {
        let Some(index) = self.process else { return Ok(Communicator::alone()) };
        let addresses = self.addresses()?;
        if index >= addresses.len() {
            let processes = addresses.len();
            return Err(Error::new(format!("there is no process {index} among {processes}"))
                .help("they are numbered from 0"));
        }
        let size = ("number of processes".into(), addresses.len().to_string());
        Communicator::join(&addresses, index, &[identity, &[size][..]].concat(), budget)
    }

    fn addresses(&self) -> Result<Vec<String>> {
        let mut addresses = match (&self.hosts, self.processes) {
            (_, Some(processes)) if processes > MOST_PROCESSES => {
                return Err(Error::new(format!(
                    "a cluster has at most {MOST_PROCESSES} processes"
                )));
            }
            (Some(path), _) => hosts(path)?,
            (None, Some(count)) => {
                (0..count).map(|n| format!("127.0.0.1:{}", FIRST_PORT + n)).collect()
            }
            (None, None) => return Err(Error::new("--process needs --processes or --hosts")),
        };
        let wanted = self.processes.unwrap_or(addresses.len());
        if wanted > addresses.len() {
            let hosts = counted(addresses.len(), "host");
            return Err(Error::new(format!("--hosts has {hosts}, for {wanted} processes")));
        }
        addresses.truncate(wanted);
        Ok(addresses)
    }
}

/// One address on a line. `#` begins a comment.
fn hosts(path: &Path) -> Result<Vec<String>> {
    let (source, mut addresses) = (Source::read(path)?, Vec::<String>::new());
    for line in crate::model::board::lines(&source.whole()) {
        let address = line.text.split('#').next().unwrap_or_default().trim();
        let is_host = |host: &str| !host.is_empty() && !host.contains(char::is_whitespace);
        let is_port = |port: &str| port.parse::<u16>().is_ok_and(|port| port > 0);
        match address.rsplit_once(':') {
            _ if address.is_empty() => {}
            _ if addresses.iter().any(|known| known == address) => {
                return Err(line.error("this address is listed twice"));
            }
            Some((host, port)) if is_host(host) && is_port(port) => addresses.push(address.into()),
            _ => return Err(line.error("expected HOST:PORT, such as `node7:2101`")),
        }
    }
    Ok(addresses)
}

#[derive(Args)]
#[command(next_help_heading = "Large searches")]
pub(super) struct Large {
    /// Keep within --max-memory by writing states to this folder
    #[arg(long, value_name = "DIR")]
    spill: Option<PathBuf>,
    /// Keep the search's progress in this file, and resume from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    cluster: Cluster,
}

impl Large {
    fn is_for_one_file(&self) -> bool {
        self.checkpoint.is_some() || self.cluster.is_wanted()
    }

    fn is_wanted(&self) -> bool {
        self.spill.is_some() || self.is_for_one_file()
    }

    /// Refuses, before any search, what these flags cannot do.
    pub fn suit(&self, gadgets: &[Gadget], outputs: &[PathBuf]) -> Result<()> {
        let is_output = |path: &&PathBuf| outputs.iter().any(|out| resolved(out) == resolved(path));
        let other = gadgets.iter().find(|gadget| gadget.rules.moves().is_none());
        if let Some(gadget) = other.filter(|_| self.is_wanted()) {
            let message =
                "--spill, --checkpoint and --process are for games in which one player moves";
            Err(Error::new(format!("{message}, and `{}` is none", gadget.name())))
        } else if self.is_for_one_file() && gadgets.len() > 1 {
            Err(Error::new("--checkpoint and --process take one gadget file"))
        } else if let Some(path) = self.checkpoint.as_ref().filter(is_output) {
            Err(Error::new(format!("`{}` is both -o and --checkpoint", path.display())))
        } else {
            Ok(())
        }
    }

    /// Adds to the limit on memory what the rest of the program needs beside a spilling search.
    pub fn with_program_memory(&self, settings: Settings) -> Settings {
        let besides = if self.spill.is_some() { PROGRAM_BYTES } else { 0 };
        settings.budget.allow_memory_besides(besides);
        settings
    }

    pub fn report(&self, gadget: &Gadget, settings: &Settings) -> Result<Report> {
        if !self.is_wanted() {
            return Report::new(gadget, settings);
        }
        let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
        let mut identity: SearchIdentity = vec![
            pair("command", "explore"),
            identity::gadget(gadget.source.as_deref()),
            pair("--start", settings.start.as_deref().unwrap_or("all")),
            pair("--count", if settings.count { "on" } else { "off" }),
            pair("--engine", settings.engine.name()),
        ];
        let saves = pair("--checkpoint", if self.checkpoint.is_some() { "on" } else { "off" });
        let communicator =
            self.cluster.join(&[&identity[..], &[saves]].concat(), &settings.budget)?;
        identity
            .push(("process".into(), format!("{} of {}", communicator.index, communicator.size)));
        let external = Arc::new(ExternalSearch::new(
            self.spill.as_deref(),
            settings.budget.max_memory(),
            communicator,
        )?);
        if let Some(path) = &self.checkpoint
            && let Some(states) = external.resume(path, &identity)?
        {
            console::warn(&format!(
                "{}: resuming after {}",
                path.display(),
                counted(states, "state")
            ));
        }
        let report = Report::new(
            gadget,
            &Settings { external: Some(Arc::clone(&external)), ..settings.clone() },
        )?;
        let usage = external.close()?;
        for (bytes, what) in
            [(usage.spilled, "spilled to disk"), (usage.sent, "sent to other processes")]
        {
            if bytes > 0 {
                console::warn(&format!("{} {what} ({bytes} bytes)", BinaryBytes(bytes)));
            }
        }
        Ok(report)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_hosts_all_addresses_are_loopback() {
        let cluster = Cluster { process: Some(0), processes: Some(2), hosts: None };
        assert_eq!(cluster.addresses().unwrap(), ["127.0.0.1:2101", "127.0.0.1:2102"]);
    }
}
