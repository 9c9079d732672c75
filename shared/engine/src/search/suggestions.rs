use flockline_model::UserId;
use flockline_store::Result;
use itertools::Itertools;

use super::circle::{Circle, most_followed};
use crate::Actor;
use crate::read::{Candidate, Found, PageRequest, Ranker, Reader, ShownAccount};
use crate::use_case::SuggestAccounts;

/// Accounts for the actor to follow, best first.
pub async fn suggest_accounts(
    actor: &Actor<SuggestAccounts>,
    page: PageRequest,
) -> crate::Result<Found<ShownAccount>> {
    let (owner, mut reader) = (actor.account()?, actor.reader());
    let (accounts, next_token) =
        page.ranked(&format!("suggestions for {owner}"), &Suggestions { owner }, &mut reader).await?;
    Ok(reader.list_accounts(&accounts, page.expansions).await?.paged(next_token))
}

struct Suggestions {
    owner: UserId,
}

impl Ranker for Suggestions {
    type Item = UserId;
    type Rest = ();
    const MOST: usize = 100;

    fn candidate(id: &UserId) -> Candidate {
        Candidate::Account(*id)
    }

    async fn rank(&self, _: Option<()>, _: usize, reader: &mut Reader) -> Result<(Vec<UserId>, ())> {
        let circle = Circle::of(&reader.store, self.owner).await?;
        let (near, popular) = (circle.near(&reader.store).await?, most_followed(reader).await?);
        let new = near.into_iter().chain(popular).filter(|account| circle.is_new(*account));
        Ok((new.unique().take(Self::MOST).collect(), ()))
    }
}
