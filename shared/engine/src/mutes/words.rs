//! Muted words. They remove nothing: a [`Reader`](crate::read::Reader) that heeds them does the hiding.

use flockline_model::{MutedWord, Stamp};
use flockline_store::Error;
use flockline_store::mutes::words;
use flockline_text::Keyword;
use jiff::Timestamp;

use crate::budget::later;
use crate::use_case::{ListMutes, MuteWord, UnmuteWord};
use crate::{Actor, Invalid, Refusal, Result, check};

const MOST_WORDS: usize = 200;
const LONGEST_PHRASE: usize = 100;
/// A client may send a whole list at once, a word to a request.
const TRIES: usize = 16;

/// Muting the same again, in any spelling, keeps its id and sets when it expires.
pub async fn mute(actor: &Actor<MuteWord>, phrase: &str, expires: Option<Timestamp>) -> Result<MutedWord> {
    check::length("`phrase`", phrase, LONGEST_PHRASE)?;
    let (keyword, now) = (Keyword::parse(phrase).map_err(Invalid::Phrase)?, actor.store.now());
    let new = MutedWord { id: Stamp::mint(now), phrase: phrase.trim().into(), expires };
    if !new.holds_at(now) {
        return Err(Invalid::Expiry.into());
    }
    let is_the_same = |word: &&mut MutedWord| Keyword::parse(&word.phrase).is_ok_and(|it| it == keyword);
    change(actor, |words| {
        if let Some(word) = words.iter_mut().find(is_the_same) {
            word.expires = expires;
            return Ok(word.clone());
        }
        if words.len() >= MOST_WORDS {
            return Err(Refusal::TooManyMutedWords { most: MOST_WORDS });
        }
        words.push(new.clone());
        Ok(new.clone())
    })
    .await
}

pub async fn unmute(actor: &Actor<UnmuteWord>, id: Stamp) -> Result<()> {
    change(actor, |words| {
        words.retain(|word| word.id != id);
        Ok(())
    })
    .await?;
    actor.pay_for(later::relation).await;
    Ok(())
}

/// Those that have not expired, newest first.
pub async fn list(actor: &Actor<ListMutes>) -> Result<Vec<MutedWord>> {
    let words = words::list(&actor.store, actor.account()?).await?.words;
    Ok(words.into_iter().rev().filter(|word| word.holds_at(actor.store.now())).collect())
}

async fn change<U, T>(actor: &Actor<U>, edit: impl Fn(&mut Vec<MutedWord>) -> Result<T>) -> Result<T> {
    let (store, account) = (&actor.store, actor.account()?);
    for _ in 0..TRIES {
        let old = words::list(store, account).await?;
        let mut words = Vec::from_iter(old.words.iter().filter(|word| word.holds_at(store.now())).cloned());
        let outcome = edit(&mut words)?;
        if words == old.words || words::replace(store, account, &old, words).await?.is_ok() {
            return Ok(outcome);
        }
    }
    Err(Error::contended("changing muted words").into())
}
