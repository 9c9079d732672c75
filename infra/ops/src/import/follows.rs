//! The follows file: an edge list as graph tools, databases and spreadsheets write it.

use itertools::Itertools;

use super::destination::Destination;
use super::failure::Failure;
use super::pipeline::Record;
use super::source::{Line, Lines};
use super::subject::Subject;

/// A line is split at the first of these that it has, so that the later ones can be padding or part of a name.
const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

const FOLLOWER_TITLES: &[&str] = &["follower", "source", "src", "from"];
const FOLLOWEE_TITLES: &[&str] =
    &["followee", "followed", "following", "follows", "friend", "target", "destination", "dest", "dst", "to"];
/// These take whichever role the other column leaves: compare `user,follower` with `user,following`.
const NEUTRAL_TITLES: &[&str] = &["user", "account", "subject"];
const TITLE_SUFFIXES: &[&str] = &["id", "name", "node", "user", "account", "subject"];

pub struct Follow {
    follower: Subject,
    followee: Subject,
}

impl Record for Follow {
    const PLURAL: &str = "follows";

    async fn send(self, destination: &Destination) -> Result<(), Failure> {
        destination.follow(&self.follower, &self.followee).await
    }
}

pub fn read(lines: Lines<'_>) -> impl Iterator<Item = Line<Follow>> {
    let mut table = Table::default();
    lines.filter_map(move |line| {
        let Line { number, content } = line.and_then(|text| table.row(&text));
        Some(Line { number, content: content.transpose()? })
    })
}

#[derive(Default)]
struct Table {
    header: Option<Header>,
    has_follows: bool,
}

impl Table {
    /// `None` for a header or a row of empty cells.
    fn row(&mut self, line: &str) -> Result<Option<Follow>, String> {
        let cells = cells(line)?;
        if cells.iter().all(String::is_empty) {
            return Ok(None);
        }
        if let Some(header) = Header::recognise(&cells).filter(|header| self.admits(header)) {
            self.header = Some(header);
            return Ok(None);
        }

        let (follower, followee) = match &self.header {
            Some(header) => header.pick(cells)?,
            None => the_only_two(cells)?,
        };
        let (follower, followee) = (Subject::new(follower)?, Subject::new(followee)?);
        self.has_follows = true;
        if follower == followee {
            return Err(format!("{follower} cannot follow itself"));
        }
        Ok(Some(Follow { follower, followee }))
    }

    /// Below a title, or where files were joined, a header comes late. But there `source target` may be data.
    fn admits(&self, header: &Header) -> bool {
        let is_unmistakable = [header.follower, header.followee]
            .iter()
            .all(|&column| stem(&header.titles[column]).starts_with("follow"));
        match &self.header {
            Some(current) => is_unmistakable || current.titles == header.titles,
            None => is_unmistakable || !self.has_follows,
        }
    }
}

fn the_only_two(mut cells: Vec<String>) -> Result<(String, String), String> {
    cells.retain(|cell| !cell.is_empty());
    let found = cells.len();
    let advice =
        if found > 2 { "; with more columns, a header must name `follower` and `followee`" } else { "" };
    cells.into_iter().collect_tuple().ok_or_else(|| format!("expected two subjects, found {found}{advice}"))
}

struct Header {
    titles: Vec<String>,
    follower: usize,
    followee: usize,
}

impl Header {
    fn recognise(cells: &[String]) -> Option<Self> {
        let column = |titles: &[&str]| cells.iter().position(|cell| titles.contains(&&*stem(cell)));
        let (follower, followee) = match (column(FOLLOWER_TITLES), column(FOLLOWEE_TITLES)) {
            (None, None) => return None,
            (follower, followee) => {
                (follower.or(column(NEUTRAL_TITLES))?, followee.or(column(NEUTRAL_TITLES))?)
            }
        };
        Some(Self { titles: cells.to_vec(), follower, followee })
    }

    fn pick(&self, cells: Vec<String>) -> Result<(String, String), String> {
        if cells.iter().skip(self.titles.len()).any(|cell| !cell.is_empty()) {
            return Err(format!("found {} columns under a header of {}", cells.len(), self.titles.len()));
        }
        let name = |column: usize, role| {
            cells.get(column).filter(|cell| !cell.is_empty()).cloned().ok_or(format!("the {role} is missing"))
        };
        Ok((name(self.follower, "follower")?, name(self.followee, "followee")?))
    }
}

