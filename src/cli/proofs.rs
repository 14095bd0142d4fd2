//! `--certify` and `--proofs DIR`

use std::path::{Component, Path, PathBuf};

use clap::Args;

use super::files;
use crate::engines::count::Certificate;
use crate::engines::options::Settings;
use crate::format::Result;
use crate::games::Gadget;
use crate::model::formula::Formula;
use crate::report::Report;
use crate::report::saved::SavedFile;

/// How the name of a file of certificates ends.
pub(super) const ENDING: &str = ".certificates.json";

#[derive(Args)]
#[command(next_help_heading = "Certificates")]
pub(super) struct Proofs {
    /// Have a small checker confirm each verdict from a certificate
    #[arg(long)]
    certify: bool,
    /// Certify, and save the certificates in this folder, for `explore verify`
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,
}

impl Proofs {
    pub fn are_wanted(&self) -> bool {
        self.certify || self.proofs.is_some()
    }

    /// `settings` with what these flags ask for.
    pub fn added_to(&self, settings: Settings) -> Settings {
        let (certify, keeps_certificates) = (self.are_wanted(), self.proofs.is_some());
        Settings { certify, proves_rows: certify, keeps_certificates, ..settings }
    }

    /// Writes `name.cnf` and `name.drat`. The formula begins with `what` as a comment.
    pub fn save_drat(&self, name: &str, what: &str, formula: &Formula, drat: &str) -> Result<()> {
        let Some(folder) = &self.proofs else { return Ok(()) };
        files::write(
            &folder.join(format!("{name}.cnf")),
            &format!("c {what}\n{}", formula.dimacs()),
        )?;
        files::write(&folder.join(format!("{name}.drat")), drat)
    }

    pub fn save(&self, name: &str, what: &str, certificate: &Certificate) -> Result<()> {
        let save = |_| self.save_drat(name, what, &certificate.formula(), &certificate.drat);
        self.proofs.as_ref().map_or(Ok(()), save)
    }

    /// Saves the DRAT proofs of a profile table and its claims, under names that begin with `prefix`.
    pub fn save_rows(&self, prefix: &str, report: &Report) -> Result<()> {
        let Some(table) = report.behaviour.profiles() else { return Ok(()) };
        for (number, row) in (1..).zip(&table.rows) {
            let states = crate::behaviour::profiles::spelled(&table.ports, &row.states);
            let what =
                format!("[{states}] has no solution but the {} ruled out here", row.solutions);
            let save = |proof| self.save(&format!("{prefix}row-{number}"), &what, proof);
            row.certificate.iter().try_for_each(save)?;
        }
        for (number, claim) in (1..).zip(&report.claims) {
            let what = format!("claim {number} {}: there is no such solution", claim.verdict);
            let save = |proof| self.save(&format!("{prefix}claim-{number}"), &what, proof);
            claim.evidence.certificate.iter().try_for_each(save)?;
        }
        Ok(())
    }

    /// Saves the certificates of a gadget's claims under `name`, with a copy of each of its files.
    pub fn save_claims(&self, name: &Path, gadget: &Gadget, report: &Report) -> Result<()> {
        let (Some(folder), Some(source), [_, ..]) =
            (&self.proofs, &gadget.source, &report.claims[..])
        else {
            return Ok(());
        };
        let (path, sources) = (folder.join(name), source.with_own_files());
        let (folder, name) = (
            path.parent().unwrap_or(folder),
            path.file_name().unwrap_or_default().to_string_lossy(),
        );
        let root = common_folder(&Vec::from_iter(sources.iter().map(|source| source.path())));
        let mut saved = Vec::<SavedFile>::new();
        for source in &sources {
            let whole = normalised(source.path());
            let copy = Path::new(&format!("{name}.files"))
                .join(whole.strip_prefix(&root).unwrap_or(&whole));
            if saved.iter().all(|known| known.copy != copy) {
                files::write(&folder.join(&copy), source.text())?;
                saved.push(SavedFile { copy, original: source.path().to_owned() });
            }
        }
        files::write(
            &folder.join(format!("{name}{ENDING}")),
            &report.saved_certificates(gadget, saved)?,
        )
    }
}

/// The absolute path without `..`. Links stay, so that the copies name each other as the files do.
fn normalised(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for step in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match step {
            Component::ParentDir => drop(whole.pop()),
            step => whole.push(step),
        }
    }
    whole
}

/// The innermost folder that none of `paths` leaves on its way from the folder of the first.
fn common_folder(paths: &[&Path]) -> PathBuf {
    let first = paths[0].parent().unwrap_or(paths[0]);
    let on_the_way = paths.iter().flat_map(|path| {
        let folders = path.ancestors().skip(1);
        folders
            .enumerate()
            .filter(|(up, folder)| *up == 0 || folder.starts_with(first))
            .map(|(_, folder)| folder)
    });
    let mut root = normalised(&Path::new(".").join(first));
    for folder in on_the_way.map(|folder| normalised(&Path::new(".").join(folder))) {
        while !folder.starts_with(&root) && root.pop() {}
    }
    root
}
