use flockline_model::{Fact, Tweet, TweetId, ranking};
use flockline_store::{Result, map, retweets};
use itertools::Itertools;

use super::leads::{Lead, Why};
use crate::read::Reader;
use crate::search::QUERIES_AT_ONCE;
use crate::search::circle::Circle;

/// As many as a page token can hold.
pub const MOST_PICKS: usize = 60;
/// Each may cost a query, to learn whether it was retweeted into home.
const SHORTLIST: usize = 2 * MOST_PICKS;

/// The best of the leads' tweets that are not in the reader's home, each with its strongest reason.
pub async fn pick(leads: Vec<Lead>, circle: &Circle, reader: &mut Reader) -> Result<Vec<(TweetId, Why)>> {
    let leads = leads.into_iter().into_group_map_by(|lead| lead.tweet);
    reader.load(leads.keys().copied().map(Fact::Tweet).collect()).await?;
    let (now, facts) = (reader.store.now(), &reader.facts);
    let scored = leads.iter().filter_map(|(id, leads)| {
        let tweet = facts.tweet(*id).filter(|tweet| !tweet.deleted && circle.is_new(tweet.author))?;
        Some((*id, ranking::score(tweet, leads.iter().map(|lead| lead.weight).sum(), now)))
    });
    let shortlist = ranking::best_first(scored).take(SHORTLIST).collect();
    let shortlist = reader.without_private(shortlist).await?;
    let (store, facts) = (&reader.store, &reader.facts);
    let ranked: Vec<&Tweet> = shortlist.into_iter().filter_map(|id| facts.tweet(id)).collect();

    let heard: Vec<_> = circle.followed.iter().copied().chain([circle.owner]).sorted().collect();
    let retweeted = ranked.iter().filter(|tweet| tweet.counts.retweets > 0);
    let in_home = map(QUERIES_AT_ONCE, retweeted.map(|tweet| retweets::some_among(store, tweet, &heard)))
        .await?
        .concat();

    let unseen =
        ranked.into_iter().filter(|tweet| in_home.iter().all(|retweet| retweet.content_id() != tweet.id));
    let strongest =
        |id: TweetId| Some((id, leads[&id].iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?.why.clone()));
    let varied = ranking::at_most_two_each(unseen, |tweet| tweet.author).take(MOST_PICKS);
    Ok(varied.filter_map(|tweet| strongest(tweet.id)).collect())
}
