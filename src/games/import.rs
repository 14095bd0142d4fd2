//! Whole puzzles in other people's formats: puzz.link URLs, and pzprv3, `.non` and DIMACS files.
//! Sokoban levels are found here only if their file is not named `.xsb`.

use std::path::Path;
use std::sync::Arc;

use super::{Gadget, Rules, cnf, double_choco, nonogram, yosenabe};
use crate::format::{Error, Header, Result, Source, xsb};
use crate::model::board::puzzlink::{self, Saved, Url};
use crate::model::constraint_puzzle::{ConstraintPuzzle, Violation};

type Puzzle = Box<dyn ConstraintPuzzle>;

/// The readers of one type of puzzle that pzprjs has.
struct PuzzleType {
    /// As pzprjs calls it.
    name: &'static str,
    game: &'static str,
    from_url: fn(Url<'_>) -> Result<Puzzle>,
    from_saved: fn(&Saved) -> Result<(Puzzle, Verdict)>,
}

/// Whether a saved answer keeps the rules.
type Verdict = Result<(), Violation>;

const TYPES: [PuzzleType; 3] = [
    PuzzleType {
        name: "dbchoco",
        game: "double-choco",
        from_url: double_choco::from_url,
        from_saved: double_choco::from_saved,
    },
    PuzzleType {
        name: "nonogram",
        game: "nonogram",
        from_url: nonogram::from_url,
        from_saved: nonogram::from_saved,
    },
    PuzzleType {
        name: "yosenabe",
        game: "yosenabe",
        from_url: yosenabe::from_url,
        from_saved: yosenabe::from_saved,
    },
];

impl PuzzleType {
    fn named(name: &str) -> Result<&'static Self> {
        let unknown = || Error::unknown("type of puzzle", name, TYPES.map(|known| known.name));
        TYPES.iter().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }
}

fn is_url(text: &str) -> bool {
    let starts = ["http://", "https://", "puzz.link/", "pzv.jp/", "www."];
    starts
        .iter()
        .any(|start| text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)))
}

enum FileFormat {
    Gadget,
    Url,
    Saved,
    Non,
    Dimacs,
    Sokoban,
}

impl FileFormat {
    /// The start of the text decides, then the extension, and then a line that only one format has.
    fn of(source: &Source) -> Self {
        let text = source.text().trim();
        let extension = source.path().extension().unwrap_or_default().to_ascii_lowercase();
        let of_line = |line: &str| {
            let line = line.to_ascii_lowercase().replace('=', " = ");
            match line.split_whitespace().take(2).collect::<Vec<_>>()[..] {
                ["format", "="] => Some(Self::Gadget),
                [_, "="] => None,
                ["p", "cnf"] => Some(Self::Dimacs),
                ["width", _] | ["rows", ..] => Some(Self::Non),
                _ => None,
            }
        };
        match extension.to_str() {
            _ if puzzlink::is_saved(text) => Self::Saved,
            _ if is_url(text) => Self::Url,
            Some("toml" | "aut") => Self::Gadget,
            Some("non") => Self::Non,
            Some("cnf" | "dimacs") => Self::Dimacs,
            _ if text.lines().any(|line| line.starts_with("format =")) => Self::Gadget,
            _ => match text.lines().find_map(of_line) {
                None if text.lines().any(xsb::has_player) && !text.contains('=') => Self::Sokoban,
                format => format.unwrap_or(Self::Gadget),
            },
        }
    }
}

impl Gadget {
    /// Reads a whole puzzle as `explore solve` does: from a gadget file, from a `.non`, pzprv3 or
    /// DIMACS file, or from a puzz.link URL. A URL holds its puzzle, and is never fetched.
    pub fn import(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        match path.to_str().map(str::trim).filter(|text| is_url(text) && !path.exists()) {
            Some(url) => Self::from_url(url, "puzz.link puzzle"),
            None => Self::import_source(&Source::read(path)?),
        }
    }

    pub(crate) fn import_source(source: &Arc<Source>) -> Result<Self> {
        let name = source.path().file_stem().unwrap_or_default().to_string_lossy();
        let mut imported = match FileFormat::of(source) {
            FileFormat::Gadget => Self::read(source)?,
            FileFormat::Sokoban => Self::read(&source.sokoban_level(source.path(), None)?)?,
            FileFormat::Saved => Self::from_saved(source, &name)?,
            FileFormat::Url => {
                let url = source.whole();
                url.place.require_text()?;
                Self::from_url(&url.text, &name).map_err(|error| error.at(&url.place))?
            }
            FileFormat::Non => {
                let (rules, title) = nonogram::read_non(&source.whole())?;
                Self::of_puzzle(title.as_deref().unwrap_or(&name), "nonogram", rules)
            }
            FileFormat::Dimacs => Self::of_puzzle(&name, "cnf", cnf::read_dimacs(source)?),
        };
        imported.warnings = source.warnings();
        Ok(imported)
    }

    fn from_url(url: &str, name: &str) -> Result<Self> {
        let query = puzzlink::query(url)?;
        if puzzlink::is_saved(&query) {
            return Self::from_saved(&Source::new("URL".as_ref(), &query), name);
        }
        let kind = PuzzleType::named(Url::puzzle_type(&query))?;
        Ok(Self::of_puzzle(name, kind.game, (kind.from_url)(Url::parse(&query)?)?))
    }

    fn from_saved(source: &Arc<Source>, name: &str) -> Result<Self> {
        let saved = Saved::parse(&source.whole())?;
        let kind = PuzzleType::named(&saved.game.text).map_err(|e| e.at(&saved.game.place))?;
        let (rules, answer) = (kind.from_saved)(&saved)?;
        Ok(Self { saved_answer: Some(answer), ..Self::of_puzzle(name, kind.game, rules) })
    }

    fn of_puzzle(name: &str, game: &'static str, rules: Puzzle) -> Self {
        let header = Header {
            name: name.into(),
            game: game.into(),
            source: None,
            origin: None,
            decoder: None,
            labels: Default::default(),
        };
        Self {
            header,
            rules: Rules::ConstraintPuzzle(rules),
            claims: Vec::new(),
            source: None,
            warnings: Vec::new(),
            saved_answer: None,
        }
    }
}
