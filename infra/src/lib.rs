//! The local stack as a library, under the paths that it was released with.
//!
//! A [`Stack`] is `template.yaml` run in one process. The code is in `flockline-local`, `flockline-ops` and
//! `flockline-template`.

pub use flockline_local::{
    Call, Interceptor, Message, Options, Reply, Stack, Usage, log_to, openapi, routers,
};
pub use flockline_template as template;

pub mod cost {
    pub use flockline_ops::Cost;
}

pub mod import {
    pub use flockline_ops::Import;
}

pub mod ops {
    pub use flockline_ops::{Consumer, Operation, Target};
}

pub mod serve {
    pub use flockline_local::Serve;
}
