//! The likes file. A database names a liked post by its id alone, so the posts file says whose it is.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Deserialize;

use super::destination::Destination;
use super::failure::Failure;
use super::json::required_text;
use super::name::PostName;
use super::naming::Naming;
use super::pipeline::{Record, Remark};
use super::source::{Line, Source};
use super::subject::{Subject, optional_subject};
use super::{keys, posts, vocabulary};

#[derive(Deserialize)]
struct Row {
    subject: Subject,
    #[serde(deserialize_with = "required_text")]
    external_id: String,
    #[serde(default, deserialize_with = "optional_subject")]
    author: Option<Subject>,
    #[serde(default, deserialize_with = "posts::optional_time")]
    created_at: Option<Timestamp>,
}

pub struct Like {
    subject: Subject,
    post: PostName,
    created_at: Option<Timestamp>,
}

pub fn read<'a>(
    source: &'a Source,
    posts: Option<&Source>,
    naming: &'a Naming,
) -> anyhow::Result<impl Iterator<Item = Line<Like>> + use<'a>> {
    let rows = || keys::read::<Row>(source, &vocabulary::LIKES, naming);
    let unsigned = rows()?.filter_map(|line| line.content.ok()).filter(|row| row.author.is_none());
    let mut authors: HashMap<_, Vec<Subject>> = unsigned.map(|row| (row.external_id, Vec::new())).collect();
    if let Some(posts) = posts.filter(|_| !authors.is_empty()) {
        for PostName { author, external_id } in
            posts::rows(posts, naming)?.filter_map(|line| line.content.ok()?.name())
        {
            // Two are enough to show that it is ambiguous.
            if let Some(known) =
                authors.get_mut(&external_id).filter(|known| known.len() < 2 && !known.contains(&author))
            {
                known.push(author);
            }
        }
    }
    let like = move |Row { subject, external_id, author, created_at }| {
        let author = match (author, authors.get(&external_id).map_or(&[][..], Vec::as_slice)) {
            (Some(author), _) => author,
            (None, [only]) => only.clone(),
            (None, []) => {
                return Err(format!(
                    "the post `{external_id}` is not in this run's --posts, so the like needs its `author`"
                ));
            }
            (None, _) => {
                return Err(format!(
                    "several authors have a post `{external_id}`, so the like needs its `author`"
                ));
            }
        };
        Ok(Like { subject, post: PostName { author, external_id }, created_at })
    };
    Ok(rows()?.map(move |line| line.and_then(&like)))
}

impl Record for Like {
    const PLURAL: &str = "likes";

    async fn send(self, destination: &Destination) -> Result<Vec<Remark>, Failure> {
        let PostName { author, external_id } = &self.post;
        let absent =
            || Failure::Record(format!("{author} has no post `{external_id}`, or it was refused or deleted"));
        let tweet = destination.find(&self.post).await?.ok_or_else(absent)?;
        destination.react("likes", &self.subject, tweet, self.created_at).await.map(|()| Vec::new())
    }
}
