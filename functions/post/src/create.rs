use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use flockline_api::{Answer, Body, Caller, Problem, Reader, Result, Shape, TweetJson, check};
use flockline_model::{Entity, EntityKind, Facts, Origin, Tweet, TweetId};
use flockline_store::claims::{self, ClaimKey};
use flockline_store::{Error, Store, accounts, tweets};

use crate::draft::{Draft, NewTweet};
use crate::{TRIES, mint, target};

/// Post a tweet
#[utoipa::path(
    post, path = "/2/tweets", tag = "tweets", request_body = NewTweet,
    params(("Idempotency-Key" = Option<String>, Header, description = "The same key within 24 hours gives the same tweet.")),
    responses((status = CREATED, body = Answer<TweetJson>))
)]
pub async fn create_tweet(
    State(store): State<Store>,
    caller: Caller,
    headers: HeaderMap,
    Body(body): Body<NewTweet>,
) -> Result<(StatusCode, Answer<TweetJson>)> {
    if body.import.is_some() {
        caller.must_be_service("`import`")?;
    }
    let mut draft = body.check(caller.account()?, &store.settings, store.now())?;
    if let Some(key) = headers.get("idempotency-key") {
        let key = check::key("Idempotency-Key", &String::from_utf8_lossy(key.as_bytes()))?;
        draft.claims.insert(0, ClaimKey::Idempotency(key));
    }
    draft.tweet.id = publish(&mut draft, &mut Reader::strong(&store, &caller.viewer)).await?;
    Ok((StatusCode::CREATED, Answer::of(TweetJson::new(&draft.tweet, &Facts::default(), &Shape::default()))))
}

async fn publish(draft: &mut Draft, reader: &mut Reader) -> Result<TweetId> {
    let (store, fingerprint) = (reader.store.clone(), draft.fingerprint());
    let origin = if draft.imported { Origin::Imported } else { Origin::Live };
    for _ in 0..TRIES {
        // A repeat is recognised first, since its parent may have gone since.
        if let Some(id) = earlier_tweet(&store, draft, &fingerprint).await? {
            return Ok(id);
        }
        link(draft, reader).await?;
        draft.tweet.id = match draft.created_at {
            Some(time) => mint::id_at(time, &draft.tweet),
            None => mint::live_id(store.now(), &draft.tweet),
        };
        if tweets::create(&store, &draft.tweet, Some((&draft.claims, &fingerprint)), origin).await?.is_ok() {
            return Ok(draft.tweet.id);
        }
    }
    Err(Error::contended("posting").into())
}

/// The tweet that this very request made before, if it did.
async fn earlier_tweet(store: &Store, draft: &Draft, fingerprint: &str) -> Result<Option<TweetId>> {
    let Some((key, claim)) = claims::find(store, draft.tweet.author, &draft.claims).await? else {
        return Ok(None);
    };
    let (id, is_repeat) = (claim.tweet, claim.fingerprint == fingerprint);
    match key {
        ClaimKey::Idempotency(_) if !is_repeat => Err(Problem::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            "This Idempotency-Key was used for a different body.",
        )),
        ClaimKey::ExternalId(_) if !is_repeat => {
            Err(Problem::conflict(format!("This `external_id` belongs to tweet {id}, which differs.")))
        }
        ClaimKey::Import(_) if !is_repeat => {
            Err(Problem::conflict(format!("This `import.key` belongs to tweet {id}, which differs.")))
        }
        ClaimKey::ExternalId(_)
            if !draft.imported && tweets::get(store, id).await?.is_none_or(|tweet| tweet.deleted) =>
        {
            Err(Problem::conflict(format!("This `external_id` belongs to tweet {id}, which was deleted.")))
        }
        _ => Ok(Some(id)),
    }
}

/// Ties the draft to the accounts that it mentions and the tweets that it answers and quotes.
async fn link(draft: &mut Draft, reader: &mut Reader) -> Result<()> {
    let Tweet { text, entities, .. } = &mut draft.tweet;
    let mut mentions: Vec<&mut Entity> =
        entities.iter_mut().filter(|entity| entity.kind == EntityKind::Mention).collect();
    let names: Vec<_> = mentions.iter().map(|mention| mention.value(text).to_ascii_lowercase()).collect();
    let ids = accounts::ids_by_username(&reader.store, &names).await?;
    mentions.iter_mut().zip(&names).for_each(|(mention, name)| mention.user = ids.get(name).copied());

    if let Some(parent) = draft.parent {
        let parent = target::visible(reader, parent, "reply to").await?;
        (draft.tweet.reply_to, draft.tweet.root) = (Some(parent.reference()), Some(parent.conversation()));
    }
    if let Some(quoted) = draft.quoted {
        draft.tweet.quote_of = Some(target::visible(reader, quoted, "quote").await?.reference());
    }
    Ok(())
}
