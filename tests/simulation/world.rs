//! The reference model: the manual's rules over plain sets, with no code of the functions'.

use std::collections::BTreeSet;

use crate::sources::{Group, MEMBERS_ONLY, Subscription, Way};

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
    /// The hour at which it was posted, if it is a poll. Each account always votes for the same of its two options.
    pub poll: Option<u64>,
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
    Vote(Account, Number),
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
    pub votes: BTreeSet<(Account, Number)>,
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
            | Change::Vote(actor, tweet)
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
            Change::Vote(account, tweet) => _ = self.votes.insert((account, tweet)),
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

    pub fn shuts_out(&self, viewer: Account, author: Account) -> bool {
        self.protected.contains(&author)
            && viewer != author
            && !self.relations.contains(&(viewer, Relation::Following, author))
    }

    /// An erased account's follows, likes and votes go only as its jobs are done.
    pub fn finish_erasures(&mut self) {
        self.likes.retain(|(liker, _)| !self.erased.contains(liker));
        self.votes.retain(|(voter, _)| !self.erased.contains(voter));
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

    pub fn votes_in(&self, poll: Number) -> [usize; 2] {
        [0, 1]
            .map(|option| self.votes.iter().filter(|(voter, it)| (voter % 2, *it) == (option, poll)).count())
    }

    /// Replies, quotes, retweets and likes.
    pub fn counts_of_tweet(&self, tweet: Number) -> [usize; 4] {
        let links = |link| self.live().filter(|(_, post)| post.linked(link) == Some(tweet)).count();
        let likes = self.likes.iter().filter(|(_, liked)| *liked == tweet).count();
        [links(Link::Reply), links(Link::Quote), links(Link::Retweet), likes]
    }
}
