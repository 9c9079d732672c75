use flockline_model::{TweetId, Window, token};
use flockline_text::Query;

use super::WEEK;
use super::matches::{Matches, Place};
use super::relevancy::Relevancy;
use super::resolve::resolve;
use crate::read::{Found, Page, PageRequest, Reader, ShownTweet};
use crate::use_case::{SearchAll, SearchRecent};
use crate::{Actor, Result};

#[derive(Clone)]
pub struct Search {
    /// The query as it was written. A page token is good for the same text alone.
    pub text: String,
    pub query: Query,
    pub order: Order,
}

#[derive(Clone, Copy, Default)]
pub enum Order {
    #[default]
    Recency,
    Relevancy,
}

/// In the last seven days.
pub async fn recent(
    actor: &Actor<SearchRecent>,
    search: Search,
    window: Window,
    page: PageRequest,
) -> Result<Found<ShownTweet>> {
    let window = window.at_least(TweetId::first_at(actor.store.now() - WEEK));
    actor.fit(page, async |page| search.clone().run(window, page, &mut actor.reader()).await).await
}

pub async fn all(
    actor: &Actor<SearchAll>,
    search: Search,
    window: Window,
    page: PageRequest,
) -> Result<Found<ShownTweet>> {
    actor.fit(page, async |page| search.clone().run(window, page, &mut actor.reader()).await).await
}

impl Search {
    async fn run(self, window: Window, page: PageRequest, reader: &mut Reader) -> Result<Found<ShownTweet>> {
        let query = &resolve(self.query, reader).await?;
        Ok(match self.order {
            Order::Recency => {
                // A sweep's token holds more than an id, so it has a scope of its own.
                let (scope, sweeping) = (format!("search {}", self.text), format!("sweep {}", self.text));
                let place = match page.cursor(&sweeping) {
                    Ok(Some(place)) => place,
                    _ => page.cursor(&scope)?.map_or(Place::START, Place::At),
                };
                match Matches::open(query, window, place, reader).await? {
                    Ok(mut matches) => {
                        Page::fill_and_look_on(&mut matches, page.limit, reader)
                            .await?
                            .show(&scope, page.expansions, reader)
                            .await?
                    }
                    Err(next) => {
                        let next_token =
                            token::encode(&sweeping, &next).map_err(flockline_store::Error::from)?;
                        reader.show_tweets(&[], page.expansions).await?.paged(Some(next_token))
                    }
                }
            }
            Order::Relevancy => {
                let scope = format!("relevancy {}", self.text);
                let (tweets, next_token) = page.ranked(&scope, &Relevancy { query, window }, reader).await?;
                reader.show_tweets(&tweets, page.expansions).await?.paged(next_token)
            }
        })
    }
}
