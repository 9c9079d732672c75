use std::collections::HashMap;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use flockline_engine::use_case::UseCase;
use flockline_engine::{Actor, Identity};
use flockline_model::{ClaimRule, Settings, token};
use flockline_store::Store;
use lambda_http::RequestExt;

use super::rate_limit;
use crate::{Problem, Result};

/// The caller, admitted to the use case `U`.
pub struct Acting<U>(pub Actor<U>);

impl<U: UseCase> FromRequestParts<Store> for Acting<U> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, store: &Store) -> Result<Self> {
        let admission = Actor::admit(store, identify(parts, &store.settings)?).await;
        let actor = rate_limit::report(parts, admission)?;
        // For `Path`, which comes after it.
        parts.extensions.insert(actor.naming());
        Ok(Self(actor))
    }
}

/// Who a request is from, by the claims that API Gateway's authorizer has verified.
pub(crate) fn identify(parts: &Parts, settings: &Settings) -> Result<Identity> {
    let unauthorized = |detail| Problem::new(StatusCode::UNAUTHORIZED, detail);
    let claims = claims(parts).ok_or_else(|| unauthorized("The request has no verified bearer token."))?;
    let claim = |name: &str| claims.get(name).map(String::as_str);
    // The authorizer cannot tell Cognito's ID tokens from its access tokens.
    if claim("token_use").is_some_and(|purpose| purpose != "access") {
        return Err(unauthorized("The bearer token must be an access token, not an ID token."));
    }
    let holds = |rules: &[ClaimRule]| rules.iter().any(|rule| rule.matches(claim));
    let (is_service, is_moderator) = (holds(&settings.services), holds(&settings.moderators));
    let subject = match parts.headers.get("x-act-as") {
        None => claim("sub").ok_or_else(|| unauthorized("The bearer token has no subject."))?,
        Some(_) if !is_service => return Err(Problem::forbidden("X-Act-As needs a service token.")),
        Some(subject) => {
            str::from_utf8(subject.as_bytes()).map_err(|_| Problem::invalid("X-Act-As must be UTF-8."))?
        }
    };
    Ok(Identity {
        subject: subject.to_owned(),
        country: country(&parts.headers, settings)?,
        is_service,
        is_moderator,
        bearer: claim("sub").unwrap_or(subject).to_owned(),
        is_delegated: parts.headers.contains_key("x-act-as"),
    })
}

fn claims(parts: &Parts) -> Option<&HashMap<String, String>> {
    Some(&parts.request_context_ref()?.authorizer()?.jwt.as_ref()?.claims)
}

/// Anyone can send CloudFront's header, so it counts only beside the secret that CloudFront adds.
fn country(headers: &HeaderMap, settings: &Settings) -> Result<Option<String>> {
    let Some(secret) = &settings.origin_secret else { return Ok(settings.default_country.clone()) };
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    // Comparing digests gives nothing away by its timing.
    if header("x-origin-secret").map(token::digest::<32>) != Some(token::digest::<32>(secret)) {
        return Err(Problem::forbidden("This API answers only through its CloudFront address."));
    }
    Ok(header("cloudfront-viewer-country")
        .map(str::to_ascii_uppercase)
        .or_else(|| settings.default_country.clone()))
}
