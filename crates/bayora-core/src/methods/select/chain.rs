//! One Markov chain over sets of active terms.

use std::f64::consts::LN_2;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::cover::Cover;
use super::jump::Jump;
use super::model::Model;
use super::posterior::Counts;
use super::proposals::Proposals;
use super::routine::Move;
use crate::cpu::natively;
use crate::mcmc::Generator;

/// The random moves of one term, or one for one, in an iteration.
pub(super) const STEPS: u64 = 25;
/// The jumps that an iteration tries at random. Most do not apply to the state, and cost next to nothing.
const JUMPS: usize = 2;

pub(super) struct Chain {
    pub(super) cover: Cover,
    pub(super) generator: Generator,
    pub(super) ln_posterior: f64,
    /// During the random moves: v of each active term, in the cover's order, and their sum V.
    removal_weights: Vec<u32>,
    removal_total: u32,
}

impl Chain {
    /// Starts with those of `terms` that can be added in turn without entering an excluded state.
    pub(super) fn new(model: &Model, generator: Generator, terms: &[u32]) -> Self {
        let mut cover = Cover::new(model);
        for &term in terms {
            if !cover.is_active(term) && model.posterior.ln(cover.counts_flipping(model, term)).is_finite() {
                cover.flip(model, term);
            }
        }
        Self { cover, generator, ln_posterior: f64::NAN, removal_weights: Vec::new(), removal_total: 0 }
    }

    /// Needed once the cover has changed from outside.
    pub(super) fn refresh(&mut self, model: &Model) {
        self.ln_posterior = model.posterior.ln(self.cover.counts());
    }

    pub(super) fn iterate(&mut self, model: &Model, proposals: &Proposals, iteration: u64) {
        self.removal_weights.clear();
        self.removal_weights.extend(self.cover.active().iter().map(|&term| proposals.removal_weights[term as usize]));
        self.removal_total = self.removal_weights.iter().sum();
        natively(
            #[inline(always)]
            || {
                let mut choices: u64 = self.generator.random();
                for _ in 0..STEPS {
                    match choices & 3 {
                        0 => self.add(model, proposals),
                        1 => self.delete(model, proposals),
                        _ => self.swap(model, proposals),
                    };
                    choices >>= 2;
                }
                for _ in 0..JUMPS {
                    if let Some(jump) = proposals.jumps.choose(&mut self.generator) {
                        self.jump(model, jump);
                    }
                }
                for step in proposals.routine.at(iteration) {
                    match step {
                        Move::Flip(term) => self.flip(model, *term),
                        Move::Jump(jump) => self.jump(model, jump),
                    };
                }
            },
        );
    }

    /// Metropolis and Hastings's rule, for the ratio q of the way back to the way there. It returns `Some` on
    /// acceptance, as do the moves.
    #[inline(always)]
    fn accept(&mut self, model: &Model, counts: Counts, q: f64) -> Option<()> {
        let least_ratio = self.generator.random::<f64>() / q;
        // Its binary exponent is enough to reject most proposals, and needs no logarithm.
        let exponent = (least_ratio.to_bits() >> 52) as i32 - 1023;
        let ln = model.posterior.ln_above(counts, self.ln_posterior + f64::from(exponent) * LN_2)?;
        let is_accepted =
            ln - self.ln_posterior > f64::from(exponent + 1) * LN_2 || ln - self.ln_posterior > least_ratio.ln();
        is_accepted.then(|| self.ln_posterior = ln)
    }

    /// An active term by its removal weight, and its place in the cover.
    #[inline(always)]
    fn draw_active(&mut self) -> Option<(u32, usize)> {
        let mut point = (self.removal_total > 0).then(|| self.generator.random_range(0..self.removal_total))?;
        let place = self.removal_weights.iter().position(|&weight| {
            let is_within;
            (point, is_within) = point.overflowing_sub(weight);
            is_within
        })?;
        Some((self.cover.active()[place], place))
    }

