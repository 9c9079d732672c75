use flockline_model::{Fact, UserId};
use flockline_store::accounts;

use super::profile::Username;
use crate::read::{Expansions, Found, Name, ShownAccount};
use crate::use_case::LookUpAccounts;
use crate::{Actor, Result, check};

pub enum Wanted {
    Own,
    Ids(Vec<UserId>),
    Usernames(Vec<Username>),
    /// For services only.
    Subject(String),
}

pub async fn look_up(
    actor: &Actor<LookUpAccounts>,
    wanted: Wanted,
    expansions: Expansions,
) -> Result<Found<ShownAccount>> {
    // Strongly, so that callers see their own edits.
    let mut reader = if matches!(wanted, Wanted::Own) { actor.strong_reader() } else { actor.reviewer() };
    let named = match wanted {
        Wanted::Own => {
            reader.doubt([Fact::Account(actor.account()?)]);
            Name::of_accounts(&[actor.account()?])
        }
        Wanted::Ids(ids) => Name::of_accounts(&ids),
        Wanted::Usernames(names) => {
            let names: Vec<_> = names.into_iter().map(|name| name.0).collect();
            let ids = accounts::ids_by_username(&actor.store, &names).await?;
            let id = |name: &str| ids.get(&name.to_ascii_lowercase()).copied();
            names.iter().map(|name| (Name::Username(name.clone()), id(name))).collect()
        }
        Wanted::Subject(subject) => {
            actor.must_be_service("Looking up a subject")?;
            let owner = accounts::owner_of(&actor.store, &check::subject(&subject)?).await?;
            vec![(Name::Subject(subject), owner.map(|owner| owner.id))]
        }
    };
    Ok(reader.look_up_accounts(named, expansions).await?)
}
