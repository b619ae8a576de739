//! The B-value of Cao and Zhang's Bayesian non-central hypergeometric model.
//!
//! A term's own genes follow Fisher's non-central hypergeometric distribution with log odds ratio phi. Given its
//! parents, phi is an equal mixture of normals with variance sigma^2 around theirs, and the root's is 0.
//! B is the posterior probability that phi > 0. [`state`] explains the sampler.

mod curve;
mod escape;
mod lanes;
mod model;
mod proposal;
mod quick_sweep;
mod record;
mod region;
mod report;
mod run;
mod state;
mod sweep;
mod team;
#[cfg(test)]
mod tests;
mod tuning;
mod variance;

use fearless_simd::Level;
use serde::Serialize;

use self::model::Model;
use self::run::Run;
use crate::findings::Findings;
use crate::mcmc::{Chains, Precision, Schedule, Shape};
use crate::options::{check, check_probability};
use crate::{Contingency, Control, Draws, Estimate, Options, Result};

/// The settings of [`Method::BValue`](crate::Method::BValue).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BValueOptions {
    /// Fix sigma, the standard deviation of a term's log odds ratio around its parent's, instead of learning it.
    pub sigma: Option<f64>,
    /// The shape of the inverse gamma prior of sigma^2: 0.01.
    pub variance_shape: f64,
    /// Its scale: 0.01.
    pub variance_scale: f64,
    /// Make the paper's selection at this Bayesian false discovery rate, in the columns `bayes_fdr` and
    /// `bayes_selected`. It is not calibrated, and `significant` does not use it.
    pub bayes_fdr: Option<f64>,
    /// Form GO-sets among this many terms with the largest B, instead of among the selected ones.
    pub go_set_terms: Option<usize>,
}

impl Default for BValueOptions {
    fn default() -> Self {
        Self { sigma: None, variance_shape: 0.01, variance_scale: 0.01, bayes_fdr: None, go_set_terms: None }
    }
}

impl BValueOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        if let Some(sigma) = self.sigma {
            check("sigma", sigma, (1e-4..=1e4).contains(&sigma), "from 0.0001 to 10000")?;
        }
        for (field, value) in [("variance_shape", self.variance_shape), ("variance_scale", self.variance_scale)] {
            check(field, value, value > 0.0 && value <= 1e6, "above 0 and at most 1000000")?;
        }
        self.bayes_fdr.map_or(Ok(()), |rate| check_probability("bayes_fdr", rate))
    }
}

const CHAINS: usize = 16;
/// The default target.
const MCSE: f64 = 0.01;

pub(crate) const SHAPE: Shape = Shape { chains: CHAINS, globals: &["sigma"], per_term: "phi", tracked_by_default: 20 };

/// The chains of one namespace.
pub(crate) struct BValue {
    run: Run,
    own_tables: Vec<Contingency>,
    parameters: Vec<String>,
}

impl BValue {
    pub(crate) fn new(findings: &Findings, options: &Options, control: &Control) -> Result<Self> {
        let own_tables = model::own_tables(findings);
        let log_factorials = &findings.study.universe().log_factorials;
        let model = Model::new(findings.branch().graph(), &own_tables, log_factorials, &options.b_value, control)?;
        let tracked = SHAPE.tracked(findings, &options.sampling)?;
        let nodes = tracked.iter().map(|&row| model.node_of_row[row as usize]).collect();
        let level = Level::new();
        let run = Run::new(model, nodes, &options.sampling, level, team::best_width(level, control.thread_count()));
        Ok(Self { run, own_tables, parameters: SHAPE.parameters(findings, &tracked) })
    }
}

impl Chains for BValue {
    fn schedule(&self) -> &Schedule {
        &self.run.schedule
    }

    fn advance(&mut self, control: &Control, draws: &mut Draws) -> Result<()> {
        self.run.advance(control, &mut draws.values)
    }

    fn conclude(self: Box<Self>, findings: &mut Findings, options: &Options, control: &Control) -> Result<()> {
        let Self { run, own_tables, parameters } = *self;
        let chains: Vec<_> = (0..run.diagnosed()).map(|parameter| run.chains_of(parameter)).collect();
        let estimates =
            control.map(parameters.iter().zip(&chains), |(name, chains)| Ok(Estimate::new(name, chains)))?;
        let posteriors = run.posteriors();
        // The root has no posterior.
        let of_row: Vec<_> =
            run.model.node_of_row.iter().map(|&node| (node > 0).then(|| posteriors[node as usize])).collect();

        let terms = of_row
            .iter()
            .zip(0..)
            .filter_map(|(posterior, row)| Some((findings.branch().term_id(row), (*posterior)?.precision)));
        let sigma = ("sigma", Precision { mcse: 0.0, rhat: run.sigma_rhat });
        findings.sampling = Some(run.schedule.report(CHAINS, [sigma].into_iter().chain(terms), estimates, 1));
        report::add_columns(findings, &of_row, &own_tables, &options.b_value);
        Ok(())
    }
}
