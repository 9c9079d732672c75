use super::Surface::{Home, Requested, Review, Unsolicited};
use super::*;
use crate::{Account, Edge, Fact, Stamp, Standing, TweetRef};

const ME: UserId = UserId::new(1);
const FRIEND: UserId = UserId::new(2);
const OTHER_FRIEND: UserId = UserId::new(3);
const STRANGER: UserId = UserId::new(4);

struct World(Facts);

impl World {
    fn new() -> Self {
        let mut facts = Facts { subscriptions: Some(Default::default()), ..Facts::default() };
        for id in [ME, FRIEND, OTHER_FRIEND, STRANGER] {
            facts.accounts.insert(id, Some(Account { id, ..Account::default() }));
            let following = [FRIEND, OTHER_FRIEND].contains(&id).then_some(Stamp::MIN);
            facts.edges.insert(id, Edge { following, ..Edge::default() });
        }
        Self(facts)
    }

    fn add(&mut self, author: UserId, tweet: Tweet) -> TweetRef {
        let id = TweetId::new(self.0.tweets.len() as u64 + 1);
        self.0.tweets.insert(id, Some(Tweet { id, author, ..tweet }));
        TweetRef { id, author }
    }

    fn post(&mut self, author: UserId) -> TweetRef {
        self.add(author, Tweet::default())
    }

    fn reply(&mut self, author: UserId, to: UserId) -> TweetRef {
        let parent = self.post(to);
        self.add(author, Tweet { reply_to: Some(parent), ..Tweet::default() })
    }

    fn retweet(&mut self, author: UserId, original: TweetRef) -> TweetRef {
        self.add(author, Tweet { retweet_of: Some(original), ..Tweet::default() })
    }

    fn quote(&mut self, author: UserId, quoted: TweetRef) -> TweetRef {
        self.add(author, Tweet { quote_of: Some(quoted), ..Tweet::default() })
    }

    fn edge(&mut self, to: UserId) -> &mut Edge {
        self.0.edges.get_mut(&to).unwrap()
    }

    fn tweet(&mut self, tweet: TweetRef) -> &mut Tweet {
        self.0.tweets.get_mut(&tweet.id).unwrap().as_mut().unwrap()
    }

    fn account(&mut self, id: UserId) -> &mut Account {
        self.0.accounts.get_mut(&id).unwrap().as_mut().unwrap()
    }

    fn hides(&self, surface: Surface, tweet: TweetRef) -> Option<Reason> {
        let viewer = Viewer { id: Some(ME), country: Some("FR".into()) };
        let reason = judge(surface, &viewer, tweet.id, &self.0).err().map(|hidden| hidden.reason);
        let ruled_out =
            self.0.tweet(tweet.id).is_some_and(|tweet| rules_out(surface, &viewer, &tweet.into(), &self.0));
        assert!(reason.is_some() || !ruled_out, "the shortcut hides what the rules show");
        reason
    }
}

#[test]
fn home_holds_own_and_followed_tweets_alone() {
    let mut world = World::new();
    let tweets = [ME, FRIEND, STRANGER].map(|author| world.post(author));
    assert_eq!(tweets.map(|tweet| world.hides(Home, tweet)), [None, None, Some(Reason::NotFollowing)]);
    assert_eq!(world.hides(Requested, tweets[2]), None);
}

#[test]
fn a_reply_reaches_home_unless_it_is_to_a_stranger() {
    let mut world = World::new();
    for (author, to) in [(FRIEND, OTHER_FRIEND), (FRIEND, ME), (FRIEND, FRIEND), (ME, STRANGER)] {
        let reply = world.reply(author, to);
        assert_eq!(world.hides(Home, reply), None);
    }
    let aside = world.reply(FRIEND, STRANGER);
    assert_eq!(world.hides(Home, aside), Some(Reason::ReplyToStranger));
    let retweet = world.retweet(OTHER_FRIEND, aside);
    assert_eq!(world.hides(Home, retweet), None);
}

