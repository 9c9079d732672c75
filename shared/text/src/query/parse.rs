//! The shape of a query. What each term means is left to [`meaning`].
//!
//! ```text
//! disjunction = conjunction { "OR" conjunction }
//! conjunction = unary { unary }
//! unary       = [ "-" ] primary
//! primary     = "(" disjunction ")" | term
//! term        = quoted | name ":" ( quoted | bare ) | bare
//! ```
//!
//! The next word always decides the rule, and the limits are checked on the way, so a refusal is quick.

use flockline_model::EntityKind;
use winnow::combinator::{alt, cut_err, eof, not, opt, peek, preceded, repeat, separated, terminated};
use winnow::error::{ErrMode, FromExternalError, ParserError};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location, Stateful};
use winnow::token::{none_of, one_of, take, take_till, take_while};

use super::clause::Clause;
use super::error::{Cause, QueryError};
use super::meaning;
use crate::entities;

const MOST_TERMS: usize = 50;
const DEEPEST_NESTING: usize = 10;

type Input<'a> = Stateful<LocatingSlice<&'a str>, Tally>;
type Parsed<T> = ModalResult<T, Refusal>;

#[derive(Debug, Default)]
struct Tally {
    terms: usize,
    open_groups: usize,
}

#[derive(Debug)]
struct Refusal {
    cause: Cause,
    offset: usize,
}

struct Part {
    clause: Clause,
    /// Where a branch starts that the index could not find, unless a conjunction around it anchors it.
    adrift: Option<usize>,
}

pub fn parse(text: &str, max_chars: usize) -> Result<Clause, QueryError> {
    let length = text.chars().count();
    if length > max_chars {
        return Err(QueryError { cause: Cause::TooLong { length, max_chars }, position: max_chars + 1 });
    }
    let text: String = text.chars().map(as_ascii).collect();
    query.parse(Input { input: LocatingSlice::new(&text), state: Tally::default() }).map_err(|error| {
        let Refusal { cause, offset } = error.into_inner();
        QueryError { cause, position: text[..offset].chars().count() + 1 }
    })
}

/// Undoes what phones and input methods do to syntax, one character for one so that positions hold.
fn as_ascii(c: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 'Ａ' as u32 - 'A' as u32;
    match c {
        '“' | '”' | '„' | '‟' | '«' | '»' | '「' | '」' | '『' | '』' | '｢' | '｣' | '〝'..='〟' => {
            '"'
        }
        '−' => '-',
        // Stops short of `～`, which a hashtag may hold although `~` would end it.
        '！'..='｝' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET).unwrap_or(c),
        _ => c,
    }
}

fn query(input: &mut Input) -> Parsed<Clause> {
    let Part { clause, adrift } = disjunction(input)?;
    if !input.is_empty() {
        return refuse(Cause::Unopened, input.current_token_start());
    }
    adrift.map_or(Ok(clause), |offset| refuse(Cause::Unanchored, offset))
}

fn disjunction(input: &mut Input) -> Parsed<Part> {
    let parts: Vec<Part> = separated(1.., preceded(spaces, conjunction), or).parse_next(input)?;
    let adrift = parts.iter().find_map(|part| part.adrift);
    Ok(Part { clause: Clause::Any(parts.into_iter().map(|part| part.clause).collect()), adrift })
}

fn conjunction(input: &mut Input) -> Parsed<Part> {
    let parts: Vec<Part> = cut_err(repeat(1.., terminated(unary, spaces))).parse_next(input)?;
    // `None` is the least, so one anchored part anchors them all.
    let adrift = parts.iter().map(|part| part.adrift).min().flatten();
    Ok(Part { clause: Clause::All(parts.into_iter().map(|part| part.clause).collect()), adrift })
}

fn unary(input: &mut Input) -> Parsed<Part> {
    let start = input.current_token_start();
    let negate = |part: Part| Part { clause: Clause::Not(Box::new(part.clause)), adrift: Some(start) };
    alt((preceded('-', cut_err(primary)).map(negate), primary)).parse_next(input)
}

fn primary(input: &mut Input) -> Parsed<Part> {
    not(or).parse_next(input)?;
    match peek(none_of((char::is_whitespace, ')', '-'))).parse_next(input)? {
        '(' => group(input),
        _ => term(input),
    }
}

fn group(input: &mut Input) -> Parsed<Part> {
    let start = input.current_token_start();
    if input.state.open_groups == DEEPEST_NESTING {
        return refuse(Cause::TooDeep(DEEPEST_NESTING), start);
    }
    input.state.open_groups += 1;
    let part = terminated(preceded('(', disjunction), closing(')', start)).parse_next(input)?;
    input.state.open_groups -= 1;
    Ok(part)
}

fn term(input: &mut Input) -> Parsed<Part> {
    let start = input.current_token_start();
    if input.state.terms == MOST_TERMS {
        return refuse(Cause::TooManyTerms(MOST_TERMS), start);
    }
    input.state.terms += 1;
    let operation = (operator, alt((quoted, bare))).map(|(name, operand)| meaning::operator(name, operand));
    let meant = alt((quoted.map(meaning::text), operation, bare.map(meaning::word)));
    let clause = cut_err(meant.try_map(|meant| meant)).parse_next(input)?;
    Ok(Part { adrift: clause.plan().is_none().then_some(start), clause })
}

/// Neither `12:30` nor `https://` starts with one.
fn operator<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    terminated(take_while(1.., ('a'..='z', 'A'..='Z', '_')), (':', not("//"))).parse_next(input)
}

fn quoted<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    let start = input.current_token_start();
    let content = repeat::<_, _, (), _, _>(0.., alt(("\\\"".void(), none_of('"').void()))).take();
    terminated(preceded('"', content), closing('"', start)).parse_next(input)
}

/// Reads to the end of a term, but keeps the parentheses of a URL such as `example.com/Rust_(fungus)`.
fn bare<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    let unbroken = peek(take_till(0.., char::is_whitespace)).parse_next(input)?;
    let url = entities(unbroken).into_iter().find(|found| found.start == 0 && found.kind == EntityKind::Url);
    (take(url.map_or(0, |url| url.end)), take_till(0.., ends_term)).take().parse_next(input)
}

fn closing<'a>(sign: char, opened_at: usize) -> impl ModalParser<Input<'a>, char, Refusal> {
    move |input: &mut Input<'a>| {
        opt(sign).parse_next(input)?.map_or_else(|| refuse(Cause::Unclosed(sign), opened_at), Ok)
    }
}

fn or(input: &mut Input) -> Parsed<()> {
    ("OR", peek(alt((eof.void(), one_of(ends_term).void())))).void().parse_next(input)
}

fn spaces(input: &mut Input) -> Parsed<()> {
    take_while(0.., char::is_whitespace).void().parse_next(input)
}

fn ends_term(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '(' | ')')
}

fn refuse<T>(cause: Cause, offset: usize) -> Parsed<T> {
    Err(ErrMode::Cut(Refusal { cause, offset }))
}

impl ParserError<Input<'_>> for Refusal {
    type Inner = Self;

    fn from_input(input: &Input) -> Self {
        Self::from_external_error(input, Cause::MissingTerm)
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

impl FromExternalError<Input<'_>, Cause> for Refusal {
    fn from_external_error(input: &Input, cause: Cause) -> Self {
        Self { cause, offset: input.current_token_start() }
    }
}
