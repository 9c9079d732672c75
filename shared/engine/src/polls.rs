//! A vote is secret: no use case shows one account another's, and none makes an event or a notification.

use flockline_model::{Poll, TweetId};
use flockline_store::votes;

use crate::budget::later;
use crate::tweets::target;
use crate::use_case::Vote;
use crate::{Actor, Invalid, Refusal, Result, check};

const LONGEST_OPTION: usize = 25;

/// Voting again for the same option changes nothing, even after the end.
pub async fn vote(actor: &Actor<Vote>, id: TweetId, position: u8) -> Result<()> {
    let (store, account) = (&actor.store, actor.account()?);
    let tweet = target::visible(&mut actor.strong_reader(), id, "vote in").await?;
    let poll = tweet.poll.as_ref().ok_or(Refusal::NoPoll(id))?;
    if !(1..=poll.options.len()).contains(&position.into()) {
        return Err(Invalid::Position(poll.options.len()).into());
    }
    if store.now() >= poll.ends(tweet.id) {
        let is_repeat = votes::position_of(store, account, tweet.id).await? == Some(position);
        return is_repeat.then_some(()).ok_or(Refusal::PollEnded);
    }
    let cast = votes::cast(store, account, &tweet, position).await?;
    actor.pay_for(|| later::like(&tweet)).await;
    (cast == position).then_some(()).ok_or(Refusal::VotedAlready(cast))
}

/// X's limits.
pub(crate) fn checked(
    Poll { options, minutes }: Poll,
    question: &str,
    has_media: bool,
) -> Result<Poll, Invalid> {
    let needs = [
        (!flockline_text::is_blank(question), "a question in `text`"),
        (!has_media, "a tweet without `media`"),
        ((2..=Poll::MOST_OPTIONS.into()).contains(&options.len()), "2 to 4 `options`"),
        ((5..=7 * 24 * 60).contains(&minutes), "`duration_minutes` from 5 to 10080"),
    ];
    if let Some((_, need)) = needs.into_iter().find(|(is_met, _)| !is_met) {
        return Err(Invalid::Poll(need));
    }
    let options = options.iter().map(|label| check::title("A poll's option", label, LONGEST_OPTION));
    Ok(Poll { options: options.collect::<Result<_, _>>()?, minutes })
}
