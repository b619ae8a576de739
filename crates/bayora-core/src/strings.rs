//! Many strings in one buffer.

use std::hash::BuildHasher;
use std::ops::Index;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::digest::Digest;

/// A list of strings in Arrow's layout: string `i` is `text[offsets[i]..offsets[i + 1]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strings {
    text: String,
    offsets: Vec<usize>,
}

impl Default for Strings {
    fn default() -> Self {
        Self { text: String::new(), offsets: vec![0] }
    }
}

impl Strings {
    /// Appends a string.
    #[inline]
    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.offsets.push(self.text.len());
    }

    /// Removes all strings, and keeps the memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.offsets.truncate(1);
    }

    /// The number of strings.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are no strings.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The strings, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.offsets.windows(2).map(|ends| &self.text[ends[0]..ends[1]])
    }

    /// All the strings, end to end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where each string starts in [`Self::text`], and then where the last one ends.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// 32 hexadecimal digits that identify the strings and their order.
    pub fn hash(&self) -> String {
        let mut digest = Digest::default();
        digest.strings(self);
        digest.finish()
    }

    /// About how much memory they hold.
    pub fn heap_bytes(&self) -> usize {
        self.text.capacity() + size_of::<usize>() * self.offsets.capacity()
    }
}

impl Index<usize> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.text[self.offsets[index]..self.offsets[index + 1]]
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let strings = strings.into_iter();
        let mut all = Self::default();
        all.offsets.reserve(strings.size_hint().0);
        strings.for_each(|string| all.push(string.as_ref()));
        all
    }
}

/// Numbers distinct strings in the order of their first appearance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    strings: Strings,
    /// Each entry keeps 32 bits of its hash, so that growing the table reads no strings.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Interner {
    /// The string's number, and whether it is new.
    #[inline]
    pub(crate) fn intern(&mut self, string: &str) -> (u32, bool) {
        let hash = self.hash(string);
        let same = |&(index, other): &(u32, u32)| other == hash && self.strings[index as usize] == *string;
        match self.table.entry(widen(hash), same, |&(_, hash)| widen(hash)) {
            Entry::Occupied(entry) => (entry.get().0, false),
            Entry::Vacant(entry) => {
                let index = self.strings.len() as u32;
                entry.insert((index, hash));
                self.strings.push(string);
                (index, true)
            }
        }
    }

    #[inline]
    pub(crate) fn find(&self, string: &str) -> Option<u32> {
        let hash = self.hash(string);
        let same = |&(index, other): &(u32, u32)| other == hash && self.strings[index as usize] == *string;
        self.table.find(widen(hash), same).map(|&(index, _)| index)
    }

    #[inline]
    fn hash(&self, string: &str) -> u32 {
        self.hasher.hash_one(string) as u32
    }

    pub(crate) fn strings(&self) -> &Strings {
        &self.strings
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.strings.heap_bytes() + self.table.allocation_size()
    }
}

/// The table reads both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
