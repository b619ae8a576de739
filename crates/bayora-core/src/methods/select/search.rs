//! A search for other explanations of the same genes.
//!
//! A parent can stand in for several of its children, and no chain of single moves joins the two states. Without
//! jumps between them, all chains can agree on the wrong one.

use std::collections::BTreeSet;

use super::cover::Cover;
use super::jump::Jump;
use super::model::Model;
use super::posterior::Counts;
use crate::cpu::natively;
use crate::{CancelToken, Result};

/// A change that loses more log posterior than this is not worth proposing.
const WORTH_KEEPING: f64 = -8.0;
/// One that loses less than this leads to states with a visible share of the posterior.
const LIKELY: f64 = -5.5;
/// For each try at splitting a term, the largest share of its size that a part may have.
const SHARES: [f64; 6] = [0.999, 0.9, 0.9, 0.9, 0.5, 0.25];

/// What lies around a state.
#[derive(Default)]
pub(super) struct Surroundings {
    pub(super) jumps: BTreeSet<Jump>,
    pub(super) stand_ins: Vec<StandIn>,
}

/// An inactive term that is about `chance` times as likely as the active term `anchor`.
pub(super) struct StandIn {
    pub(super) term: u32,
    pub(super) anchor: u32,
    pub(super) chance: f64,
}

