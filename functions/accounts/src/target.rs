use flockline_api::{Id, Problem, Result};
use flockline_engine::{AccountName, Actor};
use flockline_model::UserId;
use serde::Deserialize;
use utoipa::ToSchema;

/// It takes one of the two.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetUser {
    #[schema(value_type = Option<Id>)]
    pub target_user_id: Option<UserId>,
    /// For services only.
    pub target_subject: Option<String>,
}

impl TargetUser {
    pub async fn resolve<U>(self, actor: &Actor<U>) -> Result<UserId> {
        let invalid = |fault| Err(Problem::invalid(format!("The body is not valid: {fault}.")));
        let name = match (self.target_user_id, self.target_subject) {
            (Some(id), None) => AccountName::Id(id),
            (None, Some(subject)) => AccountName::Subject(subject),
            (None, None) => return invalid("missing field `target_user_id`"),
            (Some(_), Some(_)) => return invalid("it has both `target_user_id` and `target_subject`"),
        };
        Ok(actor.naming().resolve(name).await?)
    }
}
