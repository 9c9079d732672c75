//! The coverage-guided fuzzer, which `run.sh` builds and runs.

#![no_main]

use std::sync::LazyLock;

use flockline_fuzz::{Target, codec, page_token, query, sync_token};

static TARGET: LazyLock<Target> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("query") => query::check,
    Ok("page_token") => page_token::check,
    Ok("sync_token") => sync_token::check,
    Ok("codec") => codec::check,
    _ => {
        eprintln!("FUZZ_TARGET must be query, page_token, sync_token or codec");
        std::process::exit(2)
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    TARGET(bytes);
});
