//! Searches for the dearest valid request of each kind, among the largest things that the API takes.
//!
//! The kinds of read, and their parameters, come from the OpenAPI document, so a new route is searched too.
//! `ROUNDS=200 cargo test --test scenarios dearest -- --nocapture` looks further, and prints what it found.

use flockline::Usage;
use flockline_engine::Budget;
use flockline_testing::{Group, Response, TestApp, User, largest_profile, largest_tweet};
use itertools::Itertools;
use rand::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};

const OPENAPI: &str = include_str!("../../docs/openapi.json");
const AUTHORS: usize = 12;

/// One value for each of a request's parameters.
type Choices = Vec<Value>;

struct World {
    app: TestApp,
    reader: User,
    authors: Vec<User>,
    /// Oldest first. Each answers and quotes earlier ones, and mentions everyone.
    tweets: Vec<String>,
    report: Value,
    upload: String,
    /// All authors are in both.
    list: Group,
    community: Group,
    /// From before any of them.
    sync_token: Value,
}

impl World {
    async fn build() -> Self {
        let app = TestApp::with(&[("CelebrityThreshold", "3")]).await;
        let reader = app.sign_in(json!({"subject": "reader", "moderator": true})).await;
        let (reader, authors) = (User::sign_up(reader, "reader").await, app.crowd(AUTHORS).await);
        for (author, next) in authors.iter().circular_tuple_windows() {
            author.send_json(Method::PATCH, "/2/users/me", largest_profile()).await.success();
            author.follow_all(&[&reader, next]).await;
        }
        let (list, community) = (
            reader.make_list(false, &authors.iter().collect_vec()).await,
            reader.found(json!({"name": "fan0"})).await,
        );
        for author in &authors {
            author.join(&community).await.success();
        }
        // The others are for Discover to find.
        reader.follow_all(&authors.iter().step_by(2).collect_vec()).await;
        app.settle().await;
        let sync_token = reader.home_page("").await["meta"]["sync_token"].clone();
        let everyone = (0..AUTHORS).map(|number| format!("@fan{number}")).join(" ");
        let mut tweets = vec![reader.post("the first").await.id];
        for (number, author) in authors.iter().cycle().take(120).enumerate() {
            let mut body = match number % 5 {
                0 => largest_tweet("@reader"),
                _ => json!({"text": format!("@reader {everyone} w{} w{} 猫と犬", number % 7, number % 11)}),
            };
            body["quote_tweet_id"] = tweets[if number % 2 == 0 { 0 } else { number / 2 }].clone().into();
            if number % 3 == 0 {
                body["reply"] = json!({"in_reply_to_tweet_id": tweets[number]});
            } else if number % 4 == 0 {
                (body["community_id"], body["share_with_followers"]) = (json!(community.id), true.into());
            }
            let id = author.post_json("/2/tweets", body).await.success()["data"]["id"].clone();
            let fan = if number % 2 == 0 { &reader } else { &authors[(number + 1) % AUTHORS] };
            fan.add("likes", json!({"tweet_id": id})).await.success();
            tweets.push(id.as_str().unwrap().to_owned());
        }
        for author in &authors {
            for list in ["likes", "retweets"] {
                author.add(list, json!({"tweet_id": tweets[0]})).await.success();
            }
        }
        let mut report = Value::Null;
        for (author, tweet) in authors[..4].iter().cartesian_product(tweets.iter().skip(1).step_by(5)) {
            let body = json!({"tweet_id": tweet, "category": "spam", "comment": "𠀋".repeat(1000)});
            // None can report their own.
            report =
                author.post_json("/2/reports", body).await.json["data"].get("id").cloned().unwrap_or(report);
        }
        for number in 0..200 {
            reader.mute_word(&format!("{}{number}", "𠀀".repeat(97))).await;
        }
        app.settle().await;
        let upload = reader.upload(&flockline_testing::pictures::small_png()).await;
        Self { app, reader, authors, tweets, report, upload, list, community, sync_token }
    }

    /// What the functions that answer requests and frames have spent.
    fn usage(&self) -> Usage {
        let usage = self.app.stack.usage();
        ["accounts", "media", "post", "read-timeline", "search", "push"]
            .map(|name| usage[name])
            .into_iter()
            .reduce(|a, b| a + b)
            .unwrap()
    }

