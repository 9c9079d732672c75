use flockline_api::Reader;
use flockline_model::visibility::Surface;
use flockline_model::{TweetId, TweetRef};

/// The tweets that these answer, where their authors are ones whose tweets belong in the reader's home.
pub fn in_home(replies: &[TweetId], reader: &Reader) -> Vec<TweetRef> {
    let parents = replies.iter().filter_map(|id| reader.facts.tweet(*id)?.reply_to);
    parents.filter(|parent| !reader.rules_out(Surface::Home, &(*parent).into())).collect()
}
