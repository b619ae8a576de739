//! Content hashes that are the same on every machine.

use crate::Strings;

/// BLAKE3 over parts that each end with their length, so that no two sequences of parts run together.
#[derive(Default)]
pub(crate) struct Digest(blake3::Hasher);

impl Digest {
    pub(crate) fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub(crate) fn strings(&mut self, strings: &Strings) {
        self.text(strings.text());
        self.numbers(strings.offsets().iter().map(|&offset| offset as u32));
    }

    pub(crate) fn numbers(&mut self, numbers: impl IntoIterator<Item = u32>) {
        self.bytes(numbers.into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().as_flattened());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes).update(&(bytes.len() as u64).to_le_bytes());
    }

    /// 128 bits, in hexadecimal.
    pub(crate) fn finish(self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}
