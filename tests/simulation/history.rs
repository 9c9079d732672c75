//! What happens in one run, drawn from its seed before anything starts.

use std::fmt;

use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use crate::claims::Claim;
use crate::sources::{GROUPS, Subscription};
use crate::world::{
    Account, Change, Link, Listing, Notice, Number, Post, Relation, Sanction, Wording, World,
};

pub const ACTORS: usize = 8;
pub const WORDS: usize = 4;
/// In place of 800 entries and 250 followers, so that every history reaches the cut and the bulk queue.
pub const CAPACITY: usize = 24;
pub const SHARD_SIZE: usize = 3;
const MOST_ERASED: usize = 2;
const MOST_PROTECTED: usize = 3;
const MOST_SANCTIONS: usize = 3;
pub const POLL_HOURS: u64 = 7 * 24;
const ROUNDS_BETWEEN_CALMS: usize = 25;

pub struct History {
    pub seed: u64,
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
    /// Of home, or of the account's [second](Listing::second_of) timeline.
    Poll(Account, Listing),
    /// Reads what has come down the account's socket, after opening one if it has none.
    Listen {
        viewer: Account,
        reconnects: bool,
    },
    /// The `head` or `body` of a home or a list vanishes, as when TTL removes one before the other.
    Expire(Account, Listing, &'static str),
    Sweep,
}

struct Composer {
    random: StdRng,
    world: World,
    /// The tweets below this number have been acknowledged, so steps can name them.
    known: Number,
    hours: u64,
    read: Vec<Claim>,
    written: Vec<Claim>,
    round: Round,
}

impl History {
    pub fn has_crowds(&self) -> bool {
        self.seed % 3 == 2
    }

    /// A longer one goes on from where a shorter one of the same seed ends.
    pub fn of(seed: u64, calms: usize) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let celebrity_threshold = random.random_range(4..=ACTORS + 1);
        let failure_rate = [0.005, 0.02, 0.05][random.random_range(0..3)];
        let (world, round) = Default::default();
        let mut composer =
            Composer { random, world, known: 0, hours: 0, read: Vec::new(), written: Vec::new(), round };
        let mut rounds = vec![composer.first_round()];
        let indexes = 1..=calms * ROUNDS_BETWEEN_CALMS;
        rounds.extend(indexes.map(|index| composer.next_round(index % ROUNDS_BETWEEN_CALMS == 0)));
        Self { seed, celebrity_threshold, failure_rate, rounds }
    }
}

impl Composer {
    fn first_round(&mut self) -> Round {
        for _ in 0..4 * ACTORS {
            let (one, other) = self.pair();
            self.write(Change::Begin(one, Relation::Following, other));
        }
        for _ in 0..2 * ACTORS {
            let account = self.pair().0;
            self.subscribe(account);
        }
        (0..ACTORS)
            .for_each(|actor| self.round.steps.push(Step::Listen { viewer: actor, reconnects: false }));
        self.finish_round(false)
    }

    fn next_round(&mut self, ends_in_calm: bool) -> Round {
        if self.random.random_bool(0.03) {
            // Readers lapse after a day. Some are away long enough, and some not quite.
            self.round.hours_before = [15, 25, 30][self.random.random_range(0..3)];
            self.hours += self.round.hours_before;
        }
        for _ in 0..self.random.random_range(1..12) {
            self.step();
        }
        self.finish_round(ends_in_calm)
    }

    fn finish_round(&mut self, ends_in_calm: bool) -> Round {
        if ends_in_calm {
            self.world.finish_erasures();
        }
        (self.known, self.read, self.written) = (self.world.posts.len(), Vec::new(), Vec::new());
        Round { world_after: self.world.clone(), ends_in_calm, ..std::mem::take(&mut self.round) }
    }

    fn step(&mut self) {
        let (actor, other) = self.pair();
        if !self.world.is_in_good_standing(actor) {
            return self.step_of_the_sanctioned(actor);
        }
        match (self.random.random_range(0..150), self.recent_tweet()) {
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
            (71..82, _) => self.view(actor, Step::Poll(actor, Listing::Home)),
            (82, _) => self.round.steps.push(Step::Expire(
                actor,
                [Listing::Home, Listing::List(actor % GROUPS)][other / 6],
                ["head", "body"][other % 2],
            )),
            (83, _) => self.round.steps.push(Step::Sweep),
            (84..91, _) => self.view(actor, Step::Listen { viewer: actor, reconnects: other < 2 }),
            (91..95, Some(tweet)) => self.moderate(other, tweet),
            (95..101, Some(tweet)) if self.world.posts[tweet].poll.is_none() => self.edit(tweet),
            (101..103, Some(tweet)) => self.write(Change::Bookmark(actor, tweet, true)),
            (103..113, _) => self.guard(actor, other),
            (113..120, _) => self.subscribe(actor),
            (120..123, _)
                if let Some(&(account, it)) = self.world.subscriptions.iter().choose(&mut self.random) =>
            {
                self.write(Change::Subscribe(account, it, false));
            }
            (123..127, _) => self.view(actor, Step::Poll(actor, Listing::second_of(actor))),
            (127..133, _) => self.vote(actor),
            _ => self.publish(actor, None),
        }
    }

