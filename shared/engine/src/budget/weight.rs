//! The most bytes that an answer can take, whichever of its fields are asked for.
//!
//! It goes to Lambda as JSON inside a JSON string, so what must be escaped is escaped twice.

use flockline_model::moderation::Evidence;
use flockline_model::{Facts, Media, Tweet};

use crate::communities::ShownCommunity;
use crate::communities::members::ShownMember;
use crate::lists::ShownList;
use crate::moderation::cases::ShownCase;
use crate::notifications::groups::Group;
use crate::notifications::inbox::{Inbox, ShownNotification};
use crate::read::{Found, ShownAccount, ShownTweet};
use crate::search::Discovery;
use crate::threads::{Thread, ThreadReply};
use crate::timelines::home::HomePage;
use crate::timelines::ranked::RankedTweet;

/// The names, ids and numbers of a tweet or an account.
const RECORD: usize = 1600;
/// Those of an entity, a media item, a notification, or something that is unavailable.
const PART: usize = 400;
const ID: usize = 24;

pub(crate) trait Weigh {
    fn bytes(&self) -> usize;
}

impl Weigh for str {
    fn bytes(&self) -> usize {
        let escaped = |byte: u8| match byte {
            b'"' | b'\\' => r#"\\\""#.len(),
            ..b' ' => r"\\u0000".len(),
            _ => 1,
        };
        str::bytes(self).map(escaped).sum()
    }
}

fn texts<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| Weigh::bytes(text.as_str())).sum()
}

fn media(tweet: &Tweet) -> usize {
    // An upload has a preview's URL too, or a film's own once more.
    let urls = |item: &Media| (1 + usize::from(item.upload.is_some())) * (texts([&item.url]) + ID);
    tweet.media.iter().map(|item| PART + urls(item) + texts(&item.alt_text)).sum()
}

impl Weigh for ShownTweet {
    fn bytes(&self) -> usize {
        let (own, content) = (&self.tweet, self.content());
        // A link is given twice more among the entities.
        let text = 3 * texts([&content.text]) + PART * content.entities.len();
        RECORD + text + texts(own.custom.iter().chain(&own.external_id)) + 8 * content.withheld.len()
    }
}

impl Weigh for ShownAccount {
    fn bytes(&self) -> usize {
        let (account, profile) = (&self.account, &self.account.profile);
        let own = [&profile.name, &profile.description, &profile.profile_image_url, &profile.custom];
        RECORD + texts(own) + texts([&account.subject]) + 8 * account.withheld.len()
    }
}

impl Weigh for ShownMember {
    fn bytes(&self) -> usize {
        self.account.bytes()
    }
}

impl Weigh for ShownList {
    fn bytes(&self) -> usize {
        PART + texts([&self.list.name, &self.list.description])
    }
}

impl Weigh for ShownCommunity {
    fn bytes(&self) -> usize {
        let it = &self.community;
        PART + texts([&it.name, &it.description].into_iter().chain(&it.custom).chain(&it.external_id))
    }
}

impl Weigh for Discovery {
    fn bytes(&self) -> usize {
        self.tweet.bytes() + PART
    }
}

impl Weigh for RankedTweet {
    fn bytes(&self) -> usize {
        let inputs = self.explanation.iter().flat_map(|it| &it.inputs);
        self.tweet.bytes() + PART + inputs.map(|(name, _)| name.len() + 2 * ID).sum::<usize>()
    }
}

impl Weigh for ShownNotification {
    fn bytes(&self) -> usize {
        PART + texts(&self.custom)
    }
}

impl Weigh for Group {
    fn bytes(&self) -> usize {
        self.newest.bytes() + PART
    }
}

impl Weigh for ShownCase {
    fn bytes(&self) -> usize {
        let copy = |Evidence { account, tweet }: &Evidence| {
            let tweet = tweet.as_ref().map(|it| ShownTweet::new(it, &Facts::default()).bytes() + media(it));
            ShownAccount::from(account.clone()).bytes() + tweet.unwrap_or(0)
        };
        let reports = self
            .reports
            .iter()
            .map(|(it, evidence)| PART + texts(&it.comment) + evidence.as_ref().map_or(0, copy));
        PART + texts(&self.case.note) + reports.sum::<usize>()
    }
}

impl Weigh for ThreadReply {
    fn bytes(&self) -> usize {
        self.tweet.bytes()
    }
}

impl Weigh for Thread {
    fn bytes(&self) -> usize {
        self.replies.bytes() + ID * self.ancestors.as_ref().map_or(0, |it| it.ids.len())
    }
}

impl<T: Weigh> Weigh for [T] {
    fn bytes(&self) -> usize {
        self.iter().map(T::bytes).sum()
    }
}

impl<T: Weigh> Weigh for Found<T> {
    fn bytes(&self) -> usize {
        let Self { items, related, unavailable, next_token } = self;
        // Related tweets are given under two names.
        let related = 2 * related.tweets.bytes()
            + related.accounts.bytes()
            + related.with_media.iter().map(media).sum::<usize>()
            + related.polls.iter().map(|it| PART + texts(&it.poll.options)).sum::<usize>();
        items.bytes() + related + PART * unavailable.len() + texts(next_token)
    }
}

impl Weigh for HomePage {
    fn bytes(&self) -> usize {
        self.tweets.bytes() + texts(&self.sync_token)
    }
}

impl<T: Weigh> Weigh for Inbox<T> {
    fn bytes(&self) -> usize {
        self.page.bytes()
    }
}
