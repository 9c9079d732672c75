//! The `/local/` routes.

use std::sync::Arc;

use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use flockline_ops::Endpoints;
use flockline_template::Template;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::problem::{Problem, refuse_method};
use super::sockets::Switchboard;
use super::tokens::Tokens;
use super::{guard, payload};
use crate::aws::KeyLedger;
use crate::demo::Demo;
use crate::emulators::messaging::{Channel, Fault, Messaging};
use crate::lambda::{Lambda, MovableClock, Settled};

/// OpenID Connect's limit.
const MAX_SUBJECT_BYTES: usize = 255;
const KEYS_REPORTED: usize = 100;

pub struct Controls {
    pub lambda: Arc<Lambda>,
    pub tokens: Arc<Tokens>,
    pub clock: MovableClock,
    pub info: Info,
    pub messaging: Messaging,
    pub switchboard: Switchboard,
    pub demo: Arc<Demo>,
    pub keys: KeyLedger,
}

#[derive(Serialize)]
pub struct Info {
    #[serde(flatten)]
    endpoints: Endpoints,
    socket_management: String,
    tables: Vec<String>,
    queues: Vec<String>,
}

impl Info {
    pub fn new(endpoints: &Endpoints, socket_management: String, template: &Template) -> Self {
        let tables = template.tables.keys().cloned().collect();
        Self {
            endpoints: endpoints.clone(),
            socket_management,
            tables,
            queues: template.queues.keys().cloned().collect(),
        }
    }
}

impl Controls {
    pub fn router(self) -> Router {
        Router::new()
            .route("/token", post(issue_token))
            .route("/settle", post(settle))
            .route("/consumers", post(pause_consumers).get(report_paused))
            .route("/throttle", post(throttle))
            .route("/clock", post(advance_clock))
            .route("/sockets/drop", post(drop_sockets))
            .route("/usage", get(report_usage))
            .route("/usage/keys", get(report_keys).delete(forget_keys))
            .route("/queues", get(report_queues))
            .route("/demo", post(start_demo).get(describe_demo))
            .route("/info", get(report_info))
            .route("/sent", get(report_sent))
            .route("/channels", post(break_channel))
            .route("/devices", get(report_devices))
            .route("/devices/disable", post(disable_device))
            .method_not_allowed_fallback(refuse_method)
            .layer(middleware::map_request(guard::same_origin_only))
            .with_state(Arc::new(self))
    }
}

type Shared = State<Arc<Controls>>;
type Answer = Result<Json<Value>, Problem>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    subject: String,
    #[serde(default)]
    moderator: bool,
    #[serde(default)]
    service: bool,
}

async fn issue_token(State(controls): Shared, Body(request): Body<TokenRequest>) -> Answer {
    if !(1..=MAX_SUBJECT_BYTES).contains(&request.subject.len()) {
        return Err(Problem::bad_request(format!("`subject` must be 1 to {MAX_SUBJECT_BYTES} bytes long.")));
    }
    let groups = [request.moderator.then_some("moderators"), request.service.then_some("services")];
    let groups: Vec<_> = groups.into_iter().flatten().collect();
    Ok(Json(json!({"access_token": controls.tokens.issue(&request.subject, &groups)?})))
}

#[derive(Default, Deserialize)]
struct SettleRequest {
    #[serde(default)]
    keep_caches: bool,
}

