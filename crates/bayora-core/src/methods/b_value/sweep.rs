//! The sweep that accepts each node's proposal by the exact remainders of its subtree.
//!
//! It suits any posterior, and costs terms times depth.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::Lanes;
use super::proposal::{Node, Proposer};
use super::state::{State, Target, add_to_parent, of_parent, of_parent_each, select_bits};

/// The slices of a [`State`] that the sweep works on.
///
/// Nearly every proposal is accepted, so it is written into `phi` at once. The pass for the next level takes it
/// back where it was rejected.
struct Sweep<'a, V: Lanes> {
    target: Target<'a>,
    phi: &'a mut [V],
    remainders: &'a mut [V],
    /// How far the latest proposal moved each node.
    shifts: &'a mut [V],
    /// The remainders from before that proposal.
    old_remainders: &'a mut [V],
    /// 1 where it was rejected, and 0 elsewhere.
    rejected: &'a mut [V],
    /// The change in the remainders of each subtree.
    gains: &'a mut [V],
}

impl<V: Lanes> State<V> {
    /// One level at a time from the top. It needs valid messages, and leaves them stale: those of a level depend only
    /// on the parents chosen below it, which have not changed yet.
    #[inline(always)]
    pub(super) fn sweep_by_levels(&mut self, target: Target, rho: f32) {
        let (model, zero, nodes) = (target.model, self.zero, self.phi.len());
        let [shifts, old_remainders, rejected, gains] = &mut self.scratch;
        let mut sweep = Sweep {
            target,
            phi: &mut self.phi[..nodes],
            remainders: &mut self.remainders[..nodes],
            shifts: &mut shifts[..nodes],
            old_remainders: &mut old_remainders[..nodes],
            rejected: &mut rejected[..nodes],
            gains: &mut gains[..nodes],
        };
        let mut proposer = Proposer::new(self.random, &mut self.weights, self.variance, rho);
        sweep.rejected.fill(zero);
        sweep.shifts.fill(zero);
        for level in &model.levels {
            for node in level.clone() {
                let (parents, chosen) = (&model.parents[node], self.chosen[node]);
                let (phi, remainder) = sweep.settled(node, of_parent(sweep.rejected, parents, chosen));
                let (follows, message) = (self.follows[node], self.messages[node]);
                let (parent, shift) = proposer.propose(Node { parents, chosen, phi, follows, message }, sweep.phi);
                self.spare_chosen[node] = parent;
                sweep.shift(node, (phi, remainder), shift);
            }
            sweep.carry(level.end..nodes, &self.chosen[..nodes], &self.follows[..nodes]);
            for node in level.clone() {
                let accept = proposer.random.uniform().simd_lt(sweep.gains[node].exp());
                self.chosen[node] = select_bits::<V>(accept, self.spare_chosen[node], self.chosen[node]);
                (sweep.phi[node], sweep.remainders[node]) = sweep.settled(node, zero.same(1.0).only(!accept));
                sweep.shifts[node] = zero;
            }
        }
        self.random = proposer.random;
        sweep.gains[0] = zero;
    }
}

impl<V: Lanes> Sweep<'_, V> {
    /// Passes a level's shifts down to the nodes below it, and their gains back up.
    #[inline(always)]
    fn carry(&mut self, below: Range<usize>, chosen: &[V::Bits], follows: &[V]) {
        let parents = &self.target.model.parents;
        for node in below.clone() {
            let [shift, rejected] = of_parent_each([self.shifts, self.rejected], &parents[node], chosen[node]);
            let settled = self.settled(node, rejected);
            self.shift(node, settled, follows[node] * shift);
        }
        for node in below.rev() {
            let gain = self.gains[node];
            add_to_parent(self.gains, &parents[node], chosen[node], gain);
        }
    }

    /// A node's phi and remainder, given the verdict on the latest proposal.
    #[inline(always)]
    fn settled(&mut self, node: usize, rejected: V) -> (V, V) {
        self.rejected[node] = rejected;
        let phi = (-rejected).mul_add(self.shifts[node], self.phi[node]);
        (phi, rejected.simd_gt(0.0).select(self.old_remainders[node], self.remainders[node]))
    }

    #[inline(always)]
    fn shift(&mut self, node: usize, (phi, remainder): (V, V), shift: V) {
        let new_remainder = self.target.remainder(node, phi + shift);
        (self.phi[node], self.remainders[node]) = (phi + shift, new_remainder);
        (self.shifts[node], self.old_remainders[node]) = (shift, remainder);
        self.gains[node] = new_remainder - remainder;
    }
}
