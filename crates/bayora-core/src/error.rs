//! What can go wrong in an analysis.

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the engine refused or stopped a job.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An option or argument has a value that cannot be used.
    #[error("{field}: {reason}")]
    Invalid {
        /// The option or argument, in snake case.
        field: &'static str,
        /// What is wrong with it.
        reason: String,
    },
    /// None of the given ids can be used.
    #[error("{field}: {reason}")]
    NoMatch {
        /// The list that was given.
        field: &'static str,
        /// Examples from both sides.
        reason: String,
    },
    /// The terms and annotations do not make a catalog.
    #[error("{0}")]
    Catalog(String),
    /// Each of these terms is a child of the next, and the last is the first again.
    #[error("the ontology has a cycle: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    /// The job is past a stated limit.
    #[error("{0}")]
    Limit(String),
    /// The [`CancelToken`](crate::CancelToken) was tripped.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(field: &'static str, reason: impl Into<String>) -> Self {
        Self::Invalid { field, reason: reason.into() }
    }
}

/// Refuses a count above its limit.
pub(crate) fn within_limit(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit { Err(Error::Limit(format!("more than {limit} {what}, which is the limit"))) } else { Ok(()) }
}

/// The first few items, separated by commas, for a message.
pub(crate) fn examples<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    let quoted = items.into_iter().take(3).map(|item| format!("{:?}", &item[..item.floor_char_boundary(60)]));
    quoted.collect::<Vec<_>>().join(", ")
}
