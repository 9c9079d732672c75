use crate::TweetId;

/// The ids that a read may return, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub oldest: TweetId,
    pub newest: TweetId,
}

impl Window {
    pub const ALL: Self = Self { oldest: TweetId::MIN, newest: TweetId::MAX };

    pub fn at_most(self, newest: TweetId) -> Self {
        Self { newest: self.newest.min(newest), ..self }
    }

    pub fn at_least(self, oldest: TweetId) -> Self {
        Self { oldest: self.oldest.max(oldest), ..self }
    }

    pub fn contains(self, id: TweetId) -> bool {
        (self.oldest..=self.newest).contains(&id)
    }

    pub fn is_empty(self) -> bool {
        self.oldest > self.newest
    }
}
