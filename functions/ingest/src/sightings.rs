//! Notes public tweets for the trends.

use flockline_model::{Fact, Facts, Tweet};
use flockline_store::Consistency::Eventual;
use flockline_store::{Recall, Result, Store, facts, trends};
use flockline_text::trends::sighting;

/// A tweet that becomes private later keeps its sighting, since trends judge their tweets again.
pub async fn write(store: &Store, tweets: &[Tweet]) -> Result<()> {
    let counted =
        tweets.iter().filter(|it| !it.imported && it.retweet_of.is_none() && trends::keeps(store, it.id));
    let (deleted, live): (Vec<_>, Vec<_>) = counted.partition(|tweet| tweet.deleted);
    let keepers = live
        .iter()
        .flat_map(|it| it.community.map(Fact::Community).into_iter().chain([Fact::Account(it.author)]));
    let mut known = Facts::default();
    facts::recall(store, None, keepers.collect(), (Eventual, &mut Recall::default()), &mut known).await?;
    let sightings: Vec<_> =
        live.into_iter().filter(|tweet| !known.is_private(tweet)).filter_map(sighting).collect();
    let deleted: Vec<_> = deleted.iter().map(|tweet| tweet.id).collect();
    tokio::try_join!(trends::record(store, &sightings), trends::forget(store, &deleted)).map(drop)
}
