use flockline_api::{Exclude, ListSource, Source};
use flockline_model::visibility::Surface;
use flockline_model::{Facts, Tweet, Window};
use flockline_store::{Result, Store, accounts, index};
use flockline_text::{Document, Query};

/// Queries that one page may spend on seeking, beyond the first of each list.
const QUERY_BUDGET: usize = 200;

/// The tweets that match a query, newest first.
pub async fn open(store: &Store, query: &Query, window: Window) -> Result<impl Source + use<>> {
    let query = query.resolve(&accounts::ids_by_username(store, &query.usernames()).await?);
    let lists = index::candidates(store, &query.plan(), window).await?.with_budget(QUERY_BUDGET);
    let admits = move |tweet: &Tweet, facts: &Facts| {
        query.matches(&Document::new(tweet, tweet.retweet_of.and_then(|original| facts.tweet(original.id))))
    };
    Ok(ListSource { lists, surface: Surface::Unsolicited, exclude: Exclude::default(), admits })
}
