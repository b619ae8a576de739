//! The state of a vector of chains.
//!
//! Each node hangs from one chosen parent, so each chain has a tree. Under the [sites](super::tuning::Site) that
//! tree is Gaussian, and a node's subtree can be integrated out into a [`Message`]. The moves propose from that
//! Gaussian, and accept by the change in the remainders r, so they are exact.

use fearless_simd::prelude::*;
use rand::RngExt;

use super::lanes::{Lanes, Random};
use super::model::Model;
use super::quick_sweep::Gain;
use super::tuning::Site;
use crate::mcmc::Generator;

/// What a subtree says of its top node: exp(b phi - a phi^2 / 2).
///
/// With v = sigma^2 and y = 1 / (1 + v a), phi given its parent's is N(y (parent + v b), v y).
#[derive(Clone, Copy)]
pub(super) struct Message<V> {
    pub(super) a: V,
    pub(super) b: V,
}

impl<V: Lanes> Message<V> {
    /// That of a node without children.
    #[inline(always)]
    pub(super) fn of(site: Site, zero: V) -> Self {
        Self { a: zero.same(site.w), b: zero.same(site.h) }
    }

    /// y.
    #[inline(always)]
    pub(super) fn follows(self, variance: V) -> V {
        variance.mul_add(self.a, 1.0).recip()
    }

    /// Adds y times this to the chosen parent's.
    #[inline(always)]
    pub(super) fn pass_up(self, messages: &mut [Self], parents: &[u32], chosen: V::Bits, follows: V) {
        for &parent in parents {
            let (y, sum) = (follows.only(chosen.simd_eq(parent)), &mut messages[parent as usize]);
            *sum = Self { a: y.mul_add(self.a, sum.a), b: y.mul_add(self.b, sum.b) };
        }
    }
}

/// The model, as the moves of one batch see it.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) model: &'a Model,
    pub(super) sites: &'a [Site],
    /// Early in the burn-in the remainders are ignored, so that chains reach the bulk before the sites fit.
    pub(super) is_exact: bool,
}

impl Target<'_> {
    /// r(phi) for a node.
    #[inline(always)]
    pub(super) fn remainder<V: Lanes>(&self, node: usize, phi: V) -> V {
        match self.model.curve(node) {
            Some(curve) => self.sites[node].remainder(&curve.at(phi), phi),
            None => phi.same(0.0),
        }
    }

    /// r(phi) for every node. In a loop of their own, the look-ups overlap.
    #[inline(always)]
    pub(super) fn remainders<V: Lanes>(&self, phi: &[V], remainders: &mut [V]) {
        for (node, (&phi, remainder)) in phi.iter().zip(remainders).enumerate() {
            *remainder = self.remainder(node, phi);
        }
    }
}

/// The vectors have an entry for each node.
pub(super) struct State<V: Lanes> {
    pub(super) zero: V,
    pub(super) random: Random<V>,
    /// For the few draws that are made one chain at a time.
    pub(super) generators: Vec<Generator>,
    /// sigma^2.
    pub(super) variance: V,
    pub(super) phi: Vec<V>,
    pub(super) remainders: Vec<V>,
    /// The chosen parent.
    pub(super) chosen: Vec<V::Bits>,
    pub(super) messages: Vec<Message<V>>,
    /// y: how much of a shift in its parent a node follows.
    pub(super) follows: Vec<V>,
    /// Room that each move uses in its own way. The root's entries stay 0.
    pub(super) scratch: [Vec<V>; 4],
    pub(super) spare_messages: Vec<Message<V>>,
    pub(super) spare_chosen: Vec<V::Bits>,
    pub(super) gains: Vec<Gain<V>>,
    /// Room for a number for each parent of one node.
    pub(super) weights: Vec<V>,
}

impl<V: Lanes> State<V> {
    /// Starts far apart: sigma is log-uniform on [0.1, 1], parents are uniform, and phi comes from the Gaussian tree.
    #[inline(always)]
    pub(super) fn new(cpu: V::Cpu, target: Target, mut generators: Vec<Generator>) -> Self {
        let (model, zero) = (target.model, V::splat(cpu, 0.0));
        let mut sigma = zero;
        for (lane, generator) in generators.iter_mut().enumerate() {
            sigma[lane] = model.options.sigma.unwrap_or_else(|| 0.1f64.powf(generator.random())) as f32;
        }
        let zeros = vec![zero; model.len()];
        let messages = vec![Message { a: zero, b: zero }; model.len()];
        let mut state = Self {
            zero,
            random: Random::new(cpu, &mut generators),
            generators,
            variance: sigma * sigma,
            phi: zeros.clone(),
            remainders: zeros.clone(),
            chosen: vec![zero.to_bits(); model.len()],
            spare_messages: messages.clone(),
            spare_chosen: vec![zero.to_bits(); model.len()],
            gains: vec![Gain::zero(zero); model.len()],
            messages,
            follows: zeros.clone(),
            scratch: [(); 4].map(|()| zeros.clone()),
            weights: vec![zero; model.parents.iter().map(<[u32]>::len).max().unwrap_or(0)],
        };
        // While phi is 0 everywhere, every parent is equally likely.
        state.redraw_parents(model);
        state.pass_messages(target);
        for node in 1..model.len() {
            let (v, y) = (state.variance, state.follows[node]);
            let parent = of_parent(&state.phi, &model.parents[node], state.chosen[node]);
            state.phi[node] = y * v.mul_add(state.messages[node].b, parent) + (v * y).sqrt() * state.random.normal();
        }
        state
    }

