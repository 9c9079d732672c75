//! A picture or a film whose bytes are in the stack's own bucket.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Media, TweetId, UploadId};

/// For so long an upload can be finished and attached.
pub const LIFETIME: SignedDuration = SignedDuration::from_hours(24);
/// Far longer than a request that began just in time can take.
const GRACE: SignedDuration = SignedDuration::from_mins(5);

pub const LARGEST_PICTURE: u64 = 20 << 20;
pub const LARGEST_FILM: u64 = 100 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    pub id: UploadId,
    /// In bytes, as it was sent.
    pub size: u64,
    /// The size of each piece that has come through the API, by its number.
    pub segments: BTreeMap<String, u64>,
    /// Set once it has been checked and cleaned. A tweet holds a copy of this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub media: Option<Media>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    /// Why it never will be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// Each is entered before it is written, so some may never have come to be.
    pub holders: Vec<Holder>,
    /// Set while its bytes are being removed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub condemned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Tweet(TweetId),
    Profile,
}

/// What has become of a holder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Kept,
    /// Its tweet has been deleted.
    Ended,
    /// It is not there, or not yet.
    Absent,
}

impl Upload {
    pub const MOST_HOLDERS: usize = 20;

    pub fn expires(&self) -> Timestamp {
        self.id.time() + LIFETIME
    }

    /// From then on no holder can be on its way.
    pub fn settles(&self) -> Timestamp {
        self.expires() + GRACE
    }

    pub fn segment_numbers(&self) -> Vec<u16> {
        let mut numbers: Vec<_> = self.segments.keys().filter_map(|number| number.parse().ok()).collect();
        numbers.sort_unstable();
        numbers
    }

    /// `holds` has one for each of its holders.
    pub fn is_wanted(&self, holds: &[Hold], now: Timestamp) -> bool {
        let may_be_taken = now < self.settles() && (holds.is_empty() || holds.contains(&Hold::Absent));
        !self.condemned && (holds.contains(&Hold::Kept) || may_be_taken)
    }
}

/// The part of a [`Media`] that only an upload has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Uploaded {
    pub id: UploadId,
    /// A film has none, and no preview either.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blurhash: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sensitive: bool,
    /// Like the media's own URL, it is signed anew for each answer.
    #[serde(skip)]
    pub preview_url: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::Hold::*;
    use super::*;

    #[test]
    fn bytes_stay_while_anything_holds_them_or_may_be_about_to() {
        let upload = Upload::default();
        let wanted =
            |holds: &[Hold]| [upload.expires(), upload.settles()].map(|now| upload.is_wanted(holds, now));
        assert_eq!(wanted(&[]), [true, false]);
        assert_eq!(wanted(&[Ended, Absent]), [true, false]);
        assert_eq!(wanted(&[Ended, Kept]), [true, true]);
        assert_eq!(wanted(&[Ended]), [false, false]);
    }
}
