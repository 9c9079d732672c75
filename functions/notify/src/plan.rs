//! Whom an event concerns.

use flockline_engine::read::Reader;
use flockline_model::{
    Action, Event, Fact, Fan, Job, NotificationKind as Kind, Tweet, TweetId, TweetRef, UserId,
};
use flockline_store::notifications::fans;
use flockline_store::{Result, Store, queues, tweets};
use itertools::Itertools;

use crate::deliver::{anyone, deliver};

const FANS_PER_JOB: usize = 50;

/// A like, retweet or follow notifies even if it has been undone, so that the outcome does not depend on how
/// long its job waited.
pub async fn notify_concerned(store: &Store, Event { actor, action, .. }: Event) -> Result<()> {
    match action {
        Action::Follow(followee) => deliver(anyone(store), actor, None, &[(followee, Kind::Follow)]).await,
        Action::AskToFollow(followee) => {
            deliver(anyone(store), actor, None, &[(followee, Kind::FollowRequest)]).await
        }
        Action::Approve(follower) => {
            deliver(anyone(store), actor, None, &[(follower, Kind::FollowAccepted)]).await
        }
        Action::Like(id) => {
            let mut reader = anyone(store);
            reader.load(vec![Fact::Tweet(id)]).await?;
            let author = reader.facts.tweet(id).map(|liked| (liked.author, Kind::Like));
            deliver(reader, actor, Some(id), author.as_slice()).await
        }
        Action::Tweet(id) => match tweets::get(store, id).await? {
            Some(Tweet { retweet_of: Some(original), .. }) => {
                deliver(anyone(store), actor, Some(original.id), &[(original.author, Kind::Retweet)]).await
            }
            Some(tweet) if !tweet.deleted => announce(store, &tweet).await,
            _ => Ok(()),
        },
        Action::Edit(_)
        | Action::Delete(_)
        | Action::Unlike(_)
        | Action::Unfollow(_)
        | Action::Report(..) => Ok(()),
    }
}

/// An inbox takes the same news once, however often edits remove a mention and add it.
pub async fn notify_mentioned(store: &Store, tweet: TweetId, accounts: &[UserId]) -> Result<()> {
    let Some(tweet) = tweets::get(store, tweet).await? else { return Ok(()) };
    let mut named = named_by(&tweet);
    named.retain(|(account, kind)| *kind == Kind::Mention && accounts.contains(account));
    deliver(knowing(store, &tweet), tweet.author, Some(tweet.id), &named).await
}

/// A copy in memory may be from before an edit.
fn knowing(store: &Store, tweet: &Tweet) -> Reader {
    let mut reader = anyone(store);
    reader.facts.tweets.insert(tweet.id, Some(tweet.clone()));
    reader
}

pub async fn notify_fans(store: &Store, tweet: TweetRef, fans: &[Fan]) -> Result<()> {
    let fans = fans::still_following(store, tweet.author, fans).await?;
    let recipients: Vec<_> = fans.into_iter().map(|fan| (fan, Kind::Tweet)).collect();
    deliver(anyone(store), tweet.author, Some(tweet.id), &recipients).await
}

async fn announce(store: &Store, tweet: &Tweet) -> Result<()> {
    let named = &named_by(tweet);
    deliver(knowing(store, tweet), tweet.author, Some(tweet.id), named).await?;
    if !tweet.reaches_followers() {
        return Ok(());
    }
    // Every chunk is queued from here, so that no job queues another of its kind, and every chain ends.
    fans::for_each_page(store, tweet.author, |mut fans| async move {
        fans.retain(|fan| named.iter().all(|(account, _)| *account != fan.account));
        let job = |fans: &[Fan]| Job::NotifyFans { tweet: tweet.reference(), fans: fans.to_vec() };
        let jobs: Vec<_> = fans.chunks(FANS_PER_JOB).map(job).collect();
        queues::send(store, &jobs).await
    })
    .await
}

/// Each account once, under the closest of its ties to the tweet.
fn named_by(tweet: &Tweet) -> Vec<(UserId, Kind)> {
    let answered = tweet.reply_to.map(|parent| (parent.author, Kind::Reply));
    let quoted = tweet.quote_of.map(|quoted| (quoted.author, Kind::Quote));
    let mentioned = tweet.mentioned().map(|account| (account, Kind::Mention));
    answered.into_iter().chain(quoted).chain(mentioned).unique_by(|(account, _)| *account).collect()
}
