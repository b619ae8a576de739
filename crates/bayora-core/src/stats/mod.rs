//! Statistics that know nothing of genes or terms.

mod adjust;
mod hypergeometric;
mod noncentral;
mod storey;

pub(crate) use adjust::adjust_sorted;
pub use adjust::{Adjustment, adjust};
pub(crate) use hypergeometric::LogFactorials;
pub use hypergeometric::{Alternative, Contingency};
pub(crate) use noncentral::Noncentral;
pub use noncentral::OddsRatio;

use crate::{Error, Result, limits};

/// The outcome of [`fisher_test`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FisherTest {
    /// The p-value. Below about 1e-324 it is 0, and `log10_p` still holds.
    pub p_value: f64,
    /// Its logarithm.
    pub log10_p: f64,
    /// The conditional maximum-likelihood odds ratio, with an interval that follows the alternative.
    pub odds_ratio: OddsRatio,
}

/// The confidence level of intervals, unless another is asked for.
pub const DEFAULT_LEVEL: f64 = 0.95;

/// Fisher's exact test, with an interval at the confidence `level`.
///
/// ```
/// use bayora_core::{Alternative, Contingency, fisher_test};
///
/// let test = fisher_test(Contingency { a: 9, b: 6, c: 3, d: 14 }, Alternative::Greater, 0.95)?;
/// assert!((test.p_value - 0.01698667).abs() < 1e-8);
/// # Ok::<(), bayora_core::Error>(())
/// ```
pub fn fisher_test(table: Contingency, alternative: Alternative, level: f64) -> Result<FisherTest> {
    crate::options::check_probability("level", level)?;
    if [table.a, table.b, table.c, table.d].into_iter().fold(0, u64::saturating_add) > limits::TABLE_TOTAL {
        return Err(Error::Limit(format!(
            "the table's cells sum to more than {}, which is the limit",
            limits::TABLE_TOTAL
        )));
    }
    let ln_p = LogFactorials::default().ln_p(table, alternative);
    Ok(FisherTest {
        p_value: ln_p.exp(),
        log10_p: ln_p / std::f64::consts::LN_10,
        odds_ratio: OddsRatio::conditional(table, alternative, level),
    })
}

/// The first number in `range` for which `holds` is false, given that it is true before and false after.
fn partition_point(range: std::ops::Range<u64>, holds: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (range.start, range.end);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) { low = middle + 1 } else { high = middle }
    }
    low
}
