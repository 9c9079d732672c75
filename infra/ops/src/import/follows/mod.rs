//! The follows file: an edge list as graph tools, databases and spreadsheets write it.

mod cells;
mod header;
mod objects;
mod rows;
mod table;

use self::table::Table;
use super::destination::Destination;
use super::failure::Failure;
use super::input;
use super::naming::Naming;
use super::pipeline::{Record, Remark};
use super::source::{Line, Source};
use super::subject::Subject;
use super::survey::Survey;

pub use self::cells::is_decoration;

pub struct Follow {
    follower: Subject,
    followee: Subject,
    /// Whether it is only a request.
    is_pending: bool,
}

impl Follow {
    fn new(follower: Subject, followee: Subject) -> Result<Self, String> {
        if follower == followee {
            return Err(format!("{follower} cannot follow itself"));
        }
        Ok(Self { follower, followee, is_pending: false })
    }
}

impl Record for Follow {
    const PLURAL: &str = "follows";

    async fn send(self, destination: &Destination) -> Result<Vec<Remark>, Failure> {
        let Self { follower, followee, is_pending } = self;
        let follows = destination.follow(&follower, &followee, is_pending).await?;
        let note =
            || format!("the request is a follow here, since {followee} is not protected or has approved it");
        Ok(Vec::from_iter((is_pending && follows).then(|| Remark::Note(note()))))
    }
}

pub fn read<'a>(
    source: &'a Source,
    naming: &'a Naming,
) -> anyhow::Result<Box<dyn Iterator<Item = Line<Follow>> + 'a>> {
    let mut survey = Survey::default();
    Ok(match input::json_entries(source)? {
        Some(entries) => Box::new(entries.map(move |entry| objects::follow(entry, naming, &mut survey))),
        None => Box::new(Table::new(source.lines()?, naming)),
    })
}

pub fn survey(source: &Source, naming: &Naming) -> anyhow::Result<Survey> {
    if let Some(entries) = input::json_entries(source)? {
        let mut survey = Survey::default();
        entries.for_each(|entry| drop(objects::follow(entry, naming, &mut survey)));
        return Ok(survey);
    }
    let mut table = Table::new(source.lines()?, naming);
    table.by_ref().for_each(drop);
    Ok(table.survey)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each record as `follower>followee`, or the reason it is bad.
    fn follows(file: &str) -> Vec<String> {
        let arrow = |follow: Follow| format!("{}>{}", follow.follower.as_str(), follow.followee.as_str());
        read(&Source::holding(file), &Naming::default())
            .unwrap()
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
        assert_eq!(follows("follower followee\nfollower ben"), ["follower>ben"]);
        for file in ["user1 user2", "a b\nsource target", "7 8\nada ben", "# from May to June\nada ben"] {
            assert!(!survey(&Source::holding(file), &Naming::default()).unwrap().has_doubts(), "{file}");
        }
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
