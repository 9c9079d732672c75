//! The model's reasons to hide a tweet or a notice.

use std::collections::BTreeSet;

use crate::sources::Lack;
use crate::world::{Account, Link, Listing, Notice, Number, Post, Relation, Sanction, World};

/// A reason to hide something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    Unrelated,
    Deleted(Number),
    Lacking(Lack),
    /// In every way that it might come.
    Unsubscribed([Lack; 3]),
    Outsider,
    Related(Account, Relation, Account),
    Sanctioned(Sanction),
    Erased(Account),
    Protected(Account),
    MutedWord(usize),
}

pub type Objections = BTreeSet<Objection>;

impl World {
    /// Why `tweet` is not in the viewer's listing. It is there if there are none.
    pub fn objections(&self, viewer: Account, listing: Listing, tweet: Number) -> Objections {
        self.objections_to(&self.posts, viewer, listing, tweet, false)
    }

    /// The same for any of `posts`, which may be a later world's. A quote of a deleted or suspended tweet stays;
    /// but with `doubting`, that may not have been seen yet, and an erasure may have got further than it seems.
    pub fn objections_to(
        &self,
        posts: &[Post],
        viewer: Account,
        listing: Listing,
        tweet: Number,
        doubting: bool,
    ) -> Objections {
        let post = posts[tweet];
        let answered = post.linked(Link::Reply).map(|parent| posts[parent].author);
        let (original, mut objections) = (post.linked(Link::Retweet).unwrap_or(tweet), Objections::new());
        let belongs = match listing {
            Listing::Home | Listing::HomeBy(_) => true,
            Listing::List(_) => post.reaches_followers(),
            Listing::Community(community) => post.community == Some(community),
            Listing::Mentions => {
                self.wording(posts, tweet).mention == Some(viewer) || answered == Some(viewer)
            }
            Listing::TweetsOf(author) | Listing::From(author) => post.author == author,
            Listing::Word(word) => self.wording(posts, original).word == word,
        };
        objections.extend((!belongs).then_some(Objection::Unrelated));
        objections.extend(self.unsubscribed(posts, viewer, listing, tweet, doubting));
        objections.extend(self.is_outside(viewer, &post).then_some(Objection::Outsider));
        objections.extend(
            [tweet, original].into_iter().filter(|it| self.deleted.contains(it)).map(Objection::Deleted),
        );

        let quoted = posts[original].linked(Link::Quote).filter(|_| posts[original].author != viewer);
        let is_suspended =
            |tweet: &Number| self.sanctions.contains(&Sanction::Suspended(posts[*tweet].author));
        let quoted =
            quoted.filter(|quoted| doubting || !(self.deleted.contains(quoted) || is_suspended(quoted)));
        for shown in [tweet, original].into_iter().chain(quoted) {
            let hides = |objection: &Objection| {
                Some(shown) != quoted
                    || matches!(objection, Objection::Sanctioned(Sanction::AccountWithheld(_)))
            };
            objections.extend(self.against(posts[shown].author).filter(hides));
            objections.extend(
                self.sanctions.get(&Sanction::TweetWithheld(shown)).copied().map(Objection::Sanctioned),
            );
            objections.extend(self.between(
                viewer,
                posts[shown].author,
                !matches!(listing, Listing::TweetsOf(_)),
            ));
        }
        objections.extend(self.privacy(posts, viewer, tweet));
        if !matches!(listing, Listing::TweetsOf(_) | Listing::Word(_) | Listing::From(_)) {
            objections.extend(self.muted_words_in(posts, viewer, tweet, doubting));
        }
        let without_retweets = (viewer, Relation::WithoutRetweets, post.author);
        if listing.is_home() && original != tweet && self.relations.contains(&without_retweets) {
            objections.insert(Objection::Related(viewer, Relation::WithoutRetweets, post.author));
        }
        objections
    }

    fn privacy(&self, posts: &[Post], viewer: Account, tweet: Number) -> impl Iterator<Item = Objection> {
        let (author, shared) =
            (posts[tweet].author, posts[tweet].linked(Link::Retweet).map(|it| posts[it].author));
        let shared = shared.filter(|it| self.protected.contains(it) && ![author, viewer].contains(it));
        self.shuts_out(viewer, author).then_some(author).into_iter().chain(shared).map(Objection::Protected)
    }

    /// With `doubting`, a tweet that is ever edited may have any word, and a quoted one may be seen.
    fn muted_words_in(&self, posts: &[Post], viewer: Account, tweet: Number, doubting: bool) -> Objections {
        let original = posts[tweet].linked(Link::Retweet).unwrap_or(tweet);
        if [tweet, original].iter().any(|it| posts[*it].author == viewer) {
            return Objections::new();
        }
        let is_seen = |it: &Number| {
            let author = posts[*it].author;
            let is_gone = self.deleted.contains(it) || self.sanctions.contains(&Sanction::Suspended(author));
            author != viewer
                && (doubting
                    || !(is_gone || self.shuts_out(viewer, author) || self.is_outside(viewer, &posts[*it])))
        };
        let shown =
            Vec::from_iter(posts[original].linked(Link::Quote).filter(is_seen).into_iter().chain([original]));
        let has = |it: &Number, word| {
            self.wording(posts, *it).word == word || (doubting && posts[*it].wording.edits > 0)
        };
        let muted = self
            .muted_words
            .iter()
            .filter(|(account, word)| *account == viewer && shown.iter().any(|it| has(it, *word)));
        muted.map(|(_, word)| Objection::MutedWord(*word)).collect()
    }

    pub fn objections_to_notice(&self, posts: &[Post], notice: &Notice, doubting: bool) -> Objections {
        let about = |tweet: Number| {
            self.objections_to(posts, notice.to, Listing::From(posts[tweet].author), tweet, doubting)
        };
        let accounts = [notice.actor, notice.to].into_iter().flat_map(|account| self.against(account));
        let is_edited_out = |tweet: &Number| {
            notice.kind == "mention" && self.wording(posts, *tweet).mention != Some(notice.to)
        };
        let edited_out = notice.tweet.filter(is_edited_out).map(|_| Objection::Unrelated);
        let worded =
            notice.tweet.into_iter().flat_map(|it| self.muted_words_in(posts, notice.to, it, doubting));
        let is_private =
            ["like", "retweet"].contains(&notice.kind.as_str()) && self.shuts_out(notice.to, notice.actor);
        let private = is_private.then_some(Objection::Protected(notice.actor));
        let tweet = notice.tweet.into_iter().flat_map(about).chain(edited_out).chain(worded).chain(private);
        self.between(notice.to, notice.actor, true).chain(accounts).chain(tweet).collect()
    }

    pub fn against(&self, account: Account) -> impl Iterator<Item = Objection> {
        let sanctions = [Sanction::Suspended(account), Sanction::AccountWithheld(account)].into_iter();
        let sanctions = sanctions.filter(|it| self.sanctions.contains(it)).map(Objection::Sanctioned);
        sanctions.chain(self.erased.contains(&account).then_some(Objection::Erased(account)))
    }

    pub fn between(
        &self,
        viewer: Account,
        other: Account,
        with_mutes: bool,
    ) -> impl Iterator<Item = Objection> {
        let blocks = [(viewer, Relation::Blocking, other), (other, Relation::Blocking, viewer)];
        let all = blocks.into_iter().chain(with_mutes.then_some((viewer, Relation::Muting, other)));
        all.filter(|it| self.relations.contains(it))
            .map(|(one, relation, other)| Objection::Related(one, relation, other))
    }
}
