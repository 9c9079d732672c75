use std::mem::swap;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use flockline_engine::read::{self, Candidate, Name, ShownAccount, ShownTweet};
use flockline_model::visibility::{self, Surface, Verdict, Viewer};
use flockline_model::{Account, Entry, Fact, Facts, Notification, Tweet, TweetId, UserId, token};
use flockline_store::{Lists, Result as Stored, Store};

use super::{Caller, Exclude};
use crate::{Answer, Includes, Problem, Result, Shape, TweetJson, UserJson};

#[deprecated(note = "use `flockline_engine::read::Reader`, and render with a `Shape`")]
pub struct Reader {
    pub store: Store,
    pub viewer: Viewer,
    pub facts: Facts,
    open: fn(&Store, &Viewer) -> read::Reader,
}

/// Calls a method of the engine's reader, which has this one's facts meanwhile.
macro_rules! lend {
    ($owner:expr, |$reader:ident| $call:expr) => {{
        let mut $reader = ($owner.open)(&$owner.store, &$owner.viewer);
        swap(&mut $reader.facts, &mut $owner.facts);
        let outcome = $call.await;
        $owner.facts = $reader.facts;
        outcome?
    }};
}

impl FromRequestParts<Store> for Reader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, store: &Store) -> Result<Self> {
        Ok(Self::new(store, &Caller::from_request_parts(parts, store).await?.viewer))
    }
}

type Tweets = Answer<Vec<TweetJson>>;
type Users = Answer<Vec<UserJson>>;

impl Reader {
    pub fn new(store: &Store, viewer: &Viewer) -> Self {
        Self {
            store: store.clone(),
            viewer: viewer.clone(),
            facts: Facts::default(),
            open: read::Reader::new,
        }
    }

    pub fn strong(store: &Store, viewer: &Viewer) -> Self {
        Self { open: read::Reader::strong, ..Self::new(store, viewer) }
    }

    pub async fn load(&mut self, wanted: Vec<Fact>) -> Stored<()> {
        lend!(self, |reader| reader.load(wanted));
        Ok(())
    }

    pub async fn hydrate(&mut self, ids: &[TweetId], foreseen: Vec<Fact>) -> Stored<()> {
        lend!(self, |reader| reader.hydrate(ids, foreseen));
        Ok(())
    }

    pub fn judge(&self, surface: Surface, id: TweetId) -> Verdict {
        visibility::judge(surface, &self.viewer, id, &self.facts)
    }

    pub fn rules_out(&self, surface: Surface, entry: &Entry) -> bool {
        visibility::rules_out(surface, &self.viewer, entry, &self.facts)
    }

    pub async fn visible(&mut self, surface: Surface, entries: &[Entry]) -> Stored<Vec<TweetId>> {
        Ok(lend!(self, |reader| reader.visible(surface, entries)))
    }

    pub async fn take_visible<T: Send + Sync>(
        &mut self,
        surface: Surface,
        ranked: &mut Vec<T>,
        limit: usize,
        id: fn(&T) -> TweetId,
    ) -> Stored<Vec<T>> {
        let candidate = |item: &T| Candidate::Tweet(id(item));
        Ok(lend!(self, |reader| read::take_visible(&mut reader, surface, ranked, limit, candidate)))
    }

    pub async fn present(&mut self, ids: &[TweetId], shape: &Shape) -> Stored<Tweets> {
        Ok(shape.lookup(lend!(self, |reader| reader.show_tweets(ids, shape.expansions)), "id"))
    }

    pub async fn present_page(
        &mut self,
        ids: &[TweetId],
        shape: &Shape,
        next_token: Option<String>,
    ) -> Stored<Tweets> {
        Ok(shape.timeline(lend!(self, |reader| reader.show_tweets(ids, shape.expansions)).paged(next_token)))
    }

    pub async fn look_up_tweets(
        &mut self,
        ids: &[TweetId],
        parameter: &'static str,
        shape: &Shape,
    ) -> Stored<Tweets> {
        Ok(shape.lookup(lend!(self, |reader| reader.look_up_tweets(ids, shape.expansions)), parameter))
    }

    pub async fn look_up_users(
        &mut self,
        named: Vec<(String, Option<UserId>)>,
        parameter: &'static str,
        shape: &Shape,
    ) -> Stored<Users> {
        let named = named.into_iter().map(|(name, id)| (Name::Username(name), id)).collect();
        Ok(shape.lookup(lend!(self, |reader| reader.look_up_accounts(named, shape.expansions)), parameter))
    }

    pub async fn list_users(&mut self, ids: &[UserId], shape: &Shape) -> Stored<Users> {
        Ok(shape.lookup(lend!(self, |reader| reader.list_accounts(ids, shape.expansions)), "id"))
    }

