//! Once the queues are empty, everything must be just as the model has it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde_json::Value;

use crate::history::{ACTORS, WORDS};
use crate::people::{People, id_in};
use crate::promises::Span;
use crate::world::{Account, Listing, Notice, Relation, World};

pub fn in_good_standing(world: &World) -> impl Iterator<Item = Account> {
    (0..ACTORS).filter(|account| world.is_in_good_standing(*account))
}

pub async fn listings(people: &People<'_>, world: &World) -> Result<()> {
    for viewer in in_good_standing(world) {
        for kind in [
            Listing::Home,
            Listing::second_of(viewer),
            Listing::Mentions,
            Listing::Word(viewer % WORDS),
            Listing::From((viewer + 1) % ACTORS),
        ] {
            let items = listing(people, world, viewer, kind).await?;
            if matches!(kind, Listing::Home) {
                ranked(people, world, viewer, &items).await?;
            }
        }
    }
    Ok(())
}

async fn listing(
    people: &People<'_>,
    world: &World,
    viewer: Account,
    listing: Listing,
) -> Result<Vec<Value>> {
    let expected = (0..world.posts.len())
        .filter(|tweet| world.objections(viewer, listing, *tweet).is_empty())
        .sorted_by_key(|tweet| Reverse(people.id(*tweet)))
        .unique_by(|tweet| if listing.merges_retweets() { world.original(*tweet) } else { *tweet })
        .collect_vec();
    let items =
        people.read_with(viewer, listing, 100, "public_metrics,conversation_count,viewer").await?.items;
    let shown: Vec<_> = items.iter().map(|item| people.number(id_in(item))).try_collect()?;
    let only_in = |one: &[usize], other: &[usize]| one.iter().filter(|it| !other.contains(it)).join(" ");
    ensure!(
        shown == expected,
        "{listing:?} as {viewer} differs from the model: it lacks [{}] and adds [{}]",
        only_in(&expected, &shown),
        only_in(&shown, &expected)
    );
    for (item, tweet) in items.iter().zip(shown) {
        let state = ["liked", "retweeted", "bookmarked"].map(|field| item["viewer"][field] == true);
        let text = world.posts[world.original(tweet)].wording.text();
        ensure!(
            state == world.viewer_state(viewer, tweet) && item["text"].as_str().unwrap().ends_with(&text),
            "tweet {tweet} as {viewer} differs from the model: {item}"
        );
    }
    Ok(items)
}

/// `home` is known to be right.
async fn ranked(people: &People<'_>, world: &World, viewer: Account, home: &[Value]) -> Result<()> {
    let mut expected: Vec<_> = home.iter().take(150).map(|item| people.number(id_in(item))).try_collect()?;
    expected.sort_by_key(|tweet| Reverse(world.counts_of_tweet(world.original(*tweet))[3]));
    let shown = people.ranked(viewer).await?;
    ensure!(
        shown == expected,
        "the ranked home of {viewer} differs from the model: {shown:?} for {expected:?}"
    );
    Ok(())
}

/// Each author's newest one that goes deeper than direct replies.
async fn thread(people: &People<'_>, world: &World, author: Account, own: &[Value]) -> Result<()> {
    for item in own {
        let tweet = people.number(id_in(item))?;
        let mut below = world.descendants(tweet, &|it| people.id(*it));
        if below.iter().any(|(_, depth)| *depth > 1) {
            let count = below.iter().filter(|(it, _)| !world.deleted.contains(it)).count();
            below.retain(|(it, _)| {
                world.objections(author, Listing::From(world.posts[*it].author), *it).is_empty()
            });
            let (shown, counted) = (people.thread(author, tweet).await?, &item["conversation_count"]);
            ensure!(
                shown == below && (counted.is_null() || *counted == count),
                "the thread of {tweet} differs from the model: {shown:?} of {counted} for {below:?} of {count}"
            );
            break;
        }
    }
    Ok(())
}