    /// Climbs towards the dearest: each try keeps about half the choices of the dearest so far.
    /// `send` gives the size of the answer.
    async fn search(
        &self,
        kind: &str,
        budget: Budget,
        choose: impl Fn(&mut StdRng) -> Choices,
        mut send: impl AsyncFnMut(&Choices) -> usize,
    ) {
        let rounds = std::env::var("ROUNDS").map_or(5, |rounds| rounds.parse().unwrap());
        let (mut random, budget) = (StdRng::seed_from_u64(rounds), budget.for_authors(AUTHORS));
        let (mut dearest, mut most) = (choose(&mut random), (0.0, 0, 0));
        for _ in 0..rounds {
            let fresh = choose(&mut random).into_iter().zip(&dearest);
            let choices = fresh.map(|(new, old)| if random.random() { new } else { old.clone() }).collect();
            let before = self.usage();
            let bytes = send(&choices).await;
            let spent = self.usage() - before;
            let (units, calls) = (spent.read_units + 5.0 * spent.write_units, spent.requests as usize);
            assert!(
                units <= budget.units as f64 && calls <= budget.calls && bytes <= budget.bytes,
                "{kind} took {units} units, {calls} calls and {bytes} bytes with {choices:?}"
            );
            if units > most.0 {
                dearest = choices;
            }
            most = (units.max(most.0), calls.max(most.1), bytes.max(most.2));
        }
        assert!(most.0 > 0.0, "{kind} was never carried out");
        println!("{kind}: {} units, {} calls, {} bytes", most.0, most.1, most.2);
    }

    fn choose(&self, path: &str, parameter: &Value, random: &mut StdRng) -> Value {
        let (schema, any_tweet) = (&parameter["schema"], self.tweets.choose(random).unwrap());
        let is_about_tweets = path.starts_with("/2/tweets");
        match parameter["name"].as_str().unwrap() {
            "id" if is_about_tweets => [any_tweet, &self.tweets[0]].choose(random).unwrap().as_str().into(),
            "id" if path.starts_with("/2/reports") => self.report.clone(),
            "id" if path.starts_with("/2/lists") => self.list.id.clone().into(),
            "id" if path.starts_with("/2/communities") => self.community.id.clone().into(),
            "id" if path.ends_with("/tweets") => self.authors[0].id.clone().into(),
            "id" => self.reader.id.clone().into(),
            "ids" if is_about_tweets => self.tweets.sample(random, 100).join(",").into(),
            "ids" => self.authors.iter().map(|author| &author.id).join(",").into(),
            "usernames" => (0..100).map(|number| format!("fan{number}")).join(",").into(),
            "tweet_id" => any_tweet.clone().into(),
            "woeid" => "1".into(),
            "media_id" => self.upload.clone().into(),
            "explain" => random.random::<bool>().into(),
            "query" if !is_about_tweets => ["f", "fan1", "𠀋"].choose(random).copied().into(),
            "query" => query(random).into(),
            "max_results" if random.random_bool(0.7) => schema["maximum"].clone(),
            "max_results" => schema["minimum"].clone(),
            "until_id" | "since_id" if random.random_bool(0.2) => any_tweet.clone().into(),
            _ if parameter["required"] == true => "fan0".into(),
            name if let Some(all) = schema["items"]["enum"].as_array() => {
                let share = if name == "exclude" { 0.2 } else { 0.9 };
                let some =
                    all.iter().filter(|_| random.random_bool(share)).filter_map(Value::as_str).join(",");
                Some(some).filter(|some| !some.is_empty()).into()
            }
            _ => Value::Null,
        }
    }
}

