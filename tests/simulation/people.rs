//! The accounts and their moderator, who turn changes into requests and pages into numbers.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use reqwest::Method;
use serde_json::{Value, json};

use crate::client::Client;
use crate::history::{ACTORS, POLL_HOURS};
use crate::sources::{GROUPS, MEMBERS_ONLY, Subscription};
use crate::world::{Account, Change, Link, Listing, Notice, Number, Post, Relation, Sanction};

pub type Id = u64;

pub struct People<'a> {
    pub users: Vec<User<'a>>,
    /// They own the lists too.
    moderator: Client<'a>,
    pub lists: Vec<Id>,
    communities: Vec<Id>,
    ids: RefCell<BTreeMap<Number, Id>>,
    muted_words: RefCell<BTreeMap<(Account, usize), Id>>,
}

pub struct User<'a> {
    pub id: String,
    pub client: Client<'a>,
}

/// All the pages of a listing.
#[derive(Default)]
pub struct Pages {
    pub items: Vec<Value>,
    pub first_meta: Value,
}

pub fn id_in(item: &Value) -> Id {
    item["id"].as_str().unwrap().parse().unwrap()
}

impl<'a> People<'a> {
    pub async fn sign_up(anyone: &Client<'a>) -> Result<Self> {
        let mut users = Vec::new();
        for name in (0..ACTORS).map(|account| format!("user{account}")) {
            let client = anyone.sign_in(json!({"subject": name})).await?;
            let id = id_in(&client.post("/2/users", json!({"username": name})).await?["data"]).to_string();
            users.push(User { id, client });
        }
        let moderator = anyone.sign_in(json!({"subject": "moderator", "moderator": true})).await?;
        moderator.post("/2/users", json!({})).await?;
        let (mut lists, mut communities) = (Vec::new(), Vec::new());
        let back_end = anyone.sign_in(json!({"subject": "app", "service": true})).await?;
        back_end.send(Method::PUT, "/2/rankings/liked", &json!({"score": "likes"}), "ranking").await?;
        for group in 0..GROUPS {
            let community =
                json!({"name": "club", "access": if group == MEMBERS_ONLY { "members" } else { "public" }});
            communities.push(id_in(&back_end.post("/2/communities", community).await?["data"]));
            lists.push(id_in(&moderator.post("/2/lists", json!({"name": "list"})).await?["data"]));
        }
        Ok(Self {
            users,
            moderator,
            lists,
            communities,
            ids: RefCell::default(),
            muted_words: RefCell::default(),
        })
    }

    pub fn id(&self, tweet: Number) -> Id {
        self.ids.borrow()[&tweet]
    }

    pub fn number(&self, id: Id) -> Result<Number> {
        let known = self.ids.borrow().iter().find(|(_, known)| **known == id).map(|(number, _)| *number);
        known.with_context(|| format!("tweet {id} is one that nobody was told of"))
    }

    pub async fn get(&self, account: Account, path: &str) -> Result<Value> {
        self.users[account].client.get(path).await
    }

    /// `key` is the same for every copy of the request.
    pub async fn write(
        &self,
        change: Change,
        allowed: bool,
        creates: Option<Number>,
        key: &str,
    ) -> Result<()> {
        let (account, path, body) = self.request_for(change);
        let client = account.map_or(&self.moderator, |account| &self.users[account].client);
        let with_body = match change {
            Change::Edit(..) | Change::Lock(..) => Method::PATCH,
            Change::Moderate(..) | Change::Approve(..) => Method::PUT,
            _ => Method::POST,
        };
        let (status, json) =
            client.send(if body.is_null() { Method::DELETE } else { with_body }, &path, &body, key).await?;
        // If its answer was lost, an erasure finds no account the second time, and an approval no request.
        let is_done =
            status < 300 || (matches!(change, Change::Erase(_) | Change::Approve(..)) && status == 404);
        if let Change::MuteWord(account, word, true) = change
            && is_done
        {
            self.muted_words.borrow_mut().insert((account, word), id_in(&json["data"]));
        }
        ensure!(
            if allowed { is_done } else { matches!(status, 403 | 404) },
            "{change:?} answers {status} {json}"
        );
        if let Some(number) = creates {
            let id = id_in(&json["data"]);
            let first = *self.ids.borrow_mut().entry(number).or_insert(id);
            ensure!(id == first, "{change:?} made two tweets");
            // Only the tweet's existence counts here: a stale block may still hide a retweet, and a stale membership a post.
            let found = client.get(&format!("/2/tweets/{id}")).await?;
            let may_hide = matches!(change, Change::Publish(post) if post.linked(Link::Retweet).or(post.community).is_some());
            let is_hidden = may_hide && !found.to_string().contains("resource-not-found");
            ensure!(
                found["data"].is_object() || is_hidden,
                "tweet {number} cannot be looked up at once: {found}"
            );
        }
        if allowed { self.check_viewer_state(change).await } else { Ok(()) }
    }

