//! What finding people costs in a large directory, and what the writes behind an app's screens cost.

use std::time::Instant;

use flockline::Options;
use flockline_model::{Account, AccountCounts, Profile, UserId};
use flockline_store::accounts;
use flockline_testing::{TestApp, User};
use futures::{StreamExt, stream};
use itertools::Itertools;
use rand::prelude::*;
use serde_json::json;

use crate::report::{Table, Target, percentile};

const ACCOUNTS: usize = 80_000;
const FOLLOWED: usize = 200;
const QUERIES: usize = 100;
const AT_ONCE: usize = 8;

pub async fn measure() -> Table {
    let (app, mut table) = (TestApp::unguarded(Options::default()).await, Table::new("Screens"));
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    writes(&app, &ada, &ben, &mut table).await;
    people(&app, &ada, &mut table).await;
    table
}

async fn writes(app: &TestApp, ada: &User, ben: &User, table: &mut Table) {
    let written = async || {
        app.settle().await;
        app.stack.usage().values().map(|used| used.write_units).sum::<f64>()
    };
    let text = "Ten kilometres along the river before breakfast, and a new best";
    let mut before = written().await;
    let mut note = async |what: &str| {
        let after = written().await;
        table.add(format!("Write units in all functions for {what}"), after - before, Target::None);
        before = after;
    };
    let tweet = ada.post(text).await;
    note("a post of 11 words").await;
    let reply = ben.reply(&tweet, text).await;
    note("the same as a reply").await;
    ada.reply(&reply, text).await;
    note("the same as a reply to a reply").await;
    ada.edit(&tweet, &text.replace("Ten", "Twelve")).await;
    note("an edit of one word").await;
    ben.bookmark(&tweet).await;
    note("a bookmark").await;
    app.account("cy").await.edit_profile(json!({"name": "Cy Young"})).await.success();
    note("signing up and choosing a name of two words").await;
    ada.lock(true).await;
    note("locking an account").await;
    ben.follow(ada).await;
    note("a request to follow").await;
    ada.try_approve(ben).await.success();
    note("its approval, with the follow").await;
    ben.mute_word("spoiler").await;
    note("a first muted word").await;
    ben.report(&tweet, "Too fast").await;
    note("the first report of a tweet").await;
    let list = ben.make_list(false, &[]).await;
    note("a new list").await;
    ben.enlist(&list, ada).await.success();
    note("a member of a list that no one reads").await;
    let club = ben.found(json!({})).await;
    note("a new community").await;
    ada.join(&club).await.success();
    note("joining it").await;
    ben.post_in(&club, text).await;
    note("a post of 11 words to its two members").await;
    ben.follow_tag("running").await;
    note("following a hashtag").await;
}

/// Made-up names, of which a few are common and most are rare.
fn name(random: &mut StdRng, among: f64) -> String {
    let mut own = StdRng::seed_from_u64(among.powf(random.random()) as u64 + among as u64);
    (0..3)
        .flat_map(|_| [&b"bdhjklmnprst"[..], b"aeiou"])
        .map(|it| char::from(*it.choose(&mut own).unwrap()))
        .collect()
}

async fn people(app: &TestApp, reader: &User, table: &mut Table) {
    let (store, random) = (
        &app.stack.environment("AccountsFunction").unwrap().store().unwrap(),
        &mut StdRng::seed_from_u64(15),
    );
    let account = |rank: usize| {
        let (given, family) = (name(random, 2_000.0), name(random, 20_000.0));
        let profile = Profile {
            username: format!("{given}{rank}"),
            name: format!("{given} {family}"),
            ..Profile::default()
        };
        let counts =
            AccountCounts { followers: (ACCOUNTS / (rank + 1)) as u64 - 1, ..AccountCounts::default() };
        let id = UserId::new(UserId::first_at(store.now()).get() + rank as u64);
        Account { id, subject: rank.to_string(), profile, counts, ..Account::default() }
    };
    let all = (0..ACCOUNTS).map(account).collect_vec();
    let create = async |account| accounts::create(store, account).await.unwrap().unwrap();
    stream::iter(&all).for_each_concurrent(AT_ONCE, create).await;
    app.pause().await;
    for followed in all.sample(random, FOLLOWED) {
        reader.add("following", json!({"target_user_id": followed.id})).await.success();
    }

    // A name has six letters, so the last is a given name and an initial.
    for (letters, what) in
        [(1, "one letter"), (3, "three letters"), (6, "a whole word"), (8, "a word and an initial")]
    {
        let (mut units, mut milliseconds) = (Vec::new(), Vec::new());
        for wanted in all.sample(random, QUERIES) {
            app.stack.restart("SearchFunction").await.unwrap();
            let path = format!("/2/users/search?max_results=10&query={}", &wanted.profile.name[..letters]);
            let (before, start) = (app.usage("search").await, Instant::now());
            let page = reader.get(&path).await.success();
            milliseconds.push(start.elapsed().as_secs_f64() * 1000.0);
            assert!(page["meta"]["result_count"] != 0 || page["meta"]["next_token"].is_string());
            units.push((app.usage("search").await - before).read_units);
        }
        let median = percentile(units.iter().copied(), 50);
        table.add(format!("Read units for ten people by {what}, p50"), median, Target::None);
        table.add("The most", percentile(units, 100), Target::AtMost(20.0));
        table.add("Latency, p95, ms", percentile(milliseconds, 95), Target::None);
    }
}
