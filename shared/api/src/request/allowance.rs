//! X's `x-rate-limit-…` headers.

use std::sync::{Arc, OnceLock};

use axum::extract::Request;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use flockline_engine::{Admission, Allowance};

use crate::Result;

/// Carries the allowance from the extractor that learns of it to the response, whatever the route answers.
#[derive(Clone, Default)]
struct Slot(Arc<OnceLock<Allowance>>);

/// The admission's outcome. Its allowance goes into the response.
pub(crate) fn report<T>(parts: &Parts, Admission { allowance, outcome }: Admission<T>) -> Result<T> {
    if let (Some(Slot(slot)), Some(allowance)) = (parts.extensions.get(), allowance) {
        slot.get_or_init(|| allowance);
    }
    Ok(outcome?)
}

pub(crate) async fn add_headers(mut request: Request, next: Next) -> Response {
    let slot = Slot::default();
    request.extensions_mut().insert(slot.clone());
    let mut response = next.run(request).await;
    if let Some(allowance) = slot.0.get() {
        let headers = response.headers_mut();
        headers.insert("x-rate-limit-limit", allowance.limit.into());
        headers.insert("x-rate-limit-remaining", allowance.remaining.into());
        headers.insert("x-rate-limit-reset", allowance.resets.as_second().into());
    }
    response
}
