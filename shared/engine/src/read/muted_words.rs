//! A reader heeds the viewer's muted words only once it is told to, since a search or a lookup must not.

use std::collections::HashSet;
use std::sync::Arc;

use flockline_model::TweetId;
use flockline_store::Result;
use flockline_store::mutes::words::{self, Filter};

use super::Reader;

pub(super) struct WordScreen {
    filter: Arc<Filter>,
    tried: HashSet<TweetId>,
}

impl Reader {
    /// It reads the viewer's marks, and keeps all that they say.
    pub async fn heed_muted_words(&mut self) -> Result<()> {
        let version = self.outlook().await?.muted_words;
        self.heed_words_of(version).await
    }

    /// The same for one who has read the marks, which name this version.
    pub async fn heed_words_of(&mut self, version: Option<u32>) -> Result<()> {
        if let Some((viewer, version)) = self.viewer.id.zip(version) {
            let filter = words::filter(&self.store, viewer, version).await?;
            self.word_screen = Some(WordScreen { filter, tried: HashSet::new() });
            self.screen_words();
        }
        Ok(())
    }

    /// Matches the tweets that have been loaded since it last did.
    pub(super) fn screen_words(&mut self) {
        let Some(WordScreen { filter, tried }) = &mut self.word_screen else { return };
        let (now, untried) =
            (self.store.now(), self.facts.tweets.values().flatten().filter(|it| tried.insert(it.id)));
        self.facts
            .with_muted_words
            .extend(untried.filter(|tweet| filter.catches(tweet, now)).map(|tweet| tweet.id));
    }
}
