//! What a reader knows of the viewer's communities and hashtags, and of the lists that it reads.

use flockline_model::community::Community;
use flockline_model::timeline::TimelineId;
use flockline_model::visibility::{Reason, Surface, judge_community, judge_list};
use flockline_model::{CommunityId, Entry, Fact, Facts, ListId, Outlook, Stamp, Ties, Tweet};
use flockline_store::{Consistency, Result, facts};
use flockline_text::Hashtag;

use super::{Name, Reader, Unavailable};

impl Reader {
    /// Reads the viewer's marks, and keeps their ties and subscriptions.
    pub(crate) async fn outlook(&mut self) -> Result<Outlook> {
        let Some(viewer) = self.viewer.id else { return Ok(Outlook::default()) };
        let outlook = self.marks(viewer).await?.outlook();
        self.adopt(&outlook);
        Ok(outlook)
    }

    /// These entries have reached a timeline whose own ties are these. Unless it has ever dropped their authors, it still
    /// subscribes to them.
    pub(crate) fn vouch_for<'a>(
        &mut self,
        id: TimelineId,
        ties: Option<&Ties>,
        entries: impl Iterator<Item = &'a Entry>,
    ) {
        let authors = entries.filter(|entry| entry.via.is_author()).map(|entry| entry.author);
        match (id, &mut self.facts.ties, ties) {
            (TimelineId::Home(_), Some(own), _) => own.note_delivered(authors),
            (TimelineId::List(list), _, Some(ties)) => {
                for author in authors.filter(|author| ties.is_clear_of(*author)) {
                    self.facts.listed.entry((list, author)).or_insert(Some(Stamp::MIN));
                }
            }
            _ => {}
        }
    }

    /// Looks for followed hashtags in the tweets that have been loaded since it last did.
    pub(super) fn screen_tags(&mut self) {
        let Facts { subscriptions: Some(subscriptions), tweets, with_followed_tag, .. } = &mut self.facts
        else {
            return;
        };
        let is_new =
            |tweet: &&Tweet| !subscriptions.tags.is_empty() && self.screened_for_tags.insert(tweet.id);
        for tweet in tweets.values().flatten().filter(is_new) {
            let followed = Hashtag::all_in(tweet).find(|tag| subscriptions.tags.contains(&tag.id));
            with_followed_tag.extend(followed.map(|tag| (tweet.id, tag.id)));
        }
    }

    /// Whether a hydrated tweet may be kept out of home only because the subscriptions are stale, or were never read.
    pub(super) fn may_miss_subscription(&self, entry: &Entry) -> bool {
        use Reason::{MembersOnly, NotFollowing, ReplyToStranger, StaysInCommunity};
        let is_unknown =
            self.facts.subscriptions.is_none() && self.facts.tweet(entry.id).is_some_and(Tweet::has_hashtags);
        let is_stray =
            |reason| matches!(reason, NotFollowing | ReplyToStranger | StaysInCommunity | MembersOnly);
        (is_unknown || !entry.via.is_author())
            && self.judge(Surface::Home, entry.id).is_err_and(|it| is_stray(it.reason))
    }

    /// Reads them strongly, once.
    pub(crate) async fn confirm_subscriptions(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.has_confirmed_subscriptions, true) {
            self.facts.subscriptions = None;
            facts::load(
                &self.store,
                self.viewer.id,
                vec![Fact::Subscriptions],
                Consistency::Strong,
                &mut self.facts,
            )
            .await?;
            self.screened_for_tags.clear();
            self.facts.with_followed_tag.clear();
            self.screen_tags();
        }
        Ok(())
    }

    /// Fetches all that judging these lists takes.
    pub(crate) async fn hydrate_lists(&mut self, ids: &[ListId]) -> Result<()> {
        let foresee = |facts: &Facts| ids.iter().flat_map(|id| facts.needed_to_see(*id)).collect();
        self.hydrate_with(Surface::Requested, &[], Box::new(foresee)).await
    }

    /// The same for a community, if there is one.
    pub(crate) async fn hydrate_community(&mut self, id: Option<CommunityId>) -> Result<()> {
        self.hydrate_with(Surface::Requested, &[], Box::new(|facts| facts.needed_to_enter(id).collect()))
            .await
    }

    /// A private list is said not to exist.
    pub(crate) fn judge_list(&self, id: ListId) -> Result<(), Reason> {
        judge_list(&self.viewer, id, &self.facts)
            .map_err(|reason| if reason == Reason::PrivateList { Reason::NotFound } else { reason })
    }

    /// Why the viewer may not read a list or a community, or see its members, if so.
    pub async fn unavailable_timeline(&mut self, id: TimelineId) -> Result<Option<Unavailable>> {
        let (name, verdict) = match id {
            TimelineId::List(id) => {
                self.hydrate_lists(&[id]).await?;
                (Name::List(id), self.judge_list(id))
            }
            TimelineId::Community(id) => {
                self.hydrate_community(Some(id)).await?;
                // One who has only just joined is let in.
                if judge_community(&self.viewer, id, &self.facts) == Err(Reason::MembersOnly) {
                    self.confirm_subscriptions().await?;
                }
                let is_listed = self.facts.community(id).is_some_and(Community::is_listed);
                let verdict = judge_community(&self.viewer, id, &self.facts);
                (
                    Name::Community(id),
                    verdict.map_err(|reason| if is_listed { reason } else { Reason::NotFound }),
                )
            }
            TimelineId::Home(_) | TimelineId::Feed(_) | TimelineId::Tag(_) => return Ok(None),
        };
        Ok(verdict.err().map(|reason| Unavailable::new(name, reason)))
    }
}
