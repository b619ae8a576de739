//! The main move: each node in turn changes its parent and its value, and carries its subtree along.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::Lanes;
use super::state::{
    Message, State, Target, add_to_parent, exponentiate, of_parent, of_parent_each, pick, select_bits, total,
};

/// The slices of a [`State`] that a sweep works on.
///
/// Nearly every proposal is accepted, so it is written into `phi` at once. The pass for the next level takes it
/// back where it was rejected.
struct Sweep<'a, V: Lanes> {
    target: Target<'a>,
    phi: &'a mut [V],
    remainders: &'a mut [V],
    chosen: &'a mut [V::Bits],
    follows: &'a [V],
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
    /// One level at a time from the top. It needs valid messages, and leaves them stale.
    ///
    /// A node's innovation z becomes rho z + sqrt(1 - rho^2) N(0, 1). The messages of a level depend only on the
    /// parents chosen below it, which have not changed yet.
    #[inline(always)]
    pub(super) fn sweep(&mut self, target: Target, rho: f32, skip: impl Fn(usize) -> bool) {
        let (model, zero, v, nodes) = (target.model, self.zero, self.variance, self.phi.len());
        let [shifts, old_remainders, rejected, gains] = &mut self.scratch;
        let mut sweep = Sweep {
            target,
            phi: &mut self.phi[..nodes],
            remainders: &mut self.remainders[..nodes],
            chosen: &mut self.chosen[..nodes],
            follows: &self.follows[..nodes],
            shifts: &mut shifts[..nodes],
            old_remainders: &mut old_remainders[..nodes],
            rejected: &mut rejected[..nodes],
            gains: &mut gains[..nodes],
        };
        let (mut random, mut old_parents) = (self.random, Vec::new());
        let spread = (v * (1.0 - rho * rho)).sqrt();
        sweep.rejected.fill(zero);
        sweep.shifts.fill(zero);
        sweep.old_remainders.copy_from_slice(sweep.remainders);
        for (depth, level) in model.levels.iter().enumerate() {
            sweep.settle(level.clone());
            if skip(depth) {
                continue;
            }
            old_parents.clear();
            old_parents.extend_from_slice(&sweep.chosen[level.clone()]);
            for node in level.clone() {
                let (parents, y, message) = (&model.parents[node], sweep.follows[node], self.messages[node]);
                let old_parent = of_parent(sweep.phi, parents, sweep.chosen[node]);
                let mut new_parent = old_parent;
                if parents.len() > 1 {
                    let weights = &mut self.weights[..parents.len()];
                    sweep.propose_parent(node, message, weights, random.uniform(), random.uniform());
                    new_parent = of_parent(sweep.phi, parents, sweep.chosen[node]);
                }
                let innovation = sweep.phi[node] - y * v.mul_add(message.b, old_parent);
                let noise = spread * y.sqrt() * random.normal();
                sweep.shift(node, y.mul_add(new_parent - old_parent, innovation.mul_add(rho - 1.0, noise)));
            }
            sweep.carry(level.end..nodes);
            for (node, &old_parent) in level.clone().zip(&old_parents) {
                let gain = if target.is_exact { sweep.gains[node] } else { zero };
                let reject = !random.uniform().simd_lt(gain.exp());
                sweep.chosen[node] = select_bits::<V>(reject, old_parent, sweep.chosen[node]);
                sweep.take_back(node, zero.same(1.0).only(reject));
                sweep.shifts[node] = zero;
            }
        }
        self.random = random;
        sweep.gains[0] = zero;
    }
}

impl<V: Lanes> Sweep<'_, V> {
    /// Parent p has the weight q = exp(y (b phi_p - a phi_p^2 / 2)). This picks another than the chosen one c in
    /// proportion, and takes it with probability 0.8 min(1, (Q - q_c) / (Q - q_p)). Plain Gibbs would switch too
    /// rarely, and without the 0.8 terms flip in lockstep.
    #[inline(always)]
    fn propose_parent(&mut self, node: usize, message: Message<V>, weights: &mut [V], which: V, whether: V) {
        const LAZINESS: f32 = 0.8;
        let (parents, chosen, y) = (&self.target.model.parents[node], self.chosen[node], self.follows[node]);
        let (linear, quadratic) = (y * message.b, y * message.a * -0.5);
        for (weight, &parent) in weights.iter_mut().zip(parents) {
            let phi = self.phi[parent as usize];
            *weight = quadratic.mul_add(phi, linear) * phi;
        }
        exponentiate(weights);
        let mut current = y.same(0.0);
        for (weight, &parent) in weights.iter_mut().zip(parents) {
            let is_chosen = chosen.simd_eq(parent);
            current = is_chosen.select(*weight, current);
            *weight = weight.only(!is_chosen);
        }
        let others = total(weights);
        let (parent, weight) = pick(parents, weights, which * others);
        let switch = whether.simd_lt(LAZINESS) & (whether * (others - weight + current)).simd_lt(others * LAZINESS);
        self.chosen[node] = select_bits::<V>(switch, parent, chosen);
    }

    /// Passes the level's shifts down to the nodes below it, and their gains back up.
    #[inline(always)]
    fn carry(&mut self, below: Range<usize>) {
        let parents = &self.target.model.parents;
        for node in below.clone() {
            let [shift, rejected] = of_parent_each([self.shifts, self.rejected], &parents[node], self.chosen[node]);
            self.take_back(node, rejected);
            self.shift(node, self.follows[node] * shift);
        }
        for node in below.rev() {
            let gain = self.gains[node];
            add_to_parent(self.gains, &parents[node], self.chosen[node], gain);
        }
    }

    /// Closes the latest proposal for the nodes of a level.
    #[inline(always)]
    fn settle(&mut self, level: Range<usize>) {
        for node in level {
            self.take_back(node, of_parent(self.rejected, &self.target.model.parents[node], self.chosen[node]));
            self.shifts[node] = self.shifts[node].same(0.0);
        }
    }

    #[inline(always)]
    fn take_back(&mut self, node: usize, rejected: V) {
        self.rejected[node] = rejected;
        self.phi[node] = (-rejected).mul_add(self.shifts[node], self.phi[node]);
        self.remainders[node] = rejected.simd_gt(0.0).select(self.old_remainders[node], self.remainders[node]);
    }

    #[inline(always)]
    fn shift(&mut self, node: usize, shift: V) {
        let (phi, old_remainder) = (self.phi[node] + shift, self.remainders[node]);
        (self.phi[node], self.shifts[node], self.old_remainders[node]) = (phi, shift, old_remainder);
        self.remainders[node] = self.target.remainder(node, phi);
        self.gains[node] = self.remainders[node] - old_remainder;
    }
}
