//! The move of sigma, which carries every phi along.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use rand::RngExt;
use rand_distr::{Open01, StandardNormal};

use super::lanes::{Blend, Lanes, Sum};
use super::state::{State, Target, messages_at, of_parent_each};
use super::tuning::Tuning;
use crate::mcmc::Generator;

/// The prior of sigma^2 is cut to this range, which `f32` can work in.
pub(super) const VARIANCES: RangeInclusive<f64> = 1e-8..=1e8;

impl<V: Lanes> State<V> {
    /// Proposes a new variance while each node keeps its parent and its standardised innovation z. It needs and
    /// keeps valid messages, and returns the number of chains that accept.
    ///
    /// The log target in v is the sum of (ln y + v y b^2) / 2 + r(phi) over the nodes, plus the prior.
    #[inline(always)]
    pub(super) fn move_variance(&mut self, target: Target, tuning: &Tuning, is_tuned: bool) -> u32 {
        let (model, v) = (target.model, self.variance);
        let (mut v_new, mut thresholds) = (v, self.zero);
        for (lane, generator) in self.generators.iter_mut().enumerate() {
            let old = f64::from(v[lane]);
            let (ln_new, ln_proposal_ratio) = propose(old.ln(), tuning, is_tuned, generator);
            let new = ln_new.exp();
            let ln_prior = |v: f64| -model.options.variance_shape * v.ln() - model.options.variance_scale / v;
            let threshold = generator.sample::<f64, _>(Open01).ln() - ln_proposal_ratio - ln_prior(new) + ln_prior(old);
            (v_new[lane], thresholds[lane]) =
                if VARIANCES.contains(&new) { (new as f32, threshold as f32) } else { (v[lane], f32::INFINITY) };
        }

        let [phi_new, remainders_new, follows_new, _] = &mut self.scratch;
        messages_at(v_new, target, &self.chosen, &mut self.spare_messages, follows_new);
        let (mut gain, stretch) = (Sum::new(self.zero), v_new / v);
        for node in 1..model.len() {
            let (y, b) = (self.follows[node], self.messages[node].b);
            let (y_new, b_new) = (follows_new[node], self.spare_messages[node].b);
            let [parent, parent_new] = of_parent_each([&self.phi, phi_new], &model.parents[node], self.chosen[node]);
            let (innovation, ratio) = (self.phi[node] - y * v.mul_add(b, parent), y_new / y);
            phi_new[node] = (stretch * ratio).sqrt().mul_add(innovation, y_new * v_new.mul_add(b_new, parent_new));
            gain.add((ratio.ln() + v_new * y_new * b_new * b_new - v * y * b * b) * 0.5);
        }
        target.remainders(phi_new, remainders_new);
        for (&new, &old) in remainders_new.iter().zip(&self.remainders).filter(|_| target.is_exact) {
            gain.add(new - old);
        }

        let accept = gain.total().simd_gt(thresholds);
        self.variance = accept.select(v_new, v);
        let accepted = Blend::new(self.zero, accept);
        for (new, old) in self.spare_messages.iter().zip(&mut self.messages) {
            accepted.write(new.a, &mut old.a);
            accepted.write(new.b, &mut old.b);
        }
        accepted.copy(follows_new, &mut self.follows);
        accepted.copy(phi_new, &mut self.phi);
        accepted.copy(remainders_new, &mut self.remainders);
        accept.to_bitmask().count_ones()
    }
}

/// A new ln v, and the log of the density of the way back over that of the way there.
fn propose(old: f64, tuning: &Tuning, is_tuned: bool, generator: &mut Generator) -> (f64, f64) {
    if is_tuned && generator.random_bool(0.75) {
        // Independently, from a logistic a little wider than the posterior.
        let (centre, scale) = (f64::from(tuning.ln_variance.centre), 0.65 * f64::from(tuning.ln_variance.scale));
        let ln_density = |x: f64| {
            let distance = ((x - centre) / scale).abs();
            -distance - 2.0 * (-distance).exp().ln_1p()
        };
        let u: f64 = generator.sample(Open01);
        let new = centre + scale * (u / (1.0 - u)).ln();
        (new, ln_density(old) - ln_density(new))
    } else {
        // A step with two humps wastes no proposals next to the current value (Yang and Rodríguez 2013).
        let hump = if generator.random() { 0.95 } else { -0.95 };
        (old + tuning.step * (hump + 0.31 * generator.sample::<f64, _>(StandardNormal)), 0.0)
    }
}
