//! Turns ids into answers, with their expansions. What an expansion names is judged like anything else.

use flockline_model::visibility::{Reason, Surface, judge_account, judge_profile};
use flockline_model::{Fact, Notification, Tweet, TweetId, TweetRef, UserId};
use flockline_store::Result;
use itertools::Itertools;

use crate::{Answer, Includes, MediaJson, Meta, Missing, Reader, Shape, TweetJson, UserJson};

const REFERENCED: &str = "referenced_tweets.id";

impl Reader {
    /// A page of tweets that have been hydrated and found visible.
    pub async fn present_page(
        &mut self,
        ids: &[TweetId],
        shape: &Shape,
        next_token: Option<String>,
    ) -> Result<Answer<Vec<TweetJson>>> {
        let meta = Meta {
            newest_id: ids.iter().copied().max(),
            oldest_id: ids.iter().copied().min(),
            ..Meta::default()
        };
        Ok(Answer { meta: Some(meta), ..self.present(ids, shape).await? }.paged(next_token))
    }

    /// Tweets that the caller named. Those that cannot be shown go under `errors`.
    pub async fn look_up_tweets(
        &mut self,
        ids: &[TweetId],
        parameter: &'static str,
        shape: &Shape,
    ) -> Result<Answer<Vec<TweetJson>>> {
        self.hydrate(ids, Vec::new()).await?;
        let (shown, missing) = self.sift_tweets(ids.iter().copied(), parameter);
        let mut answer = self.present(&shown, shape).await?;
        answer.errors.splice(..0, missing);
        Ok(answer)
    }

    /// Accounts that the caller named, each by some value of `parameter`.
    pub async fn look_up_users(
        &mut self,
        named: Vec<(String, Option<UserId>)>,
        parameter: &'static str,
        shape: &Shape,
    ) -> Result<Answer<Vec<UserJson>>> {
        self.load(named.iter().filter_map(|(_, id)| *id).flat_map(|id| user_facts(id, shape)).collect())
            .await?;
        let (users, errors): (Vec<_>, Vec<_>) = named
            .into_iter()
            .map(|(value, id)| {
                let user = id.ok_or(Reason::NotFound).and_then(|id| self.user(id, shape));
                user.map_err(|reason| Missing::user(parameter, value, reason))
            })
            .partition_result();
        Ok(Answer { errors, ..Answer::list(users) })
    }

    /// What to answer in place of a list that belongs to an account which the viewer may not see.
    pub async fn refusal_for_account<T>(&mut self, id: UserId) -> Result<Option<Answer<Vec<T>>>> {
        self.load(Fact::about(id).into()).await?;
        let reason = judge_account(Surface::Requested, &self.viewer, id, &self.facts).err();
        Ok(reason.map(|reason| Answer::missing(Missing::user("id", id, reason)).paged(None)))
    }

    /// The same, for a list that belongs to a tweet.
    pub async fn refusal_for_tweet<T>(&mut self, id: TweetId) -> Result<Option<Answer<Vec<T>>>> {
        self.hydrate(&[id], Vec::new()).await?;
        Ok(self.sift_tweets([id], "id").1.pop().map(|missing| Answer::missing(missing).paged(None)))
    }

    /// Those of `ids` that may be listed to the viewer.
    pub async fn list_users(&mut self, ids: &[UserId], shape: &Shape) -> Result<Answer<Vec<UserJson>>> {
        self.load(ids.iter().flat_map(|id| user_facts(*id, shape).chain([Fact::Edge(*id)])).collect())
            .await?;
        let listed = ids
            .iter()
            .filter(|id| judge_account(Surface::Requested, &self.viewer, **id, &self.facts).is_ok());
        Ok(Answer::list(listed.filter_map(|id| self.user(*id, shape).ok()).collect()))
    }

