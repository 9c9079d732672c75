//! The `@connections` API, which the SDK's `apigatewaymanagement` client calls.

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::MAX_MESSAGE_BYTES;
use super::switchboard::{End, Switchboard};
use crate::aws::Entrance;

pub async fn serve(listener: TcpListener, entrance: Entrance, switchboard: Switchboard) {
    let connection = post(post_to_connection).get(get_connection).delete(delete_connection);
    let router = Router::new()
        // Some clients escape the `@`.
        .route("/@connections/{id}", connection.clone())
        .route("/%40connections/{id}", connection)
        .layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES))
        .with_state(switchboard);
    if let ((), Err(error)) = tokio::join!(entrance.serve(router.clone()), axum::serve(listener, router)) {
        tracing::error!("the sockets' management endpoint stopped: {error}");
    }
}

struct Gone;

impl IntoResponse for Gone {
    fn into_response(self) -> Response {
        (StatusCode::GONE, [("x-amzn-errortype", "GoneException")], Json(json!({}))).into_response()
    }
}

type Open = State<Switchboard>;

async fn post_to_connection(State(open): Open, Path(id): Path<String>, frame: String) -> Result<(), Gone> {
    open.send(&id, frame.into()).ok_or(Gone)
}

async fn get_connection(State(open): Open, Path(id): Path<String>) -> Result<Json<Value>, Gone> {
    Ok(Json(json!({"connectedAt": open.connected_at(&id).ok_or(Gone)?})))
}

async fn delete_connection(State(open): Open, Path(id): Path<String>) -> Result<StatusCode, Gone> {
    open.end(&id, End::Closed).map(|()| StatusCode::NO_CONTENT).ok_or(Gone)
}
