//! What can go wrong with a file.

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file or a catalog could not be read or written. A place is a file's name, often with a line.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The operating system refused, or a packed file is damaged.
    #[error("{place}: {cause}")]
    Io {
        /// Where.
        place: String,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The content is wrong or ambiguous.
    #[error("{place}: {reason}")]
    Content {
        /// Where.
        place: String,
        /// What is wrong, and what would help.
        reason: String,
    },
    /// The input is past one of the [`limits`](crate::limits).
    #[error("{place}: more than {limit}, which is the limit")]
    Limit {
        /// Where.
        place: String,
        /// The limit, with its unit.
        limit: String,
    },
    /// No catalog has this name.
    #[error("no catalog is named {name:?}: there is {known}, and `bayora catalog pull` gets others")]
    UnknownCatalog {
        /// The name that was asked for.
        name: String,
        /// The names that exist.
        known: String,
    },
    /// The engine refused what was read.
    #[error(transparent)]
    Engine(#[from] bayora_core::Error),
}

impl Error {
    /// For `map_err`: an [`Error::Io`] at a path.
    pub fn at(path: &std::path::Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Io { place: path.display().to_string(), cause }
    }

    pub(crate) fn content(place: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::Content { place: place.into(), reason: reason.into() }
    }
}

/// The start of some user's text, quoted for a message.
pub(crate) fn quote(text: &str) -> String {
    format!("{:?}", &text[..text.floor_char_boundary(60)])
}

/// Rows that were passed over for one reason.
#[derive(Default)]
pub(crate) struct Skipped {
    count: u64,
    first_lines: Vec<String>,
}

impl Skipped {
    pub(crate) fn add(&mut self, line: u64) {
        self.count += 1;
        if self.count <= 5 {
            self.first_lines.push(line.to_string());
        }
    }

    /// A line for the summary, if there were any.
    pub(crate) fn note(&self, file: &str, reason: &str) -> Option<String> {
        let (count, lines) = (self.count, self.first_lines.join(", "));
        match count {
            0 => None,
            1 => Some(format!("{file}: skipped 1 row {reason} (line {lines})")),
            2..=5 => Some(format!("{file}: skipped {count} rows {reason} (lines {lines})")),
            _ => Some(format!("{file}: skipped {count} rows {reason} (lines {lines}, ...)")),
        }
    }
}
