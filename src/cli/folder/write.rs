//! Writes a folder of reports. It replaces only reports, and deletes nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::manifest::{Entry, Manifest, Record};
use super::recognise::is_report;
use super::{
    INDEX_FILES, PendingIndex, REPORT_FILES, Selection, file_name, home, inputs, is_permanent,
    normalised, refuse_collisions, stem, stored,
};
use crate::cli::gadgets::{Explored, Found};
use crate::cli::{Status, console, files};
use crate::engines::options::Settings;
use crate::format::{Error, Result};
use crate::games::Gadget;
use crate::render::{Format, page};

pub(in crate::cli) struct Writer<'a> {
    root: &'a Path,
    selection: &'a Selection,
    paths: &'a [PathBuf],
    all: &'a [Found],
    index: PendingIndex,
}

impl<'a> Writer<'a> {
    /// Refuses to begin if the reports of `all`, which were found at `paths`, would destroy anything.
    pub fn new(
        root: &'a Path,
        selection: &'a Selection,
        paths: &'a [PathBuf],
        all: &'a [Found],
    ) -> Result<Self> {
        refuse_collisions(all)?;
        let writer = Self { root, selection, paths, all, index: PendingIndex::default() };
        let mut shared = BTreeSet::new();
        for found in all.iter().filter(|found| found.is_gadget()) {
            writer.check_targets(found)?;
            shared.extend(writer.shared_files(found).map(|(path, _)| path));
        }
        if paths.iter().all(|path| path.is_dir()) {
            shared.extend(writer.index_files().map(|(path, _)| path));
        }
        for path in shared {
            refuse_other_than_report(
                &path,
                &Manifest::read(&Manifest::beside(&path))?.unwrap_or_default(),
            )?;
        }
        Ok(writer)
    }

    fn check_targets(&self, found: &Found) -> Result<()> {
        let manifest = Manifest::read(&self.manifest(found))?.unwrap_or_default();
        let stem = stem(found);
        for file in REPORT_FILES.iter().filter(|file| self.selection.has(file.format)) {
            let path = self.root.join(file.path(found));
            if !path.exists() {
                continue;
            }
            // An earlier run may have written this file for another gadget.
            let name = file_name(&path);
            let mut owners = REPORT_FILES
                .iter()
                .filter_map(|file| name.strip_suffix(file.ending)?.strip_suffix('.'));
            if let Some(other) =
                owners.find(|&other| other != stem && manifest.gadgets.contains_key(other))
            {
                let message = format!("`{}` belongs to the report of `{other}`", path.display());
                return Err(Error::new(message).help("give one of the two gadgets another name"));
            }
            if let Err(refusal) = refuse_other_than_report(&path, &manifest)
                && Gadget::open(&found.path).is_ok_and(|gadget| file.suits(&gadget))
            {
                return Err(refusal);
            }
        }
        Ok(())
    }

    fn manifest(&self, found: &Found) -> PathBuf {
        Manifest::beside(&self.root.join(&found.relative))
    }

    /// The script and the style sheet that the pages of a directory share.
    fn shared_files(&self, found: &Found) -> impl Iterator<Item = (PathBuf, &'static str)> {
        let files = page::SHARED_FILES.into_iter().filter(|_| self.selection.has(Format::Html));
        files.map(|(name, text)| (self.root.join(found.relative.with_file_name(name)), text))
    }

    fn index_files(&self) -> impl Iterator<Item = (PathBuf, Format)> {
        let files = INDEX_FILES.into_iter().filter(|&(_, format)| self.selection.has(format));
        files.map(|(name, format)| (self.root.join(name), format))
    }

    /// Writes nothing if a limit is reached, so that part of a report never replaces a whole one.
    pub fn gadget(
        &mut self,
        found: &Found,
        explored: &Explored,
        settings: &Settings,
    ) -> Result<Status> {
        if !explored.report.is_complete() {
            console::print("  no report was written, because some of it is unknown\n")?;
            return Ok(Status::Limit);
        }
        let (mut texts, mut status) = (Vec::new(), Status::AsExpected);
        let home = home(self.root, found, self.paths.iter().all(|path| path.is_dir()));
        for file in REPORT_FILES {
            let path = file.path(found);
            match file.render(explored, self.selection, home, settings) {
                Ok(text) => texts.extend(text.map(|text| (path, text))),
                Err(stop) if is_permanent(&stop) => {
                    console::warn(&format!(
                        "`{}` was not written:\n{stop}",
                        self.root.join(path).display()
                    ));
                    status = status.max(Status::stopped(&stop));
                }
                Err(stop) => return Ok(status.max(Status::unwritten(&self.root.join(path), &stop))),
            }
        }
        let inputs = inputs(found, &explored.gadget);
        self.index.add(
            found,
            explored,
            &inputs,
            texts.iter().map(|(path, _)| path.clone()).collect(),
        );
        let mut records = Vec::new();
        for (path, text) in texts {
            records.push(write(&self.root.join(path), &text, &inputs)?);
        }
        for (path, text) in self.shared_files(found) {
            records.push(write(&path, text, "")?);
        }
        let results = (!self.selection.has(Format::Json)).then(|| super::results(&explored.report));
        let (entry, path) =
            (Entry { selection: self.selection.clone(), results }, self.manifest(found));
        Manifest::update(&path, |manifest| {
            for file in REPORT_FILES.iter().map(|file| self.root.join(file.path(found))) {
                if !file.exists() {
                    manifest.files.remove(&file_name(&file));
                }
            }
            // A name that is written now no longer counts for a gadget that had it before.
            records.iter().for_each(|(name, _)| _ = manifest.files.remove(name));
            forget_deleted(manifest, &path);
            manifest.files.extend(records);
            manifest.gadgets.insert(stem(found), entry);
        })?;
        Ok(status)
    }

    pub fn finish(self) -> Result<()> {
        if self.index.is_complete(self.paths, self.all) {
            for (path, format) in self.index_files() {
                let record = write(&path, &self.index.render(format), &self.index.inputs())?;
                Manifest::update(&Manifest::beside(&path), |manifest| {
                    manifest.files.extend([record])
                })?;
            }
        }
        Ok(())
    }
}

fn write(path: &Path, text: &str, inputs: &str) -> Result<(String, Record)> {
    files::write(path, text)?;
    Ok((file_name(path), Record::new(text, inputs)))
}

/// Drops the gadgets whose files have all been deleted. A single deleted file stays on record, so
/// that `check` still misses it.
fn forget_deleted(Manifest { gadgets, files }: &mut Manifest, path: &Path) {
    gadgets.retain(|stem, _| {
        let names = REPORT_FILES.iter().map(|file| format!("{stem}.{}", file.ending));
        let names: Vec<_> = names.filter(|name| files.contains_key(name)).collect();
        let is_kept =
            names.is_empty() || names.iter().any(|name| path.with_file_name(name).exists());
        names.iter().filter(|_| !is_kept).for_each(|name| _ = files.remove(name));
        is_kept
    });
}

fn refuse_other_than_report(path: &Path, manifest: &Manifest) -> Result<()> {
    let Some(text) = stored(path)? else { return Ok(()) };
    let is_shared = page::SHARED_FILES.iter().any(|(_, shared)| normalised(shared) == text);
    let is_recorded = manifest.record(path).is_some_and(|record| record.matches(&text));
    if text.trim().is_empty() || is_shared || is_recorded || is_report(path, &text) {
        return Ok(());
    }
    let message = format!(
        "`{}` is no report, so it is not replaced, and nothing was written",
        path.display()
    );
    Err(Error::new(message).help("move or delete that file, or name another folder with --out"))
}
