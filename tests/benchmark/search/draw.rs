//! Seeded queries. Their terms come from the tweets, mostly from the same one, so that most find something.

use itertools::Itertools;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use unicode_segmentation::UnicodeSegmentation;

use super::oracle::{Needle, Record, Tree, is_emoji, is_unspaced, is_word_character};
use super::world::World;
use crate::rig::acted_name;

pub const STANDALONE: &[&str] = &[
    "keyword",
    "phrase",
    "emoji",
    "#",
    "@",
    "$",
    "from:",
    "to:",
    "retweets_of:",
    "url:",
    "conversation_id:",
    "retweets_of_tweet_id:",
    "quotes_of_tweet_id:",
];
pub const FILTERS: &[&str] = &[
    "is:retweet",
    "is:reply",
    "is:quote",
    "has:links",
    "has:mentions",
    "has:hashtags",
    "has:cashtags",
    "has:media",
    "has:images",
    "lang:",
    "min_likes:",
    "min_replies:",
    "min_reposts:",
];

pub struct Draw<'a> {
    world: &'a World,
    pub random: StdRng,
}

impl<'a> Draw<'a> {
    pub fn new(world: &'a World, seed: u64) -> Self {
        Self { world, random: StdRng::seed_from_u64(seed) }
    }

    pub fn tweet(&mut self) -> &'a Record {
        self.world.tweets.choose(&mut self.random).unwrap()
    }

    /// A query with a term of this kind. The first part of each branch is one that the index can look up.
    pub fn query(&mut self, kind: &'static str) -> Tree {
        let (tweet, term) = self.some(kind);
        let mut parts = vec![term];
        if FILTERS.contains(&kind) {
            parts.insert(0, self.standalone(tweet));
        }
        match self.random.random_range(0..8) {
            0 => parts.push(self.standalone(tweet)),
            1 => parts.push(self.condition(tweet, 0)),
            2 => parts.push(self.condition(tweet, 2)),
            3 => parts.push(Tree::Not(Box::new(self.elsewhere(1)))),
            4 => {
                let (first, other) = (parts.remove(0), self.tweet());
                parts.insert(0, Tree::Any(vec![first, self.standalone(other)]));
            }
            5 => {
                let other = self.tweet();
                let branch = Tree::All(vec![self.standalone(other), self.condition(other, 1)]);
                return Tree::Any(vec![Tree::All(parts), branch]);
            }
            _ => {}
        }
        Tree::All(parts)
    }

    /// A word as it was written, or a few characters of a script without spaces.
    pub fn word(&mut self, tweet: &Record) -> Option<String> {
        let word = *plain_words(&tweet.text.raw).choose(&mut self.random)?;
        let letters = word?.chars().collect_vec();
        let length = if letters.iter().any(|c| is_unspaced(*c)) {
            self.random.random_range(1..=4)
        } else {
            usize::MAX
        };
        let stretches = letters.windows(length.min(letters.len())).collect_vec();
        Some(String::from_iter(*stretches.choose(&mut self.random)?)).filter(|word| {
            word.starts_with(char::is_alphanumeric) && !["OR", "AND"].contains(&word.to_uppercase().as_str())
        })
    }

    fn some(&mut self, kind: &'static str) -> (&'a Record, Tree) {
        let attempt = |_| Some(self.tweet()).and_then(|tweet| Some((tweet, self.term(kind, tweet)?)));
        (0..100_000).find_map(attempt).unwrap_or_else(|| panic!("no tweet has anything for `{kind}`"))
    }

    fn standalone(&mut self, tweet: &Record) -> Tree {
        // The loop ends because every tweet has an author.
        loop {
            let any = *STANDALONE.choose(&mut self.random).unwrap();
            let kind = if self.random.random_bool(0.6) { "keyword" } else { any };
            if let Some(term) = self.term(kind, tweet) {
                return term;
            }
        }
    }

    fn elsewhere(&mut self, depth: usize) -> Tree {
        let tweet = self.tweet();
        self.condition(tweet, depth)
    }

    /// Anything that may stand beside a standalone term.
    fn condition(&mut self, tweet: &Record, depth: usize) -> Tree {
        match self.random.random_range(0..if depth == 0 { 2 } else { 5 }) {
            0 => self.standalone(tweet),
            1 => {
                let kind = *FILTERS.choose(&mut self.random).unwrap();
                self.term(kind, tweet).unwrap_or_else(|| Tree::Not(Box::new(self.some(kind).1)))
            }
            2 => Tree::Not(Box::new(self.elsewhere(depth - 1))),
            3 => Tree::Any(vec![self.elsewhere(depth - 1), self.condition(tweet, depth - 1)]),
            _ => Tree::All(vec![self.condition(tweet, depth - 1), self.condition(tweet, depth - 1)]),
        }
    }

    /// A term of this kind that the tweet matches, if there is one.
    fn term(&mut self, kind: &'static str, tweet: &Record) -> Option<Tree> {
        let all = &self.world.tweets;
        let term = match kind {
            "keyword" | "phrase" | "emoji" => {
                let typed = self.text(kind, tweet)?;
                let needle = Needle::new(&typed);
                term(kind, typed, move |it, _| it.text.holds(&needle))
            }
            "#" | "@" | "$" => {
                let tags = tweet.text.tags.iter().filter(|tag| tag.starts_with(kind)).collect_vec();
                let tag = (*tags.choose(&mut self.random)?).clone();
                term(kind, self.in_any_case(&tag), move |it, _| it.text.tags.contains(&tag))
            }
            "url:" => {
                let words = tweet.text.links.first()?.trim_matches('|').split('|').collect_vec();
                let words = &words[self.random.random_range(0..words.len())..];
                let spelled = format!("|{}|", words.join("|"));
                let typed = format!("url:\"{}\"", words.join("/"));
                term(kind, typed, move |it, _| it.text.links.iter().any(|link| link.contains(&spelled)))
            }
            "from:" => self.account(kind, tweet, |it, _| Some(it.author))?,
            "to:" => self.account(kind, tweet, |it, all| Some(all[it.reply_to?].author))?,
            "retweets_of:" => self.account(kind, tweet, |it, all| Some(all[it.retweet_of?].author))?,
            "conversation_id:" if tweet.reply_to.is_none() && self.random.random_bool(0.98) => return None,
            "conversation_id:" => self.id(kind, tweet, |it, all| Some(it.conversation(all)))?,
            "retweets_of_tweet_id:" => self.id(kind, tweet, |it, all| Some(all[it.retweet_of?].id))?,
            "quotes_of_tweet_id:" => self.id(kind, tweet, |it, all| Some(all[it.quote_of?].id))?,
            "lang:" => {
                let broad = tweet.lang.split('-').next()?;
                let lang = if self.random.random() { broad } else { &tweet.lang }.to_owned();
                term(kind, format!("lang:{lang}"), move |it, _| {
                    it.lang == lang || it.lang.split('-').next() == Some(&lang)
                })
            }
            "min_likes:" => self.least(kind, tweet, |it| it.likers.len())?,
            "min_replies:" => self.least(kind, tweet, |it| it.replies)?,
            "min_reposts:" => self.least(kind, tweet, |it| it.retweeters.len())?,
            _ => term(kind, kind.into(), move |it, _| has_property(kind, it)),
        };
        term.matches(tweet, all).then_some(term)
    }

    fn text(&mut self, kind: &str, tweet: &Record) -> Option<String> {
        match kind {
            "keyword" => self.word(tweet).map(|word| self.in_any_case(&word)),
            "phrase" => {
                let (words, length) = (plain_words(&tweet.text.raw), self.random.random_range(2..=3));
                let phrase: Option<Vec<_>> =
                    words.windows(length).collect_vec().choose(&mut self.random)?.iter().copied().collect();
                let (open, close) = [('"', '"'), ('“', '”')].choose(&mut self.random)?;
                Some(format!("{open}{}{close}", phrase?.join(" ")))
            }
            _ => {
                let is_picture = |c| is_emoji(c) && !('🏻'..='🏿').contains(&c);
                let emoji =
                    tweet.text.raw.graphemes(true).filter(|it| it.starts_with(is_picture)).collect_vec();
                emoji.choose(&mut self.random).map(|emoji| (*emoji).into())
            }
        }
    }

    fn in_any_case(&mut self, text: &str) -> String {
        if self.random.random_bool(0.2) { text.to_uppercase() } else { text.into() }
    }

    fn account(
        &mut self,
        kind: &'static str,
        tweet: &Record,
        of: fn(&Record, &[Record]) -> Option<usize>,
    ) -> Option<Tree> {
        let account = of(tweet, &self.world.tweets)?;
        let name =
            if self.random.random() { acted_name(account) } else { self.world.accounts[account].id.clone() };
        Some(term(kind, format!("{kind}{name}"), move |it, all| of(it, all) == Some(account)))
    }

    fn id(
        &self,
        kind: &'static str,
        tweet: &Record,
        of: fn(&Record, &[Record]) -> Option<u64>,
    ) -> Option<Tree> {
        let id = of(tweet, &self.world.tweets)?;
        Some(term(kind, format!("{kind}{id}"), move |it, all| of(it, all) == Some(id)))
    }

    fn least(&mut self, kind: &'static str, tweet: &Record, of: fn(&Record) -> usize) -> Option<Tree> {
        let least = (of(tweet) > 0).then(|| self.random.random_range(1..=of(tweet)))?;
        Some(term(kind, format!("{kind}{least}"), move |it, _| of(it) >= least))
    }
}

