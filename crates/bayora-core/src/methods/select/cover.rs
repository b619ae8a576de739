//! A set of active terms, and the genes that it covers.

use super::model::Model;
use super::posterior::Counts;
use crate::gene_sets::{Word, overlap};

/// The state of a chain. Proposals are scored by reading its bitsets, and only an accepted one writes.
#[derive(Clone, Debug)]
pub struct Cover {
    active: Vec<u32>,
    /// Each term's place in `active`, or [`INACTIVE`].
    places: Vec<u32>,
    counts: Counts,
    /// The genes that no active term covers, and those that exactly one does.
    uncovered: Vec<u64>,
    once: Vec<u64>,
    /// For each word of genes, how many active terms cover each gene: binary counters, one bit plane after another.
    planes: Vec<u64>,
    planes_per_word: usize,
}

const INACTIVE: u32 = u32::MAX;

impl Cover {
    /// No term is active.
    pub fn new(model: &Model) -> Self {
        let (words, planes_per_word) = (model.word_count(), model.term_count().max(1).ilog2() as usize + 1);
        Self {
            active: Vec::new(),
            places: vec![INACTIVE; model.term_count()],
            counts: Counts::default(),
            uncovered: vec![u64::MAX; words],
            once: vec![0; words],
            planes: vec![0; words * planes_per_word],
            planes_per_word,
        }
    }

    /// The active terms, in no particular order.
    #[inline(always)]
    pub fn active(&self) -> &[u32] {
        &self.active
    }

    /// Whether a term is active.
    #[inline(always)]
    pub fn is_active(&self, term: u32) -> bool {
        self.places[term as usize] != INACTIVE
    }

    /// The counts of this state.
    #[inline(always)]
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The counts if a term were switched.
    #[inline(always)]
    pub fn counts_flipping(&self, model: &Model, term: u32) -> Counts {
        let (Counts { hits, misses, active }, [observed, unobserved]) = (self.counts, model.words(term));
        if self.is_active(term) {
            let (lost_hits, lost_misses) = (overlap(observed, &self.once), overlap(unobserved, &self.once));
            Counts { hits: hits - lost_hits, misses: misses - lost_misses, active: active - 1 }
        } else {
            let (new_hits, new_misses) = (overlap(observed, &self.uncovered), overlap(unobserved, &self.uncovered));
            Counts { hits: hits + new_hits, misses: misses + new_misses, active: active + 1 }
        }
    }

    /// The counts if the inactive term `new` took the place of the active term `old`.
    #[inline(always)]
    pub fn counts_swapping(&mut self, model: &Model, old: u32, new: u32) -> Counts {
        let (old, new) = (model.words(old), model.words(new));
        let (hits, misses) = (self.swap_gain(old[0], new[0]), self.swap_gain(old[1], new[1]));
        Counts {
            hits: self.counts.hits.wrapping_add(hits),
            misses: self.counts.misses.wrapping_add(misses),
            ..self.counts
        }
    }

    /// Marks the genes that only `old` covers as uncovered, for as long as it takes to count those of `new`.
    #[inline(always)]
    fn swap_gain(&mut self, old: &[Word], new: &[Word]) -> u32 {
        let mut lost = 0;
        for word in old {
            let freed = word.bits & self.once[word.index as usize];
            self.uncovered[word.index as usize] |= freed;
            lost += freed.count_ones();
        }
        let gained = overlap(new, &self.uncovered);
        old.iter().for_each(|word| self.uncovered[word.index as usize] &= !word.bits);
        gained.wrapping_sub(lost)
    }

    /// Switches a term on or off.
    #[inline(always)]
    pub fn flip(&mut self, model: &Model, term: u32) {
        let was_active = self.is_active(term);
        if was_active {
            let place = std::mem::replace(&mut self.places[term as usize], INACTIVE);
            self.active.swap_remove(place as usize);
            self.active.get(place as usize).inspect(|&&moved| self.places[moved as usize] = place);
        } else {
            self.places[term as usize] = self.active.len() as u32;
            self.active.push(term);
        }
        // No counter exceeds the number of active terms, so the higher planes are empty.
        let planes_in_use = (self.active.len() + usize::from(was_active)).ilog2() as usize + 1;
        // Adding carries past a set bit, and subtracting borrows past a clear one.
        let inversion = if was_active { u64::MAX } else { 0 };
        for (words, count) in model.words(term).into_iter().zip([&mut self.counts.hits, &mut self.counts.misses]) {
            let mut changed = 0;
            for word in words {
                let index = word.index as usize;
                let planes = &mut self.planes[index * self.planes_per_word..][..planes_in_use];
                let (mut carry, mut several) = (word.bits & (planes[0] ^ inversion), 0);
                planes[0] ^= word.bits;
                for plane in &mut planes[1..] {
                    (*plane, carry) = (*plane ^ carry, carry & (*plane ^ inversion));
                    several |= *plane;
                }
                let uncovered = !(planes[0] | several);
                changed += (uncovered ^ self.uncovered[index]).count_ones();
                (self.uncovered[index], self.once[index]) = (uncovered, planes[0] & !several);
            }
            *count = if was_active { *count - changed } else { *count + changed };
        }
        self.counts.active = self.active.len() as u32;
    }

    /// The observed genes that only this active term covers, or that only this inactive one would.
    pub(super) fn own_hits(&self, model: &Model, term: u32) -> Vec<u32> {
        let mask = if self.is_active(term) { &self.once } else { &self.uncovered };
        let own = |word: &Word| Word { bits: word.bits & mask[word.index as usize], ..*word }.genes();
        model.words(term)[0].iter().flat_map(own).collect()
    }

    /// How many observed genes an inactive term would newly cover.
    #[inline(always)]
    pub(super) fn new_hit_count(&self, model: &Model, term: u32) -> u32 {
        overlap(model.words(term)[0], &self.uncovered)
    }
}
