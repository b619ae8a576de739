//! The sweep that costs one pass up and one pass down, whatever the depth.
//!
//! With a polynomial in place of each remainder, the remainders of a whole subtree are one polynomial in the shift of
//! its top node, and that passes up the tree as a message. A sweep on this surrogate, up or down at the toss of a
//! coin, is reversible. So it is a valid proposal, and one test of its total error makes it exact (Liu 2001,
//! surrogate transitions). It pays when posteriors are narrow enough for the polynomials to fit.

use fearless_simd::prelude::*;
use rand::RngExt;

use super::lanes::{Blend, Lanes, Sum};
use super::model::Model;
use super::proposal::{Node, Proposer};
use super::region::Region;
use super::state::{Message, State, Target, of_parent, select_bits};
use super::tuning::{DEGREE, Surrogate};
use crate::mcmc::Generator;

/// The change in a subtree's remainders as a function of a shift: the coefficients of its powers from 1 on.
#[derive(Clone, Copy)]
pub(super) struct Gain<V>([V; DEGREE]);

impl<V: Lanes> Gain<V> {
    pub(super) fn zero(zero: V) -> Self {
        Self([zero; DEGREE])
    }

    #[inline(always)]
    fn at(&self, shift: V) -> V {
        let mut sum = self.0[DEGREE - 1];
        for power in (0..DEGREE - 1).rev() {
            sum = sum.mul_add(shift, self.0[power]);
        }
        sum * shift
    }

    /// The same function of a further shift, by Horner's scheme.
    #[inline(always)]
    fn after(mut self, shift: V) -> Self {
        for lowest in 0..DEGREE {
            for power in (lowest.saturating_sub(1)..DEGREE - 1).rev() {
                self.0[power] = self.0[power + 1].mul_add(shift, self.0[power]);
            }
        }
        self
    }

    /// Adds this to the chosen parent's, of whose shift it sees the share `follows`.
    #[inline(always)]
    fn pass_up(self, gains: &mut [Self], parents: &[u32], chosen: V::Bits, follows: V) {
        for &parent in parents {
            let (y, sum) = (follows.only(chosen.simd_eq(parent)), &mut gains[parent as usize]);
            let mut factor = y;
            for power in 0..DEGREE {
                sum.0[power] = factor.mul_add(self.0[power], sum.0[power]);
                factor *= y;
            }
        }
    }
}

impl Surrogate {
    #[inline(always)]
    fn around<V: Lanes>(&self, phi: V) -> Gain<V> {
        let mut gain = Gain([phi; DEGREE]);
        for power in 0..DEGREE {
            gain.0[power] = phi.same(self.coefficients[power]);
        }
        gain.after(phi - self.centre)
    }
}

impl<V: Lanes> State<V> {
    /// It leaves the messages stale, and returns the number of chains that accept.
    #[inline(always)]
    pub(super) fn sweep_quickly(&mut self, target: Target, surrogates: &[Surrogate], rho: f32, is_upward: bool) -> u32 {
        let mut error = Sum::new(self.zero);
        self.forget_subtrees(target, surrogates);
        self.sweep_surrogate(target.model, 1..target.model.len(), rho, is_upward, &mut error);
        self.correct(target, error)
    }

    /// Many sweeps of a few nodes, with one correction. The other nodes keep their parents and follow them, so
    /// their subtrees need gathering only once.
    #[inline(always)]
    pub(super) fn sweep_region(
        &mut self,
        target: Target,
        surrogates: &[Surrogate],
        region: &Region,
        coin: &mut Generator,
    ) {
        let (model, mut error) = (target.model, Sum::new(self.zero));
        self.forget_subtrees(target, surrogates);
        for &node in region.outside.iter().rev() {
            self.follows[node] = self.messages[node].follows(self.variance);
            let (parents, chosen) = (&model.parents[node], self.chosen[node]);
            self.messages[node].pass_up(&mut self.messages, parents, chosen, self.follows[node]);
            self.gains[node].pass_up(&mut self.gains, parents, chosen, self.follows[node]);
        }
        let before: Vec<_> = region.inside.iter().map(|&node| (self.phi[node], self.chosen[node])).collect();
        let mut gathered: Vec<_> = region.inside.iter().map(|&node| (self.messages[node], self.gains[node])).collect();
        for _ in 0..region.sweeps {
            self.sweep_surrogate(model, region.inside.iter().copied(), 0.0, coin.random(), &mut error);
            let [shifts, phi_new, ..] = &self.scratch;
            for (&node, (message, gain)) in region.inside.iter().zip(&mut gathered) {
                *gain = gain.after(shifts[node]);
                (self.messages[node], self.gains[node]) = (*message, *gain);
                (self.phi[node], self.chosen[node]) = (phi_new[node], self.spare_chosen[node]);
            }
        }

        let [shifts, phi_new, ..] = &mut self.scratch;
        for (&node, before) in region.inside.iter().zip(before) {
            (self.phi[node], self.chosen[node]) = before;
            shifts[node] = phi_new[node] - self.phi[node];
        }
        for &node in &region.outside {
            shifts[node] = self.follows[node] * of_parent(shifts, &model.parents[node], self.chosen[node]);
            (phi_new[node], self.spare_chosen[node]) = (self.phi[node] + shifts[node], self.chosen[node]);
        }
        self.correct(target, error);
    }

