//! What the chains add up at each iteration.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;

use super::lanes::Lanes;
use super::state::{State, Target, add_to_parent, of_parent_each};
use super::tuning::Frame;

/// The sums of one batch of the burn-in, for one node.
#[derive(Clone, Copy)]
pub(super) struct Learning<V> {
    pub(super) phi: V,
    pub(super) deviation: V,
    pub(super) slope: V,
    pub(super) information: V,
}

/// The sums of one later batch, for one node.
#[derive(Clone, Copy)]
pub(super) struct Recording<V> {
    pub(super) b_value: V,
    /// phi in units of its [`Frame`], and the square of that.
    pub(super) framed: [V; 2],
    /// The same for the squashed value, which heavy tails do not upset.
    pub(super) squashed: [V; 2],
}

/// The squashed range, from -1 to 1, has this many bins for the quantiles.
pub(super) const BINS: usize = 64;

/// z / (2 + |z|).
#[inline(always)]
fn squash<V: Lanes>(framed: V) -> V {
    framed / (framed.abs() + 2.0)
}

pub(super) fn unsquash(squashed: f64) -> f64 {
    2.0 * squashed / (1.0 - squashed.abs())
}

impl Frame {
    #[inline(always)]
    fn measure<V: Lanes>(self, phi: V) -> V {
        (phi - self.centre) * self.scale.recip()
    }
}

impl<V: Lanes> State<V> {
    #[inline(always)]
    pub(super) fn learn(&self, target: Target, frames: &[Frame], sums: &mut [Learning<V>]) {
        for (node, sums) in sums.iter_mut().enumerate() {
            // A few draws far out in a heavy tail must not drag the means.
            let phi = self.phi[node].max(-30.0).min(30.0);
            sums.phi += phi;
            sums.deviation += (phi - frames[node].centre).abs();
            if let Some(curve) = target.model.curve(node) {
                let point = curve.at(phi);
                sums.slope += point.slope();
                sums.information += point.information();
            }
        }
    }

    /// Adds an unbiased estimate of P(phi > 0) that varies far less than the indicator. It needs valid messages.
    ///
    /// In the Gaussian tree phi is N(m, s^2), which gives P = Phi(m / s). Stein's identity corrects that by F D / s,
    /// where D is the covariance of phi with the sum of the remainders' slopes, and F solves Stein's equation for
    /// the indicator.
    #[inline(always)]
    pub(super) fn record(&mut self, target: Target, frames: &[Frame], sums: &mut [Recording<V>]) {
        let (model, v) = (target.model, self.variance);
        let [means, variances, pulls, _] = &mut self.scratch;
        for (node, pull) in pulls.iter_mut().enumerate().skip(1) {
            *pull = match model.curve(node) {
                Some(curve) => target.sites[node].remainder_slope(&curve.at(self.phi[node]), self.phi[node]),
                None => self.zero,
            };
        }
        for node in (1..model.len()).rev() {
            let pull = self.follows[node] * pulls[node];
            add_to_parent(pulls, &model.parents[node], self.chosen[node], pull);
        }
        pulls[0] = self.zero;
        for node in 1..model.len() {
            let [mean, variance, pull] =
                of_parent_each([means, variances, pulls], &model.parents[node], self.chosen[node]);
            let y = self.follows[node];
            means[node] = y * v.mul_add(self.messages[node].b, mean);
            variances[node] = y * y.mul_add(variance, v);
            pulls[node] = y * v.mul_add(pulls[node], pull);
        }
        for (node, sums) in sums.iter_mut().enumerate().skip(1) {
            let (phi, per_sd) = (self.phi[node], variances[node].sqrt().recip());
            let (probability, stein) = sign_and_stein_factor(means[node] * per_sd, phi * per_sd);
            sums.b_value += (stein * per_sd).mul_add(pulls[node], probability);
            let framed = frames[node].measure(phi);
            for (sums, value) in [(&mut sums.framed, framed), (&mut sums.squashed, squash(framed))] {
                *sums = [sums[0] + value, value.mul_add(value, sums[1])];
            }
        }
    }

    #[inline(always)]
    pub(super) fn count_in_bins(&self, frames: &[Frame], histograms: &mut [[u32; BINS]]) {
        const HALF: f32 = (BINS / 2) as f32;
        for ((&phi, frame), histogram) in self.phi.iter().zip(frames).zip(histograms) {
            let bins = squash(frame.measure(phi)).mul_add(HALF, HALF).floor().min(2.0 * HALF - 1.0).to_indices();
            for lane in 0..V::LEN {
                histogram[bins[lane] as usize % BINS] += 1;
            }
        }
    }
}

/// P = Phi(mean) and F, for a draw x of N(mean, 1).
///
/// With t = x - mean and M for Mills's ratio, F = Phi(-mean) M(t) if x > 0, and the mirror image otherwise.
/// For t < 0, M(t) = sqrt(2 pi) exp(t^2 / 2) - M(-t), and there the mean exceeds |t|, so nothing overflows.
#[inline(always)]
fn sign_and_stein_factor<V: Lanes>(mean: V, x: V) -> (V, V) {
    let (one, is_positive) = (x.same(1.0), x.simd_gt(0.0));
    let mean_mills = mean.abs().mills_ratio();
    let smaller_tail = (mean * mean * -0.5).exp() * mean_mills * TAU.sqrt().recip();
    let agrees = !(mean.simd_gt(0.0) ^ is_positive);
    let other_side = agrees.select(smaller_tail, one - smaller_tail);
    let t = is_positive.select(x - mean, mean - x);
    let direct = other_side * t.abs().mills_ratio();
    let reflected = ((t * t - mean * mean) * 0.5).exp().mul_sub(mean_mills, direct);
    (is_positive.select(one - other_side, other_side), t.simd_lt(0.0).select(reflected, direct))
}
