//! A tweet's media and poll.

use flockline_engine::read::ShownPoll;
use flockline_model::{Media, MediaKind, Tweet, TweetId, UploadId};
use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, wire_time};
use crate::Shape;

#[derive(Clone, Serialize, ToSchema)]
pub(super) struct Attachments {
    /// Empty beside a poll.
    media_keys: Vec<String>,
    /// A poll has its tweet's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Id>>)]
    poll_ids: Option<[TweetId; 1]>,
}

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Media)]
pub struct MediaJson {
    pub(crate) media_key: String,
    #[schema(value_type = String)]
    r#type: MediaKind,
    /// That of an upload expires, as the next two do. Read the tweet again for a new one.
    url: Option<String>,
    /// An uploaded picture at up to 680 pixels a side.
    preview_image_url: Option<String>,
    /// For an uploaded film.
    variants: Option<Vec<Variant>>,
    width: Option<u32>,
    height: Option<u32>,
    alt_text: Option<String>,
    /// To paint while an uploaded picture loads.
    blurhash: Option<String>,
    /// Whether its uploader has asked for a warning.
    sensitive: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Variant {
    content_type: &'static str,
    url: String,
}

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Poll)]
pub struct PollJson {
    #[schema(value_type = Id)]
    id: TweetId,
    options: Vec<PollOption>,
    duration_minutes: Option<u32>,
    #[schema(format = DateTime)]
    end_datetime: Option<String>,
    /// `open` or `closed`.
    voting_status: Option<&'static str>,
}

#[derive(Serialize, ToSchema)]
struct PollOption {
    /// From 1.
    position: u8,
    label: String,
    votes: u64,
}

impl Attachments {
    pub fn of(tweet: &Tweet) -> Option<Self> {
        let media_keys: Vec<_> =
            tweet.media.iter().enumerate().map(|(index, it)| media_key(tweet, index, it)).collect();
        let poll_ids = tweet.poll.as_ref().map(|_| [tweet.id]);
        (!media_keys.is_empty() || poll_ids.is_some()).then_some(Self { media_keys, poll_ids })
    }
}

impl MediaJson {
    pub fn all_of<'a>(tweet: &'a Tweet, shape: &'a Shape) -> impl Iterator<Item = Self> + 'a {
        tweet.media.iter().enumerate().map(|(index, media)| {
            let (fields, upload) = (&shape.media, media.upload.as_ref());
            let url = || Some(media.url.clone()).filter(|url| !url.is_empty());
            let film = upload.filter(|_| media.kind == MediaKind::Video);
            Self {
                media_key: media_key(tweet, index, media),
                r#type: media.kind,
                url: fields.pick("url", url),
                preview_image_url: fields.pick("preview_image_url", || upload?.preview_url.clone()),
                variants: fields.pick("variants", || {
                    Some(vec![Variant { content_type: "video/mp4", url: film.and(url())? }])
                }),
                width: fields.pick("width", || media.width),
                height: fields.pick("height", || media.height),
                alt_text: fields.pick("alt_text", || media.alt_text.clone()),
                blurhash: fields.pick("blurhash", || upload?.blurhash.clone()),
                sensitive: fields.pick("sensitive", || Some(upload?.sensitive)),
            }
        })
    }
}

impl PollJson {
    pub(crate) fn of(
        ShownPoll { tweet, poll, votes, is_open }: &ShownPoll,
        Shape { poll: fields, .. }: &Shape,
    ) -> Self {
        let options = (1..).zip(poll.options.clone()).zip(votes.by_option());
        Self {
            id: *tweet,
            options: options
                .map(|((position, label), votes)| PollOption { position, label, votes })
                .collect(),
            duration_minutes: fields.pick("duration_minutes", || Some(poll.minutes)),
            end_datetime: fields.pick("end_datetime", || Some(wire_time(poll.ends(*tweet)))),
            voting_status: fields.pick("voting_status", || Some(if *is_open { "open" } else { "closed" })),
        }
    }
}

pub(super) fn is_sensitive(media: &Media) -> bool {
    media.upload.as_ref().is_some_and(|upload| upload.sensitive)
}

/// It is given out before the upload's kind is known, so it has a photo's prefix whatever that turns out to be.
pub fn upload_key(id: UploadId) -> String {
    format!("3_{id}")
}

/// Clients keep media by these. So what the app hosts has other keys in each version of a tweet.
fn media_key(tweet: &Tweet, index: usize, media: &Media) -> String {
    let hosted = || format!("{}_{}", 100 * tweet.edits as usize + index + 1, tweet.id);
    media.upload.as_ref().map_or_else(hosted, |upload| upload_key(upload.id))
}