/// `FromNodeId`, `from_user_id` and `From` are all `from`.
fn stem(title: &str) -> String {
    let title = title.to_lowercase().replace(['_', '-', ' '], "");
    let shorten =
        |title: &str| TITLE_SUFFIXES.iter().find_map(|suffix| Some(title.strip_suffix(suffix)?.len()));
    let mut stem = title.as_str();
    while let Some(length @ 1..) = shorten(stem) {
        stem = &stem[..length];
    }
    stem.to_owned()
}

fn cells(line: &str) -> Result<Vec<String>, String> {
    let comment = outside_quotes(line, '#').find(|&at| line[..at].ends_with([' ', '\t']));
    let line = line[..comment.unwrap_or(line.len())].trim_matches(' ');
    let separates = |&separator: &char| outside_quotes(line.trim(), separator).next().is_some();
    let separator = SEPARATORS.into_iter().find(separates).unwrap_or(',');

    let mut start = 0;
    let mut cells = Vec::new();
    for end in outside_quotes(line, separator).chain([line.len()]) {
        // A run of spaces is one separator, whereas two commas have an empty cell between them.
        if separator != ' ' || start < end {
            cells.push(unquote(line[start..end].trim())?);
        }
        start = end + 1;
    }
    Ok(cells)
}

fn outside_quotes(line: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    line.char_indices().filter_map(move |(at, character)| {
        is_quoted ^= character == '"';
        (character == wanted && !is_quoted).then_some(at)
    })
}

fn unquote(cell: &str) -> Result<String, String> {
    let within = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    match within('"') {
        Some(text) => Ok(text.replace("\"\"", "\"")),
        None if cell.contains('"') => Err("a quotation mark is unmatched, or in the middle of a name".into()),
        None => Ok(within('\'').unwrap_or(cell).to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each record as `follower>followee`, or the reason it is bad.
    fn follows(file: &str) -> Vec<String> {
        let arrow = |follow: Follow| format!("{}>{}", follow.follower.as_str(), follow.followee.as_str());
        read(Lines::new(file.as_bytes()).unwrap())
            .map(|line| line.content.map_or_else(|why| why, arrow))
            .collect()
    }

    #[test]
    fn separators_quotes_and_comments_make_no_difference() {
        let plain = ["a b", "  a   b ", "a\tb", "\ta b\t", "a,b", "a, b", "a,\tb", "a;b", "a,b,,\n,,,"];
        let dressed = [r#""a","b""#, r#""a" "b""#, r#""a"; "b""#, "'a','b'", "a b # met in May, 2020"];
        for file in plain.into_iter().chain(dressed) {
            assert_eq!(follows(file), ["a>b"], "{file:?}");
        }
    }

    #[test]
    fn a_name_may_hold_what_would_separate_names() {
        assert_eq!(follows("Ada Lovelace,ben#1"), ["Ada Lovelace>ben#1"]);
        assert_eq!(follows(r##""#cn=a,dc=b" "say ""hi""""##), [r#"#cn=a,dc=b>say "hi""#]);
    }

    #[test]
    fn a_header_says_which_column_is_which() {
        for file in [
            "follower followee\na b",
            "Source,Target,Weight\na,b,1",
            "FromNodeId\tToNodeId\na\tb",
            "followed_id;follower_id\nb;a",
            "user_id,follower_id\nb,a",
            "id,Account ID,Target Account ID,since\n7,a,b,",
            "\tfollower\tfollowee\n0\ta\tb",
            "from,to\na,b\nfrom,to",
        ] {
            assert_eq!(follows(file), ["a>b"], "{file:?}");
        }
    }

    #[test]
    fn joined_files_may_order_their_columns_differently() {
        assert_eq!(follows("a b\nfollowee follower\nd c"), ["a>b", "c>d"]);
    }

    #[test]
    fn what_only_resembles_a_header_is_data() {
        assert_eq!(follows("user1 user2"), ["user1>user2"]);
        assert_eq!(follows("follower ben"), ["follower>ben"]);
        assert_eq!(follows("a b\nsource target"), ["a>b", "source>target"]);
    }

    #[test]
    fn a_line_that_is_not_two_subjects_says_why() {
        for (file, reason) in [
            ("a", "expected two subjects, found 1"),
            ("a b c", "a header must name"),
            ("a a", "`a` cannot follow itself"),
            ("\"a b", "quotation mark"),
            ("from,to,since\na,,2020", "the followee is missing"),
            ("from,to\na,b,c", "found 3 columns under a header of 2"),
        ] {
            assert!(follows(file)[0].contains(reason), "{file:?} gave {:?}", follows(file));
        }
    }
}
