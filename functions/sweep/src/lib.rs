//! Runs every minute, and sends the jobs that a crash or an outage left in the outbox, and those whose time has come.

use flockline_lambda::{Environment, Error, Handler};
use flockline_store::{outbox, timers};
use serde::de::IgnoredAny;
use serde_json::json;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    let store = environment.store()?;
    Ok(Handler::new(move |_: IgnoredAny, _| {
        let store = store.clone();
        async move {
            let (resent, fired) = tokio::join!(outbox::sweep(&store), timers::fire(&store));
            Ok(json!({ "resent": fired.and(resent)? }))
        }
    }))
}
