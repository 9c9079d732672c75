//! Notifications, in two steps with a queue each. An event is first entered in the inboxes that it concerns.
//! Each email, text or mobile push is then a job of its own, so that a failing service holds up no inbox.

mod carrier;
mod contacts;
mod deliver;
mod devices;
mod message;
mod plan;
mod polls;
mod publish;
mod send;
mod shorten;

use carrier::Carrier;
use contacts::DailyCaps;
use flockline_lambda::{Environment, Error, Handler};
use flockline_model::{NotifyJob, Variables};
use flockline_store::{Result, Store, each};

const JOBS_AT_ONCE: usize = 10;

#[derive(Clone)]
struct Notify {
    store: Store,
    carrier: Carrier,
    /// Where links in emails lead.
    api_url: String,
    caps: DailyCaps,
}

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    let variables = Variables(&environment.variables);
    let notify = Notify {
        store: environment.store()?,
        carrier: Carrier::new(environment),
        api_url: variables.required("API_URL")?,
        caps: DailyCaps {
            texts: variables.required("DAILY_TEXTS")?,
            emails: variables.required("DAILY_EMAILS")?,
        },
    };
    Ok(Handler::consumer(notify, None, consume))
}

async fn consume(notify: Notify, jobs: Vec<NotifyJob>) -> Result<()> {
    each(JOBS_AT_ONCE, jobs.into_iter().map(|job| work(&notify, job))).await
}

async fn work(notify: &Notify, job: NotifyJob) -> Result<()> {
    match job {
        NotifyJob::Notify { event } => plan::notify_concerned(&notify.store, event).await,
        NotifyJob::NotifyMentioned { tweet, accounts } => {
            plan::notify_mentioned(&notify.store, tweet, &accounts).await
        }
        NotifyJob::NotifyFans { tweet, fans } => plan::notify_fans(&notify.store, tweet, &fans).await,
        NotifyJob::PollEnded { tweet, part } => polls::announce_end(&notify.store, tweet, part).await,
        NotifyJob::NotifyVoters { tweet, accounts } => polls::notify(&notify.store, tweet, &accounts).await,
        NotifyJob::Send { account, notification, to } => {
            send::notification(notify, account, &notification, &to).await
        }
        NotifyJob::SendCode { account, medium } => send::code(notify, account, medium).await,
        NotifyJob::Unenrol { platform, token } => devices::unenrol(notify, platform, &token).await,
        NotifyJob::Suppress { account, address } => {
            contacts::suppress(&notify.store, account, &address).await
        }
        NotifyJob::Publish { event } => publish::event(notify, event).await,
    }
}
