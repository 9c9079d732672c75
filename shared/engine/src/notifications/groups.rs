//! Likes and retweets of one tweet, and follows, are each told as one: "A, B and 128 others".
//!
//! An inbox has one entry for each account that did a thing, so groups are made when it is read, and cost nothing to
//! keep. They are made within a **stretch** of entries, which the first page fixes.

use std::cmp::Reverse;

use flockline_model::visibility::{Surface, rules_out_account};
use flockline_model::{Notification, Stamp, UserId, token};
use flockline_store::notifications::inbox as stored;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::inbox::{self, Inbox, Kinds, MOST_SCANNED, ShownNotification};
use crate::read::{Found, PageRequest, Reader};
use crate::use_case::ReadInbox;
use crate::{Actor, Result};

const NAMED: usize = 8;
/// How many more of a group are tried each time, while too few of them may be seen.
const WAVES: [usize; 3] = [NAMED, 2 * NAMED, 10 * NAMED];
/// For a page. It matters only to a reader who has muted or blocked very many.
const MOST_EDGES: usize = 1000;

pub struct Group {
    pub newest: ShownNotification,
    pub count: usize,
    /// The newest few.
    pub actors: Vec<UserId>,
}

#[derive(Serialize, Deserialize)]
struct Cursor {
    /// The top of the stretch.
    top: Stamp,
    /// The newest entry of the page's first group.
    at_most: Stamp,
}

/// One group's entries, newest first.
struct Members {
    visible: Vec<Notification>,
    untried: Vec<Notification>,
}

/// By their newest entries, newest first.
pub async fn read(actor: &Actor<ReadInbox>, kinds: &Kinds, page: PageRequest) -> Result<Inbox<Group>> {
    actor.fit(page, async |page| read_page(actor.account()?, kinds, page, &mut actor.reader()).await).await
}

async fn read_page(
    account: UserId,
    kinds: &Kinds,
    page: PageRequest,
    reader: &mut Reader,
) -> Result<Inbox<Group>> {
    reader.heed_muted_words().await?;
    let scope = format!("notification groups of {account}");
    let Cursor { top, at_most } =
        page.cursor(&scope)?.unwrap_or(Cursor { top: Stamp::MAX, at_most: Stamp::MAX });
    let stretch = stored::list(&reader.store, account, top, MOST_SCANNED).await?;
    let (top, below) =
        (stretch.first().map_or(top, |it| it.id), stretch.get(MOST_SCANNED - 1).map(|it| it.id.previous()));
    let mut groups = grouped(stretch.into_iter().filter(|it| kinds.include(it)));
    groups.retain(|entries| entries[0].id <= at_most);
    let next = groups.get(page.limit).map(|entries| Cursor { top, at_most: entries[0].id });
    let next = next.or(below.map(|top| Cursor { top, at_most: top }));
    groups.truncate(page.limit);

    let groups = judge(groups, reader).await?;
    let newest = groups.iter().map(|members| members.visible[0]).collect_vec();
    let (newest, unread_count) = inbox::show(reader, account, &newest).await?;
    let named = groups.iter().flat_map(|members| members.visible.iter().take(NAMED)).copied().collect_vec();
    let related = reader.related_to(&named, page.expansions).await?;
    let found =
        Found { related, ..Found::of(newest) }.zip(groups, |newest, Members { visible, untried }| Group {
            newest,
            count: visible.len() + untried.len(),
            actors: visible.iter().filter_map(Notification::named_actor).take(NAMED).collect(),
        });
    Ok(Inbox { page: found.paged(next.map(|it| token::encode(&scope, &it)).transpose()?), unread_count })
}

/// None is empty.
fn grouped(newest_first: impl Iterator<Item = Notification>) -> Vec<Vec<Notification>> {
    let groups =
        newest_first.into_group_map_by(|it| (it.kind, it.tweet, (!it.kind.is_grouped()).then_some(it.id)));
    groups.into_values().sorted_by_key(|entries| Reverse(entries[0].id)).collect()
}

/// The groups that have a visible entry. Mutes and blocks are applied to all of a group, and the rest to its newest.
async fn judge(groups: Vec<Vec<Notification>>, reader: &mut Reader) -> Result<Vec<Members>> {
    let tweets = groups.iter().filter_map(|entries| entries[0].tweet).collect_vec();
    let first =
        groups.iter().flat_map(|entries| entries.iter().take(NAMED)).filter_map(Notification::named_actor);
    reader.hydrate_listed(&tweets, &first.collect_vec()).await?;
    let actors = groups.iter().flatten().filter_map(Notification::named_actor).unique();
    let in_doubt = actors.filter(|id| !reader.facts.is_surely_clear_of(*id)).take(MOST_EDGES).collect_vec();
    reader.hydrate_edges(&in_doubt).await?;

    let may_show = |it: &Notification| {
        it.tweet.is_none_or(|tweet| reader.judge(Surface::Unsolicited, tweet).is_ok())
            && !it
                .named_actor()
                .is_some_and(|id| rules_out_account(Surface::Unsolicited, &reader.viewer, id, &reader.facts))
    };
    let members = |entries: Vec<_>| Members {
        visible: Vec::new(),
        untried: entries.into_iter().filter(may_show).collect(),
    };
    let mut groups = groups.into_iter().map(members).collect_vec();
    for wave in WAVES {
        let mut open = groups.iter_mut().filter(|members| members.visible.len() < NAMED).collect_vec();
        let tried = open
            .iter_mut()
            .map(|it| it.untried.drain(..wave.min(it.untried.len())).collect_vec())
            .collect_vec();
        let visible = inbox::visible(reader, tried.concat()).await?;
        for (members, tried) in open.into_iter().zip(tried) {
            members.visible.extend(tried.into_iter().filter(|it| visible.contains(it)));
        }
    }
    groups.retain(|members| !members.visible.is_empty());
    Ok(groups)
}
