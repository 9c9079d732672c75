//! What a socket is told of one tweet or notification.

use flockline_api::{Answer, NotificationJson, Shape, TweetJson};
use flockline_engine::read::Reader;
use flockline_model::socket::{Channel, Subscription};
use flockline_model::timeline::TimelineId;
use flockline_model::visibility::{Surface, judge_activity};
use flockline_model::{Fact, Notification, TweetId, UserId};
use flockline_store::Result;
use flockline_store::notifications::inbox;

use crate::frame::{Deletion, Event};

fn shape_for(subscription: &Subscription) -> &'static Shape {
    if subscription.viewer { Shape::full_with_viewer() } else { Shape::full() }
}

async fn show(subscription: &Subscription, tweet: TweetId, reader: &mut Reader) -> Result<Answer<TweetJson>> {
    let shape = shape_for(subscription);
    let found = match subscription.channel {
        Channel::Firehose => reader.show_publicly(&[tweet], shape.expansions).await?,
        _ => reader.show_tweets(&[tweet], shape.expansions).await?,
    };
    Ok(shape.lookup(found, "id").single())
}

/// `tweet` has been found visible.
pub async fn tweet<'c>(
    subscription: &'c Subscription,
    tweet: TweetId,
    sync_token: Option<String>,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    let Answer { data, includes, .. } = show(subscription, tweet, reader).await?;
    Ok(data.map(|data| Event::Tweet { id: &subscription.id, data: Box::new(data), includes, sync_token }))
}

/// So has this one.
pub async fn edit<'c>(
    subscription: &'c Subscription,
    tweet: TweetId,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    let Answer { data, includes, .. } = show(subscription, tweet, reader).await?;
    Ok(data.map(|data| Event::Edit { id: &subscription.id, data: Box::new(data), includes }))
}

pub async fn notification<'c>(
    subscription: &'c Subscription,
    notification: Notification,
    holder: UserId,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    reader.load(notification.named_actor().into_iter().flat_map(Fact::about).collect()).await?;
    reader.hydrate_listed(notification.tweet.as_slice(), &[]).await?;
    if !notification.is_visible(&reader.viewer, &reader.facts) {
        return Ok(None);
    }
    let shape = shape_for(subscription);
    let includes = shape.includes(&reader.related_to(&[notification], shape.expansions).await?);
    let custom = inbox::customs(&reader.store, holder, &[notification]).await?.remove(&notification.id);
    let data = NotificationJson::new(&notification, true).with_custom(custom.as_deref());
    Ok(Some(Event::Notification { id: &subscription.id, data, includes }))
}

/// A tombstone has no text to match, so a deletion may reach a subscription that never showed the tweet.
pub async fn deletion<'c>(
    id: &'c str,
    surface: Surface,
    tweet: TweetId,
    sync_token: Option<String>,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    let Some((author, community)) = reader.facts.tweet(tweet).map(|it| (it.author, it.community)) else {
        return Ok(None);
    };
    reader.load(Fact::about(author).into()).await?;
    let is_elsewhere = match surface {
        Surface::Community(id) => community != Some(id),
        Surface::List(list) => {
            reader.load(vec![Fact::Listed(list, author)]).await?;
            let is_listed = reader.facts.listed.get(&(list, author)).is_some_and(Option::is_some);
            !is_listed || reader.unavailable_timeline(TimelineId::List(list)).await?.is_some()
        }
        _ => false,
    };
    let is_hidden = is_elsewhere
        || judge_activity(surface, &reader.viewer, author, &reader.facts).is_err()
        || reader.is_shut_out_on(surface, tweet).await?;
    Ok((!is_hidden).then_some(Event::Delete { id, data: Deletion { id: tweet }, sync_token }))
}