fn term(kind: &'static str, typed: String, test: impl Fn(&Record, &[Record]) -> bool + 'static) -> Tree {
    Tree::Term { kind, typed, test: Box::new(test) }
}

fn has_property(property: &str, tweet: &Record) -> bool {
    let has_tag = |sign| tweet.text.tags.iter().any(|tag| tag.starts_with(sign));
    match property {
        "is:retweet" => tweet.retweet_of.is_some(),
        "is:reply" => tweet.reply_to.is_some(),
        "is:quote" => tweet.quote_of.is_some(),
        "has:links" => !tweet.text.links.is_empty(),
        "has:mentions" => has_tag('@'),
        "has:hashtags" => has_tag('#'),
        "has:cashtags" => has_tag('$'),
        "has:media" => tweet.media.is_some(),
        "has:images" => tweet.media == Some("photo"),
        _ => unreachable!("{property}"),
    }
}

/// The text's words without the punctuation around them; `None` for one that a query would read as syntax.
fn plain_words(text: &str) -> Vec<Option<&str>> {
    let words = text.split([' ', '，', '。', '、']).map(|word| word.trim_matches(|c| !is_word_character(c)));
    let is_plain = |word: &&str| {
        word.starts_with(char::is_alphanumeric)
            && word.chars().all(|c| is_word_character(c) || "'’-".contains(c))
    };
    words.map(|word| Some(word).filter(is_plain)).collect()
}
