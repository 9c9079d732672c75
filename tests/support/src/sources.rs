//! Lists, communities and followed hashtags.

use serde_json::{Value, json};

use crate::client::Response;
use crate::socket::Socket;
use crate::user::{Tweet, User, tweets_in};

/// A list or a community.
pub struct Group {
    pub id: String,
    /// Its channel on a socket.
    pub kind: &'static str,
}

impl Group {
    pub fn community(answer: &Value) -> Self {
        Self { id: answer["data"]["id"].as_str().unwrap().to_owned(), kind: "community" }
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/2/{}/{}{rest}", if self.kind == "list" { "lists" } else { "communities" }, self.id)
    }

    /// The fields of a frame that subscribes to it.
    pub fn channel(&self) -> Value {
        json!({"channel": self.kind, format!("{}_id", self.kind): self.id})
    }
}

impl User {
    pub async fn make_list(&self, private: bool, members: &[&Self]) -> Group {
        let made = self.post_json("/2/lists", json!({"name": "A list", "private": private})).await.success();
        let list = Group { kind: "list", ..Group::community(&made) };
        for member in members {
            self.enlist(&list, member).await.success();
        }
        list
    }

    /// Makes a community, which needs no name.
    pub async fn found(&self, mut settings: Value) -> Group {
        settings["name"] = settings.get("name").cloned().unwrap_or("A club".into());
        Group::community(&self.post_json("/2/communities", settings).await.success())
    }

    pub async fn join(&self, community: &Group) -> Response {
        self.post_json(&community.path("/members"), json!({})).await
    }

    pub async fn enlist(&self, group: &Group, other: &Self) -> Response {
        self.post_json(&group.path("/members"), json!({"user_id": other.id})).await
    }

    pub async fn appoint(&self, community: &Group, other: &Self, role: &str) -> Response {
        self.post_json(&community.path("/members"), json!({"user_id": other.id, "role": role})).await
    }

    pub async fn dismiss(&self, group: &Group, other: &Self) -> Response {
        self.delete(&group.path(&format!("/members/{}", other.id))).await
    }

    pub async fn ban(&self, community: &Group, other: &Self) -> Response {
        self.delete(&community.path(&format!("/members/{}?ban=true", other.id))).await
    }

    pub async fn post_in(&self, community: &Group, text: &str) -> Tweet {
        self.publish(json!({"text": text, "community_id": community.id})).await
    }

    pub async fn follow_tag(&self, tag: &str) {
        self.add("followed_hashtags", json!({"tag": tag})).await.success();
    }

    /// Its whole timeline, three tweets to a page.
    pub async fn read(&self, group: &Group) -> Vec<Tweet> {
        self.list(&group.path("/tweets"), &[("max_results", "3")]).await
    }

    pub async fn page_of(&self, group: &Group, query: &str) -> Value {
        self.get(&group.path(&format!("/tweets?{query}"))).await.success()
    }

    /// Polls from where `last` ended, and replaces that with the answer.
    pub async fn poll_in(&self, group: &Group, last: &mut Value) -> Vec<Tweet> {
        *last = self
            .page_of(group, &format!("sync_token={}", last["meta"]["sync_token"].as_str().unwrap()))
            .await;
        tweets_in(last)
    }
}

impl Socket {
    /// The subscription's id is the group's kind.
    pub async fn watch(&mut self, group: &Group) {
        self.subscribe(group.kind, group.channel()).await;
    }
}
