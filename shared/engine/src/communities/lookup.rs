//! Finding communities. Anyone may see the name and description of one that is listed.

use flockline_model::community::{Community, Membership};
use flockline_model::visibility::Reason;
use flockline_model::{CommunityId, Fact, Source, token};
use flockline_store::Consistency::Strong;
use flockline_store::communities::{self, directory, members};
use flockline_store::{map, sources, subscriptions};
use flockline_text::NameQuery;
use itertools::Itertools;

use super::known;
use crate::read::{Expansions, Found, Name, PageRequest, Unavailable};
use crate::use_case::{ListCommunities, LookUpCommunities};
use crate::{Actor, Refusal, Result, check};

const READS_AT_ONCE: usize = 32;
/// After trying this many, a search returns what it has with a `next_token`.
const MOST_CANDIDATES: usize = 1000;

pub struct ShownCommunity {
    /// Only services are told its external id.
    pub community: Community,
    /// These two are there only if they were asked for.
    pub members: Option<u64>,
    pub membership: Option<Membership>,
}

impl From<Community> for ShownCommunity {
    fn from(community: Community) -> Self {
        Self { community: Community { external_id: None, ..community }, members: None, membership: None }
    }
}

pub async fn look_up(
    actor: &Actor<LookUpCommunities>,
    id: CommunityId,
    expansions: Expansions,
) -> Result<Found<ShownCommunity>> {
    match known(actor, id).await {
        Err(Refusal::NoSuchCommunity(_)) => {
            Ok(Unavailable::new(Name::Community(id), Reason::NotFound).into())
        }
        community => show(actor, vec![community?], expansions).await,
    }
}

/// For services.
pub async fn look_up_by_external_id(
    actor: &Actor<LookUpCommunities>,
    external_id: String,
    expansions: Expansions,
) -> Result<Found<ShownCommunity>> {
    actor.must_be_service("`external_id`")?;
    match communities::by_external_id(&actor.store, &check::key("`external_id`", &external_id)?).await? {
        Some(id) => look_up(actor, id, expansions).await,
        None => Ok(Unavailable::new(Name::NamedCommunity(external_id), Reason::NotFound).into()),
    }
}

/// Those that the actor is a member of, or is waiting to join, newest first.
pub async fn of_actor(actor: &Actor<ListCommunities>, page: PageRequest) -> Result<Found<ShownCommunity>> {
    let read = async |page: PageRequest| {
        let account = actor.account()?;
        let scope = format!("communities of {account}");
        let at_most = page.cursor(&scope)?.unwrap_or(CommunityId::MAX);
        let rows = subscriptions::all_rows(&actor.store, account.into(), Strong).await?;
        let joined = rows.into_iter().filter_map(|(source, row)| match source {
            Source::Community(id) if id <= at_most && row.membership >= Some(Membership::Pending) => {
                Some((id, id))
            }
            _ => None,
        });
        let (ids, next_token) = page.cut(&scope, joined.sorted().rev().collect())?;
        Ok(show(actor, load(actor, &ids).await?, page.expansions).await?.paged(next_token))
    };
    actor.fit(page, read).await
}

/// By the starts of the words in their names, in the order of the alphabet.
pub async fn search(
    actor: &Actor<ListCommunities>,
    query: &NameQuery,
    page: PageRequest,
) -> Result<Found<ShownCommunity>> {
    let read = async |page: PageRequest| {
        let (scope, anchor) = (format!("communities named {query}"), query.anchor());
        let start: Option<String> = page.cursor(&scope)?;
        let limit = (10 * page.limit).min(MOST_CANDIDATES);
        let mut rows = directory::starting_with(&actor.store, anchor, start.as_deref(), limit + 1).await?;
        let unread = rows.drain(limit.min(rows.len())..).next();
        // One that has several such words is listed under the first.
        rows.retain(|row| {
            query.matches(&row.words)
                && row.words.iter().filter(|it| it.starts_with(anchor)).min() == Some(&row.word)
        });
        let next_token = rows
            .get(page.limit)
            .or(unread.as_ref())
            .map(|next| token::encode(&scope, &next.place))
            .transpose()?;
        let mut found = load(actor, &rows.iter().take(page.limit).map(|row| row.id).collect_vec()).await?;
        found.retain(Community::is_listed);
        Ok(show(actor, found, page.expansions).await?.paged(next_token))
    };
    actor.fit(page, read).await
}

async fn load<U>(actor: &Actor<U>, ids: &[CommunityId]) -> Result<Vec<Community>> {
    let mut reader = actor.reader();
    reader.load(ids.iter().copied().map(Fact::Community).collect()).await?;
    Ok(ids.iter().filter_map(|id| reader.facts.community(*id)).filter(|it| !it.deleted).cloned().collect())
}

async fn show<U>(
    actor: &Actor<U>,
    found: Vec<Community>,
    expansions: Expansions,
) -> Result<Found<ShownCommunity>> {
    let (store, viewer, is_service) = (&actor.store, actor.account, actor.identity.is_service);
    let shown = found.into_iter().map(|community| async move {
        let mut shown = if is_service {
            ShownCommunity { community, members: None, membership: None }
        } else {
            community.into()
        };
        if expansions.member_counts {
            shown.members = Some(sources::audience(store, shown.community.id.into()).await?.subscribers);
        }
        if let Some(viewer) = viewer.filter(|_| expansions.memberships) {
            shown.membership = Some(members::place(store, shown.community.id, viewer).await?.membership);
        }
        Ok(shown)
    });
    Ok(Found::of(map(READS_AT_ONCE, shown.collect_vec()).await?))
}
