//! The chains that share a vector, and the choice of its width.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16};
use rand::RngExt;

use super::CHAINS;
use super::lanes::Lanes;
use super::record::{BINS, Learning, Recording};
use super::region::Region;
use super::state::{State, Target};
use super::tuning::{Lesson, Tuning};
use crate::mcmc::Generator;
use crate::{CancelToken, Result, SamplingOptions};

/// A batch for every team to run.
pub(super) struct Batch<'a> {
    pub(super) target: Target<'a>,
    pub(super) tuning: &'a Tuning,
    pub(super) region: Option<&'a Region>,
    pub(super) iterations: Range<u64>,
    pub(super) is_burn_in: bool,
    /// The nodes whose draws are wanted.
    pub(super) tracked: &'a [u32],
    pub(super) cancel: &'a CancelToken,
}

/// What a team hands back from a batch.
#[derive(Default)]
pub(super) struct Yield {
    /// By iteration, then by lane: sigma, and phi of each tracked node.
    pub(super) draws: Vec<f32>,
    /// The moves of sigma that were accepted.
    pub(super) accepted: u32,
    /// The quick sweeps that were tried, and those that were accepted.
    pub(super) quick_tried: u32,
    pub(super) quick_accepted: u32,
}

/// The sums of a whole run, for one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) framed: [f64; 2],
    /// For each chain.
    pub(super) squashed: [f64; CHAINS],
    pub(super) squashed_squares: f64,
}

/// Some chains, whatever the width of their vector. Sums are drained lane by lane, in the order of the chains, so
/// that even their rounding does not depend on that width.
pub(super) trait Team: Send {
    fn run(&mut self, batch: &Batch) -> Result<Yield>;
    fn drain_lessons(&mut self, lessons: &mut [Lesson]);
    /// `b_values` has a slice for each chain of every team.
    fn drain_records(&mut self, b_values: &mut [&mut [f64]], totals: &mut [Totals]);
    fn histograms(&self) -> &[[u32; BINS]];
}

/// The widest vector that the CPU has and that still gives each thread a team.
pub(super) fn best_width(level: Level, threads: usize) -> usize {
    fn native<S: Simd>(_: S) -> usize {
        S::f32s::LEN
    }
    dispatch!(level, cpu => native(cpu)).min(CHAINS >> threads.ilog2().min(2))
}

/// Splits the chains into teams of 4, 8 or 16.
pub(super) fn teams(level: Level, width: usize, target: Target, options: &SamplingOptions) -> Vec<Box<dyn Team>> {
    let generators: Vec<_> = options.generators().take(CHAINS + 1).collect();
    let (generators, coin) = (&generators[..CHAINS], &generators[CHAINS]);
    let team = |(generators, first_chain): (&[Generator], usize)| -> Box<dyn Team> {
        dispatch!(level, cpu => match width {
            4 => Box::new(Vector::<f32x4<_>>::new(cpu, target, generators, first_chain, coin)) as Box<dyn Team>,
            8 => Box::new(Vector::<f32x8<_>>::new(cpu, target, generators, first_chain, coin)),
            _ => Box::new(Vector::<f32x16<_>>::new(cpu, target, generators, first_chain, coin)),
        })
    };
    generators.chunks(width).zip((0..).step_by(width)).map(team).collect()
}

struct Vector<V: Lanes> {
    first_chain: usize,
    /// Every team tosses the same.
    coin: Generator,
    state: State<V>,
    learning: Vec<Learning<V>>,
    recording: Vec<Recording<V>>,
    histograms: Vec<[u32; BINS]>,
}

/// Runs a move compiled for the CPU of `$vector`, as a function of its own.
macro_rules! vectorized {
    ($vector:expr, $action:expr) => {
        $vector.state.zero.token().vectorize(
            #[inline(always)]
            || $action,
        )
    };
}

impl<V: Lanes> Vector<V> {
    #[inline(always)]
    fn new(cpu: V::Cpu, target: Target, generators: &[Generator], first_chain: usize, coin: &Generator) -> Self {
        let state = State::new(cpu, target, generators.to_vec());
        let (zero, nodes) = (state.zero, target.model.len());
        Self {
            first_chain,
            coin: coin.clone(),
            state,
            learning: vec![Learning { phi: zero, deviation: zero, slope: zero, information: zero }; nodes],
            recording: vec![Recording { b_value: zero, framed: [zero; 2], squashed: [zero; 2] }; nodes],
            histograms: vec![[0; BINS]; nodes],
        }
    }

