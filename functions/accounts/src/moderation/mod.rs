//! Reports, the moderators' queue and their log.

mod cases;
mod log;
mod report;

use flockline_api::Routes;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(report::report, cases::list_cases))
        .routes(routes!(cases::get_case, cases::decide_case))
        .routes(routes!(log::read_log))
}
