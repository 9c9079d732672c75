//! The topic of events. Its readers can drop repeats by id, so any failure here is tried again.

use flockline_api::wire_time;
use flockline_model::moderation::Target;
use flockline_model::{Action, Event};
use flockline_store::Result;
use serde_json::json;

use crate::Notify;

pub async fn event(Notify { store, carrier, .. }: &Notify, Event { id, actor, action }: Event) -> Result<()> {
    let Some(topic) = &store.settings.event_topic else { return Ok(()) };
    let about_tweet = |kind, tweet| (kind, actor, json!({"tweet_id": tweet}));
    let about_account = |kind, actor, account| (kind, actor, json!({"target_user_id": account}));
    let (kind, actor, mut event) = match action {
        Action::Tweet(tweet) => about_tweet("tweet", tweet),
        Action::Edit(tweet) => about_tweet("edit", tweet),
        Action::Delete(tweet) => about_tweet("delete", tweet),
        Action::Like(tweet) => about_tweet("like", tweet),
        Action::Unlike(tweet) => about_tweet("unlike", tweet),
        Action::Follow(account) => about_account("follow", actor, account),
        Action::Unfollow(account) => about_account("unfollow", actor, account),
        Action::AskToFollow(account) => about_account("follow_request", actor, account),
        // Whoever mirrors the graph from these need not know of approvals.
        Action::Approve(follower) => about_account("follow", follower, actor),
        Action::Report(report, Target { account, tweet, community }) => {
            let mut event = json!({"report_id": report, "target_user_id": account});
            tweet.into_iter().for_each(|tweet| event["tweet_id"] = json!(tweet));
            community.into_iter().for_each(|community| event["community_id"] = json!(community));
            ("report", actor, event)
        }
    };
    (event["v"], event["id"], event["type"]) = (json!(1), json!(id), json!(kind));
    (event["actor_id"], event["created_at"]) = (json!(actor), json!(wire_time(id.time())));
    Ok(carrier.broadcast(topic, kind, event.to_string()).await?)
}
