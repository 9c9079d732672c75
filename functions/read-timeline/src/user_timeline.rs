use flockline_api::{
    Answer, Bounds, Exclude, ListSource, Page, Paging, Params, Path, Reader, Result, Shape, TweetJson,
};
use flockline_model::visibility::Surface;
use flockline_model::{Tweet, UserId};
use flockline_store::{Consistency, authored};

use crate::QUERY_BUDGET;

type TweetPaging = Paging<10, 100>;

/// List an account's tweets, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/tweets", tag = "timelines", params(TweetPaging, Bounds, Exclude, Shape),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn get_user_timeline(
    mut reader: Reader,
    Path(author): Path<UserId>,
    Params((paging, bounds, exclude, shape)): Params<(TweetPaging, Bounds, Exclude, Shape)>,
) -> Result<Answer<Vec<TweetJson>>> {
    let scope = format!("tweets of {author}");
    let window = paging.window(&scope, bounds.0)?;
    if let Some(refusal) = reader.refusal_for_account(author).await? {
        return Ok(refusal);
    }
    // Strongly, so that authors find what they have just posted.
    let lists = authored::merged(&reader.store, &[author], window, paging.limit, Consistency::Strong)
        .with_budget(QUERY_BUDGET);
    let mut source = ListSource { lists, surface: Surface::Requested, exclude, admits: |_: &Tweet| true };
    Page::fill(&mut source, paging.limit, &mut reader).await?.answer(&scope, &shape, &mut reader).await
}
