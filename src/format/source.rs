//! The text of a file. However it was saved, it is UTF-8 with `\n` line ends from here on.
//!
//! A byte that is not text becomes U+FFFD. It does no harm in a comment, so each reader calls
//! [`Place::require_text`] on the stretches that it uses.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::error::{Error, Result};
use super::{Warning, library, stdin, watch, xsb};

pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;
/// An `.aut` file is written by a program, and has a line for each transition.
const MAX_AUT_BYTES: u64 = 1 << 30;

pub(crate) struct Source {
    path: PathBuf,
    text: String,
    /// Whether the text was read from a file. Texts that we generate announce no warnings.
    is_file: bool,
    /// Whether some U+FFFD of the text stands for bytes that could not be decoded.
    has_bad_bytes: bool,
    warnings: Mutex<Vec<Warning>>,
    /// The files that have been opened because this one names them, each with that name.
    named: Mutex<Vec<(String, Arc<Self>)>>,
}

impl Source {
    /// Where there is no such file, `path` may be the name of a built-in gadget. A level of an
    /// `.xsb` file gives the text of a gadget file.
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        match xsb::split_path(path) {
            Some((file, level)) => Self::read_verbatim(&file)?.sokoban_level(path, level),
            None => Self::read_verbatim(path),
        }
    }

    /// The gadget file, to be known as `path`, for one of the Sokoban levels in this text.
    pub fn sokoban_level(self: &Arc<Self>, path: &Path, level: Option<&str>) -> Result<Arc<Self>> {
        let gadget = Self::of_text(path, &xsb::gadget_text(self, level)?);
        Ok(Arc::new(Self { warnings: Mutex::new(self.warnings()), ..gadget }))
    }

    fn read_verbatim(path: &Path) -> Result<Arc<Self>> {
        watch::note(path);
        let named = path.to_str().filter(|_| !path.exists()).and_then(library::named);
        if let Some((path, text)) = library::file(named.as_deref().unwrap_or(path)) {
            return Ok(Self::new(&path, text));
        }
        let refuse = |cause: &dyn fmt::Display| {
            let error = Error::new(format!("cannot read `{}`: {cause}", path.display()));
            if path.exists() { error } else { library::suggest(error, &path.to_string_lossy()) }
        };
        let is_aut = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("aut"));
        let (most, mut bytes) = (if is_aut { MAX_AUT_BYTES } else { MAX_FILE_BYTES }, Vec::new());
        stdin::open(path)
            .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
            .map_err(|cause| refuse(&cause))?;
        if bytes.len() as u64 > most {
            let limit = most >> 20;
            return Err(refuse(&format!("it is larger than the limit of {limit} MiB")));
        }
        // A byte-order mark selects UTF-16, which Notepad and PowerShell write.
        let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
        Ok(Arc::new(Self { is_file: true, has_bad_bytes, ..Self::of_text(path, &text) }))
    }

    /// `path` names the text in messages, and other files are found relative to it.
    pub fn new(path: &Path, text: &str) -> Arc<Self> {
        Arc::new(Self::of_text(path, text))
    }

    fn of_text(path: &Path, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self {
            path: path.to_owned(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            is_file: false,
            has_bad_bytes: false,
            warnings: Mutex::default(),
            named: Mutex::default(),
        }
    }

    pub(super) fn names(&self, name: &str, other: &Arc<Self>) {
        let entry = (name.to_owned(), Arc::clone(other));
        self.named.lock().expect("no holder of the lock panics").push(entry);
    }

    pub(super) fn opened(&self) -> Vec<(String, Arc<Self>)> {
        self.named.lock().expect("no holder of the lock panics").clone()
    }

    /// Its text, and those of all files that have been opened by way of it.
    pub fn texts(&self) -> Vec<String> {
        [self.text.clone()]
            .into_iter()
            .chain(self.opened().iter().flat_map(|(_, other)| other.texts()))
            .collect()
    }

    /// Its path, and those of all files that have been opened by way of it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let others = self.opened().into_iter().flat_map(|(_, other)| other.paths());
        [self.path.clone()].into_iter().chain(others).collect()
    }

    /// The warnings about it, and about all files that have been opened by way of it.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut all = self.warnings.lock().expect("no holder of the lock panics").clone();
        let named = self.named.lock().expect("no holder of the lock panics");
        for warning in named.iter().flat_map(|(_, other)| other.warnings()) {
            if !all.contains(&warning) {
                all.push(warning);
            }
        }
        all
    }

    /// The number of the line that holds the byte `at`, from 1.
    fn line_number(&self, at: usize) -> usize {
        1 + self.text.bytes().take(at).filter(|&byte| byte == b'\n').count()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// All of the text, as one word.
    pub fn whole(self: &Arc<Self>) -> super::Word {
        super::Word { text: self.text.clone(), place: self.place(0..self.text.len()) }
    }

    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        Place { source: Arc::clone(self), span }
    }
}

/// A stretch of a file, for messages.
#[derive(Clone)]
pub(crate) struct Place {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }

    /// Notes something doubtful here, which does not stop the file from being read.
    pub fn warn(&self, message: impl Into<String>) {
        let Source { path, is_file, warnings, .. } = &*self.source;
        let line = self.source.line_number(self.span.start);
        let warning = Warning { path: path.clone(), line, message: message.into() };
        let mut warnings = warnings.lock().expect("no holder of the lock panics");
        if !warnings.contains(&warning) {
            if *is_file {
                warning.announce();
            }
            warnings.push(warning);
        }
    }

    /// Refuses this stretch if it had bytes that are not text.
    pub fn require_text(&self) -> Result<()> {
        let source = &self.source;
        let text = source.text.get(self.span.clone()).filter(|_| source.has_bad_bytes);
        let Some(at) = text.and_then(|text| text.find(char::REPLACEMENT_CHARACTER)) else {
            return Ok(());
        };
        let (path, line) = (source.path.display(), source.line_number(self.span.start + at));
        Err(Error::new(format!("cannot read `{path}`: line {line} is not UTF-8 text"))
            .help("if the file is compressed, decompress it; otherwise save it as UTF-8"))
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn start(&self) -> usize {
        self.span.start
    }

    /// The first `word` within this place, or the whole place if it is not spelt so there.
    pub fn narrowed(&self, word: &str) -> Self {
        let text = self.source.text.get(self.span.clone()).unwrap_or_default();
        let alone = |&(at, _): &(usize, &str)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + word.len()..].starts_with(char::is_alphanumeric)
        };
        match text.match_indices(word).find(alone) {
            Some((at, _)) => {
                let start = self.span.start + at;
                self.source.place(start..start + word.len())
            }
            None => self.clone(),
        }
    }

    /// The part of the place that a message underlines.
    pub(super) fn first_line(&self) -> Range<usize> {
        let text = &self.source.text;
        let start = text.floor_char_boundary(self.span.start);
        let end = text.ceil_char_boundary(self.span.end).max(start);
        start..text[start..end].find('\n').map_or(end, |at| start + at)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{:?}", self.source.path.display(), self.span)
    }
}
