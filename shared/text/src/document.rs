//! A tweet as search sees it. The index and the matcher both start from here, so they cannot disagree.

use std::collections::BTreeSet;

use flockline_model::{EntityKind, Tweet};

use crate::Term;
use crate::token::{Token, tokens, url_words};

#[derive(Clone, Debug)]
pub struct Document {
    /// The text between URLs. No phrase reaches from one passage into the next.
    passages: Vec<Vec<Token>>,
    /// Every term that is not a word of the text: entities, the author, and what the tweet refers to.
    labels: BTreeSet<Term>,
}

impl Document {
    /// A retweet has the content of its `original`, which any other tweet ignores.
    pub fn new(tweet: &Tweet, original: Option<&Tweet>) -> Self {
        let content = original.filter(|_| tweet.retweet_of.is_some()).unwrap_or(tweet);
        let text: Vec<char> = content.text.chars().collect();
        let mut labels = relations(tweet);
        let (mut passages, mut passage, mut read) = (Vec::new(), Vec::new(), 0);
        for entity in &content.entities {
            let (Some(prose), Some(span @ [_, value @ ..])) =
                (text.get(read..entity.start), text.get(entity.start..entity.end))
            else {
                continue;
            };
            passage.extend(tokens(prose));
            if entity.kind == EntityKind::Url {
                labels.extend(url_words(span).iter().map(|word| Term::entity(entity.kind, word)));
                passages.push(std::mem::take(&mut passage));
            } else {
                labels.insert(Term::entity(entity.kind, &String::from_iter(value)));
                passage.extend(tokens(value));
            }
            read = entity.end;
        }
        passage.extend(tokens(&text[read..]));
        passages.push(passage);
        Self { passages, labels }
    }

    /// Its postings, each of which costs a write. Properties that a large share of all tweets have, such as a
    /// language or a link, get none: they would narrow a search little, and are checked after hydration.
    pub fn terms(&self) -> BTreeSet<Term> {
        self.passages.iter().flatten().flat_map(Token::terms).chain(self.labels.iter().cloned()).collect()
    }

    pub(crate) fn passages(&self) -> &[Vec<Token>] {
        &self.passages
    }

    pub(crate) fn has_label(&self, label: &Term) -> bool {
        self.labels.contains(label)
    }
}

fn relations(tweet: &Tweet) -> BTreeSet<Term> {
    let mut terms = BTreeSet::from([Term::from_author(tweet.author)]);
    if let Some(original) = tweet.retweet_of {
        terms.extend([Term::retweets_of_tweet(original.id), Term::retweets_of_author(original.author)]);
        return terms;
    }
    if let Some(parent) = tweet.reply_to {
        terms.extend([Term::replying_to(parent.author), Term::mentioning(parent.author)]);
    }
    terms.extend(tweet.root.map(Term::in_conversation));
    terms.extend(tweet.quote_of.map(|quoted| Term::quotes_of(quoted.id)));
    terms.extend(tweet.mentioned().map(Term::mentioning));
    terms
}
