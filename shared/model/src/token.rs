//! The opaque strings that clients hand back: a format byte, a packed value and a checksum, in base64url.
//!
//! The checksum covers a scope, such as "the home timeline of account 7", so a token that is damaged or
//! meant for something else is refused rather than misread. It is no secret: a token grants nothing,
//! and may hold anything.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest, Sha256};

use crate::Malformed;
pub use crate::released::for_token::*;

const FORMAT: u8 = 1;
const MALFORMED: Malformed = Malformed("token");

pub fn encode(scope: &str, value: &impl Serialize) -> Result<String, Malformed> {
    let mut bytes = postcard::to_extend(value, vec![FORMAT]).map_err(|_| MALFORMED)?;
    bytes.extend(checksum(scope, &bytes));
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

pub fn decode<T: DeserializeOwned>(scope: &str, token: &str) -> Result<T, Malformed> {
    let bytes = URL_SAFE_NO_PAD.decode(token).map_err(|_| MALFORMED)?;
    match bytes.split_last_chunk() {
        Some((content @ [FORMAT, packed @ ..], sum)) if *sum == checksum(scope, content) => {
            postcard::from_bytes(packed).map_err(|_| MALFORMED)
        }
        _ => Err(MALFORMED),
    }
}

/// Reads a list in a token, for `deserialize_with`. Each item costs work, often a call, so a forged list may
/// be no longer than a real one.
pub fn at_most<'de, const MOST: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let list = Vec::deserialize(deserializer)?;
    if list.len() <= MOST { Ok(list) } else { Err(D::Error::custom("the list is too long")) }
}

/// A short name for some text that does not give the text away.
pub fn digest<const BYTES: usize>(content: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(digest_bytes::<BYTES>(content))
}

pub fn digest_bytes<const BYTES: usize>(content: impl AsRef<[u8]>) -> [u8; BYTES] {
    let whole = Sha256::digest(content);
    std::array::from_fn(|place| whole[place])
}

/// 64 bits of a hash that is the same in every release.
pub fn hash(content: impl AsRef<[u8]>) -> u64 {
    Sha256::digest(content).iter().rev().take(8).fold(0, |hash, byte| hash << 8 | u64::from(*byte))
}

pub(crate) fn checksum(scope: &str, content: &[u8]) -> [u8; 4] {
    let hash = Sha256::new().chain_update(scope).chain_update([0]).chain_update(content).finalize();
    [hash[0], hash[1], hash[2], hash[3]]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    struct Pair(#[serde(deserialize_with = "at_most::<2, _, _>")] Vec<u64>);

    #[test]
    fn a_list_longer_than_any_that_is_handed_out_is_refused() {
        let open = |list: Vec<u64>| decode::<Pair>("ranking", &encode("ranking", &list).unwrap());
        assert_eq!(open(vec![1, 2]), Ok(Pair(vec![1, 2])));
        assert_eq!(open(vec![1, 2, 3]), Err(MALFORMED));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_token_opens_in_its_own_scope_alone(value: (u64, Vec<u32>)) {
            let token = encode("home 1", &value).unwrap();
            prop_assert!(decode::<(u64, Vec<u32>)>("home 2", &token).is_err());
            prop_assert_eq!(decode("home 1", &token), Ok(value));
        }

        #[test]
        fn a_damaged_token_is_refused(value: u64, place: prop::sample::Index) {
            let mut token = encode("home", &value).unwrap();
            let place = place.index(token.len());
            token.replace_range(place..=place, if &token[place..=place] == "A" { "Q" } else { "A" });
            prop_assert!(decode::<u64>("home", &token).is_err());
        }
    }
}
