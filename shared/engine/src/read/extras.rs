//! What comes with tweets that have been found visible: their media and polls, and what the viewer has done with them.

use flockline_model::{Tweet, TweetId, ViewerState};
use flockline_store::{Result, uploads, viewer_state};
use itertools::Itertools;

use super::{Expansions, Reader, Related, ShownPoll, ShownTweet};

impl Reader {
    /// Those of the `own` tweets of an answer, and of those that they refer to. `related` has its accounts by now.
    pub(super) async fn add_attachments(
        &self,
        related: &mut Related,
        own: &[TweetId],
        referenced: &[TweetId],
        expansions: Expansions,
    ) -> Result<()> {
        let contents = |with_own: bool, with_referenced: bool| {
            let all = self
                .tweets(own)
                .filter(move |_| with_own)
                .chain(self.tweets(referenced).filter(move |_| with_referenced));
            all.map(Tweet::content_id).unique().filter_map(|id| self.facts.tweet(id))
        };
        let with_media =
            contents(expansions.media, expansions.reference_media).filter(|it| !it.media.is_empty());
        related.with_media = with_media.cloned().collect();
        related.polls =
            contents(expansions.polls, expansions.polls).filter_map(|tweet| self.poll_of(tweet)).collect();
        let accounts = related.accounts.iter_mut().map(|shown| &mut shown.account).collect();
        uploads::link(&self.store, related.with_media.iter_mut().collect(), accounts).await
    }

    fn poll_of(&self, tweet: &Tweet) -> Option<ShownPoll> {
        let poll = tweet.poll.clone()?;
        Some(ShownPoll {
            tweet: tweet.id,
            is_open: self.store.now() < poll.ends(tweet.id),
            poll,
            votes: tweet.votes,
        })
    }

    pub(super) async fn add_viewer_state(&self, tweets: Vec<&mut ShownTweet>) -> Result<()> {
        let Some(viewer) = self.viewer.id else { return Ok(()) };
        let contents = tweets.iter().map(|shown| shown.tweet.content_id()).collect_vec();
        let polls = tweets
            .iter()
            .map(|shown| shown.content())
            .filter(|it| it.poll.is_some())
            .map(|it| it.id)
            .collect_vec();
        let (states, votes) = tokio::try_join!(
            viewer_state::of(&self.store, viewer, &contents),
            viewer_state::votes(&self.store, viewer, &polls)
        )?;
        for (shown, content) in tweets.into_iter().zip(&contents) {
            shown.viewer_state =
                states.get(content).map(|state| ViewerState { voted: votes.get(content).copied(), ..*state });
        }
        Ok(())
    }
}
