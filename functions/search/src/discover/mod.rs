//! Discover: tweets from outside a reader's home, found by what the reader and their circle do.

mod leads;
mod rank;

use axum::extract::State;
use flockline_api::{Answer, Caller, Id, Paging, Params, Path, Reader, Result, Shape, TweetJson};
use flockline_model::visibility::Surface;
use flockline_model::{TweetId, UserId, token};
use flockline_store::Store;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::circle::Circle;

type DiscoverPaging = Paging<20, 100>;

/// Why a tweet was picked.
#[derive(Clone, Serialize, Deserialize)]
enum Why {
    LikedByFollowed(UserId),
    Topic(String),
    LikedAuthor,
    NearYourFollows,
    Popular,
}

#[derive(Serialize, ToSchema)]
pub struct Discovery {
    #[serde(flatten)]
    tweet: TweetJson,
    /// `liked_by_followed`, `topic`, `liked_author`, `near_your_follows` or `popular`.
    reason: &'static str,
    /// The reason as a sentence.
    reason_text: String,
    /// For `liked_by_followed`, who liked it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    reason_user_id: Option<UserId>,
}

/// Find tweets for the caller from outside their home, best first
#[utoipa::path(
    get, path = "/2/users/{id}/discover", tag = "search", params(DiscoverPaging, Shape),
    responses((status = OK, body = Answer<Vec<Discovery>>))
)]
pub async fn discover(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Params((paging, shape)): Params<(DiscoverPaging, Shape)>,
) -> Result<Answer<Vec<Discovery>>> {
    let (owner, mut reader) = (caller.must_own(id)?, Reader::new(&store, &caller.viewer));
    // The token holds the rest of the ranking, so that later pages neither repeat nor cost another search.
    let scope = format!("discover for {owner}");
    let mut picks: Vec<(TweetId, Why)> = match paging.cursor(&scope)? {
        Some(token::AtMost::<{ rank::MOST_PICKS }, _>(picks)) => picks,
        None => {
            let circle = Circle::of(&store, owner).await?;
            rank::pick(leads::gather(&circle, &mut reader).await?, &circle, &mut reader).await?
        }
    };
    let page = reader.take_visible(Surface::Unsolicited, &mut picks, paging.limit, |(id, _)| *id).await?;
    let next_token = (!picks.is_empty()).then(|| token::encode(&scope, &picks)).transpose()?;
    let (ids, reasons): (Vec<_>, Vec<_>) = page.into_iter().unzip();
    let Answer { data, includes, errors, meta } = reader.present(&ids, &shape).await?.paged(next_token);
    let data = data.map(|tweets| {
        tweets.into_iter().zip(reasons).map(|(tweet, why)| Discovery::new(tweet, why)).collect()
    });
    Ok(Answer { data, includes, errors, meta })
}

impl Discovery {
    fn new(tweet: TweetJson, why: Why) -> Self {
        let (reason, reason_text) = match &why {
            Why::LikedByFollowed(_) => ("liked_by_followed", "Liked by someone you follow".into()),
            Why::Topic(label) => ("topic", format!("Because you liked or opened tweets about {label}")),
            Why::LikedAuthor => ("liked_author", "From an author whose tweets you liked or opened".into()),
            Why::NearYourFollows => ("near_your_follows", "From an account close to those you follow".into()),
            Why::Popular => ("popular", "Popular now".into()),
        };
        let reason_user_id = if let Why::LikedByFollowed(account) = why { Some(account) } else { None };
        Self { tweet, reason, reason_text, reason_user_id }
    }
}
