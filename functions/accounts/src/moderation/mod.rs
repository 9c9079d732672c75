//! Reports, the moderators' queue and their log.

mod cases;
mod log;
mod report;
mod trends;

use flockline_api::Routes;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(report::report, cases::list_cases))
        .routes(routes!(cases::get_case, cases::decide_case))
        .routes(routes!(log::read_log))
        .routes(routes!(trends::remove_trend, trends::list_removed_trends))
        .routes(routes!(trends::restore_trend))
}
