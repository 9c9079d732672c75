use flockline_api::{Acting, Answer, Body, Id, Result};
use flockline_engine::uploads::{self, Description};
use flockline_engine::use_case::DescribeUpload;
use flockline_model::UploadId;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMetadata {
    #[schema(value_type = Id)]
    id: UploadId,
    metadata: Metadata,
}

/// What is left out stays as it is. X's other keys are accepted, and not kept.
#[skip_serializing_none]
#[derive(Deserialize, Serialize, ToSchema)]
struct Metadata {
    alt_text: Option<AltText>,
    sensitive_media_warning: Option<Warning>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AltText {
    #[schema(max_length = 1000)]
    text: String,
}

/// Any of these makes the media `sensitive`, and its tweet `possibly_sensitive`.
#[derive(Default, Deserialize, Serialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Warning {
    adult_content: bool,
    graphic_violence: bool,
    other: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Described {
    #[schema(value_type = Id)]
    id: UploadId,
    associated_metadata: Metadata,
}

/// Give an upload alt text, or a warning
///
/// Do so before attaching it.
#[utoipa::path(post, path = "/2/media/metadata", tag = "media", request_body = NewMetadata, responses((status = OK, body = Answer<Described>)))]
pub async fn describe_upload(
    Acting(actor): Acting<DescribeUpload>,
    Body(NewMetadata { id, metadata }): Body<NewMetadata>,
) -> Result<Answer<Described>> {
    let alt_text = metadata.alt_text.as_ref().map(|it| it.text.clone());
    let sensitive = metadata
        .sensitive_media_warning
        .as_ref()
        .map(|it| it.adult_content || it.graphic_violence || it.other);
    uploads::describe(&actor, id, Description { alt_text, sensitive }).await?;
    Ok(Answer::of(Described { id, associated_metadata: metadata }))
}