    fn subscribe(&mut self, account: Account) {
        let (group, word) = (self.random.random_range(0..GROUPS), self.random.random_range(0..WORDS));
        let kinds = [
            Subscription::Listed(group),
            Subscription::Member(group),
            Subscription::Member(group),
            Subscription::Tag(word),
        ];
        let subscription = kinds[self.random.random_range(0..kinds.len())];
        self.write(Change::Subscribe(account, subscription, true));
    }

    /// Someone decides who sees them, or what they see.
    fn guard(&mut self, actor: Account, other: Account) {
        let (World { relations, protected, muted_words, .. }, random) = (&self.world, &mut self.random);
        let choice = random.random_range(0..12);
        let mut any = |kind| {
            relations
                .iter()
                .filter(|(_, it, _)| *it == kind)
                .choose(random)
                .map(|&(one, _, other)| (one, other))
        };
        let (waiting, follow, plain) =
            (any(Relation::Requested), any(Relation::Following), any(Relation::WithoutRetweets));
        let change = match (choice, waiting, follow) {
            (0..3, Some((requester, owner)), _) => Change::Approve(owner, requester),
            (0, None, _) => Change::Approve(actor, other),
            (3, Some((requester, owner)), _) if actor < other => Change::Remove(owner, requester),
            (3, Some((requester, owner)), _) => Change::End(requester, Relation::Requested, owner),
            (4, _, Some((follower, owner))) => Change::Remove(owner, follower),
            (5, _, _) if let Some((one, other)) = plain => Change::End(one, Relation::WithoutRetweets, other),
            (5 | 6, _, Some((one, other))) => Change::Begin(one, Relation::WithoutRetweets, other),
            (7 | 8, ..) => match muted_words.iter().choose(random).filter(|_| choice == 7) {
                Some(&(account, word)) => Change::MuteWord(account, word, false),
                None => Change::MuteWord(actor, other % WORDS, true),
            },
            _ => match protected.iter().choose(random) {
                Some(&locked) if choice == 9 || protected.len() == MOST_PROTECTED => {
                    Change::Lock(locked, false)
                }
                Some(&locked) if choice < 11 && locked != actor => {
                    Change::Begin(actor, Relation::Following, locked)
                }
                _ => Change::Lock(actor, true),
            },
        };
        self.write(change);
    }

    fn step_of_the_sanctioned(&mut self, actor: Account) {
        if self.world.sanctions.contains(&Sanction::Suspended(actor)) && !self.world.erased.contains(&actor) {
            self.publish(actor, None);
        }
    }

    fn moderate(&mut self, account: Account, tweet: Number) {
        let World { sanctions, erased, deleted, .. } = &self.world;
        let lifted = sanctions.iter().choose(&mut self.random).map(|it| Change::Moderate(*it, false));
        let change = match (self.random.random_range(0..12), lifted) {
            (choice, Some(lifted)) if choice < 5 || sanctions.len() == MOST_SANCTIONS => lifted,
            (5, _) if erased.len() < MOST_ERASED => Change::Erase(account),
            (6 | 7, _) => Change::Moderate(Sanction::AccountWithheld(account), true),
            (8 | 9, _) => Change::Moderate(Sanction::TweetWithheld(tweet), true),
            _ => Change::Moderate(Sanction::Suspended(account), true),
        };
        match change {
            Change::Moderate(gone @ Sanction::TweetWithheld(tweet), _) if deleted.contains(&tweet) => {
                self.world.sanctions.remove(&gone);
            }
            Change::Moderate(gone @ (Sanction::Suspended(it) | Sanction::AccountWithheld(it)), _)
                if erased.contains(&it) =>
            {
                self.world.sanctions.remove(&gone);
            }
            Change::Erase(it) if erased.contains(&it) => {}
            change => self.write(change),
        }
    }

