//! What must hold of the parsers and decoders, whatever bytes they are given.

#![expect(clippy::unwrap_used, reason = "a panic is how a target reports a fault")]

pub mod codec;
mod input;
pub mod page_token;
pub mod query;
pub mod sync_token;

/// Panics if a property fails. Otherwise it tells whether the input was accepted, and so was put to use.
pub type Target = fn(&[u8]) -> bool;

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn holds(target: Target, cases: usize, longest: usize, byte: fn(&mut StdRng) -> u8) {
        let (mut random, mut accepted) = (StdRng::seed_from_u64(2006), 0);
        for _ in 0..cases {
            let bytes: Vec<u8> = (0..random.random_range(0..longest)).map(|_| byte(&mut random)).collect();
            let outcome = catch_unwind(|| target(&bytes));
            accepted += usize::from(outcome.unwrap_or_else(|_| panic!("on b\"{}\"", bytes.escape_ascii())));
        }
        assert!((cases / 10..cases).contains(&accepted), "{accepted} of {cases} were accepted");
    }

    #[test]
    fn a_query_is_refused_at_a_place_in_it_or_its_plan_finds_all_that_it_matches() {
        let piece_or_space = |random: &mut StdRng| {
            if random.random_bool(0.3) { b' ' } else { random.random_range(0x80..=0xFF) }
        };
        holds(query::check, 2000, 16, piece_or_space);
    }

    #[test]
    fn a_forged_page_token_is_refused_or_harmless() {
        holds(page_token::check, 2000, 64, RngExt::random);
    }

    #[test]
    fn a_forged_sync_token_is_refused_or_harmless() {
        holds(sync_token::check, 1000, 1024, RngExt::random);
    }

    #[test]
    fn a_damaged_timeline_is_refused_or_still_in_order() {
        holds(codec::check, 1000, 256, RngExt::random);
    }
}
