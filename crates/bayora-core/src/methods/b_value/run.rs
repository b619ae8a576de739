//! Running the teams batch by batch, and pooling what they find.

use std::ops::Range;

use fearless_simd::Level;

use super::model::Model;
use super::record::{BINS, unsquash};
use super::region::{FIRST_CHOICE, Needs, Region};
use super::state::Target;
use super::team::{Batch, Team, Totals, Yield, teams};
use super::tuning::{Lesson, Tuning};
use super::{CHAINS, MCSE};
use crate::mcmc::{BatchMeans, Precision, Schedule, Trace, rhat};
use crate::{Control, Estimate, Result, SamplingOptions, limits};

/// The sampler of one [`Model`].
pub(super) struct Run {
    pub(super) model: Model,
    pub(super) schedule: Schedule,
    tuning: Tuning,
    needs: Needs,
    pub(super) region: Option<Region>,
    teams: Vec<Box<dyn Team>>,
    batch_length: u64,
    thin: u64,
    tracked: Vec<u32>,
    b_values: BatchMeans,
    totals: Vec<Totals>,
    /// For each kept iteration and chain: sigma, and phi of the first tracked nodes.
    trace: Trace<Vec<f32>>,
    /// Whether sigma has converged, once every node has.
    pub(super) sigma_rhat: f64,
}