    pub async fn refusal_for_account<T>(&mut self, id: UserId) -> Stored<Option<Answer<Vec<T>>>> {
        Ok(lend!(self, |reader| reader.unavailable_account(id)).map(refusal))
    }

    pub async fn refusal_for_tweet<T>(&mut self, id: TweetId) -> Stored<Option<Answer<Vec<T>>>> {
        Ok(lend!(self, |reader| reader.unavailable_tweet(id)).map(refusal))
    }

    pub async fn includes_for(&mut self, notifications: &[Notification], shape: &Shape) -> Stored<Includes> {
        Ok(shape.includes(&lend!(self, |reader| reader.related_to(notifications, shape.expansions))))
    }
}

fn refusal<T>(unavailable: read::Unavailable) -> Answer<Vec<T>> {
    Answer::missing(crate::Missing::unavailable(&unavailable, "id")).paged(None)
}

#[deprecated(note = "use `flockline_engine::read::Source`")]
pub trait Source: Send {
    fn surface(&self) -> Surface;

    fn select(
        &mut self,
        count: usize,
        reader: &mut Reader,
    ) -> impl Future<Output = Stored<Vec<Entry>>> + Send;

    fn refine(
        &mut self,
        visible: Vec<TweetId>,
        _: &mut Reader,
    ) -> impl Future<Output = Stored<Vec<TweetId>>> + Send {
        async { Ok(visible) }
    }

    fn rest(&mut self) -> Option<TweetId>;
}

/// Lends the facts of the engine's reader to a [`Source`].
struct Lending<'a, S>(&'a mut S, Reader);

impl<S: Source> read::Source for Lending<'_, S> {
    fn surface(&self) -> Surface {
        self.0.surface()
    }

    async fn select(&mut self, count: usize, reader: &mut read::Reader) -> Stored<Vec<Entry>> {
        swap(&mut reader.facts, &mut self.1.facts);
        let selected = self.0.select(count, &mut self.1).await;
        swap(&mut reader.facts, &mut self.1.facts);
        selected
    }

    async fn refine(&mut self, visible: Vec<TweetId>, reader: &mut read::Reader) -> Stored<Vec<TweetId>> {
        swap(&mut reader.facts, &mut self.1.facts);
        let refined = self.0.refine(visible, &mut self.1).await;
        swap(&mut reader.facts, &mut self.1.facts);
        refined
    }

    fn rest(&mut self) -> Option<TweetId> {
        self.0.rest()
    }
}

#[deprecated(note = "use `flockline_engine::read::Page`")]
pub struct Page {
    pub tweets: Vec<TweetId>,
    pub rest: Option<TweetId>,
}

impl Page {
    pub async fn fill(source: &mut impl Source, limit: usize, reader: &mut Reader) -> Stored<Self> {
        let mut source =
            Lending(source, Reader { open: reader.open, ..Reader::new(&reader.store, &reader.viewer) });
        let read::Page { tweets, rest } =
            lend!(reader, |lent| read::Page::fill(&mut source, limit, &mut lent));
        Ok(Self { tweets, rest })
    }

    pub async fn answer(self, scope: &str, shape: &Shape, reader: &mut Reader) -> Result<Tweets> {
        Ok(reader.present_page(&self.tweets, shape, self.next_token(scope)?).await?)
    }

    pub fn next_token(&self, scope: &str) -> Result<Option<String>> {
        Ok(self.rest.map(|rest| token::encode(scope, &rest)).transpose()?)
    }
}

#[deprecated(note = "use `flockline_engine::read::ListSource`")]
pub struct ListSource<Admits> {
    pub lists: Lists,
    pub surface: Surface,
    pub exclude: Exclude,
    pub admits: Admits,
}

impl<Admits: Fn(&Tweet) -> bool + Send + Sync> Source for ListSource<Admits> {
    fn surface(&self) -> Surface {
        self.surface
    }

    async fn select(&mut self, count: usize, reader: &mut Reader) -> Stored<Vec<Entry>> {
        self.lists
            .take(count, |entry| self.exclude.keeps(entry) && !reader.rules_out(self.surface, entry))
            .await
    }

    async fn refine(&mut self, mut visible: Vec<TweetId>, reader: &mut Reader) -> Stored<Vec<TweetId>> {
        visible.retain(|id| reader.facts.tweet(*id).is_some_and(&self.admits));
        Ok(visible)
    }

    fn rest(&mut self) -> Option<TweetId> {
        self.lists.rest()
    }
}

impl TweetJson {
    #[deprecated(note = "use `Render`")]
    pub fn new(tweet: &Tweet, facts: &Facts, shape: &Shape) -> Self {
        Self::of(&ShownTweet::new(tweet, facts), shape)
    }
}

impl UserJson {
    #[deprecated(note = "use `Render`")]
    pub fn new(account: &Account, facts: &Facts, shape: &Shape) -> Self {
        Self::of(&ShownAccount::new(account, facts), shape)
    }
}
