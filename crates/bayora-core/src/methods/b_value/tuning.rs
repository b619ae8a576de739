//! What the burn-in learns. It affects only the speed of the chains, and is frozen afterwards.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::curve::{Curve, Point};
use super::lanes::Lanes;
use super::model::Model;
use crate::Contingency;

/// A Gaussian stand-in for a node's log likelihood: l(x) = h x - w x^2 / 2 + r(x), with a small remainder r.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    pub(super) h: f32,
    pub(super) w: f32,
}

/// A site that is wider than the likelihood keeps chains from sticking in the likelihood's long tail.
const WIDENING: f64 = 0.9;

impl Site {
    fn through(phi: f64, slope: f64, information: f64) -> Self {
        let w = WIDENING * information;
        Self { h: (slope + w * phi) as f32, w: w as f32 }
    }

    /// The expansion at a shrunken estimate of the log odds ratio, in the Poisson limit.
    fn initial(table: Contingency) -> Self {
        let [a, b, c, d] = [table.a, table.b, table.c, table.d].map(|cell| cell as f64);
        let (size, share) = (a + c, (a + b) / (a + b + c + d));
        let phi = ((a + 0.5) / (size * share + 0.5)).ln();
        let tilted = share / (share + (1.0 - share) * (-phi).exp());
        Self::through(phi, a - size * tilted, size * tilted * (1.0 - tilted))
    }

    #[inline(always)]
    pub(super) fn remainder<V: Lanes>(self, point: &Point<V>, phi: V) -> V {
        phi.mul_add(0.5 * self.w, -self.h).mul_add(phi, point.value())
    }

    #[inline(always)]
    pub(super) fn remainder_slope<V: Lanes>(self, point: &Point<V>, phi: V) -> V {
        phi.mul_add(self.w, -self.h) + point.slope()
    }
}

/// Roughly where a quantity's posterior lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub(super) centre: f32,
    pub(super) scale: f32,
}

/// The degree of a [`Surrogate`].
pub(super) const DEGREE: usize = 4;
/// The roots of the next Hermite polynomial. Interpolating there comes close to the best fit under a normal.
const NODES: [f32; DEGREE + 1] = [0.0, 1.356, -1.356, 2.857, -2.857];

/// A polynomial in phi - `centre` that stands in for a remainder: the coefficients of its powers from 1 on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surrogate {
    pub(super) centre: f32,
    pub(super) coefficients: [f32; DEGREE],
}

impl Surrogate {
    #[inline(always)]
    fn fit<S: Simd>(cpu: S, curve: &Curve, site: Site, frame: Frame) -> Self {
        let offsets = NODES.map(|node| node * frame.scale * 1.15);
        let phi = f32x8::from_fn(cpu, |lane| frame.centre + offsets[lane.min(DEGREE)]);
        let mut terms = site.remainder(&curve.at(phi), phi).to_array();
        // Newton's divided differences, and then his form multiplied out.
        for order in 1..=DEGREE {
            for i in (order..=DEGREE).rev() {
                terms[i] = (terms[i] - terms[i - 1]) / (offsets[i] - offsets[i - order]);
            }
        }
        for order in (0..DEGREE).rev() {
            for i in order..DEGREE {
                terms[i] -= offsets[order] * terms[i + 1];
            }
        }
        Self { centre: frame.centre, coefficients: std::array::from_fn(|power| terms[power + 1]) }
    }
}

/// Sums over the chains and iterations of a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lesson {
    pub(super) phi: f64,
    /// The distance from the frame's centre.
    pub(super) deviation: f64,
    pub(super) slope: f64,
    pub(super) information: f64,
}

pub(super) struct Tuning {
    pub(super) sites: Vec<Site>,
    pub(super) frames: Vec<Frame>,
    pub(super) surrogates: Vec<Surrogate>,
    /// The share of the quick sweeps that are accepted.
    pub(super) quick_acceptance: f32,
    /// The frame of ln sigma^2.
    pub(super) ln_variance: Frame,
    /// The step of its random walk.
    pub(super) step: f64,
}

impl Tuning {
    pub(super) fn new(model: &Model) -> Self {
        let frame = Frame { centre: 0.0, scale: 1.0 };
        Self {
            sites: model.tables.iter().map(|table| table.map(Site::initial).unwrap_or_default()).collect(),
            frames: vec![frame; model.len()],
            surrogates: vec![Surrogate::default(); model.len()],
            quick_acceptance: 0.0,
            ln_variance: Frame { centre: -2.3, ..frame },
            step: 0.8,
        }
    }

    /// Moves the share `rate` of the way to what a batch of `draws` draws suggests.
    pub(super) fn learn(&mut self, lessons: &[Lesson], ln_variances: &[f64], acceptance: f64, rate: f32) {
        const TARGET_ACCEPTANCE: f64 = 0.35;
        let draws = ln_variances.len() as f64;
        let blend = |old: &mut f32, new: f32| *old += rate * (new - *old);
        let reframe = |frame: &mut Frame, mean: f64, mean_deviation: f64| {
            blend(&mut frame.centre, mean as f32);
            blend(&mut frame.scale, (mean_deviation * std::f64::consts::FRAC_PI_2.sqrt()).max(1e-6) as f32);
        };
        for ((site, frame), lesson) in self.sites.iter_mut().zip(&mut self.frames).zip(lessons) {
            let new = Site::through(lesson.phi / draws, lesson.slope / draws, lesson.information / draws);
            blend(&mut site.h, new.h);
            blend(&mut site.w, new.w);
            reframe(frame, lesson.phi / draws, lesson.deviation / draws);
        }
        let mean = ln_variances.iter().sum::<f64>() / draws;
        reframe(
            &mut self.ln_variance,
            mean,
            ln_variances.iter().map(|value| (value - mean).abs()).sum::<f64>() / draws,
        );
        self.step = (self.step * (3.0 * (acceptance - TARGET_ACCEPTANCE)).exp()).min(5.0);
    }

    /// Every so many iterations use the escape move and the sweep by levels. They free a chain from where the
    /// surrogates do not fit, so they never stop altogether.
    pub(super) fn thorough_period(&self) -> u64 {
        if self.quick_acceptance > 0.5 { 16 } else { 1 }
    }

    /// The less the data say of sigma, the more of its posterior lies out of reach of one move.
    pub(super) fn variance_moves(&self) -> u32 {
        ((self.ln_variance.scale / 0.06) as u32).clamp(2, 8)
    }

    /// Fits each remainder where its node's posterior lies.
    pub(super) fn fit_surrogates(&mut self, model: &Model) {
        dispatch!(Level::new(), cpu => for (node, surrogate) in self.surrogates.iter_mut().enumerate() {
            if let Some(curve) = model.curve(node) {
                *surrogate = Surrogate::fit(cpu, curve, self.sites[node], self.frames[node]);
            }
        });
    }
}
