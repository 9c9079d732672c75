//! Plays two weeks of posts through the API, and keeps its own record of what it did.

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use flockline_testing::{TestApp, User};
use futures::{StreamExt, stream};
use itertools::Itertools;
use jiff::Timestamp;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::oracle::{Record, Text};
use crate::data::Post;
use crate::rig::{AT_ONCE, acted_for, for_all};

/// A retweet cannot be backdated, so the clock moves along with the posts, a step at a time.
pub const STEPS: usize = 100;
const STEP: Duration = Duration::from_secs(14 * 24 * 3600 / STEPS as u64);
const MOST_ACCOUNTS: usize = 2000;
const CASHTAGS: [&str; 4] = ["$ACME", "$acme", "$XYZ", "$BRK.A"];

pub struct World {
    pub app: TestApp,
    pub reader: User,
    pub accounts: Vec<User>,
    pub tweets: Vec<Record>,
    pub refused: usize,
    /// What `ingest` spent on all but the deletions.
    pub index_write_units: f64,
    authors: HashMap<String, usize>,
    clock_ahead: Duration,
    random: StdRng,
}

impl World {
    pub async fn new(posts: &[Post]) -> Self {
        let app = TestApp::start().await;
        let names = posts.iter().map(|post| &post.author).unique().cloned();
        let authors: HashMap<_, _> = names.zip((0..MOST_ACCOUNTS).cycle()).collect();
        let (reader, accounts) =
            (app.account("reader").await, acted_for(&app, MOST_ACCOUNTS.min(authors.len())).await);
        let (tweets, clock_ahead, random) = (Vec::new(), Duration::ZERO, StdRng::seed_from_u64(4));
        let mut world = Self {
            app,
            reader,
            accounts,
            tweets,
            refused: 0,
            index_write_units: 0.0,
            authors,
            clock_ahead,
            random,
        };
        // Home timelines lapse, which spares the load their writes.
        world.advance_clock(Duration::from_hours(31 * 24)).await;
        world
    }

    pub fn now(&self) -> Timestamp {
        Timestamp::now() + self.clock_ahead
    }

    pub async fn load(&mut self, posts: &[Post], steps: Range<usize>) {
        let (start, known, before) = (Instant::now(), self.tweets.len(), self.app.usage("ingest").await);
        for step in steps {
            let posts = &posts[posts.len() * step / STEPS..posts.len() * (step + 1) / STEPS];
            self.post(posts).await;
            self.retweet(posts.len().div_ceil(50)).await;
            self.like(posts.len().div_ceil(20)).await;
            if (step + 1) % 5 == 0 {
                self.app.settle().await;
                eprintln!("search: {} tweets loaded, {:.0?}", self.tweets.len(), start.elapsed());
            }
        }
        self.index_write_units += (self.app.usage("ingest").await - before).write_units;
        self.delete((self.tweets.len() - known) / 50).await;
        self.app.settle().await;
    }

    async fn advance_clock(&mut self, by: Duration) {
        self.app.advance_clock(by).await;
        self.clock_ahead += by;
    }

    /// Posts fill only the later half of a step. The edge of the last seven days, which moves while queries
    /// run, then lies where there are none.
    async fn post(&mut self, posts: &[Post]) {
        let first = self.now() + STEP / 2;
        self.advance_clock(STEP).await;
        let time = |index: usize| {
            let time = first + STEP / 2 * index as u32 / posts.len() as u32;
            Timestamp::from_millisecond(time.as_millisecond()).unwrap()
        };
        let drafts =
            posts.iter().enumerate().map(|(index, post)| self.draft(post, time(index))).collect_vec();
        let send = async |(record, body): (Record, Value)| {
            let answer = self.accounts[record.author].post_json("/2/tweets", body).await;
            let too_long = answer.status == 400 && answer.json.to_string().contains("280");
            (!too_long).then(|| Record { id: id_in(&answer.success()["data"]), ..record })
        };
        let sent: Vec<_> = stream::iter(drafts).map(send).buffered(AT_ONCE).collect().await;
        self.refused += sent.iter().filter(|record| record.is_none()).count();
        for record in sent.into_iter().flatten() {
            record.reply_to.inspect(|parent| self.tweets[*parent].replies += 1);
            self.tweets.push(record);
        }
    }

