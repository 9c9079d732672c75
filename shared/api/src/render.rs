//! Turns what the engine found into answers.

use flockline_engine::notifications::groups::Group;
use flockline_engine::notifications::inbox::{Inbox, ShownNotification};
use flockline_engine::read::{Found, Related, ShownAccount, ShownTweet};
use flockline_engine::search::Discovery;
use flockline_engine::threads::{Thread, ThreadReply};
use flockline_engine::timelines::home::HomePage;

use itertools::Itertools;

use crate::{
    Answer, DiscoveryJson, GroupJson, Includes, MediaJson, Meta, Missing, NotificationJson, PollJson, Shape,
    TweetJson, UserJson,
};

pub trait Render {
    type Json;

    fn render(&self, shape: &Shape) -> Self::Json;
}

impl Shape {
    /// What the request named by `parameter`.
    pub fn lookup<T: Render>(&self, found: Found<T>, parameter: &'static str) -> Answer<Vec<T::Json>> {
        let includes = self.includes(&found.related);
        Answer {
            includes: (!includes.is_empty()).then_some(includes),
            errors: found.unavailable.iter().map(|it| Missing::unavailable(it, parameter)).collect(),
            ..Answer::list(found.items.iter().map(|item| item.render(self)).collect())
        }
    }

    pub fn page<T: Render>(&self, mut found: Found<T>) -> Answer<Vec<T::Json>> {
        let next_token = found.next_token.take();
        self.lookup(found, "id").paged(next_token)
    }

    /// A page that also gives its newest and oldest ids.
    pub fn timeline(&self, found: Found<ShownTweet>) -> Answer<Vec<TweetJson>> {
        let ids = || found.items.iter().map(|shown| shown.tweet.id);
        let (newest_id, oldest_id) = (ids().max(), ids().min());
        self.page(found).with_meta(|meta| Meta { newest_id, oldest_id, ..meta })
    }

    pub fn home(&self, HomePage { tweets, sync_token, gap, more }: HomePage) -> Answer<Vec<TweetJson>> {
        let (gap, more) = (gap.then_some(true), more.then_some(true));
        self.timeline(tweets).with_meta(|meta| Meta { sync_token, gap, more, ..meta })
    }

    pub fn thread(&self, Thread { replies, ancestors }: Thread) -> Answer<Vec<TweetJson>> {
        let more_ancestors = ancestors.as_ref().and_then(|it| it.are_cut.then_some(true));
        self.page(replies).with_meta(|meta| Meta {
            ancestor_ids: ancestors.map(|it| it.ids),
            more_ancestors,
            ..meta
        })
    }

    pub fn inbox<T: Render>(&self, Inbox { page, unread_count }: Inbox<T>) -> Answer<Vec<T::Json>> {
        self.page(page).with_meta(|meta| Meta { unread_count: Some(unread_count), ..meta })
    }

    pub fn includes(&self, related: &Related) -> Includes {
        let tweets: Vec<_> = related.tweets.iter().map(|tweet| tweet.render(self)).collect();
        let media = related.with_media.iter().flat_map(|tweet| MediaJson::all_of(tweet, self));
        Includes {
            users: related.accounts.iter().map(|account| account.render(self)).collect(),
            posts: tweets.clone(),
            tweets,
            media: media.unique_by(|it| it.media_key.clone()).collect(),
            polls: related.polls.iter().map(|poll| PollJson::of(poll, self)).collect(),
        }
    }
}

impl Render for ShownTweet {
    type Json = TweetJson;

    fn render(&self, shape: &Shape) -> TweetJson {
        TweetJson::of(self, shape)
    }
}

impl Render for ShownAccount {
    type Json = UserJson;

    fn render(&self, shape: &Shape) -> UserJson {
        UserJson::of(self, shape)
    }
}

impl Render for Discovery {
    type Json = DiscoveryJson;

    fn render(&self, shape: &Shape) -> DiscoveryJson {
        DiscoveryJson::new(self.tweet.render(shape), &self.why)
    }
}

impl Render for ShownNotification {
    type Json = NotificationJson;

    fn render(&self, _: &Shape) -> NotificationJson {
        NotificationJson::new(&self.notification, self.is_unread).with_custom(self.custom.as_deref())
    }
}

impl Render for Group {
    type Json = GroupJson;

    fn render(&self, _: &Shape) -> GroupJson {
        GroupJson::new(self)
    }
}

impl Render for ThreadReply {
    type Json = TweetJson;

    fn render(&self, shape: &Shape) -> TweetJson {
        let mut json = self.tweet.render(shape);
        (json.depth, json.hidden) = (Some(self.depth), self.tweet.tweet.hidden.then_some(true));
        json
    }
}
