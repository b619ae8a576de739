//! Short strings as numbers.

/// The two ends of a string, and its length. Nearly every id of a gene or a term fits whole, and then comparing or
/// hashing it takes no loop and reads no other memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Packed(u64, u64);

const MOST_BYTES: usize = 15;

impl Packed {
    #[inline]
    pub(crate) fn new(string: &str) -> Self {
        let bytes = string.as_bytes();
        let length = (bytes.len().min(MOST_BYTES + 1) as u64) << 56;
        // The ends may overlap, which loses nothing.
        if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            Self(u64::from_le_bytes(*first), length | u64::from_le_bytes(*last) >> 8)
        } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            Self(u32::from_le_bytes(*first).into(), length | u64::from(u32::from_le_bytes(*last)))
        } else {
            Self(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), length)
        }
    }

    /// Whether no other string packs the same.
    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.1 >> 56 <= MOST_BYTES as u64
    }

    /// Equal for strings that differ only in letter case, and for a few others.
    #[inline]
    pub(crate) fn caseless(self) -> Self {
        Self(self.0 | LOWER_CASE, self.1 | LOWER_CASE)
    }
}

/// Bit 5 of a byte is its letter case.
pub(crate) const LOWER_CASE: u64 = 0x2020_2020_2020_2020;

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_byte_of_a_short_string_counts() {
        let mut seen = HashSet::new();
        for length in 0..=MOST_BYTES {
            let zeros = "\0".repeat(length);
            let changed = (0..length).map(|place| format!("{}a{}", &zeros[..place], &zeros[place + 1..]));
            for string in changed.chain([zeros.clone()]) {
                let packed = Packed::new(&string);
                assert!(packed.is_whole() && seen.insert(packed), "{string:?}");
                assert_eq!(packed.caseless(), Packed::new(&string.to_uppercase()).caseless());
            }
        }
        assert!(!Packed::new(&"a".repeat(MOST_BYTES + 1)).is_whole());
    }
}
