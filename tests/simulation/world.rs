//! The reference model: the manual's rules over plain sets, with no code of the functions'.

use std::collections::BTreeSet;

use crate::sources::{Group, Lack, MEMBERS_ONLY, Subscription, Way};

pub type Account = usize;
/// A tweet's place in [`World::posts`].
pub type Number = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Post {
    pub author: Account,
    pub link: Option<(Link, Number)>,
    pub wording: Wording,
    /// A reply has its parent's.
    pub community: Option<Group>,
    pub with_followers: bool,
}

/// A retweet's means nothing: it has its original's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wording {
    /// What searches look for.
    pub word: usize,
    /// Whether that word is a hashtag.
    pub is_tagged: bool,
    pub mention: Option<Account>,
    pub edits: usize,
}

impl Wording {
    pub fn text(self) -> String {
        let mention = self.mention.map(|account| format!(" @user{account}")).unwrap_or_default();
        format!("{}word{}{mention}{}", "#".repeat(self.is_tagged.into()), self.word, "!".repeat(self.edits))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Reply,
    Quote,
    Retweet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Following,
    Muting,
    Blocking,
    /// Only a follow of a protected account begins it.
    Requested,
    /// It goes with a follow, and ends with it.
    WithoutRetweets,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Publish(Post),
    Edit(Account, Number, Wording),
    Delete(Account, Number),
    Unretweet(Account, Number),
    Like(Account, Number),
    Unlike(Account, Number),
    /// Adds or removes it.
    Bookmark(Account, Number, bool),
    Begin(Account, Relation, Account),
    End(Account, Relation, Account),
    /// Protects the account, or opens it.
    Lock(Account, bool),
    /// The first lets the second follow, or turns them away.
    Approve(Account, Account),
    Remove(Account, Account),
    MuteWord(Account, usize, bool),
    /// Begins or ends it. For a list, the account is the member.
    Subscribe(Account, Subscription, bool),
    /// Imposes or lifts it.
    Moderate(Sanction, bool),
    Erase(Account),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sanction {
    Suspended(Account),
    AccountWithheld(Account),
    TweetWithheld(Number),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    Home,
    /// The part of it that comes this way.
    HomeBy(Way),
    List(Group),
    Community(Group),
    Mentions,
    TweetsOf(Account),
    Word(usize),
    From(Account),
}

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

/// An entry in an inbox.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Notice {
    pub to: Account,
    pub kind: String,
    pub actor: Account,
    pub tweet: Option<Number>,
}

#[derive(Clone, Default)]
pub struct World {
    pub posts: Vec<Post>,
    pub deleted: BTreeSet<Number>,
    pub likes: BTreeSet<(Account, Number)>,
    pub bookmarks: BTreeSet<(Account, Number)>,
    pub relations: BTreeSet<(Account, Relation, Account)>,
    pub sanctions: BTreeSet<Sanction>,
    pub erased: BTreeSet<Account>,
    pub protected: BTreeSet<Account>,
    pub muted_words: BTreeSet<(Account, usize)>,
    /// Those that were given a hashtag while they were private.
    pub tagged_in_private: BTreeSet<Number>,
    pub subscriptions: BTreeSet<(Account, Subscription)>,
}

impl Post {
    pub fn linked(&self, kind: Link) -> Option<Number> {
        self.link.filter(|(link, _)| *link == kind).map(|(_, other)| other)
    }
}

impl World {
    /// Those that are not have nothing to say, and are shown nothing that could be compared.
    pub fn is_in_good_standing(&self, account: Account) -> bool {
        self.against(account).next().is_none()
    }

    pub fn allows(&self, change: Change) -> bool {
        match change {
            Change::Publish(Post { author, .. }) if !self.is_in_good_standing(author) => false,
            Change::Publish(Post { author, community: Some(it), .. })
                if !self.has(author, Subscription::Member(it)) =>
            {
                false
            }
            Change::Publish(Post { link: Some((Link::Retweet | Link::Quote, tweet)), .. })
                if self.posts[tweet].community == Some(MEMBERS_ONLY) =>
            {
                false
            }
            Change::Begin(_, _, other) if self.erased.contains(&other) => false,
            Change::Publish(Post { author, link: Some((Link::Retweet | Link::Quote, tweet)), .. })
                if author != self.posts[tweet].author
                    && self.protected.contains(&self.posts[tweet].author) =>
            {
                false
            }
            Change::Approve(owner, requester) => {
                self.relations.contains(&(requester, Relation::Requested, owner))
            }
            Change::Publish(Post { author: actor, link: Some((_, tweet)), .. })
            | Change::Like(actor, tweet)
            | Change::Bookmark(actor, tweet, true) => {
                self.objections(actor, Listing::TweetsOf(self.posts[tweet].author), tweet).is_empty()
            }
            Change::Edit(actor, tweet, wording) => {
                self.posts[tweet].author == actor
                    && !self.deleted.contains(&tweet)
                    && wording.edits <= 5
                    && self.posts[tweet].community.is_none_or(|it| self.has(actor, Subscription::Member(it)))
            }
            Change::Delete(actor, tweet) => self.posts[tweet].author == actor,
            Change::Begin(one, Relation::Following, other) => {
                self.between(one, other, false).next().is_none()
            }
            _ => true,
        }
    }