    /// It is exact at once.
    async fn check_viewer_state(&self, change: Change) -> Result<()> {
        let (account, tweet, field, expected) = match change {
            Change::Like(account, tweet) => (account, tweet, "liked", true),
            Change::Unlike(account, tweet) => (account, tweet, "liked", false),
            Change::Unretweet(account, tweet) => (account, tweet, "retweeted", false),
            Change::Bookmark(account, tweet, holds) => (account, tweet, "bookmarked", holds),
            _ => return Ok(()),
        };
        let found = self.get(account, &format!("/2/tweets/{}?tweet.fields=viewer", self.id(tweet))).await?;
        let is_right = found["data"].is_null() || found["data"]["viewer"][field] == expected;
        ensure!(is_right, "after {change:?} the viewer's state differs from the model: {found}");
        Ok(())
    }

    /// The moderator has no account here. The body is null for a `DELETE`.
    fn request_for(&self, change: Change) -> (Option<Account>, String, Value) {
        let own = |account: Account, list: &str| format!("/2/users/{}/{list}", self.users[account].id);
        let add = |account, list, body| (Some(account), own(account, list), body);
        let remove = |account, list, id: &dyn ToString| {
            (Some(account), own(account, list) + "/" + &id.to_string(), Value::Null)
        };
        let membership = |actor, group, account: Account, holds| match (holds, &self.users[account].id) {
            (true, member) => (actor, format!("/2/{group}/members"), json!({"user_id": member})),
            (false, member) => (actor, format!("/2/{group}/members/{member}"), Value::Null),
        };
        let id = |tweet| self.id(tweet).to_string();
        let list = |relation| match relation {
            Relation::Following | Relation::Requested | Relation::WithoutRetweets => "following",
            Relation::Muting => "muting",
            Relation::Blocking => "blocking",
        };
        match change {
            Change::Publish(Post { author, link: Some((Link::Retweet, tweet)), .. }) => {
                add(author, "retweets", json!({"tweet_id": id(tweet)}))
            }
            Change::Publish(Post { author, link, wording, community, with_followers, poll }) => {
                let mut body = json!({"text": wording.text()});
                match link {
                    Some((Link::Reply, parent)) => {
                        body["reply"] = json!({"in_reply_to_tweet_id": id(parent)})
                    }
                    Some((_, quoted)) => body["quote_tweet_id"] = id(quoted).into(),
                    None => {
                        body["community_id"] = json!(community.map(|it| self.communities[it].to_string()));
                        body["share_with_followers"] = with_followers.into();
                        body["poll"] =
                            json!(poll.map(
                                |_| json!({"options": ["yes", "no"], "duration_minutes": POLL_HOURS * 60})
                            ));
                    }
                }
                (Some(author), "/2/tweets".into(), body)
            }
            Change::Edit(account, tweet, wording) => {
                (Some(account), format!("/2/tweets/{}", id(tweet)), json!({"text": wording.text()}))
            }
            Change::Bookmark(account, tweet, true) => {
                add(account, "bookmarks", json!({"tweet_id": id(tweet)}))
            }
            Change::Bookmark(account, tweet, false) => remove(account, "bookmarks", &id(tweet)),
            Change::Delete(account, tweet) => {
                (Some(account), format!("/2/tweets/{}", id(tweet)), Value::Null)
            }
            Change::Vote(account, tweet) => (
                Some(account),
                format!("/2/tweets/{}/votes", id(tweet)),
                json!({"position": account % 2 + 1}),
            ),
            Change::Unretweet(account, tweet) => remove(account, "retweets", &id(tweet)),
            Change::Like(account, tweet) => add(account, "likes", json!({"tweet_id": id(tweet)})),
            Change::Unlike(account, tweet) => remove(account, "likes", &id(tweet)),
            Change::Begin(one, Relation::WithoutRetweets, other)
            | Change::End(one, Relation::WithoutRetweets, other) => {
                let retweets = matches!(change, Change::End(..));
                add(one, "following", json!({"target_user_id": self.users[other].id, "retweets": retweets}))
            }
            Change::Subscribe(account, Subscription::Tag(word), holds) => match holds {
                true => add(account, "followed_hashtags", json!({"tag": format!("word{word}")})),
                false => remove(account, "followed_hashtags", &format!("word{word}")),
            },
            Change::Subscribe(account, Subscription::Listed(list), holds) => {
                membership(None, format!("lists/{}", self.lists[list]), account, holds)
            }
            Change::Subscribe(account, Subscription::Member(community), holds) => membership(
                Some(account),
                format!("communities/{}", self.communities[community]),
                account,
                holds,
            ),
            Change::Lock(account, protected) => {
                (Some(account), "/2/users/me".into(), json!({"protected": protected}))
            }
            Change::Approve(owner, other) => {
                (Some(owner), own(owner, "followers/") + &self.users[other].id, json!({}))
            }
            Change::Remove(owner, other) => remove(owner, "followers", &self.users[other].id),
            Change::MuteWord(account, word, true) => {
                add(account, "muted_words", json!({"phrase": format!("word{word}")}))
            }
            Change::MuteWord(account, word, false) => {
                remove(account, "muted_words", &self.muted_words.borrow()[&(account, word)])
            }
            Change::Begin(one, relation, other) => {
                add(one, list(relation), json!({"target_user_id": self.users[other].id}))
            }
            Change::End(one, relation, other) => remove(one, list(relation), &self.users[other].id),
            Change::Moderate(sanction, holds) => {
                let countries = json!({"country_codes": Vec::from_iter(holds.then_some("XX"))});
                match sanction {
                    Sanction::Suspended(it) => (None, own(it, "suspended"), json!({"suspended": holds})),
                    Sanction::AccountWithheld(it) => (None, own(it, "withheld"), countries),
                    Sanction::TweetWithheld(it) => {
                        (None, format!("/2/tweets/{}/withheld", id(it)), countries)
                    }
                }
            }
            Change::Erase(account) => (None, format!("/2/users/{}", self.users[account].id), Value::Null),
        }
    }

