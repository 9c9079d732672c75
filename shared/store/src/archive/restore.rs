use flockline_model::Origin::Imported;
use flockline_model::{Job, Standing, Tweet, TweetId};
use flockline_text::Hashtag;

use super::Record;
use super::subscriptions::{restore_list, restore_membership};
use crate::dynamo::{Item, Key, Write, text};
use crate::graph::NewFollow;
use crate::notifications::fans;
use crate::{
    Result, Store, accounts, communities, graph, hashtags, likes, moderation, mutes, notifications, personal,
    queues, rankings, requests, tweets, user_lists, votes,
};

/// Why a record was not restored.
#[derive(Debug, thiserror::Error)]
pub enum Skipped {
    #[error("its {0} belongs to something else here")]
    Taken(&'static str),
    #[error("the {0} that it refers to is not here")]
    Dangling(&'static str),
    #[error("one of its accounts blocks the other here")]
    Blocked,
    #[error("there is no room for another of its kind here")]
    Full,
    #[error("some of the bytes of this upload are missing or damaged")]
    Damaged,
    #[error("this stack has uploads off. Turn them on with Uploads")]
    NoBucket,
}

impl From<accounts::Taken> for Skipped {
    fn from(taken: accounts::Taken) -> Self {
        Self::Taken(match taken {
            accounts::Taken::Subject => "subject",
            accounts::Taken::Username => "username",
            accounts::Taken::Id => "id",
        })
    }
}

impl From<tweets::Taken> for Skipped {
    fn from(taken: tweets::Taken) -> Self {
        Self::Taken(match taken {
            tweets::Taken::Claim => "original",
            tweets::Taken::Id => "id",
        })
    }
}

/// Leaves alone what is there already. Accounts and communities must come first, then tweets and lists, then the rest.
/// Uploads and their pieces are for a [`Reassembly`](super::Reassembly).
pub async fn restore(store: &Store, record: &Record) -> Result<Result<(), Skipped>> {
    let people = match *record {
        Record::Account(ref account) => {
            return Ok(accounts::restore(store, account).await?.map_err(Skipped::from));
        }
        Record::Upload { .. } | Record::Piece(_) => return Ok(Err(Skipped::Damaged)),
        Record::Community(_) | Record::Ranking(_) => Vec::new(),
        Record::List(ref list) => vec![list.owner],
        Record::Tweet(ref tweet) => vec![tweet.author],
        Record::Edge { from, to, .. } if from == to => return Ok(Err(Skipped::Dangling("other account"))),
        Record::Edge { from, to, .. } => vec![from, to],
        Record::Notifying { author, fan } => vec![author, fan.account],
        Record::Like { account, .. }
        | Record::Vote { account, .. }
        | Record::Membership { account, .. }
        | Record::FollowedHashtag { account, .. }
        | Record::Listed { account, .. }
        | Record::FollowedList { account, .. }
        | Record::MutedWords { account, .. }
        | Record::MutedConversation { account, .. }
        | Record::Row { account, .. } => vec![account],
        Record::Moderation { ref item } => Vec::from_iter(moderation::reported_in(&item.clone().into())),
    };
    let mut present = accounts::get_all(store, people.clone()).await?;
    present.retain(|it| it.standing != Standing::Erased);
    if present.len() < people.len() {
        return Ok(Err(Skipped::Dangling("account")));
    }
    match *record {
        Record::Account(_) | Record::Upload { .. } | Record::Piece(_) => {}
        Record::Vote { account, tweet, position } => {
            let has_option = |it: &Tweet| {
                it.poll.as_ref().is_some_and(|poll| (1..=poll.options.len()).contains(&position.into()))
            };
            let Some(tweet) = tweets::get(store, tweet).await?.filter(has_option) else {
                return Ok(Err(Skipped::Dangling("poll")));
            };
            votes::cast(store, account, &tweet, position).await?;
        }
        Record::Ranking(ref ranking) => rankings::restore(store, ranking).await?,
        Record::Tweet(Tweet { community: Some(id), .. }) if communities::get(store, id).await?.is_none() => {
            return Ok(Err(Skipped::Dangling("community")));
        }
        Record::Tweet(ref tweet) => return Ok(tweets::restore(store, tweet).await?.map_err(Skipped::from)),
        Record::Edge { from, to, following, muting, blocking, requested, without_retweets } => {
            if let Some(since) = blocking {
                graph::block(store, from, to, since).await?;
            }
            if let Some(since) = muting {
                graph::mute(store, from, to, since).await?;
            }
            let Some(since) = following.or(requested) else { return Ok(Ok(())) };
            let follow = NewFollow { since, without_retweets, ..NewFollow::by_id(store, from, to, Imported) };
            match present.iter().find(|it| it.id == to && it.profile.protected && following.is_none()) {
                Some(locked) => _ = requests::add(store, follow, locked).await?,
                None => return Ok(graph::begin(store, follow).await?.map_err(|_| Skipped::Blocked)),
            }
        }
        Record::Community(ref community) => {
            if communities::create(store, community, None).await?.is_err()
                && communities::get(store, community.id).await?.is_none()
            {
                return Ok(Err(Skipped::Taken("id or external id")));
            }
        }
        Record::Membership { account, community, membership, since } => {
            return restore_membership(store, (community, account), membership, since).await;
        }
        Record::FollowedHashtag { account, ref tag, since } => {
            let Some(tag) = Hashtag::parse(tag) else { return Ok(Err(Skipped::Dangling("hashtag"))) };
            return Ok(hashtags::follow(store, account, &tag, since).await?.map_err(|_| Skipped::Full));
        }
        Record::List(ref list) => return restore_list(store, list).await,
        Record::Listed { list, account, since } => {
            let Some(list) = user_lists::get(store, list).await? else {
                return Ok(Err(Skipped::Dangling("list")));
            };
            return Ok(user_lists::members::add(store, (list.owner, list.id), account, since)
                .await?
                .map_err(|_| Skipped::Full));
        }
        Record::FollowedList { list, .. } if user_lists::get(store, list).await?.is_none() => {
            return Ok(Err(Skipped::Dangling("list")));
        }
        Record::FollowedList { account, list } => user_lists::following::follow(store, account, list).await?,
        Record::MutedWords { account, ref words } => {
            let old = mutes::words::list(store, account).await?;
            if old.words.is_empty() {
                mutes::words::replace(store, account, &old, words.clone()).await?.ok();
            }
        }
        Record::MutedConversation { account, root } => {
            mutes::conversations::add(store, account, root).await?
        }
        Record::Moderation { ref item } => {
            let item: Item = item.clone().into();
            let Some(key) = moderation::key_of(&item) else { return Ok(Err(Skipped::Taken("key"))) };
            Write::insert(key, item).apply(store).await?;
        }
        Record::Like { tweet, .. } if tweets::get(store, tweet).await?.is_none() => {
            return Ok(Err(Skipped::Dangling("tweet")));
        }
        Record::Like { account, tweet, at } => {
            likes::like_at(store, account, (tweet, false), at, Imported).await?
        }
        Record::Notifying { author, fan } => fans::add(store, author, fan).await?,
        Record::Row { account, ref item } => {
            let item: Item = item.clone().into();
            let partition = text(&item, "pk")?;
            let Some((table, _)) =
                personal::partitions(account).into_iter().find(|(_, own)| own == partition)
            else {
                return Ok(Err(Skipped::Taken("key")));
            };
            let key = Key::of(table, &item)?;
            if notifications::may_restore(store, account, &key).await? {
                Write::insert(key, item).apply(store).await?;
            }
        }
    }
    Ok(Ok(()))
}

/// Has restored tweets counted, indexed and delivered. It must wait until all are in, or a reply could be
/// counted before its parent is there.
pub async fn announce(store: &Store, tweets: &[TweetId]) -> Result<()> {
    queues::send(store, &tweets.iter().map(|tweet| Job::TweetChanged { tweet: *tweet }).collect::<Vec<_>>())
        .await
}
