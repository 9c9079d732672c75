use serde::{Deserialize, Serialize};

/// An export's first line, and with `records`, its last: a file that was cut short can be told from a whole one.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub flockline_export: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Option<u64>,
}

impl Header {
    pub const FORMAT: u32 = 1;
}
