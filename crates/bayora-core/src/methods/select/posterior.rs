//! The posterior of a set of active terms, which depends only on three counts.

use rand::distr::weighted::WeightedIndex;
use rand_distr::{Beta, Distribution};

use super::{Rates, SelectOptions};
use crate::mcmc::Generator;

/// All that the posterior needs to know of a set of active terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// n11: observed genes that an active term covers.
    pub hits: u32,
    /// n01: unobserved genes that an active term covers.
    pub misses: u32,
    /// k: the number of active terms.
    pub active: u32,
}

/// One factor x^s (1 - x)^f of the posterior, with its rate x fixed or summed out.
#[derive(Clone, Debug)]
enum Factor {
    Fixed(Points<1>),
    Grid(Points<GRID_POINTS>),
    /// x ~ Beta(1, 1 + this).
    Beta(u32),
}

const GRID_POINTS: usize = 10;

/// Values of a rate x that have equal weight.
#[derive(Clone, Debug)]
struct Points<const N: usize> {
    ln_x: [f64; N],
    /// ln (1 - x).
    ln_rest: [f64; N],
}

impl<const N: usize> Points<N> {
    fn new(rates: [f64; N]) -> Self {
        Self { ln_x: rates.map(f64::ln), ln_rest: rates.map(|x| (-x).ln_1p()) }
    }

    #[inline(always)]
    fn ln_terms(&self, [s, f]: [u32; 2]) -> [f64; N] {
        let mut terms = [0.0; N];
        for (i, term) in terms.iter_mut().enumerate() {
            *term = f64::from(s) * self.ln_x[i] + f64::from(f) * self.ln_rest[i];
        }
        terms
    }
}

impl Factor {
    fn new(fixed: Option<f64>, rates: Rates, (low, high): (f64, f64), beta: u32) -> Self {
        let grid_point = |i| low + (high - low) * i as f64 / (GRID_POINTS - 1) as f64;
        match (fixed, rates) {
            (Some(rate), _) => Self::Fixed(Points::new([rate])),
            (None, Rates::Grid) => Self::Grid(Points::new(std::array::from_fn(grid_point))),
            (None, Rates::Beta) => Self::Beta(beta),
        }
    }

    /// The log of the factor. For a grid it is only the largest term, which is within ln 10 of the sum.
    #[inline(always)]
    fn ln_peak(&self, [s, f]: [u32; 2], ln_factorials: &[f64]) -> f64 {
        match self {
            Self::Fixed(rate) => rate.ln_terms([s, f])[0],
            Self::Grid(points) => {
                let larger = |a: f64, b: f64| if b > a { b } else { a };
                let [a, b, c, d, e, f, g, h, i, j] = points.ln_terms([s, f]);
                // A tree has a shorter chain of waits than a fold.
                larger(larger(larger(larger(a, b), larger(c, d)), larger(larger(e, f), larger(g, h))), larger(i, j))
            }
            Self::Beta(extra) => {
                let ln_factorial = |n: u32| ln_factorials[n as usize];
                ln_factorial(s) + ln_factorial(f + extra) - ln_factorial(s + f + extra + 1)
            }
        }
    }

    /// The factor over its peak.
    #[inline(always)]
    fn spread(&self, counts: [u32; 2], ln_peak: f64) -> f64 {
        let Self::Grid(points) = self else { return 1.0 };
        const NEGLIGIBLE: f64 = -20.0;
        let terms = points.ln_terms(counts).into_iter().filter(|&term| term > ln_peak + NEGLIGIBLE);
        terms.map(|term| if term == ln_peak { 1.0 } else { (term - ln_peak).exp() }).sum()
    }
}

/// a^n10 (1 - a)^n00 b^n01 (1 - b)^n11 p^k (1 - p)^(T - k), for the false-positive rate a, the false-negative
/// rate b and the prior p, up to a constant.
#[derive(Clone, Debug)]
pub struct Posterior {
    observed: u32,
    unobserved: u32,
    terms: u32,
    /// The factors of a, b and p.
    factors: [Factor; 3],
    /// With a learned error rate, active terms could as well stand for depletion. Such states are excluded.
    excludes_depletion: bool,
    /// How far the logarithms of the first two factors can lie above their peaks.
    slack: f64,
    /// The logarithm of the third, for each k.
    ln_priors: Vec<f64>,
    ln_factorials: Vec<f64>,
}

