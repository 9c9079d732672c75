use std::sync::Arc;
use std::time::SystemTime;

use futures::FutureExt;
use futures::future::BoxFuture;
use lambda_runtime::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;

type Invoke =
    dyn Fn(&str, SystemTime) -> Result<BoxFuture<'static, Result<String, Error>>, Error> + Send + Sync;

/// A function as Lambda sees it: a JSON event goes in, a JSON answer comes out.
#[derive(Clone)]
pub struct Handler(Arc<Invoke>);

impl Handler {
    /// `handle` is given the event and the moment at which Lambda will stop the invocation.
    pub fn new<Event, Answer, Pending>(
        handle: impl Fn(Event, SystemTime) -> Pending + Send + Sync + 'static,
    ) -> Self
    where
        Event: DeserializeOwned,
        Answer: Serialize,
        Pending: Future<Output = Result<Answer, Error>> + Send + 'static,
    {
        Self(Arc::new(move |event, deadline| {
            let pending = handle(serde_json::from_str(event)?, deadline);
            Ok(async { Ok(serde_json::to_string(&pending.await?)?) }.boxed())
        }))
    }

    pub async fn invoke(&self, event: &str, deadline: SystemTime) -> Result<String, Error> {
        (self.0)(event, deadline)?.await
    }
}
