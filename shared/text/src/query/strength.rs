//! How well a text matches: BM25 without the rarity of each term, which the index does not count.

/// BM25's k1. The higher it is, the longer repeating a term keeps paying.
const SATURATION: f64 = 1.2;
/// BM25's b, below the usual 0.75 because tweets differ little in length.
const LENGTH_PENALTY: f64 = 0.5;
const TYPICAL_WORDS: f64 = 15.0;
/// What a term earns just by being there, so that repeating one of two terms never beats having both.
const PRESENCE: f64 = 0.5;

/// From how often a text of so many `words` has each of the query's terms.
pub fn strength(frequencies: &[usize], words: usize) -> f64 {
    if frequencies.is_empty() {
        return 1.0;
    }
    let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * words as f64 / TYPICAL_WORDS);
    let present = frequencies.iter().filter(|&&count| count > 0).map(|&count| count as f64);
    let total: f64 = present.map(|count| PRESENCE + (1.0 - PRESENCE) * count / (count + damping)).sum();
    total / frequencies.len() as f64
}
