//! A phrase rises when more accounts use it than its share of the past would explain.
//!
//! Shares are taken within a language, or a busy hour in Thai would make every Thai word rise.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{FEWEST_ACCOUNTS, PhraseId, Sample, Sighting, Stretch};
use crate::{TweetId, UserId};

/// An account that posts more than this in a stretch changes no share by it.
const TWEETS_PER_ACCOUNT: usize = 5;
/// For the last 10 minutes, hour and four hours.
const FRESHNESS: [f64; 3] = [1.0, 0.6, 0.3];
/// A share must have grown by this factor.
const STEEP: f64 = 4.0;
/// The least surprise that counts. There are far more phrases than hashtags, so more of them rise by chance.
const SURPRISING_HASHTAG: f64 = 13.0;
const SURPRISING_PHRASE: f64 = 16.0;
/// With fewer tweets in the past, shares of it say little.
const SHORT_PAST: usize = 200;
/// A rise must then be in one of so many tweets of all languages, or if only its own is rare, have so many accounts.
const ONE_IN: usize = 40;
const ACCOUNTS_IN_A_RARE_LANGUAGE: usize = 15;

pub struct Rise<'a> {
    /// `None` for a hashtag in all languages together.
    pub lang: Option<&'a str>,
    pub phrase: PhraseId,
    /// One for each account, newest first.
    pub tweets: Vec<TweetId>,
    pub tweet_count: f64,
    score: f64,
}

/// A language, or all of them.
type Scope<'a> = Option<&'a str>;

/// So many `of` so many.
#[derive(Clone, Copy)]
struct Share {
    part: usize,
    of: usize,
}

/// The uses of one phrase.
#[derive(Default)]
struct Uses {
    by_account: HashMap<UserId, TweetId>,
    tweet_count: f64,
}

/// Steepest first. A phrase is left out if most of its tweets are already those of another rise.
pub fn rising(sample: &Sample) -> Vec<Rise<'_>> {
    let past = sample.past.iter().flat_map(thinned).collect_vec();
    let past_tweets = past.iter().flat_map(|it| scopes(it)).counts();
    let past_uses = past.iter().flat_map(|it| phrases(it)).counts();
    let (mut tweets, mut uses, mut rises) = (HashMap::new(), HashMap::<_, Uses>::new(), Vec::new());
    for (stretch, freshness) in sample.latest.iter().zip(FRESHNESS) {
        for sighting in thinned(stretch) {
            scopes(sighting).into_iter().for_each(|scope| *tweets.entry(scope).or_insert(0) += 1);
            for key in phrases(sighting) {
                let uses = uses.entry(key).or_default();
                uses.by_account.entry(sighting.author).or_insert(sighting.tweet);
                uses.tweet_count += stretch.weight;
            }
        }
        for (key @ (lang, phrase), uses) in &uses {
            let now = Share { part: uses.by_account.len(), of: tweets[lang] };
            let count = |counted: Option<&usize>| counted.copied().unwrap_or(0);
            let before = || Share { part: count(past_uses.get(key)), of: count(past_tweets.get(lang)) };
            let is_large = || {
                ONE_IN * now.part >= tweets[&None]
                    || (past.len() >= SHORT_PAST && now.part >= ACCOUNTS_IN_A_RARE_LANGUAGE)
            };
            if now.part >= FEWEST_ACCOUNTS
                && (before().of >= SHORT_PAST || is_large())
                && let Some(surprise) = steep_rise(*phrase, now, before())
            {
                let tweets = uses.by_account.values().copied().sorted().rev().collect();
                let (tweet_count, score) = (0.0, freshness * surprise);
                rises.push(Rise { lang: *lang, phrase: *phrase, tweets, tweet_count, score });
            }
        }
    }
    rises.iter_mut().for_each(|rise| rise.tweet_count = uses[&(rise.lang, rise.phrase)].tweet_count);
    rises.sort_by(|a, b| b.score.total_cmp(&a.score).then((a.lang, a.phrase).cmp(&(b.lang, b.phrase))));
    let rises = rises.into_iter().unique_by(|rise| (rise.lang, rise.phrase)).collect_vec();
    let all_tweets = |rise: &Rise| uses[&(rise.lang, rise.phrase)].by_account.values().copied().collect_vec();
    let mut told: HashSet<_> =
        rises.iter().filter(|it| it.phrase.is_hashtag()).flat_map(all_tweets).collect();
    let is_another_story = |rise: &Rise| {
        let is_new =
            3 * rise.tweets.iter().filter(|tweet| !told.contains(*tweet)).count() > rise.tweets.len();
        told.extend(if is_new { all_tweets(rise) } else { Vec::new() });
        is_new || rise.phrase.is_hashtag()
    };
    rises.into_iter().filter(is_another_story).collect()
}

