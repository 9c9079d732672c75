//! An account with a marker in every part of its private tweets, and those who have every reason to be shown them.

use flockline_testing::pictures::small_png;
use flockline_testing::{Group, Socket, TestApp, Tweet, User};
use reqwest::Method;
use serde_json::{Value, json};

use super::requests::Names;

pub const MARKER: &str = "zqmarker";
pub const RANKING: &str = "custom";
const OUTSIDERS: [&str; 5] = ["stranger", "requester", "removed", "blocked", "moderator"];

/// What keeps her tweets private.
#[derive(Clone, Copy, PartialEq)]
pub enum Door {
    ProtectedAccount,
    MembersOnlyCommunity,
}

pub struct Viewer {
    pub name: &'static str,
    pub user: User,
    pub socket: Socket,
    sync_token: String,
}

pub struct World {
    pub app: TestApp,
    door: Door,
    /// She is on the one, and posts to the other, whose admin she is.
    list: Group,
    community: Group,
    ada: User,
    /// A public follower of hers, whom everyone follows.
    friend: User,
    /// The author of a public tweet that she quotes and answers.
    host: User,
    /// Enough to make the marker a trend. The same door shuts on their tweets.
    chorus: Vec<User>,
    /// The last is a moderator.
    pub outsiders: Vec<Viewer>,
    pub follower: Viewer,
    tweets: Vec<Tweet>,
    /// Her latest.
    upload: String,
}

impl Viewer {
    async fn join(app: &TestApp, name: &'static str, groups: [&Group; 2]) -> Self {
        let is_moderator = ["moderator", "follower"].contains(&name);
        let user =
            User::sign_up(app.sign_in(json!({"subject": name, "moderator": is_moderator})).await, name).await;
        let place = OUTSIDERS.iter().position(|it| *it == name).unwrap_or(9);
        app.add_contact(&user, "email", &format!("{name}@example.com")).await;
        app.add_contact(&user, "sms", &format!("+1555555010{place}")).await;
        user.register("apns", &format!("0a1b0{place}")).await.success();
        let sync_token = user.home_page("").await["meta"]["sync_token"].as_str().unwrap().to_owned();
        let mut socket = user.watch_home().await;
        socket.subscribe("notifications", json!({"channel": "notifications"})).await;
        socket
            .subscribe("search", json!({"channel": "search", "query": "walrus OR from:friend OR from:host"}))
            .await;
        for group in groups {
            socket.watch(group).await;
        }
        if is_moderator {
            socket.subscribe("firehose", json!({"channel": "firehose"})).await;
        }
        Self { name, user, socket, sync_token }
    }
}

impl World {
    /// She is still public, and everyone has been told of her tweets, and has kept them.
    pub async fn in_the_open(app: TestApp, door: Door) -> Self {
        let [ada, friend, host] = app.accounts(["ada", "friend", "host"]).await;
        let (list, community) = (host.make_list(false, &[&ada, &friend]).await, ada.found(json!({})).await);
        let (mut outsiders, follower) =
            (Vec::new(), Viewer::join(&app, "follower", [&list, &community]).await);
        for name in OUTSIDERS {
            outsiders.push(Viewer::join(&app, name, [&list, &community]).await);
        }
        let tweets = vec![host.post("a walrus in the open").await];
        let chorus = app.crowd(5).await;
        for singer in &chorus {
            singer.join(&community).await.success();
            singer.publish(json!({"text": format!("#{MARKER}"), "community_id": community.id})).await;
        }
        let formula = json!({"score": "likes + custom.km"});
        app.service()
            .await
            .send_json(Method::PUT, &format!("/2/rankings/{RANKING}"), formula)
            .await
            .success();
        let mut world = Self {
            app,
            door,
            list,
            community,
            ada,
            friend,
            host,
            chorus,
            outsiders,
            follower,
            tweets,
            upload: String::new(),
        };
        world.friend.join(&world.community).await.success();
        world.friend.follow_all(&[&world.ada, &world.host]).await;
        for Viewer { name, user, .. } in world.everyone() {
            user.follow(&world.friend).await;
            if *name != "stranger" {
                user.follow_tag("walrus").await;
                user.join(&world.community).await.success();
            }
            if ["follower", "removed", "blocked"].contains(name) {
                user.follow(&world.ada).await;
                user.hear_all_of(&world.ada).await.success();
            }
        }
        let first = world.post(json!({"external_id": "run-7"})).await;
        world.ada.edit_profile(json!({"pinned_tweet_id": first.id})).await.success();
        let shares = [world.friend.retweet(&first).await, world.friend.quote(&first, "look").await];
        world.tweets.extend(shares);
        for Viewer { user, .. } in world.everyone() {
            user.like(&first).await;
            user.bookmark(&first).await;
        }
        let quote = world.post(json!({"quote_tweet_id": world.tweets[0].id, "external_id": MARKER})).await;
        world.friend.like(&quote).await;
        world.ada.like(&quote).await;
        world.app.settle().await;
        world
    }