    /// Tweets that have been hydrated and found visible.
    pub async fn present(&mut self, ids: &[TweetId], shape: &Shape) -> Result<Answer<Vec<TweetJson>>> {
        let expands = |name| shape.expansions.has(name);
        let references = self.tweets(ids).flat_map(Tweet::references);
        let references: Vec<TweetRef> =
            references.filter(|_| expands(REFERENCED)).unique_by(|other| other.id).collect();
        let mut accounts = self.expanded_accounts(ids, shape);

        let referenced: Vec<_> = references.iter().map(|other| other.id).collect();
        let authors = references.iter().flat_map(|other| Fact::about(other.author));
        self.hydrate(
            &referenced,
            authors.chain(accounts.iter().flat_map(|(id, _)| user_facts(*id, shape))).collect(),
        )
        .await?;
        let (referenced, mut errors) = self.sift_tweets(referenced, REFERENCED);
        if expands("referenced_tweets.id.author_id") {
            accounts.extend(
                self.tweets(&referenced).map(|tweet| (tweet.author, "referenced_tweets.id.author_id")),
            );
            self.load(accounts.iter().flat_map(|(id, _)| user_facts(*id, shape)).collect()).await?;
        }

        let json =
            |ids| self.tweets(ids).map(|tweet| TweetJson::new(tweet, &self.facts, shape)).collect::<Vec<_>>();
        let mut includes = Includes { tweets: json(&referenced), ..Includes::default() };
        includes.posts = includes.tweets.clone();
        for (id, expansion) in accounts.into_iter().unique_by(|(id, _)| *id) {
            match self.user(id, shape) {
                Ok(user) => includes.users.push(user),
                Err(reason) => errors.push(Missing::user(expansion, id, reason)),
            }
        }
        let with_media =
            [(ids, "attachments.media_keys"), (&referenced, "referenced_tweets.id.attachments.media_keys")];
        let with_media =
            with_media.into_iter().filter(|(_, name)| expands(name)).flat_map(|(ids, _)| self.tweets(ids));
        let subjects = with_media.map(Tweet::subject).unique().filter_map(|id| self.facts.tweet(id));
        includes.media = subjects.flat_map(|subject| MediaJson::all_of(subject, shape)).collect();

        let is_empty = includes.users.is_empty() && includes.tweets.is_empty() && includes.media.is_empty();
        Ok(Answer { includes: (!is_empty).then_some(includes), errors, ..Answer::list(json(ids)) })
    }

    /// The actors and tweets of notifications that have been found visible.
    pub async fn includes_for(&mut self, notifications: &[Notification], shape: &Shape) -> Result<Includes> {
        let tweets: Vec<_> =
            notifications.iter().filter_map(|notification| notification.tweet).unique().collect();
        let actors: Vec<_> = notifications.iter().map(|notification| notification.actor).unique().collect();
        let Answer { data, includes, .. } = self.present(&tweets, shape).await?;
        let mut includes = includes.unwrap_or_default();
        includes.tweets =
            data.into_iter().flatten().chain(includes.tweets).unique_by(|tweet| tweet.id).collect();
        includes.posts = includes.tweets.clone();
        let actors = self.list_users(&actors, shape).await?.data.into_iter().flatten();
        includes.users = actors.chain(includes.users).unique_by(|user| user.id).collect();
        Ok(includes)
    }

    /// The accounts that the expansions lead to, each with the expansion that does.
    fn expanded_accounts(&self, ids: &[TweetId], shape: &Shape) -> Vec<(UserId, &'static str)> {
        let mut accounts = Vec::new();
        for tweet in self.tweets(ids) {
            let subject = self.facts.tweet(tweet.subject()).unwrap_or(tweet);
            let mentioned =
                tweet.retweet_of.map(|original| original.author).into_iter().chain(subject.mentioned());
            accounts.push((tweet.author, "author_id"));
            accounts.extend(tweet.reply_to.map(|parent| (parent.author, "in_reply_to_user_id")));
            accounts.extend(mentioned.map(|id| (id, "entities.mentions.username")));
        }
        accounts.retain(|(_, expansion)| shape.expansions.has(expansion));
        accounts
    }

    fn sift_tweets(
        &self,
        ids: impl IntoIterator<Item = TweetId>,
        parameter: &'static str,
    ) -> (Vec<TweetId>, Vec<Missing>) {
        let verdict = |id| {
            self.judge(Surface::Requested, id)
                .map(|()| id)
                .map_err(|hidden| Missing::tweet(parameter, id, hidden.reason))
        };
        ids.into_iter().map(verdict).partition_result()
    }

    fn tweets<'a>(&'a self, ids: &'a [TweetId]) -> impl Iterator<Item = &'a Tweet> {
        ids.iter().filter_map(|id| self.facts.tweet(*id))
    }

    fn user(&self, id: UserId, shape: &Shape) -> Result<UserJson, Reason> {
        judge_profile(&self.viewer, id, &self.facts)?;
        Ok(UserJson::new(self.facts.account(id).ok_or(Reason::NotFound)?, &self.facts, shape))
    }
}

fn user_facts(id: UserId, shape: &Shape) -> impl Iterator<Item = Fact> + use<> {
    let edges = shape.user.has("connection_status").then_some([Fact::Edge(id), Fact::EdgeBack(id)]);
    [Fact::Account(id)].into_iter().chain(edges.into_iter().flatten())
}