/// With `climb`, it also takes the jumps that lead uphill, for a few passes.
pub(super) fn search(model: &Model, cover: &mut Cover, climb: bool, cancel: &CancelToken) -> Result<Surroundings> {
    // Without climbing the cover ends as it began, but its terms would be in another order.
    let mut copy = (!climb).then(|| cover.clone());
    let cover = copy.as_mut().unwrap_or(cover);
    let (shared, found) = (vec![0; model.term_count()], Surroundings::default());
    let mut search = Search { model, cover, climb, climbed: false, shared, rivals: Vec::new(), found };
    for _ in 0..5 {
        search.find_rivals();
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

/// The largest ancestors cost the most to weigh, and never come close.
fn could_replace(size: u32, replaced_size: u32) -> bool {
    size / 3 <= replaced_size + 70
}

struct Search<'a> {
    model: &'a Model,
    cover: &'a mut Cover,
    climb: bool,
    climbed: bool,
    /// For each term, a count that is 0 between calls.
    shared: Vec<u32>,
    /// In ascending order, each pair of an inactive term and an active term that it is a rival of.
    rivals: Vec<(u32, u32)>,
    found: Surroundings,
}

/// What has been done to the cover since its log posterior was `before`.
struct Change {
    before: f64,
    removed: Vec<u32>,
    added: Vec<u32>,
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

    fn counts_flipping(&self, term: u32) -> Counts {
        natively(
            #[inline(always)]
            || self.cover.counts_flipping(self.model, term),
        )
    }

    /// Whether switching a term would raise the posterior.
    fn flip_pays(&self, term: u32) -> bool {
        self.model.posterior.ln(self.counts_flipping(term)) > self.ln_posterior()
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

    fn record(&mut self, Change { before, removed, added }: &Change) {
        let gain = self.ln_posterior() - before;
        if removed.len() + added.len() >= 3
            && let Some(&first) = removed.first().filter(|_| gain > WORTH_KEEPING)
            && self.found.jumps.insert(Jump::new(self.model, [removed.clone(), added.clone()]))
            && gain > LIKELY
        {
            // The far side may have many variants, which a chain must reach before it jumps back.
            let chance = (1.0 + (-gain).exp()).recip();
            for &term in added {
                let rivals = self.rivals_of(term);
                self.weigh_stand_ins(term, rivals, first, chance);
                self.found.stand_ins.push(StandIn { term, anchor: first, chance });
            }
        }
    }

    /// Records a change, and undoes it unless it is a step to climb.
    fn judge(&mut self, change: Change) -> bool {
        self.record(&change);
        let keeps = self.climb && self.ln_posterior() - change.before > 1e-6;
        if !keeps {
            change.removed.iter().chain(&change.added).for_each(|&term| self.flip(term));
        }
        self.climbed |= keeps;
        keeps
    }

    /// Drops the active terms that have a rival among the added ones, and no longer pay.
    fn drop_displaced(&mut self, change: &mut Change) {
        for &term in &change.added {
            let first = self.rivals.partition_point(|pair| pair.0 < term);
            for place in first..self.rivals.partition_point(|pair| pair.0 <= term) {
                let old = self.rivals[place].1;
                if self.cover.is_active(old) && !change.added.contains(&old) && self.flip_pays(old) {
                    self.flip(old);
                    change.removed.push(old);
                }
            }
        }
    }

    /// One to many: knocks a term out, and covers its genes again with smaller terms.
    fn split(&mut self, term: u32) {
        let freed = if self.cover.is_active(term) { self.cover.own_hits(self.model, term) } else { Vec::new() };
        if freed.len() < 4 {
            return;
        }
        let size = f64::from(self.model.sizes[term as usize]);
        let (before, mut candidates) = (self.ln_posterior(), self.sharing(&freed, 2));
        candidates.retain(|&candidate| f64::from(self.model.sizes[candidate as usize]) <= SHARES[0] * size);
        self.flip(term);
        self.keep_promising(&mut candidates);
        self.flip(term);
        let mut largest_added = u32::MAX;
        // Each try bars the largest term of the one before, which can hide a better cover by slightly smaller terms.
        for share in SHARES {
            let Some(smaller) = largest_added.checked_sub(1) else { return };
            let limit = smaller.min((share * size) as u32);
            candidates.retain(|&candidate| self.model.sizes[candidate as usize] <= limit);
            self.flip(term);
            let added;
            (added, largest_added) = self.cover_greedily(&candidates);
            let mut change = Change { before, removed: vec![term], added };
            self.record(&change);
            self.drop_displaced(&mut change);
            if self.judge(change) {
                return;
            }
        }
    }

    /// Keeps the candidates that pay or nearly do. A term seldom gains much when others take its genes.
    fn keep_promising(&self, candidates: &mut Vec<u32>) {
        const LEAST_GAIN: f64 = -4.0;
        let posterior = &self.model.posterior;
        let threshold = posterior.ln_roughly(self.cover.counts()) + LEAST_GAIN;
        candidates.retain(|&term| posterior.ln_roughly(self.counts_flipping(term)) > threshold);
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

    /// The inactive terms that hold most of an active term's own observed genes, judged by a sample of those.
    fn rivals_of(&mut self, active: u32) -> Vec<u32> {
        const SAMPLE: usize = 24;
        let own = self.cover.own_hits(self.model, active);
        let sample: Vec<u32> = own.iter().copied().step_by(own.len() / SAMPLE + 1).collect();
        self.sharing(&sample, sample.len() as u32 / 2 + 1)
    }

    fn find_rivals(&mut self) {
        self.rivals.clear();
        for active in self.cover.active().to_vec() {
            let rivals = self.rivals_of(active);
            self.rivals.extend(rivals.iter().map(|&rival| (rival, active)));
            self.weigh_stand_ins(active, rivals, active, 1.0);
        }
        self.rivals.sort_unstable();
    }

    /// One to one. A swap can make this change, but it hardly ever proposes a term that has no heat.
    /// The state in hand is `share` times as likely as `anchor`.
    fn weigh_stand_ins(&mut self, active: u32, mut rivals: Vec<u32>, anchor: u32, share: f64) {
        let Self { model, cover, found, .. } = self;
        rivals.retain(|&term| could_replace(model.sizes[term as usize], model.sizes[active as usize]));
        let here = model.posterior.ln_roughly(cover.counts());
        let ratio = |&term: &u32| {
            let counts = natively(
                #[inline(always)]
                || cover.counts_swapping(model, active, term),
            );
            (model.posterior.ln_roughly(counts) - here).min(-WORTH_KEEPING).exp()
        };
        let ratios: Vec<f64> = rivals.iter().map(ratio).collect();
        let scale = share / (1.0 + ratios.iter().sum::<f64>());
        let stand_in = |(term, ratio): (u32, f64)| StandIn { term, anchor, chance: scale * ratio };
        found.stand_ins.extend(rivals.into_iter().zip(ratios).map(stand_in));
    }

    /// Many to one: adds the rival of several terms, drops those, and covers what few genes that leaves over.
    fn merge_all(&mut self, cancel: &CancelToken) -> Result<()> {
        let size = |term: u32| self.model.sizes[term as usize];
        let with_several = self.rivals.chunk_by(|a, b| a.0 == b.0).filter(|pairs| {
            pairs.len() >= 2 && could_replace(size(pairs[0].0), pairs.iter().map(|pair| size(pair.1)).sum())
        });
        for term in with_several.map(|pairs| pairs[0].0).collect::<Vec<_>>() {
            cancel.check()?;
            if self.cover.is_active(term) {
                continue;
            }
            let mut change = Change { before: self.ln_posterior(), removed: Vec::new(), added: vec![term] };
            self.flip(term);
            self.drop_displaced(&mut change);
            if self.ln_posterior() - change.before > 2.0 * WORTH_KEEPING {
                self.record(&change);
                self.cover_leftovers(&mut change);
            }
            self.judge(change);
        }
        Ok(())
    }

    fn cover_leftovers(&mut self, change: &mut Change) {
        const MOST_LEFTOVERS: usize = 12;
        let mut genes: Vec<u32> =
            change.removed.iter().flat_map(|&term| self.cover.own_hits(self.model, term)).collect();
        genes.sort_unstable();
        genes.dedup();
        if genes.len() > MOST_LEFTOVERS {
            return;
        }
        let mut candidates = self.sharing(&genes, 1);
        candidates.retain(|term| !change.removed.contains(term));
        while let Some(best) = self.best_of(&candidates, 0.0) {
            self.flip(best);
            change.added.push(best);
        }
    }
}
