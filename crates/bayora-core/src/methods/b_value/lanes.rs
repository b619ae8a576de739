//! One chain in each SIMD lane.
//!
//! No operation here mixes lanes, so a chain's draws do not depend on how many chains share a vector.

use std::f32::consts::{LN_2, LOG2_E, SQRT_2};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};
use rand::RngExt;

use crate::mcmc::Generator;

/// A vector of `f32`, with the functions that the sampler needs, accurate to about 1e-7.
pub(super) trait Lanes: SimdFloat<<Self as Lanes>::Cpu, Element = f32> {
    type Cpu: Simd;

    /// The four columns of a matrix that has a row for each lane.
    fn columns(cpu: Self::Cpu, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4];

    #[inline(always)]
    fn same(self, value: f32) -> Self {
        Self::splat(self.token(), value)
    }

    /// Coefficients come highest power first.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = self.same(coefficients[0]);
        for &coefficient in &coefficients[1..] {
            sum = sum.mul_add(self, coefficient);
        }
        sum
    }

    /// Arguments are held to [-80, 80], so that the result is finite and never subnormal.
    #[inline(always)]
    fn exp(self) -> Self {
        // Adding this rounds to a whole number n, and leaves n + 127 in the low bits.
        const ROUNDER: f32 = 12_582_912.0 + 127.0;
        let x = self.max(-80.0).min(80.0);
        let rounded = x.mul_add(LOG2_E, ROUNDER);
        let rest = (rounded - ROUNDER).mul_add(-LN_2, x);
        let series = rest.polynomial([1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
        series * Self::from_bits(rounded.to_bits() << 23)
    }

    /// For positive normal numbers: x = 2^n m with m near 1, and ln m = 2 atanh((m - 1) / (m + 1)).
    #[inline(always)]
    fn ln(self) -> Self {
        let half_root = (SQRT_2 / 2.0).to_bits();
        let shifted = self.to_bits() + (1f32.to_bits() - half_root);
        let n = Self::from_bits(shifted >> 23 | TWO_TO_23.to_bits()) - (TWO_TO_23 + 127.0);
        let m = Self::from_bits((shifted & 0x007f_ffff) + half_root);
        let s = (m - 1.0) / (m + 1.0);
        n.mul_add(LN_2, s * (s * s).polynomial([2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]))
    }

    /// Phi(-x) / pdf(x) for x >= 0 (Abramowitz and Stegun 26.2.17).
    #[inline(always)]
    fn mills_ratio(self) -> Self {
        let t = self.mul_add(0.231_641_9, 1.0).recip();
        t * t.polynomial([1.330_274_4, -1.821_256, 1.781_477_9, -0.356_563_78, 0.319_381_53])
    }

    /// Each lane's whole number, from 0 to 2^23, in the low bits.
    #[inline(always)]
    fn to_indices(self) -> Self::Bits {
        (self + TWO_TO_23).to_bits()
    }

    /// The value where the mask is set, and 0 elsewhere.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        mask.select(self, self.same(0.0))
    }
}

const TWO_TO_23: f32 = 8_388_608.0;

impl<S: Simd> Lanes for f32x4<S> {
    type Cpu = S;

    #[inline(always)]
    fn columns(cpu: S, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        Self::load_four_interleaved(cpu, [row(0), row(1), row(2), row(3)].as_flattened())
    }
}