    pub async fn read(&self, viewer: Account, listing: Listing, page_size: usize) -> Result<Pages> {
        self.read_with(viewer, listing, page_size, "id").await
    }

    pub async fn read_with(
        &self,
        viewer: Account,
        listing: Listing,
        page_size: usize,
        fields: &str,
    ) -> Result<Pages> {
        let path = self.path(viewer, listing);
        self.pages(viewer, &format!("{path}max_results={page_size}&tweet.fields={fields}")).await
    }

    /// Parameters can be appended to it.
    pub fn path(&self, viewer: Account, listing: Listing) -> String {
        match listing {
            Listing::Home | Listing::HomeBy(_) => {
                format!("/2/users/{}/timelines/reverse_chronological?", self.users[viewer].id)
            }
            Listing::List(list) => format!("/2/lists/{}/tweets?", self.lists[list]),
            Listing::Community(community) => {
                format!("/2/communities/{}/tweets?", self.communities[community])
            }
            Listing::Mentions => format!("/2/users/{}/mentions?", self.users[viewer].id),
            Listing::TweetsOf(author) => format!("/2/users/{}/tweets?", self.users[author].id),
            Listing::Word(word) => format!("/2/tweets/search/all?query=word{word}&"),
            Listing::From(author) => format!("/2/tweets/search/all?query=from:user{author}&"),
        }
    }

    /// Home, with the most liked first.
    pub async fn ranked(&self, viewer: Account) -> Result<Vec<Number>> {
        let pages = self.pages(viewer, "/2/users/me/timelines/ranked?ranking=liked&max_results=40").await?;
        pages.items.iter().map(|it| self.number(id_in(it))).collect()
    }

    pub async fn votes_in(&self, viewer: Account, poll: Number) -> Result<Vec<usize>> {
        let found =
            self.get(viewer, &format!("/2/tweets/{}?expansions=attachments.poll_ids", self.id(poll))).await?;
        let options = found["includes"]["polls"][0]["options"].as_array().into_iter().flatten();
        Ok(options.map(|option| option["votes"].as_u64().unwrap() as usize).collect())
    }

    /// With their depths.
    pub async fn thread(&self, viewer: Account, tweet: Number) -> Result<Vec<(Number, usize)>> {
        let pages = self.pages(viewer, &format!("/2/tweets/{}/thread?max_results=2", self.id(tweet))).await?;
        pages
            .items
            .iter()
            .map(|it| Ok((self.number(id_in(it))?, it["depth"].as_u64().unwrap() as usize)))
            .collect()
    }

    pub async fn inbox(&self, to: Account) -> Result<Vec<Notice>> {
        let pages =
            self.pages(to, &format!("/2/users/{}/notifications?max_results=100", self.users[to].id)).await?;
        let notice = |entry: &Value| {
            let actor = self
                .users
                .iter()
                .position(|user| entry["actor_id"] == user.id)
                .context("an unknown actor")?;
            let tweet = entry["tweet_id"].as_str().map(|id| self.number(id.parse()?)).transpose()?;
            Ok(Notice { to, kind: entry["kind"].as_str().unwrap().into(), actor, tweet })
        };
        // When the end of a poll is told depends on the sweep.
        pages.items.iter().filter(|entry| entry["kind"] != "poll_ended").map(notice).collect()
    }

    async fn pages(&self, viewer: Account, path: &str) -> Result<Pages> {
        let mut page = self.get(viewer, path).await?;
        let mut pages = Pages { items: Vec::new(), first_meta: page["meta"].clone() };
        loop {
            pages.items.extend(page["data"].as_array().into_iter().flatten().cloned());
            let Some(token) = page["meta"]["next_token"].as_str() else { return Ok(pages) };
            page = self.get(viewer, &format!("{path}&pagination_token={token}")).await?;
        }
    }
}
