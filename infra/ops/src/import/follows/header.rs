//! Tells from a row of titles who follows whom, and tells titles from names.

use itertools::Itertools;

use crate::import::naming::{Naming, is_same, plain, words};
use crate::import::vocabulary::FOLLOWS;

/// In order of trust: in `source,follower_id,followee_id`, the source is something else.
const FOLLOWER_TITLES: &[&str] = &["follower", "source", "src", "from"];
const FOLLOWEE_TITLES: &[&str] =
    &["followee", "followed", "following", "follows", "friend", "target", "destination", "dest", "dst", "to"];
/// These take whichever role the other column leaves: compare `user,follower` with `user,following`.
const NEUTRAL_TITLES: &[&str] = &["user", "account", "subject"];
const TITLE_SUFFIXES: &[&str] = &["uuid", "guid", "id", "name", "node", "user", "account", "subject"];
/// Likely titles, which do not say for certain which way the follow goes.
const OTHER_TITLES: &[&str] = &[
    "fan",
    "idol",
    "leader",
    "subscriber",
    "publisher",
    "member",
    "athlete",
    "creator",
    "author",
    "reader",
    "watcher",
    "person",
    "profile",
    "owner",
    "actor",
    "who",
    "whom",
    "id",
    "name",
    "email",
    "handle",
];

#[derive(Clone, PartialEq)]
pub struct Header {
    /// Empty if the columns were given by number.
    pub titles: Vec<String>,
    pub follower: usize,
    pub followee: usize,
}

impl Header {
    /// For a file that needs no titles.
    pub fn by_number(naming: &Naming) -> Option<Self> {
        let [follower, followee] =
            ["follower", "followee"].map(|role| number(naming.theirs(&FOLLOWS, role)?));
        let other = |column: usize| 1_usize.checked_sub(column);
        let (follower, followee) =
            (follower.or_else(|| other(followee?))?, followee.or_else(|| other(follower?))?);
        Some(Self { titles: Vec::new(), follower, followee })
    }

    pub fn recognise(titles: &[String], naming: &Naming) -> Option<Self> {
        let stems = titles.iter().map(|title| stem(title)).collect_vec();
        let only = |fits: &dyn Fn(usize) -> bool| {
            (0..titles.len()).filter(|&at| fits(at) && !naming.ignores(&titles[at])).exactly_one().ok()
        };
        let titled = |known: &[&str], taken| {
            known.iter().find_map(|title| only(&|at| Some(at) != taken && stems[at] == *title))
        };
        let ending =
            |word, taken| only(&|at| Some(at) != taken && is_title(&titles[at]) && stems[at].ends_with(word));
        // `None` if `--column` names a title that this row lacks.
        let named = |ours| match naming.theirs(&FOLLOWS, ours) {
            Some(theirs) => number(theirs).or(only(&|at| is_same(&titles[at], theirs))).map(Some),
            None => Some(None),
        };

        let (follower, followee) = (named("follower")?, named("followee")?);
        let is_named = follower.or(followee).is_some();
        let follower = follower.or(titled(FOLLOWER_TITLES, followee));
        let followee = followee.or(titled(FOLLOWEE_TITLES, follower)).or(ending("followed", follower));
        let is_certain =
            |at: usize| ["follower", "followee", "followed"].iter().any(|it| stems[at].ends_with(it));
        let counterpart = |known: usize| {
            let is_other = |at| at != known;
            let is_id = |at: usize| is_title(&titles[at]) && plain(&titles[at]).ends_with("id");
            // Among other columns, a bare `source` or `to` may be about anything, and an id may be the row's own.
            let is_pair = titles.len() == 2;
            let is_a_person = is_pair
                || is_named
                || is_title(&titles[known])
                || ["follow", "friend"].iter().any(|word| stems[known].contains(word));
            only(&|at| is_a_person && is_other(at) && NEUTRAL_TITLES.contains(&&*stems[at]))
                .or(only(&is_other)
                    .filter(|_| is_named || (is_pair && is_certain(known) && (0..2).all(is_id))))
        };
        let (follower, followee) =
            (follower.or_else(|| counterpart(followee?))?, followee.or_else(|| counterpart(follower?))?);
        (follower != followee).then(|| Self { titles: titles.to_vec(), follower, followee })
    }

    /// Below other rows, `source target` may be two people. `follower followee` is not.
    pub fn is_unmistakable(&self) -> bool {
        let title = |column: usize| self.titles.get(column).map(|title| stem(title)).unwrap_or_default();
        title(self.follower).starts_with("follow") && title(self.followee).starts_with("follow")
    }
}

/// Counted from 1.
fn number(theirs: &str) -> Option<usize> {
    theirs.parse::<usize>().ok()?.checked_sub(1)
}

/// Shaped like `member_id`, `memberId` or `First Name`.
pub fn is_title(cell: &str) -> bool {
    let lower = cell.to_lowercase();
    ["_id", " id", "-id", "_name", " name"].iter().any(|end| lower.ends_with(end))
        || cell
            .strip_suffix("Id")
            .or(cell.strip_suffix("ID"))
            .is_some_and(|it| it.ends_with(char::is_lowercase))
}

/// Whether a first row is more likely titles than people.
pub fn may_be_titles(cells: &[String]) -> bool {
    let is_word = |cell: &String| {
        let known = [FOLLOWER_TITLES, FOLLOWEE_TITLES, NEUTRAL_TITLES, OTHER_TITLES];
        known.iter().any(|titles| titles.contains(&&*stem(cell)))
    };
    let names_a_role = |cell: &str| {
        let roles = ["follower", "followee", "followed", "following", "follow"];
        let is_role = |word: &str| roles.contains(&word.trim_end_matches('s'));
        is_role(&stem(cell)) || words(cell).iter().any(|word| is_role(word))
    };
    cells.iter().any(|cell| is_title(cell) || names_a_role(cell)) || cells.iter().all(is_word)
}

/// `FromNodeId`, `from_user_id` and `From` are all `from`.
fn stem(title: &str) -> String {
    let title = plain(title);
    let shorten =
        |title: &str| TITLE_SUFFIXES.iter().find_map(|suffix| Some(title.strip_suffix(suffix)?.len()));
    let mut stem = title.as_str();
    while let Some(length @ 1..) = shorten(stem) {
        stem = &stem[..length];
    }
    stem.to_owned()
}
