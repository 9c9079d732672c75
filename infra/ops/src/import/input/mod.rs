//! Reads a file as named fields, whether it has JSON lines, a JSON array, or a table with a header.

mod array;
mod dialect;
mod table;

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::bail;
use serde_json::value::RawValue;

pub use self::array::elements;
use self::dialect::Dialect;
use super::json;
use super::source::{Line, Source, comment};

/// How much of a file says what kind it is.
const HEAD_BYTES: u64 = 64 * 1024;

/// A line that is not JSON, and has a key that ends so, may be a protected account.
const LOCKS: [&str; 3] = ["protected\":", "private\":", "locked\":"];

pub enum Cell {
    Json(Box<RawValue>),
    /// A table has no types.
    Text(String),
}

pub type Fields = Vec<(String, Cell)>;

pub struct Entry {
    pub line: u64,
    pub fields: Result<Fields, Fault>,
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The next record may be fine.
    Record(String),
    /// The file may not mean what it seems to. The first of each kind is told, before anything is written.
    File { kind: &'static str, cause: String },
}

impl Fault {
    pub fn file(kind: &'static str, cause: impl Into<String>) -> Self {
        Self::File { kind, cause: cause.into() }
    }

    pub fn into_cause(self) -> String {
        let (Self::Record(cause) | Self::File { cause, .. }) = self;
        cause
    }
}

pub type Entries<'a> = Box<dyn Iterator<Item = Entry> + 'a>;

/// `is_known` tells the titles by which a table's header is found.
pub fn entries<'a>(source: &'a Source, is_known: &dyn Fn(&str) -> bool) -> anyhow::Result<Entries<'a>> {
    if let Some(entries) = json_entries(source)? {
        return Ok(entries);
    }
    let head = head(source)?;
    match Dialect::find(source, &head, is_known)? {
        Some(dialect) => Ok(Box::new(table::Rows::new(source.text()?, dialect))),
        None if significant(&head).next().is_none()
            || significant(&head).any(|line| line.starts_with('{')) =>
        {
            json_lines(source)
        }
        None if head.starts_with("PK\x03\x04") => {
            bail!("{} is a workbook or a zip. Save its sheet as CSV", source.path().display())
        }
        None => bail!(
            "{} is not JSON, and has no header with a title that we know. Give it one, or name its titles with --column",
            source.path().display()
        ),
    }
}

/// `None` unless the file begins as JSON does.
pub fn json_entries(source: &Source) -> anyhow::Result<Option<Entries<'_>>> {
    let head = head(source)?;
    if head.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']'])) {
        let entry = |(line, element): (u64, Result<Box<RawValue>, String>)| {
            let element = element.map_err(|cause| Fault::file("array", cause));
            Entry { line, fields: element.and_then(|object| fields_of(object.get())) }
        };
        return Ok(Some(Box::new(elements(source.text()?).map(entry))));
    }
    let is_lines = significant(&head).next().is_some_and(|line| line.starts_with('{') && line.contains(':'));
    is_lines.then(|| json_lines(source)).transpose()
}

fn json_lines(source: &Source) -> anyhow::Result<Entries<'_>> {
    let entry = |Line { number, content }: Line<String>| Entry {
        line: number,
        fields: content.map_err(Fault::Record).and_then(|it| fields_of(&it)),
    };
    Ok(Box::new(source.lines()?.map(entry)))
}

fn head(source: &Source) -> anyhow::Result<String> {
    let mut head = Vec::new();
    // Whatever is wrong with the file is told when it is read in earnest.
    source.text()?.take(HEAD_BYTES).read_to_end(&mut head).ok();
    Ok(String::from_utf8_lossy(&head).into_owned())
}

fn significant(head: &str) -> impl Iterator<Item = &str> {
    head.lines().map(str::trim).filter(|line| !line.is_empty() && comment(line).is_none())
}

fn fields_of(object: &str) -> Result<Fields, Fault> {
    let parse = json::parse::<BTreeMap<String, Box<RawValue>>>;
    match parse(object) {
        Ok(fields)
            if fields.len() > 1 && fields.values().all(|value| value.get().starts_with(r#"{"0":"#)) =>
        {
            Err(Fault::file(
                "columns",
                "it has an object for each column. In pandas, say to_json(orient=\"records\")",
            ))
        }
        Ok(fields) => Ok(fields.into_iter().map(|(key, value)| (key, Cell::Json(value))).collect()),
        // The lines that are still JSON would be imported with `\n` for each line break.
        Err(_) if parse(&object.replace(r"\\", r"\")).is_ok() => {
            Err(Fault::file("escapes", "its backslashes are doubled, as COPY leaves them"))
        }
        Err(cause) if LOCKS.iter().any(|word| object.to_lowercase().replace(' ', "").contains(word)) => {
            Err(Fault::file("a lock", cause))
        }
        Err(cause) => Err(Fault::Record(cause)),
    }
}
