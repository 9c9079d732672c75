use std::collections::HashMap;

use flockline_model::Entry;
use flockline_model::timeline::TimelineId;
use flockline_store::{Result, Store, timelines};

use crate::Pace;

/// Entries on their way, by timeline.
#[derive(Default)]
pub struct Deliveries(HashMap<TimelineId, Vec<Entry>>);

impl Deliveries {
    pub fn add(&mut self, timelines: impl IntoIterator<Item = TimelineId>, entries: &[Entry]) {
        for timeline in timelines {
            self.0.entry(timeline).or_default().extend(entries);
        }
    }

    pub async fn write(mut self, store: &Store, pace: Pace) -> Result<()> {
        for entries in self.0.values_mut() {
            entries.sort_unstable_by_key(|entry| entry.id);
            entries.dedup();
        }
        let active = timelines::taking_deliveries(store, self.0.keys().copied().collect()).await?;
        pace.run(active.into_iter().map(|id| timelines::deliver(store, id, &self.0[&id])).collect()).await
    }
}
