//! The app's own notifications.

use flockline_model::{Notification, NotificationKind, Stamp, TweetId, UserId};
use flockline_store::notifications::inbox;
use flockline_store::{accounts, tweets};
use serde_json::value::RawValue;

use crate::use_case::NotifyAccount;
use crate::{Actor, Refusal, Result, check};

pub struct NewNotification {
    pub custom: Box<RawValue>,
    /// If the recipient may not see either of these, they are not shown the notification.
    pub actor: Option<UserId>,
    pub tweet: Option<TweetId>,
}

/// For services only. Returns its id.
pub async fn send(service: &Actor<NotifyAccount>, recipient: UserId, new: NewNotification) -> Result<Stamp> {
    service.must_be_service("Sending a notification")?;
    let (store, NewNotification { custom, actor, tweet }) = (&service.store, new);
    let custom = check::custom_within(&custom, store.settings.max_custom_bytes)?;
    for id in [recipient].into_iter().chain(actor) {
        accounts::get_unerased(store, id).await?.ok_or(Refusal::NoSuchAccount(id))?;
    }
    if let Some(id) = tweet {
        tweets::get(store, id).await?.filter(|it| !it.deleted).ok_or(Refusal::NoSuchTweet(id))?;
    }
    let (id, actor) = (Stamp::mint(store.now()), actor.unwrap_or(Notification::NOBODY));
    inbox::add_custom(
        store,
        recipient,
        Notification { id, kind: NotificationKind::App, actor, tweet },
        &custom,
    )
    .await?;
    Ok(id)
}
