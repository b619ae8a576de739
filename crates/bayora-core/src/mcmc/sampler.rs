//! The handle that a caller pulls draws from.

use serde::Serialize;

use super::{Chains, Draws};
use crate::findings::Findings;
use crate::methods::{self, b_value, select};
use crate::{Control, Error, Method, Options, Result, Study, Table};

/// A run of [`Method::BValue`] or [`Method::Select`] that advances only when asked to.
///
/// Namespaces are sampled one after another. The table is the one that [`enrich`](crate::enrich) returns.
///
/// ```no_run
/// # use bayora_core::*;
/// # fn run(study: &Study) -> Result<()> {
/// let mut sampler = Sampler::new(study, &Method::BValue.into(), &Control::default())?;
/// while sampler.advance()? {
///     println!("{} new draws, largest MCSE {}", sampler.draws().len(), sampler.progress().largest_mcse);
/// }
/// let table = sampler.finish()?;
/// # Ok(()) }
/// ```
pub struct Sampler {
    study: Study,
    options: Options,
    control: Control,
    findings: Vec<Findings>,
    layouts: Vec<Layout>,
    /// The namespace in hand.
    current: usize,
    chains: Option<Box<dyn Chains>>,
    draws: Draws,
    progress: Progress,
    /// A batch that was cut short leaves the chains out of step, so its error is final.
    failure: Option<Error>,
}

/// What the draws of one namespace hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Layout {
    /// The namespace.
    pub namespace: String,
    /// The number of chains, which depends on the method alone.
    pub chains: usize,
    /// The names of the values in a draw, such as `sigma` and `phi[GO:0007049]`.
    pub parameters: Vec<String>,
}

/// Where a [`Sampler`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Progress {
    /// The place in [`Sampler::layouts`] of the namespace of the latest batch.
    pub namespace: usize,
    /// The iterations of each of its chains since the burn-in.
    pub iterations: u64,
    /// The largest Monte Carlo standard error of any of its terms; NaN at first.
    pub largest_mcse: f64,
    /// The largest R-hat likewise.
    pub largest_rhat: f64,
    /// An estimate of the share of the whole run that is done. It never falls.
    pub fraction: f64,
}

impl Sampler {
    /// Checks the options and runs Fisher's test. The chains start at the first [`Self::advance`].
    pub fn new(study: &Study, options: &Options, control: &Control) -> Result<Self> {
        let shape = match options.method {
            Method::BValue => b_value::SHAPE,
            Method::Select => select::SHAPE,
            method => return Err(Error::invalid("method", format!("{method} has no draws: use b-value or select"))),
        };
        let findings = Findings::of_all_namespaces(study, options, control)?;
        select::check_candidates(&findings, options)?;
        let layout = |findings: &Findings| {
            let parameters = shape.parameters(findings, &shape.tracked(findings, &options.sampling)?);
            Ok(Layout { namespace: findings.branch().namespace().name().to_owned(), chains: shape.chains, parameters })
        };
        Ok(Self {
            study: study.clone(),
            options: options.clone(),
            control: Control { threads: control.thread_count(), cancel: control.cancel.clone() },
            layouts: findings.iter().map(layout).collect::<Result<_>>()?,
            findings,
            current: 0,
            chains: None,
            draws: Draws::default(),
            progress: Progress {
                namespace: 0,
                iterations: 0,
                largest_mcse: f64::NAN,
                largest_rhat: f64::NAN,
                fraction: 0.0,
            },
            failure: None,
        })
    }

    /// The shape of the draws of each namespace.
    pub fn layouts(&self) -> &[Layout] {
        &self.layouts
    }

    /// Runs one batch, of some tens of milliseconds. It returns false, and does nothing, once the run is over.
    pub fn advance(&mut self) -> Result<bool> {
        if let Some(error) = &self.failure {
            return Err(error.clone());
        }
        let Some(layout) = self.layouts.get(self.current) else {
            self.draws = Draws::default();
            return Ok(false);
        };
        self.draws.reset(self.current, layout);
        self.run_batch().inspect_err(|error| self.failure = Some(error.clone()))?;
        Ok(true)
    }

    fn run_batch(&mut self) -> Result<()> {
        self.control.cancel.check()?;
        let findings = &mut self.findings[self.current];
        let Some(mut chains) = self.chains.take() else {
            self.chains = methods::start(findings, &self.options, &self.control)?;
            return Ok(());
        };
        chains.advance(&self.control, &mut self.draws)?;
        let schedule = chains.schedule();
        let (is_over, done_here) = (schedule.stop().is_some(), schedule.fraction());
        self.progress = Progress {
            namespace: self.current,
            iterations: schedule.iterations(),
            largest_mcse: schedule.largest().mcse,
            largest_rhat: schedule.largest().rhat,
            ..self.progress
        };
        if is_over {
            chains.conclude(findings, &self.options, &self.control)?;
        } else {
            self.chains = Some(chains);
        }
        let terms = |all: &[Findings]| all.iter().map(|findings| findings.branch().len() as f64).sum::<f64>();
        let done = terms(&self.findings[..self.current]) + done_here * terms(&self.findings[self.current..][..1]);
        self.progress.fraction = self.progress.fraction.max(done / terms(&self.findings));
        self.current += usize::from(is_over);
        Ok(())
    }

    /// The draws of the latest batch. There are none during the burn-in.
    pub fn draws(&self) -> &Draws {
        &self.draws
    }

    /// Where the run stood after the latest batch.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// The study that is being analysed.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// Runs what is left, and returns the table.
    pub fn finish(mut self) -> Result<Table> {
        while self.advance()? {}
        Table::new(&self.study, self.findings, &self.options, &self.control)
    }
}
