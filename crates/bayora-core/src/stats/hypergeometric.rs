//! Tails of the hypergeometric distribution, in logarithms.

use std::array;
use std::f64::consts::{LN_2, TAU};

use statrs::function::factorial::ln_factorial;

use super::partition_point;
use crate::choice::choice;
use crate::cpu::natively;

choice! {
    /// The departure from chance that a test looks for.
    Alternative for "alternative" {
        /// Enrichment: P(X >= k).
        Greater = "greater",
        /// Depletion: P(X <= k).
        Less = "less",
        /// Either, as in R: the total probability of the tables that are no more likely than the observed one.
        TwoSided = "two-sided",
        /// Either: twice the smaller tail.
        Doubled = "doubled",
    }
}

/// The 2 x 2 table `[[a, b], [c, d]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contingency {
    /// Study genes in the set.
    pub a: u64,
    /// Study genes outside the set.
    pub b: u64,
    /// Other genes in the set.
    pub c: u64,
    /// Other genes outside the set.
    pub d: u64,
}

impl Contingency {
    /// The table for `count` of `study_size` genes falling among `term_size` of `universe_size`.
    #[inline]
    pub(crate) fn of_counts(count: u32, term_size: u32, study_size: u32, universe_size: u32) -> Self {
        let (b, c) = (study_size - count, term_size - count);
        Self { a: count.into(), b: b.into(), c: c.into(), d: (universe_size - term_size - b).into() }
    }

    /// `ad / bc`, which is NaN when both are 0.
    pub fn sample_odds_ratio(self) -> f64 {
        (self.a as f64 * self.d as f64) / (self.b as f64 * self.c as f64)
    }

    fn total(self) -> u64 {
        self.a + self.b + self.c + self.d
    }

    /// The least and the greatest `a` that the margins allow.
    pub(crate) fn support(self) -> (u64, u64) {
        (self.a - self.a.min(self.d), self.a + self.b.min(self.c))
    }

    /// The table with the same margins and another `a`.
    pub(super) fn with_a(self, a: u64) -> Self {
        Self { a, b: self.a + self.b - a, c: self.a + self.c - a, d: self.d + a - self.a }
    }

    /// Swapping the columns turns the lower tail into the upper one.
    pub(super) fn mirrored(self) -> Self {
        Self { a: self.b, b: self.a, c: self.d, d: self.c }
    }

    /// `ad - bc`: the total times the excess of `a` over its expectation.
    fn excess(self) -> i128 {
        i128::from(self.a) * i128::from(self.d) - i128::from(self.b) * i128::from(self.c)
    }

    /// P(X >= a) / P(X = a), for `a` at or past the mode.
    ///
    /// P(X = a + i + 1) / P(X = a + i) = (b - i)(c - i) / ((a + i + 1)(d + i + 1)), which reaches 0 at the end of
    /// the support. Taking four ratios at a time lets the divisions overlap.
    #[inline]
    fn tail_over_first_term(self) -> f64 {
        let [a, b, c, d] = [self.a + 1, self.b, self.c, self.d + 1].map(|cell| cell as i64 as f64);
        natively(
            #[inline(always)]
            || {
                let (mut sum, mut term, mut steps) = (1.0, 1.0, [0.0, 1.0, 2.0, 3.0]);
                while term > 0.25 * f64::EPSILON * sum {
                    let ratios: [f64; 4] = steps.map(|i| (b - i) * (c - i) / ((a + i) * (d + i)));
                    let (first_two, last_two) = (ratios[0] * ratios[1], ratios[2] * ratios[3]);
                    sum += term * (ratios[0] + first_two * (1.0 + ratios[2] + last_two));
                    term *= first_two * last_two;
                    steps = steps.map(|i| i + 4.0);
                }
                sum
            },
        )
    }
}

/// ln n! for the tables of one universe. The default holds none, and serves any table more slowly.
///
/// In floating point, the nine terms of a table's probability cancel and take most digits with them. In fixed
/// point they cancel exactly.
#[derive(Debug, Default)]
pub(crate) struct LogFactorials(Vec<i64>);

/// One, in fixed point. Sums wrap, which is harmless while the result fits: |ln P| <= total * ln 2 < 2^17.
const UNIT: f64 = (1u64 << 46) as f64;
const LARGEST_TABULATED: usize = 180_000;

