//! What a download holds, in the words of `account.json`.

use std::collections::BTreeMap;

use anyhow::Result;
use flockline_engine::read::{Expansions, Reader};
use flockline_model::visibility::Viewer;
use flockline_model::{
    Account, AccountCounts, MediaKind, Stamp, Tweet, TweetCounts, TweetId, UploadId, UserId, Window,
};
use flockline_store::Consistency::Strong;
use flockline_store::graph::{self, Listing};
use flockline_store::{Store, authored, likes, tweets, uploads};
use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

const AT_ONCE: usize = 500;

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Download {
    pub username: String,
    pub name: String,
    pub description: String,
    pub picture: Option<String>,
    custom: Option<Box<RawValue>>,
    created_at: Timestamp,
    pub counts: AccountCounts,
    /// All of these are newest first.
    pub posts: Vec<Post>,
    pub likes: Vec<Liked>,
    pub following: Vec<String>,
    pub followers: Vec<String>,
    /// Where each upload is in the zip.
    #[serde(skip)]
    pub files: BTreeMap<UploadId, String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Post {
    pub id: TweetId,
    pub created_at: Timestamp,
    pub text: String,
    pub in_reply_to: Option<TweetId>,
    pub quote_of: Option<TweetId>,
    pub retweet_of: Option<TweetId>,
    category: Option<String>,
    custom: Option<Box<RawValue>>,
    pub media: Vec<Item>,
    /// Each option, with its votes.
    pub poll: Option<Vec<(String, u64)>>,
    pub counts: TweetCounts,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Item {
    pub kind: MediaKind,
    /// An upload's place in the zip, or else where the app hosts it.
    pub file: Option<String>,
    pub url: Option<String>,
    pub alt_text: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Liked {
    pub id: TweetId,
    pub liked_at: Timestamp,
    /// These two are absent if the owner may no longer see it.
    pub author: Option<String>,
    pub text: Option<String>,
}

impl Download {
    pub async fn of(store: &Store, account: &Account) -> Result<Self> {
        let (id, profile) = (account.id, account.profile.clone());
        let mut own = Vec::new();
        let mut entries = authored::merged(store, &[id], Window::ALL, AT_ONCE, Strong);
        while entries.rest().is_some() {
            own.extend(
                tweets::get_all(
                    store,
                    entries.take(AT_ONCE, |_| true).await?.iter().map(|entry| entry.id).collect(),
                )
                .await?,
            );
        }
        let mut files = BTreeMap::new();
        for upload in own
            .iter()
            .flat_map(|tweet| &tweet.media)
            .filter_map(|item| Some(item.upload.as_ref()?.id))
            .chain(profile.picture)
        {
            let content_type = uploads::get(store, id, upload).await?.and_then(|it| it.content_type);
            files.extend(
                content_type
                    .and_then(|it| Some((upload, format!("media/{upload}.{}", it.rsplit('/').next()?)))),
            );
        }
        let own = own.into_iter().filter(|tweet| !tweet.deleted).sorted_by_key(|tweet| tweet.id).rev();
        Ok(Self {
            picture: profile.picture.and_then(|upload| files.get(&upload).cloned()),
            username: profile.username,
            name: profile.name,
            description: profile.description,
            custom: RawValue::from_string(profile.custom).ok(),
            created_at: id.time(),
            counts: account.counts,
            posts: own.map(|tweet| Post::of(tweet, &files)).collect(),
            likes: liked_by(store, id).await?,
            following: usernames(store, id, Listing::Following).await?,
            followers: usernames(store, id, Listing::Followers).await?,
            files,
        })
    }
}

impl Post {
    fn of(tweet: Tweet, files: &BTreeMap<UploadId, String>) -> Self {
        let media = tweet.media.into_iter().map(|item| Item {
            kind: item.kind,
            file: item.upload.and_then(|upload| files.get(&upload.id).cloned()),
            url: Some(item.url).filter(|url| !url.is_empty()),
            alt_text: item.alt_text,
        });
        Self {
            id: tweet.id,
            created_at: tweet.id.time(),
            text: tweet.text,
            in_reply_to: tweet.reply_to.map(|it| it.id),
            quote_of: tweet.quote_of.map(|it| it.id),
            retweet_of: tweet.retweet_of.map(|it| it.id),
            category: Some(tweet.category).filter(|it| !it.is_empty()),
            custom: tweet.custom.and_then(|json| RawValue::from_string(json).ok()),
            media: media.collect(),
            poll: tweet.poll.map(|poll| poll.options.into_iter().zip(tweet.votes.by_option()).collect()),
            counts: tweet.counts,
        }
    }
}

fn reader_for(store: &Store, owner: UserId) -> Reader {
    Reader::new(store, &Viewer { id: Some(owner), country: store.settings.default_country.clone() })
}

async fn liked_by(store: &Store, owner: UserId) -> Result<Vec<Liked>> {
    let mut all = Vec::new();
    for likes in likes::by_account(store, owner, Stamp::MAX, usize::MAX).await?.chunks(AT_ONCE) {
        let (reader, ids) = (&mut reader_for(store, owner), likes.iter().map(|(_, id)| *id).collect_vec());
        let visible = reader.look_up_tweets(&ids, Expansions::default()).await?.items;
        all.extend(likes.iter().map(|(at, id)| {
            let tweet = visible.iter().map(|shown| &shown.tweet).find(|tweet| tweet.id == *id);
            let author = tweet
                .and_then(|tweet| reader.facts.account(tweet.author))
                .map(|it| it.profile.username.clone());
            Liked { id: *id, liked_at: at.time(), author, text: tweet.map(|tweet| tweet.text.clone()) }
        }));
    }
    Ok(all)
}

async fn usernames(store: &Store, owner: UserId, listing: Listing) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for rows in graph::list(store, owner, listing, Stamp::MAX, usize::MAX).await?.chunks(AT_ONCE) {
        let listed = reader_for(store, owner)
            .list_accounts(&rows.iter().map(|(_, id)| *id).collect_vec(), Expansions::default())
            .await?;
        names.extend(listed.items.into_iter().map(|shown| shown.account.profile.username));
    }
    Ok(names)
}
