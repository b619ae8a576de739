//! What one sparse vector shares with many others.

use crate::Ragged;
use crate::cpu::natively;

/// An inverted index over some of the vectors, the targets. A query costs only the entries that it shares with them.
pub(crate) struct Overlaps<T> {
    /// Each vector as its features and their values.
    vectors: Ragged<(u32, T)>,
    /// For each feature, the targets that have it and their values.
    holders: Vec<Vec<(u32, T)>>,
    /// For each vector, the latest query's result so far, or [`UNMET`].
    folded: Vec<f64>,
    met: Vec<u32>,
}

const UNMET: f64 = -1.0;

impl<T: Copy> Overlaps<T> {
    pub(crate) fn new(vectors: Ragged<(u32, T)>, features: usize) -> Self {
        let count = vectors.len();
        Self { vectors, holders: vec![Vec::new(); features], folded: vec![UNMET; count], met: vec![0; count + 1] }
    }

    pub(crate) fn add_target(&mut self, target: usize) {
        for &(feature, value) in &self.vectors[target] {
            self.holders[feature as usize].push((target as u32, value));
        }
    }

    /// For each target that shares a feature with `query`, folds their pairs of values from 0 and visits the result.
    /// `step` must not return a negative number.
    pub(crate) fn fold(&mut self, query: usize, step: impl Fn(f64, T, T) -> f64, mut visit: impl FnMut(usize, f64)) {
        let mut count = 0;
        natively(
            #[inline(always)]
            || {
                for &(feature, own) in &self.vectors[query] {
                    for &(target, value) in &self.holders[feature as usize] {
                        let folded = &mut self.folded[target as usize];
                        self.met[count] = target;
                        count += usize::from(*folded == UNMET);
                        *folded = step(folded.max(0.0), own, value);
                    }
                }
            },
        );
        for &target in &self.met[..count] {
            visit(target as usize, std::mem::replace(&mut self.folded[target as usize], UNMET));
        }
    }
}
