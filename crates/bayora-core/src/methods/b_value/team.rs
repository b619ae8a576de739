//! The chains that share a vector, and the choice of its width.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16};

use super::CHAINS;
use super::lanes::Lanes;
use super::model::Model;
use super::record::{BINS, Learning, Recording};
use super::state::{State, Target};
use super::tuning::{Lesson, Tuning};
use crate::mcmc::Generator;
use crate::{CancelToken, Result};

/// A batch for every team to run.
pub(super) struct Batch<'a> {
    pub(super) target: Target<'a>,
    pub(super) tuning: &'a Tuning,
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
pub(super) fn teams(level: Level, width: usize, target: Target, generators: &[Generator]) -> Vec<Box<dyn Team>> {
    let team = |(generators, first_chain): (&[Generator], usize)| -> Box<dyn Team> {
        dispatch!(level, cpu => match width {
            4 => Box::new(Vector::<f32x4<_>>::new(cpu, target, generators, first_chain)) as Box<dyn Team>,
            8 => Box::new(Vector::<f32x8<_>>::new(cpu, target, generators, first_chain)),
            _ => Box::new(Vector::<f32x16<_>>::new(cpu, target, generators, first_chain)),
        })
    };
    generators.chunks(width).zip((0..).step_by(width)).map(team).collect()
}

struct Vector<V: Lanes> {
    first_chain: usize,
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
    fn new(cpu: V::Cpu, target: Target, generators: &[Generator], first_chain: usize) -> Self {
        let state = State::new(cpu, target, generators.to_vec());
        let (zero, nodes) = (state.zero, target.model.len());
        Self {
            first_chain,
            state,
            learning: vec![Learning { phi: zero, deviation: zero, slope: zero, information: zero }; nodes],
            recording: vec![Recording { b_value: zero, framed: [zero; 2], squashed: [zero; 2] }; nodes],
            histograms: vec![[0; BINS]; nodes],
        }
    }

    fn iterate(&mut self, batch: &Batch, iteration: u64, output: &mut Yield) {
        let Batch { target, tuning, .. } = *batch;
        let (model, learns_sigma): (&Model, _) = (target.model, target.model.options.sigma.is_none());
        if iteration % super::knob("ESC", 2) as u64 == 0 && target.is_exact {
            vectorized!(self, self.state.walk_hubs(target));
            vectorized!(self, self.state.redraw_parents(model));
            if learns_sigma {
                vectorized!(self, self.state.redraw_variance(model));
            }
        }
        vectorized!(self, self.state.pass_messages(target));
        if learns_sigma {
            output.accepted += vectorized!(self, self.state.move_variance(target, tuning, !batch.is_burn_in));
        }
        if batch.is_burn_in {
            vectorized!(self, self.state.learn(target, &tuning.frames, &mut self.learning));
        } else {
            vectorized!(self, self.state.record(target, &tuning.frames, &mut self.recording));
            if iteration % 4 == 0 {
                vectorized!(self, self.state.count_in_bins(&tuning.frames, &mut self.histograms));
            }
        }
        for lane in 0..V::LEN {
            output.draws.push(self.state.variance[lane].sqrt());
            output.draws.extend(batch.tracked.iter().map(|&node| self.state.phi[node as usize][lane]));
        }
        // Overshooting cancels noise. Alone it would leave a chain stuck where the far side is always rejected.
        let rho = if iteration % 3 == 2 { 0.6 } else { -0.6 };
        let (top, every) = (super::knob("TOP", 0), super::knob("EVERY", 2));
        vectorized!(
            self,
            self.state.sweep(target, rho, |depth| depth < top && (iteration as usize + depth) % every != 0)
        );
    }
}

impl<V: Lanes> Team for Vector<V> {
    fn run(&mut self, batch: &Batch) -> Result<Yield> {
        let mut output = Yield::default();
        vectorized!(self, self.state.refresh_remainders(batch.target));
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
