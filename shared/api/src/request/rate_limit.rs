//! Limits on each account's writes and searches, by route and quarter of an hour, as on X.

use std::sync::{Arc, OnceLock};

use axum::extract::{MatchedPath, Request};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use flockline_model::token;
use flockline_store::Store;
use flockline_store::limits::{self, Allowance};
use jiff::SignedDuration;

use crate::{Problem, Result};

const WINDOW: SignedDuration = SignedDuration::from_mins(15);

/// Carries the allowance from the extractor that takes it to the response, whatever the handler answers.
#[derive(Clone, Default)]
struct Taken(Arc<OnceLock<Allowance>>);

/// Other reads are not limited: counting one would cost more than a poll does.
fn limit(method: &Method, route: &str) -> Option<u32> {
    match (method.as_str(), route.rsplit('/').next()?) {
        ("GET", "recent" | "all") => Some(300),
        ("GET", "discover" | "suggestions") => Some(75),
        ("GET" | "HEAD", _) => None,
        ("POST", "likes" | "retweets" | "following" | "tickets") => Some(50),
        ("POST", "clicks" | "read") => Some(900),
        _ => Some(100),
    }
}

pub(super) async fn take(parts: &Parts, store: &Store, subject: &str) -> Result<()> {
    let route = parts.extensions.get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let Some(limit) = limit(&parts.method, route) else { return Ok(()) };
    let key = format!("{} {route} {}", parts.method, token::digest::<12>(subject));
    let allowance = limits::take(store, &key, limit, WINDOW).await?;
    let granted = allowance.granted;
    if let Some(Taken(slot)) = parts.extensions.get() {
        slot.get_or_init(|| allowance);
    }
    let refusal = || {
        Problem::new(
            StatusCode::TOO_MANY_REQUESTS,
            format!("This route takes {limit} requests in 15 minutes from one account."),
        )
    };
    granted.then_some(()).ok_or_else(refusal)
}

pub(crate) async fn add_headers(mut request: Request, next: Next) -> Response {
    let taken = Taken::default();
    request.extensions_mut().insert(taken.clone());
    let mut response = next.run(request).await;
    if let Some(allowance) = taken.0.get() {
        let headers = response.headers_mut();
        headers.insert("x-rate-limit-limit", allowance.limit.into());
        headers.insert("x-rate-limit-remaining", allowance.remaining.into());
        headers.insert("x-rate-limit-reset", allowance.resets.as_second().into());
    }
    response
}
