//! What consumers will spend on a write, at most: indexing, counting and notifying, and then undoing all that.
//!
//! The account is charged for it at once, since a consumer merges many accounts' work, and an erasure undoes
//! everything for one request. Deliveries to followers are left out.

use flockline_model::allowance::Cost;
use flockline_model::{Account, Facts, Settings, Tweet};
use flockline_text::{Document, name_words};

/// A counter is moved in a transaction, which is billed twice over for the whole item. An account's is up to 6 KB.
const COUNTING_ON_AN_ACCOUNT: Cost = Cost::writes(12.0);
/// Reading and flipping the flag on the small row that is counted, and the queues' other small reads.
const COUNTING_A_ROW: Cost = Cost { calls: 0, read_units: 6.0, write_units: 2.0 };
/// A row in an inbox and its indexes, and the reads that decide on it.
const NOTIFYING: Cost = Cost { calls: 0, read_units: 8.0, write_units: 3.0 };
/// An erasure's own transaction, with its outbox row.
const ERASING: Cost = Cost { calls: 0, read_units: 2.0, write_units: 8.0 };
/// A posting, and the look for live searches under its term.
const POSTING: Cost = Cost { calls: 0, read_units: 1.0, write_units: 1.05 };
/// Noting a tweet for the trends, and learning whether it is public.
const SIGHTING: Cost = Cost { calls: 0, read_units: 2.0, write_units: 1.0 };
/// A home that takes all of an author's newest tweets.
const BACKFILLING: Cost = Cost { calls: 0, read_units: 50.0, write_units: 45.0 };

/// `facts` hold the tweets that it refers to.
pub fn tweet(tweet: &Tweet, facts: &Facts) -> Cost {
    let referenced = tweet.references().map(|other| other.id).chain(tweet.distant_root());
    let referenced: Vec<_> = referenced.filter_map(|id| facts.tweet(id)).collect();
    let thread_rows = tweet.reply_to.iter().count() + tweet.distant_root().iter().count();
    let terms = Document::new(tweet, facts.tweet(tweet.content_id())).terms().len() + thread_rows;
    let counting = referenced.into_iter().chain([tweet]).map(counting_on).sum::<Cost>();
    let notified = tweet.addressees().count() + tweet.references().count();
    (counting + COUNTING_ON_AN_ACCOUNT + COUNTING_A_ROW + SIGHTING + POSTING * terms) * 2
        + NOTIFYING * notified
        + ERASING
}

/// Its retweets are indexed again too, which like a delivery is left out.
pub fn edit(old: &Tweet, new: &Tweet) -> Cost {
    let terms = [old, new].map(|it| Document::new(it, None).terms().len()).iter().sum();
    // Each later edit removes this one's postings again, and so does a delete.
    let removals = Tweet::MOST_OWN_EDITS.saturating_sub(new.own_edits) as usize + 1;
    POSTING * terms * (removals + 1)
        + (counting_on(old) + counting_on(new)) * 2
        + NOTIFYING * new.mentioned().count()
        + SIGHTING
}

/// Its timer, its review and its removal.
pub fn upload() -> Cost {
    Cost { calls: 0, read_units: 6.0, write_units: 6.0 }
}

/// Erasing its two rows.
pub fn bookmark() -> Cost {
    Cost::writes(2.0)
}

/// The counts above assume the usual `custom` in a profile.
pub fn larger_accounts(settings: &Settings) -> Cost {
    Cost::writes(8.0) * settings.max_custom_bytes.saturating_sub(Settings::USUAL_CUSTOM_BYTES).div_ceil(1024)
}

pub fn like(of: &Tweet) -> Cost {
    (counting_on(of) + COUNTING_ON_AN_ACCOUNT + COUNTING_A_ROW) * 2 + NOTIFYING + ERASING
}

pub fn follow(followee: &Account) -> Cost {
    // The followee's rows in the directory move when its followers have doubled, so each of those pays a share.
    let rows = name_words(&followee.profile.username, &followee.profile.name).len();
    let relisting = Cost::writes(2.0 * (4 * rows + 12) as f64 / (followee.counts.followers + 1) as f64);
    (COUNTING_ON_AN_ACCOUNT * 2 + COUNTING_A_ROW) * 2 + BACKFILLING + NOTIFYING + ERASING + relisting
}

/// A list's member, a membership or a followed hashtag.
pub fn subscription() -> Cost {
    BACKFILLING + relation() * 2 + ERASING * 3
}

/// Erasing its rows.
pub fn list_follow() -> Cost {
    ERASING
}

/// Clearing away a list or a community, its members aside.
pub fn collection() -> Cost {
    ERASING * 2 + Cost::reads(30.0)
}

/// Erasing its rows and its evidence, of which a tweet may be 30 KB.
pub fn report() -> Cost {
    Cost::writes(45.0)
}

/// The jobs of a block, or of the end of a block or a mute.
pub fn relation() -> Cost {
    Cost { calls: 0, read_units: 12.0, write_units: 3.0 }
}

/// Looking through every table for what an erased account has left.
pub fn account() -> Cost {
    Cost { calls: 0, read_units: 60.0, write_units: 45.0 }
}

/// Up to four consumers read the tweet too.
fn counting_on(tweet: &Tweet) -> Cost {
    let kilobytes = serde_json::to_vec(tweet).map_or(0, |json| json.len().div_ceil(1024));
    Cost::writes(2.0) * kilobytes + Cost::reads(4.0) * kilobytes.div_ceil(4)
}
