//! The stack being imported into, and the accounts known to be there.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use flockline_model::{CommunityId, TweetId, UploadId, UserId};
use http::StatusCode;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::sync::OnceCell;

use super::communities::NewCommunity;
use super::failure::Failure;
use super::mend::{Change, Mender};
use super::name::PostName;
use super::new_account::NewAccount;
use super::subject::Subject;
use crate::client::{Client, Error, Rehearsal, Request, Response};

pub struct Destination {
    client: Client,
    pub mender: Option<Mender>,
    /// Whether what is there already is changed to what the files say.
    pub updates: bool,
    /// A cell each, so that records that meet a subject at once ask for its account once.
    ids: Mutex<HashMap<Subject, Arc<OnceCell<UserId>>>>,
    /// These get no bare account, which would keep the corrected line from taking effect.
    refused: Mutex<HashSet<Subject>>,
    created: AtomicUsize,
    /// By their external ids. `None` for one that was refused.
    communities: Mutex<HashMap<String, Option<CommunityId>>>,
}

impl Destination {
    pub fn new(client: Client, mender: Option<Mender>, updates: bool) -> Self {
        Self {
            client,
            mender,
            updates,
            ids: Mutex::default(),
            refused: Mutex::default(),
            created: AtomicUsize::new(0),
            communities: Mutex::default(),
        }
    }