fn thinned(stretch: &Stretch) -> impl Iterator<Item = &Sighting> {
    let mut taken = HashMap::new();
    let has_room = move |it: &&Sighting| {
        *taken.entry(it.author).and_modify(|n| *n += 1).or_insert(1) <= TWEETS_PER_ACCOUNT
    };
    stretch.sightings.iter().filter(has_room)
}

fn scopes(sighting: &Sighting) -> [Scope<'_>; 2] {
    [Some(&sighting.lang), None]
}

fn phrases(sighting: &Sighting) -> impl Iterator<Item = (Scope<'_>, PhraseId)> {
    let all = scopes(sighting).into_iter().cartesian_product(sighting.phrases.iter().copied());
    all.filter(|(lang, phrase)| lang.is_some() || phrase.is_hashtag())
}

/// How surprising it is, if enough so.
fn steep_rise(phrase: PhraseId, now: Share, mut before: Share) -> Option<f64> {
    if before.of < SHORT_PAST {
        // What stands out even so is taken to be new.
        let stands_out = now.part >= 3 * before.part && (phrase.is_hashtag() || 3 * now.part >= now.of);
        before = stands_out.then_some(Share { part: 0, of: 30 * now.of })?;
    }
    let least = if phrase.is_hashtag() { SURPRISING_HASHTAG } else { SURPRISING_PHRASE };
    let is_steep = (now.part * before.of) as f64 >= STEEP * (before.part * now.of) as f64;
    Some(surprise(now, before)).filter(|surprise| is_steep && *surprise >= least)
}

/// Dunning's log-likelihood ratio: how much better two rates explain the shares than one rate would.
fn surprise(now: Share, before: Share) -> f64 {
    let x_ln_x = |count: usize| if count == 0 { 0.0 } else { count as f64 * (count as f64).ln() };
    let fit = |Share { part, of }| x_ln_x(part) + x_ln_x(of - part) - x_ln_x(of);
    fit(now) + fit(before) - fit(Share { part: now.part + before.part, of: now.of + before.of })
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn said(by: Range<u64>, lang: &str, words: &[&str]) -> Vec<Sighting> {
        let sighting = |author| Sighting {
            tweet: TweetId::new(rand::random::<u64>() >> 1),
            author: UserId::new(author),
            lang: lang.into(),
            phrases: words.iter().map(|word| id(word)).collect(),
        };
        by.map(sighting).collect()
    }

    fn id(word: &str) -> PhraseId {
        PhraseId::new(word, word.starts_with('#'))
    }

    /// Against a past in which a tenth of all tweets are Thai, and each has its language's everyday word.
    fn rises_in(latest: &[Vec<Sighting>]) -> Vec<PhraseId> {
        let stretch = |sightings| Stretch { sightings, weight: 1.0 };
        let past = [said(0..2700, "en", &["coffee"]), said(0..300, "th", &["ครับ"])].concat();
        let latest = [&[said(1000..1100, "en", &["coffee"])], latest].concat().concat();
        let sample = Sample { latest: vec![stretch(latest)], past: vec![stretch(past)] };
        rising(&sample).iter().map(|rise| rise.phrase).unique().collect()
    }

    #[test]
    fn what_is_new_rises_and_what_is_merely_common_does_not() {
        assert_eq!(rises_in(&[said(0..6, "en", &["coffee", "eclipse"])]), [id("eclipse")]);
    }

    #[test]
    fn a_few_accounts_make_no_trend_however_often_they_post() {
        assert_eq!(rises_in(&vec![said(0..4, "en", &["#buy"]); 100]), []);
    }

    #[test]
    fn a_busy_hour_in_one_language_is_no_trend() {
        assert_eq!(rises_in(&[said(0..500, "th", &["ครับ"])]), []);
    }

    #[test]
    fn without_a_past_a_hashtag_must_stand_out_among_all_tweets() {
        let rises_among = |others: u64| {
            let sightings = [said(0..5, "en", &["#love"]), said(5..others, "en", &[])].concat();
            !rising(&Sample { latest: vec![Stretch { sightings, weight: 1.0 }], past: Vec::new() }).is_empty()
        };
        assert_eq!([100, 1000].map(rises_among), [true, false]);
    }

    #[test]
    fn a_rare_language_has_trends_too() {
        assert_eq!(
            rises_in(&[said(0..1000, "en", &["coffee"]), said(0..15, "is", &["eldgos"])]),
            [id("eldgos")]
        );
    }

    #[test]
    fn one_story_is_one_trend() {
        assert_eq!(rises_in(&[said(0..9, "en", &["#eclipse", "moon", "shadow"])]), [id("#eclipse")]);
        assert_eq!(rises_in(&[said(0..9, "en", &["moon", "shadow"])]).len(), 1);
    }
}