#[test]
fn a_mute_hides_only_what_was_not_asked_for() {
    let mut world = World::new();
    let tweet = world.post(FRIEND);
    world.edge(FRIEND).muting = Some(Stamp::MIN);
    let reasons = [Home, Unsolicited, Requested].map(|surface| world.hides(surface, tweet));
    assert_eq!(reasons, [Some(Reason::Muting), Some(Reason::Muting), None]);
}

#[test]
fn what_hides_a_tweet_also_hides_its_retweets_and_quotes() {
    type Cause = fn(&mut World, TweetRef);
    let causes: [(Cause, _); 5] = [
        (|world, _| world.edge(STRANGER).muting = Some(Stamp::MIN), Reason::Muting),
        (|world, _| world.edge(STRANGER).blocking = Some(Stamp::MIN), Reason::Blocking),
        (|world, _| world.edge(STRANGER).blocked_by = true, Reason::BlockedBy),
        (|world, tweet| world.tweet(tweet).withheld = vec!["FR".into()], Reason::TweetWithheld),
        (|world, _| world.account(STRANGER).withheld = vec![EVERYWHERE.into()], Reason::AuthorWithheld),
    ];
    for (cause, reason) in causes {
        let mut world = World::new();
        let tweet = world.post(STRANGER);
        let (retweet, quote, own_quote) =
            (world.retweet(FRIEND, tweet), world.quote(FRIEND, tweet), world.quote(ME, tweet));
        let retweeted_quote = world.retweet(OTHER_FRIEND, quote);
        cause(&mut world, tweet);
        for carrier in [retweet, quote, retweeted_quote] {
            assert_eq!(world.hides(Home, carrier), Some(reason));
        }
        assert_eq!(world.hides(Home, own_quote), None);
    }
}

#[test]
fn a_deleted_tweet_takes_its_retweets_along_but_not_its_quotes() {
    let mut world = World::new();
    let tweet = world.post(STRANGER);
    let (retweet, quote) = (world.retweet(FRIEND, tweet), world.quote(FRIEND, tweet));
    world.tweet(tweet).deleted = true;
    assert_eq!([retweet, quote].map(|carrier| world.hides(Home, carrier)), [Some(Reason::Deleted), None]);
}

#[test]
fn a_review_sees_through_blocks_and_suspensions_but_not_what_is_gone_or_withheld() {
    type Cause = fn(&mut World, TweetRef);
    let causes: [(Cause, _); 6] = [
        (|world, _| world.edge(STRANGER).blocking = Some(Stamp::MIN), None),
        (|world, _| world.edge(STRANGER).blocked_by = true, None),
        (|world, _| world.account(STRANGER).standing = Standing::Suspended, None),
        (|world, _| world.account(STRANGER).standing = Standing::Erased, Some(Reason::NotFound)),
        (|world, tweet| world.tweet(tweet).deleted = true, Some(Reason::Deleted)),
        (|world, tweet| world.tweet(tweet).withheld = vec!["FR".into()], Some(Reason::TweetWithheld)),
    ];
    for (cause, reason) in causes {
        let mut world = World::new();
        let tweet = world.post(STRANGER);
        cause(&mut world, tweet);
        assert_eq!((world.hides(Review, tweet), world.hides(Requested, tweet).is_some()), (reason, true));
    }
}

#[test]
fn withholding_elsewhere_hides_nothing_here() {
    let mut world = World::new();
    let tweet = world.post(FRIEND);
    world.tweet(tweet).withheld = vec!["DE".into()];
    assert_eq!(world.hides(Home, tweet), None);
}

#[test]
fn any_missing_fact_hides_the_tweet() {
    let mut world = World::new();
    let quoted = world.post(STRANGER);
    let quote = world.quote(OTHER_FRIEND, quoted);
    let retweet = world.retweet(FRIEND, quote);
    let needed = std::collections::BTreeSet::from_iter(world.0.needed_for(retweet.id));
    assert_eq!((world.hides(Home, retweet), needed.len()), (None, 9));
    for fact in needed {
        let mut partial = World(world.0.clone());
        match fact {
            Fact::Tweet(id) => drop(partial.0.tweets.remove(&id)),
            Fact::Account(id) => drop(partial.0.accounts.remove(&id)),
            Fact::Edge(id) | Fact::EdgeBack(id) => partial.0.edges.retain(|other, _| *other != id),
            other => panic!("{other:?} is not needed"),
        }
        assert_eq!(partial.hides(Home, retweet), Some(Reason::Undecided), "{fact:?}");
    }
}