impl Posterior {
    pub(super) fn new(options: &SelectOptions, observed: u32, universe: u32, terms: u32) -> Self {
        let per_term = |active: u32| (f64::from(active) / f64::from(terms)).min(0.5);
        let factors = [
            Factor::new(options.false_positive, options.rates, (0.01, 0.3), 0),
            Factor::new(options.false_negative, options.rates, (0.1, 0.8), 0),
            Factor::new(options.prior, options.rates, (per_term(1), per_term((terms / 3).clamp(1, 20))), terms - 1),
        ];
        let ln_points = |factor: &Factor| if let Factor::Grid(_) = factor { (GRID_POINTS as f64).ln() } else { 0.0 };
        let mut sum = 0.0;
        let ln_factorial = |n: u32| {
            sum += f64::from(n.max(1)).ln();
            sum
        };
        let ln_factorials: Vec<f64> = (0..=universe.max(2 * terms) + 1).map(ln_factorial).collect();
        let ln_prior = |active: u32| {
            let peak = factors[2].ln_peak([active, terms - active], &ln_factorials);
            peak + factors[2].spread([active, terms - active], peak).ln()
        };
        Self {
            observed,
            unobserved: universe - observed,
            terms,
            excludes_depletion: factors[..2].iter().any(|factor| matches!(factor, Factor::Beta(_))),
            slack: factors[..2].iter().map(ln_points).sum(),
            ln_priors: (0..=terms).map(ln_prior).collect(),
            ln_factorials,
            factors,
        }
    }

    /// The exponents of each factor.
    #[inline(always)]
    fn exponents(&self, Counts { hits, misses, active }: Counts) -> [[u32; 2]; 3] {
        [[self.observed - hits, self.unobserved - misses], [misses, hits], [active, self.terms - active]]
    }

    /// The log posterior, or minus infinity for a state that is excluded.
    #[inline(always)]
    pub fn ln(&self, counts: Counts) -> f64 {
        self.ln_above(counts, f64::NEG_INFINITY).unwrap_or(f64::NEG_INFINITY)
    }

    /// The log posterior if it is above `threshold`. Most proposals are far below, and need no exponential.
    #[inline(always)]
    pub fn ln_above(&self, counts: Counts, threshold: f64) -> Option<f64> {
        let ([a, b, _], peaks) = (self.exponents(counts), self.ln_peaks(counts));
        let mut ln = peaks[0] + peaks[1] + peaks[2];
        if self.slack > 0.0 && ln + self.slack > threshold {
            ln += (self.factors[0].spread(a, peaks[0]) * self.factors[1].spread(b, peaks[1])).ln();
        }
        (ln > threshold).then_some(ln)
    }

    /// The log posterior with the error rates at their best points of a grid, which is near enough for tuning.
    #[inline(always)]
    pub(super) fn ln_roughly(&self, counts: Counts) -> f64 {
        let [a, b, p] = self.ln_peaks(counts);
        a + b + p
    }

    /// The peaks of the factors of a and b, and the whole factor of p.
    #[inline(always)]
    fn ln_peaks(&self, counts: Counts) -> [f64; 3] {
        let [a @ [n10, n00], b @ [n01, n11], _] = self.exponents(counts);
        let is_excluded = self.excludes_depletion && u64::from(n11) * u64::from(n00) < u64::from(n01) * u64::from(n10);
        [
            self.factors[0].ln_peak(a, &self.ln_factorials),
            self.factors[1].ln_peak(b, &self.ln_factorials),
            if is_excluded { f64::NEG_INFINITY } else { self.ln_priors[counts.active as usize] },
        ]
    }

    /// Draws a, b and p given the counts.
    pub(super) fn draw_rates(&self, counts: Counts, generator: &mut Generator) -> [f64; 3] {
        let exponents = self.exponents(counts);
        std::array::from_fn(|i| {
            let [s, f] = exponents[i].map(f64::from);
            let peak = self.factors[i].ln_peak(exponents[i], &self.ln_factorials);
            match &self.factors[i] {
                Factor::Beta(extra) => {
                    Beta::new(s + 1.0, f + 1.0 + f64::from(*extra)).map_or(f64::NAN, |x| x.sample(generator))
                }
                Factor::Fixed(rate) => rate.ln_x[0].exp(),
                Factor::Grid(points) => {
                    let weights = WeightedIndex::new(points.ln_terms(exponents[i]).map(|term| (term - peak).exp()));
                    weights.map_or(f64::NAN, |weights| points.ln_x[weights.sample(generator)].exp())
                }
            }
        })
    }
}
