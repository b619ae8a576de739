//! Corrections for testing many terms.

use super::storey;
use crate::choice::choice;

choice! {
    /// A correction for multiple testing.
    Adjustment for "adjust" {
        /// Benjamini and Hochberg's false discovery rate.
        Bh = "bh",
        /// Benjamini and Yekutieli's false discovery rate, which holds under any dependence.
        By = "by",
        /// Holm's family-wise error rate.
        Holm = "holm",
        /// Bonferroni's family-wise error rate.
        Bonferroni = "bonferroni",
        /// Storey's q-value: BH times the estimated share of true nulls.
        Storey = "storey",
        /// No correction.
        None = "none",
    }
}

/// The adjusted p-values, in the order given.
pub fn adjust(p_values: &[f64], adjustment: Adjustment) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_unstable_by(|&i, &j| p_values[i].total_cmp(&p_values[j]));
    let sorted: Vec<_> = order.iter().map(|&i| (p_values[i], 1)).collect();
    let mut adjusted = vec![0.0; p_values.len()];
    order.iter().zip(adjust_sorted(&sorted, adjustment)).for_each(|(&i, value)| adjusted[i] = value);
    adjusted
}

/// Adjusts ascending p-values, each given once with the number of tests that have it.
pub(crate) fn adjust_sorted(tests: &[(f64, u32)], adjustment: Adjustment) -> Vec<f64> {
    let count: u32 = tests.iter().map(|&(_, ties)| ties).sum();
    let m = f64::from(count);
    match adjustment {
        Adjustment::Bh => step_up(tests, m, 1.0),
        Adjustment::By => step_up(tests, m, (1..=count).map(|i| f64::from(i).recip()).sum()),
        Adjustment::Storey => step_up(tests, m, storey::null_share(tests, m)),
        Adjustment::Holm => {
            let (mut left, mut largest) = (m, 0.0f64);
            let step_down = |&(p, ties): &(f64, u32)| {
                largest = largest.max(left * p);
                left -= f64::from(ties);
                largest.min(1.0)
            };
            tests.iter().map(step_down).collect()
        }
        Adjustment::Bonferroni => tests.iter().map(|&(p, _)| (m * p).min(1.0)).collect(),
        Adjustment::None => tests.iter().map(|&(p, _)| p).collect(),
    }
}

/// The least of `factor * p * m / rank` over this rank and all later ones.
fn step_up(tests: &[(f64, u32)], m: f64, factor: f64) -> Vec<f64> {
    let mut adjusted = vec![0.0; tests.len()];
    let (mut rank, mut least) = (m, 1.0);
    for (adjusted, &(p, ties)) in adjusted.iter_mut().zip(tests).rev() {
        let candidate = factor * m / rank * p;
        least = if candidate < least { candidate } else { least };
        *adjusted = least;
        rank -= f64::from(ties);
    }
    adjusted
}
