//! Cognito's part, which issues tokens, and the JWT authorizer's, which checks them.

use std::collections::BTreeMap;

use anyhow::Result;
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, get_current_timestamp};
use serde_json::{Value, json};

use super::problem::Problem;
use crate::data::Data;

const KEY_FILE: &str = "token.key";
const ISSUER: &str = "flockline-serve";
const AUDIENCE: &str = "local";
/// By the real clock, so that moving the functions' clock expires no one.
const LIFETIME_SECONDS: u64 = 10 * 365 * 24 * 60 * 60;

/// Claims as API Gateway passes them on: every value is a string.
pub type Claims = BTreeMap<String, String>;

pub struct Tokens {
    signing: EncodingKey,
    verifying: DecodingKey,
    rules: Validation,
}

impl Tokens {
    pub fn open(data: &Data) -> Result<Self> {
        let key = match data.read(KEY_FILE)? {
            Some(key) => key,
            None => {
                let key = BASE64_STANDARD.encode(rand::random::<[u8; 32]>());
                data.write(KEY_FILE, &key)?;
                key
            }
        };
        let mut rules = Validation::new(Algorithm::HS256);
        rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        rules.set_issuer(&[ISSUER]);
        rules.set_audience(&[AUDIENCE]);
        rules.validate_nbf = true;
        let key = key.as_bytes();
        Ok(Self { signing: EncodingKey::from_secret(key)?, verifying: DecodingKey::from_secret(key)?, rules })
    }

    pub fn issue(&self, subject: &str, groups: &[&str]) -> Result<String> {
        let now = get_current_timestamp();
        let mut claims = json!({
            "sub": subject,
            "iss": ISSUER,
            "aud": AUDIENCE,
            "client_id": AUDIENCE,
            "token_use": "access",
            "iat": now,
            "exp": now + LIFETIME_SECONDS,
        });
        if !groups.is_empty() {
            claims["cognito:groups"] = json!(groups);
        }
        Ok(jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.signing)?)
    }

    pub fn authorize(&self, headers: &HeaderMap) -> Result<Claims, Problem> {
        let refuse = |detail| Problem::new(StatusCode::UNAUTHORIZED, detail);
        let token = bearer_token(headers).ok_or_else(|| {
            refuse("Send the header `Authorization: Bearer <token>`. POST /local/token gives one.")
        })?;
        let verified = jsonwebtoken::decode::<BTreeMap<String, Value>>(token, &self.verifying, &self.rules)
            .map_err(|_| {
            refuse("The token is malformed, has expired, or was not issued by this server.")
        })?;
        Ok(verified.claims.into_iter().map(|(name, value)| (name, flatten(&value))).collect())
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn flatten(claim: &Value) -> String {
    match claim {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(flatten).join(" ")),
        other => other.to_string(),
    }
}
