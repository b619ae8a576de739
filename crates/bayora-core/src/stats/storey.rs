//! Storey and Tibshirani's (2003) estimate of the share of true null hypotheses.

use std::array;

/// The thresholds are 0.05, 0.10, ..., 0.95.
const KNOTS: usize = 19;
/// The roughness penalty at which a cubic smoothing spline on 19 knots one apart has 3 degrees of freedom.
const PENALTY: f64 = 125.760327068;

/// The value at 0.95, capped at 1, of a smoothing spline through mean(p >= l) / (1 - l). It is 1 if no p-value
/// reaches 0.95 or the spline ends below 0. `tests` are ascending p-values with their ties, `m` in all.
pub(super) fn null_share(tests: &[(f64, u32)], m: f64) -> f64 {
    let estimates: [f64; KNOTS] = array::from_fn(|knot| {
        let threshold = 0.05 + 0.05 * knot as f64;
        let above = &tests[tests.partition_point(|&(p, _)| p < threshold)..];
        f64::from(above.iter().map(|&(_, ties)| ties).sum::<u32>()) / m / (1.0 - threshold)
    });
    let share = smooth(estimates)[KNOTS - 1];
    if estimates[KNOTS - 1] > 0.0 && share > 0.0 { share.min(1.0) } else { 1.0 }
}

/// Reinsch's algorithm: with Q the second difference and R tridiagonal (1/6, 2/3, 1/6), solve
/// (R + penalty Q'Q) g = Q'y, and return y - penalty Q g.
fn smooth(mut y: [f64; KNOTS]) -> [f64; KNOTS] {
    const INNER: usize = KNOTS - 2;
    let bands = [2.0 / 3.0 + 6.0 * PENALTY, 1.0 / 6.0 - 4.0 * PENALTY, PENALTY];
    let mut matrix: [[f64; INNER]; INNER] =
        array::from_fn(|i| array::from_fn(|j| bands.get(i.abs_diff(j)).copied().unwrap_or(0.0)));
    let mut right: [f64; INNER] = array::from_fn(|i| y[i] - 2.0 * y[i + 1] + y[i + 2]);
    // The matrix is positive definite, so Gauss-Jordan elimination needs no pivoting.
    for pivot in 0..INNER {
        let pivot_row = matrix[pivot];
        for row in (0..INNER).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(pivot_row).for_each(|(cell, above)| *cell -= factor * above);
            right[row] -= factor * right[pivot];
        }
    }
    for i in 0..INNER {
        let correction = PENALTY * right[i] / matrix[i][i];
        y[i] -= correction;
        y[i + 1] += 2.0 * correction;
        y[i + 2] -= correction;
    }
    y
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smoother_has_three_degrees_of_freedom() {
        let leverage = |knot| smooth(array::from_fn(|i| f64::from(i == knot)))[knot];
        assert!(((0..KNOTS).map(leverage).sum::<f64>() - 3.0).abs() < 1e-9);
    }
}
