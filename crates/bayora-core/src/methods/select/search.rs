//! A search for other explanations of the same genes.
//!
//! A parent can stand in for several of its children, and no chain of single moves joins the two states. Without
//! jumps between them, all chains can agree on the wrong one.

use std::collections::BTreeSet;

use super::cover::Cover;
use super::model::Model;
use crate::cpu::natively;
use crate::{CancelToken, Result};

/// Two sets of terms that can trade places. The move is its own inverse, so its proposal ratio is 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Jump([Vec<u32>; 2]);

impl Jump {
    fn new(mut sides: [Vec<u32>; 2]) -> Self {
        sides.iter_mut().for_each(|side| side.sort_unstable());
        sides.sort();
        Self(sides)
    }

    /// Whether one side is all on and the other all off.
    #[inline(always)]
    pub(super) fn applies_to(&self, cover: &Cover) -> bool {
        let [first, second] = &self.0;
        let is_on = cover.is_active(second[0]);
        first.iter().all(|&term| cover.is_active(term) != is_on)
            && second.iter().all(|&term| cover.is_active(term) == is_on)
    }

    #[inline(always)]
    pub(super) fn apply(&self, cover: &mut Cover, model: &Model) {
        for &term in self.0.iter().flatten() {
            cover.flip(model, term);
        }
    }
}

/// A jump that loses more log posterior than this is not worth proposing.
const WORTH_KEEPING: f64 = -8.0;

/// Looks for jumps around a state. With `climb`, it also takes those that lead uphill, for a few passes.
pub(super) fn search(model: &Model, cover: &mut Cover, climb: bool, cancel: &CancelToken) -> Result<BTreeSet<Jump>> {
    // Without climbing the cover ends as it began, but its terms would be in another order.
    let mut copy = (!climb).then(|| cover.clone());
    let cover = copy.as_mut().unwrap_or(cover);
    let mut search =
        Search { model, cover, climb, climbed: false, shared: vec![0; model.term_count()], found: BTreeSet::new() };
    for _ in 0..5 {
        for term in search.cover.active().to_vec() {
            cancel.check()?;
            search.split(term);
        }
        search.merge_all(cancel)?;
        if !std::mem::take(&mut search.climbed) {
            break;
        }
    }
    Ok(search.found)
}

struct Search<'a> {
    model: &'a Model,
    cover: &'a mut Cover,
    climb: bool,
    climbed: bool,
    /// For each term, a count that is 0 between calls.
    shared: Vec<u32>,
    found: BTreeSet<Jump>,
}

