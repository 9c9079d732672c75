use http::StatusCode;

use crate::client;

pub enum Failure {
    /// Something is wrong with this record; the next may be fine.
    Record(String),
    /// The next record would fare no better.
    Server(client::Error),
}

impl From<client::Error> for Failure {
    fn from(error: client::Error) -> Self {
        match error.status() {
            Some(status) if status != StatusCode::UNAUTHORIZED && !error.is_transient() => {
                Self::Record(error.to_string())
            }
            _ => Self::Server(error),
        }
    }
}
