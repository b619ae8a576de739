//! The options of an analysis, and the token that cancels it.

use std::ffi::c_char;
use std::ptr::null;

use bayora_core::{
    Adjustment, Alternative, BValueOptions, CancelToken, Candidates, Control, Family, Join, Measure, Method, Options,
    Rates, SamplingOptions, SelectOptions, SimplifyOptions, Track,
};

use crate::error::{Result, bayora_error, bayora_status, guard};
use crate::pointers::{
    bayora_strings, choice, free, into_handle, optional_choice, optional_string, read_sized, write_sized,
};

/// A flag that stops the calls that were given it.
#[derive(Debug, Default)]
pub struct bayora_cancel(pub(crate) CancelToken);

/// A new token, which the caller frees. Any thread may call it.
#[unsafe(no_mangle)]
pub extern "C" fn bayora_cancel_new() -> *mut bayora_cancel {
    into_handle(bayora_cancel::default())
}

/// Makes every call with this token end with BAYORA_CANCELLED, within 100 ms and from then on. It borrows the token,
/// on any thread or in a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_cancel_trip(cancel: *const bayora_cancel) {
    unsafe { cancel.as_ref() }.inspect(|cancel| cancel.0.cancel());
}

/// Frees a token that no other thread is using. Samplers that were given it stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_cancel_free(cancel: *mut bayora_cancel) {
    unsafe { free(cancel) }
}

/// How to analyse a list. Fill it with bayora_options_init, and then change what differs. The fields have the names
/// and meanings of the command line's options. A real number that is NaN, and a count that is -1, are not set.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_options {
    /// The size of the struct in the caller's header.
    pub size: usize,
    /// A bayora_method.
    pub method: u32,
    /// A bayora_alternative.
    pub alternative: u32,
    /// A bayora_adjustment.
    pub adjust: u32,
    /// A bayora_family.
    pub family: u32,
    /// The largest adjusted p-value that is significant.
    pub alpha: f64,
    /// Test only terms with at least this many universe genes.
    pub min_size: i64,
    /// Test only terms with at most this many.
    pub max_size: i64,
    /// Test only these terms.
    pub slim: bayora_strings,
    /// Add the conditional odds ratio with an interval at this level.
    pub intervals: f64,
    /// Return only this many of the best rows of each namespace.
    pub top: i64,
    /// If not 0, return only the significant rows.
    pub significant_only: u32,
    /// The most threads to use, the caller's included. 0 means one for each core.
    pub threads: u32,
    /// A token that stops the call, or NULL.
    pub cancel: *const bayora_cancel,

    /// For elim, the p-value at which a term's genes leave its ancestors.
    pub elim_cutoff: f64,
    /// For parent-child, a bayora_join.
    pub join: u32,

    /// If not 0, add the column `representative`.
    pub simplify: u32,
    /// Terms are similar above this.
    pub simplify_cutoff: f64,
    /// The column by which a term is best, or NULL for the order of the rows.
    pub simplify_by: *const c_char,
    /// A bayora_measure.
    pub measure: u32,

    /// A bayora_track.
    pub track: u32,
    /// The number of terms for BAYORA_TRACK_BEST.
    pub track_best: usize,
    /// The terms for BAYORA_TRACK_TERMS.
    pub track_terms: bayora_strings,
    /// The same seed gives the same bytes at any number of threads.
    pub seed: u64,
    /// Run until no term's Monte Carlo error is above this.
    pub mcse: f64,
    /// Run each chain for exactly this many iterations after its burn-in.
    pub iterations: i64,
    /// The iterations that tune each chain and are thrown away.
    pub burn_in: i64,
    /// Give up after this many iterations. See bayora_table_reached_cap.
    pub max_iterations: i64,
    /// Hand out every `thin`-th iteration as a draw.
    pub thin: u64,

    /// For the B-value, fix sigma.
    pub sigma: f64,
    /// The shape of the inverse gamma prior of sigma squared.
    pub variance_shape: f64,
    /// Its scale.
    pub variance_scale: f64,
    /// Add the paper's selection at this Bayesian false discovery rate.
    pub bayes_fdr: f64,
    /// Form GO-sets among this many terms with the largest B.
    pub go_set_terms: i64,

    /// For select, a bayora_rates.
    pub rates: u32,
    /// A bayora_candidates.
    pub candidates: u32,
    /// Fix the prior probability that a term is active.
    pub prior: f64,
    /// Fix the false-positive rate.
    pub false_positive: f64,
    /// Fix the false-negative rate.
    pub false_negative: f64,
    /// The number of top candidates.
    pub n_terms: usize,
    /// The column that ranks them, or NULL for the p-value.
    pub top_by: *const c_char,
    /// Take candidates from among these terms only.
    pub terms: bayora_strings,
    /// The least posterior of an active term or group.
    pub posterior_cutoff: f64,
}

