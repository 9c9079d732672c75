//! Turns ids into what is shown. What an expansion leads to is judged like anything else.

use flockline_model::visibility::{Reason, Surface, judge_account, judge_profile_on};
use flockline_model::{Fact, Facts, Notification, Tweet, TweetId, UserId};
use flockline_store::{Pending, Result};
use itertools::Itertools;

use super::found::{Found, Link, Name, Related, ShownAccount, ShownTweet, Unavailable};
use super::reader::Reader;
use super::request::Expansions;

impl Reader {
    /// Tweets that have been hydrated and found visible.
    pub fn show_tweets<'a>(
        &'a mut self,
        ids: &'a [TweetId],
        expansions: Expansions,
    ) -> Pending<'a, Found<ShownTweet>> {
        Box::pin(async move {
            let references = self.tweets(ids).filter(|_| expansions.references).flat_map(Tweet::references);
            let references: Vec<_> = references.unique_by(|other| other.id).collect();
            let mut accounts = self.linked_accounts(ids, expansions);
            let needed = |accounts: &[(UserId, Link)]| {
                accounts.iter().flat_map(|(id, _)| account_facts(*id, expansions)).collect_vec()
            };

            let referenced: Vec<_> = references.iter().map(|other| other.id).collect();
            let linked = needed(&accounts);
            self.prepare_to_show(&linked, expansions);
            let foresee = |facts: &Facts| {
                let authors = references.iter().flat_map(|other| facts.needed_about(other.author));
                authors.chain(linked.iter().copied()).collect()
            };
            self.hydrate_with(self.lookups, &referenced, Box::new(foresee)).await?;
            let (referenced, hidden) = self.sift_tweets(&referenced);
            let mut unavailable: Vec<_> = hidden.into_iter().map(|it| it.behind(Link::Reference)).collect();
            if expansions.reference_authors {
                accounts.extend(self.tweets(&referenced).map(|tweet| (tweet.author, Link::ReferenceAuthor)));
                self.load_to_show(needed(&accounts), expansions).await?;
            }

            let mut related = Related { tweets: self.shown(&referenced), ..Related::default() };
            for (id, link) in accounts.into_iter().unique_by(|(id, _)| *id) {
                match self.account(id) {
                    Ok(account) => related.accounts.push(account),
                    Err(reason) => unavailable.push(Unavailable::new(Name::Account(id), reason).behind(link)),
                }
            }
            let own = self.tweets(ids).filter(|_| expansions.media);
            let others = self.tweets(&referenced).filter(|_| expansions.reference_media);
            let contents =
                own.chain(others).map(Tweet::content_id).unique().filter_map(|id| self.facts.tweet(id));
            related.with_media = contents.filter(|tweet| !tweet.media.is_empty()).cloned().collect();
            Ok(Found { related, unavailable, ..Found::of(self.shown(ids)) })
        })
    }

    /// Tweets that the viewer named. Those that cannot be shown are said to be unavailable.
    pub async fn look_up_tweets(
        &mut self,
        ids: &[TweetId],
        expansions: Expansions,
    ) -> Result<Found<ShownTweet>> {
        self.hydrate_listed(ids, &[]).await?;
        let (visible, hidden) = self.sift_tweets(ids);
        let mut found = self.show_tweets(&visible, expansions).await?;
        found.unavailable.splice(..0, hidden);
        Ok(found)
    }

    /// Accounts that the viewer named, each with the id that its name stands for, if any.
    pub async fn look_up_accounts(
        &mut self,
        named: Vec<(Name, Option<UserId>)>,
        expansions: Expansions,
    ) -> Result<Found<ShownAccount>> {
        let wanted = named.iter().filter_map(|(_, id)| *id).flat_map(|id| account_facts(id, expansions));
        self.load_to_show(wanted.collect(), expansions).await?;
        let judge = |(name, id): (Name, Option<UserId>)| {
            id.ok_or(Reason::NotFound)
                .and_then(|id| self.account(id))
                .map_err(|reason| Unavailable::new(name, reason))
        };
        let (accounts, unavailable) = named.into_iter().map(judge).partition_result();
        Ok(Found { unavailable, ..Found::of(accounts) })
    }

    /// Those of `ids` that may be listed to the viewer.
    pub async fn list_accounts(
        &mut self,
        ids: &[UserId],
        expansions: Expansions,
    ) -> Result<Found<ShownAccount>> {
        let shown = ids.iter().flat_map(|id| account_facts(*id, expansions)).collect_vec();
        self.prepare_to_show(&shown, expansions);
        let foresee =
            |facts: &Facts| ids.iter().flat_map(|id| facts.needed_about(*id)).chain(shown.clone()).collect();
        self.hydrate_with(Surface::Requested, &[], Box::new(foresee)).await?;
        let listed = ids
            .iter()
            .filter(|id| judge_account(Surface::Requested, &self.viewer, **id, &self.facts).is_ok());
        Ok(Found::of(listed.filter_map(|id| self.account(*id).ok()).collect()))
    }

    /// Why the viewer may not see the lists that belong to an account, if so.
    pub async fn unavailable_account(&mut self, id: UserId) -> Result<Option<Unavailable>> {
        self.load(Fact::about(id).into()).await?;
        let reason = judge_account(self.lookups, &self.viewer, id, &self.facts).err();
        Ok(reason.map(|reason| Unavailable::new(Name::Account(id), reason)))
    }

    /// The same for a tweet.
    pub async fn unavailable_tweet(&mut self, id: TweetId) -> Result<Option<Unavailable>> {
        self.hydrate_listed(&[id], &[]).await?;
        Ok(self.sift_tweets(&[id]).1.pop())
    }

    /// The actors and tweets of notifications that have been found visible.
    pub async fn related_to(
        &mut self,
        notifications: &[Notification],
        expansions: Expansions,
    ) -> Result<Related> {
        let tweets: Vec<_> = notifications.iter().filter_map(|it| it.tweet).unique().collect();
        let actors: Vec<_> = notifications.iter().map(|it| it.actor).unique().collect();
        let Found { items: tweets, related, .. } = self.show_tweets(&tweets, expansions).await?;
        let actors = self.list_accounts(&actors, expansions).await?.items;
        Ok(Related {
            tweets: tweets.into_iter().chain(related.tweets).unique_by(|it| it.tweet.id).collect(),
            accounts: actors.into_iter().chain(related.accounts).unique_by(|it| it.account.id).collect(),
            with_media: related.with_media,
        })
    }

    async fn load_to_show(&mut self, wanted: Vec<Fact>, expansions: Expansions) -> Result<()> {
        self.prepare_to_show(&wanted, expansions);
        self.load(wanted).await
    }

    /// The accounts that the expansions lead to, each with the link that does.
    fn linked_accounts(&self, ids: &[TweetId], expansions: Expansions) -> Vec<(UserId, Link)> {
        let mut accounts = Vec::new();
        for tweet in self.tweets(ids) {
            if expansions.authors {
                accounts.push((tweet.author, Link::Author));
            }
            if expansions.answered_accounts {
                accounts.extend(tweet.reply_to.map(|parent| (parent.author, Link::AnsweredAccount)));
            }
            if expansions.mentioned_accounts {
                let content = self.facts.tweet(tweet.content_id()).unwrap_or(tweet);
                let mentioned =
                    tweet.retweet_of.map(|original| original.author).into_iter().chain(content.mentioned());
                accounts.extend(mentioned.map(|id| (id, Link::MentionedAccount)));
            }
        }
        accounts
    }

    fn sift_tweets(&self, ids: &[TweetId]) -> (Vec<TweetId>, Vec<Unavailable>) {
        let verdict = |id: &TweetId| match self.judge(self.lookups, *id) {
            Ok(()) => Ok(*id),
            Err(hidden) => Err(Unavailable::new(Name::Tweet(*id), hidden.reason)),
        };
        ids.iter().map(verdict).partition_result()
    }

    fn tweets<'a>(&'a self, ids: &'a [TweetId]) -> impl Iterator<Item = &'a Tweet> {
        ids.iter().filter_map(|id| self.facts.tweet(*id))
    }

    fn shown(&self, ids: &[TweetId]) -> Vec<ShownTweet> {
        self.tweets(ids).map(|tweet| ShownTweet::new(tweet, &self.facts)).collect()
    }

    fn account(&self, id: UserId) -> Result<ShownAccount, Reason> {
        judge_profile_on(self.lookups, &self.viewer, id, &self.facts)?;
        Ok(ShownAccount::new(self.facts.account(id).ok_or(Reason::NotFound)?, &self.facts))
    }
}

fn account_facts(id: UserId, expansions: Expansions) -> impl Iterator<Item = Fact> {
    let edges = expansions.relations.then_some([Fact::Edge(id), Fact::EdgeBack(id)]);
    [Fact::Account(id)].into_iter().chain(edges.into_iter().flatten())
}
