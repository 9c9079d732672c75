use flockline_model::upload::Holder;
use flockline_model::{Edge, Fact, Facts, Origin, ReplySettings, Tweet, TweetId};
use flockline_store::claims::{self, ClaimKey};
use flockline_store::{Error, Store, tweets};

use super::draft::{Draft, NewTweet};
use super::{edit, mentions, mint, place, target};
use crate::budget::later;
use crate::read::{Reader, ShownTweet};
use crate::use_case::PostTweet;
use crate::{Actor, Invalid, Refusal, Result, TRIES, uploads};

/// A repeat of an earlier request gives the same id, and writes nothing.
pub async fn post(actor: &Actor<PostTweet>, new: NewTweet) -> Result<ShownTweet> {
    if let Some(id) = new.replaces {
        return edit::as_posted(actor, id, new).await;
    }
    if new.import.is_some() {
        actor.must_be_service("`import`")?;
    }
    let mut draft = new.check(actor.account()?, &actor.store.settings, actor.store.now())?;
    let id = publish(actor, &mut draft).await?;
    Ok(ShownTweet::new(&Tweet { id, ..draft.tweet }, &Facts::default()))
}

async fn publish(actor: &Actor<PostTweet>, draft: &mut Draft) -> Result<TweetId> {
    let (store, reader, fingerprint) = (&actor.store, &mut actor.strong_reader(), draft.fingerprint());
    for _ in 0..TRIES {
        // A repeat is recognised first, since its parent may have gone since.
        if let Some(id) = earlier_tweet(store, draft, &fingerprint).await? {
            return Ok(id);
        }
        link(draft, reader).await?;
        draft.tweet.id = match draft.created_at {
            Some(time) => mint::id_at(time, &draft.tweet),
            None => mint::live_id(store.now(), &draft.tweet),
        };
        attach_uploads(store, &mut draft.tweet).await?;
        if tweets::create(store, &draft.tweet, Some((&draft.claims, &fingerprint)), draft.origin)
            .await?
            .is_ok()
        {
            actor.pay_for(|| later::tweet(&draft.tweet, &reader.facts)).await;
            return Ok(draft.tweet.id);
        }
    }
    Err(Error::contended("posting").into())
}

/// The tweet has its id.
async fn attach_uploads(store: &Store, tweet: &mut Tweet) -> Result<()> {
    tweet.media.retain(|item| item.upload.is_none());
    tweet.media.extend(uploads::media_of(store, tweet.author, &tweet.uploads, &[]).await?);
    uploads::hold(store, tweet.author, &tweet.uploads, Holder::Tweet(tweet.id)).await
}

/// The tweet that this very request made before, if it did.
async fn earlier_tweet(store: &Store, draft: &Draft, fingerprint: &str) -> Result<Option<TweetId>> {
    let Some((key, claim)) = claims::find(store, draft.tweet.author, &draft.claims).await? else {
        return Ok(None);
    };
    let (tweet, is_repeat) = (claim.tweet, claim.fingerprint == fingerprint);
    match key {
        ClaimKey::Idempotency(_) if !is_repeat => Err(Refusal::IdempotencyKeyReused),
        ClaimKey::ExternalId(_) if !is_repeat => {
            Err(Refusal::ClaimedByOtherTweet { field: "external_id", tweet })
        }
        ClaimKey::Import(_) if !is_repeat => Err(Refusal::ClaimedByOtherTweet { field: "import.key", tweet }),
        ClaimKey::ExternalId(_)
            if draft.origin == Origin::Live
                && tweets::get(store, tweet).await?.is_none_or(|it| it.deleted) =>
        {
            Err(Refusal::ClaimedByDeletedTweet(tweet))
        }
        _ => Ok(Some(tweet)),
    }
}

/// Ties the draft to the accounts that it mentions and the tweets that it answers and quotes.
async fn link(draft: &mut Draft, reader: &mut Reader) -> Result<()> {
    mentions::link(&reader.store, &mut draft.tweet, &Tweet::default()).await?;
    if let Some(parent) = draft.parent {
        let parent = target::visible(reader, parent, "reply to").await?;
        (draft.tweet.reply_to, draft.tweet.root) = (Some(parent.reference()), Some(parent.conversation()));
        draft.tweet.reply_settings = parent.reply_settings;
        if draft.tweet.community.is_some_and(|named| Some(named) != parent.community) {
            return Err(Invalid::ReplyInOtherCommunity.into());
        }
        draft.tweet.community = parent.community;
        // Its size also decides what counting this reply will cost.
        reader.load(Vec::from_iter(draft.tweet.distant_root().map(Fact::Tweet))).await?;
        must_be_let_reply(&draft.tweet, reader).await?;
    }
    if let Some(community) = draft.tweet.community {
        place::must_be_member(community, draft.origin == Origin::Imported, reader).await?;
    }
    place::note_private_tags(&mut draft.tweet, reader).await?;
    if let Some(quoted) = draft.quoted {
        draft.tweet.quote_of =
            Some(target::shareable(reader, quoted, draft.tweet.community, "quote").await?.reference());
    }
    Ok(())
}

/// The root is loaded.
async fn must_be_let_reply(reply: &Tweet, reader: &mut Reader) -> Result<()> {
    let Some(root) = reader.facts.tweet(reply.conversation()) else { return Ok(()) };
    let (host, settings) = (root.author, root.reply_settings);
    if settings.is_open() || root.mentioned().chain([host]).any(|account| account == reply.author) {
        return Ok(());
    }
    if settings == ReplySettings::Following {
        reader.load(vec![Fact::EdgeBack(host)]).await?;
    }
    reader.facts.edges_back.get(&host).is_some_and(Edge::follows).then_some(()).ok_or(Refusal::RepliesLimited)
}
