//! Compares a folder of reports with the gadgets as they are now.
//!
//! Results are compared by their meaning. Any other file is current if it has its recorded checksum
//! and its gadget has not changed, however this release would write it. Only after a change is it
//! rendered again, to see whether the change shows in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::manifest::{Entry, Manifest, Record};
use super::recognise::is_report;
use super::stale::{Reason, Stale};
use super::{
    INDEX_FILES, MOST_BOARD_BYTES, PendingIndex, REPORT_FILES, Selection, home, inputs,
    is_permanent, refuse_collisions, results, stem, stored,
};
use crate::cli::files;
use crate::cli::gadgets::{Explored, Found};
use crate::engines::options::Settings;
use crate::format::Result;
use crate::model::limits::{Limited, Stop};
use crate::render::{Format, page};
use crate::report::changes::changes;

pub(in crate::cli) struct Comparison<'a> {
    root: &'a Path,
    manifests: FxHashMap<PathBuf, Arc<Manifest>>,
    /// The files of the folder that no gadget has accounted for so far.
    unclaimed: BTreeSet<PathBuf>,
    /// The selections that the gadgets were written with.
    selections: Vec<Selection>,
    /// Whether any gadget is in a manifest.
    has_entries: bool,
    index: PendingIndex,
    stale_paths: FxHashSet<PathBuf>,
    pub stale: Vec<Stale>,
    /// The files that a limit or an error has kept from being compared.
    pub not_compared: Vec<(PathBuf, Stop)>,
}

impl<'a> Comparison<'a> {
    pub fn new(root: &'a Path, all: &[Found]) -> Result<Self> {
        refuse_collisions(all)?;
        Ok(Self {
            root,
            manifests: FxHashMap::default(),
            unclaimed: files::below(root)?.into_iter().collect(),
            selections: Vec::new(),
            has_entries: false,
            index: PendingIndex::default(),
            stale_paths: FxHashSet::default(),
            stale: Vec::new(),
            not_compared: Vec::new(),
        })
    }

    /// The command that renews the folder in the formats that it has.
    pub fn renewal(&self, paths: &[PathBuf]) -> String {
        let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        let flags = self.selections.first().map(Selection::flags).unwrap_or_default();
        format!("explore report {} --out {}{flags}", paths.join(" "), self.root.display())
    }

    /// A file is named once, with the first reason that is found.
    fn mark(&mut self, path: &Path, reason: Reason) {
        if self.stale_paths.insert(path.into()) {
            self.stale.push(Stale {
                file: path.display().to_string(),
                reason,
                changes: Vec::new(),
            });
        }
    }

    fn manifest(&mut self, file: &Path) -> Result<Arc<Manifest>> {
        let path = Manifest::beside(file);
        if !self.manifests.contains_key(&path) {
            let manifest = Manifest::read(&path)?;
            if manifest.is_none() {
                self.mark(&path, Reason::Edited);
            }
            self.manifests.insert(path.clone(), manifest.unwrap_or_default().into());
        }
        Ok(Arc::clone(&self.manifests[&path]))
    }

    pub fn gadget(
        &mut self,
        found: &Found,
        explored: &Explored,
        settings: &Settings,
    ) -> Result<()> {
        if !explored.report.is_complete() {
            return Ok(());
        }
        let manifest = self.manifest(&self.root.join(&found.relative))?;
        let inputs = inputs(found, &explored.gadget);
        let files = match manifest.gadgets.get(&stem(found)) {
            Some(entry) => self.recorded(found, explored, entry, &inputs, settings)?,
            None => self.unrecorded(found, explored, settings)?,
        };
        self.index.add(found, explored, &inputs, files);
        Ok(())
    }

    /// Returns whether the results differ from the `old` ones, which are stored at `path`.
    fn compare_results(&mut self, path: &Path, old: &Value, explored: &Explored) -> bool {
        let changes = changes(old, &results(&explored.report));
        let differ = !changes.is_empty();
        if differ {
            self.stale_paths.insert(path.into());
            self.stale.push(Stale {
                file: path.display().to_string(),
                reason: Reason::Changed,
                changes,
            });
        }
        differ
    }

