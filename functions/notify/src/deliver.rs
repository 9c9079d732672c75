//! Enters notifications in inboxes, and queues what follows from that.

use flockline_engine::read::Reader;
use flockline_model::socket::Topic;
use flockline_model::visibility::Viewer;
use flockline_model::{Fact, Facts, Job, Notification, NotificationKind, Stamp, Standing, TweetId, UserId};
use flockline_store::mutes::conversations;
use flockline_store::notifications::{address_book, inbox};
use flockline_store::sockets::listeners;
use flockline_store::{Result, Store, each, queues};

const RECIPIENTS_AT_ONCE: usize = 16;

/// What all recipients have in common is read by one who is no one in particular.
pub fn anyone(store: &Store) -> Reader {
    Reader::strong(store, &Viewer::default())
}

pub async fn deliver(
    mut anyone: Reader,
    actor: UserId,
    tweet: Option<TweetId>,
    recipients: &[(UserId, NotificationKind)],
) -> Result<()> {
    let recipients: Vec<_> = recipients.iter().copied().filter(|(account, _)| *account != actor).collect();
    if recipients.is_empty() {
        return Ok(());
    }
    let store = &anyone.store.clone();
    let accounts = recipients.iter().map(|(account, _)| *account).chain([actor]).map(Fact::Account).collect();
    anyone.hydrate(tweet.as_slice(), accounts).await?;
    let Facts { tweets, accounts, communities, .. } = anyone.facts;
    let common = &Facts { tweets, accounts, communities, ..Facts::default() };

    let is_besieged = |account: UserId| {
        let own_tweet = tweet.and_then(|id| common.tweet(id)).filter(|tweet| tweet.author == account);
        own_tweet.is_some_and(|it| it.crowded) || common.account(account).is_some_and(|it| it.crowded)
    };
    let deliveries = recipients.into_iter().map(|(account, kind)| async move {
        // Even the edge is not read for what would be dropped, since it lies under the recipient's key.
        if !matches!(kind, NotificationKind::Tweet | NotificationKind::PollEnded)
            && is_besieged(account)
            && !inbox::take_room_for_crowd(store, account)
        {
            return Ok(());
        }
        // No country: what is withheld in some is judged when the inbox is read.
        let mut reader = Reader::strong(store, &Viewer { id: Some(account), country: None });
        reader.facts.clone_from(common);
        let notification = Notification { id: Stamp::MIN, kind, actor, tweet };
        if may_notify(&mut reader, account, &notification).await? {
            enter(store, account, notification).await?;
        }
        Ok(())
    });
    each(RECIPIENTS_AT_ONCE, deliveries).await
}

/// `reader` reads for `account`.
pub async fn may_notify(reader: &mut Reader, account: UserId, notification: &Notification) -> Result<bool> {
    let foreseen = notification
        .named_actor()
        .into_iter()
        .flat_map(Fact::about)
        .chain([Fact::Account(account)])
        .collect();
    reader.hydrate(notification.tweet.as_slice(), foreseen).await?;
    let Some(recipient) = reader.facts.account(account).filter(|it| it.standing == Standing::Active) else {
        return Ok(false);
    };
    if recipient.has_muted
        && let Some(tweet) = notification.tweet.and_then(|id| reader.facts.tweet(id))
    {
        let is_of_the_thread = notification.kind != NotificationKind::App;
        if is_of_the_thread && conversations::has(&reader.store, account, tweet.conversation()).await? {
            return Ok(false);
        }
        reader.heed_muted_words().await?;
    }
    Ok(notification.is_visible(&reader.viewer, &reader.facts))
}

async fn enter(store: &Store, account: UserId, notification: Notification) -> Result<()> {
    let address_book = address_book::get(store, account).await?;
    let addresses = address_book.addresses_for(notification.kind, &store.settings.channels);
    let due = addresses.iter().map(|address| address.destination()).collect();
    // Stamped at the last moment, so that it lands above the read mark however late its job is.
    let notification = Notification { id: Stamp::mint(store.now()), ..notification };
    let receipt = inbox::add(store, account, &notification, due).await?;
    let notification = Notification { id: receipt.id, ..notification };

    let mut jobs: Vec<_> =
        receipt.due.into_iter().map(|to| Job::Send { account, notification, to }).collect();
    if receipt.is_new {
        let listeners = listeners::of(store, &Topic::Inbox(account)).await?;
        jobs.extend((!listeners.is_empty()).then_some(Job::Notified { notification, listeners }));
    }
    queues::send(store, &jobs).await
}
