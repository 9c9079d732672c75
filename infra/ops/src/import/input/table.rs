//! The rows of a table, each under the titles of its header.

use std::io::{BufRead, Chain, Read, Take};

use csv::ByteRecord;

use super::dialect::{Dialect, Protection, is_rule, title, unescaped};
use super::{Cell, Entry, Fault, Fields};
use crate::import::source::{LONGEST_LINE, NOT_UTF8};

/// A last row of our own. If it never comes, a quotation mark has swallowed it, and the rows before it.
const END: &[u8] = b"\n\x04\n";

type Text<'a> = Take<Chain<Box<dyn BufRead + 'a>, &'static [u8]>>;

pub struct Rows<'a> {
    /// `None` at the end.
    reader: Option<csv::Reader<Text<'a>>>,
    dialect: Dialect,
    titles: Vec<String>,
    /// Whether there are spaces around the delimiters, as a shell prints them and people type them.
    is_padded: bool,
}

impl<'a> Rows<'a> {
    pub fn new(text: Box<dyn BufRead + 'a>, dialect: Dialect) -> Self {
        let reader = dialect.reader().from_reader(text.chain(END).take(0));
        let mut rows = Self { reader: Some(reader), dialect, titles: Vec::new(), is_padded: false };
        let header = (0..=rows.dialect.rows_above_header)
            .filter_map(|_| rows.next_row()?.1.ok())
            .last()
            .unwrap_or_default();
        rows.is_padded = header.iter().skip(1).any(|cell| cell.starts_with(b" "));
        rows.titles = header.iter().map(|cell| title(&String::from_utf8_lossy(cell)).to_owned()).collect();
        rows
    }

    /// With its first line.
    fn next_row(&mut self) -> Option<(u64, Result<ByteRecord, Fault>)> {
        let (mut reader, mut row) = (self.reader.take()?, ByteRecord::new());
        reader.get_mut().set_limit(LONGEST_LINE as u64);
        let (start, outcome) = (reader.position().line(), reader.read_byte_record(&mut row));
        let unreadable = |cause: String| Some((start, Err(Fault::file("table", cause))));
        match outcome {
            Err(error) => unreadable(format!("the file cannot be read from here on: {error}")),
            Ok(_) if row.as_slice() == END.trim_ascii() => None,
            Ok(_) if reader.get_ref().limit() == 0 || row.as_slice().ends_with(END) || row.is_empty() => {
                unreadable("a quotation mark is never closed, or the row is longer than 1 MB".into())
            }
            Ok(_) => {
                // The reader may or may not have passed the row's last line break, so count back from where it is.
                let breaks = row.as_slice().iter().filter(|byte| **byte == b'\n').count() as u64;
                let line = (reader.position().line() - breaks).saturating_sub(1).max(start);
                self.reader = Some(reader);
                Some((line, Ok(row)))
            }
        }
    }

    /// `None` for a row that is empty, a rule, or the header again.
    fn fields(&self, row: &ByteRecord) -> Result<Option<Fields>, Fault> {
        let cells: Result<Vec<_>, _> = row.iter().map(str::from_utf8).collect();
        let cells = cells.map_err(|_| Fault::file("encoding", NOT_UTF8))?;
        let is_header = cells.iter().map(|cell| title(cell)).eq(&self.titles);
        if is_header || is_rule(row) || cells.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(None);
        }
        let width = self.titles.iter().rposition(|title| !title.is_empty()).map_or(0, |last| last + 1);
        if cells.len() < width || cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            return Err(Fault::Record(format!(
                "found {} columns under a header of {width}; is a cell missing, or not in quotes?",
                cells.len()
            )));
        }
        let cells = cells.into_iter().map(|cell| Cell::Text(self.text(cell)));
        // pandas leaves the column of its index without a title.
        Ok(Some(self.titles.iter().cloned().zip(cells).filter(|(title, _)| !title.is_empty()).collect()))
    }

    fn text(&self, cell: &str) -> String {
        let cell = if self.is_padded { cell.trim() } else { cell };
        let plain = (self.dialect.protection == Protection::Backslashes).then(|| unescaped(cell)).flatten();
        plain.as_deref().unwrap_or(cell).replace("\r\n", "\n")
    }
}

impl Iterator for Rows<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            let (line, row) = self.next_row()?;
            if let Some(fields) = row.and_then(|row| self.fields(&row)).transpose() {
                return Some(Entry { line, fields });
            }
        }
    }
}