    /// Compares a gadget that the manifest lists, and returns the files that its report has.
    fn recorded(
        &mut self,
        found: &Found,
        explored: &Explored,
        Entry { selection, results }: &Entry,
        inputs: &str,
        settings: &Settings,
    ) -> Result<Vec<PathBuf>> {
        self.has_entries = true;
        self.note(selection);
        let json = self.root.join(found.relative.with_extension("json"));
        let manifest = self.manifest(&json)?;
        let results_differ = match results {
            Some(old) => self.compare_results(&Manifest::beside(&json), old, explored),
            None => self
                .stored_results(&json)?
                .is_some_and(|old| self.compare_results(&json, &old, explored)),
        };
        let (mut files, home) = (Vec::new(), home(self.root, found, false));
        for file in REPORT_FILES {
            let path = self.root.join(file.path(found));
            let Some(record) = manifest.record(&path) else {
                if stored(&path)?.is_some_and(|text| is_report(&path, &text))
                    && file.format != Format::Dot
                {
                    self.mark(&path, Reason::Leftover);
                }
                continue;
            };
            let is_selected = selection.has(file.format);
            let has_changed = results_differ || record.inputs != inputs;
            let render = has_changed.then_some(|| file.render(explored, selection, home, settings));
            self.compare_file(&path, record, is_selected, render)?;
            files.extend(is_selected.then(|| file.path(found)));
        }
        for (name, _) in page::SHARED_FILES.into_iter().filter(|_| selection.has(Format::Html)) {
            let path = json.with_file_name(name);
            match stored(&path)? {
                None => self.mark(&path, Reason::Missing),
                Some(text)
                    if manifest.record(&path).is_some_and(|record| record.matches(&text)) => {}
                Some(_) => self.mark(&path, Reason::Edited),
            }
        }
        Ok(files)
    }

    fn note(&mut self, selection: &Selection) {
        if !self.selections.contains(selection) {
            self.selections.push(selection.clone());
        }
    }

    /// Marks the file as stale if it is missing or holds no report.
    fn stored_results(&mut self, path: &Path) -> Result<Option<Value>> {
        let text = stored(path)?;
        let results = text.as_deref().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let results =
            results.filter(|results| results["game"].is_string() && results["claims"].is_array());
        if results.is_none() {
            self.mark(path, if text.is_some() { Reason::Edited } else { Reason::Missing });
        }
        Ok(results)
    }

    /// `render` is given if what the file was made from has changed. A file that is not selected is
    /// left from a run with more formats: it may be deleted, and it may stay while it is current.
    fn compare_file(
        &mut self,
        path: &Path,
        record: &Record,
        is_selected: bool,
        render: Option<impl FnOnce() -> Limited<Option<String>>>,
    ) -> Result<()> {
        self.unclaimed.remove(path);
        match (stored(path)?, render) {
            (None, _) if is_selected => self.mark(path, Reason::Missing),
            (None, _) => {}
            (Some(text), _) if !record.matches(&text) => {
                self.mark(path, if is_selected { Reason::Edited } else { Reason::Leftover });
            }
            (Some(_), None) => {}
            (Some(_), Some(render)) => match render() {
                Ok(Some(text)) if record.matches(&text) => {}
                Ok(Some(_)) => self.mark(path, Reason::Outdated),
                Ok(None) => self.mark(path, Reason::Leftover),
                Err(stop) => self.not_compared.push((path.into(), stop)),
            },
        }
        Ok(())
    }

