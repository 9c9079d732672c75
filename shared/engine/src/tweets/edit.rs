//! An edit keeps the tweet's id. One that loses a race is made again on top of the winner, so neither is lost.

use flockline_model::upload::Holder;
use flockline_model::{Facts, Media, Settings, Tweet, TweetId, UploadId};
use flockline_store::{Error, edits, tweets};
use itertools::Itertools;
use serde_json::value::RawValue;

use super::draft::{NewTweet, check_is_not_empty, check_media};
use super::{mentions, place};
use crate::budget::later;
use crate::read::{Expansions, Found, ShownTweet};
use crate::use_case::{EditTweet, PostTweet};
use crate::{Actor, Invalid, Refusal, Result, check, uploads};

/// More than an author has edits, so that all of those can be made at once.
const TRIES: usize = 8;

/// What is `None` stays as it is.
#[derive(Default)]
pub struct TweetChanges {
    pub text: Option<String>,
    pub media: Option<Vec<Media>>,
    /// They follow `media`, if that is given.
    pub uploads: Vec<UploadId>,
    pub custom: Option<Box<RawValue>>,
}

/// One that changes nothing is no edit, so a repeat is harmless.
pub async fn edit(
    actor: &Actor<EditTweet>,
    id: TweetId,
    changes: TweetChanges,
    expansions: Expansions,
) -> Result<Found<ShownTweet>> {
    let (tweet, mut reader) = (apply(actor, id, &changes, |_| Ok(())).await?, actor.strong_reader());
    reader.facts.tweets.insert(id, Some(tweet));
    reader.hydrate_listed(&[id], &[]).await?;
    // Whoever may write a tweet may see what they have written, even if it is withheld.
    Ok(reader.show_tweets(&[id], expansions).await?)
}

/// X's way to ask for one, which repeats what the tweet refers to.
pub(super) async fn as_posted(actor: &Actor<PostTweet>, id: TweetId, new: NewTweet) -> Result<ShownTweet> {
    let NewTweet {
        text,
        media,
        uploads,
        poll,
        custom,
        parent,
        quoted,
        external_id,
        category,
        reply_settings,
        community,
        with_followers,
        import,
        ..
    } = new;
    let is_allowed = |old: &Tweet| {
        let fixed = [
            ("`reply`", parent.is_some() && parent != old.reply_to.map(|it| it.id)),
            ("`quote_tweet_id`", quoted.is_some() && quoted != old.quote_of.map(|it| it.id)),
            ("`external_id`", external_id.is_some() && external_id != old.external_id),
            ("`category`", category.as_ref().is_some_and(|it| *it != old.category)),
            ("`reply_settings`", reply_settings.is_some_and(|it| it != old.reply_settings)),
            ("`community_id`", community.is_some() && community != old.community),
            ("`share_with_followers`", with_followers && !old.with_followers),
            ("`poll`", poll.is_some() && poll != old.poll),
            ("`import`", import.is_some()),
        ];
        fixed
            .into_iter()
            .find(|(_, differs)| *differs)
            .map_or(Ok(()), |(field, _)| Err(Invalid::NotEditable(field)))
    };
    let tweet = apply(actor, id, &TweetChanges { text, media, uploads, custom }, is_allowed).await?;
    Ok(ShownTweet::new(&tweet, &Facts::default()))
}

async fn apply<U>(
    actor: &Actor<U>,
    id: TweetId,
    changes: &TweetChanges,
    is_allowed: impl Fn(&Tweet) -> Result<(), Invalid>,
) -> Result<Tweet> {
    let (store, identity, reader) = (&actor.store, &actor.identity, &mut actor.strong_reader());
    for _ in 0..TRIES {
        let old = tweets::get(store, id).await?.filter(|it| !it.deleted).ok_or(Refusal::NoSuchTweet(id))?;
        if !actor.is_service_in_person() && old.author != actor.account()? {
            return Err(Refusal::NotEntitledToEdit);
        }
        is_allowed(&old)?;
        check_media(
            changes.media.as_deref().unwrap_or_default(),
            &changes.uploads,
            store.settings.max_media,
        )?;
        let uploaded = uploads::media_of(store, old.author, &changes.uploads, &old.uploads).await?;
        let mut new = changes.applied_to(&old, uploaded, &store.settings)?;
        if new == old {
            return Ok(edits::confirm(store, id).await.map(|()| old)?);
        }
        if !identity.is_service {
            must_be_editable(&old, actor)?;
            if let Some(community) = old.community {
                place::must_be_member(community, false, reader).await?;
            }
            new.own_edits += 1;
        }
        if !identity.is_service || (&new.text, &new.media) != (&old.text, &old.media) {
            (new.edits, new.edited_at) = (old.edits + 1, Some(store.now()));
        }
        if new.text != old.text {
            mentions::link(store, &mut new, &old).await?;
            place::note_private_tags(&mut new, reader).await?;
        }
        uploads::hold(store, old.author, &new.uploads[old.uploads.len()..], Holder::Tweet(id)).await?;
        if edits::apply(store, &old, &new).await?.is_ok() {
            actor.pay_for(|| later::edit(&old, &new)).await;
            return Ok(new);
        }
    }
    Err(Error::contended("editing a tweet").into())
}

fn must_be_editable<U>(tweet: &Tweet, actor: &Actor<U>) -> Result<()> {
    let period = actor.store.settings.edit_period;
    if period.is_zero() || actor.store.now() >= tweet.id.time() + period {
        return Err(Refusal::TooLateToEdit { minutes: period.as_mins() });
    }
    if tweet.own_edits >= Tweet::MOST_OWN_EDITS { Err(Refusal::NoEditsLeft) } else { Ok(()) }
}

impl TweetChanges {
    /// Only what changes is checked, since the limits may have been lowered.
    fn applied_to(&self, old: &Tweet, uploaded: Vec<Media>, settings: &Settings) -> Result<Tweet, Invalid> {
        if old.retweet_of.is_some() {
            return Err(Invalid::NotEditable("a retweet"));
        }
        if let Self { text: None, media: None, custom: None, .. } = self {
            return Err(Invalid::EmptyEdit);
        }
        let mut new = old.clone();
        if let Some(text) = self.text.as_ref().filter(|text| **text != old.text) {
            flockline_text::validate(text, settings.max_tweet_length).map_err(Invalid::Text)?;
            (new.lang, new.entities) =
                (flockline_text::language(text).into(), flockline_text::entities(text));
            new.text.clone_from(text);
        }
        if let Some(media) = &self.media {
            new.media = media
                .iter()
                .cloned()
                .chain(uploaded.into_iter().unique_by(|it| it.upload.as_ref().map(|it| it.id)))
                .collect();
            new.uploads = old.uploads.iter().chain(&self.uploads).copied().unique().collect();
        }
        if let Some(custom) = &self.custom {
            new.custom = check::new_custom(custom, settings.max_custom_bytes)?;
        }
        if old.poll.is_some() && (&new.text, &new.media) != (&old.text, &old.media) {
            return Err(Invalid::NotEditable("a poll's question, nor give it media"));
        }
        check_is_not_empty(&new.text, !new.media.is_empty(), &new.category).map(|()| new)
    }
}