impl Search<'_> {
    fn ln_posterior(&self) -> f64 {
        self.model.posterior.ln(self.cover.counts())
    }

    fn flip(&mut self, term: u32) {
        natively(
            #[inline(always)]
            || self.cover.flip(self.model, term),
        );
    }

    /// Whether switching a term would raise the posterior.
    fn flip_pays(&self, term: u32) -> bool {
        let counts = natively(
            #[inline(always)]
            || self.cover.counts_flipping(self.model, term),
        );
        self.model.posterior.ln(counts) > self.ln_posterior()
    }

    /// The inactive terms that have at least `least` of some observed genes.
    fn sharing(&mut self, genes: &[u32], least: u32) -> Vec<u32> {
        let mut terms = Vec::new();
        let all = genes.iter().map(|&gene| &self.model.terms_of_hit[gene as usize]);
        for &term in all.clone().flatten() {
            self.shared[term as usize] += 1;
            if self.shared[term as usize] == least && !self.cover.is_active(term) {
                terms.push(term);
            }
        }
        all.flatten().for_each(|&term| self.shared[term as usize] = 0);
        terms
    }

    /// Records a change that has been made to the cover, and undoes it unless it is a step to climb.
    fn judge(&mut self, removed: Vec<u32>, added: Vec<u32>, before: f64) -> bool {
        let (gain, changed) = (self.ln_posterior() - before, removed.len() + added.len());
        let keeps = self.climb && gain > 1e-6;
        if !keeps {
            removed.iter().chain(&added).for_each(|&term| self.flip(term));
        }
        if changed >= 3 && gain > WORTH_KEEPING {
            self.found.insert(Jump::new([removed, added]));
        }
        self.climbed |= keeps;
        keeps
    }

    /// One to many: knocks a term out, and covers its genes again with smaller terms.
    fn split(&mut self, term: u32) {
        let freed = if self.cover.is_active(term) { self.cover.own_hits(self.model, term) } else { Vec::new() };
        if freed.len() < 4 {
            return;
        }
        let (before, mut candidates) = (self.ln_posterior(), self.sharing(&freed, 2));
        let mut largest_added = u32::MAX;
        // Each try bars the largest term of the one before, which can hide a better cover by slightly smaller terms.
        for share in [0.9, 0.9, 0.9, 0.5, 0.25] {
            let Some(smaller) = largest_added.checked_sub(1) else { return };
            let limit = smaller.min((share * f64::from(self.model.sizes[term as usize])) as u32);
            candidates.retain(|&candidate| self.model.sizes[candidate as usize] <= limit);
            self.flip(term);
            let added;
            (added, largest_added) = self.cover_greedily(&candidates);
            if self.judge(vec![term], added, before) {
                return;
            }
        }
    }

    /// Adds the best candidates while they pay, chooses each once more, and drops those that no longer pay.
    /// It also returns the size of the largest that it ever chose.
    fn cover_greedily(&mut self, candidates: &[u32]) -> (Vec<u32>, u32) {
        let (mut added, mut largest) = (Vec::new(), 0);
        while let Some(best) = self.best_of(candidates, if added.len() < 2 { -2.0 } else { 0.0 }) {
            self.flip(best);
            added.push(best);
            largest = largest.max(self.model.sizes[best as usize]);
        }
        for term in &mut added {
            let with_it = self.ln_posterior();
            self.flip(*term);
            *term = self.best_of(candidates, with_it - self.ln_posterior()).unwrap_or(*term);
            self.flip(*term);
            largest = largest.max(self.model.sizes[*term as usize]);
        }
        for place in (0..added.len()).rev() {
            if added.len() > 2 && self.flip_pays(added[place]) {
                self.flip(added.swap_remove(place));
            }
        }
        (added, largest)
    }

    /// The inactive candidate that gains the most, if that is more than `least_gain`.
    fn best_of(&self, candidates: &[u32], least_gain: f64) -> Option<u32> {
        let (mut best, mut threshold) = (None, self.ln_posterior() + least_gain);
        natively(
            #[inline(always)]
            || {
                for &term in candidates {
                    if !self.cover.is_active(term)
                        && self.cover.new_hit_count(self.model, term) > 0
                        && let Some(ln) =
                            self.model.posterior.ln_above(self.cover.counts_flipping(self.model, term), threshold)
                    {
                        (best, threshold) = (Some(term), ln);
                    }
                }
            },
        );
        best
    }

    /// Many to one: adds a term that holds most of the own genes of several active terms, and drops those of them
    /// that then no longer pay.
    fn merge_all(&mut self, cancel: &CancelToken) -> Result<()> {
        let mut pairs = Vec::new();
        for term in self.cover.active().to_vec() {
            let own = self.cover.own_hits(self.model, term);
            pairs.extend(self.sharing(&own, own.len() as u32 / 2 + 1).into_iter().map(|larger| (larger, term)));
        }
        pairs.sort_unstable();
        for pairs in pairs.chunk_by(|a, b| a.0 == b.0).filter(|pairs| pairs.len() >= 2) {
            cancel.check()?;
            let (larger, before) = (pairs[0].0, self.ln_posterior());
            self.flip(larger);
            let mut removed = Vec::new();
            for &(_, term) in pairs {
                if self.cover.is_active(term) && self.flip_pays(term) {
                    self.flip(term);
                    removed.push(term);
                }
            }
            self.judge(removed, vec![larger], before);
        }
        Ok(())
    }
}
