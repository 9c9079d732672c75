//! A signed URL lets whoever has it make one call, with this function's rights, for a while.

use std::time::{Duration, SystemTime};

use aws_sdk_dynamodb::config::{Credentials, ProvideCredentials};
use aws_sigv4::http_request::{
    PercentEncodingMode, SignableBody, SignableRequest, SignatureLocation, SigningSettings,
    UriPathNormalizationMode, sign,
};
use aws_sigv4::sign::v4::SigningParams;
use aws_smithy_runtime_api::client::identity::Identity;

use super::{Bucket, Object};
use crate::{Error, Result};

/// For a call to begin in.
const CALLING_TIME: Duration = Duration::from_mins(15);

pub struct Signer<'a> {
    bucket: &'a Bucket,
    identity: Identity,
}

impl Bucket {
    pub async fn signer(&self) -> Result<Signer<'_>> {
        let lasts = |it: &Credentials| it.expiry().is_none_or(|end| end > SystemTime::now() + CALLING_TIME);
        let kept = self.credentials.lock().clone().filter(lasts);
        let credentials = match kept {
            Some(credentials) => credentials,
            None => {
                let provider =
                    self.aws.credentials_provider().ok_or_else(|| refused("there are no credentials"))?;
                let fresh = provider.provide_credentials().await.map_err(refused)?;
                self.credentials.lock().insert(fresh).clone()
            }
        };
        Ok(Signer { bucket: self, identity: credentials.into() })
    }
}

impl Signer<'_> {
    /// It stays the same for half its lifetime, so that clients can keep what it leads to.
    pub fn url_to_read(&self, object: Object, lifetime: Duration) -> Result<String> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let start = SystemTime::UNIX_EPOCH + Duration::from_secs(now - now % (lifetime.as_secs() / 2).max(1));
        Ok(self.bucket.origin.clone() + &self.path("GET", object, &[], start, lifetime)?)
    }

    /// It takes just so many bytes.
    pub fn url_to_write(&self, object: Object, size: u64) -> Result<String> {
        Ok(self.bucket.origin.clone()
            + &self.path_for_now("PUT", object, &[("content-length", &size.to_string())])?)
    }

    pub(super) fn path_for_now(
        &self,
        method: &str,
        object: Object,
        headers: &[(&str, &str)],
    ) -> Result<String> {
        // S3 goes by the real time, whatever the store's clock says.
        self.path(method, object, headers, SystemTime::now(), CALLING_TIME)
    }

    /// With its query.
    fn path(
        &self,
        method: &str,
        object: Object,
        headers: &[(&str, &str)],
        start: SystemTime,
        lifetime: Duration,
    ) -> Result<String> {
        let mut settings = SigningSettings::default();
        (settings.signature_location, settings.expires_in) = (SignatureLocation::QueryParams, Some(lifetime));
        settings.percent_encoding_mode = PercentEncodingMode::Single;
        settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;
        let Bucket { origin, prefix, aws, .. } = self.bucket;
        let parameters =
            SigningParams::builder().identity(&self.identity).name("s3").time(start).settings(settings);
        let parameters =
            parameters.region(aws.region().map_or("", AsRef::as_ref)).build().map_err(refused)?;
        let url = format!("{origin}{prefix}{object}");
        let request =
            SignableRequest::new(method, url, headers.iter().copied(), SignableBody::UnsignedPayload);
        let (signature, _) =
            sign(request.map_err(refused)?, &parameters.into()).map_err(refused)?.into_parts();
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(signature.params()).finish();
        Ok(format!("{prefix}{object}?{query}"))
    }
}

fn refused(cause: impl ToString) -> Error {
    Error::Rejected { operation: "signing a URL", cause: cause.to_string() }
}
