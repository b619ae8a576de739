//! Sets of genes as sparse bitsets.

use std::ops::Index;

use crate::Ragged;

/// Genes `64 * index` to `64 * index + 63` of a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(crate) struct Word {
    pub(crate) bits: u64,
    pub(crate) index: u32,
}

impl Word {
    pub(crate) fn genes(self) -> impl Iterator<Item = u32> {
        let mut bits = self.bits;
        std::iter::from_fn(move || {
            let gene = (bits != 0).then(|| 64 * self.index + bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
            gene
        })
    }
}

/// Each set as its non-zero words in ascending order: a small set costs its size, and a large one a bit a gene.
#[derive(Debug)]
pub(crate) struct GeneSets {
    sets: Ragged<Word>,
    word_count: usize,
}

impl GeneSets {
    /// From the sets that hold gene 0, those that hold gene 1, and so on.
    pub(crate) fn new(sets: usize, genes: impl IntoIterator<Item: IntoIterator<Item = u32>>) -> Self {
        let mut genes = genes.into_iter().peekable();
        let (mut open, mut touched) = (vec![0u64; sets], vec![0u32; sets + 1]);
        let (mut words, mut index) = (Vec::new(), 0);
        while genes.peek().is_some() {
            let mut count = 0;
            for (bit, sets) in genes.by_ref().take(64).enumerate() {
                for set in sets {
                    touched[count] = set;
                    count += usize::from(open[set as usize] == 0);
                    open[set as usize] |= 1 << bit;
                }
            }
            words.extend(
                touched[..count]
                    .iter()
                    .map(|&set| (set, Word { bits: std::mem::take(&mut open[set as usize]), index })),
            );
            index += 1;
        }
        Self { sets: Ragged::group(sets, words.into_iter()), word_count: index as usize }
    }

    /// The length of a dense bitset of the same genes.
    pub(crate) fn word_count(&self) -> usize {
        self.word_count
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.sets.heap_bytes()
    }
}

impl Index<u32> for GeneSets {
    type Output = [Word];

    #[inline]
    fn index(&self, set: u32) -> &[Word] {
        &self.sets[set as usize]
    }
}

/// How many genes of `set` are in the dense bitset `others`.
#[inline(always)]
pub(crate) fn overlap(set: &[Word], others: &[u64]) -> u32 {
    set.iter().map(|word| (word.bits & others[word.index as usize]).count_ones()).sum()
}

#[inline(always)]
pub(crate) fn size(set: &[Word]) -> u32 {
    set.iter().map(|word| { word.bits }.count_ones()).sum()
}

/// Scratch space for unions and intersections.
pub(crate) struct SetAlgebra {
    /// All zero between calls.
    dense: Vec<u64>,
    touched: Vec<u32>,
    result: Vec<Word>,
}

impl SetAlgebra {
    pub(crate) fn new(sets: &GeneSets) -> Self {
        Self { dense: vec![0; sets.word_count], touched: vec![0; sets.word_count + 1], result: Vec::new() }
    }

    /// The words come in no particular order.
    #[inline]
    pub(crate) fn union<'a>(&mut self, sets: impl Iterator<Item = &'a [Word]>) -> &[Word] {
        let mut count = 0;
        for set in sets {
            for word in set {
                let dense = &mut self.dense[word.index as usize];
                self.touched[count] = word.index;
                count += usize::from(*dense == 0);
                *dense |= word.bits;
            }
        }
        let drain = |&index: &u32| Word { bits: std::mem::take(&mut self.dense[index as usize]), index };
        self.result.clear();
        self.result.extend(self.touched[..count].iter().map(drain));
        &self.result
    }

    /// Some words of the result may be zero.
    #[inline]
    pub(crate) fn intersection<'a>(&mut self, mut sets: impl Iterator<Item = &'a [Word]>) -> &[Word] {
        self.result.clear();
        self.result.extend(sets.next().unwrap_or_default());
        for set in sets {
            set.iter().for_each(|word| self.dense[word.index as usize] = word.bits);
            self.result.iter_mut().for_each(|word| word.bits &= self.dense[word.index as usize]);
            set.iter().for_each(|word| self.dense[word.index as usize] = 0);
        }
        &self.result
    }
}
