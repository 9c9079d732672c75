//! Lists of the tweets that point at an account or a tweet. The search index holds them as terms.

use flockline_api::{
    Answer, Bounds, Exclude, ListSource, Page, Paging, Params, Path, Reader, Result, Shape, TweetJson,
    UserJson,
};
use flockline_model::visibility::Surface;
use flockline_model::{Tweet, TweetId, UserId, Window};
use flockline_store::index;
use flockline_text::{Plan, Term};

use crate::QUERY_BUDGET;

type ShortPaging = Paging<10, 100>;
type LongPaging = Paging<100, 100>;
type Tweets = Answer<Vec<TweetJson>>;

/// List the tweets that mention or answer an account, newest first
#[utoipa::path(get, path = "/2/users/{id}/mentions", tag = "timelines", params(ShortPaging, Bounds, Shape), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_mentions(
    mut reader: Reader,
    Path(account): Path<UserId>,
    Params((paging, bounds, shape)): Params<(ShortPaging, Bounds, Shape)>,
) -> Result<Tweets> {
    let scope = format!("mentions of {account}");
    let window = paging.window(&scope, bounds.0)?;
    if let Some(refusal) = reader.refusal_for_account(account).await? {
        return Ok(refusal);
    }
    let page = Pointer::Mentions(account).page(window, paging.limit, Exclude::default(), &mut reader).await?;
    page.answer(&scope, &shape, &mut reader).await
}

/// List a tweet's quotes, newest first
#[utoipa::path(get, path = "/2/tweets/{id}/quote_tweets", tag = "tweets", params(ShortPaging, Exclude, Shape), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_quotes(
    mut reader: Reader,
    Path(id): Path<TweetId>,
    Params((paging, exclude, shape)): Params<(ShortPaging, Exclude, Shape)>,
) -> Result<Tweets> {
    let scope = format!("quotes of {id}");
    let window = paging.window(&scope, Window::ALL)?;
    if let Some(refusal) = reader.refusal_for_tweet(id).await? {
        return Ok(refusal);
    }
    Pointer::Quotes(id)
        .page(window, paging.limit, exclude, &mut reader)
        .await?
        .answer(&scope, &shape, &mut reader)
        .await
}

/// List a tweet's retweets, newest first
#[utoipa::path(get, path = "/2/tweets/{id}/retweets", tag = "tweets", params(LongPaging, Shape), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_retweets(
    mut reader: Reader,
    Path(id): Path<TweetId>,
    Params((paging, shape)): Params<(LongPaging, Shape)>,
) -> Result<Tweets> {
    if let Some(refusal) = reader.refusal_for_tweet(id).await? {
        return Ok(refusal);
    }
    let (scope, page) = retweets(id, &paging, &mut reader).await?;
    page.answer(&scope, &shape, &mut reader).await
}

/// List who retweeted a tweet, latest first
#[utoipa::path(get, path = "/2/tweets/{id}/retweeted_by", tag = "tweets", params(LongPaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_retweeters(
    mut reader: Reader,
    Path(id): Path<TweetId>,
    Params((paging, shape)): Params<(LongPaging, Shape)>,
) -> Result<Answer<Vec<UserJson>>> {
    if let Some(refusal) = reader.refusal_for_tweet(id).await? {
        return Ok(refusal);
    }
    let (scope, page) = retweets(id, &paging, &mut reader).await?;
    let authors: Vec<_> = page.tweets.iter().filter_map(|id| Some(reader.facts.tweet(*id)?.author)).collect();
    Ok(reader.list_users(&authors, &shape).await?.paged(page.next_token(&scope)?))
}

async fn retweets(id: TweetId, paging: &LongPaging, reader: &mut Reader) -> Result<(String, Page)> {
    let scope = format!("retweets of {id}");
    let page = Pointer::Retweets(id)
        .page(paging.window(&scope, Window::ALL)?, paging.limit, Exclude::default(), reader)
        .await?;
    Ok((scope, page))
}

#[derive(Clone, Copy)]
enum Pointer {
    Mentions(UserId),
    Quotes(TweetId),
    Retweets(TweetId),
}

impl Pointer {
    async fn page(self, window: Window, limit: usize, exclude: Exclude, reader: &mut Reader) -> Result<Page> {
        let (term, surface) = match self {
            Self::Mentions(account) => (Term::mentioning(account), Surface::Unsolicited),
            Self::Quotes(id) => (Term::quotes_of(id), Surface::Requested),
            Self::Retweets(id) => (Term::retweets_of_tweet(id), Surface::Requested),
        };
        let lists =
            index::candidates(&reader.store, &Plan::Term(term), window).await?.with_budget(QUERY_BUDGET);
        let mut source = ListSource { lists, surface, exclude, admits: |tweet: &Tweet| self.is_in(tweet) };
        Ok(Page::fill(&mut source, limit, reader).await?)
    }

    fn is_in(self, tweet: &Tweet) -> bool {
        match self {
            Self::Mentions(account) => tweet.addressees().any(|addressee| addressee == account),
            Self::Quotes(id) => tweet.quote_of.is_some_and(|quoted| quoted.id == id),
            Self::Retweets(id) => tweet.retweet_of.is_some_and(|original| original.id == id),
        }
    }
}
