//! What each change depends on, so that no two steps of a round decide each other's outcome.

use crate::sources::Subscription;
use crate::world::{Account, Change, Link, Number, Post, Relation, Sanction, World};

/// Something that a change reads or writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Tweet(Number),
    Pair(Account, Account),
    Engagement(Account, Number),
    Standing(Account),
    MutedWords(Account),
    Subscription(Account, Subscription),
}

impl World {
    /// The accounts whose standing decides the outcome, the actor first.
    pub fn parties(&self, change: Change) -> Vec<Account> {
        let posts = &self.posts;
        let (actor, tweet) = match change {
            Change::Publish(post) => (post.author, post.link.map(|(_, tweet)| tweet)),
            Change::Delete(actor, tweet)
            | Change::Edit(actor, tweet, _)
            | Change::Unretweet(actor, tweet)
            | Change::Like(actor, tweet)
            | Change::Vote(actor, tweet)
            | Change::Bookmark(actor, tweet, _)
            | Change::Unlike(actor, tweet) => (actor, Some(tweet)),
            Change::Begin(one, _, other) | Change::End(one, _, other) => return vec![one, other],
            Change::Approve(one, other) | Change::Remove(one, other) => return vec![one, other],
            Change::MuteWord(actor, ..) | Change::Subscribe(actor, ..) => (actor, None),
            // It changes what those who wait may see and do.
            Change::Lock(account, _) => {
                let waiting =
                    self.relations.iter().filter(|it| (it.1, it.2) == (Relation::Requested, account));
                return [account].into_iter().chain(waiting.map(|(requester, ..)| *requester)).collect();
            }
            Change::Moderate(Sanction::TweetWithheld(tweet), _) => return vec![posts[tweet].author],
            Change::Moderate(..) | Change::Erase(_) => return Vec::new(),
        };
        let shown = tweet.into_iter().chain(tweet.and_then(|it| posts[it].linked(Link::Quote)));
        [actor].into_iter().chain(shown.map(|it| posts[it].author)).collect()
    }

    pub fn claims(&self, change: Change) -> (Vec<Claim>, Option<Claim>) {
        let pair = |one: Account, other: Account| Claim::Pair(one.min(other), one.max(other));
        let place = |actor, post: &Post| {
            post.community.map(|it| Claim::Subscription(actor, Subscription::Member(it)))
        };
        let sight = |actor, tweet: Number| {
            let shown = self.posts[tweet].linked(Link::Quote).into_iter().chain([tweet]);
            let claims = |it| {
                [
                    Some(Claim::Tweet(it)),
                    Some(pair(actor, self.posts[it].author)),
                    place(actor, &self.posts[it]),
                ]
            };
            shown.flat_map(claims).flatten().collect()
        };
        match change {
            Change::Publish(post @ Post { link: None, .. }) => {
                (Vec::from_iter(place(post.author, &post)), None)
            }
            Change::Subscribe(account, it, _) => (Vec::new(), Some(Claim::Subscription(account, it))),
            Change::Publish(Post { author: actor, link: Some((Link::Retweet, tweet)), .. })
            | Change::Unretweet(actor, tweet)
            | Change::Like(actor, tweet)
            | Change::Vote(actor, tweet)
            | Change::Bookmark(actor, tweet, _)
            | Change::Unlike(actor, tweet) => (sight(actor, tweet), Some(Claim::Engagement(actor, tweet))),
            Change::Publish(Post { author, link: Some((_, tweet)), .. }) => (sight(author, tweet), None),
            Change::Delete(_, tweet) => (Vec::new(), Some(Claim::Tweet(tweet))),
            Change::Edit(actor, tweet, _) => {
                (Vec::from_iter(place(actor, &self.posts[tweet])), Some(Claim::Tweet(tweet)))
            }
            Change::Begin(one, _, other)
            | Change::End(one, _, other)
            | Change::Approve(one, other)
            | Change::Remove(one, other) => (Vec::new(), Some(pair(one, other))),
            Change::MuteWord(account, ..) => (Vec::new(), Some(Claim::MutedWords(account))),
            Change::Moderate(Sanction::TweetWithheld(tweet), _) => (Vec::new(), Some(Claim::Tweet(tweet))),
            Change::Moderate(Sanction::Suspended(it) | Sanction::AccountWithheld(it), _)
            | Change::Lock(it, _)
            | Change::Erase(it) => (Vec::new(), Some(Claim::Standing(it))),
        }
    }
}