    /// Shuts the door and turns the outsiders away. What they have been sent until now is dropped.
    pub async fn lock(&mut self) {
        let [_, requester, removed, blocked, moderator] =
            [0, 1, 2, 3, 4].map(|place| &self.outsiders[place].user);
        let Self { ada, community, .. } = &self;
        if self.door == Door::ProtectedAccount {
            for author in self.chorus.iter().chain([ada]) {
                author.lock(true).await;
            }
            requester.follow(ada).await;
            ada.undo("followers", &removed.id).await;
            ada.block(blocked).await;
        } else {
            let closed = json!({"access": "members", "join_policy": "approval"});
            ada.send_json(Method::PATCH, &community.path(""), closed).await.success();
            for (by, leaver) in [(requester, requester), (ada, removed), (moderator, moderator)] {
                by.dismiss(community, leaver).await.success();
            }
            requester.join(community).await.success();
            ada.ban(community, blocked).await.success();
        }
        self.app.settle().await;
        for viewer in self.outsiders.iter_mut().chain([&mut self.follower]) {
            viewer.socket.events().await;
        }
    }

    /// She and those around her do all that sends a tweet anywhere.
    pub async fn carry_on(&mut self) {
        let parent = &self.tweets[usize::from(self.door == Door::MembersOnlyCommunity)];
        let reply = self.post(json!({"reply": {"in_reply_to_tweet_id": parent.id}})).await;
        self.tweets.push(self.friend.reply(&reply, "indeed").await);
        match self.door {
            Door::ProtectedAccount => self.tweets.push(self.ada.retweet(&reply).await),
            Door::MembersOnlyCommunity => drop(self.post(json!({})).await),
        }
        let options = json!({"options": [MARKER, "no"], "duration_minutes": 5});
        let poll = json!({"text": "Well?", "poll": options, "community_id": self.community.id, "share_with_followers": true});
        self.tweets.push(self.ada.publish(poll).await);
        self.host.quote(&self.tweets[3], "a quote of a quote").await;
        self.friend.edit(&self.tweets[3], "look again").await;
        self.ada.edit(&self.tweets[1], &self.text("once more")).await;
        let service = self.app.service().await;
        for Viewer { user, .. } in self.everyone() {
            let news = json!({"custom": {"title": "Look"}, "tweet_id": reply.id});
            service.send_json(Method::POST, &user.notifications_path(""), news).await.success();
        }
        self.app.settle().await;
    }

    pub fn names(&self, viewer: &Viewer) -> Names {
        Names {
            tweets: self.tweets.iter().map(|tweet| tweet.id.clone()).collect(),
            accounts: [&self.ada, &self.friend, &self.host].map(|it| it.id.clone()).into(),
            own: viewer.user.id.clone(),
            list: self.list.id.clone(),
            community: self.community.id.clone(),
            sync_token: viewer.sync_token.clone(),
            upload: self.upload.clone(),
        }
    }

    fn everyone(&self) -> impl Iterator<Item = &Viewer> {
        self.outsiders.iter().chain([&self.follower])
    }

    fn text(&self, version: &str) -> String {
        let mentions = OUTSIDERS.join(" @");
        format!("{MARKER} #walrus {version} #{MARKER} https://example.com/{MARKER} @follower @{mentions}")
    }

    /// With an earlier version.
    async fn post(&mut self, mut body: Value) -> Tweet {
        let upload = self.ada.upload(&small_png()).await;
        let described = json!({"id": upload, "metadata": {"alt_text": {"text": MARKER}}});
        self.ada.post_json("/2/media/metadata", described).await.success();
        self.upload.clone_from(&upload);
        let photo =
            json!({"type": "photo", "url": format!("https://example.com/{MARKER}.png"), "alt_text": MARKER});
        (body["text"], body["media"]) =
            (self.text("first").into(), json!({"items": [photo], "media_ids": [upload]}));
        (body["custom"], body["category"]) = (json!({MARKER: MARKER}), MARKER.into());
        if body["reply"].is_null() {
            (body["community_id"], body["share_with_followers"]) = (json!(self.community.id), true.into());
        }
        let tweet = self.ada.publish(body).await;
        self.ada.edit(&tweet, &self.text("second")).await;
        self.tweets.push(tweet.clone());
        tweet
    }
}
