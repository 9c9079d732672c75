//! Uploads. It is a function of its own so that no other carries decoders, or pays for their memory.

mod clean;
mod form;
mod metadata;
mod upload;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use utoipa_axum::routes;

pub use self::clean::clean;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(upload::upload_media, upload::get_upload))
        .routes(routes!(upload::initialize_upload))
        .routes(routes!(upload::append_to_upload))
        .routes(routes!(upload::finalize_upload))
        .routes(routes!(metadata::describe_upload))
}
