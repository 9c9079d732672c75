//! Discover: tweets that are not in a reader's home, found by what the reader and their circle do.

mod leads;
mod rank;
mod sample;

use flockline_model::{TweetId, UserId};
use flockline_store::Result;
pub use leads::Why;
pub(crate) use sample::{Sampling, sample_of_discover};

use super::circle::Circle;
use crate::Actor;
use crate::read::{Candidate, Found, PageRequest, Ranker, Reader, ShownTweet};
use crate::use_case::Discover;

pub struct Discovery {
    pub tweet: ShownTweet,
    pub why: Why,
}

/// Best first.
pub async fn discover(actor: &Actor<Discover>, page: PageRequest) -> crate::Result<Found<Discovery>> {
    let read = async |page: PageRequest| {
        let (owner, mut reader) = (actor.account()?, actor.reader());
        reader.heed_muted_words().await?;
        let (picks, next_token) =
            page.ranked(&format!("discover for {owner}"), &Picks { owner }, &mut reader).await?;
        let (ids, reasons): (Vec<_>, Vec<_>) = picks.into_iter().unzip();
        let tweets = reader.show_tweets(&ids, page.expansions).await?.paged(next_token);
        Ok(tweets.zip(reasons, |tweet, why| Discovery { tweet, why }))
    };
    actor.fit(page, read).await
}

struct Picks {
    owner: UserId,
}

impl Ranker for Picks {
    type Item = (TweetId, Why);
    type Rest = ();
    const MOST: usize = rank::MOST_PICKS;

    fn candidate((id, _): &Self::Item) -> Candidate {
        Candidate::Tweet(*id)
    }

    async fn rank(&self, _: Option<()>, _: usize, reader: &mut Reader) -> Result<(Vec<Self::Item>, ())> {
        let circle = Circle::of(&reader.store, self.owner).await?;
        Ok((rank::pick(leads::gather(&circle, reader).await?, &circle, reader).await?, ()))
    }
}