fn query(random: &mut StdRng) -> String {
    let terms = random.random_range(1..=12);
    let mut term = |_| match (random.random_range(0..5), random.random_range(0..AUTHORS)) {
        (0, number) => format!("from:fan{number}"),
        (1, number) => format!("(@fan{number} -w{number})"),
        (2, number) => format!("\"w{number} @reader\""),
        (3, _) => "猫と犬".to_owned(),
        (_, number) => format!("w{number}"),
    };
    (0..terms).map(&mut term).join(" OR ")
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn size(answer: Response) -> usize {
    answer.success().to_string().len()
}

fn budget_of(path: &str, parameters: &[&Value]) -> Budget {
    match path {
        _ if path.contains("/timelines/")
            || path.contains("/counts/")
            || path.ends_with("s/{id}/tweets") && !path.starts_with("/2/users") =>
        {
            Budget::HOME
        }
        _ if path.ends_with("/discover") || path.ends_with("/suggestions") || path.contains("/woeid/") => {
            Budget::DISCOVER
        }
        _ if parameters.iter().any(|parameter| parameter["name"] == "max_results") => Budget::PAGE,
        _ => Budget::LOOKUP,
    }
}

async fn reads(world: &World) {
    let document: Value = serde_json::from_str(OPENAPI).unwrap();
    let paths = document["paths"].as_object().unwrap();
    // The link in an email needs no token, and reads nothing. Only a service may look up a subject, an external id or a ranking.
    let is_open = |path: &str| {
        !path.contains("unsubscribe")
            && !path.contains("/by/subject")
            && path != "/2/communities"
            && !path.starts_with("/2/rankings")
    };
    for (path, methods) in paths.iter().filter(|(path, it)| it["get"].is_object() && is_open(path)) {
        let resolve = |it: &Value| document.pointer(it["$ref"].as_str()?.strip_prefix('#')?);
        let declared = methods["get"]["parameters"].as_array().into_iter().flatten();
        let parameters = declared.map(|it| resolve(it).unwrap_or(it)).collect_vec();
        let choose =
            |random: &mut StdRng| parameters.iter().map(|it| world.choose(path, it, random)).collect();
        let budget = budget_of(path, &parameters);
        let send = async |choices: &Choices| {
            let given = parameters.iter().zip(choices).filter(|(_, value)| !value.is_null());
            let (in_path, in_query): (Vec<_>, Vec<_>) = given
                .map(|(it, value)| (text(&it["name"]), text(value)))
                .partition(|(name, _)| path.contains(&format!("{{{name}}}")));
            let path = in_path
                .iter()
                .fold(path.clone(), |path, (name, value)| path.replace(&format!("{{{name}}}"), value));
            let answer = Response::to(world.reader.request(Method::GET, &path).query(&in_query)).await;
            // A lookup cannot be cut short, so it is refused.
            if answer.status == 422 && budget == Budget::LOOKUP { 0 } else { size(answer) }
        };
        world.search(path, budget, choose, send).await;
    }
    let choose = |random: &mut StdRng| vec![random.random_range(1..=100).into()];
    let poll = async |choices: &Choices| {
        let query = format!("sync_token={}&max_results={}", text(&world.sync_token), choices[0]);
        world.reader.home_page(&query).await.to_string().len()
    };
    world.search("a poll", Budget::HOME, choose, poll).await;
}

async fn writes(world: &World) {
    let World { reader, tweets, authors, .. } = world;
    let any_tweet = |random: &mut StdRng| Value::from(tweets.choose(random).unwrap().as_str());
    let choose =
        |random: &mut StdRng| vec![random.random_bool(0.7).into(), any_tweet(random), any_tweet(random)];
    let post_and_delete = async |choices: &Choices| {
        let mentions = (0..30).map(|number| format!("@fan{number}")).join(" ");
        let mut body = if choices[0] == true { largest_tweet("@fan0") } else { json!({"text": mentions}) };
        (body["reply"], body["quote_tweet_id"]) =
            (json!({"in_reply_to_tweet_id": choices[1]}), choices[2].clone());
        let posted = reader.post_json("/2/tweets", body).await.success();
        reader.delete(&format!("/2/tweets/{}", text(&posted["data"]["id"]))).await.success();
        posted.to_string().len()
    };
    world.search("a post and its deletion", Budget::WRITE, choose, post_and_delete).await;

    let unmute = async |_: &Choices| {
        let words: Vec<Value> = reader.list("/2/users/me/muted_words", &[]).await;
        reader.undo("muted_words", &text(&words[0]["id"])).await;
        0
    };
    world.search("a change to the most muted words", Budget::WRITE, |_| Vec::new(), unmute).await;

    let accounts = authors.iter().map(|author| author.id.clone()).collect_vec();
    let about_tweets = ["likes", "retweets"].map(|list| (list, "tweet_id", tweets));
    let about_accounts = ["following", "muting", "blocking"].map(|list| (list, "target_user_id", &accounts));
    for (list, key, ids) in about_tweets.into_iter().chain(about_accounts) {
        let choose = |random: &mut StdRng| vec![ids.choose(random).unwrap().as_str().into()];
        let add_and_undo = async |choices: &Choices| {
            let added = reader.add(list, json!({key: choices[0]})).await;
            reader.undo(list, &text(&choices[0])).await;
            size(added)
        };
        world.search(&format!("{list}, added and undone"), Budget::WRITE, choose, add_and_undo).await;
    }
}

async fn frames(world: &World) {
    let mut socket = world.reader.connect().await;
    let subscribe_and_leave = async |choices: &Choices| {
        socket.subscribe("dear", json!({"channel": "search", "query": choices[0]})).await;
        socket.ask(json!({"action": "unsubscribe", "id": "dear"})).await.to_string().len()
    };
    world
        .search("a live search", Budget::SOCKET, |random| vec![query(random).into()], subscribe_and_leave)
        .await;
}

#[tokio::test]
async fn the_dearest_request_of_each_kind_is_within_its_budget() {
    let world = World::build().await;
    world.app.pause().await;
    reads(&world).await;
    frames(&world).await;
    writes(&world).await;
}
