use serde::{Deserialize, Serialize};

/// Who may reply in a conversation, besides the author of its root and those whom the root mentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ReplySettings {
    #[default]
    Everyone,
    /// Those whom the author follows.
    Following,
    MentionedUsers,
    /// X's clients may send these two. No account is either, so they let in no one else.
    Subscribers,
    Verified,
}

impl ReplySettings {
    pub fn is_open(&self) -> bool {
        *self == Self::Everyone
    }
}
