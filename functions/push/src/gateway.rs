//! API Gateway's events: a socket opens, sends a frame, or closes.

use std::collections::HashMap;

use flockline_engine::sockets;
use flockline_model::Standing;
use flockline_model::socket::ConnectionId;
use flockline_store::sockets::connections::{self, MOST_PER_ACCOUNT};
use flockline_store::sockets::tickets;
use flockline_store::{Error, Result, accounts};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::frame::{Event, Request};
use crate::outlet::Stop;
use crate::subscribe::{self, Unanswered};
use crate::{Push, session};

const LARGEST_FRAME: usize = 16 * 1024;
const UNAVAILABLE: &str = "Storage is throttled or unreachable. Try again shortly.";
const OVERTAKEN: &str = "Another frame took this `id`, or the last free place, at the same moment.";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SocketEvent {
    request_context: Context,
    query_string_parameters: Option<HashMap<String, String>>,
    body: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    event_type: EventType,
    connection_id: ConnectionId,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum EventType {
    Connect,
    Message,
    Disconnect,
}

pub async fn handle(push: Push, event: SocketEvent) -> Result<Value, flockline_lambda::Error> {
    let socket = &event.request_context.connection_id;
    let outcome = match event.request_context.event_type {
        EventType::Connect => {
            let ticket = event.query_string_parameters.unwrap_or_default().remove("ticket");
            connect(&push, socket, &ticket.unwrap_or_default()).await
        }
        EventType::Message => {
            receive(&push, socket, &event.body.unwrap_or_default()).await.map(|()| accepted())
        }
        EventType::Disconnect => disconnect(&push, socket).await.map(|()| accepted()),
    };
    Ok(outcome.unwrap_or_else(|error| match error {
        Error::Stopped(overrun) => refused(429, &overrun.to_string()),
        error => {
            tracing::error!(%error, "a socket's event failed");
            refused(503, UNAVAILABLE)
        }
    }))
}

fn accepted() -> Value {
    json!({ "statusCode": 200 })
}

fn refused(status: u16, detail: &str) -> Value {
    json!({ "statusCode": status, "body": json!({ "status": status, "detail": detail, "message": detail }).to_string() })
}

async fn connect(push: &Push, socket: &ConnectionId, ticket: &str) -> Result<Value> {
    let Some(holder) = tickets::redeem(&push.store, ticket, &socket.0).await? else {
        return Ok(refused(
            401,
            "The ticket is missing, used or over a minute old. Get one at POST /2/stream/tickets.",
        ));
    };
    let account = holder.account;
    let push = &push.charging(account);
    if session::open(push, socket, holder).await?.is_err() {
        return Ok(refused(429, &format!("An account may have {MOST_PER_ACCOUNT} sockets open.")));
    }
    // Asked only now, so that a suspension or a muted word either shows here or finds this socket.
    let Some(account) =
        accounts::get(&push.store, account).await?.filter(|it| it.standing == Standing::Active)
    else {
        session::forget_id(&push.store, socket).await?;
        return Ok(refused(403, "This account is suspended or erased."));
    };
    if account.has_muted {
        connections::expect_muted_words(&push.store, socket).await?;
    }
    Ok(accepted())
}

/// Nothing else would pay for removing its subscriptions, so this is charged, though never refused.
async fn disconnect(push: &Push, socket: &ConnectionId) -> Result<()> {
    let Some(connection) = connections::get(&push.store, socket).await? else { return Ok(()) };
    session::forget(&sockets::charging(&push.store, connection.holder.account), &connection).await
}

async fn receive(push: &Push, socket: &ConnectionId, frame: &str) -> Result<()> {
    let mut connection = match connections::get(&push.store, socket).await {
        Ok(Some(connection)) => connection,
        Ok(None) => return push.outlet.hang_up(socket).await,
        Err(error) => {
            return match refuse(push, socket, frame, error.into()).await {
                Err(Stop::Failed(error)) => Err(error),
                _ => Ok(()),
            };
        }
    };
    let push = &push.charging(connection.holder.account);
    let answer = async {
        sockets::admit_frame(&push.store, &connection).await?;
        subscribe::answer(push, &mut connection, parse(frame)?).await
    };
    let outcome = match answer.await {
        Ok(()) => Ok(()),
        Err(unanswered) => refuse(push, socket, frame, unanswered).await,
    };
    session::conclude(push, &connection, outcome).await
}

/// Tells the client why its frame did not get the answer that it asked for, unless the socket is at an end.
async fn refuse(push: &Push, socket: &ConnectionId, frame: &str, why: Unanswered) -> Result<(), Stop> {
    let parsed: Option<Value> = serde_json::from_str(frame).ok().filter(|_| frame.len() <= LARGEST_FRAME);
    let id = parsed.as_ref().and_then(|frame| frame["id"].as_str());
    match why {
        Unanswered::Invalid(detail) => {
            push.outlet.send(socket, &Event::Error { id, detail: &detail, retry: None }).await
        }
        Unanswered::Overtaken => {
            push.outlet.send(socket, &Event::Error { id, detail: OVERTAKEN, retry: Some(true) }).await
        }
        Unanswered::Stopped(Stop::Failed(error)) if !matches!(error, Error::Stopped(_)) => {
            tracing::error!(%error, "a frame failed");
            push.outlet.send(socket, &Event::Error { id, detail: UNAVAILABLE, retry: Some(true) }).await
        }
        Unanswered::Stopped(stop) => Err(stop),
    }
}

fn parse(frame: &str) -> Result<Request, Unanswered> {
    if frame.len() > LARGEST_FRAME || !frame.trim_start().starts_with('{') {
        return Err(Unanswered::Invalid("A frame must be a JSON object of at most 16 KB.".into()));
    }
    serde_json::from_str(frame)
        .map_err(|error| Unanswered::Invalid(format!("The frame is not valid: {error}.")))
}
