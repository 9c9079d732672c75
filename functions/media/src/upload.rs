use flockline_api::{Acting, Answer, Body, FromQuery, Id, Params, Path, RawQuery, Result, upload_key};
use flockline_engine::uploads::{self, ShownUpload};
use flockline_engine::use_case::{AppendToUpload, BeginUpload, FinishUpload, LookUpUpload};
use flockline_model::UploadId;
use flockline_model::upload::Upload;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use utoipa::{PartialSchema, ToSchema};

use crate::clean;
use crate::form::{FileFields, Form};

/// X's other fields, such as `media_type`, are accepted and not needed.
#[derive(Deserialize, ToSchema)]
pub struct NewUpload {
    /// A picture may have 20 MB, and a film 100 MB.
    #[schema(minimum = 1, maximum = 104_857_600)]
    total_bytes: u64,
}

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Upload)]
pub struct UploadJson {
    #[schema(value_type = Id)]
    id: UploadId,
    media_key: String,
    size: u64,
    /// For so long it can be attached.
    expires_after_secs: i64,
    /// From `initialize`. For 15 minutes, `PUT` the file there in place of `append`, with no `Authorization` header.
    upload_url: Option<String>,
    image: Option<ImageJson>,
    video: Option<VideoJson>,
    processing_info: ProcessingInfo,
}

#[derive(Serialize, ToSchema)]
#[schema(as = UploadedImage)]
struct ImageJson {
    w: u32,
    h: u32,
    /// As it will be served.
    image_type: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = UploadedVideo)]
struct VideoJson {
    video_type: String,
}

#[derive(Serialize, ToSchema)]
struct ProcessingInfo {
    /// `pending` until `finalize` has answered, and then `succeeded` or `failed`.
    state: &'static str,
    progress_percent: u8,
}

#[derive(Serialize, ToSchema)]
pub struct Appended {
    /// In seconds since 1970.
    expires_at: i64,
}

pub struct Named(UploadId);

impl FromQuery for Named {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let id = query.parameter("media_id", "The upload's id.").required(Id::schema);
        query.parameter("command", "Accepted for X's clients.").one_of(&[("STATUS", ())])?;
        id.map(Self)
    }
}

impl From<ShownUpload> for UploadJson {
    fn from(
        ShownUpload { upload: Upload { id, size, media, content_type, fault, .. }, seconds_left }: ShownUpload,
    ) -> Self {
        let (state, progress_percent) = match (&media, fault) {
            (Some(_), _) => ("succeeded", 100),
            (None, Some(_)) => ("failed", 100),
            (None, None) => ("pending", 0),
        };
        let (image, video) = match (media.and_then(|media| media.width.zip(media.height)), content_type) {
            (Some((w, h)), Some(image_type)) => (Some(ImageJson { w, h, image_type }), None),
            (_, video_type) => (None, video_type.map(|video_type| VideoJson { video_type })),
        };
        let processing_info = ProcessingInfo { state, progress_percent };
        Self {
            id,
            media_key: upload_key(id),
            size,
            expires_after_secs: seconds_left,
            upload_url: None,
            image,
            video,
            processing_info,
        }
    }
}

/// Upload a small file in one request
#[utoipa::path(
    post, path = "/2/media/upload", tag = "media",
    request_body(content((FileFields = "multipart/form-data"), (FileFields = "application/json"))),
    responses((status = OK, body = Answer<UploadJson>))
)]
pub async fn upload_media(Acting(actor): Acting<BeginUpload>, form: Form) -> Result<Answer<UploadJson>> {
    Ok(Answer::of(uploads::upload_at_once(&actor, form.media, clean).await?.into()))
}

/// Begin an upload of any size
#[utoipa::path(
    post, path = "/2/media/upload/initialize", tag = "media", request_body = NewUpload,
    responses((status = OK, body = Answer<UploadJson>))
)]
pub async fn initialize_upload(
    Acting(actor): Acting<BeginUpload>,
    Body(body): Body<NewUpload>,
) -> Result<Answer<UploadJson>> {
    let (upload, url) = uploads::begin(&actor, body.total_bytes).await?;
    Ok(Answer::of(UploadJson { upload_url: Some(url), ..upload.into() }))
}

/// Send one segment of an upload
#[utoipa::path(
    post, path = "/2/media/upload/{id}/append", tag = "media",
    request_body(content((FileFields = "multipart/form-data"), (FileFields = "application/json"))),
    responses((status = OK, body = Answer<Appended>))
)]
pub async fn append_to_upload(
    Acting(actor): Acting<AppendToUpload>,
    Path(id): Path<UploadId>,
    form: Form,
) -> Result<Answer<Appended>> {
    let shown = uploads::append(&actor, id, form.segment_index()?, form.media).await?;
    Ok(Answer::of(Appended { expires_at: shown.upload.expires().as_second() }))
}

/// Check and clean what has been sent
///
/// When it answers, the upload can be attached.
#[utoipa::path(post, path = "/2/media/upload/{id}/finalize", tag = "media", responses((status = OK, body = Answer<UploadJson>)))]
pub async fn finalize_upload(
    Acting(actor): Acting<FinishUpload>,
    Path(id): Path<UploadId>,
) -> Result<Answer<UploadJson>> {
    Ok(Answer::of(uploads::finish(&actor, id, clean).await?.into()))
}

/// Look up one of the caller's uploads
#[utoipa::path(
    get, path = "/2/media/upload", tag = "media", params(Params<Named>),
    responses((status = OK, body = Answer<UploadJson>))
)]
pub async fn get_upload(
    Acting(actor): Acting<LookUpUpload>,
    Params(Named(id)): Params<Named>,
) -> Result<Answer<UploadJson>> {
    Ok(Answer::of(uploads::look_up(&actor, id).await?.into()))
}
