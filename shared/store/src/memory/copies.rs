//! The tweets and accounts that one execution environment holds, and the rules by which they stay true. No I/O.

use std::collections::HashMap;
use std::sync::Arc;

use flockline_model::community::Community;
use flockline_model::{Account, Fact, List, Standing, Tweet, UserId};
use jiff::{SignedDuration, Timestamp};
use moka::policy::EvictionPolicy;
use moka::sync::Cache;

use super::journal::{Name, Place, Stretch};
use crate::Consistency;

/// Far longer than a replica lags, or clocks differ.
const LAG: SignedDuration = SignedDuration::from_mins(1);
/// Beyond this many lately named items, every item counts as named.
const MOST_NAMED: usize = 100_000;
/// A record's own fields and its place in the cache, and then each of its entities and media.
const RECORD_BYTES: usize = 880;
const PART_BYTES: usize = 160;

#[expect(clippy::large_enum_variant, reason = "most are tweets")]
pub enum Record {
    Tweet(Tweet),
    Account(Account),
    Community(Community),
    List(List),
}

pub struct Held {
    pub record: Record,
    pub read_at: Timestamp,
}

/// When something happened in this environment: by the wall clock, and by the count of what it had learnt.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    time: Timestamp,
    lessons: u64,
}

/// One span between two emptyings. A look at the journal vouches only for the copies of its own.
#[derive(Clone, Copy, PartialEq)]
pub struct Life(u64);

pub struct Copies {
    held: Cache<Name, Arc<Held>>,
    /// When the first of them was read.
    first_read: Option<Timestamp>,
    /// How far each shard of the journal has been learnt.
    places: Vec<Option<Place>>,
    named: HashMap<Name, Moment>,
    /// When the journal may last have named any item at all, unseen.
    all_named: Moment,
    lessons: u64,
    life: Life,
}

impl Copies {
    pub fn new(bytes: u64, shards: usize) -> Self {
        Self {
            held: holding(bytes),
            first_read: None,
            places: vec![None; shards],
            named: HashMap::new(),
            all_named: Moment::default(),
            lessons: 0,
            life: Life(0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.first_read.is_none()
    }

    pub fn place(&self, shard: usize) -> Option<Place> {
        self.places[shard]
    }

    /// `None` until every shard has been learnt.
    pub fn life(&self) -> Option<Life> {
        self.places.iter().all(Option::is_some).then_some(self.life)
    }

    pub fn moment(&self, time: Timestamp) -> Moment {
        Moment { time, lessons: self.lessons }
    }

    /// It is as true as the last look at the journal.
    pub fn get(&self, fact: Fact) -> Option<Arc<Held>> {
        self.held.get(&Name::of(fact)?).filter(|copy| copy.record.fact() == fact)
    }

    /// Whether a replica may still have the item as it was before a change.
    pub fn is_unsettled(&self, fact: Fact, now: Timestamp) -> bool {
        self.namings(fact).any(|naming| now < naming.time + LAG)
    }

    /// A change from before then was in every replica by the time that any copy was read.
    pub fn unsettled_since(&self, now: Timestamp) -> Timestamp {
        self.first_read.unwrap_or(now) - LAG
    }

    /// Keeps the record unless it may have changed since, unbeknown to any later look at the journal.
    pub fn keep(&mut self, record: Record, consistency: Consistency, began: Moment, now: Timestamp) {
        let fact = record.fact();
        let is_overtaken = self.namings(fact).any(|naming| naming.lessons > began.lessons);
        let may_be_stale = consistency == Consistency::Eventual && self.is_unsettled(fact, began.time);
        let is_doubtful = is_overtaken || may_be_stale || now > began.time + LAG;
        if let Some(name) = Name::of(fact).filter(|_| !is_doubtful && !record.hides_for_now()) {
            self.first_read = Some(self.first_read.map_or(began.time, |first| first.min(began.time)));
            self.held.insert(name, Arc::new(Held { record, read_at: began.time }));
        }
    }

    /// Drops what the journal names. If it cannot tell what has been named, it drops all.
    pub fn learn(&mut self, shard: usize, stretch: &Stretch, now: Timestamp) {
        let news = match self.places[shard] {
            Some(place) => stretch.after(place),
            None => Some(self.begin_at(stretch)),
        };
        let Some(news) = news else { return self.empty() };
        if self.places[shard].is_none() || !news.is_empty() {
            self.places[shard] = Some(stretch.end());
        }
        self.lessons += u64::from(!news.is_empty());
        for name in news {
            self.held.invalidate(name);
            self.named.insert(*name, self.moment(now));
        }
        if self.named.len() > MOST_NAMED {
            self.named.clear();
            self.all_named = self.moment(now);
        }
    }

    pub fn empty(&mut self) {
        self.drop_all();
        self.places.fill(None);
    }

    /// What is named before the stretch is unknown, so it may be anything.
    fn begin_at<'a>(&mut self, stretch: &'a Stretch) -> &'a [Name] {
        if let Some(sealed) = stretch.sealed {
            if self.first_read.is_none_or(|first| first < sealed + LAG) {
                self.drop_all();
            }
            self.all_named.time = self.all_named.time.max(sealed);
        }
        &stretch.names
    }

