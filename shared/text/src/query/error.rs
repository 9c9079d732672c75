use winnow::error::{FromExternalError, ParserError};

/// Why a query was refused, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} (at character {position})")]
pub struct QueryError {
    pub(super) cause: Cause,
    /// In code points, counting from 1.
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("the query has {length} characters, and the limit is {max_chars}")]
    TooLong { length: usize, max_chars: usize },
    #[error("expected something to search for")]
    MissingTerm,
    #[error("{0} is not supported")]
    Unsupported(&'static str),
    #[error("the operator `{0}:` is not supported")]
    UnsupportedOperator(String),
    #[error("`AND` is not an operator: a space between two terms requires both")]
    ExplicitAnd,
    #[error("`{0}` has no letter, digit or emoji to search for")]
    Unsearchable(String),
    #[error("`{0}` is not a hashtag")]
    NotAHashtag(String),
    #[error("`{0}` is not a mention")]
    NotAMention(String),
    #[error("`{0}:` must be followed by a username or an id")]
    NotAnAccount(String),
}

impl ParserError<&str> for Cause {
    type Inner = Self;

    fn from_input(_: &&str) -> Self {
        Self::MissingTerm
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

impl FromExternalError<&str, Self> for Cause {
    fn from_external_error(_: &&str, cause: Self) -> Self {
        cause
    }
}
