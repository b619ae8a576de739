//! The proposal of both sweeps: a node changes its parent and its value, and carries its subtree along.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, Random};
use super::state::{Message, exponentiate, of_parent, pick, select_bits, total};

/// Proposals that leave the Gaussian tree invariant, so that only the remainders decide their acceptance.
pub(super) struct Proposer<'a, V: Lanes> {
    pub(super) random: Random<V>,
    weights: &'a mut [V],
    variance: V,
    rho: f32,
    /// sigma sqrt(1 - rho^2).
    spread: V,
}

/// A node as it stands.
#[derive(Clone, Copy)]
pub(super) struct Node<'a, V: Lanes> {
    pub(super) parents: &'a [u32],
    pub(super) chosen: V::Bits,
    pub(super) phi: V,
    pub(super) follows: V,
    pub(super) message: Message<V>,
}

/// Without it, terms flip between their parents in lockstep.
const LAZINESS: f32 = 0.8;

impl<'a, V: Lanes> Proposer<'a, V> {
    #[inline(always)]
    pub(super) fn new(random: Random<V>, weights: &'a mut [V], variance: V, rho: f32) -> Self {
        Self { random, weights, variance, rho, spread: (variance * (1.0 - rho * rho)).sqrt() }
    }

    /// A new parent and a shift of phi, by which the node's standardised innovation z becomes
    /// rho z + sqrt(1 - rho^2) N(0, 1). `phi` has the parents' values.
    #[inline(always)]
    pub(super) fn propose(&mut self, node: Node<V>, phi: &[V]) -> (V::Bits, V) {
        let (old_parent, y) = (of_parent(phi, node.parents, node.chosen), node.follows);
        let (chosen, new_parent) = match *node.parents {
            [_] => (node.chosen, old_parent),
            [first, second] => self.other_of_two(node, old_parent, [first, second], phi),
            _ => self.other_of_many(node, phi),
        };
        let innovation = node.phi - y * self.variance.mul_add(node.message.b, old_parent);
        let noise = self.spread * y.sqrt() * self.random.normal();
        (chosen, y.mul_add(new_parent - old_parent, innovation.mul_add(self.rho - 1.0, noise)))
    }

    /// Picks a parent p other than the chosen one c in proportion to its weight q, and takes it with probability
    /// 0.8 min(1, (Q - q_c) / (Q - q_p)). Plain Gibbs would switch far more rarely.
    #[inline(always)]
    fn other_of_many(&mut self, node: Node<V>, phi: &[V]) -> (V::Bits, V) {
        let weights = &mut self.weights[..node.parents.len()];
        for (weight, &parent) in weights.iter_mut().zip(node.parents) {
            *weight = node.ln_weight(phi[parent as usize]);
        }
        exponentiate(weights);
        let mut current = node.phi.same(0.0);
        for (weight, &parent) in weights.iter_mut().zip(node.parents) {
            let is_chosen = node.chosen.simd_eq(parent);
            current += weight.only(is_chosen);
            *weight = weight.only(!is_chosen);
        }
        let (others, u) = (total(weights), self.random.uniform());
        let (parent, weight) = pick(node.parents, weights, self.random.uniform() * others);
        let switch = u.simd_lt(LAZINESS) & (u * (others - weight + current)).simd_lt(others * LAZINESS);
        let chosen = select_bits::<V>(switch, parent, node.chosen);
        (chosen, of_parent(phi, node.parents, chosen))
    }

    /// The same rule for two parents, as most terms with several have.
    #[inline(always)]
    fn other_of_two(&mut self, node: Node<V>, current: V, [first, second]: [u32; 2], phi: &[V]) -> (V::Bits, V) {
        let other = node.chosen.simd_eq(first).select(phi[second as usize], phi[first as usize]);
        let chance = (node.ln_weight(other) - node.ln_weight(current)).min(0.0).exp() * LAZINESS;
        let switch = self.random.uniform().simd_lt(chance);
        (select_bits::<V>(switch, node.chosen ^ (first ^ second), node.chosen), switch.select(other, current))
    }
}

impl<V: Lanes> Node<'_, V> {
    /// ln q = y (b phi_p - a phi_p^2 / 2): how well a parent suits the node's subtree.
    #[inline(always)]
    fn ln_weight(&self, parent: V) -> V {
        (self.message.a * -0.5).mul_add(parent, self.message.b) * parent * self.follows
    }
}
