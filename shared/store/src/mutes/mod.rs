//! The words and conversations that an account mutes. They are in the Graph table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `mutes#account` | `words` | `words`: every [`MutedWord`](flockline_model::MutedWord); `version` |
//! | the same | `conversation#` and the root's id | nothing more |
//!
//! Most accounts have none, so what is mostly read anyway says whether to look. That is the
//! account's `has_muted`, its marks, and each of its connections. The first and the last are set before the mute is
//! written, so a crash between them leaves only a needless look.

pub mod conversations;
pub mod words;

use flockline_model::UserId;

pub(crate) fn partition(account: UserId) -> String {
    format!("mutes#{account}")
}
