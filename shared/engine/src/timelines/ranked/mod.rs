//! Home, best first.
//!
//! The first page scores up to 150 tweets, and its token holds their order. An app's own formula scores the newest ones
//! and nothing else. The default ranking [chooses](shortlist) among all of home, adds a little from Discover, and then
//! [`mix`]es them.

mod scoring;
mod shortlist;
mod taste;

use flockline_model::ranking::{Contender, Formula, mix, pace_hours};
use flockline_model::{TweetId, UserId};
use flockline_store::Result;
use serde::{Deserialize, Serialize};

pub use self::scoring::Explanation;
use self::scoring::{Moment, Workings};
use self::taste::Taste;
use super::home::Field;
use crate::read::{Candidate, Found, PageRequest, Ranker, Reader, ShownTweet};
use crate::use_case::ReadRankedHome;
use crate::{Actor, rankings};

pub struct RankedTweet {
    pub tweet: ShownTweet,
    pub explanation: Option<Explanation>,
}

pub async fn page(
    actor: &Actor<ReadRankedHome>,
    ranking: &str,
    explains: bool,
    page: PageRequest,
) -> crate::Result<Found<RankedTweet>> {
    let (owner, is_default) = (actor.account()?, ranking == rankings::DEFAULT);
    let scope = &format!("home of {owner} ranked by {ranking}");
    let is_ranked_already = page.token.is_some() && !page.is_to_rank_again::<Ranking>(scope)?;
    let formula = match is_ranked_already && !explains {
        true => Formula::built_in(),
        false => &rankings::formula(&actor.store, ranking).await?,
    };
    let read = async |page: PageRequest| {
        let reader = &mut actor.reader();
        if is_ranked_already {
            reader.heed_muted_words().await?;
        }
        let ranking = Ranking { owner, formula, is_default, explains };
        let (picks, moment, next_token) = page.ranked_with_rest(scope, &ranking, reader).await?;
        let explain = |pick: &Pick| match pick.workings.zip(moment.flatten()) {
            _ if !explains => Ok(None),
            Some((workings, moment)) => Ok(Some(workings.explain(pick.id, moment, formula, &reader.facts))),
            None => Err(page.foreign_token()),
        };
        let explanations = picks.iter().map(explain).collect::<crate::Result<_>>()?;
        let ids: Vec<_> = picks.iter().map(|pick| pick.id).collect();
        let tweets = reader.show_tweets(&ids, page.expansions).await?.paged(next_token);
        Ok(tweets.zip(explanations, |tweet, explanation| RankedTweet { tweet, explanation }))
    };
    actor.fit(page, read).await
}

struct Ranking<'a> {
    owner: UserId,
    formula: &'a Formula,
    is_default: bool,
    explains: bool,
}

/// A place in the order.
#[derive(Serialize, Deserialize)]
struct Pick {
    id: TweetId,
    /// Only where they are asked for, since they double the token.
    workings: Option<Workings>,
}

impl Ranker for Ranking<'_> {
    type Item = Pick;
    /// `None` while home is being rebuilt.
    type Rest = Option<Moment>;

    const MOST: usize = 150;

    fn candidate(pick: &Pick) -> Candidate {
        Candidate::Tweet(pick.id)
    }

    fn goes_on(moment: &Option<Moment>) -> bool {
        moment.is_none()
    }

    async fn rank(
        &self,
        _: Option<Self::Rest>,
        _: usize,
        reader: &mut Reader,
    ) -> Result<(Vec<Pick>, Self::Rest)> {
        let Some(mut field) = Field::open(self.owner, reader).await? else { return Ok((Vec::new(), None)) };
        let now = reader.store.now();
        let moment = Moment::new(now, pace_hours(field.entries.iter().map(|entry| entry.id), now));
        let needs = |signal| self.explains || self.formula.reads(signal);
        let taste = Taste::of(self.owner, &field.entries, needs("affinity"), reader).await?;
        let (home, found) = match self.is_default {
            true => shortlist::choose(self.owner, &field, &taste, moment, reader).await?,
            false => (field.newest(Self::MOST, reader).await?, Vec::new()),
        };
        if needs("following") {
            scoring::learn_who_is_followed(&home, reader).await?;
        }
        let (mut contenders, workings) = scoring::score(&home, &found, self.formula, &taste, moment, reader);
        if self.is_default {
            mix(&mut contenders)
        } else {
            Contender::sort(&mut contenders)
        }
        let pick = |it: &Contender| {
            let workings = workings.get(&it.id).filter(|_| self.explains);
            Pick { id: it.id, workings: workings.map(|workings| workings.with_variety(it.variety)) }
        };
        Ok((contenders.iter().map(pick).collect(), Some(moment)))
    }
}
