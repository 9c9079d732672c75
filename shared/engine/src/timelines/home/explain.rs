use flockline_model::visibility::{Hidden, Reason, Surface, Through};
use flockline_model::{TweetId, Window};
use serde::Serialize;

use super::source::Home;
use crate::read::Exclude;
use crate::use_case::ExplainHome;
use crate::{Actor, Result};

pub struct Explanation {
    pub placement: Placement,
    /// Set if the reason lies with a tweet that this one shows.
    pub through: Option<Through>,
    /// The retweet that takes its place.
    pub shown_as: Option<TweetId>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Placement {
    Own,
    Following,
    Retweeted,
    InTransit,
    #[serde(untagged)]
    Hidden(Reason),
}

/// Why a tweet is, or is not, in the actor's home.
pub async fn explain(actor: &Actor<ExplainHome>, id: TweetId) -> Result<Explanation> {
    let (owner, mut reader) = (actor.account()?, actor.strong_reader());
    let home = Home::open(&actor.store, owner, None, Window::ALL, Exclude::default()).await?;
    reader.hydrate(&[id], Vec::new()).await?;
    let shown_as = home.newer_appearances(&[id], &mut reader).await?.remove(&id);
    let has_arrived =
        id <= home.view.floor || home.view.within(Window { oldest: id, newest: id }).next().is_some();
    let is_own = reader.facts.tweet(id).is_some_and(|tweet| tweet.author == owner);
    let (placement, through) = match reader.judge(Surface::Home, id) {
        _ if shown_as.is_some() => (Placement::Retweeted, None),
        Err(Hidden { reason, through }) => (Placement::Hidden(reason), through),
        Ok(()) if !has_arrived => (Placement::InTransit, None),
        Ok(()) if is_own => (Placement::Own, None),
        Ok(()) => (Placement::Following, None),
    };
    Ok(Explanation { placement, through, shown_as })
}

impl Explanation {
    /// Whether paging through home shows the tweet, itself or as a retweet.
    pub fn is_in_home(&self) -> bool {
        !matches!(self.placement, Placement::InTransit | Placement::Hidden(_))
    }

    pub fn sentence(&self) -> String {
        match (self.placement, self.through) {
            (Placement::Own, _) => "It shows because you wrote it.".into(),
            (Placement::Following, _) => "It shows because you follow its author.".into(),
            (Placement::Retweeted, _) => {
                "It shows once, as the newest retweet of it that you can see.".into()
            }
            (Placement::InTransit, _) => "It belongs in your home, and is still being delivered.".into(),
            (Placement::Hidden(reason), None) => format!("It does not show: {reason}."),
            (Placement::Hidden(reason), Some(Through::Retweet)) => {
                format!("It does not show, because of the tweet it retweets: {reason}.")
            }
            (Placement::Hidden(reason), Some(Through::Quote)) => {
                format!("It does not show, because of the tweet it quotes: {reason}.")
            }
        }
    }
}
