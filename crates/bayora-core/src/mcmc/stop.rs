//! When a run ends, and what it then says of itself.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use serde::Serialize;

use super::{Estimate, SamplingOptions};
use crate::choice::choice;
use crate::error::examples;

choice! {
    /// Why a sampler stopped.
    Stop for "stop" {
        /// Every term met the targets for MCSE and R-hat.
        Converged = "converged",
        /// It ran the number of iterations that was asked for.
        Fixed = "fixed",
        /// It gave up.
        Cap = "cap",
    }
}

/// How a sampler fared on one namespace.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sampling {
    /// The number of chains.
    pub chains: usize,
    /// The iterations of each chain that were thrown away.
    pub burn_in: u64,
    /// The iterations of each chain after that.
    pub iterations: u64,
    /// Why it stopped.
    pub stop: Stop,
    /// The largest Monte Carlo standard error of any term.
    pub largest_mcse: f64,
    /// The largest R-hat of any term or global quantity.
    pub largest_rhat: f64,
    /// The terms and global quantities that miss a target.
    pub unconverged: Vec<String>,
    /// The posteriors of the global quantities, such as sigma or the fitted rates.
    pub globals: Vec<Estimate>,
    /// The posteriors of the first [tracked terms](crate::limits::DIAGNOSED_TERMS).
    pub tracked: Vec<Estimate>,
}

impl Display for Sampling {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { chains, burn_in, iterations, largest_mcse, largest_rhat, unconverged, .. } = self;
        let verdict = if unconverged.is_empty() { "converged" } else { "NOT converged" };
        write!(f, "{verdict} after {burn_in} + {iterations} iterations of {chains} chains")?;
        writeln!(f, ": largest MCSE {largest_mcse:.4}, largest R-hat {largest_rhat:.3}")?;
        if !unconverged.is_empty() {
            writeln!(
                f,
                "{} miss a target, such as {}",
                unconverged.len(),
                examples(unconverged.iter().map(String::as_str))
            )?;
        }
        self.globals.iter().try_for_each(|estimate| writeln!(f, "{estimate}"))
    }
}

/// How well one quantity is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Precision {
    pub(crate) mcse: f64,
    pub(crate) rhat: f64,
}

const RHAT_TARGET: f64 = 1.01;

impl Precision {
    /// How many times as long the run must be, given that MCSE^2 and R-hat - 1 both fall as one over the iterations.
    pub(crate) fn excess(self, mcse_target: f64) -> f64 {
        (self.mcse / mcse_target).powi(2).max((self.rhat - 1.0) / (RHAT_TARGET - 1.0))
    }
}

/// Counts iterations and applies the stop rule. All of it depends on the options and the draws alone.
#[derive(Debug)]
pub(crate) struct Schedule {
    pub(crate) burn_in: u64,
    /// The burn-in included.
    done: u64,
    fixed: Option<u64>,
    /// Diagnostics are not trusted before this many iterations.
    least: u64,
    cap: u64,
    mcse_target: f64,
    largest: Precision,
}

impl Schedule {
    /// The other arguments are the method's defaults.
    pub(crate) fn new(options: &SamplingOptions, mcse: f64, burn_in: u64, iterations: Range<u64>) -> Self {
        let mcse_target = options.mcse.unwrap_or(mcse);
        // A smaller target needs more iterations, by its square.
        let default_cap = (iterations.end as f64 * (mcse / mcse_target).powi(2).max(1.0)) as u64;
        let cap = options.max_iterations.unwrap_or(default_cap.min(crate::limits::ITERATIONS));
        Self {
            burn_in: options.burn_in.unwrap_or(burn_in),
            done: 0,
            fixed: options.iterations,
            least: iterations.start.min(cap),
            cap,
            mcse_target,
            largest: Precision { mcse: f64::NAN, rhat: f64::NAN },
        }
    }

    pub(crate) fn is_burning_in(&self) -> bool {
        self.done < self.burn_in
    }

    /// The iterations so far, the burn-in included.
    pub(crate) fn done(&self) -> u64 {
        self.done
    }

    /// The iterations since the burn-in.
    pub(crate) fn iterations(&self) -> u64 {
        self.done.saturating_sub(self.burn_in)
    }

    /// Takes up to `length` iterations, within the burn-in or after it. They are numbered from the start of that phase.
    pub(crate) fn next_batch(&mut self, length: u64) -> Range<u64> {
        let (start, end) = match self.is_burning_in() {
            true => (self.done, self.burn_in),
            false => (self.iterations(), self.fixed.unwrap_or(self.cap)),
        };
        let length = length.min(end - start);
        self.done += length;
        start..start + length
    }

    /// Records the worst precision of any quantity. One that is not known yet is NaN, and the worst of all.
    pub(crate) fn observe(&mut self, precisions: impl IntoIterator<Item = Precision>) {
        let worse = |a: f64, b: f64| if a.is_nan() || a >= b { a } else { b };
        self.largest = precisions.into_iter().fold(Precision { mcse: 0.0, rhat: 1.0 }, |largest, next| Precision {
            mcse: worse(largest.mcse, next.mcse),
            rhat: worse(largest.rhat, next.rhat),
        });
    }

    pub(crate) fn largest(&self) -> Precision {
        self.largest
    }

    fn is_met(&self, precision: Precision) -> bool {
        precision.mcse <= self.mcse_target && precision.rhat < RHAT_TARGET
    }

    pub(crate) fn stop(&self) -> Option<Stop> {
        match self.fixed {
            Some(fixed) => (self.iterations() == fixed).then_some(Stop::Fixed),
            None if self.iterations() >= self.least && self.is_met(self.largest) => Some(Stop::Converged),
            None => (self.iterations() == self.cap).then_some(Stop::Cap),
        }
    }

    /// The share of the run that is done.
    pub(crate) fn fraction(&self) -> f64 {
        if self.stop().is_some() {
            return 1.0;
        }
        let excess = self.largest.excess(self.mcse_target);
        let needed = (self.iterations() as f64 * excess).max(4.0 * self.burn_in as f64).min(self.cap as f64);
        self.done as f64 / (self.burn_in as f64 + self.fixed.map_or(needed.max(self.iterations() as f64), |n| n as f64))
    }

    /// `precisions` names every quantity, and `estimates` has the `globals` first.
    pub(crate) fn report<'a>(
        &self,
        chains: usize,
        precisions: impl Iterator<Item = (&'a str, Precision)>,
        mut estimates: Vec<Estimate>,
        globals: usize,
    ) -> Sampling {
        Sampling {
            chains,
            burn_in: self.burn_in,
            iterations: self.iterations(),
            stop: self.stop().unwrap_or(Stop::Cap),
            largest_mcse: self.largest.mcse,
            largest_rhat: self.largest.rhat,
            unconverged: precisions
                .filter(|&(_, precision)| !self.is_met(precision))
                .map(|(name, _)| name.to_owned())
                .collect(),
            tracked: estimates.split_off(globals),
            globals: estimates,
        }
    }
}
