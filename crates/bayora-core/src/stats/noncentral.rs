//! Fisher's non-central hypergeometric distribution, and the odds ratio that it estimates.

use super::{Alternative, Contingency, LogFactorials, partition_point};

/// The distribution of a table's `a`, given its margins and a log odds ratio.
pub(crate) struct Noncentral {
    table: Contingency,
    log_odds: f64,
    mode: u64,
    /// Sums of w, w (i - a) and w (i - a)^2, where w = P(X = i) / P(X = mode).
    moments: [f64; 3],
    /// The first two of those sums, over i >= a.
    tail_moments: [f64; 2],
}

/// Far below the smallest tail that a confidence level can ask for.
const NEGLIGIBLE: f64 = 1e-30;

impl Noncentral {
    /// Leaves out the tables whose probability is below `negligible` times that of the mode.
    pub(crate) fn new(table: Contingency, log_odds: f64, negligible: f64) -> Self {
        let odds = log_odds.exp();
        let ratio_to_next = |i| {
            let Contingency { a, b, c, d } = table.with_a(i);
            odds * (b as f64 * c as f64) / ((a + 1) as f64 * (d + 1) as f64)
        };
        let (least, greatest) = table.support();
        let mode = partition_point(least..greatest, |i| ratio_to_next(i) >= 1.0);
        let mut this = Self { table, log_odds, mode, moments: [0.0; 3], tail_moments: [0.0; 2] };
        this.add(mode, 1.0);
        let (mut i, mut weight) = (mode, 1.0);
        while i < greatest && weight > negligible {
            weight *= ratio_to_next(i);
            i += 1;
            this.add(i, weight);
        }
        (i, weight) = (mode, 1.0);
        while i > least && weight > negligible {
            i -= 1;
            weight /= ratio_to_next(i);
            this.add(i, weight);
        }
        this
    }

    fn add(&mut self, i: u64, weight: f64) {
        let offset = i as f64 - self.table.a as f64;
        self.moments[0] += weight;
        self.moments[1] += weight * offset;
        self.moments[2] += weight * offset * offset;
        if i >= self.table.a {
            self.tail_moments[0] += weight;
            self.tail_moments[1] += weight * offset;
        }
    }

    /// E[X] - a: minus the slope of the log likelihood.
    pub(crate) fn mean_excess(&self) -> f64 {
        self.moments[1] / self.moments[0]
    }

    fn variance(&self) -> f64 {
        self.moments[2] / self.moments[0] - self.mean_excess().powi(2)
    }

    /// ln P(X = a).
    pub(crate) fn ln_likelihood(&self, log_factorials: &LogFactorials) -> f64 {
        let ln_central = |a| log_factorials.ln_probability(self.table.with_a(a));
        let steps = self.table.a as f64 - self.mode as f64;
        ln_central(self.table.a) - ln_central(self.mode) + steps * self.log_odds - self.moments[0].ln()
    }
}

/// An estimate of the odds ratio, with a confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OddsRatio {
    /// The conditional maximum-likelihood estimate. It is NaN if the margins allow only one table.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl OddsRatio {
    pub(crate) fn conditional(table: Contingency, alternative: Alternative, level: f64) -> Self {
        let (least, greatest) = table.support();
        let estimate = match (table.a == least, table.a == greatest) {
            (true, true) => f64::NAN,
            (true, false) => 0.0,
            (false, true) => f64::INFINITY,
            (false, false) => solve(table, |at| (at.mean_excess(), at.variance())),
        };
        let (below, above) = match alternative {
            Alternative::Greater => (1.0 - level, 0.0),
            Alternative::Less => (0.0, 1.0 - level),
            Alternative::TwoSided | Alternative::Doubled => ((1.0 - level) / 2.0, (1.0 - level) / 2.0),
        };
        Self { estimate, low: lower_bound(table, below), high: lower_bound(table.mirrored(), above).recip() }
    }
}

/// The odds ratio at which P(X >= a) is `tail`.
fn lower_bound(table: Contingency, tail: f64) -> f64 {
    if tail == 0.0 || table.a == table.support().0 {
        return 0.0;
    }
    solve(table, |at| {
        let [weight, moment] = at.tail_moments;
        ((weight / at.moments[0] / tail).ln(), moment / weight - at.mean_excess())
    })
}

/// The odds ratio at the root of a function that rises with the log odds, given as its value and slope.
/// Newton's method, which bisects when a step leaves the bracket.
fn solve(table: Contingency, function: impl Fn(&Noncentral) -> (f64, f64)) -> f64 {
    let [a, b, c, d] = [table.a, table.b, table.c, table.d].map(|cell| cell as f64 + 0.5);
    let mut x = (a * d / (b * c)).ln();
    let (mut low, mut high) = (-100.0, 100.0);
    for _ in 0..200 {
        let (value, slope) = function(&Noncentral::new(table, x, NEGLIGIBLE));
        let next = x - value / slope;
        if (next - x).abs() < 1e-9 {
            return next.exp();
        }
        *(if value < 0.0 { &mut low } else { &mut high }) = x;
        x = if low < next && next < high { next } else { f64::midpoint(low, high) };
    }
    x.exp()
}
