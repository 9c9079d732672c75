//! What a socket is told of one tweet.

use flockline_api::Shape;
use flockline_engine::read::Reader;
use flockline_model::visibility::{Surface, judge_account};
use flockline_model::{Fact, TweetId};
use flockline_store::Result;

use crate::frame::{Deletion, Event};

/// `tweet` has been found visible.
pub async fn tweet<'c>(
    id: &'c str,
    tweet: TweetId,
    sync_token: Option<String>,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    let shape = Shape::full();
    let answer = shape.lookup(reader.show_tweets(&[tweet], shape.expansions).await?, "id").single();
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