    /// The moves of one iteration. How often each runs was chosen for the least time to converge on human GO.
    fn iterate(&mut self, batch: &Batch, iteration: u64, output: &mut Yield) {
        let Batch { target, tuning, is_burn_in, .. } = *batch;
        let learns_sigma = target.model.options.sigma.is_none();
        let is_thorough =
            target.is_exact && iteration.is_multiple_of(if is_burn_in { 4 } else { tuning.thorough_period() });
        if target.is_exact && iteration.is_multiple_of(2) {
            if is_thorough {
                vectorized!(self, self.state.walk_hubs(target));
            }
            vectorized!(self, self.state.redraw_parents(target.model));
            if learns_sigma {
                vectorized!(self, self.state.redraw_variance(target.model));
            }
        }
        vectorized!(self, self.state.pass_messages(target));
        for _ in 0..u32::from(learns_sigma) * if is_burn_in { 1 } else { tuning.variance_moves() } {
            output.accepted += vectorized!(self, self.state.move_variance(target, tuning, !is_burn_in));
        }
        self.observe(batch, iteration, output);

        // Overshooting cancels noise. Alone it would leave a chain stuck where the far side is always rejected.
        let rho = if iteration % 3 == 2 { 0.6 } else { -0.6 };
        if is_thorough {
            vectorized!(self, self.state.sweep_by_levels(target, rho));
        } else {
            self.sweep_quickly(batch, rho, output);
            if !is_burn_in {
                self.sweep_quickly(batch, -0.6, output);
            }
        }
        if let Some(region) = batch.region {
            vectorized!(self, self.state.sweep_region(target, &tuning.surrogates, region, &mut self.coin));
        }
    }

    fn sweep_quickly(&mut self, batch: &Batch, rho: f32, output: &mut Yield) {
        let is_upward: bool = self.coin.random();
        output.quick_accepted +=
            vectorized!(self, self.state.sweep_quickly(batch.target, &batch.tuning.surrogates, rho, is_upward));
        output.quick_tried += V::LEN as u32;
    }

    fn observe(&mut self, batch: &Batch, iteration: u64, output: &mut Yield) {
        let frames = &batch.tuning.frames;
        if batch.is_burn_in {
            vectorized!(self, self.state.learn(batch.target, frames, &mut self.learning));
        } else {
            vectorized!(self, self.state.record(batch.target, frames, &mut self.recording));
            if iteration.is_multiple_of(2) {
                vectorized!(self, self.state.count_in_bins(frames, &mut self.histograms));
            }
        }
        for lane in 0..V::LEN {
            output.draws.push(self.state.variance[lane].sqrt());
            output.draws.extend(batch.tracked.iter().map(|&node| self.state.phi[node as usize][lane]));
        }
    }
}

impl<V: Lanes> Team for Vector<V> {
    fn run(&mut self, batch: &Batch) -> Result<Yield> {
        let mut output = Yield::default();
        vectorized!(self, batch.target.remainders(&self.state.phi, &mut self.state.remainders));
        for iteration in batch.iterations.clone() {
            batch.cancel.check()?;
            self.iterate(batch, iteration, &mut output);
        }
        Ok(output)
    }

    fn drain_lessons(&mut self, lessons: &mut [Lesson]) {
        let zero = self.state.zero;
        for (sums, lesson) in self.learning.iter_mut().zip(lessons) {
            drain(&mut sums.phi, &mut lesson.phi, zero);
            drain(&mut sums.deviation, &mut lesson.deviation, zero);
            drain(&mut sums.slope, &mut lesson.slope, zero);
            drain(&mut sums.information, &mut lesson.information, zero);
        }
    }

    fn drain_records(&mut self, b_values: &mut [&mut [f64]], totals: &mut [Totals]) {
        let (zero, chains) = (self.state.zero, self.first_chain..self.first_chain + V::LEN);
        for (node, (sums, totals)) in self.recording.iter_mut().zip(totals).enumerate() {
            for (lane, chain) in chains.clone().enumerate() {
                b_values[chain][node] += f64::from(sums.b_value[lane]);
                totals.squashed[chain] += f64::from(sums.squashed[0][lane]);
            }
            (sums.b_value, sums.squashed[0]) = (zero, zero);
            drain(&mut sums.squashed[1], &mut totals.squashed_squares, zero);
            drain(&mut sums.framed[0], &mut totals.framed[0], zero);
            drain(&mut sums.framed[1], &mut totals.framed[1], zero);
        }
    }

    fn histograms(&self) -> &[[u32; BINS]] {
        &self.histograms
    }
}

fn drain<V: Lanes>(lanes: &mut V, total: &mut f64, zero: V) {
    *total = lanes.as_slice().iter().fold(*total, |total, &lane| total + f64::from(lane));
    *lanes = zero;
}
