//! What happens in one run, drawn from its seed before anything starts.

use std::fmt;

use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use crate::world::{Account, Change, Link, Listing, Notice, Number, Post, Relation, World};

/// The accounts that act. Any others only follow the first.
pub const ACTORS: usize = 8;
pub const WORDS: usize = 4;
/// More followers than fanout serves without its bulk queue.
const CROWD: usize = 260;
const ROUNDS_BETWEEN_CALMS: usize = 25;

pub struct History {
    pub seed: u64,
    pub accounts: usize,
    pub celebrity_threshold: usize,
    /// How many of the calls fail outright.
    pub failure_rate: f64,
    pub rounds: Vec<Round>,
}

/// Steps that are played all at once. None of them changes the outcome of another, so the model needs no order.
#[derive(Default)]
pub struct Round {
    pub hours_before: u64,
    pub steps: Vec<Step>,
    pub notices: Vec<Notice>,
    pub world_after: World,
    /// Whether the queues are then emptied, and everything is compared with the model.
    pub ends_in_calm: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// With `twice`, the request is sent on two connections at once.
    Write {
        change: Change,
        allowed: bool,
        creates: Option<Number>,
        twice: bool,
    },
    Read {
        viewer: Account,
        listing: Listing,
        page_size: usize,
    },
    Poll(Account),
    /// The `head` or `body` of a home timeline vanishes, as when TTL removes one before the other.
    Expire(Account, &'static str),
    Sweep,
}

/// Something that a change reads or writes.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Tweet(Number),
    Pair(Account, Account),
    Engagement(Account, Number),
    /// A rebuild between two pages may move a retweeted tweet, so none is caused while home is being paged.
    Home(Account),
}

struct Composer {
    random: StdRng,
    world: World,
    /// The tweets below this number have been acknowledged, so steps can name them.
    known: Number,
    read: Vec<Claim>,
    written: Vec<Claim>,
    round: Round,
}

impl History {
    /// One seed in eight is long enough to overflow the timelines, and one has a crowd.
    pub fn of(seed: u64) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let (length, crowd) = match seed % 8 {
            6 => (450, 0),
            7 => (50, CROWD),
            _ => (75, 0),
        };
        let celebrity_threshold = crowd + random.random_range(4..=ACTORS + 1);
        let failure_rate = [0.005, 0.02, 0.05][random.random_range(0..3)];
        let (world, round) = Default::default();
        let mut composer = Composer { random, world, known: 0, read: Vec::new(), written: Vec::new(), round };
        let mut rounds = vec![composer.first_round(crowd)];
        rounds.extend((1..=length).map(|index| composer.next_round(index % ROUNDS_BETWEEN_CALMS == 0)));
        Self { seed, accounts: ACTORS + crowd, celebrity_threshold, failure_rate, rounds }
    }
}

impl Composer {
    fn first_round(&mut self, crowd: usize) -> Round {
        for _ in 0..4 * ACTORS {
            let (one, other) = self.pair();
            self.write(Change::Begin(one, Relation::Following, other));
        }
        (ACTORS..ACTORS + crowd).for_each(|fan| self.write(Change::Begin(fan, Relation::Following, 0)));
        self.finish_round(false)
    }

    fn next_round(&mut self, ends_in_calm: bool) -> Round {
        if self.random.random_bool(0.03) {
            // Readers lapse after a day. Some are away long enough, and some not quite.
            self.round.hours_before = [15, 25, 30][self.random.random_range(0..3)];
        }
        for _ in 0..self.random.random_range(1..12) {
            self.step();
        }
        self.finish_round(ends_in_calm)
    }

    fn finish_round(&mut self, ends_in_calm: bool) -> Round {
        (self.known, self.read, self.written) = (self.world.posts.len(), Vec::new(), Vec::new());
        Round { world_after: self.world.clone(), ends_in_calm, ..std::mem::take(&mut self.round) }
    }

    fn step(&mut self) {
        let (actor, other) = self.pair();
        match (self.random.random_range(0..100), self.recent_tweet()) {
            (0..2, _) => (0..15).for_each(|_| self.publish(actor, None)),
            (2..10, Some(tweet)) => self.publish(actor, Some((Link::Reply, tweet))),
            (10..14, Some(tweet)) => self.publish(actor, Some((Link::Quote, tweet))),
            (14..23, Some(tweet)) => self.publish(actor, Some((Link::Retweet, tweet))),
            (23..31, Some(tweet)) => self.write(Change::Like(actor, tweet)),
            (31..35, Some(tweet)) => self.write(Change::Delete(self.world.posts[tweet].author, tweet)),
            (35, Some(tweet)) => self.write(Change::Delete(actor, tweet)),
            (36..48, _) => self.undo(),
            (48..56, _) => self.write(Change::Begin(actor, Relation::Following, other)),
            (56..58, _) => self.write(Change::Begin(actor, Relation::Muting, other)),
            (58, _) => self.write(Change::Begin(actor, Relation::Blocking, other)),
            (59..71, _) => self.look(actor, other),
            (71..82, _) => self.round.steps.push(Step::Poll(actor)),
            (82, _) if self.claim(Vec::new(), Some(Claim::Home(actor))) => {
                self.round.steps.push(Step::Expire(actor, ["head", "body"][other % 2]));
            }
            (83, _) => self.round.steps.push(Step::Sweep),
            _ => self.publish(actor, None),
        }
    }

