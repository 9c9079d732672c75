//! What a socket is told of one tweet.

use flockline_api::{Reader, Shape};
use flockline_model::socket::Channel;
use flockline_model::visibility::{Surface, judge_account};
use flockline_model::{Fact, TweetId};
use flockline_store::Result;
use flockline_text::{Document, Query};

use crate::frame::{Deletion, Event};
use crate::subscribe::LONGEST_QUERY;

pub fn matches(channel: &Channel, id: TweetId, reader: &Reader) -> bool {
    let Channel::Search { query, names } = channel else { return *channel == Channel::Firehose };
    let (query, tweet) = (Query::parse(query, LONGEST_QUERY).ok(), reader.facts.tweet(id));
    query.zip(tweet).is_some_and(|(query, tweet)| {
        query.resolve(names).matches(&Document::new(tweet, reader.facts.tweet(tweet.subject())))
    })
}

/// `tweet` has been found visible.
pub async fn tweet<'c>(
    id: &'c str,
    tweet: TweetId,
    sync_token: Option<String>,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    let answer = reader.present(&[tweet], Shape::full()).await?.single();
    Ok(answer.data.map(|data| Event::Tweet {
        id,
        data: Box::new(data),
        includes: answer.includes,
        sync_token,
    }))
}

/// A tombstone has no text to match, so a deletion may reach a subscription that never showed the tweet.
pub async fn deletion<'c>(
    id: &'c str,
    tweet: TweetId,
    sync_token: Option<String>,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    let Some(author) = reader.facts.tweet(tweet).map(|tweet| tweet.author) else { return Ok(None) };
    reader.load(Fact::about(author).into()).await?;
    let is_hidden = judge_account(Surface::Unsolicited, &reader.viewer, author, &reader.facts).is_err();
    Ok((!is_hidden).then_some(Event::Delete { id, data: Deletion { id: tweet }, sync_token }))
}