    #[inline(always)]
    fn add(&mut self, model: &Model, proposals: &Proposals) -> Option<()> {
        let term = proposals.any_term(&mut self.generator).filter(|&term| !self.cover.is_active(term))?;
        let (w, v) = weights(proposals, term);
        let q = proposals.total * v / (w * (f64::from(self.removal_total) + v));
        self.accept(model, self.cover.counts_flipping(model, term), q)?;
        self.switch_on(model, proposals, term);
        Some(())
    }

    #[inline(always)]
    fn delete(&mut self, model: &Model, proposals: &Proposals) -> Option<()> {
        let (term, place) = self.draw_active()?;
        let (w, v) = weights(proposals, term);
        let q = w * f64::from(self.removal_total) / (proposals.total * v);
        self.accept(model, self.cover.counts_flipping(model, term), q)?;
        self.switch_off(model, term, place);
        Some(())
    }

    /// Trades an active term for another that shares an observed gene. The ways there and back go through the same
    /// genes, so the genes' totals cancel.
    #[inline(always)]
    fn swap(&mut self, model: &Model, proposals: &Proposals) -> Option<()> {
        let (old, place) = self.draw_active()?;
        let &gene = model.hits[old as usize].choose(&mut self.generator)?;
        let new = Some(proposals.term_of_hit(model, gene, &mut self.generator))
            .filter(|&term| !self.cover.is_active(term))?;
        let ((w_old, v_old), (w_new, v_new)) = (weights(proposals, old), weights(proposals, new));
        let (hits, total) = (|term: u32| model.hits[term as usize].len() as f64, f64::from(self.removal_total));
        let q = w_old * hits(old) * v_new * total / (w_new * hits(new) * v_old * (total - v_old + v_new));
        let counts = self.cover.counts_swapping(model, old, new);
        self.accept(model, counts, q)?;
        self.switch_off(model, old, place);
        self.switch_on(model, proposals, new);
        Some(())
    }

    #[inline(always)]
    fn flip(&mut self, model: &Model, term: u32) -> Option<()> {
        self.accept(model, self.cover.counts_flipping(model, term), 1.0)?;
        self.cover.flip(model, term);
        Some(())
    }

    /// The largest terms cost the most to switch, so they wait for the verdict.
    #[inline(always)]
    fn jump(&mut self, model: &Model, jump: &Jump) -> Option<()> {
        let leaders @ [old, new] = jump.leaders(&self.cover)?;
        jump.flip_followers(&mut self.cover, model);
        let counts = self.cover.counts_swapping(model, old, new);
        if self.accept(model, counts, 1.0).is_none() {
            jump.flip_followers(&mut self.cover, model);
            return None;
        }
        for term in leaders {
            self.cover.flip(model, term);
        }
        Some(())
    }

    #[inline(always)]
    fn switch_on(&mut self, model: &Model, proposals: &Proposals, term: u32) {
        self.cover.flip(model, term);
        self.removal_weights.push(proposals.removal_weights[term as usize]);
        self.removal_total += proposals.removal_weights[term as usize];
    }

    #[inline(always)]
    fn switch_off(&mut self, model: &Model, term: u32, place: usize) {
        self.cover.flip(model, term);
        self.removal_total -= self.removal_weights.swap_remove(place);
    }

    /// For each term, about the probability that it is active given all the others.
    pub(super) fn conditionals(&self, model: &Model) -> Vec<f64> {
        let here = model.posterior.ln_roughly(self.cover.counts());
        let mut conditionals = vec![0.0; model.term_count()];
        natively(
            #[inline(always)]
            || {
                for (conditional, term) in conditionals.iter_mut().zip(0..) {
                    let there = model.posterior.ln_roughly(self.cover.counts_flipping(model, term));
                    let flip = (1.0 + (here - there).exp()).recip();
                    *conditional = if self.cover.is_active(term) { 1.0 - flip } else { flip };
                }
            },
        );
        conditionals
    }
}

#[inline(always)]
fn weights(proposals: &Proposals, term: u32) -> (f64, f64) {
    (proposals.weights[term as usize].into(), proposals.removal_weights[term as usize].into())
}
