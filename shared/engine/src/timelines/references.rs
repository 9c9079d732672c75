//! Lists of the tweets that point at an account or a tweet. The search index holds them as terms.

use flockline_model::visibility::Surface;
use flockline_model::{Tweet, TweetId, UserId};
use flockline_store::index;
use flockline_text::{Plan, Term};

use super::QUERY_BUDGET;
use super::request::TimelineRequest;
use crate::read::{Found, ListSource, Page, PageRequest, Reader, ShownAccount, ShownTweet, Unavailable};
use crate::use_case::ListReferences;
use crate::{Actor, Result};

#[derive(Clone, Copy)]
pub enum References {
    /// Replies to the account too.
    Mentions(UserId),
    Quotes(TweetId),
    Retweets(TweetId),
}

pub async fn list(
    actor: &Actor<ListReferences>,
    references: References,
    request: TimelineRequest,
) -> Result<Found<ShownTweet>> {
    let read = async |request: TimelineRequest| {
        let mut reader = actor.reader();
        Ok(match references.page(&request, &mut reader).await? {
            Ok(page) => page.show(&references.scope(), request.page.expansions, &mut reader).await?,
            Err(unavailable) => unavailable.into(),
        })
    };
    actor.fit(request, read).await
}

pub async fn retweeters(
    actor: &Actor<ListReferences>,
    tweet: TweetId,
    page: PageRequest,
) -> Result<Found<ShownAccount>> {
    let read = async |page: PageRequest| {
        let (retweets, expansions, mut reader) =
            (References::Retweets(tweet), page.expansions, actor.reader());
        let page = match retweets.page(&page.into(), &mut reader).await? {
            Ok(page) => page,
            Err(unavailable) => return Ok(unavailable.into()),
        };
        let authors: Vec<_> =
            page.tweets.iter().filter_map(|id| Some(reader.facts.tweet(*id)?.author)).collect();
        Ok(reader.list_accounts(&authors, expansions).await?.paged(page.next_token(&retweets.scope())?))
    };
    actor.fit(page, read).await
}

impl References {
    fn scope(self) -> String {
        match self {
            Self::Mentions(account) => format!("mentions of {account}"),
            Self::Quotes(id) => format!("quotes of {id}"),
            Self::Retweets(id) => format!("retweets of {id}"),
        }
    }

    /// The inner error is for what they point at.
    async fn page(self, request: &TimelineRequest, reader: &mut Reader) -> Result<Result<Page, Unavailable>> {
        let window = request.page.window(&self.scope(), request.window);
        // A foreign page token is refused first, except by a tweet's retweets.
        let window = if matches!(self, Self::Retweets(_)) { window } else { Ok(window?) };
        let (term, surface, unavailable) = match self {
            Self::Mentions(account) => {
                if reader.viewer.id == Some(account) {
                    reader.heed_muted_words().await?;
                }
                (Term::mentioning(account), Surface::Unsolicited, reader.unavailable_account(account).await?)
            }
            Self::Quotes(id) => {
                (Term::quotes_of(id), Surface::Requested, reader.unavailable_tweet(id).await?)
            }
            Self::Retweets(id) => {
                (Term::retweets_of_tweet(id), Surface::Requested, reader.unavailable_tweet(id).await?)
            }
        };
        if let Some(unavailable) = unavailable {
            return Ok(Err(unavailable));
        }
        let lists =
            index::candidates(&reader.store, &Plan::Term(term), window?).await?.with_budget(QUERY_BUDGET);
        let admits = |tweet: &Tweet| self.include(tweet);
        let mut source = ListSource { lists, surface, exclude: request.exclude.clone(), admits };
        Ok(Ok(Page::fill_and_look_on(&mut source, request.page.limit, reader).await?))
    }

    fn include(self, tweet: &Tweet) -> bool {
        match self {
            Self::Mentions(account) => tweet.addressees().any(|addressee| addressee == account),
            Self::Quotes(id) => tweet.quote_of.is_some_and(|quoted| quoted.id == id),
            Self::Retweets(id) => tweet.retweet_of.is_some_and(|original| original.id == id),
        }
    }
}
