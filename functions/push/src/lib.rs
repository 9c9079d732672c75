//! Sockets. API Gateway brings their frames, and SQS brings what is to be sent down them.

mod anchors;
mod audience;
mod backlog;
mod deliver;
mod events;
mod frame;
mod gateway;
mod live_search;
mod outlet;
mod replay;
mod session;
mod stream;
mod subscribe;
mod task;

use flockline_engine::sockets;
use flockline_lambda::{Environment, Error, Handler};
use flockline_model::UserId;
use flockline_store::Store;
use outlet::Outlet;

#[derive(Clone)]
struct Push {
    store: Store,
    outlet: Outlet,
}

impl Push {
    fn charging(&self, holder: UserId) -> Self {
        Self { store: sockets::charging(&self.store, holder), outlet: self.outlet.clone() }
    }
}

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    let push = Push { store: environment.store()?, outlet: Outlet::new(environment)? };
    let jobs = Handler::consumer(push.clone(), None, deliver::consume);
    Ok(jobs.or(Handler::new(move |event, _| gateway::handle(push.clone(), event))))
}
