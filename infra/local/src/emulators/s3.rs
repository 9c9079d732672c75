//! The bucket of uploads, in a folder. Browsers must reach it, so it is served beside the API, and checks every signature.

use std::fs;

use anyhow::{Context, Result, anyhow};
use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use flockline_template::Template;
use s3s::auth::SimpleAuth;
use s3s::service::{S3Service, S3ServiceBuilder};
use s3s_fs::FileSystem;
use tempfile::TempDir;
use tower_http::cors::CorsLayer;

use crate::data::Data;

const BUCKET: &str = "uploads";

pub struct EmbeddedS3 {
    service: S3Service,
    /// For a stack that keeps nothing.
    _scratch: Option<TempDir>,
}

impl EmbeddedS3 {
    /// Leads the template's functions to it at `url`. `None` if they have no bucket.
    pub fn open(data: &Data, url: &str, template: &mut Template) -> Result<Option<Self>> {
        if template.of_type::<serde::de::IgnoredAny>("AWS::S3::Bucket")?.is_empty() {
            return Ok(None);
        }
        template.set_variable("MEDIA_BUCKET", BUCKET);
        template.set_variable("ENDPOINT_OVERRIDE_S3", url);
        let (root, scratch) = match data.path("s3") {
            Some(root) => (root, None),
            None => tempfile::tempdir().map(|scratch| (scratch.path().to_owned(), Some(scratch)))?,
        };
        fs::create_dir_all(root.join(BUCKET)).with_context(|| format!("cannot create {}", root.display()))?;
        let mut service = S3ServiceBuilder::new(FileSystem::new(root).map_err(|error| anyhow!("{error:?}"))?);
        service.set_auth(SimpleAuth::from_single("local", "local"));
        Ok(Some(Self { service: service.build(), _scratch: scratch }))
    }

    pub fn router(&self) -> Router {
        let objects = Router::new().route(&format!("/{BUCKET}/{{*key}}"), any(serve));
        objects.layer(CorsLayer::permissive()).with_state(self.service.clone())
    }
}

async fn serve(State(service): State<S3Service>, request: Request) -> Response {
    match service.call(request.map(s3s::Body::http_body_unsync)).await {
        Ok(response) => response.map(Body::new),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
