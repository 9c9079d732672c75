use std::collections::HashSet;

use flockline_model::visibility::{self, Hidden, Reason, Surface, Verdict, Viewer};
use flockline_model::{Entry, Fact, Facts, Outlook, Ties, Tweet, TweetId, UserId};
use flockline_store::marks::Marks;
use flockline_store::{Consistency, Pending, Recall, Result, Store, facts, marks};
use itertools::Itertools;

use super::muted_words::WordScreen;
use super::request::Expansions;

type Foresee<'a> = dyn Fn(&Facts) -> Vec<Fact> + Send + Sync + 'a;

/// Reads on behalf of one viewer, and fetches nothing twice.
pub struct Reader {
    pub store: Store,
    pub viewer: Viewer,
    pub facts: Facts,
    pub(crate) consistency: Consistency,
    recall: Recall,
    has_sought_ties: bool,
    pub(super) word_screen: Option<WordScreen>,
    /// The tweets that have been searched for a followed hashtag.
    pub(super) screened_for_tags: HashSet<TweetId>,
    /// Whether the viewer's subscriptions have been read again, strongly.
    pub(super) has_confirmed_subscriptions: bool,
    /// How what the viewer names, and what that expands to, is judged.
    pub(crate) lookups: Surface,
    pub(super) shows_subjects: bool,
}

impl Reader {
    pub fn new(store: &Store, viewer: &Viewer) -> Self {
        Self {
            store: store.clone(),
            viewer: viewer.clone(),
            facts: Facts::default(),
            consistency: Consistency::Eventual,
            recall: Recall::default(),
            has_sought_ties: false,
            word_screen: None,
            screened_for_tags: HashSet::new(),
            has_confirmed_subscriptions: false,
            lookups: Surface::Requested,
            shows_subjects: false,
        }
    }

    /// For decisions that are not taken again, such as moving a sync token past a tweet.
    pub fn strong(store: &Store, viewer: &Viewer) -> Self {
        Self { consistency: Consistency::Strong, ..Self::new(store, viewer) }
    }

    pub(crate) fn read_strongly(&mut self) {
        self.consistency = Consistency::Strong;
        self.recall.look_again();
    }

    /// For a read whose batch can take an eventually consistent look at the journal along.
    pub(crate) fn eventual_recall(&mut self) -> Option<&mut Recall> {
        (self.consistency == Consistency::Eventual).then_some(&mut self.recall)
    }

    /// These are known to have just changed, so no cache is asked for them.
    pub fn doubt(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.recall.doubt(facts);
    }

    /// Has the accounts among `wanted`, and all that are loaded later, come with what `expansions` show of them.
    pub fn prepare_to_show(&mut self, wanted: &[Fact], expansions: Expansions) {
        if expansions.account_counts {
            self.recall.need_account_counts(&self.store, wanted, &mut self.facts);
        }
    }

    /// The viewer's own, however it was read.
    pub(crate) fn adopt(&mut self, outlook: &Outlook) {
        (self.facts.ties, self.has_sought_ties) = (outlook.ties.clone(), true);
        self.facts.subscriptions.get_or_insert_with(|| outlook.subscriptions.clone());
        self.screen_tags();
    }

    pub(crate) fn reviewing(self) -> Self {
        Self { lookups: Surface::Review, ..self }
    }

    pub(crate) fn showing_subjects(self, shows_subjects: bool) -> Self {
        Self { shows_subjects, ..self }
    }

    /// How the replies under a tweet are judged. They come unasked, so a mute hides them.
    pub(super) fn replies(&self) -> Surface {
        if self.lookups == Surface::Review { Surface::Review } else { Surface::Unsolicited }
    }

    /// Fetches the edges of those of these accounts that a mute or a block may hide.
    pub(crate) fn hydrate_edges<'a>(&'a mut self, accounts: &'a [UserId]) -> Pending<'a, ()> {
        let in_doubt = |facts: &Facts| {
            accounts.iter().copied().filter(|id| !facts.is_surely_clear_of(*id)).map(Fact::Edge).collect()
        };
        self.hydrate_with(Surface::Requested, &[], Box::new(in_doubt))
    }

    pub async fn load(&mut self, wanted: Vec<Fact>) -> Result<()> {
        let how = (self.consistency, &mut self.recall);
        facts::recall(&self.store, self.viewer.id, wanted, how, &mut self.facts).await?;
        self.screen_words();
        self.screen_tags();
        Ok(())
    }

    /// Fetches all that judging these tweets anywhere takes, starting with what is `foreseen`.
    pub fn hydrate<'a>(&'a mut self, ids: &'a [TweetId], foreseen: Vec<Fact>) -> Pending<'a, ()> {
        self.hydrate_with(Surface::Home, ids, Box::new(move |_| foreseen.clone()))
    }

