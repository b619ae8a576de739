//! Fisher's test of every term of a namespace.
//!
//! Few pairs of a count and a term size are distinct, so the tails, the sort and the correction all work on these
//! outcomes, and a row only points to its own.

use crate::branch::Branch;
use crate::stats::adjust_sorted;
use crate::{Contingency, Family, Options, Study};

/// A count and a term size that occur together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub(crate) count: u32,
    pub(crate) term_size: u32,
    /// How many tested rows have it.
    rows: u32,
    pub(crate) ln_p: f64,
    pub(crate) p: f64,
    /// NaN outside the family.
    pub(crate) adjusted: f64,
}

/// Larger terms seldom have the same size and count, so each gets an outcome of its own.
const LARGEST_SHARED: u32 = 150;

/// The tests of one study in one namespace.
#[derive(Debug)]
pub(crate) struct Tests {
    pub(crate) study_size: u32,
    pub(crate) universe_size: u32,
    pub(crate) outcomes: Vec<Outcome>,
    /// For each row, tested or not, its place in `outcomes`.
    pub(crate) outcome_of: Vec<u32>,
}

impl Tests {
    /// The tests, and the tested rows by ascending p-value and then by id.
    pub(crate) fn new(study: &Study, branch: &Branch, is_tested: &[bool], options: &Options) -> (Self, Vec<u32>) {
        let (counts, study_size) = study.counts_in(branch);
        let mut tests = Self::tally(branch, &counts, is_tested, study_size);
        let log_factorials = &study.universe().log_factorials;
        for place in 0..tests.outcomes.len() {
            let ln_p = log_factorials.ln_p(tests.table(&tests.outcomes[place]), options.alternative);
            (tests.outcomes[place].ln_p, tests.outcomes[place].p) = (ln_p, ln_p.exp());
        }
        let ascending = tests.ascending();
        tests.adjust(&ascending, options);
        let rows = tests.sorted_rows(&ascending, is_tested);
        (tests, rows)
    }

    fn tally(branch: &Branch, counts: &[u32], is_tested: &[bool], study_size: u32) -> Self {
        const NEW: u32 = u32::MAX;
        let cell = |count: u32, size: u32| size as usize * (size as usize + 1) / 2 + count as usize;
        let mut outcomes = Vec::with_capacity(branch.len() / 4);
        let mut shared = vec![NEW; cell(0, LARGEST_SHARED + 1)];
        let outcome_of_row = |((&rank, &term_size), &is_tested): ((&u32, &u32), &bool)| {
            let (count, mut alone) = (counts[rank as usize], NEW);
            let place = shared.get_mut(cell(count, term_size)).unwrap_or(&mut alone);
            if *place == NEW {
                *place = outcomes.len() as u32;
                outcomes.push(Outcome { count, term_size, rows: 0, ln_p: 0.0, p: 1.0, adjusted: f64::NAN });
            }
            outcomes[*place as usize].rows += u32::from(is_tested);
            *place
        };
        let outcome_of = branch.ranks.iter().zip(&branch.sizes).zip(is_tested).map(outcome_of_row).collect();
        Self { study_size, universe_size: branch.universe_size, outcomes, outcome_of }
    }

    /// The tested outcomes by ascending p-value.
    fn ascending(&self) -> Vec<u32> {
        // The bits of a negative number grow with its magnitude, and those of 0 are the least.
        let tested = self.outcomes.iter().zip(0..).filter(|(outcome, _)| outcome.rows > 0);
        let mut keys: Vec<(u64, u32)> = tested.map(|(outcome, place)| (!outcome.ln_p.to_bits(), place)).collect();
        keys.sort_unstable_by_key(|&(key, _)| key);
        keys.into_iter().map(|(_, place)| place).collect()
    }

    fn adjust(&mut self, ascending: &[u32], options: &Options) {
        let places = ascending.iter().map(|&place| place as usize);
        let family: Vec<usize> =
            places.filter(|&i| options.family == Family::All || self.outcomes[i].count > 0).collect();
        let tests: Vec<_> = family.iter().map(|&i| (self.outcomes[i].p, self.outcomes[i].rows)).collect();
        for (place, adjusted) in family.into_iter().zip(adjust_sorted(&tests, options.adjust)) {
            self.outcomes[place].adjusted = adjusted;
        }
    }

    /// A counting sort. Outcomes with equal p-values share a bucket, so that their rows stay in the order of ids.
    fn sorted_rows(&self, ascending: &[u32], is_tested: &[bool]) -> Vec<u32> {
        let mut bucket_of = vec![0u32; self.outcomes.len()];
        let (mut next_free, mut total, mut previous) = (Vec::with_capacity(ascending.len()), 0, f64::NAN);
        for &place in ascending {
            let outcome = &self.outcomes[place as usize];
            if std::mem::replace(&mut previous, outcome.ln_p) != outcome.ln_p {
                next_free.push(total);
            }
            bucket_of[place as usize] = next_free.len() as u32 - 1;
            total += outcome.rows;
        }
        // Most rows have p = 1 and go in the last bucket. Setting them apart without a branch keeps each from waiting
        // on the same counter in memory.
        let last = next_free.len().saturating_sub(1) as u32;
        let mut in_last = next_free.last().map_or(0, |&start| start as usize);
        let (mut rows, mut others, mut other_count) = (vec![0; total as usize + 1], vec![(0, 0); in_last + 1], 0);
        for ((&place, &is_tested), row) in self.outcome_of.iter().zip(is_tested).zip(0..) {
            let bucket = bucket_of[place as usize];
            (rows[in_last], others[other_count]) = (row, (bucket, row));
            in_last += usize::from(is_tested & (bucket == last));
            other_count += usize::from(is_tested & (bucket != last));
        }
        for &(bucket, row) in &others[..other_count] {
            let free = &mut next_free[bucket as usize];
            rows[*free as usize] = row;
            *free += 1;
        }
        rows.pop();
        rows
    }

    #[inline]
    pub(crate) fn of(&self, row: u32) -> &Outcome {
        &self.outcomes[self.outcome_of[row as usize] as usize]
    }

    #[inline]
    pub(crate) fn table(&self, outcome: &Outcome) -> Contingency {
        Contingency::of_counts(outcome.count, outcome.term_size, self.study_size, self.universe_size)
    }

    /// (k / n) / (K / N).
    pub(crate) fn fold_enrichment(&self, outcome: &Outcome) -> f64 {
        f64::from(outcome.count) / self.expected(outcome)
    }

    /// The count's distance from its expectation, in standard deviations of the hypergeometric distribution.
    pub(crate) fn z_score(&self, outcome: &Outcome) -> f64 {
        let [term, study, universe] = [outcome.term_size, self.study_size, self.universe_size].map(f64::from);
        let variance = self.expected(outcome) * (1.0 - term / universe) * (universe - study) / (universe - 1.0);
        (f64::from(outcome.count) - self.expected(outcome)) / variance.sqrt()
    }

    fn expected(&self, outcome: &Outcome) -> f64 {
        f64::from(outcome.term_size) * f64::from(self.study_size) / f64::from(self.universe_size)
    }
}
