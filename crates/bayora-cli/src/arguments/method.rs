//! The options of the methods. Their defaults are the engine's.

use std::path::PathBuf;

use anyhow::{Result, bail};
use bayora_core::{
    Adjustment, Alternative, BValueOptions, Candidates, Family, Join, Measure, Method, Options, Rates, SamplingOptions,
    SelectOptions, SimplifyOptions, Track,
};
use bayora_io::read_term_ids;
use clap::Args;

use super::{one_of, open};

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub(crate) struct MethodArguments {
    /// docs/methods.md helps to choose
    #[arg(short, long, default_value_t, value_parser = one_of::<Method>(Method::NAMES), ignore_case = true)]
    method: Method,
    /// The tail of Fisher's test
    #[arg(long, default_value_t, value_parser = one_of::<Alternative>(Alternative::NAMES), ignore_case = true)]
    alternative: Alternative,
    /// The correction within each namespace
    #[arg(long, default_value_t, value_parser = one_of::<Adjustment>(Adjustment::NAMES), ignore_case = true)]
    adjust: Adjustment,
    /// Correct over all tested terms, or over those with a study gene as clusterProfiler does
    #[arg(long, default_value_t, value_parser = one_of::<Family>(Family::NAMES), ignore_case = true)]
    family: Family,
    /// The largest adjusted p-value that is significant
    #[arg(long, value_name = "P", default_value_t = Options::default().alpha)]
    alpha: f64,
    /// Test only terms with at least this many universe genes
    #[arg(long, value_name = "N")]
    min_size: Option<u32>,
    /// Test only terms with at most this many universe genes
    #[arg(long, value_name = "N")]
    max_size: Option<u32>,
    /// Test only the terms of a slim, as OBO or a list; counts still come from the whole graph
    #[arg(long, value_name = "FILE")]
    slim: Option<PathBuf>,
    /// For select, the terms that may be active; for other methods, the same as --slim
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// Add the conditional odds ratio and its interval
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = "0.95")]
    intervals: Option<f64>,
    /// For elim, the p-value at which a term's genes leave its ancestors [default: 0.01]
    #[arg(long, value_name = "P")]
    elim_cutoff: Option<f64>,
    /// For parent-child, how the genes of several parents combine [default: union]
    #[arg(long, value_parser = one_of::<Join>(Join::NAMES), ignore_case = true)]
    join: Option<Join>,
    #[command(flatten)]
    b_value: BValueArguments,
    #[command(flatten)]
    select: SelectArguments,
    #[command(flatten)]
    sampling: SamplingArguments,
    #[command(flatten)]
    simplify: SimplifyArguments,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "With --method b-value")]
struct BValueArguments {
    /// Fix the spread of a term's log odds ratio around its parent's
    #[arg(long, value_name = "X", conflicts_with_all = ["variance_shape", "variance_scale"])]
    sigma: Option<f64>,
    /// The shape of the inverse gamma prior of sigma squared [default: 0.01]
    #[arg(long, value_name = "X")]
    variance_shape: Option<f64>,
    /// Its scale [default: 0.01]
    #[arg(long, value_name = "X")]
    variance_scale: Option<f64>,
    /// Add the paper's selection at this Bayesian FDR, which is not calibrated
    #[arg(long, value_name = "X")]
    bayes_fdr: Option<f64>,
    /// Form GO-sets among the N terms with the largest B, not among the selected ones
    #[arg(long, value_name = "N")]
    go_set_terms: Option<usize>,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "With --method select")]
struct SelectArguments {
    /// How the rates that are not fixed are learned; grid is mgsa's [default: beta]
    #[arg(long, value_parser = one_of::<Rates>(Rates::NAMES), ignore_case = true)]
    rates: Option<Rates>,
    /// Fix the prior probability that a term is active
    #[arg(long, value_name = "X")]
    prior: Option<f64>,
    /// Fix the chance that a gene of no active term is in the list
    #[arg(long, value_name = "X")]
    false_positive: Option<f64>,
    /// Fix the chance that a gene of an active term is not
    #[arg(long, value_name = "X")]
    false_negative: Option<f64>,
    /// The terms that may be active [default: all]
    #[arg(long, value_parser = one_of::<Candidates>(Candidates::NAMES), ignore_case = true)]
    candidates: Option<Candidates>,
    /// The number of top candidates; it implies --candidates top [default: 200]
    #[arg(long, value_name = "N")]
    n_terms: Option<usize>,
    /// The column that ranks them; it implies --candidates top [default: p_value]
    #[arg(long, value_name = "COLUMN")]
    top_by: Option<String>,
    /// The least posterior of an active term or group [default: 0.5]
    #[arg(long, value_name = "X")]
    posterior_cutoff: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "With either sampler")]
