//! Hydrates for many viewers at once: each tweet is read once, and all viewers' edges in one batch.

use std::collections::HashMap;

use flockline_api::Shape;
use flockline_engine::read::Reader;
use flockline_model::socket::Holder;
use flockline_model::visibility::Viewer;
use flockline_model::{Edge, Fact, Facts, Ties, TweetId, UserId};
use flockline_store::{Result, Store, facts, marks};
use itertools::Itertools;

pub struct Audience {
    shared: Reader,
    edges: HashMap<(UserId, UserId), Edge>,
    ties: HashMap<UserId, Ties>,
}

/// The tweets that are meant for one socket.
pub struct Interest {
    pub viewer: UserId,
    /// By a live search, which asks only whether a mute, a block or protection stands in the way.
    pub matched: Vec<TweetId>,
    pub others: Vec<TweetId>,
}

impl Audience {
    /// Reads the tweets and those that they refer to. `foreseen` saves a round trip.
    /// Those in `changed` may have been posted, edited or deleted, which no cache must be left to tell.
    pub async fn about(
        store: &Store,
        tweets: &[TweetId],
        changed: Vec<TweetId>,
        foreseen: Vec<Fact>,
    ) -> Result<Self> {
        let mut shared = Reader::strong(store, &Viewer::default());
        shared.doubt(changed.into_iter().map(Fact::Tweet));
        shared.prepare_to_show(&[], Shape::full().expansions);
        shared.hydrate(tweets, foreseen).await?;
        let referenced: Vec<_> = tweets.iter().flat_map(|id| references(&shared.facts, *id)).collect();
        shared.hydrate(&referenced, Vec::new()).await?;
        Ok(Self { shared, edges: HashMap::new(), ties: HashMap::new() })
    }

    pub async fn meet(&mut self, interests: &[Interest]) -> Result<()> {
        let flooded = interests.iter().filter(|it| self.people_in(&it.matched).count() >= Ties::WORTH);
        self.ties = marks::ties_of_each(&self.shared.store, flooded.map(|it| it.viewer).collect()).await?;
        let mut pairs = Vec::new();
        for Interest { viewer, matched, others } in interests {
            let is_in_doubt = |other: &UserId| {
                self.shared.facts.is_protected(*other)
                    || self.ties.get(viewer).is_none_or(|it| !it.is_clear_of(*other))
            };
            let people = self.people_in(matched).filter(is_in_doubt).chain(self.people_in(others));
            pairs.extend(people.map(|other| (*viewer, other)));
        }
        self.edges = facts::edges(&self.shared.store, pairs).await?;
        Ok(())
    }

    /// A reader that can judge and present these tweets without a call of its own, unless a subscription brings them.
    pub fn reader(&self, holder: &Holder, tweets: &[TweetId]) -> Reader {
        let (mut reader, shared) = (Reader::strong(&self.shared.store, &holder.viewer()), &self.shared.facts);
        reader.facts.ties = self.ties.get(&holder.account).cloned();
        for fact in self.needed(tweets) {
            match fact {
                Fact::Tweet(id) => {
                    reader.facts.tweets.extend(shared.tweets.get(&id).map(|it| (id, it.clone())))
                }
                Fact::Account(id) => {
                    reader.facts.accounts.extend(shared.accounts.get(&id).map(|it| (id, it.clone())))
                }
                Fact::Edge(id) => {
                    reader.facts.edges.extend(self.edges.get(&(holder.account, id)).map(|it| (id, *it)))
                }
                Fact::Community(id) => {
                    reader.facts.communities.extend(shared.communities.get(&id).map(|it| (id, it.clone())))
                }
                Fact::EdgeBack(_) | Fact::List(_) | Fact::Listed(..) | Fact::Subscriptions => {}
            }
        }
        reader
    }

    /// Those to whom a viewer's edge may matter.
    fn people_in(&self, tweets: &[TweetId]) -> impl Iterator<Item = UserId> {
        self.needed(tweets)
            .filter_map(|fact| if let Fact::Edge(other) = fact { Some(other) } else { None })
            .unique()
    }

    fn needed(&self, tweets: &[TweetId]) -> impl Iterator<Item = Fact> {
        let facts = &self.shared.facts;
        tweets.iter().flat_map(|id| references(facts, *id).chain([*id])).flat_map(|id| facts.needed_for(id))
    }
}

fn references(facts: &Facts, id: TweetId) -> impl Iterator<Item = TweetId> + use<> {
    facts.tweet(id).map(|tweet| tweet.references()).into_iter().flatten().map(|other| other.id)
}
