use flockline_api::Routes;
use utoipa::openapi::OpenApi;

/// The routers that the HTTP functions serve, by their folders' names.
pub fn routers() -> [(&'static str, Routes); 4] {
    [
        ("accounts", flockline_accounts::routes()),
        ("post", flockline_post::routes()),
        ("read-timeline", flockline_read_timeline::routes()),
        ("search", flockline_search::routes()),
    ]
}

/// The API, as its handlers declare it.
pub fn openapi() -> OpenApi {
    flockline_api::document(routers().map(|(_, routes)| routes))
}