macro_rules! lanes_from_halves {
    ($whole:ident, $half:ident) => {
        impl<S: Simd> Lanes for $whole<S> {
            type Cpu = S;

            #[inline(always)]
            fn columns(cpu: S, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
                let low = $half::columns(
                    cpu,
                    #[inline(always)]
                    |lane| row(lane),
                );
                let high = $half::columns(
                    cpu,
                    #[inline(always)]
                    |lane| row(lane + Self::LEN / 2),
                );
                [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
            }
        }
    };
}
lanes_from_halves!(f32x8, f32x4);
lanes_from_halves!(f32x16, f32x8);

/// Blackman and Vigna's xoshiro128+, with a state for each lane.
#[derive(Clone, Copy)]
pub(super) struct Random<V: Lanes>([V::Bits; 4]);

impl<V: Lanes> Random<V> {
    pub(super) fn new(cpu: V::Cpu, generators: &mut [Generator]) -> Self {
        Self([(); 4].map(|()| V::Bits::from_fn(cpu, |lane| generators[lane].random())))
    }

    /// Uniform on 2^23 values that are symmetric about 1/2 and never 0 or 1.
    #[inline(always)]
    pub(super) fn uniform(&mut self) -> V {
        let [a, b, c, d] = self.0;
        let (c_next, d_next) = (c ^ a, d ^ b);
        self.0 = [a ^ d_next, b ^ c_next, c_next ^ (b << 9), d_next << 11 | d_next >> 21];
        V::from_bits((a + d) >> 9 | 1f32.to_bits()) - (1.0 - 0.5 * f32::EPSILON)
    }

    /// A standard normal, by inversion with Giles's (2011) polynomials for the inverse error function.
    #[inline(always)]
    pub(super) fn normal(&mut self) -> V {
        let u = self.uniform();
        let w = -(u * (u.same(1.0) - u) * 4.0).ln();
        let mut factor = (w - 2.5).polynomial([
            2.810_226_4e-8,
            3.432_739_4e-7,
            -3.523_387_7e-6,
            -4.391_506_5e-6,
            2.185_808_7e-4,
            -1.253_725e-3,
            -4.177_681_6e-3,
            0.246_640_73,
            1.501_409_4,
        ]);
        let in_tail = w.simd_ge(5.0);
        if in_tail.any_true() {
            let tail = (w.sqrt() - 3.0).polynomial([
                -2.002_142_6e-4,
                1.009_505_6e-4,
                1.349_343_2e-3,
                -3.673_428_4e-3,
                5.739_507_7e-3,
                -7.622_461e-3,
                9.438_870_5e-3,
                1.001_674,
                2.832_976_8,
            ]);
            factor = in_tail.select(tail, factor);
        }
        factor * (u - 0.5) * (2.0 * SQRT_2)
    }
}

/// Overwrites some lanes of vectors in memory. With a plain `select` the compiler makes that a masked store, which
/// is many times slower on AMD, so this hides the mask from it.
#[derive(Clone, Copy)]
pub(super) struct Blend<V: Lanes>(V::Bits);

impl<V: Lanes> Blend<V> {
    #[inline(always)]
    pub(super) fn new(zero: V, mask: V::Mask) -> Self {
        Self(std::hint::black_box(V::from_bits(!zero.to_bits()).only(mask).to_bits()))
    }

    #[inline(always)]
    pub(super) fn bits(self, if_set: V::Bits, otherwise: V::Bits) -> V::Bits {
        otherwise ^ (self.0 & (otherwise ^ if_set))
    }

    #[inline(always)]
    pub(super) fn write(self, from: V, to: &mut V) {
        *to = V::from_bits(self.bits(from.to_bits(), to.to_bits()));
    }

    #[inline(always)]
    pub(super) fn copy(self, from: &[V], to: &mut [V]) {
        for (&from, to) in from.iter().zip(to) {
            self.write(from, to);
        }
    }
}

/// Kahan's sum, which keeps `f32` accurate over any number of terms.
pub(super) struct Sum<V> {
    total: V,
    lost: V,
}

impl<V: Lanes> Sum<V> {
    #[inline(always)]
    pub(super) fn new(zero: V) -> Self {
        Self { total: zero, lost: zero }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, term: V) {
        let term = term + self.lost;
        let total = self.total + term;
        (self.total, self.lost) = (total, term - (total - self.total));
    }

    #[inline(always)]
    pub(super) fn total(&self) -> V {
        self.total
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use statrs::distribution::{Continuous, ContinuousCDF, Normal};

    use super::*;
    use crate::SamplingOptions;

    #[test]
    fn functions_match_the_standard_library() {
        dispatch!(Level::new(), cpu => for step in -790..790 {
            let x = step as f32 / 10.0;
            let (lanes, normal) = (f32x4::splat(cpu, x), Normal::standard());
            assert!((Lanes::exp(lanes)[0] / x.exp() - 1.0).abs() < 1e-6, "exp {x}");
            assert!((Lanes::ln(lanes.same(x.exp()))[0] - x).abs() < 3e-7 * x.abs().max(1.0), "ln {x}");
            let x = f64::from(x.abs());
            assert!((f64::from(lanes.abs().mills_ratio()[0]) * normal.pdf(x) - normal.sf(x)).abs() < 5e-7, "Mills {x}");
        });
    }

    #[test]
    fn a_normal_is_the_quantile_of_its_uniform() {
        let mut generators: Vec<_> = SamplingOptions::default().generators().take(4).collect();
        dispatch!(Level::new(), cpu => {
            let mut random = Random::<f32x4<_>>::new(cpu, &mut generators);
            let mut deciles = [0; 10];
            for _ in 0..100_000 {
                let uniform = f64::from({ random }.uniform()[0]);
                assert!((f64::from(random.normal()[0]) - Normal::standard().inverse_cdf(uniform)).abs() < 1e-5);
                deciles[(uniform * 10.0) as usize] += 1;
            }
            assert!(deciles.iter().all(|count| (9600..10_400).contains(count)), "{deciles:?}");
        });
    }
}
