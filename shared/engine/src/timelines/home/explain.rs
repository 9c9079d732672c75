use flockline_model::visibility::{Hidden, Reason, Surface, Through};
use flockline_model::{CommunityId, Edge, Source, Tweet, TweetId, UserId, Window};
use flockline_store::subscriptions::Subscription;
use flockline_text::Hashtag;
use jiff::SignedDuration;
use serde::Serialize;

use super::source::Home;
use crate::read::{Exclude, Reader};
use crate::use_case::ExplainHome;
use crate::{Actor, Result};

/// Longer than a failing job is tried before it becomes a dead letter.
const LONGEST_DELIVERY: SignedDuration = SignedDuration::from_hours(1);

pub struct Explanation {
    pub placement: Placement,
    /// Set if the reason lies with a tweet that this one shows.
    pub through: Option<Through>,
    /// The retweet that takes its place.
    pub shown_as: Option<TweetId>,
    /// What brings it, if not its author.
    pub community: Option<CommunityId>,
    pub hashtag: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Placement {
    Own,
    Following,
    Community,
    Hashtag,
    Retweeted,
    InTransit,
    Undelivered,
    #[serde(untagged)]
    Hidden(Reason),
}

/// Why a tweet is, or is not, in the actor's home.
pub async fn explain(actor: &Actor<ExplainHome>, id: TweetId) -> Result<Explanation> {
    explain_to(actor.account()?, id, actor.strong_reader()).await
}

pub(crate) async fn explain_to(owner: UserId, id: TweetId, mut reader: Reader) -> Result<Explanation> {
    let home = Home::open((owner.into(), None), None, Window::ALL, Exclude::default(), &mut reader).await?;
    // An explanation goes by the edges themselves.
    reader.facts.ties = None;
    reader.hydrate(&[id], Vec::new()).await?;
    let shown_as = home.newer_appearances(&[id], &mut reader).await?.remove(&id);
    let floor = reader.facts.tweet(id).map_or(home.view.floor, |tweet| home.view.floor_of(tweet.author));
    let is_own = reader.facts.tweet(id).is_some_and(|tweet| tweet.author == owner);
    let source = reader.facts.tweet(id).filter(|_| !is_own && reader.judge(Surface::Home, id).is_ok());
    let source = source.and_then(|tweet| source_other_than_author(tweet, &reader));
    let floor = source.map_or(floor, |_| floor.max(home.view.floor_of_feeds));
    let has_arrived = id <= floor || home.view.within(Window { oldest: id, newest: id }).next().is_some();
    let (placement, through) = match reader.judge(Surface::Home, id) {
        _ if shown_as.is_some() => (Placement::Retweeted, None),
        Err(Hidden { reason, through }) => (Placement::Hidden(reason), through),
        Ok(()) if !has_arrived && is_overdue(owner, id, source, &reader).await? => {
            (Placement::Undelivered, None)
        }
        Ok(()) if !has_arrived => (Placement::InTransit, None),
        Ok(()) if is_own => (Placement::Own, None),
        Ok(()) => match source {
            Some(Source::Community(_)) => (Placement::Community, None),
            Some(Source::Tag(_)) => (Placement::Hashtag, None),
            Some(Source::Author(_)) | None => (Placement::Following, None),
        },
    };
    let community = if let Some(Source::Community(id)) = source { Some(id) } else { None };
    let mut tags = reader.facts.tweet(id).into_iter().flat_map(Hashtag::all_in);
    let hashtag = tags.find(|tag| source == Some(Source::Tag(tag.id))).map(|tag| tag.name);
    Ok(Explanation { placement, through, shown_as, community, hashtag })
}

/// A hashtag is not named for what a follow plainly brings.
fn source_other_than_author(tweet: &Tweet, Reader { facts, .. }: &Reader) -> Option<Source> {
    let is_plain = tweet.reply_to.is_none() && tweet.community.is_none();
    let is_followed = facts.edges.get(&tweet.author).is_some_and(Edge::follows);
    facts.subscription_that_brings(tweet).filter(|_| !(is_plain && is_followed))
}

/// A tweet sets out when it is posted, or when its source is subscribed to or its author unmuted, if that is later.
async fn is_overdue(owner: UserId, id: TweetId, source: Option<Source>, reader: &Reader) -> Result<bool> {
    let edge = reader.facts.tweet(id).and_then(|tweet| reader.facts.edges.get(&tweet.author));
    let mut since = edge.and_then(Edge::heard_since);
    if let Some(source) = source {
        since = since.max(Subscription { subscriber: owner.into(), source }.since(&reader.store).await?);
    }
    let set_out = since.map_or(id.time(), |since| since.time().max(id.time()));
    Ok(reader.store.now().duration_since(set_out) > LONGEST_DELIVERY)
}

impl Explanation {
    /// Whether paging through home shows the tweet, itself or as a retweet.
    pub fn is_in_home(&self) -> bool {
        !matches!(self.placement, Placement::InTransit | Placement::Undelivered | Placement::Hidden(_))
    }

    pub fn sentence(&self) -> String {
        match (self.placement, self.through) {
            (Placement::Own, _) => "It shows because you wrote it.".into(),
            (Placement::Following, _) => "It shows because you follow its author.".into(),
            (Placement::Community, _) => "It shows because you are a member of its community.".into(),
            (Placement::Hashtag, _) => {
                format!("It shows because you follow #{}.", self.hashtag.as_deref().unwrap_or_default())
            }
            (Placement::Retweeted, _) => {
                "It shows once, as the newest retweet of it that you can see.".into()
            }
            (Placement::InTransit, _) => "It belongs in your home, and is still being delivered.".into(),
            (Placement::Undelivered, _) => {
                "It belongs in your home, but has not arrived in time. The operator can deliver it again."
                    .into()
            }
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
