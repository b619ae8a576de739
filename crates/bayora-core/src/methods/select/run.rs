//! Running the chains batch by batch, and tuning what they share.

use std::collections::BTreeSet;
use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::CHAINS;
use super::chain::{Chain, STEPS};
use super::model::Model;
use super::posterior::Counts;
use super::proposals::Proposals;
use super::search::{StandIn, Surroundings, search};
use crate::mcmc::{BatchMeans, Generator, Precision, Schedule, Trace, rhat};
use crate::{CancelToken, Control, Ragged, Result, SamplingOptions};

/// One chain's state at one iteration.
pub(super) struct Snapshot {
    pub(super) counts: Counts,
    pub(super) ln_posterior: f64,
    pub(super) active: Box<[u32]>,
}

/// A chain with all that it records.
pub(super) struct Walker {
    chain: Chain,
    /// For each term, the iterations in which it was active: in the latest batch, and since the latest tuning.
    visits: Vec<u32>,
    visits_since_tuning: Vec<u32>,
    pub(super) trace: Trace<Snapshot>,
    /// The thinned draws of the latest batch.
    pub(super) drawn_active: Ragged<u32>,
    pub(super) drawn_ln_posteriors: Vec<f64>,
}

/// The sampler of one [`Model`].
pub(super) struct Run {
    pub(super) model: Model,
    pub(super) schedule: Schedule,
    pub(super) walkers: Vec<Walker>,
    /// A guess at each term's posterior.
    heat: Vec<f64>,
    proposals: Proposals,
    /// The counts of iterations, burn-in included, after which to tune; the next one is last.
    tunings: Vec<u64>,
    last_tuning: u64,
    batch_length: u64,
    thin: u64,
    /// Identical sets are pooled under the first of them, which makes their estimates equal.
    twin_counts: Vec<u32>,
    shares: BatchMeans,
    chain_totals: Vec<[f64; CHAINS]>,
}

const BATCHES: u64 = 16;

impl Run {
    pub(super) fn new(model: Model, start: Option<Vec<u32>>, options: &SamplingOptions) -> Self {
        let terms = model.term_count();
        let walker = |(place, mut generator): (usize, Generator)| {
            let start =
                start.clone().unwrap_or_else(|| random_terms(&model, if place == 0 { 0 } else { 5 }, &mut generator));
            Walker {
                chain: Chain::new(&model, generator, &start),
                visits: vec![0; terms],
                visits_since_tuning: vec![0; terms],
                trace: Trace::new(4096),
                drawn_active: Ragged::default(),
                drawn_ln_posteriors: Vec::new(),
            }
        };
        let round = (500 + terms as u64 / 8).div_ceil(STEPS);
        let batch_length = 4 * round;
        let schedule = Schedule::new(options, 0.005, 7 * round, BATCHES * batch_length..4_000_000);
        // The burn-in has rounds of 1, 2 and 4 parts. Later tunings come ever more rarely, as batches merge.
        let burn_in = schedule.burn_in;
        let later = [4, 8].into_iter().chain((0..30).map(|doublings| BATCHES << doublings));
        let rounds = [burn_in / 7, 3 * burn_in / 7, burn_in].into_iter().filter(|&end| end > 0);
        let mut tunings: Vec<u64> = rounds.chain(later.map(|batches| burn_in + batches * batch_length)).collect();
        tunings.dedup();
        tunings.reverse();
        let mut twin_counts = vec![0; terms];
        model.twins.iter().for_each(|&first| twin_counts[first as usize] += 1);
        Self {
            walkers: options.generators().take(CHAINS).enumerate().map(walker).collect(),
            proposals: Proposals::new(&model, &vec![0.0; terms], Vec::new(), false),
            heat: vec![0.0; terms],
            last_tuning: 0,
            thin: options.thin,
            shares: BatchMeans::new(CHAINS, terms, BATCHES as usize),
            chain_totals: vec![[0.0; CHAINS]; terms],
            model,
            schedule,
            tunings,
            batch_length,
            twin_counts,
        }
    }

    pub(super) fn advance(&mut self, control: &Control) -> Result<()> {
        if self.tunings.pop_if(|&mut end| end == self.schedule.done()).is_some() {
            self.tune(control)?;
        }
        // Longer batches cost less in diagnostics, up to what still takes only some milliseconds.
        let merges = (self.schedule.iterations() / (BATCHES / 2 * self.batch_length)).max(1).ilog2();
        let length = self.batch_length << merges.min((4096 / self.batch_length).max(1).ilog2());
        let until_tuning = self.tunings.last().map_or(u64::MAX, |end| end - self.schedule.done());
        let is_burn_in = self.schedule.is_burning_in();
        let iterations = self.schedule.next_batch(length.min(until_tuning));
        let Self { model, proposals, thin, walkers, .. } = self;
        let batch = Batch { model, proposals, iterations: iterations.clone(), thin: (!is_burn_in).then_some(*thin) };
        control.map(walkers, |walker| walker.run(&batch, &control.cancel))?;
        if !is_burn_in {
            self.pool_visits(iterations.end - iterations.start);
            let precisions: Vec<_> = self.pooled_estimates().map(|(_, precision)| precision).collect();
            self.schedule.observe(precisions);
        }
        Ok(())
    }