impl Default for bayora_options {
    fn default() -> Self {
        let (defaults, none) = (Options::default(), bayora_strings::default());
        Self {
            size: size_of::<Self>(),
            method: 0,
            alternative: 0,
            adjust: 0,
            family: 0,
            alpha: defaults.alpha,
            min_size: -1,
            max_size: -1,
            slim: none,
            intervals: f64::NAN,
            top: -1,
            significant_only: 0,
            threads: 0,
            cancel: null(),
            elim_cutoff: defaults.elim_cutoff,
            join: 0,
            simplify: 0,
            simplify_cutoff: SimplifyOptions::default().cutoff,
            simplify_by: null(),
            measure: 0,
            track: 0,
            track_best: 0,
            track_terms: none,
            seed: defaults.sampling.seed,
            mcse: f64::NAN,
            iterations: -1,
            burn_in: -1,
            max_iterations: -1,
            thin: defaults.sampling.thin,
            sigma: f64::NAN,
            variance_shape: defaults.b_value.variance_shape,
            variance_scale: defaults.b_value.variance_scale,
            bayes_fdr: f64::NAN,
            go_set_terms: -1,
            rates: 0,
            candidates: 0,
            prior: f64::NAN,
            false_positive: f64::NAN,
            false_negative: f64::NAN,
            n_terms: defaults.select.n_terms,
            top_by: null(),
            terms: none,
            posterior_cutoff: defaults.select.cutoff,
        }
    }
}

/// Fills the caller's options with the defaults. Pass `sizeof *options` as `size`. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_options_init(
    options: *mut bayora_options,
    size: usize,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe { guard(error, || write_sized("options", options, size, &bayora_options::default())) }
}

fn real(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}

fn count<T: TryFrom<i64>>(name: &str, value: i64) -> Result<Option<T>> {
    (value != -1)
        .then(|| T::try_from(value).map_err(|_| bayora_error::invalid(name, format!("{value} is out of range"))))
        .transpose()
}

/// NULL means the defaults.
pub(crate) unsafe fn read_options(options: *const bayora_options) -> Result<(Options, Control)> {
    let given = if options.is_null() { bayora_options::default() } else { unsafe { read_sized("options", options) }? };
    let simplify = SimplifyOptions {
        measure: optional_choice("measure", Measure::ALL, given.measure)?,
        cutoff: given.simplify_cutoff,
        by: unsafe { optional_string("simplify_by", given.simplify_by) }?,
    };
    let options = Options {
        method: choice("method", Method::ALL, given.method)?,
        alternative: choice("alternative", Alternative::ALL, given.alternative)?,
        adjust: choice("adjust", Adjustment::ALL, given.adjust)?,
        family: choice("family", Family::ALL, given.family)?,
        alpha: given.alpha,
        min_size: count("min_size", given.min_size)?,
        max_size: count("max_size", given.max_size)?,
        slim: unsafe { given.slim.if_given("slim") }?,
        intervals: real(given.intervals),
        elim_cutoff: given.elim_cutoff,
        join: choice("join", Join::ALL, given.join)?,
        b_value: BValueOptions {
            sigma: real(given.sigma),
            variance_shape: given.variance_shape,
            variance_scale: given.variance_scale,
            bayes_fdr: real(given.bayes_fdr),
            go_set_terms: count("go_set_terms", given.go_set_terms)?,
        },
        select: unsafe { given.select() }?,
        sampling: unsafe { given.sampling() }?,
        simplify: (given.simplify != 0).then_some(simplify),
        significant_only: given.significant_only != 0,
        top: count("top", given.top)?,
    };
    options.validate()?;
    let cancel = unsafe { given.cancel.as_ref() }.map(|cancel| cancel.0.clone()).unwrap_or_default();
    Ok((options, Control { threads: given.threads as usize, cancel }))
}

impl bayora_options {
    unsafe fn select(&self) -> Result<SelectOptions> {
        Ok(SelectOptions {
            rates: choice("rates", Rates::ALL, self.rates)?,
            prior: real(self.prior),
            false_positive: real(self.false_positive),
            false_negative: real(self.false_negative),
            candidates: choice("candidates", Candidates::ALL, self.candidates)?,
            n_terms: self.n_terms,
            by: unsafe { optional_string("top_by", self.top_by) }?,
            terms: unsafe { self.terms.if_given("terms") }?,
            cutoff: self.posterior_cutoff,
            start: None,
        })
    }

    unsafe fn sampling(&self) -> Result<SamplingOptions> {
        let track = match choice("track", &[0, 1, 2, 3], self.track)? {
            0 => None,
            1 => Some(Track::Best(self.track_best)),
            2 => Some(Track::Terms(unsafe { self.track_terms.if_given("track_terms") }?.unwrap_or_default())),
            _ => Some(Track::All),
        };
        Ok(SamplingOptions {
            seed: self.seed,
            mcse: real(self.mcse),
            iterations: count("iterations", self.iterations)?,
            burn_in: count("burn_in", self.burn_in)?,
            max_iterations: count("max_iterations", self.max_iterations)?,
            thin: self.thin,
            track,
        })
    }
}