struct SamplingArguments {
    /// The same seed gives the same bytes, at any number of threads
    #[arg(long, value_name = "N", default_value_t = SamplingOptions::default().seed)]
    seed: u64,
    /// Run until no term's Monte Carlo error is above this [default: 0.01 for b-value, 0.005 for select]
    #[arg(long, value_name = "X")]
    mcse: Option<f64>,
    /// Run each chain for exactly this many iterations after its burn-in
    #[arg(long, value_name = "N", conflicts_with = "max_iterations")]
    iterations: Option<u64>,
    /// The iterations that tune each chain and are thrown away
    #[arg(long, value_name = "N")]
    burn_in: Option<u64>,
    /// Give up after this many iterations, with exit status 3
    #[arg(long, value_name = "N")]
    max_iterations: Option<u64>,
    /// Write every Nth iteration to --draws
    #[arg(long, value_name = "N", default_value_t = SamplingOptions::default().thin)]
    thin: u64,
    /// The terms in --draws: a number of the best, ids with commas between, or all [default: 20 for b-value]
    #[arg(long, value_name = "TERMS", value_parser = |text: &str| Ok::<_, std::convert::Infallible>(track(text)))]
    track: Option<Track>,
}

fn track(text: &str) -> Track {
    match text.parse() {
        Ok(count) => Track::Best(count),
        Err(_) if text == "all" => Track::All,
        Err(_) => Track::Terms(text.split(',').map(str::to_owned).collect()),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Simplifying")]
struct SimplifyArguments {
    /// Mark each significant row with the best term that is similar to it
    #[arg(long)]
    simplify: bool,
    /// The measure of similarity [default: wang, or jaccard for flat sets]
    #[arg(long, requires = "simplify", value_parser = one_of::<Measure>(Measure::NAMES), ignore_case = true)]
    measure: Option<Measure>,
    /// Terms are similar above this
    #[arg(long, value_name = "X", requires = "simplify", default_value_t = SimplifyOptions::default().cutoff)]
    simplify_cutoff: f64,
    /// The column by which a term is best [default: the order of the rows]
    #[arg(long, value_name = "COLUMN", requires = "simplify")]
    simplify_by: Option<String>,
}

impl MethodArguments {
    pub(crate) fn options(&self) -> Result<Options> {
        self.refuse_unused()?;
        let read = |path: Option<&PathBuf>| path.map(|path| read_term_ids(open(path)?)).transpose();
        let (candidates, slim) = match self.method {
            Method::Select => (self.terms.as_ref(), self.slim.as_ref()),
            _ if self.terms.is_some() && self.slim.is_some() => bail!("give --slim or --terms, not both"),
            _ => (None, self.slim.as_ref().or(self.terms.as_ref())),
        };
        let SamplingArguments { seed, mcse, iterations, burn_in, max_iterations, thin, ref track } = self.sampling;
        let (defaults, simplify) = (Options::default(), &self.simplify);
        let options = Options {
            method: self.method,
            alternative: self.alternative,
            adjust: self.adjust,
            family: self.family,
            alpha: self.alpha,
            min_size: self.min_size,
            max_size: self.max_size,
            slim: read(slim)?,
            intervals: self.intervals,
            elim_cutoff: self.elim_cutoff.unwrap_or(defaults.elim_cutoff),
            join: self.join.unwrap_or_default(),
            b_value: self.b_value.options(),
            select: SelectOptions { terms: read(candidates)?, ..self.select.options() },
            sampling: SamplingOptions { seed, mcse, iterations, burn_in, max_iterations, thin, track: track.clone() },
            simplify: simplify.simplify.then(|| SimplifyOptions {
                measure: simplify.measure,
                cutoff: simplify.simplify_cutoff,
                by: simplify.simplify_by.clone(),
            }),
            ..defaults
        };
        options.validate()?;
        Ok(options)
    }

    /// An option of another method is a slip, and ignoring it would hide that.
    fn refuse_unused(&self) -> Result<()> {
        let owners = [
            (Method::Elim, self.elim_cutoff.is_some()),
            (Method::ParentChild, self.join.is_some()),
            (Method::BValue, self.b_value != BValueArguments::default()),
            (Method::Select, self.select != SelectArguments::default()),
        ];
        match owners.into_iter().find(|&(owner, is_given)| is_given && owner != self.method) {
            Some((owner, _)) => bail!("an option of --method {owner} was given, and the method is {}", self.method),
            None => Ok(()),
        }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.slim.iter().chain(&self.terms)
    }
}

impl BValueArguments {
    fn options(&self) -> BValueOptions {
        let defaults = BValueOptions::default();
        BValueOptions {
            sigma: self.sigma,
            variance_shape: self.variance_shape.unwrap_or(defaults.variance_shape),
            variance_scale: self.variance_scale.unwrap_or(defaults.variance_scale),
            bayes_fdr: self.bayes_fdr,
            go_set_terms: self.go_set_terms,
        }
    }
}

impl SelectArguments {
    fn options(&self) -> SelectOptions {
        let (defaults, implies_top) = (SelectOptions::default(), self.n_terms.is_some() || self.top_by.is_some());
        SelectOptions {
            rates: self.rates.unwrap_or_default(),
            prior: self.prior,
            false_positive: self.false_positive,
            false_negative: self.false_negative,
            candidates: self.candidates.unwrap_or(if implies_top { Candidates::Top } else { defaults.candidates }),
            n_terms: self.n_terms.unwrap_or(defaults.n_terms),
            by: self.top_by.clone(),
            cutoff: self.posterior_cutoff.unwrap_or(defaults.cutoff),
            ..defaults
        }
    }
}
