//! Reads the rows of a follows file one after another, and notes what it doubts.

use std::iter::Peekable;

use itertools::Itertools;

use super::Follow;
use super::cells::{Cells, ends_inside_quotes, is_decoration};
use super::header::{Header, is_title, may_be_titles};
use crate::import::naming::Naming;
use crate::import::rewritten::is_number;
use crate::import::source::{Line, Lines, comment};
use crate::import::subject::Subject;
use crate::import::survey::Survey;

/// What databases and spreadsheets write where there is no id. In double quotes, each is a subject.
const PLACEHOLDERS: &[&str] = &[
    "\\N",
    "NULL",
    "null",
    "NaN",
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#NAME?",
    "true",
    "false",
    "TRUE",
    "FALSE",
    "True",
    "False",
    "None",
    "nan",
    "NA",
    "N/A",
    "<NA>",
    "undefined",
];
const MOST_LINES_IN_A_ROW: usize = 100;
const ADVICE: &str = "Say which column is which, as in --column follower=1 --column followee=2, \
                      or begin the file with a line `follower,followee`";

pub struct Table<'a> {
    lines: Peekable<Lines<'a>>,
    naming: &'a Naming,
    header: Option<Header>,
    separator: Option<&'static str>,
    has_begun: bool,
    /// The line of a comment that names the account followed before its follower.
    reversing_comment: Option<u64>,
    pub survey: Survey,
}

impl Iterator for Table<'_> {
    type Item = Line<Follow>;

    fn next(&mut self) -> Option<Line<Follow>> {
        loop {
            let line = self.lines.next()?;
            let number = line.number;
            if let Some(content) = line.content.and_then(|text| self.line(number, text)).transpose() {
                return Some(Line { number, content });
            }
        }
    }
}

impl<'a> Table<'a> {
    pub fn new(lines: Lines<'a>, naming: &'a Naming) -> Self {
        let (lines, survey) = (lines.with_comments().peekable(), Survey::default());
        Self {
            lines,
            naming,
            header: None,
            separator: None,
            has_begun: false,
            reversing_comment: None,
            survey,
        }
    }

    /// `None` if it holds no follow, and is not meant to.
    fn line(&mut self, number: u64, mut text: String) -> Result<Option<Follow>, String> {
        if let Some(said) = comment(&text).filter(|_| !PLACEHOLDERS.iter().any(|it| text.starts_with(it))) {
            self.comment(number, said);
            return Ok(None);
        }
        if !self.has_begun && ["{\"", "[{", "window."].iter().any(|start| text.starts_with(start)) {
            self.survey
                .doubt(number, "json", || "this is not a list of follows with two subjects in each".into());
        }
        if self.header.as_ref().is_some_and(|header| header.titles.len() > 2) {
            self.finish_quoted_cell(&mut text);
        }
        let cells = Cells::split(&text, self.separator)?;
        if is_decoration(&text)
            || cells.values.iter().all(String::is_empty)
            || self.takes_as_header(number, &cells)
        {
            return Ok(None);
        }
        self.has_begun = true;
        let pair = match &self.header {
            Some(header) => header.pick(&cells.values)?,
            None => the_only_two(&cells.values)?,
        };
        pair.iter().for_each(|name| self.survey.subject(number, name, &text));
        let [follower, followee] = pair.map(|name| subject(name, &text));
        let follow = Follow::new(follower?, followee?)?;
        Ok(Some(match &self.header {
            Some(header) => header.complete(follow, number, &cells.values, self.naming, &mut self.survey),
            None => follow,
        }))
    }

    /// Graph tools put their titles in a comment.
    fn comment(&mut self, number: u64, said: &str) {
        if self.has_begun || self.header.is_some() {
            return;
        }
        let titles = Cells::split(said, None).map(|cells| cells.values).unwrap_or_default();
        if titles.len() == 2 && !titles.iter().any(|title| title.contains(' ')) {
            self.adopt(Header::recognise(&titles, self.naming));
        }
        let said = said.to_lowercase();
        let followed = said.find("followee").or(said.find("followed"));
        if followed.zip(said.find("follower")).is_some_and(|(followed, follower)| followed < follower) {
            self.reversing_comment = Some(number);
        }
    }