impl LogFactorials {
    pub(crate) fn up_to(total: usize) -> Self {
        // The running sum keeps 13 more bits, so that rounding does not build up.
        const GUARD_BITS: u32 = 13;
        let mut sum = 0i128;
        let entries = (0..=total.min(LARGEST_TABULATED)).map(|n| {
            sum += i128::from(((n.max(1) as f64).ln() * UNIT * f64::from(1 << GUARD_BITS)) as i64);
            (sum >> GUARD_BITS) as i64
        });
        Self(entries.collect())
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// ln P(X = a).
    #[inline]
    pub(super) fn ln_probability(&self, table: Contingency) -> f64 {
        if table.total() >= self.0.len() as u64 {
            return saddle_point_ln_probability(table);
        }
        let Contingency { a, b, c, d } = table;
        let sum = |terms: &[u64]| terms.iter().fold(0i64, |sum, &n| sum.wrapping_add(self.0[n as usize]));
        sum(&[a + b, c + d, a + c, b + d]).wrapping_sub(sum(&[a, b, c, d, table.total()])) as f64 / UNIT
    }

    /// ln P(X >= a).
    #[inline]
    pub(crate) fn ln_upper_tail(&self, table: Contingency) -> f64 {
        if table.a == 0 || table.d == 0 {
            0.0
        } else if table.excess() > 0 {
            self.ln_probability(table) + table.tail_over_first_term().ln()
        } else {
            let below = table.with_a(table.a - 1).mirrored();
            (-self.ln_probability(below).exp() * below.tail_over_first_term()).ln_1p()
        }
    }

    /// The logarithm of the p-value of Fisher's exact test.
    #[inline]
    pub(crate) fn ln_p(&self, table: Contingency, alternative: Alternative) -> f64 {
        let ln_p = match alternative {
            Alternative::Greater => self.ln_upper_tail(table),
            Alternative::Less => self.ln_upper_tail(table.mirrored()),
            Alternative::TwoSided => self.ln_two_sided(table),
            Alternative::Doubled => LN_2 + self.ln_upper_tail(table).min(self.ln_upper_tail(table.mirrored())),
        };
        // This also turns -0 into 0.
        if ln_p < 0.0 { ln_p } else { 0.0 }
    }

    fn ln_two_sided(&self, table: Contingency) -> f64 {
        /// R counts a table as no more likely if it is within this factor.
        const TIE: f64 = 1e-7;
        let threshold = self.ln_probability(table) + TIE.ln_1p();
        let is_counted = |a| self.ln_probability(table.with_a(a)) <= threshold;
        let Contingency { a, b, c, .. } = table;
        let mode = (u128::from(a + b + 1) * u128::from(a + c + 1) / u128::from(table.total() + 2)) as u64;
        if is_counted(mode) {
            return 0.0;
        }
        let (least, greatest) = table.support();
        let lower_end = partition_point(least..mode, is_counted);
        let upper_start = partition_point(mode..greatest + 1, |a| !is_counted(a));
        let lower = (lower_end > least).then(|| self.ln_upper_tail(table.with_a(lower_end - 1).mirrored()));
        let upper = (upper_start <= greatest).then(|| self.ln_upper_tail(table.with_a(upper_start)));
        let [lower, upper] = [lower, upper].map(|tail| tail.unwrap_or(f64::NEG_INFINITY));
        lower.max(upper) + (-(lower - upper).abs()).exp().ln_1p()
    }
}

/// ln P(X = a) after Loader (2000). With ln n! = n ln n - n + s(n), the large parts sum to minus the deviance,
/// the sum of x ln(x / expected) over the cells, which is computed from the exact excess.
fn saddle_point_ln_probability(table: Contingency) -> f64 {
    let Contingency { a, b, c, d } = table;
    let (cells, rows, columns) = ([a, b, c, d], [a + b, c + d], [a + c, b + d]);
    let excess = table.excess() as f64;
    let deviances: [f64; 4] = array::from_fn(|cell| {
        let margins = rows[cell / 2] as f64 * columns[cell % 2] as f64;
        let relative_excess = if cell == 0 || cell == 3 { excess } else { -excess } / margins;
        let observed = cells[cell] as f64;
        match cells[cell] {
            0 => 0.0,
            _ if relative_excess > -0.5 => observed * relative_excess.ln_1p(),
            _ => observed * (observed * table.total() as f64 / margins).ln(),
        }
    });
    let remainders = |terms: &[u64]| terms.iter().map(|&n| stirling_remainder(n)).sum::<f64>();
    remainders(&rows) + remainders(&columns)
        - remainders(&cells)
        - remainders(&[table.total()])
        - deviances.iter().sum::<f64>()
}

/// s(n) = ln n! - n ln n + n.
fn stirling_remainder(n: u64) -> f64 {
    let x = n as f64;
    match n {
        0 => 0.0,
        1..25 => ln_factorial(n) - x * x.ln() + x,
        _ => {
            let y = 1.0 / (x * x);
            0.5 * (TAU * x).ln() + (1.0 / 12.0 - y * (1.0 / 360.0 - y * (1.0 / 1260.0 - y / 1680.0))) / x
        }
    }
}
