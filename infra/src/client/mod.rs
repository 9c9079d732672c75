//! A client of Flockline's API, for the commands that operate a running stack.

mod http;
mod invoke;

use std::time::Duration;

use axum::http::{Method, StatusCode};
use backon::{ExponentialBuilder, Retryable};
use bytes::Bytes;
use flockline_model::{TweetId, UserId};
use itertools::Itertools;
use reqwest::Url;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::http::Http;
use self::invoke::Invoker;
use crate::ops::Deployed;

/// Six to twelve seconds in all: enough for a throttled table or a restart, and little to wait for a dead server.
const BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(6).with_jitter();

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{detail} (HTTP {})", status.as_u16())]
    Refused { status: StatusCode, detail: String },
    #[error("no answer from {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("not the JSON of Flockline's API: {0}")]
    Json(#[from] serde_json::Error),
}

impl Error {
    pub fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Refused { status, .. } => Some(*status),
            Self::Unreachable { .. } | Self::Json(_) => None,
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Refused { status, .. } => matches!(status.as_u16(), 429 | 502..=504),
            Self::Unreachable { .. } => true,
            Self::Json(_) => false,
        }
    }
}

/// A request, apart from how it travels. It may be sent twice, so it must be one that is safe to repeat.
pub struct Request<'a> {
    method: Method,
    /// Segments, not yet percent-encoded.
    path: &'a [&'a str],
    query: &'a [(&'a str, &'a str)],
    acting_as: Option<&'a str>,
    body: Option<Bytes>,
}

impl<'a> Request<'a> {
    pub fn get(path: &'a [&'a str]) -> Self {
        Self { method: Method::GET, path, query: &[], acting_as: None, body: None }
    }

    pub fn post(path: &'a [&'a str], body: &impl Serialize) -> Result<Self, Error> {
        Ok(Self { method: Method::POST, body: Some(serde_json::to_vec(body)?.into()), ..Self::get(path) })
    }

    pub fn delete(path: &'a [&'a str]) -> Self {
        Self { method: Method::DELETE, ..Self::get(path) }
    }

    pub fn with_query(self, query: &'a [(&'a str, &'a str)]) -> Self {
        Self { query, ..self }
    }

    fn url(&self, server: &Url) -> Url {
        let mut url = server.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(self.path);
        }
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(self.query);
        }
        url
    }

    pub fn acting_as(self, subject: &'a str) -> Self {
        Self { acting_as: Some(subject), ..self }
    }
}

pub struct Response {
    pub status: StatusCode,
    body: Bytes,
}

impl Response {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        Ok(serde_json::from_slice(&self.body)?)
    }

    /// The id of the account or tweet that the answer holds.
    pub fn id<Id: DeserializeOwned>(&self) -> Result<Id, Error> {
        self.found_id()?.ok_or_else(|| Error::Json(serde::de::Error::missing_field("data")))
    }

    fn found_id<Id: DeserializeOwned>(&self) -> Result<Option<Id>, Error> {
        #[derive(Deserialize)]
        struct Answer<Id> {
            data: Option<Resource<Id>>,
        }

        #[derive(Deserialize)]
        struct Resource<Id> {
            id: Id,
        }

        Ok(self.json::<Answer<Id>>()?.data.map(|resource| resource.id))
    }

    fn accepted(self) -> Result<Self, Error> {
        if self.status.is_success() {
            return Ok(self);
        }
        let detail = self.json().ok().and_then(Problem::cause);
        let detail = detail.unwrap_or_else(|| self.status.canonical_reason().unwrap_or("Refused").to_owned());
        Err(Error::Refused { status: self.status, detail })
    }
}

#[derive(Deserialize)]
struct Problem {
    detail: Option<String>,
    #[serde(default)]
    errors: Vec<Fault>,
}

#[derive(Deserialize)]
struct Fault {
    message: String,
}

impl Problem {
    /// Where X's format lists faults, its `detail` may say only that there are some.
    fn cause(self) -> Option<String> {
        if self.errors.is_empty() {
            self.detail
        } else {
            Some(self.errors.iter().map(|fault| &fault.message).join("; "))
        }
    }
}

pub enum Client {
    Http(Http),
    Lambda(Box<Invoker>),
}

