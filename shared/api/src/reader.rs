use flockline_model::visibility::{self, Surface, Verdict, Viewer};
use flockline_model::{Entry, Fact, Facts, TweetId};
use flockline_store::{Consistency, Result, Store, facts};

/// Reads on behalf of one viewer, and fetches nothing twice.
pub struct Reader {
    pub store: Store,
    pub viewer: Viewer,
    pub facts: Facts,
    consistency: Consistency,
}

impl Reader {
    pub fn new(store: &Store, viewer: &Viewer) -> Self {
        Self {
            store: store.clone(),
            viewer: viewer.clone(),
            facts: Facts::default(),
            consistency: Consistency::Eventual,
        }
    }

    /// For decisions that are not taken again, such as moving a sync token past a tweet.
    pub fn strong(store: &Store, viewer: &Viewer) -> Self {
        Self { consistency: Consistency::Strong, ..Self::new(store, viewer) }
    }

    pub async fn load(&mut self, wanted: Vec<Fact>) -> Result<()> {
        facts::load(&self.store, self.viewer.id, wanted, self.consistency, &mut self.facts).await
    }

    /// Fetches all that judging these tweets takes, starting with what is `foreseen`.
    pub async fn hydrate(&mut self, ids: &[TweetId], mut foreseen: Vec<Fact>) -> Result<()> {
        // The loop ends because references are followed only two deep: a retweet of a quote.
        loop {
            foreseen.extend(ids.iter().flat_map(|id| self.facts.needed_for(*id)));
            foreseen.retain(|fact| !self.facts.knows(*fact));
            if foreseen.is_empty() {
                return Ok(());
            }
            self.load(std::mem::take(&mut foreseen)).await?;
        }
    }

    pub fn judge(&self, surface: Surface, id: TweetId) -> Verdict {
        visibility::judge(surface, &self.viewer, id, &self.facts)
    }

    pub fn rules_out(&self, surface: Surface, entry: &Entry) -> bool {
        visibility::rules_out(surface, &self.viewer, entry, &self.facts)
    }

    /// Those of `entries` that the viewer may see, in the same order.
    pub async fn visible(&mut self, surface: Surface, entries: &[Entry]) -> Result<Vec<TweetId>> {
        let mut ids: Vec<_> =
            entries.iter().filter(|entry| !self.rules_out(surface, entry)).map(|entry| entry.id).collect();
        let foreseen =
            entries.iter().filter(|entry| !self.rules_out(surface, entry)).flat_map(Fact::named_by).collect();
        self.hydrate(&ids, foreseen).await?;
        ids.retain(|id| self.judge(surface, *id).is_ok());
        Ok(ids)
    }
}
