//! What one term of a query asks for.

use flockline_model::{EntityKind, TweetId, check_category};

use super::clause::{Clause, Role};
use super::error::Cause;
use super::filter::Filter;
use super::phrase::Phrase;
use crate::entities::{Reach, entities, is_username, scan};
use crate::token::url_words;
use crate::{Term, canonical_language, emoji};

/// A term with neither quotes nor an operator.
pub fn word(word: &str) -> Result<Clause, Cause> {
    let tag = |kind| entity(word).ok_or_else(|| Cause::NotATag { word: word.into(), kind });
    match word.chars().collect::<Vec<_>>().as_slice() {
        ['A', 'N', 'D'] => Err(Cause::ExplicitAnd),
        signed @ ['#', ..] if emoji::sequence(signed).is_none() => tag("hashtag"),
        ['$', first, ..] if first.is_ascii_alphabetic() => tag("cashtag"),
        ['@', ..] => tag("mention"),
        _ => text(word),
    }
}

/// A keyword or a phrase. It is cut at its URLs as a tweet is, so that text copied from a tweet finds it.
pub fn text(typed: &str) -> Result<Clause, Cause> {
    let text: Vec<char> = typed.chars().collect();
    // In a tweet, prose may run on after the link that stands alone here.
    let readings = [Reach::Whole, Reach::UpToProse].map(|reach| cut_at_urls(&text, reach));
    match readings {
        [whole, _] if whole.is_empty() => Err(Cause::Unsearchable(typed.into())),
        [whole, short] if whole == short => Ok(Clause::All(whole)),
        both => Ok(Clause::Any(both.map(Clause::All).into())),
    }
}

fn cut_at_urls(text: &[char], reach: Reach) -> Vec<Clause> {
    let phrase = |prose| Phrase::new(prose).map(Clause::Phrase);
    let (mut parts, mut read) = (Vec::new(), 0);
    for link in scan(text, reach).iter().filter(|entity| entity.kind == EntityKind::Url) {
        parts.extend(phrase(&text[read..link.start]));
        parts.extend(url(&text[link.start..link.end]));
        read = link.end;
    }
    parts.extend(phrase(&text[read..]));
    parts
}

pub fn operator(name: &str, operand: &str) -> Result<Clause, Cause> {
    let needs = |expected| Cause::BadOperand { operator: name.into(), expected };
    let account = |role| {
        username(operand).map(|name| Clause::Account(role, name)).ok_or_else(|| needs("a username or an id"))
    };
    let tweet = || operand.parse::<TweetId>().map_err(|_| needs("a tweet id"));
    let count = || operand.parse::<u64>().map_err(|_| needs("a whole number"));
    let filter = match name.to_ascii_lowercase().as_str() {
        "from" => return account(Role::Author),
        "to" => return account(Role::RepliedTo),
        "retweets_of" => return account(Role::Retweeted),
        "conversation_id" => return tweet().map(Clause::Conversation),
        "in_reply_to_tweet_id" => return tweet().map(Term::replies_to_tweet).map(Clause::Relation),
        "community" => {
            let community = operand.parse().map_err(|_| needs("a community's id"))?;
            return Ok(Clause::Relation(Term::in_community(community)));
        }
        "list" => return Ok(Clause::List(operand.parse().map_err(|_| needs("a list's id"))?, Vec::new())),
        "category" => {
            let category = operand.to_ascii_lowercase();
            check_category(&category).map_err(|_| needs("up to 32 of a-z, 0-9, _ and -"))?;
            return Ok(Clause::Relation(Term::in_category(&category)));
        }
        "retweets_of_tweet_id" => return tweet().map(Term::retweets_of_tweet).map(Clause::Relation),
        "quotes_of_tweet_id" => return tweet().map(Term::quotes_of).map(Clause::Relation),
        "url" => return url(&Vec::from_iter(operand.chars())).ok_or_else(|| needs("a URL or a part of one")),
        "is" => Filter::is(operand).ok_or_else(|| needs("retweet, reply or quote"))?,
        "has" => Filter::has(operand)
            .ok_or_else(|| needs("links, mentions, hashtags, cashtags, media or images"))?,
        "lang" => Filter::Language(canonical_language(operand).ok_or_else(|| needs("a language code"))?),
        "min_likes" => Filter::MinLikes(count()?),
        "min_replies" => Filter::MinReplies(count()?),
        "min_reposts" => Filter::MinRetweets(count()?),
        _ => return Err(Cause::UnsupportedOperator(name.into())),
    };
    Ok(Clause::Filter(filter))
}

fn url(address: &[char]) -> Option<Clause> {
    let words = url_words(address);
    (!words.is_empty()).then_some(Clause::Url(words))
}

/// Every id is also shaped like a username.
fn username(operand: &str) -> Option<String> {
    let name = operand.strip_prefix('@').unwrap_or(operand);
    is_username(name).then(|| name.to_ascii_lowercase())
}

/// A tag or mention is whatever would be one, whole, in a tweet.
fn entity(word: &str) -> Option<Clause> {
    let is_whole = |start, end| start == 0 && end == word.chars().count();
    let entity = entities(word).pop().filter(|entity| is_whole(entity.start, entity.end))?;
    Some(Clause::Tag(Term::entity(entity.kind, &entity.value(word))))
}
