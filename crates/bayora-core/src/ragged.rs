//! Many short lists in one buffer.

use std::ops::Index;

/// A list of lists in Arrow's layout: list `i` is `values[offsets[i]..offsets[i + 1]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ragged<T> {
    offsets: Vec<usize>,
    values: Vec<T>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { offsets: vec![0], values: Vec::new() }
    }
}

impl<T> Ragged<T> {
    /// Appends a list.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        self.offsets.push(self.values.len());
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The lists, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.offsets.windows(2).map(|ends| &self.values[ends[0]..ends[1]])
    }

    /// All the lists, end to end.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Where each list starts in [`Self::values`], and then where the last one ends.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    pub(crate) fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of::<usize>() * self.offsets.capacity() + size_of::<T>() * self.values.capacity()
    }
}

impl<T: Copy + Default> Ragged<T> {
    /// Sorts `(list, value)` pairs into `lists` lists, keeping their order within each.
    pub(crate) fn group(lists: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // offsets[i + 1] holds list i's length, then its next free place, and so in the end its end.
        let mut offsets = vec![0; lists + 1];
        pairs.clone().for_each(|(list, _)| offsets[list as usize + 1] += 1);
        let mut total = 0;
        offsets.iter_mut().for_each(|offset| total += std::mem::replace(offset, total));
        let mut values = vec![T::default(); total];
        pairs.for_each(|(list, value)| {
            let next = &mut offsets[list as usize + 1];
            values[*next] = value;
            *next += 1;
        });
        Self { offsets, values }
    }

    /// Every value with the number of its list.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        self.iter().zip(0..).flat_map(|(values, list)| values.iter().map(move |&value| (list, value)))
    }
}

impl<T: Copy + Ord> Ragged<T> {
    /// Sorts each list and removes its repeats.
    pub(crate) fn sorted_sets(mut self) -> Self {
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.offsets[1..] {
            self.values[start..*end].sort_unstable();
            let first = kept;
            for place in start..*end {
                if kept == first || self.values[kept - 1] != self.values[place] {
                    self.values[kept] = self.values[place];
                    kept += 1;
                }
            }
            start = std::mem::replace(end, kept);
        }
        self.values.truncate(kept);
        self
    }
}

impl Ragged<u32> {
    /// For each value below `values`, the lists that hold it, in ascending order.
    pub(crate) fn transpose(&self, values: usize) -> Self {
        Self::group(values, self.pairs().map(|(list, value)| (value, list)))
    }
}

impl<T> Index<usize> for Ragged<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.values[self.offsets[list]..self.offsets[list + 1]]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Ragged<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}