    fn drop_all(&mut self) {
        self.held = holding(self.held.policy().max_capacity().unwrap_or_default());
        self.first_read = None;
        self.lessons += 1;
        self.all_named.lessons = self.lessons;
        self.life.0 += 1;
    }

    fn namings(&self, fact: Fact) -> impl Iterator<Item = &Moment> {
        Name::of(fact).and_then(|name| self.named.get(&name)).into_iter().chain([&self.all_named])
    }
}

fn holding(bytes: u64) -> Cache<Name, Arc<Held>> {
    let weigh = |_: &Name, copy: &Arc<Held>| copy.record.bytes().try_into().unwrap_or(u32::MAX);
    Cache::builder().max_capacity(bytes).weigher(weigh).eviction_policy(EvictionPolicy::lru()).build()
}

impl Record {
    fn fact(&self) -> Fact {
        match self {
            Self::Tweet(tweet) => Fact::Tweet(tweet.id),
            Self::Account(account) => Fact::Account(account.id),
            Self::Community(community) => Fact::Community(community.id),
            Self::List(list) => Fact::List(list.id),
        }
    }

    /// A hiding that can be undone is never taken from memory: a sync token or a push may go by it for good.
    fn hides_for_now(&self) -> bool {
        match self {
            Self::Tweet(tweet) => !tweet.withheld.is_empty(),
            Self::Account(account) => account.standing == Standing::Suspended || !account.withheld.is_empty(),
            Self::Community(_) | Self::List(_) => false,
        }
    }

    fn bytes(&self) -> usize {
        let texts = |texts: Vec<&String>| texts.into_iter().map(String::capacity).sum::<usize>();
        RECORD_BYTES
            + match self {
                Self::Tweet(Tweet { text, custom, external_id, media, entities, poll, uploads, .. }) => {
                    let options = poll.iter().flat_map(|poll| &poll.options);
                    let captions = media.iter().flat_map(|item| item.alt_text.iter().chain([&item.url]));
                    texts(captions.chain(options).chain([text]).chain(custom).chain(external_id).collect())
                        + PART_BYTES * (media.len() + entities.len() + uploads.len())
                }
                Self::Account(Account { subject, profile: it, .. }) => {
                    texts(vec![subject, &it.name, &it.description, &it.profile_image_url, &it.custom])
                }
                Self::Community(it) => {
                    texts(
                        [&it.name, &it.description]
                            .into_iter()
                            .chain(&it.custom)
                            .chain(&it.external_id)
                            .collect(),
                    ) + size_of::<UserId>() * (it.admins.len() + it.moderators.len())
                }
                Self::List(it) => texts(vec![&it.name, &it.description]),
            }
    }
}

#[cfg(test)]
mod tests {
    use flockline_model::TweetId;

    use super::*;
    use crate::Consistency::{Eventual, Strong};

    fn at(seconds: i64) -> Timestamp {
        Timestamp::from_second(1_000_000 + seconds).unwrap()
    }

    fn fact(id: u64) -> Fact {
        Fact::Tweet(TweetId::new(id))
    }

