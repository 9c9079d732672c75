use axum::extract::State;
use flockline_api::{Answer, Caller, Paging, Params, Path, Reader, Result, Shape, UserJson};
use flockline_model::visibility::{Surface, judge_account};
use flockline_model::{Fact, UserId, token};
use flockline_store::Store;
use itertools::Itertools;

use crate::circle::{Circle, most_followed};

const MOST_SUGGESTIONS: usize = 100;

type SuggestionPaging = Paging<10, 100>;

/// Suggest accounts for the caller to follow, best first
#[utoipa::path(
    get, path = "/2/users/{id}/suggestions", tag = "search", params(SuggestionPaging, Shape),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn suggest_accounts(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Params((paging, shape)): Params<(SuggestionPaging, Shape)>,
) -> Result<Answer<Vec<UserJson>>> {
    let (owner, mut reader) = (caller.must_own(id)?, Reader::new(&store, &caller.viewer));
    let scope = format!("suggestions for {owner}");
    let mut ranked = match paging.cursor(&scope)? {
        Some(token::AtMost::<MOST_SUGGESTIONS, UserId>(ranked)) => ranked,
        None => {
            let circle = Circle::of(&store, owner).await?;
            let (near, popular) = (circle.near(&store).await?, most_followed(&mut reader).await?);
            near.into_iter()
                .chain(popular)
                .filter(|account| circle.is_new(*account))
                .unique()
                .take(MOST_SUGGESTIONS)
                .collect_vec()
        }
    };
    let mut page = Vec::new();
    while page.len() < paging.limit && !ranked.is_empty() {
        let batch: Vec<_> = ranked.drain(..ranked.len().min(paging.limit - page.len())).collect();
        reader.load(batch.iter().copied().flat_map(Fact::about).collect()).await?;
        page.extend(
            batch
                .into_iter()
                .filter(|id| judge_account(Surface::Unsolicited, &reader.viewer, *id, &reader.facts).is_ok()),
        );
    }
    let next_token = (!ranked.is_empty()).then(|| token::encode(&scope, &ranked)).transpose()?;
    Ok(reader.list_users(&page, &shape).await?.paged(next_token))
}
