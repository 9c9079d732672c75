//! The grammar of a query.
//!
//! ```text
//! conjunction = term { term }
//! term        = name ":" operand | "#" tag | "@" username | keyword
//! ```
//!
//! The rest of X's syntax is recognised and refused, so that it is never mistaken for a keyword.

use winnow::combinator::{cut_err, dispatch, peek, preceded, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{any, take_till, take_while};

use super::error::{Cause, QueryError};
use super::{Clause, Phrase};
use crate::entities::{entities, is_username};
use crate::{Term, emoji};

type Parsed<T> = ModalResult<T, Cause>;

pub fn parse(text: &str, max_chars: usize) -> Result<Clause, QueryError> {
    let length = text.chars().count();
    if length > max_chars {
        return Err(QueryError { cause: Cause::TooLong { length, max_chars }, position: max_chars + 1 });
    }
    let text: String = text.chars().map(as_ascii).collect();
    preceded(spaces, conjunction).parse(&text).map_err(|error| QueryError {
        position: text[..error.offset()].chars().count() + 1,
        cause: error.into_inner(),
    })
}

/// Undoes what phones and input methods do to syntax, one character for one so that positions hold.
fn as_ascii(c: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 'Ａ' as u32 - 'A' as u32;
    match c {
        '“' | '”' | '„' => '"',
        // Stops short of `～`, which a hashtag may hold although `~` would end it.
        '！'..='｝' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET).unwrap_or(c),
        _ => c,
    }
}

fn conjunction(input: &mut &str) -> Parsed<Clause> {
    repeat(1.., terminated(term, spaces)).map(Clause::All).parse_next(input)
}

fn term(input: &mut &str) -> Parsed<Clause> {
    dispatch! { peek(any);
        '"' => unsupported("a quoted phrase"),
        '(' | ')' => unsupported("grouping with parentheses"),
        '-' => unsupported("negation with `-`"),
        _ => cut_err(take_till(1.., ends_term).try_map(meaning)),
    }
    .parse_next(input)
}

fn unsupported<'a>(syntax: &'static str) -> impl ModalParser<&'a str, Clause, Cause> {
    cut_err(any.try_map(move |_| Err(Cause::Unsupported(syntax))))
}

fn spaces(input: &mut &str) -> Parsed<()> {
    take_while(0.., char::is_whitespace).void().parse_next(input)
}

fn ends_term(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '(' | ')')
}

fn meaning(term: &str) -> Result<Clause, Cause> {
    let is_operator =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    if let Some((name, operand)) = term.split_once(':')
        && is_operator(name)
    {
        return operator(name, operand);
    }
    match term.chars().collect::<Vec<_>>().as_slice() {
        ['O', 'R'] => Err(Cause::Unsupported("`OR`")),
        ['A', 'N', 'D'] => Err(Cause::ExplicitAnd),
        ['$', first, ..] if first.is_ascii_alphabetic() => Err(Cause::Unsupported("searching for a cashtag")),
        tag @ ['#', ..] if emoji::sequence(tag).is_none() => {
            entity(term).ok_or_else(|| Cause::NotAHashtag(term.into()))
        }
        ['@', ..] => entity(term).ok_or_else(|| Cause::NotAMention(term.into())),
        _ => Phrase::new(term).map(Clause::Phrase).ok_or_else(|| Cause::Unsearchable(term.into())),
    }
}

fn operator(name: &str, operand: &str) -> Result<Clause, Cause> {
    match name.to_ascii_lowercase().as_str() {
        "from" => account(operand).map(Clause::From).ok_or_else(|| Cause::NotAnAccount(name.into())),
        _ => Err(Cause::UnsupportedOperator(name.into())),
    }
}

/// Every id is also shaped like a username.
fn account(operand: &str) -> Option<String> {
    let name = operand.strip_prefix('@').unwrap_or(operand);
    is_username(name).then(|| name.to_ascii_lowercase())
}

/// A tag or mention is whatever would be one, whole, in a tweet.
fn entity(term: &str) -> Option<Clause> {
    let is_whole = |start, end| start == 0 && end == term.chars().count();
    let entity = entities(term).pop().filter(|entity| is_whole(entity.start, entity.end))?;
    Some(Clause::Label(Term::entity(entity.kind, &entity.value(term))))
}
