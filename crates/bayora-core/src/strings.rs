//! Many strings in one buffer.

use std::collections::HashMap;
use std::ops::Index;

use foldhash::fast::RandomState;

use crate::digest::Digest;
use crate::packed::Packed;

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
    pub(crate) fn with_room_for(strings: usize) -> Self {
        const USUAL_BYTES: usize = 8;
        let mut all = Self { text: String::with_capacity(USUAL_BYTES * strings), ..Self::default() };
        all.offsets.reserve(strings);
        all
    }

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
        let mut all = Self::with_room_for(strings.size_hint().0);
        strings.for_each(|string| all.push(string.as_ref()));
        all
    }
}

/// Numbers distinct strings in the order of their first appearance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    strings: Strings,
    short: HashMap<Packed, u32, RandomState>,
    long: HashMap<Box<str>, u32, RandomState>,
}

impl Interner {
    /// The string's number, and whether it is new.
    #[inline]
    pub(crate) fn intern(&mut self, string: &str) -> (u32, bool) {
        if let Some(number) = self.find(string) {
            return (number, false);
        }
        let (packed, number) = (Packed::new(string), self.strings.len() as u32);
        if packed.is_whole() {
            self.short.insert(packed, number)
        } else {
            self.long.insert(string.into(), number)
        };
        self.strings.push(string);
        (number, true)
    }

    #[inline]
    pub(crate) fn find(&self, string: &str) -> Option<u32> {
        let packed = Packed::new(string);
        if packed.is_whole() { self.short.get(&packed) } else { self.long.get(string) }.copied()
    }

    pub(crate) fn strings(&self) -> &Strings {
        &self.strings
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let entries = (self.short.capacity() + self.long.capacity()) * size_of::<(Packed, u32)>();
        self.strings.heap_bytes() + entries + self.long.keys().map(|string| string.len()).sum::<usize>()
    }
}