    fn view(&mut self, viewer: Account, step: Step) {
        if self.claim(vec![Claim::Standing(viewer)], None) {
            self.round.steps.push(step);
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
        let wording =
            if let Some((Link::Retweet, _)) = link { Wording::default() } else { self.wording(0.15) };
        let (group, choice) = (self.random.random_range(0..GROUPS), self.random.random_range(0..30));
        let community = match link {
            Some((Link::Reply, parent)) => self.world.posts[parent].community,
            // Now and then an outsider tries.
            None if choice == 0 || (choice < 16 && self.world.has(author, Subscription::Member(group))) => {
                Some(group)
            }
            _ => None,
        };
        let with_followers = community.is_some() && link.is_none() && choice % 3 == 1;
        let poll = (link.is_none() && choice % 10 == 7).then_some(self.hours);
        self.write(Change::Publish(Post { author, link, wording, community, with_followers, poll }));
    }

    fn vote(&mut self, voter: Account) {
        let is_open =
            |it: &Number| self.world.posts[*it].poll.is_some_and(|begun| self.hours + 1 < begun + POLL_HOURS);
        if let Some(poll) = (0..self.known).rev().filter(is_open).take(2).choose(&mut self.random) {
            self.write(Change::Vote(voter, poll));
        }
    }

    fn edit(&mut self, tweet: Number) {
        let Post { author, wording: Wording { edits, .. }, .. } = self.world.posts[tweet];
        let wording = Wording { edits: edits + 1, ..self.wording(0.4) };
        self.write(Change::Edit(author, tweet, wording));
    }

    fn wording(&mut self, odds_of_a_mention: f64) -> Wording {
        let mention = self.random.random_bool(odds_of_a_mention).then(|| self.random.random_range(0..ACTORS));
        Wording {
            word: self.random.random_range(0..WORDS),
            is_tagged: self.random.random_bool(0.3),
            mention,
            edits: 0,
        }
    }

    fn undo(&mut self) {
        let (world, random) = (&self.world, &mut self.random);
        let change = match random.random_range(0..7) {
            0 => world.likes.iter().choose(random).map(|&(account, tweet)| Change::Unlike(account, tweet)),
            1 => (world.live())
                .filter_map(|(_, post)| Some(Change::Unretweet(post.author, post.linked(Link::Retweet)?)))
                .choose(random),
            6 => world
                .bookmarks
                .iter()
                .choose(random)
                .map(|&(account, tweet)| Change::Bookmark(account, tweet, false)),
            choice => {
                let kind = [Relation::Following, Relation::Muting, Relation::Blocking][choice % 3];
                let held = world.relations.iter().filter(|(_, relation, _)| *relation == kind);
                held.choose(random).map(|&(one, relation, other)| Change::End(one, relation, other))
            }
        };
        change.into_iter().for_each(|change| self.write(change));
    }

    fn look(&mut self, viewer: Account, other: Account) {
        let listing = match self.random.random_range(0..11) {
            0 => Listing::Mentions,
            1 => Listing::TweetsOf(other),
            2 => Listing::Word(other % WORDS),
            3 => Listing::From(other),
            4..7 => Listing::second_of(other),
            _ => Listing::Home,
        };
        // Several pages, but not hundreds.
        let page_size = (self.known / self.random.random_range(3..12)).clamp(2, 100);
        self.view(viewer, Step::Read { viewer, listing, page_size });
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
        let (mut read, written) = self.world.claims(change);
        let parties = self.world.parties(change);
        read.extend(parties.iter().copied().map(Claim::Standing));
        let has_standing = match change {
            Change::Publish(Post { link: None, .. }) | Change::Moderate(..) | Change::Erase(_) => true,
            Change::Begin(_, Relation::WithoutRetweets, _) | Change::Approve(..) | Change::Remove(..) => {
                parties.iter().all(|it| self.world.is_in_good_standing(*it))
            }
            Change::Begin(_, _, other) if self.world.erased.contains(&other) => true,
            Change::Begin(one, _, other) | Change::End(one, _, other) => {
                [one, other].into_iter().all(|it| self.world.is_in_good_standing(it))
            }
            _ => self.world.is_in_good_standing(parties[0]),
        };
        if !has_standing || !self.claim(read, written) {
            return;
        }
        let (allowed, next) = (self.world.allows(change), self.world.posts.len());
        if allowed {
            self.round.notices.extend(self.world.apply(change));
        }
        let creates = (next < self.world.posts.len()).then_some(next);
        self.round.steps.push(Step::Write { change, allowed, creates, twice: self.random.random_bool(0.1) });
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
