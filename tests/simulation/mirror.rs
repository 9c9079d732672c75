//! A client that keeps up with a timeline by polling, as the manual tells it to.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;

use crate::people::{Id, People, id_in};
use crate::world::{Account, Listing};

#[derive(Default)]
pub struct Mirror {
    sync_token: Option<String>,
    pub seen: BTreeSet<Id>,
}

impl Mirror {
    /// Gives what the polls returned.
    pub async fn catch_up(
        &mut self,
        people: &People<'_>,
        owner: Account,
        listing: Listing,
    ) -> Result<Vec<Id>> {
        let mut polled = Vec::new();
        while let Some(token) = self.sync_token.take() {
            let path = format!("{}max_results=10&sync_token={token}", people.path(owner, listing));
            let page = people.get(owner, &path).await?;
            let items = page["data"].as_array().map_or(&[][..], Vec::as_slice);
            polled.extend(items.iter().map(id_in));
            if page["meta"]["gap"] != true {
                self.keep(items, &page["meta"]);
                if page["meta"]["more"] != true {
                    return Ok(polled);
                }
            }
        }
        let pages = people.read(owner, listing, 100).await?;
        self.keep(&pages.items, &pages.first_meta);
        Ok(polled)
    }

    fn keep(&mut self, items: &[Value], meta: &Value) {
        self.seen.extend(items.iter().map(id_in));
        // There is none while it is closed to the reader.
        self.sync_token = meta["sync_token"].as_str().map(String::from);
    }
}
