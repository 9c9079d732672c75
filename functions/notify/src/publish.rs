//! The topic of events. Its readers can drop repeats by id, so any failure here is tried again.

use flockline_api::wire_time;
use flockline_model::{Action, Event};
use flockline_store::Result;
use serde_json::json;

use crate::Notify;

pub async fn event(Notify { store, carrier, .. }: &Notify, Event { id, actor, action }: Event) -> Result<()> {
    let Some(topic) = &store.settings.event_topic else { return Ok(()) };
    let (kind, field, target) = match action {
        Action::Tweet(tweet) => ("tweet", "tweet_id", json!(tweet)),
        Action::Edit(tweet) => ("edit", "tweet_id", json!(tweet)),
        Action::Delete(tweet) => ("delete", "tweet_id", json!(tweet)),
        Action::Like(tweet) => ("like", "tweet_id", json!(tweet)),
        Action::Unlike(tweet) => ("unlike", "tweet_id", json!(tweet)),
        Action::Follow(account) => ("follow", "target_user_id", json!(account)),
        Action::Unfollow(account) => ("unfollow", "target_user_id", json!(account)),
    };
    let event = json!({
        "v": 1, "id": id, "type": kind, "actor_id": actor, field: target, "created_at": wire_time(id.time()),
    });
    Ok(carrier.broadcast(topic, kind, event.to_string()).await?)
}
