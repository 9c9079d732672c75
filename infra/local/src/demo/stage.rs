//! Acts the script out, through the API wherever a service can.

use std::collections::HashMap;

use anyhow::{Context, Result};
use flockline_model::{CommunityId, ListId, Profile, TweetId, UserId};
use flockline_ops::client::{Client, Request};
use flockline_store::{Store, accounts, celebrities, communities, tweets};
use futures::future::try_join_all;
use jiff::SignedDuration;
use reqwest::Url;
use serde_json::{Value, json};

use super::script::{Group, Member, Photo, Scene};

pub struct Stage {
    client: Client,
    store: Store,
    /// By username.
    accounts: HashMap<String, UserId>,
    /// By the key of their scene.
    tweets: HashMap<String, TweetId>,
}

impl Stage {
    /// Gives every member an account.
    pub async fn gather(url: Url, store: Store, members: &[Member]) -> Result<Self> {
        let client = Client::connect(url, None).await?;
        let mut accounts = HashMap::new();
        for member @ Member { username, .. } in members {
            let answer = client.send(Request::post(&["2", "users"], member)?.acting_as(username)).await;
            let id = answer.with_context(|| format!("the demo cannot create @{username}"))?.id()?;
            accounts.insert(username.clone(), id);
        }
        Ok(Self { client, store, accounts, tweets: HashMap::new() })
    }

    pub async fn introduce(&self, member: &Member) -> Result<()> {
        let follows = member.follows.iter().map(|other| async {
            self.add(&member.username, "following", json!({"target_user_id": self.account(other)?})).await
        });
        try_join_all(follows).await?;
        for tag in &member.hashtags {
            self.add(&member.username, "followed_hashtags", json!({"tag": tag})).await?;
        }
        // A dozen followers are far below any threshold that a stack would have.
        if member.celebrity
            && let Some(account) = accounts::get(&self.store, self.account(&member.username)?).await?
        {
            celebrities::promote(&self.store, &account).await?;
        }
        Ok(())
    }

    pub async fn compile(&self, list: &Group) -> Result<()> {
        let id: ListId =
            self.client.send(Request::post(&["2", "lists"], list)?.acting_as(&list.by)).await?.id()?;
        self.add(&list.by, "pinned_lists", json!({"list_id": id})).await?;
        self.enrol(&["2", "lists", &id.to_string(), "members"], list).await
    }

    pub async fn found(&self, community: &Group) -> Result<()> {
        let request = Request::post(&["2", "communities"], community)?.acting_as(&community.by);
        let id: CommunityId = self.client.send(request).await?.id()?;
        self.enrol(&["2", "communities", &id.to_string(), "members"], community).await
    }

    async fn enrol(&self, path: &[&str], group: &Group) -> Result<()> {
        for member in &group.members {
            self.client
                .send(Request::post(path, &json!({"user_id": self.account(member)?}))?.acting_as(&group.by))
                .await?;
        }
        Ok(())
    }

    pub async fn protect(&self, Member { username, protected_from, .. }: &Member) -> Result<()> {
        let Some(requesters) = protected_from else { return Ok(()) };
        let lock = Request::patch(&["2", "users", "me"], &json!({"protected": true}))?;
        self.client.send(lock.acting_as(username)).await?;
        for requester in requesters {
            self.add(requester, "following", json!({"target_user_id": self.account(username)?})).await?;
        }
        Ok(())
    }

    /// Whether an earlier run has posted the scene's tweet, and it is still there.
    pub async fn recalls(&mut self, scene: &Scene) -> Result<bool> {
        let found = self.client.find_tweet(&scene.by, self.account(&scene.by)?, &external_id(scene)).await?;
        self.tweets.extend(found.map(|id| (scene.key.clone(), id)));
        Ok(found.is_some())
    }

    pub async fn play(&mut self, scene: &Scene) -> Result<()> {
        let mut body = self.body(scene)?;
        if let Some(Photo { file, alt_text }) = scene.photo.as_ref().filter(|_| self.store.bucket.is_some()) {
            body["media"] = json!({"media_ids": [self.client.upload(&scene.by, file.bytes(), Some(alt_text), false).await?]});
        }
        if let Some(name) = &scene.community {
            body["community_id"] = json!(
                communities::by_external_id(&self.store, name)
                    .await?
                    .context("its community is not there")?
            );
        }
        let request = Request::post(&["2", "tweets"], &body)?.acting_as(&scene.by);
        let id: TweetId = self.client.send(request).await?.id()?;
        self.tweets.insert(scene.key.clone(), id);
        if let Some(text) = &scene.corrected {
            let edit = json!({"text": text, "edit_options": {"previous_post_id": id}});
            self.client.send(Request::post(&["2", "tweets"], &edit)?.acting_as(&scene.by)).await?;
        }
        if scene.pinned
            && let Some(author) = accounts::get(&self.store, self.account(&scene.by)?).await?
        {
            let profile = Profile { pinned: Some(id), ..author.profile.clone() };
            // Someone who has just edited this profile keeps their edit.
            accounts::edit(&self.store, &author, &profile).await?.ok();
        }
        if !scene.withheld_in.is_empty() {
            tweets::withhold(&self.store, id, &scene.withheld_in).await?;
        }
        for (position, (_, voters)) in (1..).zip(&scene.poll) {
            for voter in voters {
                let path = ["2", "tweets", &id.to_string(), "votes"];
                self.client
                    .send(Request::post(&path, &json!({"position": position}))?.acting_as(voter))
                    .await?;
            }
        }
        for reporter in &scene.reported_by {
            let report = Request::post(&["2", "reports"], &json!({"tweet_id": id, "category": "spam"}))?;
            self.client.send(report.acting_as(reporter)).await?;
        }
        let likes = scene.liked_by.iter().map(|fan| (fan, "likes"));
        let reactions = likes.chain(scene.retweeted_by.iter().map(|fan| (fan, "retweets")));
        let reactions: Vec<_> =
            reactions.map(|(fan, list)| self.add(fan, list, json!({"tweet_id": id}))).collect();
        try_join_all(reactions).await.map(drop)
    }

    fn body(&self, scene: &Scene) -> Result<Value> {
        let tweet = |key: &String| self.tweets.get(key).with_context(|| format!("`{key}` is not there"));
        let options = Vec::from_iter(scene.poll.iter().map(|(label, _)| label));
        let past = |minutes| json!({"created_at": self.store.now() - SignedDuration::from_mins(minutes), "lang": scene.lang});
        let parent = scene.reply_to.as_ref().map(tweet).transpose()?;
        Ok(json!({
            "text": scene.text,
            "category": scene.category,
            "external_id": external_id(scene),
            "poll": (!options.is_empty()).then(|| json!({"options": options, "duration_minutes": 24 * 60})),
            "reply": parent.map(|id| json!({"in_reply_to_tweet_id": id})),
            "quote_tweet_id": scene.quotes.as_ref().map(tweet).transpose()?,
            "import": scene.minutes_ago.map(past),
        }))
    }

    /// Adds to one of a member's own lists, such as `likes`.
    async fn add(&self, username: &str, list: &str, body: Value) -> Result<()> {
        let path = ["2", "users", &self.account(username)?.to_string(), list];
        self.client.send(Request::post(&path, &body)?.acting_as(username)).await?;
        Ok(())
    }

    fn account(&self, username: &str) -> Result<UserId> {
        self.accounts.get(username).copied().with_context(|| format!("the demo has no @{username}"))
    }
}

fn external_id(scene: &Scene) -> String {
    format!("demo-{}", scene.key)
}
