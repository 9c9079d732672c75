use flockline_api::Routes;
use utoipa::openapi::OpenApi;

/// The routers that the HTTP functions serve, by their folders' names.
pub fn all_routers() -> impl Iterator<Item = (&'static str, Routes)> {
    routers().into_iter().chain([("media", flockline_media::routes())])
}

/// Those that the first release had. Their number is part of this function's type.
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
    flockline_api::document(all_routers().map(|(_, routes)| routes))
}
