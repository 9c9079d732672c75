//! The S3 bucket that holds the bytes of uploads.
//!
//! | Key | Holds |
//! |---|---|
//! | `incoming/account/upload/whole`, or `…/segment` | What was sent. It is never served, and S3 expires it |
//! | `media/account/upload`, and `…-preview` | What has been checked and cleaned |
//!
//! Four kinds of call do not need S3's SDK. Each is a [signed URL](signer), whether a function or a client then uses it.

mod exchange;
mod signer;

use std::fmt;
use std::sync::OnceLock;

use aws_sdk_dynamodb::config::Credentials;
use aws_types::SdkConfig;
use bytes::Bytes;
use flockline_model::{UploadId, UserId, Variables};
use parking_lot::Mutex;

use self::exchange::{Exchange, Outgoing};
pub use self::signer::Signer;
use crate::Result;

/// A key's content never changes, and only who has its URL may keep it.
const CACHING: &str = "private, max-age=86400, immutable";

pub struct Bucket {
    /// Its scheme and host, and what comes before a key in a path.
    origin: String,
    prefix: String,
    aws: SdkConfig,
    credentials: Mutex<Option<Credentials>>,
    /// Most functions only sign.
    exchange: OnceLock<Exchange>,
}

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub owner: UserId,
    pub upload: UploadId,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// As a client has put it into the bucket itself.
    Whole,
    Segment(u16),
    Media,
    Preview,
}

#[derive(Clone, Debug)]
pub struct File {
    pub content_type: String,
    pub bytes: Bytes,
}

impl fmt::Display for Object {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { owner, upload, part } = self;
        match part {
            Part::Whole => write!(out, "incoming/{owner}/{upload}/whole"),
            Part::Segment(number) => write!(out, "incoming/{owner}/{upload}/{number}"),
            Part::Media => write!(out, "media/{owner}/{upload}"),
            Part::Preview => write!(out, "media/{owner}/{upload}-preview"),
        }
    }
}

impl Bucket {
    /// `None` where uploads are off.
    pub(crate) fn new(aws: &SdkConfig, variables: Variables) -> Option<Self> {
        let (name, region) = (variables.optional("MEDIA_BUCKET")?, aws.region()?);
        let domain = if region.as_ref().starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
        let (origin, prefix) =
            match variables.optional("ENDPOINT_OVERRIDE_S3").as_deref().or(aws.endpoint_url()) {
                Some(emulator) => (emulator.trim_end_matches('/').into(), format!("/{name}/")),
                None => (format!("https://{name}.s3.{region}.{domain}"), "/".into()),
            };
        Some(Self {
            origin,
            prefix,
            aws: aws.clone(),
            credentials: Mutex::default(),
            exchange: OnceLock::new(),
        })
    }

    pub async fn get(&self, object: Object) -> Result<Option<File>> {
        self.call("GET", object, &[], Bytes::new()).await
    }

    pub async fn put(&self, object: Object, File { content_type, bytes }: File) -> Result<()> {
        let headers = [("content-type", content_type.as_str()), ("cache-control", CACHING)];
        self.call("PUT", object, &headers, bytes).await.map(drop)
    }

    /// It need not be there.
    pub async fn delete(&self, object: Object) -> Result<()> {
        self.call("DELETE", object, &[], Bytes::new()).await.map(drop)
    }

    async fn call(
        &self,
        method: &'static str,
        object: Object,
        headers: &[(&'static str, &str)],
        body: Bytes,
    ) -> Result<Option<File>> {
        let path = self.signer().await?.path_for_now(method, object, headers)?;
        let headers = headers.iter().map(|(name, value)| (*name, (*value).to_owned())).collect();
        let exchange = self.exchange.get_or_init(|| Exchange::new(&self.aws, &self.origin));
        exchange.send(Outgoing { method, path, headers, body }).await
    }
}
