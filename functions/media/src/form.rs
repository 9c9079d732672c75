//! A body that carries a file: a multipart form, or JSON with base64.

use axum::extract::{FromRequest, Request};
use axum::http::header::CONTENT_TYPE;
use base64::prelude::*;
use bytes::Bytes;
use flockline_api::{Body, Problem, Result};
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

/// X's other fields, such as `media_category`, are accepted and not needed: the bytes say what they are.
#[derive(Deserialize, ToSchema)]
pub struct FileFields {
    /// The file itself in a form, and base64 in JSON. Up to 4 MB.
    #[schema(format = Binary)]
    media: String,
    /// For `append`: from 0 to 999, in the order of the segments.
    #[schema(value_type = Option<u16>, maximum = 999)]
    segment_index: Option<Value>,
}

pub struct Form {
    pub media: Bytes,
    segment_index: Option<String>,
}

impl<S: Sync> FromRequest<S> for Form {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let content_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let boundary = content_type.and_then(|value| multer::parse_boundary(value).ok());
        // Lambda has limited its size.
        let body = axum::body::to_bytes(request.into_body(), usize::MAX).await.map_err(Problem::invalid)?;
        match boundary {
            Some(boundary) => Self::of_multipart(body, boundary).await,
            None => Self::of_json(&body),
        }
    }
}

impl Form {
    pub fn segment_index(&self) -> Result<u64> {
        let index = self.segment_index.as_ref().and_then(|index| index.trim().parse().ok());
        index.ok_or_else(|| Problem::invalid("`segment_index` is required, as a whole number."))
    }

    fn of_json(body: &[u8]) -> Result<Self> {
        let Body(FileFields { media, segment_index }) = Body::parse(body)?;
        let media = BASE64_STANDARD
            .decode(media)
            .map_err(|error| Problem::invalid(format!("`media` is not base64: {error}")))?;
        let segment_index =
            segment_index.map(|index| index.as_str().map_or_else(|| index.to_string(), String::from));
        Ok(Self { media: media.into(), segment_index })
    }

    async fn of_multipart(body: Bytes, boundary: String) -> Result<Self> {
        let malformed = |error| Problem::invalid(format!("The form is not valid: {error}."));
        let mut form =
            multer::Multipart::new(futures::stream::iter([Ok::<_, multer::Error>(body)]), boundary);
        let (mut media, mut segment_index) = (None, None);
        while let Some(field) = form.next_field().await.map_err(malformed)? {
            match field.name() {
                Some("media") => media = Some(field.bytes().await.map_err(malformed)?),
                Some("segment_index") => segment_index = Some(field.text().await.map_err(malformed)?),
                _ => {}
            }
        }
        Ok(Self {
            media: media.ok_or_else(|| Problem::invalid("The form has no field `media`."))?,
            segment_index,
        })
    }
}