    /// Fetches all that judging these tweets and accounts takes outside home.
    pub fn hydrate_listed<'a>(&'a mut self, ids: &'a [TweetId], accounts: &'a [UserId]) -> Pending<'a, ()> {
        let foresee = |facts: &Facts| accounts.iter().flat_map(|id| facts.needed_about(*id)).collect();
        self.hydrate_with(Surface::Requested, ids, Box::new(foresee))
    }

    /// What `foresee` asks for depends on the ties, which may yet be read.
    pub(super) fn hydrate_with<'a>(
        &'a mut self,
        surface: Surface,
        ids: &'a [TweetId],
        foresee: Box<Foresee<'a>>,
    ) -> Pending<'a, ()> {
        Box::pin(async move {
            // The loop ends because references are followed only two deep: a retweet of a quote.
            loop {
                let mut wanted = foresee(&self.facts);
                wanted.extend(ids.iter().flat_map(|id| self.facts.needed_on(surface, *id)));
                wanted.retain(|fact| !self.facts.knows(*fact));
                if wanted.is_empty() {
                    return Ok(());
                }
                match self.viewer.id.filter(|_| surface != Surface::Home && self.would_gain_by_ties(&wanted))
                {
                    Some(viewer) => {
                        let marks = self.marks(viewer).await?;
                        self.adopt(&marks.outlook());
                    }
                    None => self.load(wanted).await?,
                }
            }
        })
    }

    pub(super) async fn marks(&mut self, viewer: UserId) -> Result<Marks> {
        match self.consistency {
            Consistency::Eventual => marks::recall(&self.store, viewer, &mut self.recall).await,
            Consistency::Strong => marks::get(&self.store, viewer, Consistency::Strong).await,
        }
    }

    fn would_gain_by_ties(&self, wanted: &[Fact]) -> bool {
        !self.has_sought_ties
            && self.consistency == Consistency::Eventual
            && wanted.iter().filter(|fact| matches!(fact, Fact::Edge(_))).unique().count() >= Ties::WORTH
    }

    pub fn judge(&self, surface: Surface, id: TweetId) -> Verdict {
        visibility::judge(surface, &self.viewer, id, &self.facts)
    }

    pub fn rules_out(&self, surface: Surface, entry: &Entry) -> bool {
        visibility::rules_out(surface, &self.viewer, entry, &self.facts)
    }

    /// A tweet in a timeline by an account that is not followed, or not listed, may mean a stale row and a new
    /// subscription. The page's sync token will be past that tweet, so the row is read again strongly.
    async fn confirm_strangers(&mut self, surface: Surface, ids: &[TweetId]) -> Result<()> {
        let in_doubt = |id: &TweetId| match (self.judge(surface, *id), self.facts.tweet(*id)?.author, surface)
        {
            (Err(hidden), ..) if hidden.through.is_some() => None,
            (Err(Hidden { reason: Reason::NotFollowing | Reason::Protected, .. }), author, _) => {
                Some(Fact::Edge(author))
            }
            (Err(Hidden { reason: Reason::NotListed, .. }), author, Surface::List(list)) => {
                Some(Fact::Listed(list, author))
            }
            _ => None,
        };
        let rows = ids.iter().filter_map(in_doubt).collect_vec();
        self.facts.edges.retain(|other, _| !rows.contains(&Fact::Edge(*other)));
        self.facts.listed.retain(|(list, account), _| !rows.contains(&Fact::Listed(*list, *account)));
        facts::load(&self.store, self.viewer.id, rows, Consistency::Strong, &mut self.facts).await
    }

    /// Those of these loaded tweets that neither are nor retweet a protected or members-only one which is hidden. It is
    /// for ids that go into a token before they are judged, where they would tell what such a tweet says.
    pub(crate) async fn without_private(&mut self, mut ids: Vec<TweetId>) -> Result<Vec<TweetId>> {
        let keepers = |id: &TweetId, facts: &Facts| {
            let of = |it: &Tweet| {
                let authors = [it.author].into_iter().chain(it.retweet_of.map(|original| original.author));
                authors
                    .map(Fact::Account)
                    .chain(facts.tweet(it.content_id()).and_then(|it| it.community).map(Fact::Community))
            };
            facts.tweet(*id).map(of).into_iter().flatten()
        };
        self.load(ids.iter().flat_map(|id| keepers(id, &self.facts)).collect()).await?;
        let is_closed = |keeper| match keeper {
            Fact::Account(id) => self.facts.is_protected(id),
            Fact::Community(id) => self.facts.is_members_only(id),
            _ => false,
        };
        let private = ids.iter().copied().filter(|id| keepers(id, &self.facts).any(is_closed)).collect_vec();
        self.hydrate_listed(&private, &[]).await?;
        ids.retain(|id| !private.contains(id) || self.judge(Surface::Requested, *id).is_ok());
        Ok(ids)
    }

    /// Those of `entries` that the viewer may see, in the same order.
    pub fn visible<'a>(&'a mut self, surface: Surface, entries: &'a [Entry]) -> Pending<'a, Vec<TweetId>> {
        Box::pin(async move {
            let entries = entries.iter().filter(|entry| !self.rules_out(surface, entry)).collect_vec();
            let mut ids = entries.iter().map(|entry| entry.id).collect_vec();
            let foresee =
                |facts: &Facts| entries.iter().flat_map(|it| facts.foretold_by(surface, it)).collect();
            self.hydrate_with(surface, &ids, Box::new(foresee)).await?;
            if surface == Surface::Home && entries.iter().any(|entry| self.may_miss_subscription(entry)) {
                self.confirm_subscriptions().await?;
                self.hydrate_with(surface, &ids, Box::new(foresee)).await?;
            }
            if matches!(surface, Surface::Home | Surface::List(_))
                && self.consistency == Consistency::Eventual
            {
                self.confirm_strangers(surface, &ids).await?;
            }
            ids.retain(|id| self.judge(surface, *id).is_ok());
            Ok(ids)
        })
    }
}
