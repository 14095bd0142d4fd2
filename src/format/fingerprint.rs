//! Checksums of what a file says, which do not depend on its comments or its spacing.
//!
//! Folders of reports store them, so the way in which they are computed must never change.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Source, Table, Word, library, rule_file, same_keyword};

/// The keys of a gadget file that have no bearing on its behaviour.
const DESCRIPTIVE_KEYS: &[&str] = &["name", "source", "origin", "claim", "decoder", "labels"];

/// The CRC-32 of `text`, in eight hexadecimal digits. It detects accidents, and not forgery.
pub(crate) fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

impl Source {
    /// A checksum of all values in this file, and in the files that have been opened through it.
    pub fn fingerprint(self: &Arc<Self>) -> String {
        self.fingerprint_without(&[])
    }

    /// The values of this file alone that bear on its behaviour, in their order, if it is TOML.
    pub fn rules(self: &Arc<Self>) -> Option<String> {
        Some(Value::from(Table::parse(self).ok()?.to_json_without(DESCRIPTIVE_KEYS)).to_string())
    }

    fn fingerprint_without(self: &Arc<Self>, keys: &[&str]) -> String {
        let values = match Table::parse(self) {
            Ok(table) => table.to_json_without(keys).into(),
            Err(_) => Value::from(self.text()),
        };
        let named = self.own_files().map(|(name, file)| (name, file.fingerprint_without(keys)));
        checksum(&json!([values, named.collect::<BTreeMap<_, _>>()]).to_string())
    }

    /// This file, and then all that [`Source::fingerprint`] covers.
    pub fn with_own_files(self: &Arc<Self>) -> Vec<Arc<Self>> {
        let named = self.own_files().collect::<BTreeMap<_, _>>().into_values();
        [Arc::clone(self)].into_iter().chain(named.flat_map(|file| file.with_own_files())).collect()
    }

    /// The files that this one has opened, by the word that names each. A built-in file is left
    /// out: its name identifies it, and its text may change from one release to the next.
    fn own_files(&self) -> impl Iterator<Item = (String, Arc<Self>)> {
        let files =
            self.opened().into_iter().filter(|(_, file)| !file.path().starts_with(rule_file::ROOT));
        files.filter(|(name, file)| library::named(name).as_deref() != Some(file.path()))
    }
}

impl Word {
    /// A checksum of all that decides the behaviour of the gadget whose file this word names.
    /// It is `None` if no file has been opened through the word, and for a built-in gadget.
    pub fn fingerprint(&self) -> Option<String> {
        let (_, file) = self.place.source().own_files().find(|(name, _)| *name == self.text)?;
        Some(file.fingerprint_without(DESCRIPTIVE_KEYS))
    }
}

impl Table {
    /// The entries in the order of the file, except for those under `keys`.
    pub fn to_json_without(&self, keys: &[&str]) -> Map<String, Value> {
        let is_kept = |key: &Word| !keys.iter().any(|other| same_keyword(other, &key.text));
        let entries = self.entries().iter().filter(|(key, _)| is_kept(key));
        entries.map(|(key, item)| (key.text.clone(), item.to_json())).collect()
    }
}
