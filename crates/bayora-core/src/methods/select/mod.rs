//! Bayesian term selection: the model of MGSA (Bauer et al. 2010) and of enrichit's `bayes_enrich`.
//!
//! Each term is active or not. A gene that an active term covers is observed unless it is a false negative, and any
//! other gene only as a false positive. The rates are fixed or summed out, so the chains move on the terms alone.

mod chain;
mod cover;
mod jump;
mod model;
mod posterior;
mod proposals;
mod report;
mod routine;
mod run;
mod search;

use serde::Serialize;

use self::model::Model;
use self::run::{Run, Snapshot};
use crate::choice::choice;
use crate::error::examples;
use crate::findings::Findings;
use crate::mcmc::{Chains, Schedule, Shape};
use crate::options::{check, check_probability, check_share};
use crate::table::rows_by;
use crate::{Control, Draws, Error, Estimate, Method, Options, Result, limits};

choice! {
    /// How the rates that are not fixed are learned.
    Rates for "rates" {
        /// Both error rates are uniform on (0, 1), and the prior is Beta(1, the number of terms).
        Beta = "beta",
        /// Each is uniform on mgsa's ten values.
        Grid = "grid",
    }
}

choice! {
    /// The terms that may be active.
    Candidates for "candidates" {
        /// Every tested term.
        All = "all",
        /// Those that are significant by Fisher's test.
        Significant = "significant",
        /// The best by a column of Fisher's test.
        Top = "top",
    }
}

/// The settings of [`Method::Select`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SelectOptions {
    /// How the rates that are not fixed are learned.
    pub rates: Rates,
    /// Fix the prior probability that a term is active.
    pub prior: Option<f64>,
    /// Fix the probability that a gene of no active term is observed.
    pub false_positive: Option<f64>,
    /// Fix the probability that a gene of an active term is not observed.
    pub false_negative: Option<f64>,
    /// The terms that may be active. The others get no posterior, and still count in a learned prior.
    pub candidates: Candidates,
    /// The number of [`Candidates::Top`] in each namespace: 200.
    pub n_terms: usize,
    /// The column that ranks them. By default, the p-value.
    pub by: Option<String>,
    /// Take candidates from among these term ids only.
    pub terms: Option<Vec<String>>,
    /// The least posterior of an active term or group: 0.5.
    pub cutoff: f64,
    /// Start every chain with these terms active, to check that the answer does not depend on the start.
    pub start: Option<Vec<String>>,
}

impl Default for SelectOptions {
    fn default() -> Self {
        Self {
            rates: Rates::default(),
            prior: None,
            false_positive: None,
            false_negative: None,
            candidates: Candidates::default(),
            n_terms: 200,
            by: None,
            terms: None,
            cutoff: 0.5,
            start: None,
        }
    }
}

impl SelectOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        for (field, rate) in
            [("prior", self.prior), ("false_positive", self.false_positive), ("false_negative", self.false_negative)]
        {
            rate.map_or(Ok(()), |rate| check_probability(field, rate))?;
        }
        check("n_terms", self.n_terms, self.n_terms > 0, "at least 1")?;
        check_share("posterior_cutoff", self.cutoff)
    }

    /// The candidate rows, in ascending order.
    fn candidate_rows(&self, findings: &Findings) -> Result<Vec<u32>> {
        let mut rows = match &self.by {
            Some(column) => rows_by(findings, "top_by", column)?,
            None => findings.rows.clone(),
        };
        if let Some(ids) = &self.terms {
            let (catalog, branch) = (findings.study.universe().catalog(), findings.branch());
            let mut is_given = vec![false; branch.len()];
            ids.iter()
                .filter_map(|id| branch.row(catalog.find_term(id)?))
                .for_each(|row| is_given[row as usize] = true);
            rows.retain(|&row| is_given[row as usize]);
        }
        match self.candidates {
            Candidates::All => {}
            Candidates::Significant => rows.retain(|&row| findings.significant[row as usize]),
            Candidates::Top => rows.truncate(self.n_terms),
        }
        rows.sort_unstable();
        Ok(rows)
    }
}

/// Refuses given terms of which none is tested.
pub(crate) fn check_candidates(all: &[Findings], options: &Options) -> Result<()> {
    let (Method::Select, Some(ids)) = (options.method, &options.select.terms) else { return Ok(()) };
    let given = SelectOptions { terms: Some(ids.clone()), ..SelectOptions::default() };
    if all.iter().any(|findings| given.candidate_rows(findings).is_ok_and(|rows| !rows.is_empty())) {
        return Ok(());
    }
    let reason = format!(
        "no given term is among the tested ones: the list has {}, and the tested terms are such as {}",
        examples(ids.iter().map(String::as_str)),
        examples(all[0].rows.iter().map(|&row| all[0].branch().term_id(row)))
    );
    Err(Error::NoMatch { field: "terms", reason })
}

const CHAINS: usize = 4;

pub(crate) const SHAPE: Shape =
    Shape { chains: CHAINS, globals: &["active_terms", "log_posterior"], per_term: "active", tracked_by_default: 0 };

