//! Draws: those handed to the caller, and those kept for the summary.

use super::Layout;
use crate::Ragged;

/// The draws of one batch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draws {
    /// The place of their namespace in [`Sampler::layouts`](crate::Sampler::layouts).
    pub namespace: usize,
    /// The number of chains.
    pub chains: usize,
    /// The number of values in one chain's draw.
    pub parameters: usize,
    /// The values, by draw, then by chain, then by parameter.
    pub values: Vec<f64>,
    /// For select, the catalog's numbers of the active terms, by draw and then by chain.
    pub active: Ragged<u32>,
}

impl Draws {
    /// The number of draws of each chain.
    pub fn len(&self) -> usize {
        self.values.len() / (self.chains * self.parameters).max(1)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn reset(&mut self, namespace: usize, layout: &Layout) {
        (self.namespace, self.chains, self.parameters) = (namespace, layout.chains, layout.parameters.len());
        self.values.clear();
        self.active = Ragged::default();
    }
}

/// Evenly spaced states of a run. Whenever they reach their limit, every second one is dropped.
#[derive(Debug)]
pub(crate) struct Trace<T> {
    kept: Vec<T>,
    stride: u64,
    limit: usize,
}

impl<T> Trace<T> {
    /// `limit` must be even.
    pub(crate) fn new(limit: usize) -> Self {
        Self { kept: Vec::new(), stride: 1, limit }
    }

    /// Offers the state of every iteration in turn, from 0.
    #[inline]
    pub(crate) fn offer(&mut self, iteration: u64, state: impl FnOnce() -> T) {
        if iteration & (self.stride - 1) == 0 {
            if self.kept.len() == self.limit {
                self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
                self.stride *= 2;
            }
            self.kept.push(state());
        }
    }

    pub(crate) fn kept(&self) -> &[T] {
        &self.kept
    }
}
