//! The web page's files, and the OpenAPI document.

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use rust_embed::Embed;

use super::problem::{Problem, refuse_method};
use crate::openapi::openapi;

/// Code and style come from here alone, and no string can become markup. Pictures are hosted by their authors,
/// and the API may be a deployed stack's.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src https: http: blob:; media-src https: http: blob:; \
    connect-src 'self' https: wss: http://127.0.0.1:* ws://127.0.0.1:* http://localhost:* ws://localhost:*; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// See `build.rs` for the two paths.
#[derive(Embed)]
#[cfg_attr(not(link_is_text), folder = "web")]
#[cfg_attr(link_is_text, folder = "../web")]
struct Files;

pub fn router() -> Router {
    let paths = Files::iter().map(|file| format!("/{file}")).chain(["/".to_owned()]);
    paths
        .fold(Router::new(), |router, path| router.route(&path, get(serve_file)))
        .route("/openapi.json", get(async || Json(openapi())))
        .method_not_allowed_fallback(refuse_method)
}

async fn serve_file(request: Request) -> Result<Response, Problem> {
    let path = request.uri().path();
    let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    let file = Files::get(name).ok_or_else(|| Problem::no_route(path))?;
    let content_type = format!("{}; charset=utf-8", file.metadata.mimetype());
    let headers = [
        (CONTENT_TYPE, content_type.as_str()),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-cache"),
    ];
    Ok((headers, file.data).into_response())
}
