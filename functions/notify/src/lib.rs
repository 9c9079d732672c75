//! Notifications, in two steps with a queue each. An event is first entered in the inboxes that it concerns.
//! Each message to the outside is then a job of its own, so that a failing service holds up no inbox.

mod carrier;
mod deliver;
mod message;
mod plan;
mod publish;
mod send;
mod shorten;

use carrier::Carrier;
use flockline_lambda::{Environment, Error, Handler};
use flockline_model::{Job, Variables};
use flockline_store::{Result, Store, each};

const JOBS_AT_ONCE: usize = 10;

#[derive(Clone)]
struct Notify {
    store: Store,
    carrier: Carrier,
    /// Where links in emails lead.
    api_url: String,
}

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    let api_url = Variables(&environment.variables).required("API_URL")?;
    let notify = Notify { store: environment.store()?, carrier: Carrier::new(environment), api_url };
    Ok(Handler::queue(notify, consume))
}

async fn consume(notify: Notify, jobs: Vec<Job>) -> Result<()> {
    each(JOBS_AT_ONCE, jobs.into_iter().map(|job| work(&notify, job))).await
}

async fn work(notify: &Notify, job: Job) -> Result<()> {
    match job {
        Job::Notify { event } => plan::notify_concerned(&notify.store, event).await,
        Job::NotifyFans { tweet, fans } => plan::notify_fans(&notify.store, tweet, &fans).await,
        Job::Send { account, notification, to } => {
            send::notification(notify, account, &notification, &to).await
        }
        Job::SendCode { account, medium } => send::code(notify, account, medium).await,
        Job::Publish { event } => publish::event(notify, event).await,
        _ => Ok(()),
    }
}