async fn settle(State(controls): Shared, request: Request) -> Answer {
    let body = payload::read_body(request.into_body()).await?;
    let SettleRequest { keep_caches } =
        if body.is_empty() { SettleRequest::default() } else { parse(&body)? };
    match controls.lambda.settle().await? {
        Settled::Done { dead_letters } => {
            for (_, function) in controls.lambda.functions().filter(|_| !keep_caches) {
                function.restart().await?;
            }
            Ok(Json(json!({"dead_letters": dead_letters})))
        }
        Settled::Paused { waiting } => Err(Problem::new(
            StatusCode::CONFLICT,
            format!(
                "The consumers are paused with messages waiting ({waiting}). Resume them at /local/consumers."
            ),
        )),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConsumersRequest {
    paused: bool,
    /// All of them, if absent.
    function: Option<String>,
}

async fn pause_consumers(State(controls): Shared, Body(request): Body<ConsumersRequest>) -> Answer {
    if !controls.lambda.set_paused(request.function.as_deref(), request.paused).await {
        return Err(Problem::bad_request("`function` is not one that a queue triggers."));
    }
    Ok(Json(json!({"paused": request.paused})))
}

async fn report_paused(State(controls): Shared) -> Json<Value> {
    Json(json!({"paused": controls.lambda.paused().await}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThrottleRequest {
    function: String,
    throttled: bool,
}

async fn throttle(State(controls): Shared, Body(request): Body<ThrottleRequest>) -> Answer {
    let function = controls.lambda.function_named(&request.function);
    let function = function.ok_or_else(|| Problem::bad_request("`function` is not one of the stack's."))?;
    function.limits.lock().is_throttled = request.throttled;
    Ok(Json(json!({"throttled": request.throttled})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClockRequest {
    advance_seconds: u32,
}

async fn advance_clock(State(controls): Shared, Body(request): Body<ClockRequest>) -> Answer {
    let now = controls.clock.advance(request.advance_seconds)?.ok_or_else(|| {
        let limit = MovableClock::MAX_OFFSET.as_secs();
        Problem::bad_request(format!("`advance_seconds` may add up to {limit} at most."))
    })?;
    Ok(Json(json!({"now": now})))
}

async fn drop_sockets(State(controls): Shared) -> Json<Value> {
    Json(json!({"dropped": controls.switchboard.drop_all()}))
}

async fn report_usage(State(controls): Shared) -> Json<Value> {
    Json(json!({"functions": controls.lambda.usage()}))
}

async fn report_keys(State(controls): Shared) -> Json<Value> {
    Json(json!({"keys": controls.keys.busiest(KEYS_REPORTED).await}))
}

async fn forget_keys(State(controls): Shared) -> Json<Value> {
    controls.keys.clear().await;
    Json(json!({"keys": []}))
}

async fn report_queues(State(controls): Shared) -> Answer {
    Ok(Json(json!({"queues": controls.lambda.depths().await?})))
}

async fn start_demo(State(controls): Shared) -> Answer {
    controls.demo.start().await.map_err(|error| Problem::new(StatusCode::CONFLICT, format!("{error:#}")))?;
    Ok(describe_demo(State(controls)).await)
}

async fn describe_demo(State(controls): Shared) -> Json<Value> {
    Json(controls.demo.describe())
}

async fn report_info(State(controls): Shared) -> Json<Value> {
    let mut info = json!(controls.info);
    info["variables"] = json!(controls.lambda.variables());
    info["now"] = json!(controls.clock.reader().now());
    Json(info)
}

async fn report_sent(State(controls): Shared) -> Json<Value> {
    Json(controls.messaging.sent())
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ChannelRequest {
    channel: Channel,
    fault: Option<Fault>,
}

async fn break_channel(State(controls): Shared, Body(request): Body<ChannelRequest>) -> Json<ChannelRequest> {
    controls.messaging.set_fault(request.channel, request.fault);
    Json(request)
}

async fn report_devices(State(controls): Shared) -> Json<Value> {
    Json(json!({"tokens": controls.messaging.tokens()}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DeviceRequest {
    token: String,
}

async fn disable_device(State(controls): Shared, Body(request): Body<DeviceRequest>) -> Json<Value> {
    controls.messaging.disable_device(request.token);
    Json(json!({"disabled": true}))
}

/// A JSON body, whatever its content type says, so that a bare `curl -d` works.
struct Body<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        parse(&payload::read_body(request.into_body()).await?).map(Self)
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    Ok(Json::from_bytes(body).map_err(|why| Problem::bad_request(why.body_text()))?.0)
}