    /// Sets each node's message and gain to those of the node alone.
    #[inline(always)]
    fn forget_subtrees(&mut self, target: Target, surrogates: &[Surrogate]) {
        for (node, (gain, message)) in self.gains.iter_mut().zip(&mut self.messages).enumerate() {
            (*gain, *message) = (surrogates[node].around(self.phi[node]), Message::of(target.sites[node], self.zero));
        }
    }

    /// Proposes parents in `spare_chosen`, and shifts and values in `scratch`. It takes the surrogates' change
    /// from `error`.
    #[inline(always)]
    fn sweep_surrogate(
        &mut self,
        model: &Model,
        nodes: impl DoubleEndedIterator<Item = usize> + Clone,
        rho: f32,
        is_upward: bool,
        error: &mut Sum<V>,
    ) {
        let [shifts, phi_new, ..] = &mut self.scratch;
        let mut proposer = Proposer::new(self.random, &mut self.weights, self.variance, rho);
        for node in nodes.clone().rev() {
            let (parents, mut chosen, mut gain) = (&model.parents[node], self.chosen[node], self.gains[node]);
            let (message, phi) = (self.messages[node], self.phi[node]);
            let follows = message.follows(self.variance);
            if is_upward {
                let here = Node { parents, chosen, phi, follows, message };
                (chosen, shifts[node]) = step(&mut proposer, here, &self.phi, &gain, error);
                gain = gain.after(shifts[node]);
            }
            (self.spare_chosen[node], self.follows[node]) = (chosen, follows);
            message.pass_up(&mut self.messages, parents, chosen, follows);
            gain.pass_up(&mut self.gains, parents, chosen, follows);
        }
        for node in nodes {
            let (parents, chosen, follows) = (&model.parents[node], self.spare_chosen[node], self.follows[node]);
            let inherited = follows * of_parent(shifts, parents, chosen);
            if !is_upward {
                let (message, phi) = (self.messages[node], self.phi[node] + inherited);
                let (here, gain) = (Node { parents, chosen, phi, follows, message }, self.gains[node].after(inherited));
                (self.spare_chosen[node], shifts[node]) = step(&mut proposer, here, phi_new, &gain, error);
            }
            shifts[node] += inherited;
            phi_new[node] = self.phi[node] + shifts[node];
        }
        self.random = proposer.random;
    }

    /// Accepts the proposal by the change in the exact remainders, less that in the surrogates.
    #[inline(always)]
    fn correct(&mut self, target: Target, mut error: Sum<V>) -> u32 {
        let [_, phi_new, remainders_new, _] = &mut self.scratch;
        target.remainders(phi_new, remainders_new);
        for (&new, &old) in remainders_new.iter().zip(&self.remainders) {
            error.add(new - old);
        }
        let error = if target.is_exact { error.total() } else { self.zero };
        let accept = self.random.uniform().simd_lt(error.exp());
        std::mem::swap(&mut self.chosen, &mut self.spare_chosen);
        std::mem::swap(&mut self.phi, phi_new);
        std::mem::swap(&mut self.remainders, remainders_new);
        if accept.any_false() {
            let rejected = Blend::new(self.zero, !accept);
            rejected.copy(phi_new, &mut self.phi);
            rejected.copy(remainders_new, &mut self.remainders);
            for (new, &old) in self.chosen.iter_mut().zip(&self.spare_chosen) {
                *new = rejected.bits(old, *new);
            }
        }
        accept.to_bitmask().count_ones()
    }
}

/// One node's move on the surrogate: its parent and its shift afterwards.
#[inline(always)]
fn step<V: Lanes>(
    proposer: &mut Proposer<V>,
    node: Node<V>,
    phi: &[V],
    gain: &Gain<V>,
    error: &mut Sum<V>,
) -> (V::Bits, V) {
    let (parent, shift) = proposer.propose(node, phi);
    let gain = gain.at(shift);
    let accept = proposer.random.uniform().simd_lt(gain.exp());
    error.add(-gain.only(accept));
    (select_bits::<V>(accept, parent, node.chosen), shift.only(accept))
}
