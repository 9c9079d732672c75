//! Keys that an author may use for one tweet only. They live in `FeedsTable`.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `idempotency#author`, `external#author` or `import#author` | the key | a [`Claim`] |

use flockline_model::{TweetId, UserId};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::dynamo::{Key, Table, Write, from_item, number, to_item};
use crate::{Result, Store};

const IDEMPOTENCY_PERIOD: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClaimKey {
    Idempotency(String),
    ExternalId(String),
    Import(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Claim {
    pub tweet: TweetId,
    /// A digest of the request, which tells a repeat from a different tweet.
    pub fingerprint: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ttl: Option<i64>,
}

pub(crate) fn partitions(author: UserId) -> [String; 3] {
    ["idempotency", "external", "import"].map(|kind| format!("{kind}#{author}"))
}

impl ClaimKey {
    fn key(&self, author: UserId) -> Key {
        let [idempotency, external, import] = partitions(author);
        match self {
            Self::Idempotency(key) => Table::Authored.key(idempotency, key),
            Self::ExternalId(key) => Table::Authored.key(external, key),
            Self::Import(key) => Table::Authored.key(import, key),
        }
    }

    /// Refused if the key is taken.
    pub(crate) fn claim(
        &self,
        store: &Store,
        author: UserId,
        tweet: TweetId,
        fingerprint: &str,
    ) -> Result<Write> {
        let now = store.now();
        let ttl = matches!(self, Self::Idempotency(_)).then(|| (now + IDEMPOTENCY_PERIOD).as_second());
        let put =
            Write::put(self.key(author), to_item(&Claim { tweet, fingerprint: fingerprint.into(), ttl })?);
        Ok(put.when("attribute_not_exists(pk) OR #ttl < :now").bind(":now", number(now.as_second())))
    }
}

/// The first of `keys` that is taken, and its claim.
pub async fn find<'k>(
    store: &Store,
    author: UserId,
    keys: &'k [ClaimKey],
) -> Result<Option<(&'k ClaimKey, Claim)>> {
    let mut items = store.get_all(keys.iter().map(|key| key.key(author)).collect(), Strong).await?;
    for key in keys {
        let claim = items.remove(&key.key(author)).map(from_item::<Claim>).transpose()?;
        // DynamoDB may take days to remove what has expired.
        if let Some(claim) = claim.filter(|claim| claim.ttl.is_none_or(|ttl| ttl >= store.now().as_second()))
        {
            return Ok(Some((key, claim)));
        }
    }
    Ok(None)
}
