//! A term's log likelihood as a table.

use super::lanes::Lanes;
use crate::Contingency;
use crate::stats::{LogFactorials, Noncentral};

const SEGMENTS: usize = 128;
const SEGMENTS_PER_UNIT: f32 = 4.0;
const MIDDLE: f32 = (SEGMENTS / 2) as f32;

/// l(phi) = ln P(n* | phi), by cubic Hermite segments a quarter wide. The first and the last, beyond 15.75, are
/// straight and go on for ever, as the true curve then does. Coefficients come lowest power first.
///
/// Chains dwell on the same few segments of every curve. The spare ones at the end keep those from falling into
/// the same few cache sets.
#[repr(align(64))]
pub(super) struct Curve([[f32; 4]; SEGMENTS + 4]);

/// Where on a [`Curve`] each lane is.
pub(super) struct Point<V> {
    coefficients: [V; 4],
    /// The position within the segment.
    t: V,
}

impl Curve {
    pub(super) fn new(table: Contingency, log_factorials: &LogFactorials) -> Self {
        let step = f64::from(SEGMENTS_PER_UNIT).recip();
        // The value and the slope for each step, at the start of each segment but the first.
        let knots: [(f64, f64); SEGMENTS - 1] = std::array::from_fn(|knot| {
            let at = Noncentral::new(table, (knot as f64 + 1.0 - f64::from(MIDDLE)) * step, 1e-9);
            (at.ln_likelihood(log_factorials), -at.mean_excess() * step)
        });
        Self(std::array::from_fn(|segment| {
            let coefficients =
                match (segment.min(SEGMENTS - 1).checked_sub(1).map(|before| knots[before]), knots.get(segment)) {
                    (Some((y0, m0)), Some(&(y1, m1))) => {
                        [y0, m0, 3.0 * (y1 - y0) - 2.0 * m0 - m1, 2.0 * (y0 - y1) + m0 + m1]
                    }
                    (Some((y0, m0)), None) => [y0, m0, 0.0, 0.0],
                    (None, _) => [knots[0].0 - knots[0].1, knots[0].1, 0.0, 0.0],
                };
            coefficients.map(|coefficient| if coefficient.abs() < 1e-20 { 0.0 } else { coefficient as f32 })
        }))
    }

    #[inline(always)]
    pub(super) fn at<V: Lanes>(&self, phi: V) -> Point<V> {
        let position = phi * SEGMENTS_PER_UNIT;
        let start = position.floor().max(-MIDDLE).min(MIDDLE - 1.0);
        let segments = (start + MIDDLE).to_indices();
        let coefficients = V::columns(
            phi.token(),
            #[inline(always)]
            |lane| self.0[segments[lane] as usize % SEGMENTS],
        );
        Point { coefficients, t: position - start }
    }
}

impl<V: Lanes> Point<V> {
    #[inline(always)]
    pub(super) fn value(&self) -> V {
        let [c0, c1, c2, c3] = self.coefficients;
        c3.mul_add(self.t, c2).mul_add(self.t, c1).mul_add(self.t, c0)
    }

    #[inline(always)]
    pub(super) fn slope(&self) -> V {
        let [_, c1, c2, c3] = self.coefficients;
        (c3 * 3.0).mul_add(self.t, c2 + c2).mul_add(self.t, c1) * SEGMENTS_PER_UNIT
    }

    /// Minus the second derivative.
    #[inline(always)]
    pub(super) fn information(&self) -> V {
        let [_, _, c2, c3] = self.coefficients;
        ((c3 * 3.0).mul_add(self.t, c2) * (-2.0 * SEGMENTS_PER_UNIT * SEGMENTS_PER_UNIT)).max(0.0)
    }
}
