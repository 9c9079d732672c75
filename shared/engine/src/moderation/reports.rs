use flockline_model::moderation::{Complaint, Evidence, Report};
use flockline_model::{Stamp, Stored, TweetId, UserId};
use flockline_store::moderation::reports;

use super::remark;
use crate::budget::later;
use crate::graph::must_be_other;
use crate::tweets::target;
use crate::use_case::FileReport;
use crate::{Actor, Result};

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
            // A block, by either, must not keep a victim from reporting.
            let tweet = target::visible(&mut actor.strong_reader().reviewing(), id, "report").await?;
            (tweet.author, Some(tweet.without_derived()))
        }
    };
    let account = must_be_other(store, reporter, account, "report").await?.without_derived();
    let report = Report { id: Stamp::mint(store.now()), category, reporter: Some(reporter), comment };
    let id = reports::file(store, reporter, &report, &Evidence { account, tweet }).await?;
    actor.pay_for(later::report).await;
    Ok(id)
}
