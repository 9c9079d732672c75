use flockline_engine::moderation::cases::ShownCase;
use flockline_engine::read::ShownTweet;
use flockline_model::moderation::{Case, Complaint, Evidence, LogEntry, Measure, Report, Status};
use flockline_model::{CommunityId, Facts, Stamp, TweetId, UserId};
use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, MediaJson, TweetJson, UserJson, wire_time};
use crate::{Render, Shape};

/// The reports of one tweet or account, which are decided together.
#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Case)]
pub struct CaseJson {
    /// That of its first report.
    #[schema(value_type = Id)]
    id: Stamp,
    /// `open`, `resolved` or `dismissed`.
    #[schema(value_type = String)]
    status: Status,
    /// The reported account, or the reported tweet's author.
    #[schema(value_type = Id)]
    user_id: UserId,
    #[schema(value_type = Option<Id>)]
    tweet_id: Option<TweetId>,
    #[schema(value_type = Option<Id>)]
    community_id: Option<CommunityId>,
    #[schema(format = DateTime)]
    created_at: String,
    report_count: u64,
    note: Option<String>,
    /// Oldest first. A queue gives the first three.
    reports: Option<Vec<ReportJson>>,
}

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Report)]
struct ReportJson {
    #[schema(value_type = Id)]
    id: Stamp,
    #[schema(value_type = String)]
    category: Complaint,
    /// This and the comment are left out for the reported account, and once the reporter is erased.
    /// A community's staff are given the comment alone.
    #[schema(value_type = Option<Id>)]
    reporter_id: Option<UserId>,
    comment: Option<String>,
    #[schema(format = DateTime)]
    created_at: String,
    /// For 90 days.
    copy: Option<CopyJson>,
}

/// What was reported, as it was then. Its counts are not kept.
#[derive(Serialize, ToSchema)]
#[schema(as = ReportedCopy)]
struct CopyJson {
    user: UserJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    tweet: Option<TweetJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    media: Vec<MediaJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    poll_options: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = LogEntry)]
pub struct LogEntryJson {
    #[schema(value_type = Id)]
    id: Stamp,
    /// The `sub` of the moderator's token. A community's staff are not told.
    moderator_subject: Option<String>,
    /// If they have an account.
    #[schema(value_type = Option<Id>)]
    moderator_id: Option<UserId>,
    /// `suspend`, `unsuspend`, `withhold`, `delete`, `erase`, `resolve`, `dismiss` or `reopen`, and in a community,
    /// `ban`, `remove` or `dissolve`. `remove_trend` and `restore_trend` have a `trend_name` and no `user_id`.
    action: &'static str,
    #[schema(value_type = Option<Id>)]
    user_id: Option<UserId>,
    trend_name: Option<String>,
    #[schema(value_type = Option<Id>)]
    tweet_id: Option<TweetId>,
    #[schema(value_type = Option<Id>)]
    community_id: Option<CommunityId>,
    #[schema(value_type = Option<Id>)]
    report_id: Option<Stamp>,
    /// Where it is withheld from then on.
    country_codes: Option<Vec<String>>,
    note: Option<String>,
    #[schema(format = DateTime)]
    created_at: String,
}

impl From<Case> for CaseJson {
    fn from(Case { id, target, status, reports, note, .. }: Case) -> Self {
        let (user_id, tweet_id, created_at) = (target.account, target.tweet, wire_time(id.time()));
        Self {
            id,
            status,
            user_id,
            tweet_id,
            community_id: target.community,
            created_at,
            report_count: reports,
            note,
            reports: None,
        }
    }
}

impl Render for ShownCase {
    type Json = CaseJson;

    fn render(&self, _: &Shape) -> CaseJson {
        let report = |(report, evidence): &(Report, Option<Evidence>)| ReportJson {
            id: report.id,
            category: report.category,
            reporter_id: report.reporter,
            comment: report.comment.clone(),
            created_at: wire_time(report.id.time()),
            copy: evidence.as_ref().map(CopyJson::of),
        };
        CaseJson { reports: Some(self.reports.iter().map(report).collect()), ..self.case.clone().into() }
    }
}

impl CopyJson {
    fn of(Evidence { account, tweet }: &Evidence) -> Self {
        let shape = Shape::without_counts();
        Self {
            user: UserJson::of(&account.clone().into(), shape),
            tweet: tweet
                .as_ref()
                .map(|tweet| TweetJson::of(&ShownTweet::new(tweet, &Facts::default()), shape)),
            media: tweet.iter().flat_map(|tweet| MediaJson::all_of(tweet, shape)).collect(),
            poll_options: tweet
                .iter()
                .flat_map(|tweet| &tweet.poll)
                .flat_map(|poll| poll.options.clone())
                .collect(),
        }
    }
}

impl Render for LogEntry {
    type Json = LogEntryJson;

    fn render(&self, _: &Shape) -> LogEntryJson {
        let Self { id, subject, moderator, measure, target, note } = self.clone();
        let trend_name = match &measure {
            Measure::RemoveTrend(name) | Measure::RestoreTrend(name) => Some(name.clone()),
            _ => None,
        };
        let (action, report_id, country_codes) = match measure {
            Measure::RemoveTrend(_) => ("remove_trend", None, None),
            Measure::RestoreTrend(_) => ("restore_trend", None, None),
            Measure::Suspend => ("suspend", None, None),
            Measure::Unsuspend => ("unsuspend", None, None),
            Measure::Withhold(countries) => ("withhold", None, Some(countries)),
            Measure::Delete => ("delete", None, None),
            Measure::Ban => ("ban", None, None),
            Measure::Remove => ("remove", None, None),
            Measure::Dissolve => ("dissolve", None, None),
            Measure::Erase => ("erase", None, None),
            Measure::Decide { case, status: Status::Open } => ("reopen", Some(case), None),
            Measure::Decide { case, status: Status::Resolved } => ("resolve", Some(case), None),
            Measure::Decide { case, status: Status::Dismissed } => ("dismiss", Some(case), None),
        };
        LogEntryJson {
            id,
            moderator_subject: Some(subject).filter(|it| !it.is_empty()),
            moderator_id: moderator,
            action,
            user_id: trend_name.is_none().then_some(target.account),
            trend_name,
            tweet_id: target.tweet,
            community_id: target.community,
            report_id,
            country_codes,
            note,
            created_at: wire_time(id.time()),
        }
    }
}
