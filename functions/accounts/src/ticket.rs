use axum::http::StatusCode;
use flockline_api::{Acting, Answer, Result};
use flockline_engine::tickets;
use flockline_engine::use_case::IssueTicket;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Ticket {
    /// Opens one WebSocket, within a minute.
    url: String,
}

/// Get a ticket for a socket
#[utoipa::path(post, path = "/2/stream/tickets", tag = "push", responses((status = CREATED, body = Answer<Ticket>)))]
pub async fn create_ticket(Acting(actor): Acting<IssueTicket>) -> Result<(StatusCode, Answer<Ticket>)> {
    Ok((StatusCode::CREATED, Answer::of(Ticket { url: tickets::issue(&actor).await? })))
}
