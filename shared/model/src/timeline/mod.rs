//! A cached timeline: a small **head** that deliveries append to, folded now and then into a packed **body**.
//!
//! DynamoDB bills an update by the size of the whole item, so the item that is written often stays under 1 KB.

mod arrivals;
mod body;
mod build;
mod codec;
mod deletions;
mod head;
mod id;
mod progress;
mod view;
mod watermark;

pub use arrivals::Arrivals;
pub use body::{Body, Placed};
pub use build::Build;
pub use deletions::{Deletion, DeletionLog, MissedDeletions};
pub use head::Head;
pub use id::TimelineId;
pub use progress::Progress;
use serde::{Deserialize, Serialize};
pub use view::HomeView;
pub use watermark::Watermark;

use crate::{Entry, TweetId, UserId};

/// The most entries that any item holds.
pub const CAPACITY: usize = 800;

/// An entry's place in the order of arrival.
pub type Position = u64;

/// Names one life of a timeline. Positions mean nothing outside their epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Epoch(#[serde(with = "postcard::fixint::le")] pub u32);

impl Epoch {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

/// A head and its body, read as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub head: Head,
    /// Newest first, each id once.
    pub entries: Vec<Placed>,
    /// Every tweet above this id has been delivered or is on its way.
    pub floor: TweetId,
    /// Some entry before this position has been cut.
    pub lost: Position,
    /// Marks older than this version may lack an author whom it leaves out.
    pub marks: u32,
    pub build: Build,
}

impl Timeline {
    /// `None` if the two do not fit together: one is stale, or left over from another epoch.
    pub fn join(head: Head, body: Body) -> Option<Self> {
        body.continues_in(&head).then(|| {
            let entries = body::merged(body.entries, &head);
            let floor = if body.build.unread.is_some() { TweetId::MAX } else { body.floor };
            Self { entries, floor, lost: body.lost, marks: body.marks, build: body.build, head }
                .foreseeing_cut(CAPACITY)
        })
    }

    /// Raises the floor as the next fold will. A backfill counts on that to show that there was more.
    pub fn foreseeing_cut(self, capacity: usize) -> Self {
        let floor = self.entries.get(capacity).map_or(self.floor, |cut| cut.entry.id.max(self.floor));
        Self { floor, ..self }
    }

    /// False while a rebuild has authors left to read. It takes deliveries, but is complete nowhere.
    pub fn is_finished(&self) -> bool {
        self.build.unread.is_none()
    }

    /// Above this id, it has all that the author has posted.
    pub fn floor_of(&self, author: UserId) -> TweetId {
        self.floor.max(self.build.floor_of(author).unwrap_or_default())
    }

    /// The position of the next delivery.
    pub fn end(&self) -> Position {
        self.head.end()
    }

    /// Whether it held this tweet when its end was at `end`.
    pub fn held_at(&self, id: TweetId, end: Position) -> bool {
        self.entries.iter().any(|placed| placed.entry.id == id && placed.was_there_at(end))
    }

    /// What arrived from `start` on, in order of arrival.
    pub fn arrivals(&self, start: Position) -> Vec<(Position, Entry)> {
        let placed = self.entries.iter().filter_map(|placed| Some((placed.position?, placed.entry)));
        let mut arrivals: Vec<_> =
            placed.filter(|(position, _)| (start..self.end()).contains(position)).collect();
        arrivals.sort_unstable_by_key(|(position, _)| *position);
        arrivals
    }
}