/// The chains of one namespace.
pub(crate) struct Select {
    run: Run,
    /// The catalog's number for each candidate.
    catalog_terms: Vec<u32>,
    /// Each tracked term's place among the candidates.
    tracked: Vec<Option<u32>>,
    parameters: Vec<String>,
}

impl Select {
    pub(crate) fn new(findings: &Findings, options: &Options) -> Result<Self> {
        let model = Model::new(findings, options.select.candidate_rows(findings)?, &options.select);
        let candidate = |row: &u32| model.rows.binary_search(row).ok().map(|term| term as u32);
        let start = options.select.start.as_ref().map(|ids| findings.rows_of("start", ids)).transpose()?;
        let start = start.map(|rows| rows.iter().filter_map(candidate).collect());
        let tracked = SHAPE.tracked(findings, &options.sampling)?;
        Ok(Self {
            catalog_terms: model.rows.iter().map(|&row| findings.branch().term(row) as u32).collect(),
            tracked: tracked.iter().map(candidate).collect(),
            parameters: SHAPE.parameters(findings, &tracked),
            run: Run::new(model, start, &options.sampling),
        })
    }

    /// The posteriors of the three rates and of the parameters, from the kept draws.
    fn summarise(&self, options: &Options, control: &Control) -> Result<Vec<Estimate>> {
        const RATES: [&str; 3] = ["false_positive", "false_negative", "prior"];
        let traces: Vec<&[Snapshot]> = self.run.walkers.iter().map(|walker| walker.trace.kept()).collect();
        let generators = options.sampling.generators().skip(CHAINS);
        let rates = control.map(traces.iter().zip(generators), |(draws, mut generator)| {
            Ok(draws
                .iter()
                .map(|draw| self.run.model.posterior.draw_rates(draw.counts, &mut generator))
                .collect::<Vec<_>>())
        })?;
        let fixed = [options.select.false_positive, options.select.false_negative, options.select.prior];
        let value = |quantity: usize, chain: usize, place: usize| match (quantity, &traces[chain][place]) {
            (0..3, _) => fixed[quantity].unwrap_or(rates[chain][place][quantity]),
            (3, draw) => draw.active.len() as f64,
            (4, draw) => draw.ln_posterior,
            (_, draw) => f64::from(self.tracked[quantity - 5].is_some_and(|term| draw.active.contains(&term))),
        };
        let parameters = self.parameters.iter().take(SHAPE.globals.len() + limits::DIAGNOSED_TERMS).map(String::as_str);
        control.map(RATES.into_iter().chain(parameters).enumerate(), |(quantity, name)| {
            let draws = |chain: usize| (0..traces[chain].len()).map(|place| value(quantity, chain, place)).collect();
            Ok(Estimate::new(name, &(0..CHAINS).map(draws).collect::<Vec<_>>()))
        })
    }
}

impl Chains for Select {
    fn schedule(&self) -> &Schedule {
        &self.run.schedule
    }

    fn advance(&mut self, control: &Control, draws: &mut Draws) -> Result<()> {
        self.run.advance(control)?;
        let mut is_active = vec![false; if self.tracked.is_empty() { 0 } else { self.catalog_terms.len() }];
        for place in 0..self.run.walkers[0].drawn_active.len() {
            for walker in &self.run.walkers {
                let active = &walker.drawn_active[place];
                draws.active.push(active.iter().map(|&term| self.catalog_terms[term as usize]));
                draws.values.extend([active.len() as f64, walker.drawn_ln_posteriors[place]]);
                if !self.tracked.is_empty() {
                    active.iter().for_each(|&term| is_active[term as usize] = true);
                    draws.values.extend(
                        self.tracked.iter().map(|term| f64::from(term.is_some_and(|term| is_active[term as usize]))),
                    );
                    active.iter().for_each(|&term| is_active[term as usize] = false);
                }
            }
        }
        Ok(())
    }

    fn conclude(self: Box<Self>, findings: &mut Findings, options: &Options, control: &Control) -> Result<()> {
        let estimates = self.run.estimates();
        let terms = self
            .run
            .model
            .rows
            .iter()
            .zip(&estimates)
            .map(|(&row, &(_, precision))| (findings.branch().term_id(row), precision));
        findings.sampling = Some(self.run.schedule.report(CHAINS, terms, self.summarise(options, control)?, 5));
        report::add_columns(findings, &self.run, &estimates, options.select.cutoff);
        Ok(())
    }
}

/// Select's storage and posterior, on which the benchmarks build a plain sampler to compare with. Not a stable API.
#[doc(hidden)]
pub mod storage {
    pub use super::cover::Cover;
    pub use super::model::Model;
    pub use super::posterior::{Counts, Posterior};
    pub use crate::cpu::natively;

    /// The model of a study's first namespace. Its terms are in the order of their ids.
    pub fn model(study: &crate::Study, options: &crate::Options) -> crate::Result<Model> {
        let findings = &crate::findings::Findings::of_all_namespaces(study, options, &Default::default())?[0];
        Ok(Model::new(findings, options.select.candidate_rows(findings)?, &options.select))
    }
}