impl Client {
    /// Makes sure, without retrying, that the server is there and takes `token` for a service's.
    /// With no token, asks for one, which only `flockline serve` will give.
    pub async fn connect(server: Url, token: Option<String>) -> anyhow::Result<Self> {
        let token = match token {
            Some(token) => token,
            None => {
                Self::local_token(
                    server.clone(),
                    &json!({ "subject": "flockline", "service": true }),
                    "--token",
                )
                .await?
            }
        };
        let transport = Http::new(server, Some(token))?;
        let for_services_only = Request::get(&["2", "users", "by", "subject", "flockline"]);
        let answer = transport.exchange(&for_services_only).await;
        explain(answer, "the server did not take the token, which must be a service's")?;
        Ok(Self::Http(transport))
    }

    /// `flag` is how the user can give a token instead.
    pub async fn local_token(server: Url, identity: &Value, flag: &str) -> anyhow::Result<String> {
        #[derive(Deserialize)]
        struct Grant {
            access_token: String,
        }

        let answer = Http::new(server, None)?.exchange(&Request::post(&["local", "token"], identity)?).await;
        let grant = answer.and_then(|answer| answer.json::<Grant>());
        Ok(explain(grant, &format!("the server hands out no tokens, so pass {flag}"))?.access_token)
    }

    pub fn with_token(server: Url, token: Option<String>) -> anyhow::Result<Self> {
        Http::new(server, token).map(Self::Http)
    }

    /// A service of a deployed stack, by the operator's AWS credentials.
    pub async fn invoking(stack: Deployed) -> anyhow::Result<Self> {
        Ok(Self::Lambda(Box::new(Invoker::new(stack).await?)))
    }

    pub async fn send_once(&self, request: &Request<'_>) -> Result<Response, Error> {
        match self {
            Self::Http(http) => http.exchange(request).await,
            Self::Lambda(invoker) => invoker.exchange(request).await,
        }
    }

    pub async fn send(&self, request: Request<'_>) -> Result<Response, Error> {
        (|| self.send_once(&request)).retry(BACKOFF).when(Error::is_transient).await
    }

    /// The author's tweet with this external id.
    pub async fn find_tweet(
        &self,
        subject: &str,
        author: UserId,
        external_id: &str,
    ) -> Result<Option<TweetId>, Error> {
        let path = ["2", "users", &author.to_string(), "tweets", "by", "external_id", external_id];
        self.send(Request::get(&path).acting_as(subject)).await?.found_id()
    }
}

fn explain<T>(outcome: Result<T, Error>, refusal: &str) -> anyhow::Result<T> {
    outcome.map_err(|error| {
        let advice = match error.status() {
            Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => refusal,
            _ => "cannot reach Flockline; start `flockline serve`, or check --url",
        };
        anyhow::Error::new(error).context(advice.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use axum::Router;
    use axum::routing::any;
    use parking_lot::Mutex;
    use tokio::net::TcpListener;

    use super::*;

    /// A client of a server that gives these answers in turn.
    async fn client_hearing(answers: Vec<(u16, &'static str)>) -> Client {
        let answers = Arc::new(Mutex::new(answers.into_iter()));
        let answer = move || {
            let (status, body) = answers.lock().next().unwrap();
            async move { (StatusCode::from_u16(status).unwrap(), body) }
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        tokio::spawn(axum::serve(listener, Router::new().fallback(any(answer))).into_future());
        Client::with_token(server, None).unwrap()
    }

    #[tokio::test]
    async fn throttling_and_outages_are_waited_out() {
        let client = client_hearing(vec![(429, ""), (503, ""), (201, "{}")]).await;
        assert_eq!(client.send(Request::get(&["2"])).await.unwrap().status, StatusCode::CREATED);
    }

    #[tokio::test]
    async fn a_refusal_is_final_and_gives_its_most_exact_cause() {
        let client = client_hearing(vec![
            (409, r#"{"detail": "Taken"}"#),
            (400, r#"{"detail": "Something is invalid", "errors": [{"message": "Too long"}]}"#),
            (404, "<html>"),
        ])
        .await;
        for expected in ["Taken (HTTP 409)", "Too long (HTTP 400)", "Not Found (HTTP 404)"] {
            assert_eq!(client.send(Request::get(&["2"])).await.err().unwrap().to_string(), expected);
        }
    }
}
