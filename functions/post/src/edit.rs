use flockline_api::{Acting, Answer, Body, Params, Path, Result, Shape, TweetJson};
use flockline_engine::tweets;
use flockline_engine::use_case::EditTweet;
use flockline_model::TweetId;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::new_tweet::NewMedia;

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"text": "Hello again, #Flockline"}))]
pub struct TweetChanges {
    text: Option<String>,
    media: Option<NewMedia>,
    /// Replaces the whole object. `{}` clears it.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
}

/// Edit a tweet in place
///
/// Its author may, five times within `EditMinutes`. A service may at any time.
#[utoipa::path(
    patch, path = "/2/tweets/{id}", tag = "tweets", request_body = TweetChanges, params(Params<Shape>),
    responses((status = OK, body = Answer<TweetJson>))
)]
pub async fn edit_tweet(
    Acting(actor): Acting<EditTweet>,
    Path(id): Path<TweetId>,
    Params(shape): Params<Shape>,
    Body(TweetChanges { text, media, custom }): Body<TweetChanges>,
) -> Result<Answer<TweetJson>> {
    let (media, uploads) = NewMedia::parts(media)?;
    let changes = tweets::TweetChanges { text, media, uploads, custom };
    Ok(shape.lookup(tweets::edit(&actor, id, changes, shape.expansions).await?, "id").single())
}