    /// Only a column that is not used can hold a line break.
    fn finish_quoted_cell(&mut self, text: &mut String) {
        let mut is_open = ends_inside_quotes(text);
        for _ in 1..MOST_LINES_IN_A_ROW {
            let next = self.lines.next_if(|line| is_open && line.content.is_ok());
            let Some(Line { content: Ok(more), .. }) = next else { return };
            is_open ^= ends_inside_quotes(&more);
            text.extend(["\n", &more]);
        }
    }

    /// Whether the row is titles, or a caption above them. Where files were joined, titles come late.
    fn takes_as_header(&mut self, number: u64, cells: &Cells) -> bool {
        let (titles, naming) = (&cells.values, self.naming);
        let is_first = !self.has_begun && self.separator.is_none();
        let by_number = Header::by_number(naming);
        let next = if is_first { self.next_row() } else { None };
        let is_words_above_ids = next.as_ref().is_some_and(|next| {
            next.values.iter().take(2).all(|it| is_no_word(it)) && !titles.iter().any(|it| is_no_word(it))
        });
        let seems_titles = is_first && (may_be_titles(titles) || is_words_above_ids);

        let header = Header::recognise(titles, naming).filter(|header| match &self.header {
            _ if by_number.is_some() => seems_titles,
            Some(current) if current.titles == header.titles => true,
            current => header.is_unmistakable() || (is_first && current.is_none()),
        });
        if header.is_some() {
            self.separator = Some(cells.separator);
            self.adopt(header);
            return true;
        }
        if self.header.is_none() {
            self.adopt(by_number);
        }
        let is_header =
            |row: &Cells| Header::recognise(&row.values, naming).is_some_and(|it| it.is_unmistakable());
        if next
            .is_some_and(|next| (next.separator != cells.separator || titles.len() == 1) && is_header(&next))
        {
            return true;
        }

        let row = || titles.join(cells.separator);
        if titles.iter().any(|title| title == "Account address") {
            let cause =
                "this is one account's export from Mastodon, whose addresses name no subjects of yours";
            self.survey.doubt(number, "titles", || cause.into());
        } else if (seems_titles && self.header.is_none()) || titles.iter().all(|title| is_title(title)) {
            self.survey
                .doubt(number, "titles", || format!("`{}` may be titles or a follow. {ADVICE}", row()));
        } else if is_first && self.header.is_none() {
            if let count @ 3.. = filled(titles).len() {
                self.survey
                    .doubt(number, "titles", || format!("it has {count} columns and no titles. {ADVICE}"));
            } else if let Some(line) = self.reversing_comment {
                self.survey.doubt(line, "titles", || format!("the follower seems to come second. {ADVICE}"));
            }
        }
        false
    }

    fn next_row(&mut self) -> Option<Cells> {
        Cells::split(self.lines.peek()?.content.as_ref().ok()?, None).ok()
    }

    fn adopt(&mut self, header: Option<Header>) {
        if let Some(header) = header {
            header.note(&mut self.survey);
            self.header = Some(header);
        }
    }
}

/// A number, an address, or a long id such as a UUID.
fn is_no_word(cell: &str) -> bool {
    is_number(cell) || cell.contains('@') || (cell.len() >= 20 && cell.contains(|c: char| c.is_ascii_digit()))
}

fn subject(name: &str, line: &str) -> Result<Subject, String> {
    if PLACEHOLDERS.contains(&name) && !line.contains(&format!("\"{name}\"")) {
        return Err(format!("{name} is no subject; if it is one, put it in double quotes"));
    }
    Subject::new(name.to_owned())
}

/// Without the empty cells at either end.
fn filled(cells: &[String]) -> &[String] {
    let is_filled = |cell: &String| !cell.is_empty();
    cells
        .iter()
        .position(is_filled)
        .zip(cells.iter().rposition(is_filled))
        .map_or(&[], |(a, b)| &cells[a..=b])
}

fn the_only_two(cells: &[String]) -> Result<[&str; 2], String> {
    let cells = filled(cells);
    let found = cells.len();
    let advice =
        if found > 2 { "; with more columns, a header must name `follower` and `followee`" } else { "" };
    let pair = cells.iter().map(String::as_str).collect_array();
    pair.ok_or_else(|| format!("expected two subjects, found {found}{advice}"))
}
