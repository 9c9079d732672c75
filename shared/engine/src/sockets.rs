//! A socket's work is charged to the account that holds it, whoever asked for its ticket.

use std::sync::Arc;

use flockline_model::UserId;
use flockline_model::allowance::Cost;
use flockline_model::socket::Connection;
use flockline_store::allowances::Payer;
use flockline_store::sockets::connections;
use flockline_store::{Result, Store, accounts};

use crate::Budget;
use crate::budget::RequestMeter;

/// A tweet, its author and an edge, read strongly. Sockets share the first two, but one may be alone.
const JUDGING: Cost = Cost::reads(3.0);
/// Two rows for a tweet, and two for each that it refers to.
const VIEWER_STATE: Cost = Cost::reads(6.0);

/// The holder's marks, and now and then the words themselves.
const MUTED_WORDS: Cost = Cost::reads(2.0);

/// A list, its owner and a member's row, or a community and the holder's marks.
const ADMITTING: Cost = Cost::reads(4.0);

fn meter(store: &Store, holder: UserId) -> Arc<RequestMeter> {
    RequestMeter::new(store, Budget::SOCKET, Some(Payer::Account(holder)))
}

/// The store through which to work at the holder's expense where there is no actor, as for their socket.
pub fn charging(store: &Store, holder: UserId) -> Store {
    meter(store, holder).store()
}

/// Like a request, a frame is refused as soon as any environment has found the allowance spent.
pub async fn admit_frame(store: &Store, connection: &Connection) -> Result<()> {
    let meter = meter(store, connection.holder.account);
    let (Some(spending), store) = (&meter.spending, &meter.store()) else { return Ok(()) };
    store.charge(connections::cost_of_reading(connection)).await;
    if let Some(account) = accounts::get_unerased(store, connection.holder.account).await? {
        let owner = accounts::owner_of(store, &account.subject).await?;
        spending.catch_up(store, &account.subject, owner).await?;
    }
    Ok(meter.within_allowance()?)
}

/// To keep pushes quick, this learns of a spent allowance only with the next batch that it stores.
/// Moderators go free, since no allowance would cover the firehose.
pub async fn pay_for_pushes(store: &Store, connection: &Connection, pushes: usize) -> Result<()> {
    if pushes == 0 || connection.holder.is_moderator || !store.settings.rate_limits {
        return Ok(());
    }
    let meter = meter(store, connection.holder.account);
    let reads_viewer_state = connection.subscriptions.values().any(|subscription| subscription.viewer);
    let shared =
        connection.subscriptions.values().filter(|subscription| subscription.stream.is_some()).count();
    let each = JUDGING
        + ADMITTING * shared
        + MUTED_WORDS * usize::from(connection.may_mute_words)
        + VIEWER_STATE * usize::from(reads_viewer_state);
    meter.store().charge(connections::cost_of_reading(connection) + each * pushes).await;
    Ok(meter.within_allowance()?)
}
