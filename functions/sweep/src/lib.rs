//! Runs every minute, and sends the jobs that a crash or an outage left in the outbox.

use flockline_lambda::{Environment, Error, Handler};
use flockline_store::outbox;
use serde::de::IgnoredAny;
use serde_json::json;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    let store = environment.store()?;
    Ok(Handler::new(move |_: IgnoredAny, _| {
        let store = store.clone();
        async move { Ok(json!({ "resent": outbox::sweep(&store).await? })) }
    }))
}
