//! What to propose, and how often. All chains share it.

use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;

use super::jump::Jump;
use super::model::Model;
use super::routine::Routine;
use crate::Ragged;
use crate::mcmc::Generator;

/// Weights are whole numbers, so that the proposal ratios match the draws exactly.
pub(super) struct Proposals {
    /// w: how often a term is proposed for adding.
    pub(super) weights: Vec<u32>,
    /// v = cbrt(w): how often an active term is proposed for removal. A likely term need not be tried as often.
    pub(super) removal_weights: Vec<u32>,
    /// W.
    pub(super) total: f64,
    /// None if there are no terms.
    all: Option<WeightedAliasIndex<u64>>,
    /// For each observed gene, the running total of its terms' weights.
    running_totals: Ragged<u32>,
    pub(super) jumps: Vec<Jump>,
    pub(super) routine: Routine,
}

impl Proposals {
    /// `heat` is a guess at each term's posterior. w = min(heat, 0.1) + 1 / T.
    pub(super) fn new(model: &Model, heat: &[f64], jumps: Vec<Jump>, is_late: bool) -> Self {
        let shares = heat.iter().map(|heat| heat.min(0.1) + (model.term_count() as f64).recip());
        let scale = f64::from(1 << 30) / shares.clone().sum::<f64>();
        let weights: Vec<u32> = shares.map(|share| (share * scale).ceil() as u32).collect();

        let running_totals = model.terms_of_hit.iter().map(|terms| {
            terms.iter().scan(0, |total, &term| {
                *total += weights[term as usize];
                Some(*total)
            })
        });
        Self {
            removal_weights: weights.iter().map(|&weight| (weight as f32).cbrt().ceil() as u32).collect(),
            total: weights.iter().map(|&weight| f64::from(weight)).sum(),
            all: WeightedAliasIndex::new(weights.iter().map(|&weight| weight.into()).collect()).ok(),
            running_totals: running_totals.collect(),
            weights,
            routine: Routine::new(model, heat, &jumps, is_late),
            jumps,
        }
    }

    /// A term, by weight.
    #[inline(always)]
    pub(super) fn any_term(&self, generator: &mut Generator) -> Option<u32> {
        self.all.as_ref().map(|all| generator.sample(all) as u32)
    }

    /// One of an observed gene's terms, by weight.
    #[inline(always)]
    pub(super) fn term_of_hit(&self, model: &Model, gene: u32, generator: &mut Generator) -> u32 {
        let totals = &self.running_totals[gene as usize];
        let point = generator.random_range(0..totals[totals.len() - 1]);
        model.terms_of_hit[gene as usize][totals.partition_point(|&total| total <= point)]
    }
}
