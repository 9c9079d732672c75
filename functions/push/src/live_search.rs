//! A search that stays open on a socket: where it is listed, and which tweets it takes.

use flockline_model::socket::{Channel, Topic};
use flockline_model::{Facts, Tweet};
use flockline_store::sockets::listeners;
use flockline_store::{Result, Store, accounts};
use flockline_text::{Document, Query};

use crate::anchors;

const LONGEST_QUERY: usize = 1024;
/// Of each conjunction, in choosing an anchor. Each costs a read.
const PARTS_COMPARED: usize = 4;

pub async fn plan(store: &Store, text: String) -> Result<Result<(Channel, Vec<Topic>), String>> {
    let mut query = match Query::parse(&text, LONGEST_QUERY) {
        Ok(query) => query,
        Err(error) => return Ok(Err(error.to_string())),
    };
    if !query.lists().is_empty() {
        return Ok(Err("`list:` does not work in a live search; subscribe to the channel `list`".into()));
    }
    let names = accounts::ids_by_username(store, &query.usernames()).await?;
    let plan = query.resolve(&names).plan().narrowed(PARTS_COMPARED);
    let loads = listeners::loads(store, &anchors::candidates(&plan)).await?;
    Ok(Ok((Channel::Search { query: text, names }, anchors::choose(&plan, &loads))))
}

/// The firehose is the search that takes everything. `facts` hold a retweet's original.
pub fn matches(channel: &Channel, tweet: &Tweet, facts: &Facts) -> bool {
    let Channel::Search { query, names } = channel else { return *channel == Channel::Firehose };
    Query::parse(query, LONGEST_QUERY).is_ok_and(|query| {
        query.resolve(names).matches(&Document::new(tweet, facts.tweet(tweet.content_id())))
    })
}