    fn tweet(id: u64) -> Record {
        Record::Tweet(Tweet { id: TweetId::new(id), ..Tweet::default() })
    }

    fn stretch(start: u64, ids: &[u64], sealed: Option<i64>) -> Stretch {
        let names = ids.iter().filter_map(|id| Name::of(fact(*id))).collect();
        Stretch { start: Place { epoch: Some(7), position: start }, names, sealed: sealed.map(at) }
    }

    fn read(copies: &mut Copies, id: u64, consistency: Consistency, second: i64) -> bool {
        copies.keep(tweet(id), consistency, copies.moment(at(second)), at(second));
        copies.get(fact(id)).is_some()
    }

    fn following() -> Copies {
        let mut copies = Copies::new(1 << 20, 1);
        copies.learn(0, &stretch(0, &[9], None), at(0));
        copies
    }

    #[test]
    fn a_named_item_is_dropped_and_for_a_minute_kept_only_if_read_strongly() {
        let mut copies = following();
        assert!(read(&mut copies, 1, Eventual, 1) && read(&mut copies, 2, Eventual, 1));
        copies.learn(0, &stretch(0, &[9, 1, 3], None), at(2));
        assert_eq!([1, 2].map(|id| copies.get(fact(id)).is_some()), [false, true]);
        assert!(!read(&mut copies, 1, Eventual, 61));
        assert!(read(&mut copies, 1, Strong, 61) && read(&mut copies, 3, Eventual, 62));
    }

    #[test]
    fn a_read_that_began_before_its_item_was_named_or_all_were_dropped_is_not_kept() {
        for meanwhile in [stretch(0, &[9, 1], None), stretch(64, &[], Some(0))] {
            let mut copies = following();
            let began = copies.moment(at(1));
            copies.learn(0, &meanwhile, at(2));
            copies.keep(tweet(1), Strong, began, at(3));
            assert!(copies.get(fact(1)).is_none());
        }
    }

    #[test]
    fn a_stale_look_at_the_journal_neither_drops_nor_goes_back() {
        let mut copies = following();
        copies.learn(0, &stretch(0, &[9, 1], None), at(1));
        read(&mut copies, 1, Strong, 2);
        for names in [&[9][..], &[9, 1]] {
            copies.learn(0, &stretch(0, names, None), at(3));
            assert!(copies.get(fact(1)).is_some());
        }
    }

    #[test]
    fn missing_some_of_the_journal_or_meeting_another_empties_it() {
        let another = Stretch { start: Place { epoch: Some(8), position: 0 }, ..stretch(0, &[9], None) };
        for next in [stretch(2, &[], Some(0)), another, Stretch::default()] {
            let mut copies = following();
            read(&mut copies, 1, Strong, 1);
            copies.learn(0, &next, at(2));
            assert!(copies.get(fact(1)).is_none() && copies.life().is_none());
        }
    }

    #[test]
    fn what_was_read_before_the_first_look_stays_only_if_the_journal_reaches_back_a_minute_further() {
        for (sealed, stays) in [(None, true), (Some(-60), true), (Some(-59), false)] {
            let mut copies = Copies::new(1 << 20, 1);
            read(&mut copies, 1, Eventual, 0);
            copies.learn(0, &stretch(64, &[9], sealed), at(0));
            assert_eq!(copies.get(fact(1)).is_some(), stays);
            assert_eq!(read(&mut copies, 2, Eventual, 0), stays);
        }
    }

    #[test]
    fn items_that_share_a_name_are_not_taken_for_one_another() {
        let mut copies = following();
        read(&mut copies, 1, Eventual, 1);
        assert!(copies.get(fact(1 + (1 << 32))).is_none());
    }

    #[test]
    fn it_holds_no_more_than_its_bytes() {
        let mut copies = following();
        for id in 10..110 {
            let tweet = Tweet { id: TweetId::new(id), text: "a".repeat(100_000), ..Tweet::default() };
            copies.keep(Record::Tweet(tweet), Strong, copies.moment(at(1)), at(1));
        }
        copies.held.run_pending_tasks();
        assert_eq!(copies.held.entry_count(), 10);
    }
}
