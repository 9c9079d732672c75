//! A tweet among its ancestors and its descendants.

mod ancestors;
mod hide;
mod walk;

use flockline_model::{Fact, Tweet, TweetId, token};
use itertools::Itertools;

pub use self::ancestors::Ancestors;
pub use self::hide::hide_reply;
use self::walk::Walk;
use crate::read::{Found, Link, PageRequest, Reader, ShownTweet};
use crate::use_case::ReadThread;
use crate::{Actor, Result};

/// After trying this many, a request returns what it has with a `next_token`.
const MOST_CANDIDATES: usize = 1000;
/// For each reply that a page may hold, it has room for ten ancestors.
const ANCESTORS_PER_REPLY: usize = 10;
const FEWEST_ANCESTORS: usize = 50;

pub struct Thread {
    /// Depth first, and oldest first among siblings. The ancestors are among what is related.
    pub replies: Found<ThreadReply>,
    /// On the first page.
    pub ancestors: Option<Ancestors>,
}

pub struct ThreadReply {
    pub tweet: ShownTweet,
    /// 1 for a direct reply.
    pub depth: u32,
}

/// A retweet stands for its original. A deleted tweet is said to be unavailable, but its thread is still given.
pub async fn read(
    actor: &Actor<ReadThread>,
    id: TweetId,
    with_hidden: bool,
    page: PageRequest,
) -> Result<Thread> {
    actor.fit(page, async |page| read_page(id, with_hidden, page, &mut actor.reviewer()).await).await
}

async fn read_page(id: TweetId, with_hidden: bool, page: PageRequest, reader: &mut Reader) -> Result<Thread> {
    let scope = format!("thread of {id}");
    let place = page.cursor(&scope)?;
    let mut unavailable = Vec::from_iter(reader.unavailable_tweet(id).await?);
    let is_tombstone = reader.facts.tweet(id).is_some_and(|it| it.deleted && it.retweet_of.is_none());
    if (!is_tombstone || reader.is_shut_out_of(id).await?)
        && let Some(hidden) = unavailable.pop()
    {
        return Ok(Thread { replies: hidden.into(), ancestors: None });
    }
    let top = reader.facts.tweet(id).map_or(id, Tweet::content_id);
    let ancestors = match place {
        None => {
            Some(ancestors::of(top, FEWEST_ANCESTORS.max(ANCESTORS_PER_REPLY * page.limit), reader).await?)
        }
        Some(_) => None,
    };
    let mut walk = Walk::resume(top, place, reader);
    let (replies, depths): (Vec<_>, Vec<_>) =
        visible_replies(&mut walk, page.limit, with_hidden, reader).await?.into_iter().unzip();
    let next_token = walk.into_place().map(|place| token::encode(&scope, &place)).transpose()?;

    let mut above = ancestors.iter().flat_map(|it| it.ids.clone()).collect_vec();
    above.extend((page.expansions.references && ancestors.is_some() && !is_tombstone).then_some(top));
    let (above, hidden) = reader.sift_tweets(&above);
    let mut found = reader.show_tweets(&[replies.as_slice(), &above].concat(), page.expansions).await?;
    let related = found.items.split_off(replies.len()).into_iter().chain(found.related.tweets);
    found.related.tweets = related.unique_by(|it| it.tweet.id).collect();
    unavailable.extend(hidden.into_iter().map(|it| it.behind(Link::Ancestor)));
    found.unavailable.splice(..0, unavailable);
    Ok(Thread {
        replies: found.zip(depths, |tweet, depth| ThreadReply { tweet, depth }).paged(next_token),
        ancestors,
    })
}

/// It never takes more from the walk than the page has room for, so the walk's place is the next page's.
async fn visible_replies(
    walk: &mut Walk,
    limit: usize,
    with_hidden: bool,
    reader: &mut Reader,
) -> Result<Vec<(TweetId, u32)>> {
    let (mut replies, mut tried) = (Vec::new(), 0);
    loop {
        let wanted = limit - replies.len();
        let candidates = walk.take(wanted, reader).await?;
        let entries = candidates.iter().map(|(entry, _)| *entry).collect_vec();
        let visible = reader.visible_replies(&entries, with_hidden).await?;
        replies.extend(
            candidates.iter().map(|(it, depth)| (it.id, *depth)).filter(|(id, _)| visible.contains(id)),
        );
        tried += candidates.len();
        if replies.len() == limit
            || candidates.len() < wanted
            || tried >= MOST_CANDIDATES
            || reader.store.is_running_low()
        {
            return Ok(replies);
        }
    }
}

/// Where a reply is listed. One that an export has left out stands directly under the root.
async fn parent_of(reply: TweetId, root: TweetId, reader: &mut Reader) -> Result<TweetId> {
    reader.load(vec![Fact::Tweet(reply)]).await?;
    Ok(reader.facts.tweet(reply).and_then(|it| it.reply_to).map_or(root, |parent| parent.id))
}
