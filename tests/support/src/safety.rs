//! How an account decides who sees it, and what it sees.

use reqwest::Method;
use serde_json::{Value, json};

use crate::client::Response;
use crate::user::{Tweet, User};

impl User {
    pub async fn lock(&self, protected: bool) {
        self.edit_profile(json!({"protected": protected})).await.success();
    }

    pub async fn try_approve(&self, requester: &Self) -> Response {
        Response::to(self.request(Method::PUT, &format!("/2/users/me/followers/{}", requester.id))).await
    }

    /// Has the other ask to follow, and approves.
    pub async fn let_in(&self, other: &Self) {
        other.follow(self).await;
        self.try_approve(other).await.success();
    }

    pub async fn follow_requests(&self) -> Vec<String> {
        self.ids("/2/users/me/follow_requests").await
    }

    /// Its `connection_status` towards the other.
    pub async fn stands_to(&self, other: &Self) -> Value {
        let path = format!("/2/users/{}?user.fields=connection_status", other.id);
        self.get(&path).await.success()["data"]["connection_status"].take()
    }

    /// Gives the word's id.
    pub async fn mute_word(&self, phrase: &str) -> String {
        let muted = self.add("muted_words", json!({"phrase": phrase})).await.success();
        muted["data"]["id"].as_str().unwrap().to_owned()
    }

    /// Gives the report's id.
    pub async fn report(&self, tweet: &Tweet, comment: &str) -> String {
        let report = json!({"tweet_id": tweet.id, "category": "abuse", "comment": comment});
        self.post_json("/2/reports", report).await.success()["data"]["id"].as_str().unwrap().to_owned()
    }
}
