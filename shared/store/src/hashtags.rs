//! Following a hashtag is a [subscription](crate::subscriptions) of home.

use flockline_model::timeline::TimelineId::Home;
use flockline_model::{Source, Stamp, TagId, UserId};
use flockline_text::Hashtag;

use crate::dynamo::{Transaction, Write, to_item};
use crate::subscriptions::{Refused, Row, Subscription};
use crate::{Result, Store, outbox, sources};

#[derive(Debug, PartialEq, Eq)]
pub struct TooMany;

/// Following again changes nothing.
pub async fn follow(
    store: &Store,
    account: UserId,
    tag: &Hashtag,
    since: Stamp,
) -> Result<Result<(), TooMany>> {
    let subscription = Subscription { subscriber: Home(account), source: Source::Tag(tag.id) };
    sources::opening(subscription.source).apply(store).await?;
    let row = to_item(&Row { since: Some(since), tag: Some(tag.name.clone()), membership: None })?;
    let transaction = Transaction::new().unless(Refused::Changed, Write::insert(subscription.key(), row));
    Ok(
        match outbox::commit(store, subscription.begin(store, transaction).await?, &[subscription.job()])
            .await?
        {
            Ok(()) | Err(Refused::Changed) => Ok(()),
            Err(Refused::Full) => Err(TooMany),
        },
    )
}

pub async fn unfollow(store: &Store, account: UserId, tag: TagId) -> Result<()> {
    let subscription = Subscription { subscriber: Home(account), source: Source::Tag(tag) };
    let delete = Write::delete(subscription.key()).when("attribute_exists(pk)");
    let transaction = subscription.end(Transaction::new().unless(Refused::Changed, delete));
    outbox::commit(store, transaction, &[subscription.job()]).await.map(drop)
}
