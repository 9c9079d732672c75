//! Finds out how a table is written: what parts its cells, how they are protected, and where its header is.

use std::io::{BufRead, Read};

use csv::{ByteRecord, ReaderBuilder};
use itertools::{Itertools, iproduct};

use crate::import::follows::is_decoration;
use crate::import::source::Source;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A spreadsheet may have a caption above its header.
const ROWS_TRIED: usize = 12;

pub struct Dialect {
    delimiter: u8,
    pub protection: Protection,
    pub rows_above_header: usize,
}

/// How a cell holds a delimiter or a line break.
#[derive(Clone, Copy, PartialEq)]
pub enum Protection {
    Quotes,
    /// With `\"` for a quotation mark, as MySQL writes.
    EscapedQuotes,
    /// As `\t` and `\n`, as Postgres and MySQL write between tabs.
    Backslashes,
    None,
}

impl Dialect {
    /// The header is the first of the rows that have the most known titles.
    pub fn find(
        source: &Source,
        head: &str,
        is_known: &dyn Fn(&str) -> bool,
    ) -> anyhow::Result<Option<Self>> {
        let known_titles = |&(row, delimiter): &(usize, u8)| {
            let dialect = Self { delimiter, protection: Protection::Quotes, rows_above_header: row };
            let titles =
                dialect.reader().from_reader(head.as_bytes()).into_records().nth(row).and_then(Result::ok);
            titles.map_or(0, |titles| titles.iter().map(title).unique().filter(|it| is_known(it)).count())
        };
        let best = iproduct!(0..ROWS_TRIED, DELIMITERS).max_set_by_key(known_titles).into_iter().next();
        let Some((rows_above_header, delimiter)) = best.filter(|best| known_titles(best) > 0) else {
            return Ok(None);
        };
        let mut dialect = Self { delimiter, protection: Protection::Quotes, rows_above_header };
        if matches!(delimiter, b'\t' | b'|') {
            dialect.protection =
                Self { protection: Protection::None, ..dialect }.likely_protection(source)?;
        }
        if dialect.protection == Protection::Quotes && escapes_quotes(source.text()?, delimiter) {
            dialect.protection = Protection::EscapedQuotes;
        }
        Ok(Some(dialect))
    }

    pub fn reader(&self) -> ReaderBuilder {
        let mut reader = ReaderBuilder::new();
        reader
            .delimiter(self.delimiter)
            .quoting(matches!(self.protection, Protection::Quotes | Protection::EscapedQuotes))
            .escape((self.protection == Protection::EscapedQuotes).then_some(b'\\'))
            .has_headers(false)
            .flexible(true);
        reader
    }

    /// Between tabs, spreadsheets quote and databases do not. One who quotes leaves a trace: a doubled quotation mark, a quoted
    /// title, a row that falls apart when it is read without them, or quotes around every cell with a comma.
    fn likely_protection(&self, source: &Source) -> anyhow::Result<Protection> {
        let (mut width, mut is_open, mut only_escapes) = (None, false, self.delimiter == b'\t');
        let mut quotes_commas = None;
        let rows = self.reader().from_reader(source.text()?).into_byte_records();
        for row in rows.skip(self.rows_above_header).map_while(Result::ok) {
            let is_header = width.is_none();
            let is_whole = *width.get_or_insert(row.len()) == row.len() || is_rule(&row);
            let mut quoted = row.iter().filter_map(|cell| cell.strip_prefix(b"\""));
            let is_doubled =
                |cell: &[u8]| cell.ends_with(b"\"") && cell.windows(2).any(|pair| pair == b"\"\"");
            if (is_open && !is_whole) || quoted.any(|cell| is_header || !is_whole || is_doubled(cell)) {
                return Ok(Protection::Quotes);
            }
            is_open = row.iter().next_back().is_some_and(|cell| cell.starts_with(b"\""));
            for cell in row.iter().filter(|cell| cell.contains(&b',')) {
                *quotes_commas.get_or_insert(true) &= cell.starts_with(b"\"") && cell.ends_with(b"\"");
            }
            only_escapes &= row.iter().all(|cell| unescaped(&String::from_utf8_lossy(cell)).is_some());
        }
        Ok(match (quotes_commas, only_escapes) {
            (Some(true), _) => Protection::Quotes,
            (_, true) => Protection::Backslashes,
            (_, false) => Protection::None,
        })
    }
}

/// Whether `\"` stands where it can neither end a cell nor begin a doubled quotation mark.
fn escapes_quotes(mut text: impl BufRead, delimiter: u8) -> bool {
    while text.skip_until(b'\\').is_ok_and(|skipped| skipped > 0) {
        let mut next = (&mut text).bytes().map_while(Result::ok);
        if next.next() == Some(b'"')
            && next.next().is_some_and(|it| it != delimiter && !b"\"\r\n".contains(&it))
        {
            return true;
        }
    }
    false
}

pub fn title(cell: &str) -> &str {
    cell.trim().trim_matches(['"', '\'', '\u{feff}'])
}

/// What a database's shell prints around its rows.
pub fn is_rule(row: &ByteRecord) -> bool {
    row.len() == 1 && is_decoration(&String::from_utf8_lossy(&row[0]))
}

/// `None` if it has a backslash that no database would have written.
pub fn unescaped(cell: &str) -> Option<String> {
    if cell == r"\N" {
        return Some(String::new());
    }
    let (mut characters, mut text) = (cell.chars(), String::new());
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()) {
            None => character,
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(Some('t')) => '\t',
            Some(Some('\\')) => '\\',
            Some(_) => return None,
        });
    }
    Some(text)
}
