//! Those who call the API.

use std::ops::Deref;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Sends requests to one server, each with the same headers.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    headers: HeaderMap,
}

impl Client {
    pub fn new(url: &str) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { http, url: url.to_owned(), headers: HeaderMap::new() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        let value = HeaderValue::from_bytes(value.as_bytes()).unwrap();
        client.headers.insert(name.parse::<HeaderName>().unwrap(), value);
        client
    }

    pub async fn get(&self, path: &str) -> Response {
        Response::to(self.request(Method::GET, path)).await
    }

    pub async fn post_json(&self, path: &str, body: Value) -> Response {
        self.send_json(Method::POST, path, body).await
    }

    pub async fn delete(&self, path: &str) -> Response {
        Response::to(self.request(Method::DELETE, path)).await
    }

    /// For anything else. Send it with [`Response::to`].
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).headers(self.headers.clone())
    }

    pub async fn send_json(&self, method: Method, path: &str, body: Value) -> Response {
        Response::to(self.request(method, path).json(&body)).await
    }

    /// Everything that a listing gives, page after page.
    pub async fn list<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Vec<T> {
        let mut items = Vec::new();
        let mut token = None;
        loop {
            let request = self.request(Method::GET, path).query(query).query(&[("pagination_token", token)]);
            let page = Response::to(request).await.success();
            items.extend(Option::<Vec<T>>::deserialize(&page["data"]).unwrap().into_iter().flatten());
            token = page["meta"]["next_token"].as_str().map(str::to_owned);
            if token.is_none() {
                return items;
            }
        }
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub json: Value,
}

impl Response {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await.unwrap();
        let json = serde_json::from_str(&text).unwrap_or_else(|_| panic!("{status} is not JSON: {text:?}"));
        Self { status, headers, json }
    }

    /// The body of a 2xx answer.
    #[track_caller]
    pub fn success(self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.json);
        self.json
    }

    /// Asserts a problem object with this status that mentions `cause`.
    #[track_caller]
    pub fn assert_problem(&self, status: u16, cause: &str) {
        let json = &self.json;
        assert_eq!(self.status, status, "{json}");
        assert!(["title", "detail", "type"].iter().all(|key| json[key].is_string()), "not a problem: {json}");
        assert!(json.to_string().contains(cause), "{cause:?} is not mentioned in {json}");
    }
}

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

    async fn publish(&self, body: Value) -> Tweet {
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

impl Deref for User {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
