//! Uploads a file in segments, which works by either transport.

use base64::prelude::*;
use flockline_model::UploadId;
use serde_json::json;

use super::{Client, Error, Request};

/// In base64, it leaves room in Lambda's 6 MB.
const SEGMENT_BYTES: usize = 3 << 20;

impl Client {
    pub async fn upload(
        &self,
        subject: &str,
        bytes: &[u8],
        alt_text: Option<&str>,
        is_sensitive: bool,
    ) -> Result<UploadId, Error> {
        let post = async |path: &[&str], body| {
            let path = [&["2", "media"], path].concat();
            self.send(Request::post_any_size(&path, &body)?.acting_as(subject)).await
        };
        let id: UploadId =
            post(&["upload", "initialize"], json!({"total_bytes": bytes.len()})).await?.id()?;
        let name = id.to_string();
        for (index, segment) in bytes.chunks(SEGMENT_BYTES).enumerate() {
            post(
                &["upload", &name, "append"],
                json!({"segment_index": index, "media": BASE64_STANDARD.encode(segment)}),
            )
            .await?;
        }
        post(&["upload", &name, "finalize"], json!({})).await?;
        if alt_text.is_some() || is_sensitive {
            let alt_text = alt_text.map(|text| json!({"text": text}));
            let metadata = json!({"alt_text": alt_text, "sensitive_media_warning": {"other": is_sensitive}});
            post(&["metadata"], json!({"id": id, "metadata": metadata})).await?;
        }
        Ok(id)
    }
}
