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
    #[error("the query has more than {0} terms")]
    TooManyTerms(usize),
    #[error("parentheses are nested more than {0} deep")]
    TooDeep(usize),
    #[error("the closing `{0}` for this is missing")]
    Unclosed(char),
    #[error("this `)` closes nothing")]
    Unopened,
    #[error(
        "negations, `is:`, `has:`, `lang:` and `min_*:` only narrow a search: the query, and each branch of an \
         `OR`, needs a standalone term that is not negated, such as a keyword or `from:`, in it or around it"
    )]
    Unanchored,
    #[error("the operator `{0}:` is not supported")]
    UnsupportedOperator(String),
    #[error("`AND` is not an operator: a space between two terms requires both")]
    ExplicitAnd,
    #[error("`{0}` has no letter, digit or emoji to search for")]
    Unsearchable(String),
    #[error("`{word}` is not a {kind}")]
    NotATag { word: String, kind: &'static str },
    #[error("`{operator}:` must be followed by {expected}")]
    BadOperand { operator: String, expected: &'static str },
}