    /// Makes a change that is allowed, and gives the notices that it causes.
    pub fn apply(&mut self, change: Change) -> Vec<Notice> {
        let (mut actor, mut tweet, mut concerned) = (0, None, Vec::new());
        match change {
            Change::Publish(post) => {
                let original = post.linked(Link::Retweet);
                if original.is_none_or(|original| self.retweet_by(post.author, original).is_none()) {
                    (actor, tweet) = (post.author, original.or(Some(self.posts.len())));
                    concerned = self.concerned_by(&post);
                    self.posts.push(post);
                    self.note_private_tag(self.posts.len() - 1);
                }
            }
            Change::Edit(author, edited, wording) => {
                let named_before = std::mem::replace(&mut self.posts[edited].wording, wording).mention;
                self.note_private_tag(edited);
                (actor, tweet, concerned) = (author, Some(edited), self.concerned_by(&self.posts[edited]));
                concerned.retain(|(to, kind)| *kind == "mention" && Some(*to) != named_before);
            }
            Change::Bookmark(account, tweet, true) => _ = self.bookmarks.insert((account, tweet)),
            Change::Bookmark(account, tweet, false) => _ = self.bookmarks.remove(&(account, tweet)),
            Change::Delete(_, tweet) => _ = self.deleted.insert(tweet),
            Change::Unretweet(account, tweet) => self.deleted.extend(self.retweet_by(account, tweet)),
            Change::Like(account, liked) => {
                (actor, tweet) = (account, Some(liked));
                concerned
                    .extend(self.likes.insert((account, liked)).then(|| (self.posts[liked].author, "like")));
            }
            Change::Unlike(account, tweet) => _ = self.likes.remove(&(account, tweet)),
            Change::Begin(one, Relation::Following, other) if self.shuts_out(one, other) => {
                actor = one;
                concerned.extend(
                    self.relations
                        .insert((one, Relation::Requested, other))
                        .then_some((other, "follow_request")),
                );
            }
            Change::Begin(one, relation, other) => {
                if self.relations.insert((one, relation, other)) && relation == Relation::Following {
                    (actor, concerned) = (one, vec![(other, "follow")]);
                }
                if relation == Relation::Blocking {
                    self.part(one, other);
                    self.part(other, one);
                }
            }
            Change::End(one, Relation::Following | Relation::Requested, other)
            | Change::Remove(other, one) => self.part(one, other),
            Change::End(one, relation, other) => _ = self.relations.remove(&(one, relation, other)),
            Change::Lock(account, true) => _ = self.protected.insert(account),
            Change::Lock(account, false) => {
                self.protected.remove(&account);
                let waiting = self
                    .relations
                    .iter()
                    .filter(|(_, it, other)| *it == Relation::Requested && *other == account);
                let approvals =
                    Vec::from_iter(waiting.map(|(requester, ..)| Change::Approve(account, *requester)));
                return approvals.into_iter().flat_map(|approval| self.apply(approval)).collect();
            }
            Change::Approve(owner, requester) => {
                self.relations.remove(&(requester, Relation::Requested, owner));
                self.relations.insert((requester, Relation::Following, owner));
                (actor, concerned) = (owner, vec![(requester, "follow_accepted")]);
            }
            Change::MuteWord(account, word, true) => _ = self.muted_words.insert((account, word)),
            Change::MuteWord(account, word, false) => _ = self.muted_words.remove(&(account, word)),
            Change::Subscribe(account, it, true) => _ = self.subscriptions.insert((account, it)),
            Change::Subscribe(account, it, false) => _ = self.subscriptions.remove(&(account, it)),
            Change::Moderate(sanction, true) => _ = self.sanctions.insert(sanction),
            Change::Moderate(sanction, false) => _ = self.sanctions.remove(&sanction),
            Change::Erase(account) => {
                self.erased.insert(account);
                self.deleted
                    .extend((0..self.posts.len()).filter(|tweet| self.posts[*tweet].author == account));
            }
        }
        let others = concerned.into_iter().filter(|(to, _)| *to != actor);
        others.map(|(to, kind)| Notice { to, kind: kind.into(), actor, tweet }).collect()
    }

    fn part(&mut self, follower: Account, followee: Account) {
        for relation in [Relation::Following, Relation::Requested, Relation::WithoutRetweets] {
            self.relations.remove(&(follower, relation, followee));
        }
    }

