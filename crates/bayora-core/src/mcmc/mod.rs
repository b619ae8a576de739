//! What the two samplers share: options, the stop rule, draws and diagnostics.

mod batch_means;
mod diagnostics;
mod sampler;
mod stop;
mod trace;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

pub(crate) use batch_means::{BatchMeans, rhat};
pub use diagnostics::Estimate;
pub use sampler::{Layout, Progress, Sampler};
pub(crate) use stop::{Precision, Schedule};
pub use stop::{Sampling, Stop};
pub use trace::Draws;
pub(crate) use trace::Trace;

use crate::findings::Findings;
use crate::options::check;
use crate::{Control, Options, Result, limits};

/// The settings of both samplers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SamplingOptions {
    /// The same seed gives the same bytes at any thread count, for one build on one kind of CPU. The default is 1.
    pub seed: u64,
    /// Run until no term's Monte Carlo standard error is above this: 0.01 for the B-value and 0.005 for select.
    pub mcse: Option<f64>,
    /// Run each chain for exactly this many iterations after its burn-in, converged or not.
    pub iterations: Option<u64>,
    /// The iterations of each chain that tune the sampler and are thrown away. By default the sampler decides.
    pub burn_in: Option<u64>,
    /// Give up after this many iterations of each chain, and name the terms that have not converged.
    pub max_iterations: Option<u64>,
    /// Hand out every `thin`-th iteration as a draw. Estimates use every iteration.
    pub thin: u64,
    /// The terms whose draws are handed out. By default the B-value tracks the 20 best, and select none, since each
    /// of its draws lists the active terms.
    pub track: Option<Track>,
}

/// A choice of terms to follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Track {
    /// This many of each namespace, by Fisher's p-value.
    Best(usize),
    /// The terms with these ids.
    Terms(Vec<String>),
    /// Every tested term.
    All,
}

impl Default for SamplingOptions {
    fn default() -> Self {
        Self { seed: 1, mcse: None, iterations: None, burn_in: None, max_iterations: None, thin: 1, track: None }
    }
}

impl SamplingOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        self.mcse.map_or(Ok(()), |mcse| crate::options::check_probability("mcse", mcse))?;
        let counts = [
            ("iterations", self.iterations, 1),
            ("burn_in", self.burn_in, 0),
            ("max_iterations", self.max_iterations, 1),
            ("thin", Some(self.thin), 1),
        ];
        counts.into_iter().try_for_each(|(field, count, least)| match count {
            Some(count) if !(least..=limits::ITERATIONS).contains(&count) => {
                check(field, count, false, &format!("from {least} to {}", limits::ITERATIONS))
            }
            _ => Ok(()),
        })
    }

    /// One generator for each chain, 2^128 steps apart in one stream.
    pub(crate) fn generators(&self) -> impl Iterator<Item = Generator> + use<> {
        let mut stream = Generator::seed_from_u64(self.seed);
        std::iter::repeat_with(move || {
            stream.jump();
            stream.clone()
        })
    }
}

/// Named, because `StdRng` may change between versions of `rand`.
pub(crate) type Generator = Xoshiro256PlusPlus;

/// The Markov chains of one method on one namespace.
pub(crate) trait Chains: Send {
    /// The iterations so far, and when to stop.
    fn schedule(&self) -> &Schedule;

    /// Runs every chain for a batch of some tens of milliseconds, and adds its draws to `draws`.
    fn advance(&mut self, control: &Control, draws: &mut Draws) -> Result<()>;

    /// Adds the method's columns and summary.
    fn conclude(self: Box<Self>, findings: &mut Findings, options: &Options, control: &Control) -> Result<()>;
}

/// The shape of a method's draws.
pub(crate) struct Shape {
    pub(crate) chains: usize,
    /// The names of the values that come before those of the tracked terms.
    pub(crate) globals: &'static [&'static str],
    /// The name of a term's value.
    pub(crate) per_term: &'static str,
    pub(crate) tracked_by_default: usize,
}

impl Shape {
    /// The tracked rows. `findings` must still be in Fisher's order.
    pub(crate) fn tracked(&self, findings: &Findings, options: &SamplingOptions) -> Result<Vec<u32>> {
        let best = |count| Ok(findings.rows.iter().copied().take(count).collect());
        match &options.track {
            None => best(self.tracked_by_default),
            Some(Track::Best(count)) => best(*count),
            Some(Track::All) => best(usize::MAX),
            Some(Track::Terms(ids)) => findings.rows_of("track", ids),
        }
    }

    pub(crate) fn parameters(&self, findings: &Findings, tracked: &[u32]) -> Vec<String> {
        let terms = tracked.iter().map(|&row| format!("{}[{}]", self.per_term, findings.branch().term_id(row)));
        self.globals.iter().map(|&name| name.to_owned()).chain(terms).collect()
    }
}
