//! The posterior of a set of active terms, which depends only on three counts.

use super::{Rates, SelectOptions};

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
    /// Equal weight on these values of ln x and ln (1 - x). A fixed rate is a grid of one.
    Grid(Vec<[f64; 2]>),
    /// x ~ Beta(1, 1 + this).
    Beta(u32),
}

const GRID_POINTS: usize = 10;

impl Factor {
    fn new(fixed: Option<f64>, rates: Rates, grid: (f64, f64), beta: u32) -> Self {
        let logs = |x: f64| [x.ln(), (-x).ln_1p()];
        let grid_point = |i| logs(grid.0 + (grid.1 - grid.0) * i as f64 / (GRID_POINTS - 1) as f64);
        match (fixed, rates) {
            (Some(rate), _) => Self::Grid(vec![logs(rate)]),
            (None, Rates::Grid) => Self::Grid((0..GRID_POINTS).map(grid_point).collect()),
            (None, Rates::Beta) => Self::Beta(beta),
        }
    }

    /// The log of the factor. For a grid it is only the largest term, which is within ln 10 of the sum.
    #[inline(always)]
    fn ln_peak(&self, [s, f]: [u32; 2], ln_factorials: &[f64]) -> f64 {
        match self {
            Self::Grid(points) => {
                Self::ln_terms(points, [s, f]).fold(f64::NEG_INFINITY, |a, b| if b > a { b } else { a })
            }
            Self::Beta(extra) => {
                let ln_factorial = |n: u32| ln_factorials[n as usize];
                ln_factorial(s) + ln_factorial(f + extra) - ln_factorial(s + f + extra + 1)
            }
        }
    }

    /// The factor over its peak.
    #[inline]
    fn spread(&self, counts: [u32; 2], ln_peak: f64) -> f64 {
        const NEGLIGIBLE: f64 = -20.0;
        match self {
            Self::Grid(points) if points.len() > 1 => {
                let relative = Self::ln_terms(points, counts).map(|term| term - ln_peak);
                relative
                    .map(|term| {
                        if term == 0.0 {
                            1.0
                        } else if term > NEGLIGIBLE {
                            term.exp()
                        } else {
                            0.0
                        }
                    })
                    .sum()
            }
            _ => 1.0,
        }
    }

    #[inline(always)]
    fn ln_terms(points: &[[f64; 2]], [s, f]: [u32; 2]) -> impl Iterator<Item = f64> {
        points.iter().map(move |[ln_x, ln_rest]| f64::from(s) * ln_x + f64::from(f) * ln_rest)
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
    /// How far the logarithm can lie above the sum of the factors' peaks.
    slack: f64,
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
        let ln_points =
            |factor: &Factor| if let Factor::Grid(points) = factor { (points.len() as f64).ln() } else { 0.0 };
        let mut sum = 0.0;
        let ln_factorial = |n: u32| {
            sum += f64::from(n.max(1)).ln();
            sum
        };
        Self {
            observed,
            unobserved: universe - observed,
            terms,
            excludes_depletion: factors[..2].iter().any(|factor| matches!(factor, Factor::Beta(_))),
            slack: factors.iter().map(ln_points).sum(),
            ln_factorials: (0..=universe.max(2 * terms) + 1).map(ln_factorial).collect(),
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
        let exponents = self.exponents(counts);
        let [[n10, n00], [n01, n11], _] = exponents.map(|pair| pair.map(u64::from));
        if self.excludes_depletion && n11 * n00 < n01 * n10 {
            return None;
        }
        let peak = |i: usize| self.factors[i].ln_peak(exponents[i], &self.ln_factorials);
        let peaks = [peak(0), peak(1), peak(2)];
        let mut ln = peaks[0] + peaks[1] + peaks[2];
        if self.slack > 0.0 && ln + self.slack > threshold {
            ln += (0..3).map(|i| self.factors[i].spread(exponents[i], peaks[i])).product::<f64>().ln();
        }
        (ln > threshold).then_some(ln)
    }

    /// Draws a, b and p given the counts.
    pub(super) fn draw_rates(&self, counts: Counts, generator: &mut crate::mcmc::Generator) -> [f64; 3] {
        use rand::seq::IndexedRandom;
        use rand_distr::{Beta, Distribution};

        let exponents = self.exponents(counts);
        std::array::from_fn(|i| {
            let [s, f] = exponents[i].map(f64::from);
            let peak = self.factors[i].ln_peak(exponents[i], &self.ln_factorials);
            match &self.factors[i] {
                Factor::Beta(extra) => {
                    Beta::new(s + 1.0, f + 1.0 + f64::from(*extra)).map_or(f64::NAN, |x| x.sample(generator))
                }
                Factor::Grid(points) => (points
                    .choose_weighted(generator, |[x, rest]| (s * x + f * rest - peak).exp()))
                .map_or(f64::NAN, |[ln_x, _]| ln_x.exp()),
            }
        })
    }
}
