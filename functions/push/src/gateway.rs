//! API Gateway's events: a socket opens, sends a frame, or closes.

use std::collections::HashMap;

use flockline_model::Standing;
use flockline_model::socket::ConnectionId;
use flockline_store::sockets::connections::{self, MOST_PER_ACCOUNT};
use flockline_store::sockets::tickets;
use flockline_store::{Result, accounts};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::frame::{Event, Request};
use crate::outlet::Stop;
use crate::subscribe::{self, Unanswered};
use crate::{Push, session};

const LARGEST_FRAME: usize = 16 * 1024;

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
        EventType::Disconnect => session::forget_id(&push.store, socket).await.map(|()| accepted()),
    };
    Ok(outcome.unwrap_or_else(|error| {
        tracing::error!(%error, "a socket's event failed");
        refused(503, "Storage is throttled or unreachable. Try again shortly.")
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
    Ok(match session::open(push, socket, holder).await? {
        // Asked only now, so that a suspension either shows here or finds this socket to close.
        Ok(())
            if accounts::get(&push.store, account)
                .await?
                .is_some_and(|it| it.standing == Standing::Active) =>
        {
            accepted()
        }
        Ok(()) => {
            session::forget_id(&push.store, socket).await?;
            refused(403, "This account is suspended or erased.")
        }
        Err(_) => refused(429, &format!("An account may have {MOST_PER_ACCOUNT} sockets open.")),
    })
}

async fn receive(push: &Push, socket: &ConnectionId, frame: &str) -> Result<()> {
    let Some(mut connection) = connections::get(&push.store, socket).await? else {
        return push.outlet.hang_up(socket).await;
    };
    let outcome = match parse(frame) {
        Ok(request) => subscribe::answer(push, &mut connection, request).await,
        Err(invalid) => Err(invalid),
    };
    let detail = match outcome {
        Ok(()) => return Ok(()),
        Err(Unanswered::Invalid(detail)) => detail,
        Err(Unanswered::Stopped(Stop::Failed(error))) => {
            tracing::error!(%error, "a frame failed");
            "Storage is throttled or unreachable. Reconnect and try again.".into()
        }
        Err(Unanswered::Stopped(stop)) => return session::conclude(push, &connection, Err(stop)).await,
    };
    let frame: Option<Value> = serde_json::from_str(frame).ok().filter(|_| frame.len() <= LARGEST_FRAME);
    let id = frame.as_ref().and_then(|frame| frame["id"].as_str());
    session::conclude(
        push,
        &connection,
        push.outlet.send(socket, &Event::Error { id, detail: &detail }).await,
    )
    .await
}

fn parse(frame: &str) -> Result<Request, Unanswered> {
    if frame.len() > LARGEST_FRAME || !frame.trim_start().starts_with('{') {
        return Err(Unanswered::Invalid("A frame must be a JSON object of at most 16 KB.".into()));
    }
    serde_json::from_str(frame)
        .map_err(|error| Unanswered::Invalid(format!("The frame is not valid: {error}.")))
}
