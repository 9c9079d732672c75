//! Ranked homes against a brute-force sort of all that is in them, and what their pages cost.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use flockline::Options;
use flockline_model::ranking::{Affinity, Contender, Formula, Signals, age_hours, mix};
use flockline_model::{TweetCounts, TweetId, UserId};
use flockline_testing::{TestApp, Tweet, User};
use itertools::Itertools;
use jiff::SignedDuration;
use rand::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};

use crate::data::{Data, Graph};
use crate::report::{Table, Target};
use crate::rig::{acted_for, for_all, load_follows};

const ACCOUNTS: usize = 500;
const READERS: usize = 40;
const HOURS: usize = 48;
const POSTS_AN_HOUR: usize = 100;
const RANKED: &str = "/2/users/me/timelines/ranked";
const SHAPE: &str = "max_results=20&expansions=author_id&tweet.fields=public_metrics";

pub async fn measure(data: &Data) -> Table {
    let mut graph = data.graph_of(ACCOUNTS);
    let readers = (0..graph.len()).sorted_by_key(|it| Reverse(graph[*it].len())).take(READERS).collect_vec();
    (0..graph.len()).filter(|it| !readers.contains(it)).for_each(|other| graph[other].clear());
    let app = TestApp::unguarded(Options::default()).await;
    let users = acted_for(&app, graph.len()).await;
    load_follows(&app, &users, &graph).await;
    let liked = live_two_days(&app, &users, &graph).await;
    let formula = json!({"score": "likes + 2 * retweets + custom.km / 10"});
    app.service().await.send_json(Method::PUT, "/2/rankings/own", formula).await.success();

    let (mut sizes, mut wrong, mut lost, mut units) = (0, 0, Vec::new(), Vec::new());
    for &reader in &readers {
        let user = &users[reader];
        let home = whole_home(user).await;
        sizes += home.len();
        wrong +=
            usize::from(ids_in(&user.list(RANKED, &[("ranking", "own")]).await) != by_own_formula(&home));
        lost.push(lost_by_the_light_pass(user, &home, &liked[reader]).await);
        units.push([read_units(&app, user, "default").await, read_units(&app, user, "own").await]);
    }
    let mut table = Table::new("Ranking");
    let share = |part: usize, of: usize| 100.0 * part as f64 / of as f64;
    table.add(
        "Tweets in a home, of the newest 800 entries, mean",
        sizes as f64 / READERS as f64,
        Target::None,
    );
    table.add(
        "Homes that a stored formula sorts otherwise than brute force",
        wrong as f64,
        Target::AtMost(0.0),
    );
    table.add(
        "Tweets of the true top 20 that the light pass loses, %",
        share(lost.iter().sum(), 20 * READERS),
        Target::AtMost(5.0),
    );
    table.add(
        "Homes in which it loses any, %",
        share(lost.iter().filter(|it| **it > 0).count(), READERS),
        Target::None,
    );
    for (which, ranking) in ["The default ranking", "A stored formula"].into_iter().enumerate() {
        let kinds = [
            ("a cold first page", Target::AtMost(200.0)),
            ("the next, which reads again what has just changed", Target::None),
            ("a warm first page", Target::AtMost(40.0)),
            ("a warm later page", Target::AtMost(3.5)),
        ];
        for (kind, (page, target)) in kinds.into_iter().enumerate() {
            let all = units.iter().map(|it| it[which][kind]);
            table.add(
                format!("{ranking}: read units for {page}, mean"),
                all.clone().sum::<f64>() / READERS as f64,
                Target::None,
            );
            table.add(format!("{ranking}: the same, most"), all.fold(0.0, f64::max), target);
        }
    }
    table
}

/// Authors post unequally often, a tenth of all tweets are retweets, and likes follow a power law. Gives, for each account,
/// how often it has liked each author.
async fn live_two_days(app: &TestApp, users: &[User], graph: &Graph) -> Vec<HashMap<String, usize>> {
    let (random, authors) =
        (&mut StdRng::seed_from_u64(18), graph.iter().flatten().copied().unique().collect_vec());
    let eagerness: HashMap<_, _> =
        authors.iter().map(|author| (*author, random.random_range(0.0..3.0_f64).exp())).collect();
    let mut liked = vec![HashMap::new(); users.len()];
    app.pause().await;
    for hour in 0..HOURS {
        eprint!("\rranking: hour {hour} of {HOURS}");
        let (mut posted, mut likes) = (Vec::<Tweet>::new(), Vec::new());
        for number in 0..POSTS_AN_HOUR {
            app.advance_clock(Duration::from_secs(3600 / POSTS_AN_HOUR as u64)).await;
            let author = &users[*authors.choose_weighted(random, |author| eagerness[author]).unwrap()];
            if number % 10 == 9 {
                author.retweet(posted.choose(random).unwrap()).await;
                continue;
            }
            let tweet =
                author.publish(json!({"text": "A run", "custom": {"km": random.random_range(1..43)}})).await;
            let fans = (random.random::<f64>().powf(-1.0 / 1.2) as usize - 1).min(users.len());
            for fan in rand::seq::index::sample(random, users.len(), fans) {
                *liked[fan].entry(author.id.clone()).or_default() += 1;
                likes.push((&users[fan], tweet.clone()));
            }
            posted.push(tweet);
        }
        for_all(likes, async |(fan, tweet)| fan.like(&tweet).await).await;
        app.hold("IngestQueue").await;
        app.hold("NotifyQueue").await;
        app.work_off("FanoutQueue").await;
        app.work_off("TallyQueue").await;
    }
    eprintln!();
    app.resume().await;
    app.settle().await;
    liked
}

