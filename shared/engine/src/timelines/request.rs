use flockline_model::Window;

use crate::read::{Exclude, PageRequest};

pub struct TimelineRequest {
    pub page: PageRequest,
    pub window: Window,
    pub exclude: Exclude,
}

/// A page of the whole timeline.
impl From<PageRequest> for TimelineRequest {
    fn from(page: PageRequest) -> Self {
        Self { page, window: Window::ALL, exclude: Exclude::default() }
    }
}