    /// Compares a gadget that no manifest lists, and returns the files that its report has. The first
    /// release wrote no manifest, so all that can be checked is its results, and that no file is gone.
    fn unrecorded(
        &mut self,
        found: &Found,
        explored: &Explored,
        settings: &Settings,
    ) -> Result<Vec<PathBuf>> {
        let json = self.root.join(found.relative.with_extension("json"));
        let mut files: Vec<_> = REPORT_FILES.iter().map(|file| file.path(found)).collect();
        files.retain(|file| self.unclaimed.remove(&self.root.join(file)));
        // The first release passed over every file in a folder named `sketches`.
        let index = self.root.join("index.html");
        if found.is_among_sketches()
            && files.is_empty()
            && index.exists()
            && !Manifest::beside(&index).exists()
        {
            return Ok(files);
        }
        let Some(old) = self.stored_results(&json)? else { return Ok(files) };
        self.compare_results(&json, &old, explored);
        // Only the releases that write a manifest write this key.
        if old["claims"][0]["checks"].is_object() {
            let manifest = Manifest::beside(&json);
            self.mark(
                &manifest,
                if manifest.exists() { Reason::Outdated } else { Reason::Missing },
            );
            return Ok(files);
        }
        let selection = Selection::all();
        self.note(&selection);
        for file in REPORT_FILES.iter().filter(|file| file.format != Format::Dot) {
            let path = self.root.join(file.path(found));
            if path.exists() {
                continue;
            }
            match file.render(explored, &selection, home(self.root, found, false), settings) {
                // Near the limit on its size, the picture may have been too large for that release.
                Ok(Some(text))
                    if file.shows_boards(&explored.gadget) && text.len() > MOST_BOARD_BYTES / 2 => {
                }
                Ok(Some(_)) => self.mark(&path, Reason::Missing),
                Err(stop) if !is_permanent(&stop) => self.not_compared.push((path, stop)),
                Ok(None) | Err(_) => {}
            }
        }
        for path in page::SHARED_FILES.map(|(name, _)| json.with_file_name(name)) {
            if !path.exists() {
                self.mark(&path, Reason::Missing);
            }
        }
        Ok(files)
    }

    /// Only a complete run over whole folders can judge the index, or tell that a report has lost
    /// its gadget. `all` were found at `paths`.
    pub fn finish(&mut self, paths: &[PathBuf], all: &[Found]) -> Result<()> {
        if !self.index.is_complete(paths, all) {
            return Ok(());
        }
        self.compare_index()?;
        for path in std::mem::take(&mut self.unclaimed) {
            let is_ours = match Format::of(&path) {
                Ok(Format::Markdown | Format::Json | Format::Svg | Format::Html) => {
                    path.file_stem().is_some_and(|stem| stem != "README")
                }
                Ok(Format::Dot) => self.manifest(&path)?.record(&path).is_some(),
                _ => false,
            };
            if is_ours {
                self.mark(&path, Reason::Orphaned);
            }
        }
        Ok(())
    }

    fn compare_index(&mut self) -> Result<()> {
        let index = std::mem::take(&mut self.index);
        let has_index =
            |folder: &Path| INDEX_FILES.iter().any(|(name, _)| folder.join(name).exists());
        // A subfolder of a folder of reports is covered by the index above it.
        let is_subfolder = has_index(&self.root.join("..")) && !has_index(self.root);
        for (name, format) in INDEX_FILES {
            let path = self.root.join(name);
            let is_selected = self.selections.iter().any(|selection| selection.has(format));
            let record = match self.manifest(&path)?.record(&path) {
                Some(record) => record.clone(),
                None if is_subfolder || !is_selected => continue,
                // The first release's index stands until some report below it is renewed.
                None => {
                    let inputs = if self.has_entries { String::new() } else { index.inputs() };
                    Record::new(&stored(&path)?.unwrap_or_default(), &inputs)
                }
            };
            let render = || Ok(is_selected.then(|| index.render(format)));
            self.compare_file(
                &path,
                &record,
                is_selected,
                (record.inputs != index.inputs()).then_some(render),
            )?;
        }
        Ok(())
    }
}
