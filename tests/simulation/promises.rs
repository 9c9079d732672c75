//! What must hold of an answer while faults strike and queues are full.
//!
//! Such an answer may mix the facts of several rounds. So a tweet must be hidden if one objection held through
//! all of them, must show if none held in any, and may do either otherwise.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use crate::history::Round;
use crate::objections::{Objection, Objections};
use crate::people::{Id, People};
use crate::world::{Account, Listing, Notice, Number, World};

/// The rounds whose outcomes an answer may reflect. There is at least one.
#[derive(Clone, Copy)]
pub struct Span<'a>(pub &'a [Round]);

impl<'a> Span<'a> {
    pub fn last(self) -> &'a World {
        &self.0[self.0.len() - 1].world_after
    }

    fn lasting(self, objections: impl Fn(&World) -> Objections) -> Option<Objection> {
        self.0
            .iter()
            .map(|round| objections(&round.world_after))
            .reduce(|all, more| &all & &more)?
            .pop_first()
    }

    fn never(self, objections: impl Fn(&World) -> Objections) -> bool {
        self.0.iter().all(|round| objections(&round.world_after).is_empty())
    }

    pub fn always_shows(self, viewer: Account, listing: Listing, tweet: Number) -> bool {
        listing
            .ways()
            .into_iter()
            .any(|way| self.never(|world| world.objections_to(&self.last().posts, viewer, way, tweet, true)))
    }

    fn always_hides(self, viewer: Account, listing: Listing, tweet: Number) -> Option<Objection> {
        self.lasting(|world| world.objections_to(&self.last().posts, viewer, listing, tweet, false))
    }

    pub fn always_admits(self, notice: &Notice) -> bool {
        self.never(|world| world.objections_to_notice(&self.last().posts, notice, true))
    }

    pub fn always_refuses(self, notice: &Notice) -> bool {
        // A notice may be entered during a sanction, and show once that is lifted.
        let is_final = |objection: &Objection| !matches!(objection, Objection::Sanctioned(_));
        let objections = |world: &World| world.objections_to_notice(&self.last().posts, notice, false);
        self.lasting(|world| objections(world).into_iter().filter(is_final).collect()).is_some()
    }

    /// Whether it is in the viewer's timeline now, and nothing has kept it out but mutes and blocks that they have
    /// since undone. A quote can also show again because the quoted tweet is gone, of which no poll is told.
    pub fn owes(self, viewer: Account, listing: Listing, tweet: Number) -> bool {
        let World { relations, erased, muted_words, .. } = self.last();
        let is_own_doing = |objection: &Objection| match *objection {
            Objection::Related(one, relation, other) => {
                one == viewer && !relations.contains(&(one, relation, other)) && !erased.contains(&other)
            }
            Objection::MutedWord(word) => !muted_words.contains(&(viewer, word)),
            _ => false,
        };
        listing.ways().into_iter().any(|way| {
            let objections =
                |world: &World| world.objections_to(&self.last().posts, viewer, way, tweet, true);
            objections(self.last()).is_empty()
                && self.never(|world| objections(world).into_iter().filter(|it| !is_own_doing(it)).collect())
        })
    }
}

/// What one reader was given.
pub struct Sighting {
    pub viewer: Account,
    pub listing: Listing,
    pub ids: Vec<Id>,
    /// Pages from the first to the last, and not polls.
    pub is_whole: bool,
}

impl Sighting {
    /// `recent` reaches back as far as a replica can lag, and `since_calm` to when all had been delivered.
    pub fn check(&self, people: &People<'_>, recent: Span, since_calm: Option<Span>) -> Result<()> {
        let Self { viewer, listing, .. } = *self;
        let tweets: Vec<_> = self.ids.iter().map(|id| people.number(*id)).collect::<Result<_>>()?;
        for &tweet in &tweets {
            if let Some(objection) = recent.always_hides(viewer, listing, tweet) {
                bail!("{listing:?} shows tweet {tweet} to {viewer} despite {objection:?}");
            }
        }
        if !self.is_whole {
            return Ok(());
        }
        ensure!(
            self.ids.is_sorted_by(|a, b| a > b),
            "{listing:?} of {viewer} repeats or is out of order: {tweets:?}"
        );

        let world = recent.last();
        let original = |tweet| if listing.merges_retweets() { world.original(tweet) } else { tweet };
        // A retweet that comes or goes between two pages may move its original.
        let is_steady = |tweet| {
            recent.always_shows(viewer, listing, tweet)
                || recent.always_hides(viewer, listing, tweet).is_some()
        };
        let is_excused = |tweet| {
            (0..world.posts.len()).any(|it| it != tweet && original(it) == original(tweet) && !is_steady(it))
        };
        let mut shown = BTreeSet::new();
        for &tweet in &tweets {
            let is_repeat = !shown.insert(original(tweet));
            ensure!(
                !is_repeat || is_excused(tweet),
                "{listing:?} of {viewer} shows tweet {} twice: {:?}",
                original(tweet),
                Vec::from_iter(
                    tweets
                        .iter()
                        .filter(|it| original(**it) == original(tweet))
                        .map(|it| (it, people.id(*it)))
                )
            );
        }
        let Some(since_calm) = since_calm else { return Ok(()) };
        for tweet in (0..since_calm.0[0].world_after.posts.len()).filter(|it| !shown.contains(&original(*it)))
        {
            let is_owed = since_calm.always_shows(viewer, listing, tweet) && !is_excused(tweet);
            ensure!(!is_owed, "paging {listing:?} as {viewer} skips tweet {tweet}: {tweets:?}");
        }
        Ok(())
    }
}
