//! Turns ids into what is shown. What an expansion leads to is judged like anything else.

use flockline_model::visibility::{
    Reason, Surface, is_shut_out, judge_account, judge_activity, judge_profile_on,
};
use flockline_model::{Fact, Facts, Notification, Tweet, TweetId, UserId};
use flockline_store::{Pending, Result, uploads};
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
            let latest = if expansions.latest_replies { Some(self.latest_replies(ids).await?) } else { None };
            let latest_of =
                |tweet: &Tweet| Some(latest.as_ref()?.get(&tweet.content_id()).cloned().unwrap_or_default());
            let replies = self.tweets(ids).filter_map(latest_of).flatten().unique().collect_vec();
            let mut accounts = self.linked_accounts(ids, expansions);
            accounts.extend(self.tweets(&replies).map(|reply| (reply.author, Link::Author)));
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

            let others = referenced.iter().chain(&replies).copied().unique().collect_vec();
            let mut related = Related { tweets: self.shown(&others), ..Related::default() };
            for (id, link) in accounts.into_iter().unique_by(|(id, _)| *id) {
                match self.account(id) {
                    Ok(account) => related.accounts.push(account),
                    Err(reason) => unavailable.push(Unavailable::new(Name::Account(id), reason).behind(link)),
                }
            }
            self.add_attachments(&mut related, &[ids, &replies].concat(), &referenced, expansions).await?;
            let mut items = self.shown(ids);
            items.iter_mut().for_each(|shown| shown.latest_replies = latest_of(&shown.tweet));
            if expansions.viewer_state {
                self.add_viewer_state(items.iter_mut().chain(&mut related.tweets).collect()).await?;
            }
            Ok(Found { related, unavailable, ..Found::of(items) })
        })
    }

    /// The same where no protected or members-only tweet may come with them, whoever looks.
    pub async fn show_publicly(
        &mut self,
        ids: &[TweetId],
        expansions: Expansions,
    ) -> Result<Found<ShownTweet>> {
        let usual = std::mem::replace(&mut self.lookups, Surface::Public);
        let found = self.show_tweets(ids, expansions).await;
        self.lookups = usual;
        found
    }

    /// Links the accounts' pictures, and adds their pinned tweets if those were asked for.
    async fn complete(
        &mut self,
        mut found: Found<ShownAccount>,
        expansions: Expansions,
    ) -> Result<Found<ShownAccount>> {
        uploads::link(&self.store, Vec::new(), found.items.iter_mut().map(|it| &mut it.account).collect())
            .await?;
        if expansions.pins {
            let pins = found.items.iter().filter_map(|shown| shown.account.profile.pinned).collect_vec();
            let Found { items, related, unavailable, .. } = self.look_up_tweets(&pins, expansions).await?;
            let tweets = items.into_iter().chain(related.tweets).unique_by(|it| it.tweet.id).collect();
            found.related = Related { tweets, ..related };
            found.unavailable.extend(
                unavailable.into_iter().map(|it| Unavailable { link: it.link.or(Some(Link::Pin)), ..it }),
            );
        }
        Ok(found)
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
        self.complete(Found { unavailable, ..Found::of(accounts) }, expansions).await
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
        let found = Found::of(listed.filter_map(|id| self.account(*id).ok()).collect());
        self.complete(found, expansions).await
    }

    /// The same for a list of those who did something, of which a protected account's is its own affair.
    pub(crate) async fn list_doers(
        &mut self,
        ids: &[UserId],
        expansions: Expansions,
    ) -> Result<Found<ShownAccount>> {
        self.prepare_to_show(&[], expansions);
        self.hydrate_listed(&[], ids).await?;
        let is_open =
            |id: &UserId| judge_activity(Surface::Requested, &self.viewer, *id, &self.facts).is_ok();
        let ids = ids.iter().copied().filter(is_open).collect_vec();
        self.list_accounts(&ids, expansions).await
    }

    /// Why the viewer may not see the lists that belong to an account, if so.
    pub async fn unavailable_account(&mut self, id: UserId) -> Result<Option<Unavailable>> {
        self.load(Fact::about(id).into()).await?;
        let reason = judge_activity(self.lookups, &self.viewer, id, &self.facts).err();
        Ok(reason.map(|reason| Unavailable::new(Name::Account(id), reason)))
    }

    /// The same for a tweet.
    pub async fn unavailable_tweet(&mut self, id: TweetId) -> Result<Option<Unavailable>> {
        self.hydrate_listed(&[id], &[]).await?;
        Ok(self.sift_tweets(&[id]).1.pop())
    }

    /// Whether a loaded tweet is private to others. One that is deleted or withheld still is.
    pub(crate) async fn is_shut_out_of(&mut self, id: TweetId) -> Result<bool> {
        self.is_shut_out_on(Surface::Requested, id).await
    }

    pub async fn is_shut_out_on(&mut self, surface: Surface, id: TweetId) -> Result<bool> {
        let Some((author, community)) = self.facts.tweet(id).map(|it| (it.author, it.community)) else {
            return Ok(false);
        };
        self.hydrate_listed(&[], &[author]).await?;
        self.hydrate_community(community).await?;
        Ok(self.facts.tweet(id).is_some_and(|tweet| is_shut_out(surface, &self.viewer, tweet, &self.facts)))
    }

    /// The actors and tweets of notifications that have been found visible.
    pub async fn related_to(
        &mut self,
        notifications: &[Notification],
        expansions: Expansions,
    ) -> Result<Related> {
        let tweets: Vec<_> = notifications.iter().filter_map(|it| it.tweet).unique().collect();
        let actors: Vec<_> = notifications.iter().filter_map(Notification::named_actor).unique().collect();
        let Found { items: tweets, related, .. } = self.show_tweets(&tweets, expansions).await?;
        let actors = self.list_accounts(&actors, Expansions { pins: false, ..expansions }).await?.items;
        Ok(Related {
            tweets: tweets.into_iter().chain(related.tweets).unique_by(|it| it.tweet.id).collect(),
            accounts: actors.into_iter().chain(related.accounts).unique_by(|it| it.account.id).collect(),
            with_media: related.with_media,
            polls: related.polls,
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

    /// Parts hydrated tweets into those that may be looked up, and the others.
    pub(crate) fn sift_tweets(&self, ids: &[TweetId]) -> (Vec<TweetId>, Vec<Unavailable>) {
        let verdict = |id: &TweetId| match self.judge(self.lookups, *id) {
            Ok(()) => Ok(*id),
            Err(hidden) => Err(Unavailable::new(Name::Tweet(*id), hidden.reason)),
        };
        ids.iter().map(verdict).partition_result()
    }

    pub(super) fn tweets<'a>(&'a self, ids: &'a [TweetId]) -> impl Iterator<Item = &'a Tweet> {
        ids.iter().filter_map(|id| self.facts.tweet(*id))
    }

    fn shown(&self, ids: &[TweetId]) -> Vec<ShownTweet> {
        let shown = |tweet: &Tweet| ShownTweet {
            editable_until: Some(tweet.id.time() + self.store.settings.edit_period),
            ..ShownTweet::new(tweet, &self.facts)
        };
        self.tweets(ids).map(shown).collect()
    }

    fn account(&self, id: UserId) -> Result<ShownAccount, Reason> {
        judge_profile_on(self.lookups, &self.viewer, id, &self.facts)?;
        let shown = ShownAccount::new(self.facts.account(id).ok_or(Reason::NotFound)?, &self.facts);
        Ok(ShownAccount { shows_subject: self.shows_subjects, ..shown })
    }
}

fn account_facts(id: UserId, expansions: Expansions) -> impl Iterator<Item = Fact> {
    let edges = expansions.relations.then_some([Fact::Edge(id), Fact::EdgeBack(id)]);
    [Fact::Account(id)].into_iter().chain(edges.into_iter().flatten())
}
