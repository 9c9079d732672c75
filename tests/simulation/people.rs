//! The accounts, as clients that send a request again until it is answered.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use flockline_testing::{Response, TestApp, User};
use futures::{StreamExt, stream};
use reqwest::Method;
use serde_json::{Value, json};

use crate::world::{Account, Change, Link, Listing, Notice, Number, Post, Relation};

const MOST_TRIES: usize = 100;

pub type Id = u64;

pub struct People {
    pub users: Vec<User>,
    ids: RefCell<BTreeMap<Number, Id>>,
}

/// All the pages of a listing.
#[derive(Default)]
pub struct Pages {
    pub items: Vec<Value>,
    pub first_meta: Value,
}

pub fn id_in(item: &Value) -> Id {
    item["id"].as_str().unwrap().parse().unwrap()
}

impl People {
    pub async fn sign_up(app: &TestApp, count: usize) -> Self {
        let users = stream::iter(0..count).map(async |account| app.account(&format!("user{account}")).await);
        Self { users: users.buffered(8).collect().await, ids: RefCell::default() }
    }

    pub fn id(&self, tweet: Number) -> Id {
        self.ids.borrow()[&tweet]
    }

    pub fn number(&self, id: Id) -> Result<Number> {
        let known = self.ids.borrow().iter().find(|(_, known)| **known == id).map(|(number, _)| *number);
        known.with_context(|| format!("tweet {id} is one that nobody was told of"))
    }

    async fn send(
        &self,
        account: Account,
        method: Method,
        path: &str,
        body: Value,
        key: &str,
    ) -> Result<Response> {
        for _ in 0..MOST_TRIES {
            let request = self.users[account].request(method.clone(), path).header("idempotency-key", key);
            let response = Response::to(if body.is_null() { request } else { request.json(&body) }).await;
            if response.status < 500 {
                return Ok(response);
            }
        }
        bail!("{method} {path} keeps failing")
    }

    pub async fn get(&self, account: Account, path: &str) -> Result<Value> {
        let Response { status, json, .. } = self.send(account, Method::GET, path, Value::Null, "-").await?;
        ensure!(status == 200, "GET {path} answers {status} {json}");
        Ok(json)
    }

    /// `key` is the same for every copy of the request.
    pub async fn write(
        &self,
        change: Change,
        allowed: bool,
        creates: Option<Number>,
        key: &str,
    ) -> Result<()> {
        let (account, path, body) = self.request_for(change);
        let method = if body.is_null() { Method::DELETE } else { Method::POST };
        let Response { status, json, .. } = self.send(account, method, &path, body, key).await?;
        ensure!(
            if allowed { status < 300 } else { matches!(status, 403 | 404) },
            "{change:?} answers {status} {json}"
        );
        if let Some(number) = creates {
            let id = id_in(&json["data"]);
            let first = *self.ids.borrow_mut().entry(number).or_insert(id);
            ensure!(id == first, "{change:?} made two tweets");
            // Only the tweet's existence counts here: a stale block may still hide a retweet.
            let found = self.get(account, &format!("/2/tweets/{id}")).await?;
            let is_retweet = matches!(change, Change::Publish(post) if post.linked(Link::Retweet).is_some());
            let is_hidden = is_retweet && !found.to_string().contains("resource-not-found");
            ensure!(
                found["data"].is_object() || is_hidden,
                "tweet {number} cannot be looked up at once: {found}"
            );
        }
        Ok(())
    }

    /// The body is null for a `DELETE`.
    fn request_for(&self, change: Change) -> (Account, String, Value) {
        let own = |account: Account, list: &str| format!("/2/users/{}/{list}", self.users[account].id);
        let add = |account, list, body| (account, own(account, list), body);
        let remove = |account, list, id: &dyn ToString| {
            (account, own(account, list) + "/" + &id.to_string(), Value::Null)
        };
        let id = |tweet| self.id(tweet).to_string();
        let list = |relation| match relation {
            Relation::Following => "following",
            Relation::Muting => "muting",
            Relation::Blocking => "blocking",
        };
        match change {
            Change::Publish(Post { author, link: Some((Link::Retweet, tweet)), .. }) => {
                add(author, "retweets", json!({"tweet_id": id(tweet)}))
            }
            Change::Publish(Post { author, link, word, mention }) => {
                let mention = mention.map(|account| format!(" @user{account}")).unwrap_or_default();
                let mut body = json!({"text": format!("word{word}{mention}")});
                match link {
                    Some((Link::Reply, parent)) => {
                        body["reply"] = json!({"in_reply_to_tweet_id": id(parent)})
                    }
                    Some((_, quoted)) => body["quote_tweet_id"] = id(quoted).into(),
                    None => {}
                }
                (author, "/2/tweets".into(), body)
            }
            Change::Delete(account, tweet) => (account, format!("/2/tweets/{}", id(tweet)), Value::Null),
            Change::Unretweet(account, tweet) => remove(account, "retweets", &id(tweet)),
            Change::Like(account, tweet) => add(account, "likes", json!({"tweet_id": id(tweet)})),
            Change::Unlike(account, tweet) => remove(account, "likes", &id(tweet)),
            Change::Begin(one, relation, other) => {
                add(one, list(relation), json!({"target_user_id": self.users[other].id}))
            }
            Change::End(one, relation, other) => remove(one, list(relation), &self.users[other].id),
        }
    }

    pub async fn read(&self, viewer: Account, listing: Listing, page_size: usize) -> Result<Pages> {
        let path = match listing {
            Listing::Home => format!("{}?", self.users[viewer].home_path()),
            Listing::Mentions => format!("/2/users/{}/mentions?", self.users[viewer].id),
            Listing::TweetsOf(author) => {
                format!("/2/users/{}/tweets?tweet.fields=public_metrics&", self.users[author].id)
            }
            Listing::Word(word) => format!("/2/tweets/search/all?query=word{word}&"),
            Listing::From(author) => format!("/2/tweets/search/all?query=from:user{author}&"),
        };
        self.pages(viewer, &format!("{path}max_results={page_size}")).await
    }

    pub async fn inbox(&self, to: Account) -> Result<Vec<Notice>> {
        let pages =
            self.pages(to, &format!("/2/users/{}/notifications?max_results=100", self.users[to].id)).await?;
        let notice = |entry: &Value| {
            let actor = self
                .users
                .iter()
                .position(|user| entry["actor_id"] == user.id)
                .context("an unknown actor")?;
            let tweet = entry["tweet_id"].as_str().map(|id| self.number(id.parse()?)).transpose()?;
            Ok(Notice { to, kind: entry["kind"].as_str().unwrap().into(), actor, tweet })
        };
        pages.items.iter().map(notice).collect()
    }

    async fn pages(&self, viewer: Account, path: &str) -> Result<Pages> {
        let mut page = self.get(viewer, path).await?;
        let mut pages = Pages { items: Vec::new(), first_meta: page["meta"].clone() };
        loop {
            pages.items.extend(page["data"].as_array().into_iter().flatten().cloned());
            let Some(token) = page["meta"]["next_token"].as_str() else { return Ok(pages) };
            page = self.get(viewer, &format!("{path}&pagination_token={token}")).await?;
        }
    }
}