    pub fn is_rehearsal(&self) -> bool {
        self.rehearsal().is_some()
    }

    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        if let Client::Rehearsal(rehearsal) = &self.client { Some(rehearsal) } else { None }
    }

    /// Gives what had to be mended on the way.
    pub async fn register(&self, mut account: NewAccount) -> Result<Vec<Change>, Failure> {
        let (subject, mut changes) = (account.subject.clone(), Vec::new());
        // Of two rows for one subject the first counts, but either may lock it.
        if account.protected == Some(true) && self.id_cell(&subject).initialized() {
            self.edit(&subject, &json!({"protected": true})).await?;
        }
        let create = async || match (self.create(&mut account).await, &self.mender) {
            (Err(error), Some(mender)) if error.status() == Some(StatusCode::CONFLICT) => {
                changes = mender.rename(&mut account);
                self.create(&mut account).await
            }
            (outcome, _) => outcome,
        };
        let outcome = self.id_cell(&subject).get_or_try_init(create).await.map(drop);
        if outcome.is_err() {
            self.refused.lock().insert(subject);
        }
        Ok(outcome.map(|()| changes)?)
    }

    /// Gives whether the stack says that it is a follow now, and no request.
    pub async fn follow(
        &self,
        follower: &Subject,
        followee: &Subject,
        is_pending: bool,
    ) -> Result<bool, Failure> {
        let import = if is_pending { json!({"pending": true}) } else { json!({}) };
        self.account_of(follower).await?;
        let body = json!({"target_user_id": self.account_of(followee).await?, "import": import});
        let answer: Value = self.add_to("following", follower, body).await?.json()?;
        Ok(answer["data"]["following"] == true)
    }

    /// `list` is `likes` or `retweets`.
    pub async fn react(
        &self,
        list: &str,
        subject: &Subject,
        tweet: TweetId,
        at: Option<Timestamp>,
    ) -> Result<(), Failure> {
        self.add_to(list, subject, json!({"tweet_id": tweet, "import": {"created_at": at}})).await.map(drop)
    }

    async fn add_to(&self, list: &str, subject: &Subject, body: Value) -> Result<Response, Failure> {
        let path = ["2", "users", &self.account_of(subject).await?.to_string(), list];
        Ok(self.client.send(Request::post(&path, &body)?.acting_as(subject.as_str())).await?)
    }

    pub async fn upload(
        &self,
        owner: &Subject,
        bytes: &[u8],
        alt_text: Option<&str>,
        is_sensitive: bool,
    ) -> Result<UploadId, Error> {
        self.client.upload(owner.as_str(), bytes, alt_text, is_sensitive).await
    }

    pub async fn found(&self, community: &NewCommunity) -> Result<(), Failure> {
        self.communities.lock().insert(community.external_id.clone(), None);
        let id: CommunityId =
            self.client.send(Request::post(&["2", "communities"], community)?).await?.id()?;
        self.communities.lock().insert(community.external_id.clone(), Some(id));
        Ok(())
    }

    pub async fn community(&self, external_id: &str) -> Result<CommunityId, Failure> {
        let known = self.communities.lock().get(external_id).copied();
        let id = match known {
            Some(id) => id,
            None => self
                .client
                .send(Request::get(&["2", "communities"]).with_query(&[("external_id", external_id)]))
                .await?
                .found_id()?,
        };
        self.communities.lock().insert(external_id.into(), id);
        id.ok_or_else(|| {
            Failure::Record(format!("the community `{external_id}` is not there, or was refused"))
        })
    }

    pub async fn enrol(&self, community: &str, member: &Subject, role: Option<&str>) -> Result<(), Failure> {
        let community = self.community(community).await?.to_string();
        let body = json!({ "user_id": self.account_of(member).await?, "role": role });
        self.client.send(Request::post(&["2", "communities", &community, "members"], &body)?).await?;
        Ok(())
    }

    /// The inner error says that its external id or key belongs to a post which differs.
    pub async fn post(&self, author: &Subject, body: &impl Serialize) -> Result<Result<(), Error>, Failure> {
        self.account_of(author).await?;
        match self.client.send(Request::post(&["2", "tweets"], body)?.acting_as(author.as_str())).await {
            Err(error) if error.status() == Some(StatusCode::CONFLICT) => Ok(Err(error)),
            outcome => Ok(outcome.map(|_| Ok(()))?),
        }
    }

    /// Whether the tweet that a conflict names has one.
    pub async fn has_external_id(&self, author: &Subject, conflict: &Error) -> Result<bool, Failure> {
        let detail = conflict.to_string();
        let Some(id) = detail.split(|it: char| !it.is_ascii_digit()).max_by_key(|it| it.len()) else {
            return Ok(false);
        };
        let path = ["2", "tweets", id];
        let request = Request::get(&path).with_query(&[("tweet.fields", "external_id")]);
        let answer: Value = self.client.send(request.acting_as(author.as_str())).await?.json()?;
        Ok(answer["data"]["external_id"].is_string())
    }

    pub async fn find(
        &self,
        PostName { author, external_id }: &PostName,
    ) -> Result<Option<TweetId>, Failure> {
        Ok(self.client.find_tweet(author.as_str(), self.account_of(author).await?, external_id).await?)
    }

    pub fn census(&self) -> String {
        let known = self.ids.lock().values().filter(|id| id.initialized()).count();
        let created = self.created.load(Relaxed);
        format!("subjects: {created} got an account, {} kept the one they had", known - created)
    }

    async fn account_of(&self, subject: &Subject) -> Result<UserId, Failure> {
        let create_bare = async || {
            if self.refused.lock().contains(subject) {
                return Err(Failure::Record(format!("the account of {subject} was refused")));
            }
            Ok(self.create(&mut NewAccount::bare(subject.clone())).await?)
        };
        self.id_cell(subject).get_or_try_init(create_bare).await.copied()
    }

    fn id_cell(&self, subject: &Subject) -> Arc<OnceCell<UserId>> {
        self.ids.lock().entry(subject.clone()).or_default().clone()
    }

    /// With no username given, tries the subject, and if that is taken lets the server make one up.
    async fn create(&self, account: &mut NewAccount) -> Result<UserId, Error> {
        let is_named = account.username.is_some();
        if let Some(username) =
            account.wished_username.as_deref().or(account.subject.as_username()).filter(|_| !is_named)
        {
            account.username = Some(username.to_owned());
            match self.create_exactly(account, false).await {
                Err(error) if error.status() == Some(StatusCode::CONFLICT) => account.username = None,
                outcome => return outcome,
            }
        }
        self.create_exactly(account, is_named).await
    }

    async fn create_exactly(&self, account: &NewAccount, is_named: bool) -> Result<UserId, Error> {
        let request = Request::post(&["2", "users"], account)?.acting_as(account.subject.as_str());
        let mut response = self.client.send(request).await?;
        self.created.fetch_add(usize::from(response.status == StatusCode::CREATED), Relaxed);
        // An account that was there must not stay public with these posts, and is never unlocked.
        let mut changes = if self.updates { account.as_changes() } else { Map::new() };
        changes.retain(|key, _| key != "protected" && (key != "username" || is_named));
        changes.extend(account.protected.filter(|it| *it).map(|_| ("protected".into(), true.into())));
        if response.status != StatusCode::CREATED && !changes.is_empty() {
            response = self.edit(&account.subject, &changes).await?;
        }
        if let Some(mender) = &self.mender {
            let answer: Value = response.json()?;
            mender.note_username(account, answer["data"]["username"].as_str());
        }
        response.id()
    }

    async fn edit(&self, subject: &Subject, changes: &impl Serialize) -> Result<Response, Error> {
        self.client.send(Request::patch(&["2", "users", "me"], changes)?.acting_as(subject.as_str())).await
    }
}
