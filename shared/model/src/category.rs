//! A category is the app's own type for a post, such as `run`.

use serde::{Deserialize, Serialize};

use crate::token;

const LONGEST: usize = 32;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a category is 1 to {LONGEST} of a-z, 0-9, _ and -")]
pub struct InvalidCategory;

pub fn check_category(name: &str) -> Result<(), InvalidCategory> {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
    ((1..=LONGEST).contains(&name.len()) && name.bytes().all(is_allowed)).then_some(()).ok_or(InvalidCategory)
}

/// Stands for a category in an entry. Two may share one, so a tag can only rule a tweet out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CategoryTag(pub u16);

impl CategoryTag {
    pub const NONE: Self = Self(0);

    /// It is stored, so it must stay the same in every release.
    pub fn of(category: &str) -> Self {
        if category.is_empty() { Self::NONE } else { Self((token::hash(category) as u16).max(1)) }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::NONE
    }
}
