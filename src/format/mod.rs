//! Reading a file: its text, its tables and its header, each value with the place it came from.
//!
//! Nothing here knows a game. A game reads its own keys from the [`Table`] that it is handed.

mod error;
mod fingerprint;
mod header;
mod includes;
mod item;
mod keys;
pub(crate) mod library;
pub(crate) mod rule_file;
mod source;
pub(crate) mod stdin;
mod warning;
pub(crate) mod watch;
mod wording;
mod words;
pub(crate) mod xsb;

pub use error::Error;
pub(crate) use error::Result;
pub(crate) use fingerprint::checksum;
pub(crate) use header::{FORMAT, Header, Labels, labelled_name, require_format};
pub(crate) use item::{Item, Table, Word};
pub(crate) use keys::{Key, Keys, ValueKind};
pub(crate) use source::{MAX_FILE_BYTES, Place, Source};
pub use warning::Warning;
pub(crate) use wording::same_but_for_wording;
pub(crate) use words::{counted, grouped, inline, keyword, listed, one_line, same_keyword};
