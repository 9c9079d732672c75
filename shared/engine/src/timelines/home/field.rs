//! A home as the field that a ranking picks from.

use flockline_model::timeline::{CAPACITY, TimelineId};
use flockline_model::visibility::Surface;
use flockline_model::{Entry, TweetId, UserId, Window};
use flockline_store::Result;
use itertools::Itertools;

use super::page::fill_in_ties;
use super::source::Home;
use crate::read::{Exclude, Page, Reader};

pub(crate) struct Field {
    home: Home,
    /// Those that are cached, newest first. None has been judged.
    pub entries: Vec<Entry>,
}

impl Field {
    /// `None` while the timeline is being rebuilt.
    pub async fn open(owner: UserId, reader: &mut Reader) -> Result<Option<Self>> {
        let id = TimelineId::Home(owner);
        let home = Home::open((id, None), None, Window::ALL, Exclude::default(), reader).await?;
        let entries = home.view.within(Window::ALL).take(CAPACITY).copied().collect_vec();
        reader.vouch_for(id, None, entries.iter());
        fill_in_ties(id, reader).await;
        Ok(home.timeline.is_finished().then_some(Self { home, entries }))
    }

    /// What a page of home would show.
    pub async fn newest(&mut self, count: usize, reader: &mut Reader) -> Result<Vec<TweetId>> {
        Ok(Page::fill(&mut self.home, count, reader).await?.tweets)
    }

    /// Without those that a mute, a block or an unfollow rules out.
    pub async fn heard(&self, reader: &mut Reader) -> Result<Vec<Entry>> {
        reader.hydrate_edges(&self.entries.iter().map(|entry| entry.author).unique().collect_vec()).await?;
        Ok(self.entries.iter().filter(|entry| !reader.rules_out(Surface::Home, entry)).copied().collect())
    }
}
