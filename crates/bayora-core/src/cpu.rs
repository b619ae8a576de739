//! Code for the CPU in hand.

/// Runs `job` compiled for this CPU, which counts bits three times faster than the baseline and has wider vectors.
/// It reaches only the code that is inlined into `job`, and changes no result.
#[inline(always)]
pub fn natively<R>(job: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => job())
}
