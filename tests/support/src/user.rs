//! What an account does, in the words of a bug report.

use std::ops::Deref;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{Client, Response};

#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Tweet {
    pub id: String,
    pub text: String,
}

/// The tweets of one answer.
pub fn tweets_in(page: &Value) -> Vec<Tweet> {
    Option::deserialize(&page["data"]).unwrap().unwrap_or_default()
}

/// A client that has an account. Its methods panic unless the API says yes.
#[derive(Clone)]
pub struct User {
    pub id: String,
    client: Client,
}

impl User {
    /// Creates the token's account, or finds the one that it has.
    pub async fn sign_up(client: Client, username: &str) -> Self {
        let account = client.post_json("/2/users", json!({"username": username})).await.success();
        Self { id: account["data"]["id"].as_str().unwrap().to_owned(), client }
    }

    pub async fn post(&self, text: &str) -> Tweet {
        self.publish(json!({"text": text})).await
    }

    pub async fn reply(&self, parent: &Tweet, text: &str) -> Tweet {
        self.publish(json!({"text": text, "reply": {"in_reply_to_tweet_id": parent.id}})).await
    }

    pub async fn quote(&self, quoted: &Tweet, text: &str) -> Tweet {
        self.publish(json!({"text": text, "quote_tweet_id": quoted.id})).await
    }

    pub async fn publish(&self, body: Value) -> Tweet {
        Tweet::deserialize(&self.post_json("/2/tweets", body).await.success()["data"]).unwrap()
    }

    /// Gives the retweet itself, as a timeline would show it.
    pub async fn retweet(&self, original: &Tweet) -> Tweet {
        let created = self.add("retweets", json!({"tweet_id": original.id})).await.success();
        let path = format!("/2/tweets/{}", created["data"]["id"].as_str().unwrap());
        Tweet::deserialize(&self.get(&path).await.success()["data"]).unwrap()
    }

    pub async fn like(&self, tweet: &Tweet) {
        self.add("likes", json!({"tweet_id": tweet.id})).await.success();
    }

    pub async fn bookmark(&self, tweet: &Tweet) {
        self.add("bookmarks", json!({"tweet_id": tweet.id})).await.success();
    }

    pub async fn edit(&self, tweet: &Tweet, text: &str) -> Tweet {
        Tweet::deserialize(&self.try_edit(tweet, json!({"text": text})).await.success()["data"]).unwrap()
    }

    pub async fn edit_profile(&self, changes: Value) -> Response {
        self.send_json(Method::PATCH, "/2/users/me", changes).await
    }

    pub async fn mute(&self, other: &Self) {
        self.add("muting", json!({"target_user_id": other.id})).await.success();
    }

    pub async fn block(&self, other: &Self) {
        self.add("blocking", json!({"target_user_id": other.id})).await.success();
    }

    /// Asks to add to one of the account's own lists, such as `likes`. It may be refused.
    pub async fn add(&self, list: &str, body: Value) -> Response {
        self.post_json(&format!("/2/users/{}/{list}", self.id), body).await
    }

    /// Takes a tweet or an account off such a list.
    pub async fn undo(&self, list: &str, id: &str) {
        self.delete(&format!("/2/users/{}/{list}/{id}", self.id)).await.success();
    }

    pub fn in_country(&self, country: &str) -> Self {
        Self { id: self.id.clone(), client: self.with_header("x-viewer-country", country) }
    }

    /// Posts `count` tweets in turn, and gives them newest first, as a timeline would.
    pub async fn post_many(&self, count: usize) -> Vec<Tweet> {
        let mut tweets = Vec::new();
        for number in 0..count {
            tweets.push(self.post(&format!("tweet {number}")).await);
        }
        tweets.reverse();
        tweets
    }

    pub async fn delete_tweet(&self, tweet: &Tweet) {
        self.delete(&format!("/2/tweets/{}", tweet.id)).await.success();
    }

    pub async fn follow(&self, other: &Self) {
        self.add("following", json!({"target_user_id": other.id})).await.success();
    }

    pub async fn follow_all(&self, others: &[&Self]) {
        for other in others {
            self.follow(other).await;
        }
    }

    pub async fn unfollow(&self, other: &Self) {
        self.undo("following", &other.id).await;
    }

    pub fn home_path(&self) -> String {
        format!("/2/users/{}/timelines/reverse_chronological", self.id)
    }

    /// The whole home timeline, newest first.
    pub async fn home(&self) -> Vec<Tweet> {
        self.home_by(100).await
    }

    /// The same, in pages of `size`.
    pub async fn home_by(&self, size: usize) -> Vec<Tweet> {
        self.list(&self.home_path(), &[("max_results", &size.to_string())]).await
    }

    /// What has been delivered since `last`, an answer from home, which the poll's own answer then replaces.
    pub async fn poll(&self, last: &mut Value) -> Vec<Tweet> {
        *last = self.home_page(&format!("sync_token={}", last["meta"]["sync_token"].as_str().unwrap())).await;
        tweets_in(last)
    }

    pub async fn mentions(&self) -> Vec<Tweet> {
        self.list(&format!("/2/users/{}/mentions", self.id), &[]).await
    }

    /// The ids in a listing of tweets or accounts, read one to a page.
    pub async fn ids(&self, path: &str) -> Vec<String> {
        let items: Vec<Value> = self.list(path, &[("max_results", "1")]).await;
        items.iter().map(|item| item["id"].as_str().unwrap().to_owned()).collect()
    }

    /// One answer from home, to a query string such as `max_results=2`.
    pub async fn home_page(&self, query: &str) -> Value {
        self.get(&format!("{}?{query}", self.home_path())).await.success()
    }

    /// The account's own timeline, newest first.
    pub async fn tweets(&self) -> Vec<Tweet> {
        self.list(&format!("/2/users/{}/tweets", self.id), &[("max_results", "100")]).await
    }

    /// Every match, newest first.
    pub async fn search(&self, query: &str) -> Vec<Tweet> {
        self.list("/2/tweets/search/recent", &[("query", query), ("max_results", "100")]).await
    }
}

impl Client {
    pub async fn try_edit(&self, tweet: &Tweet, changes: Value) -> Response {
        self.send_json(Method::PATCH, &format!("/2/tweets/{}", tweet.id), changes).await
    }

    /// One field of a tweet, as this client is shown it.
    pub async fn field(&self, tweet: &Tweet, name: &str) -> Value {
        self.get(&format!("/2/tweets/{}?tweet.fields={name}", tweet.id)).await.success()["data"][name].take()
    }
}

impl Deref for User {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