    /// Updates the weights, and adds the jumps that a search finds around each chain.
    fn tune(&mut self, control: &Control) -> Result<()> {
        let (model, done, burn_in) = (&self.model, self.schedule.done(), self.schedule.burn_in);
        let (searches, climbs) = (7 * done > burn_in, done <= burn_in);
        let iterations = (done - std::mem::replace(&mut self.last_tuning, done)) as f64;
        let mut shares = vec![0.0; self.heat.len()];
        for walker in &mut self.walkers {
            for (share, visits) in shares.iter_mut().zip(&mut walker.visits_since_tuning) {
                *share += f64::from(std::mem::take(visits)) / (iterations * CHAINS as f64);
            }
        }
        let findings = control.map(&mut self.walkers, |Walker { chain, .. }| {
            let Surroundings { jumps, stand_ins } =
                if searches { search(model, &mut chain.cover, climbs, &control.cancel)? } else { Default::default() };
            let mut chances = chain.conditionals(model);
            for StandIn { term, anchor, chance } in stand_ins {
                chances[term as usize] = chances[term as usize].max(chance * shares[anchor as usize]);
            }
            Ok((chances, jumps))
        })?;
        for (term, heat) in self.heat.iter_mut().enumerate() {
            let chances: f64 = findings.iter().map(|(chances, _)| chances[term]).sum();
            *heat = f64::midpoint(*heat, shares[term].max(chances / CHAINS as f64));
        }
        let mut jumps = BTreeSet::from_iter(std::mem::take(&mut self.proposals.jumps));
        jumps.extend(findings.into_iter().flat_map(|(_, jumps)| jumps));
        let is_late = self.schedule.iterations() >= BATCHES / 2 * self.batch_length;
        self.proposals = Proposals::new(model, &self.heat, jumps.into_iter().collect(), is_late);
        Ok(())
    }

    fn pool_visits(&mut self, iterations: u64) {
        for (chain, (sums, walker)) in self.shares.extend(iterations).zip(&self.walkers).enumerate() {
            for (&visits, &first) in walker.visits.iter().zip(&self.model.twins).filter(|(visits, _)| **visits > 0) {
                let share = f64::from(visits) / f64::from(self.twin_counts[first as usize]);
                sums[first as usize] += share;
                self.chain_totals[first as usize][chain] += share;
            }
        }
    }

    fn pooled_estimates(&self) -> impl Iterator<Item = (f64, Precision)> {
        let iterations = self.schedule.iterations() as f64;
        self.shares.estimates().zip(&self.chain_totals).map(move |((posterior, mcse), totals)| {
            // An indicator is its own square.
            let rhat = if posterior > 0.0 { rhat(totals, totals.iter().sum(), iterations) } else { 1.0 };
            (posterior.min(1.0), Precision { mcse, rhat })
        })
    }

    /// Each term's posterior, and how well it is known.
    pub(super) fn estimates(&self) -> Vec<(f64, Precision)> {
        let pooled: Vec<_> = self.pooled_estimates().collect();
        self.model.twins.iter().map(|&first| pooled[first as usize]).collect()
    }
}

fn random_terms(model: &Model, count: usize, generator: &mut Generator) -> Vec<u32> {
    let genes = model.terms_of_hit.len();
    let mut draw = || model.terms_of_hit[generator.random_range(0..genes)].choose(generator).copied();
    (0..count.min(genes)).filter_map(|_| draw()).collect()
}

struct Batch<'a> {
    model: &'a Model,
    proposals: &'a Proposals,
    iterations: Range<u64>,
    /// None during the burn-in, which has no draws.
    thin: Option<u64>,
}

impl Walker {
    fn run(&mut self, batch: &Batch, cancel: &CancelToken) -> Result<()> {
        let Self { chain, visits, trace, .. } = self;
        chain.refresh(batch.model);
        visits.fill(0);
        self.drawn_active = Ragged::default();
        self.drawn_ln_posteriors.clear();
        for iteration in batch.iterations.clone() {
            cancel.check()?;
            chain.iterate(batch.model, batch.proposals, iteration);
            let (counts, ln_posterior, active) = (chain.cover.counts(), chain.ln_posterior, chain.cover.active());
            active.iter().for_each(|&term| visits[term as usize] += 1);
            if let Some(thin) = batch.thin {
                trace.offer(iteration, || Snapshot { counts, ln_posterior, active: active.into() });
                if (iteration + 1) % thin == 0 {
                    self.drawn_active.push(active.iter().copied());
                    self.drawn_ln_posteriors.push(ln_posterior);
                }
            }
        }
        self.visits_since_tuning.iter_mut().zip(&*visits).for_each(|(total, visits)| *total += visits);
        Ok(())
    }
}
