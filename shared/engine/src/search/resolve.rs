use flockline_model::visibility::{Surface, judge_activity};
use flockline_model::{Fact, ListId, UserId};
use flockline_store::{Result, accounts, user_lists};
use flockline_text::Query;
use itertools::Itertools;

use crate::read::Reader;

/// A longer list's members are not read one by one. Their tweets are judged all the same.
const MOST_MEMBERS_SCREENED: usize = 100;

/// Looks up the accounts and lists that a query names. An author who shuts the viewer out is taken for no one, so that
/// not even the pace of the search depends on what they have written.
pub async fn resolve(mut query: Query, reader: &mut Reader) -> Result<Query> {
    let ids = accounts::ids_by_username(&reader.store, &query.usernames()).await?;
    let id_of = |name: &String| ids.get(name).copied().or_else(|| name.parse().ok());
    let authors = query.authors().into_iter().filter_map(|name| Some((id_of(name)?, name))).collect_vec();
    let closed = closed_among(authors.iter().map(|(id, _)| *id).collect(), reader).await?;
    authors.into_iter().filter(|(id, _)| closed.contains(id)).for_each(|(_, name)| name.clear());
    for (list, members) in query.lists() {
        *members = members_of(list, reader).await?;
    }
    Ok(query.resolve(&ids))
}

/// In order of id. A list that the viewer may not see has none.
async fn members_of(list: ListId, reader: &mut Reader) -> Result<Vec<UserId>> {
    reader.hydrate_lists(&[list]).await?;
    if reader.judge_list(list).is_err() {
        return Ok(Vec::new());
    }
    let members = user_lists::members::of(&reader.store, list, None, usize::MAX).await?;
    let screened = if members.len() <= MOST_MEMBERS_SCREENED { members.clone() } else { Vec::new() };
    let closed = closed_among(screened, reader).await?;
    Ok(members.into_iter().filter(|member| !closed.contains(member)).sorted().collect())
}

/// The protected ones whose tweets the viewer may not see.
async fn closed_among(mut authors: Vec<UserId>, reader: &mut Reader) -> Result<Vec<UserId>> {
    reader.load(authors.iter().copied().map(Fact::Account).collect()).await?;
    authors.retain(|id| reader.facts.is_protected(*id));
    reader.hydrate_listed(&[], &authors).await?;
    authors.retain(|id| judge_activity(Surface::Requested, &reader.viewer, *id, &reader.facts).is_err());
    Ok(authors)
}
