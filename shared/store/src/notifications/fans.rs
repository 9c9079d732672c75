//! Followers who have asked to hear of an author's every tweet.
//!
//! A request names the follow that it was made under. Unfollowing and blocking therefore end it without knowing
//! of it, and its rows are removed when the author next posts.

use std::pin::pin;

use flockline_model::{Fan, UserId};
use futures::TryStreamExt;

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Transaction, Write, from_item, string, text, to_item};
use crate::{Result, Store, each, facts};

const ROWS_PER_PAGE: usize = 5000;
const REMOVALS_AT_ONCE: usize = 8;

fn fans_of(author: UserId) -> String {
    format!("fans#{author}")
}

fn requests_of(fan: UserId) -> String {
    format!("idols#{fan}")
}

fn fan_key(author: UserId, fan: UserId) -> Key {
    Table::Inbox.key(fans_of(author), fan)
}

fn request_key(author: UserId, fan: UserId) -> Key {
    Table::Inbox.key(requests_of(fan), author)
}

pub async fn add(store: &Store, author: UserId, fan: Fan) -> Result<()> {
    let transaction = Transaction::<()>::new()
        .with(Write::put(fan_key(author, fan.account), to_item(&fan)?))
        .with(Write::put(request_key(author, fan.account), Item::new()));
    transaction.commit(store).await.map(drop)
}

pub async fn remove(store: &Store, author: UserId, fan: UserId) -> Result<()> {
    let removals = [fan_key(author, fan), request_key(author, fan)].map(Write::delete);
    Transaction::<()>::new().with_all(removals).commit(store).await.map(drop)
}

/// The authors whose every tweet `fan` has asked to hear of, and the requests themselves.
pub(crate) async fn requests_by(store: &Store, fan: UserId) -> Result<Vec<(UserId, Fan)>> {
    let rows = Query::partition(Table::Inbox, requests_of(fan), Strong).all(store).await?;
    let authors: Vec<UserId> = rows.iter().map(|row| Ok(text(row, "sk")?.parse()?)).collect::<Result<_>>()?;
    let mut requests =
        store.get_all(authors.iter().map(|author| fan_key(*author, fan)).collect(), Strong).await?;
    let found =
        authors.into_iter().filter_map(|author| Some((author, requests.remove(&fan_key(author, fan))?)));
    found.map(|(author, request)| Ok((author, from_item(request)?))).collect()
}

/// Hands an author's fans to `visit`, a page at a time. Some may have unfollowed: see [`still_following`].
pub async fn for_each_page<Visit>(
    store: &Store,
    author: UserId,
    visit: impl Fn(Vec<Fan>) -> Visit,
) -> Result<()>
where
    Visit: Future<Output = Result<()>>,
{
    let mut pages = pin!(Query::partition(Table::Inbox, fans_of(author), Strong).pages(store, ROWS_PER_PAGE));
    while let Some(rows) = pages.try_next().await? {
        visit(rows.into_iter().map(from_item).collect::<Result<_>>()?).await?;
    }
    Ok(())
}

/// Those of `fans` whose follow still stands. The others' requests are removed.
pub async fn still_following(store: &Store, author: UserId, fans: &[Fan]) -> Result<Vec<UserId>> {
    let edges = facts::edges(store, fans.iter().map(|fan| (fan.account, author)).collect()).await?;
    let stands =
        |fan: &Fan| edges.get(&(fan.account, author)).and_then(|it| it.following) == Some(fan.follow);
    let (current, lapsed): (Vec<_>, Vec<_>) = fans.iter().copied().partition(stands);
    each(REMOVALS_AT_ONCE, lapsed.into_iter().map(|fan| remove_lapsed(store, author, fan))).await?;
    Ok(current.into_iter().map(|fan| fan.account).collect())
}

/// Spares a request that has been made again under a new follow.
async fn remove_lapsed(store: &Store, author: UserId, fan: Fan) -> Result<()> {
    let lapsed = Write::delete(fan_key(author, fan.account)).when("#follow = :follow");
    let transaction = Transaction::new()
        .unless((), lapsed.bind(":follow", string(fan.follow)))
        .with(Write::delete(request_key(author, fan.account)));
    transaction.commit(store).await.map(drop)
}

pub(super) async fn erase(store: &Store, account: UserId) -> Result<()> {
    super::clear(store, requests_of(account), |row| Ok(Some(fan_key(row.sk.parse()?, account)))).await?;
    super::clear(store, fans_of(account), |row| Ok(Some(request_key(account, row.sk.parse()?)))).await
}
