//! Keeps web pages away from `/local/`, where anyone can become anyone.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};

use super::problem::Problem;

pub async fn same_origin_only(request: Request) -> Result<Request, Problem> {
    let refuse = |detail| Err(Problem::new(StatusCode::FORBIDDEN, detail));
    let headers = request.headers();
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !cannot_be_rebound(host) {
        return refuse(
            "The /local/ routes answer only to localhost or an IP address, not to another host name.",
        );
    }
    if comes_from_elsewhere(headers, host) {
        return refuse("The /local/ routes cannot be called from another web origin.");
    }
    Ok(request)
}

/// Whoever owns a DNS name can point it here, and their page is then the same origin to the browser.
fn cannot_be_rebound(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        name.eq_ignore_ascii_case("localhost") || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}

/// Browsers leave `Origin` off some GET requests, but still say which site they come from.
fn comes_from_elsewhere(headers: &HeaderMap, host: &str) -> bool {
    headers.get(ORIGIN).is_some_and(|origin| *origin != format!("http://{host}"))
        || headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none")
}
