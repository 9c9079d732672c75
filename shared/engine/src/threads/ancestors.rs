use flockline_model::TweetId;
use flockline_store::threads;

use super::parent_of;
use crate::Result;
use crate::read::Reader;

pub struct Ancestors {
    /// The most distant first. Deleted and hidden ones are among them.
    pub ids: Vec<TweetId>,
    /// Set if they stop short of the root. The thread of the first has those above it.
    pub are_cut: bool,
}

/// The nearest ancestors of a hydrated tweet, which it hydrates too.
pub async fn of(id: TweetId, most: usize, reader: &mut Reader) -> Result<Ancestors> {
    let Some((parent, root)) = reader.facts.tweet(id).and_then(|it| it.reply_to.zip(it.root)) else {
        return Ok(Ancestors { ids: Vec::new(), are_cut: false });
    };
    let mut chain = vec![id, parent.id];
    while let [.., reply, parent] = chain[..]
        && parent != root
        && chain.len() <= most
        && !reader.store.is_running_low()
    {
        match threads::above(&reader.store, parent, reply).await? {
            unknown if unknown.is_empty() => chain.push(parent_of(parent, root, reader).await?),
            above => chain.extend(above),
        }
    }
    let mut ids: Vec<_> = chain.into_iter().skip(1).take(most).rev().collect();
    reader.hydrate_listed(&ids, &[]).await?;
    let are_cut = ids.first() != Some(&root);
    if are_cut
        && let Some(first_visible) = ids.iter().position(|id| reader.judge(reader.lookups, *id).is_ok())
    {
        ids.drain(..first_visible);
    }
    Ok(Ancestors { ids, are_cut })
}
