//! The sweep that costs one pass up and one pass down, whatever the depth.
//!
//! With a polynomial in place of each remainder, the remainders of a whole subtree are one polynomial in the shift of
//! its top node, and that passes up the tree as a message. A sweep on this surrogate, up or down at the toss of a
//! coin, is reversible. So it is a valid proposal, and one test of its total error makes it exact (Liu 2001,
//! surrogate transitions). It pays when posteriors are narrow enough for the polynomials to fit.

use fearless_simd::prelude::*;

use super::lanes::{Blend, Lanes, Sum};
use super::proposal::{Node, Proposer};
use super::state::{Message, State, Target, of_parent, select_bits};
use super::tuning::{DEGREE, Surrogate};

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

    /// Adds a child's, which sees the share `follows` of the shift.
    #[inline(always)]
    fn add(&mut self, child: &Self, follows: V) {
        let mut factor = follows;
        for power in 0..DEGREE {
            self.0[power] = factor.mul_add(child.0[power], self.0[power]);
            factor *= follows;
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
    /// Going down it needs valid messages, and either way it leaves them stale. It returns the number of chains that accept.
    #[inline(always)]
    pub(super) fn sweep_quickly(&mut self, target: Target, surrogates: &[Surrogate], rho: f32, is_upward: bool) -> u32 {
        let (model, zero, v) = (target.model, self.zero, self.variance);
        let [shifts, phi_new, remainders_new, _] = &mut self.scratch;
        let mut proposer = Proposer::new(self.random, &mut self.weights, v, rho);
        // The change in the exact remainders, less that in the surrogates.
        let mut error = Sum::new(zero);

        for (node, gain) in self.gains.iter_mut().enumerate() {
            *gain = surrogates[node].around(self.phi[node]);
            if is_upward {
                self.messages[node] = Message::of(target.sites[node], zero);
            }
        }
        for node in (1..model.len()).rev() {
            let (parents, mut chosen, mut gain) = (&model.parents[node], self.chosen[node], self.gains[node]);
            // Going up, the parents chosen below have just changed, and the messages with them.
            if is_upward {
                let (message, phi) = (self.messages[node], self.phi[node]);
                let follows = message.follows(v);
                let here = Node { parents, chosen, phi, follows, message };
                (chosen, shifts[node]) = step(&mut proposer, here, &self.phi, &gain, &mut error);
                (self.spare_chosen[node], self.follows[node], gain) = (chosen, follows, gain.after(shifts[node]));
                message.pass_up(&mut self.messages, parents, chosen, follows);
            }
            for &parent in parents {
                self.gains[parent as usize].add(&gain, self.follows[node].only(chosen.simd_eq(parent)));
            }
        }
        for node in 1..model.len() {
            let (parents, follows) = (&model.parents[node], self.follows[node]);
            let chosen = if is_upward { self.spare_chosen[node] } else { self.chosen[node] };
            let inherited = follows * of_parent(shifts, parents, chosen);
            if !is_upward {
                let (message, phi) = (self.messages[node], self.phi[node] + inherited);
                let (here, gain) = (Node { parents, chosen, phi, follows, message }, self.gains[node].after(inherited));
                (self.spare_chosen[node], shifts[node]) = step(&mut proposer, here, phi_new, &gain, &mut error);
            }
            shifts[node] += inherited;
            phi_new[node] = self.phi[node] + shifts[node];
        }
        target.remainders(phi_new, remainders_new);
        for (&new, &old) in remainders_new.iter().zip(&self.remainders) {
            error.add(new - old);
        }

        let error = if target.is_exact { error.total() } else { zero };
        let accept = proposer.random.uniform().simd_lt(error.exp());
        self.random = proposer.random;
        std::mem::swap(&mut self.chosen, &mut self.spare_chosen);
        std::mem::swap(&mut self.phi, phi_new);
        std::mem::swap(&mut self.remainders, remainders_new);
        if accept.any_false() {
            let rejected = Blend::new(zero, !accept);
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
