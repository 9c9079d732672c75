//! Public paths of earlier releases. Nothing in the project uses them.

use flockline_model::Job;
use flockline_store::Result;

use crate::{Backlog, Handler};

impl Handler {
    #[deprecated(note = "use `consumer`")]
    pub fn queue<State, Work>(state: State, consume: fn(State, Vec<Job>) -> Work) -> Self
    where
        State: Clone + Send + Sync + 'static,
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        Self::consumer(state, None, consume)
    }

    #[deprecated(note = "use `consumer`")]
    pub fn queue_with_backlog<State, Work>(
        state: State,
        backlog: Option<Backlog>,
        consume: fn(State, Vec<Job>) -> Work,
    ) -> Self
    where
        State: Clone + Send + Sync + 'static,
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        Self::consumer(state, backlog, consume)
    }
}
