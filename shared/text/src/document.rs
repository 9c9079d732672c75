//! A tweet as search sees it. The index and the matcher both start from here, so they cannot disagree.

use std::collections::BTreeSet;

use flockline_model::{EntityKind, MediaKind, Tweet, TweetCounts, TweetId, UserId};
use itertools::Itertools;

use crate::Term;
use crate::length::MOST_MENTIONED;
use crate::token::{Token, tokens, url_words};

/// No valid text has more terms for its weight than URLs do, with 32 for 23.
const MOST_TERMS: usize = 400;
const USUAL_MAX_LENGTH: usize = 280;

#[derive(Clone, Debug)]
pub struct Document {
    /// The text between URLs. No phrase reaches from one passage into the next.
    pub(crate) passages: Vec<Vec<Token>>,
    /// The words of each URL.
    pub(crate) urls: Vec<Vec<String>>,
    /// Hashtags, cashtags and mentions, as often as they occur.
    pub(crate) tags: Vec<Term>,
    /// The author, the category, and what the tweet refers to.
    pub(crate) relations: BTreeSet<Term>,
    pub(crate) properties: Properties,
}

/// What a query can ask about that is not a posting.
#[derive(Clone, Debug)]
pub struct Properties {
    pub author: UserId,
    pub conversation: TweetId,
    pub is_retweet: bool,
    pub is_reply: bool,
    pub is_quote: bool,
    pub entities: Vec<EntityKind>,
    pub has_media: bool,
    pub has_images: bool,
    pub language: String,
    pub counts: TweetCounts,
}

impl Document {
    /// A retweet has the content and language of its `original`, which any other tweet ignores.
    pub fn new(tweet: &Tweet, original: Option<&Tweet>) -> Self {
        let content = original.filter(|_| tweet.retweet_of.is_some()).unwrap_or(tweet);
        let text: Vec<char> = content.text.chars().collect();
        let (mut urls, mut tags) = (Vec::new(), Vec::new());
        let (mut passages, mut passage, mut read) = (Vec::new(), Vec::new(), 0);
        for entity in &content.entities {
            let (Some(prose), Some(span @ [_, value @ ..])) =
                (text.get(read..entity.start), text.get(entity.start..entity.end))
            else {
                continue;
            };
            passage.extend(tokens(prose));
            if entity.kind == EntityKind::Url {
                urls.push(url_words(span));
                passages.push(std::mem::take(&mut passage));
            } else {
                tags.push(Term::entity(entity.kind, &String::from_iter(value)));
                passage.extend(tokens(value));
            }
            read = entity.end;
        }
        passage.extend(tokens(&text[read..]));
        passages.push(passage);
        Self { passages, urls, tags, relations: relations(tweet), properties: properties(tweet, content) }
    }

    /// Properties that a large share of all tweets have, such as a language or a link, get none: they would
    /// narrow a search little, and are checked after hydration.
    pub fn terms(&self) -> BTreeSet<Term> {
        self.all_terms().collect()
    }

    /// The terms to index it under, each of which costs a write: all of them, if the text is valid today.
    pub fn postings(&self, max_length: usize) -> Vec<Term> {
        self.all_terms()
            .unique()
            .take(MOST_TERMS * max_length.max(USUAL_MAX_LENGTH) / USUAL_MAX_LENGTH)
            .collect()
    }

    fn all_terms(&self) -> impl Iterator<Item = Term> {
        let words = self.passages.iter().flatten().flat_map(Token::terms);
        let urls = self.urls.iter().flatten().map(|word| Term::entity(EntityKind::Url, word));
        self.relations.iter().cloned().chain(words).chain(self.tags.iter().cloned()).chain(urls)
    }

    /// Roughly how many words it has. A URL is one, and so are two characters of an unspaced script.
    pub(crate) fn words(&self) -> usize {
        let words = |token: &Token| match token {
            Token::Run(run) => run.chars().count().div_ceil(2),
            Token::Word(_) | Token::Emoji(_) => 1,
        };
        self.passages.iter().flatten().map(words).sum::<usize>() + self.urls.len()
    }
}

fn properties(tweet: &Tweet, content: &Tweet) -> Properties {
    let is_retweet = tweet.retweet_of.is_some();
    Properties {
        author: tweet.author,
        conversation: if is_retweet { tweet.id } else { tweet.conversation() },
        is_retweet,
        is_reply: tweet.reply_to.is_some(),
        is_quote: tweet.quote_of.is_some(),
        entities: content.entities.iter().map(|entity| entity.kind).collect(),
        has_media: !content.media.is_empty(),
        has_images: content.media.iter().any(|media| media.kind == MediaKind::Photo),
        language: content.lang.clone(),
        counts: tweet.counts,
    }
}

fn relations(tweet: &Tweet) -> BTreeSet<Term> {
    let mut terms = BTreeSet::from([Term::from_author(tweet.author)]);
    terms.extend((!tweet.category.is_empty()).then(|| Term::in_category(&tweet.category)));
    terms.extend(tweet.community.map(Term::in_community));
    if let Some(original) = tweet.retweet_of {
        terms.extend([Term::retweets_of_tweet(original.id), Term::retweets_of_author(original.author)]);
        return terms;
    }
    if let Some(parent) = tweet.reply_to {
        terms.extend([Term::replying_to(parent.author), Term::mentioning(parent.author)]);
        terms.insert(Term::replies_to_tweet(parent.id));
    }
    terms.extend(tweet.root.map(Term::in_conversation));
    terms.extend(tweet.quote_of.map(|quoted| Term::quotes_of(quoted.id)));
    terms.extend(tweet.mentioned().unique().take(MOST_MENTIONED).map(Term::mentioning));
    terms
}
