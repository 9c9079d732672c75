use flockline_model::moderation::{Complaint, Evidence, Report};
use flockline_model::visibility::Reason;
use flockline_model::{Stamp, Stored, Tweet, TweetId, UserId};
use flockline_store::moderation::reports;

use super::remark;
use crate::budget::later;
use crate::graph::must_be_other;
use crate::read::Reader;
use crate::tweets::target;
use crate::use_case::FileReport;
use crate::{Actor, Refusal, Result};

pub struct NewReport {
    pub reported: Reported,
    pub category: Complaint,
    pub comment: Option<String>,
}

pub enum Reported {
    Account(UserId),
    /// A retweet stands for its original.
    Tweet(TweetId),
}

/// Returns its id. While the actor's earlier report of the same thing is open, it is that one's.
pub async fn file(
    actor: &Actor<FileReport>,
    NewReport { reported, category, comment }: NewReport,
) -> Result<Stamp> {
    let (store, reporter, comment) = (&actor.store, actor.account()?, remark("`comment`", comment)?);
    let (account, tweet) = match reported {
        Reported::Account(id) => (id, None),
        Reported::Tweet(id) => {
            let tweet = reportable(&mut actor.strong_reader().reviewing(), id).await?;
            (tweet.author, Some(tweet.without_derived()))
        }
    };
    let account = must_be_other(store, reporter, account, "report").await?.without_derived();
    let report = Report { id: Stamp::mint(store.now()), category, reporter: Some(reporter), comment };
    let id = reports::file(store, reporter, &report, &Evidence { account, tweet }).await?;
    let id = id.map_err(|reports::Erased(account)| Refusal::NoSuchAccount(account))?;
    actor.pay_for(later::report).await;
    Ok(id)
}

/// No block keeps a victim from reporting. Nor does protection, if the tweet answers or mentions them.
async fn reportable(reader: &mut Reader, id: TweetId) -> Result<Tweet> {
    match target::visible(reader, id, "report").await {
        Err(refusal @ Refusal::TweetHidden { reason: Reason::Protected, .. }) => {
            let is_addressed =
                |tweet: &&Tweet| tweet.addressees().any(|account| Some(account) == reader.viewer.id);
            reader.facts.tweet(id).filter(is_addressed).cloned().ok_or(refusal)
        }
        outcome => outcome,
    }
}
