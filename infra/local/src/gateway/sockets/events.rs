//! What happens on a socket, as the events that API Gateway would invoke a function with.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::response::Response;
use base64::prelude::{BASE64_URL_SAFE, Engine};
use flockline_template::SocketApi;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::gateway::payload;
use crate::lambda::{Failure, Function, Lambda};

pub struct Routes {
    stage: String,
    connect: Route,
    message: Route,
    disconnect: Route,
}

struct Route {
    key: &'static str,
    event_type: &'static str,
    function: Arc<Function>,
}

pub struct Peer {
    pub id: String,
    pub connected_at: Timestamp,
}

impl Routes {
    pub fn new(api: &SocketApi, lambda: &Lambda) -> Result<Self> {
        let route = |key, event_type| {
            let function = api.routes.get(key).with_context(|| format!("{} has no route {key}", api.id))?;
            anyhow::Ok(Route { key, event_type, function: Arc::clone(lambda.function(function)?) })
        };
        Ok(Self {
            stage: api.stage.clone(),
            connect: route("$connect", "CONNECT")?,
            message: route("$default", "MESSAGE")?,
            disconnect: route("$disconnect", "DISCONNECT")?,
        })
    }

    /// The id has the form of API Gateway's, whose `=` must be escaped in a path.
    pub fn new_peer(&self) -> Peer {
        let id = BASE64_URL_SAFE.encode(rand::random::<[u8; 11]>());
        Peer { id, connected_at: self.connect.function.environment.clock.now() }
    }

    /// Unless the answer is a success, it is the client's answer too.
    pub async fn connect(&self, peer: &Peer, query: Option<&str>) -> Result<Response> {
        let parameters = query.map(|query| payload::join_repeats(form_urlencoded::parse(query.as_bytes())));
        let event = json!({"queryStringParameters": parameters});
        payload::to_response(&self.invoke(&self.connect, peer, event).await?)
    }

    pub async fn message(&self, peer: &Peer, frame: &str) {
        self.tell(&self.message, peer, json!({"body": frame})).await;
    }

    pub async fn disconnect(&self, peer: &Peer) {
        self.tell(&self.disconnect, peer, json!({})).await;
    }

    async fn tell(&self, route: &Route, peer: &Peer, event: Value) {
        if let Err(error) = self.invoke(route, peer, event).await
            && !matches!(error.downcast_ref(), Some(Failure::Stopped))
        {
            tracing::error!("{error:#}");
        }
    }

    async fn invoke(&self, route: &Route, peer: &Peer, mut event: Value) -> Result<String> {
        let Route { key, event_type, function } = route;
        event["isBase64Encoded"] = false.into();
        event["requestContext"] = json!({
            "apiId": "local",
            "connectedAt": peer.connected_at.as_millisecond(),
            "connectionId": peer.id,
            "eventType": event_type,
            "messageDirection": "IN",
            "requestId": format!("{:016x}", rand::random::<u64>()),
            "requestTimeEpoch": function.environment.clock.now().as_millisecond(),
            "routeKey": key,
            "stage": self.stage,
        });
        function.invoke(event.to_string()).await.with_context(|| format!("{} failed on {key}", function.name))
    }
}
