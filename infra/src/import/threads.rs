//! Finds the post that a reply answers, and puts it ahead of the reply.
//!
//! An external id is unique only per author, and a parent may come later in the file than its reply.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::iter;

use flockline_model::TweetId;
use itertools::Itertools;

use super::destination::Destination;
use super::pipeline::Failure;
use super::posts::{Post, Row};
use super::source::Line;
use super::subject::Subject;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PostName {
    pub author: Subject,
    pub external_id: String,
}

/// For each external id that some reply names, the authors who use it in this file.
pub struct Threads(HashMap<String, BTreeSet<Subject>>);

impl Threads {
    /// Reads the file twice, so as to remember only the posts that have replies.
    pub fn survey<Rows: Iterator<Item = Row>>(
        rows: impl Fn() -> anyhow::Result<Rows>,
    ) -> anyhow::Result<Self> {
        let mut authors: HashMap<_, _> =
            rows()?.filter_map(|row| Some((row.in_reply_to?, BTreeSet::new()))).collect();
        if !authors.is_empty() {
            for PostName { author, external_id } in rows()?.filter_map(|row| row.name()) {
                authors.entry(external_id).and_modify(|authors| _ = authors.insert(author));
            }
        }
        Ok(Self(authors))
    }

    /// The posts in the file that a reply may mean.
    pub fn parents(&self) -> HashSet<PostName> {
        let uses = self.0.iter().flat_map(|(id, authors)| authors.iter().map(move |author| (author, id)));
        uses.map(|(author, id)| PostName { author: author.clone(), external_id: id.clone() }).collect()
    }

    pub fn parent_of(&self, reply: &Row) -> Option<Parent> {
        let external_id = reply.in_reply_to.as_ref()?;
        let authors = self.0.get(external_id);
        let by = |author: &Subject| PostName { author: author.clone(), external_id: external_id.clone() };
        let is_another_post = |name: &PostName| Some(name) != reply.name().as_ref();

        let preferred =
            Some(by(reply.in_reply_to_author.as_ref().unwrap_or(&reply.author))).filter(is_another_post);
        let in_file = match &preferred {
            Some(name) if authors.is_some_and(|authors| authors.contains(&name.author)) => vec![name.clone()],
            _ if reply.in_reply_to_author.is_some() => Vec::new(),
            // Two are enough to show that it is ambiguous.
            _ => authors.into_iter().flatten().map(by).filter(is_another_post).take(2).collect(),
        };
        Some(Parent { external_id: external_id.clone(), preferred, in_file })
    }
}

/// The posts that a reply may mean.
pub struct Parent {
    external_id: String,
    /// The one by the author that the reply names, or else by its own. An earlier import may have brought it.
    preferred: Option<PostName>,
    in_file: Vec<PostName>,
}

impl Parent {
    pub fn in_file(&self) -> Option<&PostName> {
        self.in_file.iter().exactly_one().ok()
    }

    pub async fn find(&self, destination: &Destination) -> Result<TweetId, Failure> {
        for name in self.preferred.iter().chain(self.in_file()).dedup() {
            if let Some(id) = destination.find(name).await? {
                return Ok(id);
            }
        }
        let reason = match &self.in_file[..] {
            [] => "no such post is in this file; for another author's in an earlier import, add in_reply_to_author".into(),
            [_] => "that post was refused or deleted, or the replies form a circle".into(),
            [one, another, ..] => {
                format!("both {} and {} have such a post; add in_reply_to_author", one.author, another.author)
            }
        };
        Err(Failure::Record(format!("in_reply_to `{}`: {reason}", self.external_id)))
    }
}

/// Holds each reply back until its parent, one of `unsent`, has passed. Otherwise keeps the file's order.
pub fn parents_first(
    posts: impl Iterator<Item = Line<Post>>,
    mut unsent: HashSet<PostName>,
) -> impl Iterator<Item = Line<Post>> {
    let mut posts = posts.fuse();
    let mut held: HashMap<PostName, Vec<Line<Post>>> = HashMap::new();
    let mut released = VecDeque::new();

    iter::from_fn(move || {
        loop {
            let Some(line) = released.pop_front().or_else(|| posts.next()) else {
                // What is still held waits on a circle of replies. Sending it is what reports it.
                unsent.clear();
                released
                    .extend(held.drain().flat_map(|(_, replies)| replies).sorted_by_key(|line| line.number));
                return released.pop_front();
            };
            let Ok(post) = &line.content else { return Some(line) };
            if let Some(parent) = post.parent_in_file().filter(|parent| unsent.contains(parent)) {
                held.entry(parent.clone()).or_default().push(line);
                continue;
            }
            if let Some(name) = post.row.name().filter(|name| unsent.remove(name)) {
                released.extend(held.remove(&name).into_iter().flatten());
            }
            return Some(line);
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::posts;
    use super::super::source::Source;

    /// Takes `author external_id in_reply_to?` for each line, and gives `line<parent's author` in sending order.
    fn order(posts: &[&str]) -> Vec<String> {
        let line = |post: &&str| {
            let words: Vec<_> = post.split(' ').collect();
            let row = json!({ "author": words[0], "text": "hi", "external_id": words[1], "in_reply_to": words.get(2) });
            format!("{row}\n")
        };
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, posts.iter().map(line).collect::<String>()).unwrap();

        let source = Source::open(file.path().into()).unwrap();
        let sent = posts::read(&source).unwrap().map(|line| match line.content.unwrap().parent_in_file() {
            Some(parent) => format!("{}<{}", line.number, parent.author.as_str()),
            None => line.number.to_string(),
        });
        sent.collect()
    }

    #[test]
    fn a_thread_written_newest_first_is_sent_oldest_first() {
        assert_eq!(
            order(&["cy c b", "ben b a", "dee d", "ada a", "eve e"]),
            ["3", "4", "2<ada", "1<ben", "5"]
        );
    }

    #[test]
    fn a_reply_prefers_its_own_authors_post_and_guesses_no_further() {
        assert_eq!(order(&["ada 1", "ben 1", "ben 2 1", "cy 2 1"]), ["1", "2", "3<ben", "4"]);
    }

    #[test]
    fn a_post_does_not_answer_itself() {
        assert_eq!(order(&["ben 1 1", "ada 1"]), ["2", "1<ada"]);
    }

    #[test]
    fn a_circle_of_replies_is_not_lost() {
        assert_eq!(order(&["ada a b", "ben b a", "cy c"]), ["3", "1<ben", "2<ada"]);
    }
}