    fn pair(&mut self) -> (Account, Account) {
        let one = self.random.random_range(0..ACTORS);
        (one, (one + self.random.random_range(1..ACTORS)) % ACTORS)
    }

    /// Recent, so that what is done to it races with its delivery.
    fn recent_tweet(&mut self) -> Option<Number> {
        let reach = if self.random.random_bool(0.8) { 8 } else { self.known };
        (self.known.saturating_sub(reach)..self.known)
            .choose(&mut self.random)
            .map(|it| self.world.original(it))
    }

    fn publish(&mut self, author: Account, link: Option<(Link, Number)>) {
        let mention = self.random.random_bool(0.15).then(|| self.random.random_range(0..ACTORS));
        let post = match link {
            Some((Link::Retweet, original)) => {
                Post { author, link, mention: None, ..self.world.posts[original] }
            }
            _ => Post { author, link, word: self.random.random_range(0..WORDS), mention },
        };
        self.write(Change::Publish(post));
    }

    fn undo(&mut self) {
        let (world, random) = (&self.world, &mut self.random);
        let change = match random.random_range(0..6) {
            0 => world.likes.iter().choose(random).map(|&(account, tweet)| Change::Unlike(account, tweet)),
            1 => (world.live())
                .filter_map(|(_, post)| Some(Change::Unretweet(post.author, post.linked(Link::Retweet)?)))
                .choose(random),
            choice => {
                let kind = [Relation::Following, Relation::Muting, Relation::Blocking][choice % 3];
                let held =
                    world.relations.iter().filter(|(one, relation, _)| *one < ACTORS && *relation == kind);
                held.choose(random).map(|&(one, relation, other)| Change::End(one, relation, other))
            }
        };
        change.into_iter().for_each(|change| self.write(change));
    }

    fn look(&mut self, viewer: Account, other: Account) {
        let listing = match self.random.random_range(0..8) {
            0 => Listing::Mentions,
            1 => Listing::TweetsOf(other),
            2 => Listing::Word(other % WORDS),
            3 => Listing::From(other),
            _ => Listing::Home,
        };
        // Several pages, but not hundreds.
        let page_size = (self.known / self.random.random_range(3..12)).clamp(2, 100);
        if self.claim(vec![Claim::Home(viewer)], None) {
            self.round.steps.push(Step::Read { viewer, listing, page_size });
        }
    }

    /// False if the step would race with another of this round, and must be left out.
    fn claim(&mut self, read: Vec<Claim>, written: Option<Claim>) -> bool {
        let races = read.iter().chain(&written).any(|claim| self.written.contains(claim))
            || written.is_some_and(|claim| self.read.contains(&claim));
        if !races {
            self.read.extend(read);
            self.written.extend(written);
        }
        !races
    }

    fn write(&mut self, change: Change) {
        let (read, written) = self.claims(change);
        if !self.claim(read, written) {
            return;
        }
        let (allowed, next) = (self.world.allows(change), self.world.posts.len());
        if allowed {
            self.round.notices.extend(self.world.apply(change));
        }
        let creates = (next < self.world.posts.len()).then_some(next);
        self.round.steps.push(Step::Write { change, allowed, creates, twice: self.random.random_bool(0.1) });
    }

    fn claims(&self, change: Change) -> (Vec<Claim>, Option<Claim>) {
        let pair = |one: Account, other: Account| Claim::Pair(one.min(other), one.max(other));
        let sight = |actor, tweet: Number| {
            let shown = self.world.posts[tweet].linked(Link::Quote).into_iter().chain([tweet]);
            shown.flat_map(|it| [Claim::Tweet(it), pair(actor, self.world.posts[it].author)]).collect()
        };
        match change {
            Change::Publish(Post { link: None, .. }) => (Vec::new(), None),
            Change::Publish(Post { author: actor, link: Some((Link::Retweet, tweet)), .. })
            | Change::Unretweet(actor, tweet)
            | Change::Like(actor, tweet)
            | Change::Unlike(actor, tweet) => (sight(actor, tweet), Some(Claim::Engagement(actor, tweet))),
            Change::Publish(Post { author, link: Some((_, tweet)), .. }) => (sight(author, tweet), None),
            Change::Delete(_, tweet) => (Vec::new(), Some(Claim::Tweet(tweet))),
            Change::Begin(one, _, other) | Change::End(one, _, other) => (Vec::new(), Some(pair(one, other))),
        }
    }
}

impl fmt::Display for Round {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.hours_before > 0 {
            writeln!(out, "  {} hours pass", self.hours_before)?;
        }
        self.steps.iter().try_for_each(|step| writeln!(out, "  {step:?}"))?;
        if self.ends_in_calm { writeln!(out, "  calm") } else { Ok(()) }
    }
}
