use http::StatusCode;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{detail} (HTTP {})", status.as_u16())]
    Refused { status: StatusCode, detail: String },
    #[error("no answer from {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("not the JSON of Flockline's API: {0}")]
    Json(#[from] serde_json::Error),
}

impl Error {
    pub fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Refused { status, .. } => Some(*status),
            Self::Unreachable { .. } | Self::Json(_) => None,
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Refused { status, .. } => matches!(status.as_u16(), 429 | 502..=504),
            Self::Unreachable { .. } => true,
            Self::Json(_) => false,
        }
    }
}
