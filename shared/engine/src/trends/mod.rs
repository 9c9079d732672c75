//! What is rising. One reader in a minute makes the chart for all, and each reader's own request judges it again.

mod chart;
mod removal;

use flockline_model::Tweet;
use flockline_model::TweetId;
pub use flockline_model::trends::Trend;
use flockline_model::trends::{FEWEST_ACCOUNTS, PhraseId};
use flockline_model::visibility::Surface;
use flockline_store::{moderation, trends};
use flockline_text::trends::{are_alike, has};
use itertools::Itertools;

pub use self::removal::{list_removed, set_removed};
use crate::read::Reader;
use crate::use_case::ReadTrends;
use crate::{Actor, Invalid, Refusal, Result};

/// Steepest first, in one language or in all.
pub async fn list(actor: &Actor<ReadTrends>, lang: Option<&str>, limit: usize) -> Result<Vec<Trend>> {
    let (store, reader) = (&actor.store, &mut actor.reader());
    if !store.settings.trends {
        return Err(Refusal::FeatureOff { feature: "Trends", parameter: "Trends" });
    }
    let lang =
        lang.map(|code| flockline_text::canonical_language(code).ok_or(Invalid::Language)).transpose()?;
    // A tweet's language is guessed, and no guess names a region.
    let lang = lang.as_deref().and_then(|tag| tag.split('-').next());
    let chart = match trends::chart(store).await? {
        Ok(chart) => chart,
        Err(()) => chart::make(store).await?,
    };
    let mut listed = chart.trends.into_iter().filter(|trend| trend.is_in(lang)).collect_vec();
    if !listed.is_empty() {
        let (removed, ()) =
            tokio::try_join!(moderation::trends::lately_removed(store), reader.heed_muted_words())?;
        listed.retain(|trend| !removed.iter().any(|name| are_alike(name, &trend.name)));
    }
    let mut shown: Vec<Trend> = Vec::new();
    for batch in listed.chunks(limit) {
        reader.hydrate_listed(&batch.iter().flat_map(|it| it.witnesses.clone()).collect_vec(), &[]).await?;
        let stands = |it: &&Trend| borne_out(it.phrase, &it.witnesses, reader).len() >= FEWEST_ACCOUNTS;
        shown.extend(batch.iter().filter(stands).cloned());
        shown = shown.into_iter().unique_by(|trend| trend.name.to_lowercase()).take(limit).collect();
        if shown.len() == limit {
            break;
        }
    }
    Ok(shown)
}

/// Those of these hydrated tweets that are public, and still have the phrase.
fn borne_out<'a>(phrase: PhraseId, tweets: &[TweetId], reader: &'a Reader) -> Vec<&'a Tweet> {
    let public = tweets.iter().filter(|id| reader.judge(Surface::Public, **id).is_ok());
    public.filter_map(|id| reader.facts.tweet(*id)).filter(|tweet| has(tweet, phrase)).collect()
}