/// The posterior of one node.
#[derive(Clone, Copy)]
pub(super) struct Posterior {
    pub(super) b_value: f64,
    pub(super) precision: Precision,
    pub(super) mean: f64,
    pub(super) sd: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Run {
    pub(super) fn new(model: Model, tracked: Vec<u32>, options: &SamplingOptions, level: Level, width: usize) -> Self {
        // Iterations cost in proportion to the nodes, so a small graph can afford many more.
        let affordable = |nodes_times_iterations: usize| (nodes_times_iterations / model.len()) as u64;
        let tuning = Tuning::new(&model);
        let iterations = affordable(200_000).clamp(100, 2000)..affordable(100_000_000).clamp(20_000, 400_000);
        Self {
            schedule: Schedule::new(options, MCSE, affordable(300_000).clamp(60, 600), iterations),
            teams: teams(level, width, Target { model: &model, sites: &tuning.sites, is_exact: false }, options),
            batch_length: affordable(200_000).clamp(4, 500),
            thin: options.thin,
            b_values: BatchMeans::new(CHAINS, model.len(), 6),
            totals: vec![Totals::default(); model.len()],
            needs: Needs::new(model.len()),
            region: None,
            trace: Trace::new(2048),
            sigma_rhat: f64::NAN,
            model,
            tuning,
            tracked,
        }
    }

    /// Runs a batch, and appends its thinned draws.
    pub(super) fn advance(&mut self, control: &Control, draws: &mut Vec<f64>) -> Result<()> {
        const LESSONS: u64 = 12;
        let (is_burn_in, burn_in) = (self.schedule.is_burning_in(), self.schedule.burn_in);
        let is_exact = self.is_exact();
        let length = if is_burn_in { burn_in.div_ceil(LESSONS).min(self.batch_length) } else { self.batch_length };
        let batch = Batch {
            target: Target { model: &self.model, sites: &self.tuning.sites, is_exact },
            tuning: &self.tuning,
            region: self.region.as_ref(),
            iterations: self.schedule.next_batch(length),
            is_burn_in,
            tracked: if is_burn_in { &[] } else { &self.tracked },
            cancel: &control.cancel,
        };
        let yields = control.map(&mut self.teams, |team| team.run(&batch))?;
        let iterations = batch.iterations;
        if is_burn_in {
            self.learn(&yields, is_exact);
        } else {
            self.keep_draws(&yields, iterations.clone(), draws);
            let mut sums: Vec<_> = self.b_values.extend(iterations.end - iterations.start).collect();
            self.teams.iter_mut().for_each(|team| team.drain_records(&mut sums, &mut self.totals));
            self.diagnose(iterations);
        }
        Ok(())
    }

    fn is_exact(&self) -> bool {
        self.schedule.done() >= (self.schedule.burn_in / 3).min(20)
    }

    fn learn(&mut self, yields: &[Yield], was_exact: bool) {
        let mut lessons = vec![Lesson::default(); self.model.len()];
        self.teams.iter_mut().for_each(|team| team.drain_lessons(&mut lessons));
        let mut ln_variances: Vec<f64> =
            yields.iter().flat_map(|team| &team.draws).map(|&sigma| 2.0 * f64::from(sigma).ln()).collect();
        // The order of the draws depends on the teams' width, and their sum must not.
        ln_variances.sort_unstable_by(f64::total_cmp);
        let acceptance = f64::from(yields.iter().map(|team| team.accepted).sum::<u32>()) / ln_variances.len() as f64;
        // Early batches are forgotten quickly, and late ones are averaged.
        let rate = if 3 * self.schedule.done() <= 2 * self.schedule.burn_in { 0.8 } else { 0.4 };
        self.tuning.learn(&lessons, &ln_variances, acceptance, rate);
        if self.is_exact() {
            self.tuning.fit_surrogates(&self.model);
        }
        let count = |part: fn(&Yield) -> u32| yields.iter().map(part).sum::<u32>() as f32;
        if was_exact && count(|team| team.quick_tried) > 0.0 {
            let accepted = count(|team| team.quick_accepted) / count(|team| team.quick_tried);
            self.tuning.quick_acceptance = f32::midpoint(self.tuning.quick_acceptance, accepted);
        }
    }

    fn keep_draws(&mut self, yields: &[Yield], iterations: Range<u64>, draws: &mut Vec<f64>) {
        let (parameters, diagnosed) = (1 + self.tracked.len(), self.diagnosed());
        let per_team = CHAINS / yields.len() * parameters;
        for (place, iteration) in iterations.enumerate() {
            let chains =
                || yields.iter().flat_map(|team| team.draws[place * per_team..][..per_team].chunks(parameters));
            self.trace.offer(iteration, || chains().flat_map(|chain| &chain[..diagnosed]).copied().collect());
            if (iteration + 1) % self.thin == 0 {
                draws.extend(chains().flatten().map(|&value| f64::from(value)));
            }
        }
    }

    /// The number of parameters that the trace keeps.
    pub(super) fn diagnosed(&self) -> usize {
        1 + self.tracked.len().min(limits::DIAGNOSED_TERMS)
    }

    /// The kept draws of one of those parameters, for each chain.
    pub(super) fn chains_of(&self, parameter: usize) -> Vec<Vec<f64>> {
        let draws =
            |chain: usize| self.trace.kept().iter().map(move |kept| kept[chain * self.diagnosed() + parameter].into());
        (0..CHAINS).map(|chain| draws(chain).collect()).collect()
    }

    fn precisions(&self) -> impl Iterator<Item = (f64, Precision)> {
        let iterations = self.schedule.iterations() as f64;
        self.b_values.estimates().zip(&self.totals).map(move |((b_value, mcse), totals)| {
            (b_value, Precision { mcse, rhat: rhat(&totals.squashed, totals.squashed_squares, iterations) })
        })
    }

    fn diagnose(&mut self, batch: Range<u64>) {
        let mut precisions: Vec<_> = self.precisions().map(|(_, precision)| precision).collect();
        let doublings = |iterations: u64| (iterations / FIRST_CHOICE + 1).ilog2();
        if doublings(batch.end) > doublings(batch.start) {
            self.needs.update(batch.end, precisions.iter().copied());
            self.region = self.needs.region(&self.model);
        }
        self.schedule.observe(precisions.iter().copied());
        // Ranking the draws of sigma takes a few milliseconds, so it waits until nothing else stands in the way.
        if self.schedule.stop().is_some() {
            let sigma = Estimate::new("", &self.chains_of(0));
            self.sigma_rhat = if sigma.sd == 0.0 { 1.0 } else { sigma.rhat };
            precisions.push(Precision { mcse: 0.0, rhat: self.sigma_rhat });
            self.schedule.observe(precisions);
        }
    }

    /// For each node.
    pub(super) fn posteriors(&self) -> Vec<Posterior> {
        let draws = (self.schedule.iterations() * CHAINS as u64) as f64;
        let posterior = |(node, (b_value, precision)): (usize, (f64, Precision))| {
            let [mean, squares] = self.totals[node].framed.map(|sum| sum / draws);
            let frame = self.tuning.frames[node];
            let unframe = |framed: f64| f64::from(frame.centre) + f64::from(frame.scale) * framed;
            let mut histogram = [0.0; BINS];
            for team in &self.teams {
                histogram.iter_mut().zip(team.histograms()[node]).for_each(|(sum, count)| *sum += f64::from(count));
            }
            Posterior {
                b_value: b_value.clamp(0.0, 1.0),
                precision,
                mean: unframe(mean),
                sd: f64::from(frame.scale) * (squares - mean * mean).max(0.0).sqrt(),
                low: unframe(unsquash(quantile(&histogram, 0.025))),
                high: unframe(unsquash(quantile(&histogram, 0.975))),
            }
        };
        self.precisions().enumerate().map(posterior).collect()
    }
}

/// A quantile of a histogram over -1 to 1, with the draws spread evenly within each bin.
fn quantile(histogram: &[f64; BINS], share: f64) -> f64 {
    let mut left = share * histogram.iter().sum::<f64>();
    for (bin, &count) in histogram.iter().enumerate() {
        if left <= count {
            return 2.0 * (bin as f64 + left / count) / BINS as f64 - 1.0;
        }
        left -= count;
    }
    1.0
}
