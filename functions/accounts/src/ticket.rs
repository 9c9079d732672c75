use axum::extract::State;
use axum::http::StatusCode;
use flockline_api::{Answer, Caller, Result};
use flockline_model::socket::Holder;
use flockline_store::Store;
use flockline_store::sockets::tickets;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Ticket {
    /// Opens one WebSocket, within a minute.
    url: String,
}

/// Get a ticket for a socket
#[utoipa::path(post, path = "/2/stream/tickets", tag = "push", responses((status = CREATED, body = Answer<Ticket>)))]
pub async fn create_ticket(
    State(store): State<Store>,
    caller: Caller,
) -> Result<(StatusCode, Answer<Ticket>)> {
    let is_moderator = caller.is_moderator;
    let ticket = tickets::issue(
        &store,
        Holder { account: caller.account()?, country: caller.viewer.country, is_moderator },
    )
    .await?;
    Ok((
        StatusCode::CREATED,
        Answer::of(Ticket { url: format!("{}?ticket={ticket}", store.settings.socket_url) }),
    ))
}
