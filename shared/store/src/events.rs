//! The jobs that a write adds to its outbox row so that others hear of it.

use flockline_model::{Action, Event, Job, Origin, Stamp, UserId};

use crate::Store;

pub(crate) fn jobs(store: &Store, origin: Origin, actor: UserId, action: Action) -> Vec<Job> {
    if origin == Origin::Imported {
        return Vec::new();
    }
    let event = Event { id: Stamp::mint(store.now()), actor, action };
    let notify = action.notifies().then_some(Job::Notify { event });
    let publish = store.settings.event_topic.is_some().then_some(Job::Publish { event });
    notify.into_iter().chain(publish).collect()
}
