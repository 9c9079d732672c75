/// A Bloom filter of a tweet's terms. Each of its postings carries one, so that a query for two terms can be
/// answered from the shorter list alone. About one absent term in a hundred passes for present.
#[derive(Clone, Copy)]
pub struct Signature<'a>(pub &'a [u8]);

const BITS_PER_TERM: usize = 10;
const PROBES: u64 = 5;
const MOST_BYTES: usize = 128;

impl Signature<'_> {
    /// `terms` are hashes.
    pub fn pack(terms: &[u64]) -> Vec<u8> {
        let mut bytes = vec![0; (terms.len() * BITS_PER_TERM).div_ceil(8).clamp(8, MOST_BYTES)];
        let size = bytes.len();
        terms.iter().flat_map(|term| probes(*term, size)).for_each(|(byte, bit)| bytes[byte] |= bit);
        bytes
    }

    /// An empty signature rules nothing out.
    pub fn may_hold(self, term: u64) -> bool {
        self.0.is_empty() || probes(term, self.0.len()).all(|(byte, bit)| self.0[byte] & bit != 0)
    }
}

/// Twelve bits of the hash for each probe.
fn probes(term: u64, size: usize) -> impl Iterator<Item = (usize, u8)> {
    (0..PROBES).map(move |probe| {
        let bit = (term >> (12 * probe) & 0xFFF) as usize % (size * 8);
        (bit / 8, 1 << (bit % 8))
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_signature_holds_all_its_terms_and_few_others() {
        let (mut random, mut mistakes) = (StdRng::seed_from_u64(1), 0);
        for _ in 0..200 {
            let terms: Vec<u64> = (0..16).map(|_| random.random()).collect();
            let packed = Signature::pack(&terms);
            assert!(terms.iter().all(|term| Signature(&packed).may_hold(*term)));
            mistakes += (0..100).filter(|_| Signature(&packed).may_hold(random.random())).count();
        }
        assert!(mistakes < 300, "{mistakes} of 20,000");
    }

    #[test]
    fn the_stored_format_stays_as_it_is() {
        assert_eq!(Signature::pack(&[0x0001_0090_3F04_0000]), [0b11, 0b10, 0, 0, 0, 0, 0, 0x80]);
    }
}
