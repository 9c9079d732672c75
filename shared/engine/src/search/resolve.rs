use flockline_model::Fact;
use flockline_model::visibility::is_shut_out;
use flockline_store::{Result, accounts};
use flockline_text::Query;
use itertools::Itertools;

use crate::read::Reader;

/// Looks up the accounts that a query names. An author who shuts the viewer out is taken for no one, so that not even
/// the pace of the search depends on what they have written.
pub async fn resolve(mut query: Query, reader: &mut Reader) -> Result<Query> {
    let ids = accounts::ids_by_username(&reader.store, &query.usernames()).await?;
    let id_of = |name: &String| ids.get(name).copied().or_else(|| name.parse().ok());
    let authors = query.authors().into_iter().filter_map(|name| Some((id_of(name)?, name))).collect_vec();
    reader.load(authors.iter().map(|(id, _)| Fact::Account(*id)).collect()).await?;
    let protected =
        authors.iter().map(|(id, _)| *id).filter(|id| reader.facts.is_protected(*id)).collect_vec();
    reader.hydrate_listed(&[], &protected).await?;
    for (id, name) in authors {
        if protected.contains(&id) && is_shut_out(&reader.viewer, id, &reader.facts) {
            name.clear();
        }
    }
    Ok(query.resolve(&ids))
}
