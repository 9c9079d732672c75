use std::collections::HashMap;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use flockline_model::visibility::Viewer;
use flockline_model::{ClaimRule, Settings, Standing, UserId, token};
use flockline_store::{Store, accounts};
use futures::TryFutureExt;
use lambda_http::RequestExt;

use super::{check, rate_limit};
use crate::{Problem, Reader, Result};

/// Who a request is from, by the claims that API Gateway's authorizer has verified.
pub struct Caller {
    /// The token's subject, or the one that a service acts for.
    pub subject: String,
    pub viewer: Viewer,
    is_service: bool,
    pub is_moderator: bool,
}

impl Caller {
    pub fn account(&self) -> Result<UserId> {
        self.viewer.id.ok_or_else(|| {
            Problem::forbidden("This subject has no account yet. Create it with POST /2/users.")
        })
    }

    /// For routes that name the account that they act on.
    pub fn must_own(&self, id: UserId) -> Result<UserId> {
        let own = self.account()?;
        (own == id)
            .then_some(own)
            .ok_or_else(|| Problem::forbidden(format!("The id in the path must be your own, {own}.")))
    }

    pub fn must_be_service(&self, what: &str) -> Result<()> {
        self.is_service
            .then_some(())
            .ok_or_else(|| Problem::forbidden(format!("{what} needs a service token.")))
    }

    pub fn must_be_moderator(&self) -> Result<()> {
        self.is_moderator
            .then_some(())
            .ok_or_else(|| Problem::forbidden("This route needs a moderator's token."))
    }
}

impl FromRequestParts<Store> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, store: &Store) -> Result<Self> {
        let unauthorized = |detail| Problem::new(StatusCode::UNAUTHORIZED, detail);
        let claims =
            claims(parts).ok_or_else(|| unauthorized("The request has no verified bearer token."))?;
        let claim = |name: &str| claims.get(name).map(String::as_str);
        // The authorizer cannot tell Cognito's ID tokens from its access tokens.
        if claim("token_use").is_some_and(|purpose| purpose != "access") {
            return Err(unauthorized("The bearer token must be an access token, not an ID token."));
        }
        let holds = |rules: &[ClaimRule]| rules.iter().any(|rule| rule.matches(claim));
        let (is_service, is_moderator) = (holds(&store.settings.services), holds(&store.settings.moderators));
        let subject = match parts.headers.get("x-act-as") {
            None => claim("sub").ok_or_else(|| unauthorized("The bearer token has no subject."))?,
            Some(_) if !is_service => return Err(Problem::forbidden("X-Act-As needs a service token.")),
            Some(subject) => {
                str::from_utf8(subject.as_bytes()).map_err(|_| Problem::invalid("X-Act-As must be UTF-8."))?
            }
        };
        let subject = check::subject(subject)?;
        let country = country(&parts.headers, &store.settings)?;

        // A service is trusted, and imports through these same routes.
        let limited = async {
            match store.settings.rate_limits && !is_service {
                true => rate_limit::take(parts, store, &subject).await,
                false => Ok(()),
            }
        };
        let ((), owner) = futures::try_join!(limited, accounts::owner_of(store, &subject).err_into())?;
        if owner.is_some_and(|owner| owner.standing != Standing::Active) {
            return Err(Problem::forbidden("This account is suspended."));
        }
        Ok(Self {
            subject,
            viewer: Viewer { id: owner.map(|owner| owner.id), country },
            is_service,
            is_moderator,
        })
    }
}

/// For routes that need to know only what the caller may see.
impl FromRequestParts<Store> for Reader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, store: &Store) -> Result<Self> {
        Ok(Self::new(store, &Caller::from_request_parts(parts, store).await?.viewer))
    }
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