    /// Computes `messages` and `follows` for the current tree and variance.
    #[inline(always)]
    pub(super) fn pass_messages(&mut self, target: Target) {
        messages_at(self.variance, target, &self.chosen, &mut self.messages, &mut self.follows);
    }
}

/// From the leaves up: a = w + the sum of y a over the node's tree children, and likewise b from h.
#[inline(always)]
pub(super) fn messages_at<V: Lanes>(
    variance: V,
    target: Target,
    chosen: &[V::Bits],
    messages: &mut [Message<V>],
    follows: &mut [V],
) {
    for (message, &site) in messages.iter_mut().zip(target.sites) {
        *message = Message::of(site, variance);
    }
    for node in (1..messages.len()).rev() {
        follows[node] = messages[node].follows(variance);
        messages[node].pass_up(messages, &target.model.parents[node], chosen[node], follows[node]);
    }
}

/// In each lane, the value at the chosen one of `parents`.
#[inline(always)]
pub(super) fn of_parent<V: Lanes>(values: &[V], parents: &[u32], chosen: V::Bits) -> V {
    let [value] = of_parent_each([values], parents, chosen);
    value
}

/// [`of_parent`] for several quantities at once.
#[inline(always)]
pub(super) fn of_parent_each<V: Lanes, const N: usize>(values: [&[V]; N], parents: &[u32], chosen: V::Bits) -> [V; N] {
    let mut found = [values[0][parents[0] as usize]; N];
    for i in 1..N {
        found[i] = values[i][parents[0] as usize];
    }
    for &parent in &parents[1..] {
        let is_chosen = chosen.simd_eq(parent);
        for i in 0..N {
            found[i] = is_chosen.select(values[i][parent as usize], found[i]);
        }
    }
    found
}

/// In each lane, adds to the value at the chosen one of `parents`.
#[inline(always)]
pub(super) fn add_to_parent<V: Lanes>(values: &mut [V], parents: &[u32], chosen: V::Bits, amount: V) {
    for &parent in parents {
        values[parent as usize] += amount.only(chosen.simd_eq(parent));
    }
}

/// Turns log weights into weights whose largest is 1, and returns the log of that largest.
#[inline(always)]
pub(super) fn exponentiate<V: Lanes>(weights: &mut [V]) -> V {
    if let [first, second] = weights {
        let (largest, first_is_larger) = (first.max(*second), first.simd_ge(*second));
        let (one, smaller) = (largest.same(1.0), (-(*first - *second).abs()).exp());
        (*first, *second) = (first_is_larger.select(one, smaller), first_is_larger.select(smaller, one));
        return largest;
    }
    let mut largest = weights[0];
    for &weight in &weights[1..] {
        largest = largest.max(weight);
    }
    for weight in weights {
        *weight = (*weight - largest).exp();
    }
    largest
}

#[inline(always)]
pub(super) fn total<V: Lanes>(weights: &[V]) -> V {
    let mut sum = weights[0];
    for &weight in &weights[1..] {
        sum += weight;
    }
    sum
}

/// The parent in whose weight `point` falls, with the weights laid end to end, and that weight.
#[inline(always)]
pub(super) fn pick<V: Lanes>(parents: &[u32], weights: &[V], point: V) -> (V::Bits, V) {
    let cpu = point.token();
    let (mut parent, mut weight, mut passed) = (V::Bits::splat(cpu, parents[0]), weights[0], weights[0]);
    for (&next, &next_weight) in parents[1..].iter().zip(&weights[1..]) {
        let is_beyond = point.simd_ge(passed) & next_weight.simd_gt(0.0);
        parent = select_bits::<V>(is_beyond, V::Bits::splat(cpu, next), parent);
        weight = is_beyond.select(next_weight, weight);
        passed += next_weight;
    }
    (parent, weight)
}

#[inline(always)]
pub(super) fn select_bits<V: Lanes>(mask: V::Mask, if_set: V::Bits, otherwise: V::Bits) -> V::Bits {
    mask.select(V::from_bits(if_set), V::from_bits(otherwise)).to_bits()
}