struct Shown {
    id: TweetId,
    author: UserId,
    content: TweetId,
    counts: TweetCounts,
    km: f64,
}

async fn whole_home(reader: &User) -> Vec<Shown> {
    let (mut home, mut token) = (Vec::new(), String::new());
    while home.len() < 800 {
        let page = reader
            .home_page(&format!(
                "tweet.fields=public_metrics,custom,author_id&expansions=referenced_tweets.id{token}"
            ))
            .await;
        for tweet in page["data"].as_array().unwrap() {
            let mut originals = page["includes"]["tweets"].as_array().into_iter().flatten();
            let content =
                originals.find(|it| it["id"] == tweet["referenced_tweets"][0]["id"]).unwrap_or(tweet);
            let count = |name: &str| content["public_metrics"][name].as_u64().unwrap();
            home.push(Shown {
                id: id_of(tweet),
                author: tweet["author_id"].as_str().unwrap().parse().unwrap(),
                content: id_of(content),
                counts: TweetCounts {
                    likes: count("like_count"),
                    retweets: count("retweet_count"),
                    ..TweetCounts::default()
                },
                km: content["custom"]["km"].as_f64().unwrap(),
            });
        }
        let Some(next) = page["meta"]["next_token"].as_str() else { break };
        token = format!("&pagination_token={next}");
    }
    home
}

fn id_of(tweet: &Value) -> TweetId {
    tweet["id"].as_str().unwrap().parse().unwrap()
}

fn ids_in(tweets: &[Value]) -> Vec<TweetId> {
    tweets.iter().map(id_of).collect()
}

fn by_own_formula(home: &[Shown]) -> Vec<TweetId> {
    let score = |it: &Shown| it.counts.likes as f64 + 2.0 * it.counts.retweets as f64 + it.km / 10.0;
    home.iter().take(150).sorted_by(|a, b| score(b).total_cmp(&score(a))).map(|it| it.id).collect()
}

/// How many of the best 20, with all of home scored in full, are on none of the default ranking's pages.
async fn lost_by_the_light_pass(reader: &User, home: &[Shown], liked: &HashMap<String, usize>) -> usize {
    let ranked: Vec<Value> = reader.list(RANKED, &[("explain", "true"), ("max_results", "100")]).await;
    let signal = |name: &str| ranked[0]["ranking"]["signals"][name].as_f64().unwrap();
    let now = id_of(&ranked[0]).time() + SignedDuration::from_secs_f64(3600.0 * signal("age_hours"));
    let in_full = |it: &Shown| {
        let affinity = Affinity::of(liked.get(&it.author.to_string()).map_or(0.0, |likes| *likes as f64));
        let (age_hours, pace_hours) = (age_hours(it.id, now), signal("pace_hours"));
        let signals =
            Signals { counts: it.counts, age_hours, pace_hours, affinity, following: true, has_media: false };
        let merit = Formula::built_in().score(&signals, None);
        Contender {
            id: it.id,
            author: it.author,
            conversation: it.content,
            is_seen: false,
            is_from_discover: false,
            merit,
            variety: 1.0,
        }
    };
    let mut all = home.iter().map(in_full).collect_vec();
    mix(&mut all);
    let kept = HashSet::<_>::from_iter(ids_in(&ranked));
    all.iter().take(20).filter(|it| !kept.contains(&it.id)).count()
}

/// For a first page with empty caches, for the same twice more, and for the page after it.
async fn read_units(app: &TestApp, reader: &User, ranking: &str) -> [f64; 4] {
    app.settle_cold().await;
    let read = async |path: &str| {
        let before = app.usage("read-timeline").await;
        let page = reader.get(path).await.success();
        (page, (app.usage("read-timeline").await - before).read_units)
    };
    let path = format!("{RANKED}?ranking={ranking}&{SHAPE}");
    let ((_, cold), (_, second), (page, warm)) = (read(&path).await, read(&path).await, read(&path).await);
    let later = format!("{path}&pagination_token={}", page["meta"]["next_token"].as_str().unwrap());
    [cold, second, warm, read(&later).await.1]
}
