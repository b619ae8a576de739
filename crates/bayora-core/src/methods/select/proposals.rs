//! The weights by which terms are proposed. All chains share them.

use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;

use super::model::Model;
use crate::Ragged;
use crate::mcmc::Generator;

/// Weights are whole numbers, so that the proposal ratios match the draws exactly.
pub(super) struct Proposals {
    /// w: how often a term is proposed for adding.
    pub(super) weights: Vec<u32>,
    /// v = sqrt(w): how often an active term is proposed for removal. A likely term need not be tried as often.
    pub(super) removal_weights: Vec<u32>,
    /// W.
    pub(super) total: f64,
    /// None if there are no terms.
    all: Option<WeightedAliasIndex<u64>>,
    /// For each observed gene, its terms from the heaviest on, each with the running total of their weights.
    of_hit: Ragged<(u32, u32)>,
}

impl Proposals {
    /// `heat` is a guess at each term's posterior. w = min(heat, 0.1) + 1 / T.
    pub(super) fn new(model: &Model, heat: &[f64]) -> Self {
        let shares = heat.iter().map(|heat| heat.min(0.1) + (model.term_count() as f64).recip());
        let scale = f64::from(1 << 30) / shares.clone().sum::<f64>();
        let weights: Vec<u32> = shares.map(|share| (share * scale).ceil() as u32).collect();

        let mut heaviest_first: Vec<u32> =
            (0..weights.len() as u32).filter(|&term| !model.hits[term as usize].is_empty()).collect();
        heaviest_first.sort_unstable_by_key(|&term| (!weights[term as usize], term));
        let mut totals = vec![0; model.terms_of_hit.len()];
        let mut of_hit = model.terms_of_hit.map(|_| (0, 0));
        let mut next_free = of_hit.offsets().to_vec();
        for term in heaviest_first {
            for &gene in &model.hits[term as usize] {
                totals[gene as usize] += weights[term as usize];
                of_hit.values_mut()[next_free[gene as usize]] = (totals[gene as usize], term);
                next_free[gene as usize] += 1;
            }
        }
        Self {
            removal_weights: weights.iter().map(|&weight| f64::from(weight).sqrt().ceil() as u32).collect(),
            total: weights.iter().map(|&weight| f64::from(weight)).sum(),
            all: WeightedAliasIndex::new(weights.iter().map(|&weight| weight.into()).collect()).ok(),
            weights,
            of_hit,
        }
    }

    /// A term, by weight.
    #[inline(always)]
    pub(super) fn any_term(&self, generator: &mut Generator) -> Option<u32> {
        self.all.as_ref().map(|all| generator.sample(all) as u32)
    }

    /// One of an observed gene's terms, by weight.
    #[inline(always)]
    pub(super) fn term_of_hit(&self, gene: u32, generator: &mut Generator) -> u32 {
        let terms = &self.of_hit[gene as usize];
        let (total, last) = terms[terms.len() - 1];
        let point = generator.random_range(0..total);
        terms.iter().find(|&&(running, _)| running > point).map_or(last, |&(_, term)| term)
    }
}