pub async fn profiles(people: &People<'_>, world: &World) -> Result<()> {
    for account in in_good_standing(world) {
        let profile = people.get(account, "/2/users/me?user.fields=public_metrics").await?;
        let counted = counts(&profile["data"], ["followers", "following", "tweet", "like"]);
        let expected = world.counts_of_account(account);
        ensure!(
            counted == expected,
            "account {account} differs from the model: {counted:?} for {expected:?}"
        );

        let waiting = people.get(account, "/2/users/me/follow_requests").await?;
        let waiting = BTreeSet::from_iter(
            waiting["data"].as_array().into_iter().flatten().map(|it| id_in(it).to_string()),
        );
        let asking = in_good_standing(world)
            .filter(|it| world.relations.contains(&(*it, Relation::Requested, account)));
        ensure!(
            waiting == asking.map(|it| people.users[it].id.clone()).collect(),
            "who waits for {account} differs from the model: {waiting:?}"
        );
        let own = listing(people, world, account, Listing::TweetsOf(account)).await?;
        thread(people, world, account, &own).await?;
        for item in own {
            let tweet = people.number(id_in(&item))?;
            let (counted, expected) =
                (counts(&item, ["reply", "quote", "retweet", "like"]), world.counts_of_tweet(tweet));
            let is_retweet = world.original(tweet) != tweet;
            ensure!(
                is_retweet || counted == expected,
                "tweet {tweet} differs from the model: {counted:?} for {expected:?}"
            );
            if world.posts[tweet].poll.is_some() {
                let (counted, expected) = (people.votes_in(account, tweet).await?, world.votes_in(tweet));
                ensure!(
                    counted == expected,
                    "poll {tweet} differs from the model: {counted:?} for {expected:?}"
                );
            }
        }
    }
    Ok(())
}

fn counts(item: &Value, names: [&str; 4]) -> [usize; 4] {
    names.map(|name| item["public_metrics"][format!("{name}_count")].as_u64().unwrap() as usize)
}

/// No search would show them, so only the table can.
pub async fn postings(tables: &aws_sdk_dynamodb::Client, people: &People<'_>, world: &World) -> Result<()> {
    let postings = tables.scan().table_name("IndexTable").filter_expression("attribute_exists(s)");
    for row in postings.projection_expression("sk").into_paginator().items().send().try_collect().await? {
        let tweet = people.number(row["sk"].as_s().unwrap().parse()?)?;
        ensure!(
            !world.deleted.contains(&tweet),
            "the index differs from the model: deleted tweet {tweet} is in it"
        );
    }
    Ok(())
}

/// Whether a notice is entered is judged when its job runs. If a mute or a block came or went while the job
/// waited, either outcome is right.
#[derive(Default)]
pub struct Inboxes {
    certain: BTreeSet<Notice>,
    possible: BTreeSet<Notice>,
}

impl Inboxes {
    /// The job first ran within `until_calm`.
    pub fn expect(&mut self, notice: &Notice, until_calm: Span) {
        self.certain.extend(until_calm.always_admits(notice).then(|| notice.clone()));
    }

    /// It may have run again at any time `since`.
    pub fn allow(&mut self, notice: &Notice, since: Span) {
        self.possible.extend((!since.always_refuses(notice)).then(|| notice.clone()));
    }

    pub async fn compare(&self, people: &People<'_>, world: &World) -> Result<()> {
        let is_visible = |notice: &Notice| world.objections_to_notice(&world.posts, notice, false).is_empty();
        for account in in_good_standing(world) {
            let inbox = people.inbox(account).await?;
            let lacking =
                self.certain.iter().find(|it| it.to == account && is_visible(it) && !inbox.contains(it));
            let stray = inbox.iter().find(|it| !is_visible(it) || !self.possible.contains(it));
            let stray = stray.or(inbox.iter().duplicates().next());
            ensure!(
                lacking.is_none() && stray.is_none(),
                "an inbox differs from the model: it lacks {lacking:?} and adds {stray:?}"
            );
        }
        Ok(())
    }
}
