//! Ids are 63 bits and sort by time: 41 bits of milliseconds since 2006, then 22 random bits.
//!
//! Lambda has no worker number to put in the low bits, so whoever mints an id inserts it conditionally.

use std::fmt;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const EPOCH: Timestamp = Timestamp::constant(1_136_073_600, 0);
const RANDOM_BITS: u32 = 22;
const LARGEST: u64 = i64::MAX as u64;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("an id is a decimal number of 1 to 19 digits")]
pub struct InvalidId;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u64);

        impl $name {
            pub const MIN: Self = Self(0);
            /// Above every id that is ever minted or parsed.
            pub const MAX: Self = Self(10_u64.pow(19) - 1);

            pub const fn new(bits: u64) -> Self {
                Self(bits)
            }

            pub const fn get(self) -> u64 {
                self.0
            }

            /// A new id for something that happens at `time`.
            pub fn mint(time: Timestamp) -> Self {
                Self(first_at(time) | rand::random::<u64>() >> (64 - RANDOM_BITS))
            }

            /// The lowest id that `time` can have.
            pub fn first_at(time: Timestamp) -> Self {
                Self(first_at(time))
            }

            pub fn time(self) -> Timestamp {
                EPOCH + SignedDuration::from_millis((self.0 >> RANDOM_BITS) as i64)
            }

            /// This id, or if it does not sort after `earlier`, a new one just past that.
            pub fn after(self, earlier: Self) -> Self {
                if self > earlier { self } else { Self(earlier.0 + rand::random_range(1..1 << (RANDOM_BITS - 2))) }
            }

            pub fn next(self) -> Self {
                Self(self.0.saturating_add(1)).min(Self::MAX)
            }

            pub fn previous(self) -> Self {
                Self(self.0.saturating_sub(1))
            }

            /// Fixed width, so that text order is numeric order.
            pub fn sortable(self) -> String {
                format!("{:019}", self.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(digits: &str) -> Result<Self, InvalidId> {
                parse(digits).map(Self)
            }
        }

        /// A string in JSON, whose numbers lose digits in JavaScript; a number when packed.
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    serializer.serialize_u64(self.0)
                }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
                } else {
                    u64::deserialize(deserializer).map(|bits| Self(bits).min(Self::MAX))
                }
            }
        }
    };
}

id!(TweetId);
id!(UserId);
id!(CommunityId);
id!(ListId);
id!(UploadId);
id! {
    /// When something that has no id of its own happened, such as a follow. Listings page by it.
    Stamp
}

fn first_at(time: Timestamp) -> u64 {
    let milliseconds = time.duration_since(EPOCH).as_millis().clamp(0, (LARGEST >> RANDOM_BITS).into());
    (milliseconds as u64) << RANDOM_BITS
}

fn parse(digits: &str) -> Result<u64, InvalidId> {
    let well_formed = digits.len() <= 19 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| well_formed).ok_or(InvalidId)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_keeps_its_time_to_the_millisecond() {
        for time in ["2006-03-21T20:50:14.123Z", "2074-12-31T23:59:59.999Z"] {
            let time: Timestamp = time.parse().unwrap();
            let id = TweetId::mint(time);
            assert_eq!(id.time(), time);
            assert!(TweetId::first_at(time) <= id && id.get() <= LARGEST);
        }
    }

    #[test]
    fn a_reply_sorts_after_a_parent_from_a_faster_clock() {
        let now = Timestamp::now();
        let parent = TweetId::mint(now + SignedDuration::from_secs(3));
        assert!(TweetId::mint(now).after(parent) > parent);
    }

    #[test]
    fn only_plain_digits_are_an_id() {
        assert_eq!("20".parse(), Ok(TweetId::new(20)));
        for text in ["", "+20", "-1", " 20", "2e3", "２０", "10000000000000000000"] {
            assert_eq!(text.parse::<TweetId>(), Err(InvalidId), "{text:?}");
        }
    }
}
