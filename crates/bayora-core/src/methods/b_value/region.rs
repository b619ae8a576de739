//! The part of the graph in which the chains are slowest.
//!
//! A term with a strong signal and several parents pulls up one parent's line or another's. Crossing between those
//! modes takes hundreds of sweeps, but of a few hundred nodes only.

use super::model::Model;
use crate::mcmc::Precision;

/// Nodes in ascending order, without the root. Every parent of a node inside is inside.
pub(super) struct Region {
    pub(super) inside: Vec<usize>,
    pub(super) outside: Vec<usize>,
    /// How often to sweep it in an iteration.
    pub(super) sweeps: usize,
}

/// For each node, the most iterations that it has ever seemed to need. A node that the region has sped up must stay
/// in it.
pub(super) struct Needs(Vec<f64>);

/// The region is chosen after this many iterations, and again whenever the run has about doubled.
pub(super) const FIRST_CHOICE: u64 = 40;
/// The other nodes need about as many iterations.
const LEAST_NEED: f64 = 300.0;
const MOST_SWEEPS: usize = 200;

impl Needs {
    pub(super) fn new(nodes: usize) -> Self {
        Self(vec![0.0; nodes])
    }

    pub(super) fn update(&mut self, iterations: u64, precisions: impl Iterator<Item = Precision>) {
        for (need, precision) in self.0.iter_mut().zip(precisions) {
            *need = need.max(iterations as f64 * precision.excess(super::MCSE));
        }
    }

    /// The slowest nodes, their children that can change parents, and all above them, up to a tenth of the graph.
    pub(super) fn region(&self, model: &Model) -> Option<Region> {
        let worst = self.0.iter().copied().fold(0.0, f64::max);
        let mut slow: Vec<usize> =
            (1..model.len()).filter(|&node| self.0[node] > LEAST_NEED.max(0.1 * worst)).collect();
        slow.sort_by(|&a, &b| self.0[b].total_cmp(&self.0[a]));
        let (mut is_inside, mut size, mut waiting) = (vec![false; model.len()], 0, Vec::new());
        for node in slow {
            waiting.push(node as u32);
            waiting.extend(model.children[node].iter().filter(|&&child| model.parents[child as usize].len() > 1));
            while let Some(node) = waiting.pop() {
                if !std::mem::replace(&mut is_inside[node as usize], true) {
                    size += 1;
                    waiting.extend(&model.parents[node as usize]);
                }
            }
            if 10 * size > model.len() {
                break;
            }
        }
        // For a need of 1,000 iterations, the sweeps together cost as much as one of the whole graph.
        let sweeps = ((worst / 1000.0).sqrt() * model.len() as f64 / size as f64).ceil() as usize;
        let (inside, outside) = (1..model.len()).partition(|&node| is_inside[node]);
        (size > 0).then_some(Region { inside, outside, sweeps: sweeps.min(MOST_SWEEPS) })
    }
}
