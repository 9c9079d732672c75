use std::collections::HashMap;

use flockline_model::{Entity, EntityKind, Tweet};
use flockline_store::{Result, Store, accounts};
use itertools::Itertools;

/// Ties each mention to the account that has its name. One that an `earlier` version had keeps its account.
pub async fn link(store: &Store, tweet: &mut Tweet, earlier: &Tweet) -> Result<()> {
    let name = |mention: &Entity, text: &str| mention.value(text).to_ascii_lowercase();
    let mut ids: HashMap<_, _> = earlier
        .entities
        .iter()
        .filter_map(|entity| Some((name(entity, &earlier.text), entity.user?)))
        .collect();
    let Tweet { text, entities, .. } = tweet;
    let mentions = entities.iter_mut().filter(|entity| entity.kind == EntityKind::Mention).collect_vec();
    let unknown = mentions
        .iter()
        .map(|mention| name(mention, text))
        .filter(|name| !ids.contains_key(name))
        .collect_vec();
    ids.extend(accounts::ids_by_username(store, &unknown).await?);
    mentions.into_iter().for_each(|mention| mention.user = ids.get(&name(mention, text)).copied());
    Ok(())
}