    fn shuts_out(&self, viewer: Account, author: Account) -> bool {
        self.protected.contains(&author)
            && viewer != author
            && !self.relations.contains(&(viewer, Relation::Following, author))
    }

    /// An erased account's follows and likes go only as its jobs are done.
    pub fn finish_erasures(&mut self) {
        self.likes.retain(|(liker, _)| !self.erased.contains(liker));
        self.relations.retain(|(one, _, other)| !self.erased.contains(one) && !self.erased.contains(other));
    }

    fn concerned_by(&self, post: &Post) -> Vec<(Account, &'static str)> {
        let linked = post.link.map(|(link, other)| match link {
            Link::Reply => (self.posts[other].author, "reply"),
            Link::Quote => (self.posts[other].author, "quote"),
            Link::Retweet => (self.posts[other].author, "retweet"),
        });
        let named = post.wording.mention.filter(|named| linked.is_none_or(|(to, _)| to != *named));
        linked.into_iter().chain(named.map(|named| (named, "mention"))).collect()
    }

    pub fn live(&self) -> impl Iterator<Item = (Number, &Post)> {
        self.posts.iter().enumerate().filter(|(number, _)| !self.deleted.contains(number))
    }

    pub fn retweet_by(&self, account: Account, original: Number) -> Option<Number> {
        let is_it = |post: &Post| post.author == account && post.linked(Link::Retweet) == Some(original);
        self.live().find(|(_, post)| is_it(post)).map(|(number, _)| number)
    }

    /// The tweet whose content `tweet` shows.
    pub fn original(&self, tweet: Number) -> Number {
        self.posts[tweet].linked(Link::Retweet).unwrap_or(tweet)
    }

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

    /// As it is in this world, or if it is yet to be posted, in the later one.
    pub fn wording(&self, posts: &[Post], tweet: Number) -> Wording {
        self.posts.get(tweet).unwrap_or(&posts[tweet]).wording
    }

    /// Liked, retweeted and bookmarked.
    pub fn viewer_state(&self, viewer: Account, tweet: Number) -> [bool; 3] {
        let pair = (viewer, self.original(tweet));
        [
            self.likes.contains(&pair),
            self.retweet_by(viewer, pair.1).is_some(),
            self.bookmarks.contains(&pair),
        ]
    }

    /// All replies below a tweet with their depths, depth first, and among siblings in the order of `key`.
    pub fn descendants(&self, tweet: Number, key: &impl Fn(&Number) -> u64) -> Vec<(Number, usize)> {
        let mut replies = Vec::from_iter(
            (0..self.posts.len()).filter(|it| self.posts[*it].linked(Link::Reply) == Some(tweet)),
        );
        replies.sort_by_key(key);
        let below = |reply| self.descendants(reply, key).into_iter().map(|(it, depth)| (it, depth + 1));
        replies.into_iter().flat_map(|reply| [(reply, 1)].into_iter().chain(below(reply))).collect()
    }

    fn against(&self, account: Account) -> impl Iterator<Item = Objection> {
        let sanctions = [Sanction::Suspended(account), Sanction::AccountWithheld(account)].into_iter();
        let sanctions = sanctions.filter(|it| self.sanctions.contains(it)).map(Objection::Sanctioned);
        sanctions.chain(self.erased.contains(&account).then_some(Objection::Erased(account)))
    }

    fn between(&self, viewer: Account, other: Account, with_mutes: bool) -> impl Iterator<Item = Objection> {
        let blocks = [(viewer, Relation::Blocking, other), (other, Relation::Blocking, viewer)];
        let all = blocks.into_iter().chain(with_mutes.then_some((viewer, Relation::Muting, other)));
        all.filter(|it| self.relations.contains(it))
            .map(|(one, relation, other)| Objection::Related(one, relation, other))
    }

    /// Followers, following, tweets and likes.
    pub fn counts_of_account(&self, account: Account) -> [usize; 4] {
        let follows = || self.relations.iter().filter(|(_, relation, _)| *relation == Relation::Following);
        let is_orphan = |post: &Post| post.linked(Link::Retweet).is_some_and(|it| self.deleted.contains(&it));
        [
            follows().filter(|(.., followee)| *followee == account).count(),
            follows().filter(|(follower, ..)| *follower == account).count(),
            self.live().filter(|(_, post)| post.author == account && !is_orphan(post)).count(),
            self.likes.iter().filter(|(liker, _)| *liker == account).count(),
        ]
    }

    /// Replies, quotes, retweets and likes.
    pub fn counts_of_tweet(&self, tweet: Number) -> [usize; 4] {
        let links = |link| self.live().filter(|(_, post)| post.linked(link) == Some(tweet)).count();
        let likes = self.likes.iter().filter(|(_, liked)| *liked == tweet).count();
        [links(Link::Reply), links(Link::Quote), links(Link::Retweet), likes]
    }
}
