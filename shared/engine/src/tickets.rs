use flockline_model::socket::Holder;
use flockline_store::sockets::tickets;

use crate::use_case::IssueTicket;
use crate::{Actor, Identity, Result};

/// A URL that opens one socket, within a minute.
pub async fn issue(actor: &Actor<IssueTicket>) -> Result<String> {
    let Identity { country, is_moderator, .. } = actor.identity.clone();
    let ticket =
        tickets::issue(&actor.store, Holder { account: actor.account()?, country, is_moderator }).await?;
    Ok(format!("{}?ticket={ticket}", actor.store.settings.socket_url))
}
