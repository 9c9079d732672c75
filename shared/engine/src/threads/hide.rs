use flockline_model::TweetId;
use flockline_store::tweets;

use crate::use_case::HideReply;
use crate::{Actor, Refusal, Result};

/// Takes a reply out of the actor's own conversation, or puts it back. It stays readable, and its author is not told.
pub async fn hide_reply(actor: &Actor<HideReply>, id: TweetId, hidden: bool) -> Result<()> {
    let (store, account) = (&actor.store, actor.account()?);
    let reply = tweets::get(store, id).await?.filter(|it| !it.deleted).ok_or(Refusal::NoSuchTweet(id))?;
    let root = tweets::get(store, reply.root.ok_or(Refusal::NotEntitledToHide)?).await?;
    if root.is_none_or(|root| root.author != account) {
        return Err(Refusal::NotEntitledToHide);
    }
    tweets::hide(store, id, hidden).await?.then_some(()).ok_or(Refusal::NoSuchTweet(id))
}
