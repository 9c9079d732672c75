use flockline_engine::read::{Relation, ShownAccount};
use flockline_model::{TweetId, UserId};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, Withheld, raw_json, wire_time};
use crate::Shape;

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = User)]
pub struct UserJson {
    #[schema(value_type = Id)]
    pub id: UserId,
    name: String,
    username: String,
    #[schema(format = DateTime)]
    created_at: Option<String>,
    description: Option<String>,
    profile_image_url: Option<String>,
    public_metrics: Option<UserMetrics>,
    /// Any of `following`, `followed_by`, `blocking`, `muting`, `follow_request_sent` and `follow_request_received`,
    /// as the caller stands to this account.
    connection_status: Option<Vec<&'static str>>,
    /// Whether the caller follows it without its retweets.
    retweets_off: Option<bool>,
    withheld: Option<Withheld>,
    protected: Option<bool>,
    verified: Option<bool>,
    url: Option<&'static str>,
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
    #[schema(value_type = Option<Id>)]
    pinned_tweet_id: Option<TweetId>,
    #[schema(value_type = Option<Id>)]
    pinned_post_id: Option<TweetId>,
    /// The `sub` of its tokens. Only services are given it.
    subject: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct UserMetrics {
    followers_count: u64,
    following_count: u64,
    tweet_count: u64,
    post_count: u64,
    like_count: u64,
    listed_count: u64,
}

impl UserJson {
    pub(crate) fn of(
        ShownAccount { account, relation, shows_subject }: &ShownAccount,
        shape: &Shape,
    ) -> Self {
        let (fields, profile, counts) = (&shape.user, &account.profile, account.counts);
        let metrics = UserMetrics {
            followers_count: counts.followers,
            following_count: counts.following,
            tweet_count: counts.tweets,
            post_count: counts.tweets,
            like_count: counts.likes,
            listed_count: 0,
        };
        Self {
            id: account.id,
            name: profile.name.clone(),
            username: profile.username.clone(),
            created_at: fields.pick("created_at", || Some(wire_time(account.id.time()))),
            description: fields.pick("description", || Some(profile.description.clone())),
            profile_image_url: fields.pick("profile_image_url", || {
                Some(profile.profile_image_url.clone()).filter(|url| !url.is_empty())
            }),
            public_metrics: fields.pick("public_metrics", || Some(metrics)),
            connection_status: fields.pick("connection_status", || relation.map(connection_status)),
            retweets_off: fields.pick("retweets_off", || relation.map(|it| it.from_viewer.without_retweets)),
            withheld: fields.pick("withheld", || Withheld::new(&account.withheld)),
            protected: fields.pick("protected", || Some(profile.protected)),
            verified: fields.pick("verified", || Some(false)),
            url: fields.pick("url", || Some("")),
            custom: fields.pick("custom", || raw_json(&profile.custom)),
            pinned_tweet_id: fields.pick("pinned_tweet_id", || profile.pinned),
            pinned_post_id: fields.pick("pinned_tweet_id", || profile.pinned),
            subject: fields.pick("subject", || shows_subject.then(|| account.subject.clone())),
        }
    }
}

fn connection_status(
    Relation { from_viewer, follows_viewer, has_asked_to_follow }: Relation,
) -> Vec<&'static str> {
    let ties = [
        ("following", from_viewer.following.is_some()),
        ("followed_by", follows_viewer),
        ("blocking", from_viewer.blocking.is_some()),
        ("muting", from_viewer.muting.is_some()),
        ("follow_request_sent", from_viewer.requested.is_some()),
        ("follow_request_received", has_asked_to_follow),
    ];
    ties.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}