#[test]
fn a_protected_tweet_shows_to_its_author_and_followers_alone_and_is_never_public() {
    let mut world = World::new();
    let tweets = [ME, FRIEND, STRANGER].map(|author| world.post(author));
    tweets.iter().for_each(|tweet| world.account(tweet.author).profile.protected = true);
    for surface in [Home, Unsolicited, Requested, Review] {
        assert_eq!(tweets.map(|tweet| world.hides(surface, tweet)), [None, None, Some(Reason::Protected)]);
    }
    assert_eq!(tweets.map(|tweet| world.hides(Surface::Public, tweet)), [Some(Reason::Protected); 3]);
}

#[test]
fn locking_takes_others_retweets_along_but_not_their_quotes() {
    let mut world = World::new();
    let [friends, strangers] = [FRIEND, STRANGER].map(|author| world.post(author));
    let carriers = [
        world.retweet(OTHER_FRIEND, friends),
        world.retweet(FRIEND, friends),
        world.quote(OTHER_FRIEND, strangers),
    ];
    [FRIEND, STRANGER].into_iter().for_each(|author| world.account(author).profile.protected = true);
    assert_eq!(carriers.map(|carrier| world.hides(Home, carrier)), [Some(Reason::Protected), None, None]);
}

#[test]
fn ties_that_show_no_estrangement_prove_no_follow_of_a_protected_account() {
    let mut world = World::new();
    let tweet = world.post(STRANGER);
    world.account(STRANGER).profile.protected = true;
    (world.0.ties, world.0.edges) = (Some(crate::Ties::new(Vec::new())), Default::default());
    assert_eq!(world.hides(Requested, tweet), Some(Reason::Undecided));
    assert!(world.0.needed_on(Requested, tweet.id).contains(&Fact::Edge(STRANGER)));
}

#[test]
fn a_muted_word_hides_what_shows_it_unless_the_viewer_wrote_either() {
    let mut world = World::new();
    let [theirs, mine] = [FRIEND, ME].map(|author| world.post(author));
    world.0.with_muted_words.extend([theirs.id, mine.id]);
    for (tweet, reason) in [(theirs, Some(Reason::MutedWord)), (mine, None)] {
        let carriers = [tweet, world.retweet(OTHER_FRIEND, tweet), world.quote(OTHER_FRIEND, tweet)];
        assert_eq!(carriers.map(|carrier| world.hides(Home, carrier)), [reason; 3]);
        let own = [world.retweet(ME, tweet), world.quote(ME, tweet)];
        assert_eq!(own.map(|carrier| world.hides(Home, carrier)), [None; 2]);
        assert_eq!(world.hides(Requested, tweet), None);
    }
}

#[test]
fn a_muted_word_tells_nothing_of_a_quoted_tweet_that_is_protected() {
    let mut world = World::new();
    let secret = world.post(STRANGER);
    let quote = world.quote(FRIEND, secret);
    world.0.with_muted_words.insert(secret.id);
    world.account(STRANGER).profile.protected = true;
    assert_eq!(world.hides(Home, quote), None);
}

#[test]
fn a_follow_without_retweets_leaves_them_out_of_home_alone() {
    let mut world = World::new();
    let original = world.post(STRANGER);
    let (retweet, quote) = (world.retweet(FRIEND, original), world.quote(FRIEND, original));
    world.edge(FRIEND).without_retweets = true;
    let verdicts = [(Home, retweet), (Home, quote), (Requested, retweet)].map(|(on, it)| world.hides(on, it));
    assert_eq!(verdicts, [Some(Reason::RetweetsOff), None, None]);
}
