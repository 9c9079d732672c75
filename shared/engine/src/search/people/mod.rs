//! People by name: those whom the actor follows first, and then by followers.
//!
//! Cards give a rough order without a read for each account. A few more than the page needs are then read, and put
//! in their true order.

mod cards;

use std::cmp::Reverse;

use flockline_model::visibility::{Surface, judge_account};
use flockline_model::{Fact, UserId, token};
use flockline_store::people::Card;
use flockline_text::NameQuery;
use serde::{Deserialize, Serialize};

use self::cards::{Cards, Place};
use crate::read::{Expansions, Found, PageRequest, Reader, ShownAccount};
use crate::use_case::SearchAccounts;
use crate::{Actor, Result};

/// How many more are read than are shown.
const SPARE: usize = 6;

#[derive(Default, Serialize, Deserialize)]
struct Cursor {
    place: Place,
    /// Read for the last page, and not shown.
    #[serde(deserialize_with = "token::at_most::<SPARE, _, _>")]
    spare: Vec<UserId>,
}

pub async fn people(
    actor: &Actor<SearchAccounts>,
    query: &NameQuery,
    page: PageRequest,
) -> Result<Found<ShownAccount>> {
    actor.fit(page, async |page| read_page(query, page, &mut actor.reader()).await).await
}

async fn read_page(query: &NameQuery, page: PageRequest, reader: &mut Reader) -> Result<Found<ShownAccount>> {
    let scope = format!("people {query}");
    let Cursor { place, spare: mut unread } = page.cursor(&scope)?.unwrap_or_default();
    reader.prepare_to_show(&[], Expansions { account_counts: true, ..page.expansions });
    let (mut cards, mut found) = (Cards::open(query, place, page.limit, reader).await?, Vec::new());
    loop {
        unread.extend(
            cards
                .take((page.limit + SPARE).saturating_sub(found.len() + unread.len()), &reader.store)
                .await?,
        );
        cards.lend_edges(&unread, &mut reader.facts);
        reader.load(unread.iter().copied().map(Fact::Account).collect()).await?;
        found.extend(unread.drain(..).filter(|id| is_match(query, *id, reader)));
        if found.len() >= page.limit || !cards.can_go_on(&reader.store) {
            break;
        }
    }
    found.sort_by_key(|id| {
        (!cards.is_followed(*id), Reverse(reader.facts.account(*id).map(|it| it.counts.followers)), *id)
    });
    let cursor = Cursor { spare: found.split_off(page.limit.min(found.len())), place: cards.into_place() };
    let has_more = !cursor.spare.is_empty() || !cursor.place.is_the_end();
    let next_token = has_more.then(|| token::encode(&scope, &cursor)).transpose()?;
    Ok(reader.list_accounts(&found, page.expansions).await?.paged(next_token))
}

/// A card may be from before a rename.
fn is_match(query: &NameQuery, id: UserId, reader: &Reader) -> bool {
    judge_account(Surface::Requested, &reader.viewer, id, &reader.facts).is_ok()
        && reader.facts.account(id).is_some_and(|account| query.matches(&Card::of(account).words()))
}
