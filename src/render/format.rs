//! The kinds of file that a report can be written as.

use std::path::Path;

use crate::format::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Dot,
    Svg,
    Aldebaran,
    Tex,
    Markdown,
    Csv,
    Json,
    Html,
    Lean,
}

/// What a picture or an `.aut` file shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum View {
    #[default]
    Ports,
    States,
    Gadget,
}

impl View {
    pub const KEYWORDS: &[(&str, Self)] =
        &[("ports", Self::Ports), ("states", Self::States), ("gadget", Self::Gadget)];
}

impl Format {
    const EXTENSIONS: &[(&str, Self)] = &[
        ("dot", Self::Dot),
        ("svg", Self::Svg),
        ("aut", Self::Aldebaran),
        ("tex", Self::Tex),
        ("md", Self::Markdown),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("html", Self::Html),
        ("lean", Self::Lean),
    ];

    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let known = Self::EXTENSIONS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let all: Vec<_> = Self::EXTENSIONS.iter().map(|(name, _)| format!(".{name}")).collect();
            Error::new(format!("cannot tell what to write to `{}`", path.display()))
                .help(format!("end its name in one of {}", all.join(" ")))
        })
    }

    pub fn extension(self) -> &'static str {
        Self::EXTENSIONS.iter().find(|(_, format)| *format == self).expect("each is listed").0
    }
}
