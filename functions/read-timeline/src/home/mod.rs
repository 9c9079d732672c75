//! The home timeline: pages by id, and polls by order of arrival.

pub mod explain;
mod parents;
mod poll;
mod repeats;
mod source;

use axum::extract::State;
use flockline_api::{
    Answer, Bounds, Caller, Exclude, FromQuery, Page, Paging, Params, Path, Problem, RawQuery, Reader,
    Result, Shape, TweetJson,
};
use flockline_model::timeline::Watermark;
use flockline_model::{UserId, Window, token};
use flockline_store::Consistency::Eventual;
use flockline_store::{Store, home};
use source::{Home, Place};

type HomePaging = Paging<100, 100>;
type Tweets = Answer<Vec<TweetJson>>;

pub struct SyncToken(Option<String>);

impl FromQuery for SyncToken {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        Ok(Self(query.take("sync_token")))
    }
}

/// Read one's own home timeline, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/timelines/reverse_chronological", tag = "timelines",
    params(
        ("sync_token" = Option<String>, Query, description = "An earlier `meta.sync_token`: returns what has been delivered since, whatever its id."),
        HomePaging, Bounds, Exclude, Shape
    ),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn get_home(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Params((paging, bounds, exclude, shape, sync)): Params<(HomePaging, Bounds, Exclude, Shape, SyncToken)>,
) -> Result<Tweets> {
    let request = Request { owner: caller.must_own(id)?, paging, window: bounds.0, exclude, shape };
    let Some(sync_token) = sync.0 else { return request.page(Reader::new(&store, &caller.viewer)).await };

    let invalid = |fault| Problem::invalid_parameter("sync_token", &sync_token, fault);
    if request.paging.token.is_some() || request.window != Window::ALL {
        return Err(invalid("it cannot be combined with a page token, an id or a time"));
    }
    let since = Watermark::decode(request.owner, &sync_token)
        .map_err(|_| invalid("it is not one of this timeline's"))?;
    request.poll(Reader::strong(&store, &caller.viewer), &since).await
}

struct Request {
    owner: UserId,
    paging: HomePaging,
    window: Window,
    exclude: Exclude,
    shape: Shape,
}

impl Request {
    async fn page(&self, mut reader: Reader) -> Result<Tweets> {
        let scope = format!("home of {}", self.owner);
        let place: Option<Place> = self.paging.cursor(&scope)?;
        let mut home = Home::open(&reader.store, self.owner, place, self.window, self.exclude).await?;
        let page = Page::fill(&mut home, self.paging.limit, &mut reader).await?;
        let next_token = page.rest.map(|rest| token::encode(&scope, &home.place(rest))).transpose()?;
        let mut answer = reader.present_page(&page.tweets, &self.shape, next_token).await?;
        answer.meta.get_or_insert_default().sync_token = Some(home.first_page.encode(self.owner)?);
        Ok(answer)
    }

    async fn poll(&self, mut reader: Reader, since: &Watermark) -> Result<Tweets> {
        let Some(mut arrivals) = home::arrivals(&reader.store, self.owner, since, Eventual).await? else {
            // The timeline has been rebuilt, so the token's positions mean nothing. The first page is the best answer.
            let mut answer = self.page(reader).await?;
            answer.meta.get_or_insert_default().gap = Some(true);
            return Ok(answer);
        };
        let mut tweets = poll::take(&mut arrivals, self.paging.limit, self.exclude, &mut reader).await?;
        if !self.exclude.replies {
            parents::add_to_poll(&mut tweets, self.owner, since, &mut reader).await?;
        }
        let watermark = arrivals.watermark();
        let mut answer = reader.present_page(&tweets, &self.shape, None).await?;
        let meta = answer.meta.get_or_insert_default();
        meta.gap = (arrivals.gap || since.misses_arrivals_before(&watermark)).then_some(true);
        meta.more = (!arrivals.is_empty()).then_some(true);
        meta.sync_token = Some(watermark.encode(self.owner)?);
        Ok(answer)
    }
}