    fn draft(&mut self, post: &Post, time: Timestamp) -> (Record, Value) {
        let (mut text, roll) = (post.text.clone(), self.random.random_range(0..100));
        if text.len() < 200 && self.random.random_bool(0.02) {
            text = format!("{text} {}", CASHTAGS.choose(&mut self.random).unwrap());
        }
        let record = Record {
            time,
            author: self.authors[&post.author],
            lang: post.lang.clone(),
            reply_to: (roll < 4).then(|| self.target()).flatten(),
            quote_of: (4..6).contains(&roll).then(|| self.target()).flatten(),
            media: [(6, "photo"), (7, "video")].into_iter().find(|it| it.0 == roll).map(|it| it.1),
            text: Text::new(&text),
            ..Record::default()
        };
        let mut body = json!({"text": text, "import": {"lang": post.lang, "created_at": time}});
        let id = |index: usize| self.tweets[index].id.to_string();
        if let Some(parent) = record.reply_to {
            body["reply"] = json!({"in_reply_to_tweet_id": id(parent)});
        }
        if let Some(quoted) = record.quote_of {
            body["quote_tweet_id"] = id(quoted).into();
        }
        if let Some(kind) = record.media {
            body["media"] = json!({"items": [{"type": kind, "url": "https://example.com/media"}]});
        }
        (record, body)
    }

    /// A tweet to act on. Half the time it is one of a few, or a reply, so that counts and threads grow.
    fn target(&mut self) -> Option<usize> {
        let any = (!self.tweets.is_empty()).then(|| self.random.random_range(0..self.tweets.len()))?;
        let index = match self.random.random_range(0..6) {
            0 => (0..any).rfind(|index| self.tweets[*index].reply_to.is_some())?,
            1 | 2 => any / 200 * 200,
            _ => any,
        };
        Some(index).filter(|index| !self.tweets[*index].deleted && self.tweets[*index].retweet_of.is_none())
    }

    /// Pairs of an account and a tweet.
    fn acts(&mut self, count: usize) -> Vec<(usize, usize)> {
        let act = |_| Some((self.random.random_range(0..self.accounts.len()), self.target()?));
        (0..count).filter_map(act).unique().collect()
    }

    async fn send(&self, route: &str, (account, tweet): (usize, usize)) -> Value {
        let (user, body) = (&self.accounts[account], json!({"tweet_id": self.tweets[tweet].id.to_string()}));
        user.post_json(&format!("/2/users/{}/{route}", user.id), body).await.success()
    }

    async fn retweet(&mut self, count: usize) {
        for (author, original) in self.acts(count) {
            if self.tweets[original].retweeters.insert(author) {
                let id = id_in(&self.send("retweets", (author, original)).await["data"]);
                let Record { text, lang, media, .. } = self.tweets[original].clone();
                let (time, retweet_of) = (self.now(), Some(original));
                self.tweets.push(Record {
                    id,
                    time,
                    author,
                    text,
                    lang,
                    media,
                    retweet_of,
                    ..Record::default()
                });
            }
        }
    }

    async fn like(&mut self, count: usize) {
        let likes = self.acts(count);
        for_all(&likes, async |like| drop(self.send("likes", *like).await)).await;
        for (account, tweet) in likes {
            self.tweets[tweet].likers.insert(account);
        }
    }

    async fn delete(&mut self, count: usize) {
        let doomed = rand::seq::index::sample(&mut self.random, self.tweets.len(), count).into_iter();
        let doomed = doomed
            .filter(|it| !self.tweets[*it].deleted && self.tweets[*it].retweet_of.is_none())
            .collect_vec();
        for_all(&doomed, async |index| {
            let Record { id, author, .. } = self.tweets[*index];
            self.accounts[author].delete(&format!("/2/tweets/{id}")).await.success();
        })
        .await;
        for index in doomed {
            self.tweets[index].deleted = true;
            self.tweets[index].reply_to.inspect(|parent| self.tweets[*parent].replies -= 1);
        }
    }
}

pub fn id_in(tweet: &Value) -> u64 {
    tweet["id"].as_str().unwrap().parse().unwrap()
}
