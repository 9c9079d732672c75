use axum::http::StatusCode;
use flockline_api::{Acting, Answer, Body, Id, Path, Result, wire_time};
use flockline_engine::mutes::words;
use flockline_engine::use_case::{ListMutes, MuteWord, UnmuteWord};
use flockline_model::{MutedWord, Stamp, UserId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::hide::Muting;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"phrase": "season finale"}))]
pub struct NewMutedWord {
    /// A word, phrase, hashtag or emoji. It matches what a search for it would.
    #[schema(max_length = 100)]
    phrase: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = MutedWord)]
pub struct MutedWordJson {
    #[schema(value_type = Id)]
    id: Stamp,
    phrase: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(format = DateTime)]
    expires_at: Option<String>,
}

impl From<MutedWord> for MutedWordJson {
    fn from(MutedWord { id, phrase, expires }: MutedWord) -> Self {
        Self { id, phrase, expires_at: expires.map(wire_time) }
    }
}

/// Mute a word or a phrase
///
/// Tweets that have it leave the caller's home, mentions, notifications, Discover and sockets. Muting it again
/// changes when it expires.
#[utoipa::path(
    post, path = "/2/users/{id}/muted_words", tag = "graph", request_body = NewMutedWord,
    responses((status = CREATED, body = Answer<MutedWordJson>))
)]
pub async fn mute_word(
    Acting(actor): Acting<MuteWord>,
    Path(id): Path<UserId>,
    Body(NewMutedWord { phrase, expires_at }): Body<NewMutedWord>,
) -> Result<(StatusCode, Answer<MutedWordJson>)> {
    let word = words::mute(actor.must_own(id)?, &phrase, expires_at).await?;
    Ok((StatusCode::CREATED, Answer::of(word.into())))
}

/// List all the caller's muted words, newest first
#[utoipa::path(get, path = "/2/users/{id}/muted_words", tag = "graph", responses((status = OK, body = Answer<Vec<MutedWordJson>>)))]
pub async fn list_muted_words(
    Acting(actor): Acting<ListMutes>,
    Path(id): Path<UserId>,
) -> Result<Answer<Vec<MutedWordJson>>> {
    let words = words::list(actor.must_own(id)?).await?;
    Ok(Answer::list(words.into_iter().map(MutedWordJson::from).collect()).paged(None))
}

/// Unmute a word or a phrase
#[utoipa::path(delete, path = "/2/users/{id}/muted_words/{word_id}", tag = "graph", responses((status = OK, body = Answer<Muting>)))]
pub async fn unmute_word(
    Acting(actor): Acting<UnmuteWord>,
    Path((id, word)): Path<(UserId, Stamp)>,
) -> Result<Answer<Muting>> {
    words::unmute(actor.must_own(id)?, word).await?;
    Ok(Answer::of(Muting { muting: false }))
}
