//! The stack being imported into, and the accounts known to be there.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use flockline_model::{CommunityId, TweetId, UserId};
use http::StatusCode;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tokio::sync::OnceCell;

use super::communities::NewCommunity;
use super::failure::Failure;
use super::name::PostName;
use super::new_account::NewAccount;
use super::subject::Subject;
use crate::client::{Client, Error, Request};

pub struct Destination {
    client: Client,
    /// A cell each, so that records that meet a subject at once ask for its account once.
    ids: Mutex<HashMap<Subject, Arc<OnceCell<UserId>>>>,
    /// These get no bare account, which would keep the corrected line from taking effect.
    refused: Mutex<HashSet<Subject>>,
    created: AtomicUsize,
    /// By their external ids. `None` for one that was refused.
    communities: Mutex<HashMap<String, Option<CommunityId>>>,
}

impl Destination {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            ids: Mutex::default(),
            refused: Mutex::default(),
            created: AtomicUsize::new(0),
            communities: Mutex::default(),
        }
    }

    pub async fn register(&self, account: NewAccount) -> Result<(), Failure> {
        let subject = account.subject.clone();
        let outcome = self.id_cell(&subject).get_or_try_init(|| self.create(account)).await.map(drop);
        if outcome.is_err() {
            self.refused.lock().insert(subject);
        }
        Ok(outcome?)
    }

    pub async fn follow(&self, follower: &Subject, followee: &Subject) -> Result<(), Failure> {
        let follower_id = self.account_of(follower).await?.to_string();
        let body = json!({ "target_user_id": self.account_of(followee).await?, "import": {} });
        let path = ["2", "users", &follower_id, "following"];
        self.client.send(Request::post(&path, &body)?.acting_as(follower.as_str())).await?;
        Ok(())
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

    pub async fn post(&self, author: &Subject, body: &impl Serialize) -> Result<(), Failure> {
        self.account_of(author).await?;
        self.client.send(Request::post(&["2", "tweets"], body)?.acting_as(author.as_str())).await?;
        Ok(())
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
            Ok(self.create(NewAccount::bare(subject.clone())).await?)
        };
        self.id_cell(subject).get_or_try_init(create_bare).await.copied()
    }

    fn id_cell(&self, subject: &Subject) -> Arc<OnceCell<UserId>> {
        self.ids.lock().entry(subject.clone()).or_default().clone()
    }

    /// With no username given, tries the subject, and if that is taken lets the server make one up.
    async fn create(&self, mut account: NewAccount) -> Result<UserId, Error> {
        if let (None, Some(username)) = (&account.username, account.subject.as_username()) {
            account.username = Some(username.to_owned());
            match self.create_exactly(&account).await {
                Err(error) if error.status() == Some(StatusCode::CONFLICT) => account.username = None,
                outcome => return outcome,
            }
        }
        self.create_exactly(&account).await
    }

    async fn create_exactly(&self, account: &NewAccount) -> Result<UserId, Error> {
        let request = Request::post(&["2", "users"], account)?.acting_as(account.subject.as_str());
        let response = self.client.send(request).await?;
        self.created.fetch_add(usize::from(response.status == StatusCode::CREATED), Relaxed);
        // An account that was there keeps its profile, but must not stay public with these posts.
        if response.status != StatusCode::CREATED && account.protected == Some(true) {
            let lock = Request::patch(&["2", "users", "me"], &json!({"protected": true}))?;
            self.client.send(lock.acting_as(account.subject.as_str())).await?;
        }
        response.id()
    }
}
