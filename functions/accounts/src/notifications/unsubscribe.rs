//! One-click unsubscribe (RFC 8058). The secret in the link stands in for a login.

use axum::extract::State;
use axum::response::Html;
use flockline_api::{Path, Result};
use flockline_engine::notifications::settings;
use flockline_model::UserId;
use flockline_store::Store;

/// Show a page that offers to unsubscribe
///
/// It changes nothing, because mail scanners follow links.
#[utoipa::path(
    get, path = "/2/users/{id}/notifications/unsubscribe/{secret}", tag = "notifications", security(()),
    responses((status = OK, body = String, content_type = "text/html"))
)]
pub async fn offer_to_unsubscribe() -> Html<String> {
    page(r#"<form method="post"><button>Stop all notifications by email</button></form>"#)
}

/// Stop all notifications by email
#[utoipa::path(
    post, path = "/2/users/{id}/notifications/unsubscribe/{secret}", tag = "notifications", security(()),
    responses((status = OK, body = String, content_type = "text/html"))
)]
pub async fn unsubscribe(
    State(store): State<Store>,
    Path((account, secret)): Path<(UserId, String)>,
) -> Result<Html<String>> {
    settings::unsubscribe(&store, account, &secret).await?;
    Ok(page("<p>You will get no more notifications by email.</p>"))
}

fn page(content: &'static str) -> Html<String> {
    let head = r#"<meta name="viewport" content="width=device-width"><title>Unsubscribe</title>"#;
    Html(format!(r#"<!doctype html><html lang="en">{head}{content}</html>"#))
}
