//! Finds the post that a reply answers, or a retweet passes on.
//! An external id alone does not say, since two authors may use the same one.

use std::collections::{BTreeSet, HashMap, HashSet};

use flockline_model::TweetId;
use itertools::Itertools;

use super::row::Row;
use crate::import::destination::Destination;
use crate::import::failure::Failure;
use crate::import::name::PostName;
use crate::import::pipeline::Remark;
use crate::import::source::Line;
use crate::import::subject::Subject;

pub struct Threads {
    /// For each external id that some reply names, those who use it in this file.
    authors: HashMap<String, BTreeSet<Subject>>,
    /// The first line that cannot be read, and so may be any post.
    unread: Option<u64>,
}

impl Threads {
    /// Reads the file twice, so as to remember only the posts that have replies.
    pub fn survey<Rows: Iterator<Item = Line<Row>>>(
        rows: impl Fn() -> anyhow::Result<Rows>,
    ) -> anyhow::Result<Self> {
        let (mut authors, mut unread) = (HashMap::new(), None);
        for Line { number, content } in rows()? {
            match content {
                Ok(row) => authors.extend(row.link().map(|(_, id, _)| (id.clone(), BTreeSet::new()))),
                Err(_) => unread = unread.or(Some(number)),
            }
        }
        if !authors.is_empty() {
            for PostName { author, external_id } in rows()?.filter_map(|line| line.content.ok()?.name()) {
                authors.entry(external_id).and_modify(|authors| _ = authors.insert(author));
            }
        }
        Ok(Self { authors, unread })
    }

    /// The posts in the file that a reply may mean.
    pub fn parents(&self) -> HashSet<PostName> {
        let uses =
            self.authors.iter().flat_map(|(id, authors)| authors.iter().map(move |author| (author, id)));
        uses.map(|(author, id)| PostName { author: author.clone(), external_id: id.clone() }).collect()
    }

    pub fn parent_of(&self, reply: &Row) -> Option<Parent> {
        let (key, external_id, named_author) = reply.link()?;
        let authors = self.authors.get(external_id);
        let by = |author: &Subject| PostName { author: author.clone(), external_id: external_id.clone() };
        let is_another_post = |name: &PostName| Some(name) != reply.name().as_ref();

        let preferred = Some(by(named_author.unwrap_or(&reply.author))).filter(is_another_post);
        let in_file = match &preferred {
            Some(name) if authors.is_some_and(|authors| authors.contains(&name.author)) => vec![name.clone()],
            _ if named_author.is_some() => Vec::new(),
            // Two are enough to show that it is ambiguous.
            _ => authors.into_iter().flatten().map(by).filter(is_another_post).take(2).collect(),
        };
        let mut others = authors.into_iter().flatten().filter(|author| **author != reply.author);
        let rival = others.next().filter(|_| named_author.is_none()).cloned();
        Some(Parent { key, external_id: external_id.clone(), preferred, in_file, rival, unread: self.unread })
    }
}

/// The posts that a reply may mean.
pub struct Parent {
    /// `in_reply_to` or `retweet_of`.
    key: &'static str,
    external_id: String,
    /// The one by the author that the reply names, or else by its own. An earlier import may have brought it.
    preferred: Option<PostName>,
    in_file: Vec<PostName>,
    /// Another author in this file whose post would fit too.
    rival: Option<Subject>,
    unread: Option<u64>,
}

impl Parent {
    pub fn in_file(&self) -> Option<&PostName> {
        self.in_file.iter().exactly_one().ok()
    }

    /// One that is in the file and was refused may have been private, and its replies with it.
    pub fn is_nowhere_in_file(&self) -> bool {
        self.in_file.is_empty() && self.unread.is_none()
    }

    pub async fn find(&self, destination: &Destination) -> Result<(TweetId, Option<Remark>), Failure> {
        for name in self.preferred.iter().chain(self.in_file()).dedup() {
            if let Some(id) = destination.find(name).await? {
                let remark = self.rival.as_ref().filter(|rival| **rival != name.author).map(|rival| {
                    let (key, id, author) = (self.key, &self.external_id, &name.author);
                    Remark::Note(format!(
                        "{key} `{id}` was taken as {author}'s own post, not {rival}'s; {key}_author chooses"
                    ))
                });
                return Ok((id, remark));
            }
        }
        let key = self.key;
        let reason = match &self.in_file[..] {
            [] if let Some(line) = self.unread => {
                format!("no such post is in this file, unless it is line {line}")
            }
            [] => format!(
                "no such post is in this file; for another author's in an earlier import, add {key}_author"
            ),
            [_] => "that post was refused or deleted, or the replies form a circle".into(),
            [one, another, ..] => {
                format!("both {} and {} have such a post; add {key}_author", one.author, another.author)
            }
        };
        Err(Failure::Record(format!("{key} `{}`: {reason}", self.external_id)))
    }
}
