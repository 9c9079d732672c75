use bytes::Bytes;
use http::{Method, StatusCode};
use reqwest::Url;
use serde::Serialize;

use super::error::Error;

const LARGEST_BODY: usize = 64 * 1024;

/// A request, apart from how it travels. It may be sent twice, so it must be one that is safe to repeat.
pub struct Request<'a> {
    pub(super) method: Method,
    /// Segments, not yet percent-encoded.
    pub(super) path: &'a [&'a str],
    pub(super) query: &'a [(&'a str, &'a str)],
    pub(super) acting_as: Option<&'a str>,
    pub(super) body: Option<Bytes>,
}

impl<'a> Request<'a> {
    pub fn get(path: &'a [&'a str]) -> Self {
        Self { method: Method::GET, path, query: &[], acting_as: None, body: None }
    }

    pub fn post(path: &'a [&'a str], body: &impl Serialize) -> Result<Self, Error> {
        let request = Self::post_any_size(path, body)?;
        // A server that refuses it may hang up while it is being sent, which looks like an outage.
        if let Some(size) = request.body.as_ref().map(Bytes::len).filter(|size| *size > LARGEST_BODY) {
            let detail = format!("it has {size} bytes, and the API takes at most 64 KB");
            return Err(Error::Refused { status: StatusCode::PAYLOAD_TOO_LARGE, detail });
        }
        Ok(request)
    }

    pub(super) fn post_any_size(path: &'a [&'a str], body: &impl Serialize) -> Result<Self, Error> {
        Ok(Self { method: Method::POST, body: Some(serde_json::to_vec(body)?.into()), ..Self::get(path) })
    }

    pub fn patch(path: &'a [&'a str], body: &impl Serialize) -> Result<Self, Error> {
        Ok(Self { method: Method::PATCH, ..Self::post(path, body)? })
    }

    pub fn delete(path: &'a [&'a str]) -> Self {
        Self { method: Method::DELETE, ..Self::get(path) }
    }

    pub fn with_query(self, query: &'a [(&'a str, &'a str)]) -> Self {
        Self { query, ..self }
    }

    pub(super) fn url(&self, server: &Url) -> Url {
        let mut url = server.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(self.path);
        }
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(self.query);
        }
        url
    }

    /// As API Gateway passes it to a function.
    pub(super) fn decoded_path(&self) -> String {
        format!("/{}", self.path.join("/"))
    }

    pub fn acting_as(self, subject: &'a str) -> Self {
        Self { acting_as: Some(subject), ..self }
    }
}
