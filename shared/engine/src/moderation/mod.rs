//! Anyone may report. Moderators decide the reports and impose sanctions, and all that they do is logged.

pub mod cases;
mod desks;
pub mod log;
pub mod reports;
mod sanctions;

pub use sanctions::{suspend, withhold_account, withhold_tweet};

use crate::{Invalid, check};

const LONGEST_REMARK: usize = 1000;

/// A reporter's comment or a moderator's note. A blank one is none.
fn remark(what: &str, text: Option<String>) -> Result<Option<String>, Invalid> {
    let text = text.filter(|text| !flockline_text::is_blank(text));
    text.iter().try_for_each(|text| check::length(what, text, LONGEST_REMARK)).map(|()| text)
}
