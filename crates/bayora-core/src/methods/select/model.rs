//! The candidate terms and their genes, laid out for counting bits.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::SelectOptions;
use super::posterior::Posterior;
use crate::Ragged;
use crate::findings::Findings;
use crate::gene_sets::{GeneSets, Word};

/// Terms are numbered by their place among the candidates. Observed genes come first, and fill whole words.
#[derive(Debug)]
pub struct Model {
    /// The posterior of a state.
    pub posterior: Posterior,
    /// Each term's row in the branch.
    pub(super) rows: Vec<u32>,
    sets: GeneSets,
    /// For each term, how many of its words hold observed genes.
    observed_words: Vec<u32>,
    pub(super) sizes: Vec<u32>,
    /// Each term's observed genes.
    pub(super) hits: Ragged<u32>,
    /// Each observed gene's terms.
    pub(super) terms_of_hit: Ragged<u32>,
    /// For each term, the first that has exactly the same genes.
    pub(super) twins: Vec<u32>,
}

impl Model {
    /// `rows` are the candidates, in ascending order. The prior counts every tested term, since choosing candidates
    /// by their p-values would otherwise use the data twice.
    pub(super) fn new(findings: &Findings, rows: Vec<u32>, options: &SelectOptions) -> Self {
        let (branch, tests) = (findings.branch(), &findings.tests);
        let mut term_of_row = vec![None; branch.len()];
        rows.iter().zip(0u32..).for_each(|(&row, term)| term_of_row[row as usize] = Some(term));
        let memberships: Ragged<u32> = (branch.genes.iter())
            .map(|&gene| branch.rows_of_gene(gene).filter_map(|row| term_of_row[row as usize]))
            .collect();
        let sizes: Vec<u32> = rows.iter().map(|&row| branch.sizes[row as usize]).collect();

        let study = findings.study.bits_in(branch);
        let genes = by_membership(&memberships, &sizes);
        let (observed, unobserved): (Vec<usize>, Vec<usize>) =
            genes.into_iter().partition(|gene| study[gene / 64] >> (gene % 64) & 1 == 1);
        let terms_of = |&gene: &usize| memberships[gene].iter().copied();
        let terms_of_hit: Ragged<u32> = observed.iter().map(terms_of).collect();
        let padding = std::iter::repeat_n([].iter().copied(), observed.len().next_multiple_of(64) - observed.len());
        let sets = GeneSets::new(
            rows.len(),
            observed.iter().map(terms_of).chain(padding).chain(unobserved.iter().map(terms_of)),
        );

        let terms = 0..rows.len() as u32;
        let is_observed = |word: &Word| (word.index as usize) < observed.len().div_ceil(64);
        let mut first_with: HashMap<&[Word], u32, RandomState> = HashMap::default();
        first_with.reserve(rows.len());
        Self {
            posterior: Posterior::new(options, tests.study_size, tests.universe_size, findings.rows.len() as u32),
            observed_words: terms.clone().map(|term| sets[term].partition_point(is_observed) as u32).collect(),
            twins: terms.map(|term| *first_with.entry(&sets[term]).or_insert(term)).collect(),
            hits: terms_of_hit.transpose(rows.len()),
            terms_of_hit,
            rows,
            sizes,
            sets,
        }
    }

    /// The number of candidate terms.
    pub fn term_count(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn word_count(&self) -> usize {
        self.sets.word_count()
    }

    /// A term's observed genes, and its unobserved ones.
    #[inline(always)]
    pub(super) fn words(&self, term: u32) -> [&[Word]; 2] {
        self.sets[term].split_at(self.observed_words[term as usize] as usize).into()
    }
}

/// The genes that have a term, with like genes side by side so that a term has few words: in the order of their
/// membership in the 64 largest terms.
fn by_membership(memberships: &Ragged<u32>, sizes: &[u32]) -> Vec<usize> {
    let mut largest: Vec<usize> = (0..sizes.len()).collect();
    largest.sort_by_key(|&term| std::cmp::Reverse(sizes[term]));
    let mut bit_of = vec![0u64; sizes.len()];
    largest.iter().zip((0..64).rev()).for_each(|(&term, bit)| bit_of[term] = 1 << bit);
    let mut genes: Vec<usize> = (0..memberships.len()).filter(|&gene| !memberships[gene].is_empty()).collect();
    genes.sort_by_cached_key(|&gene| memberships[gene].iter().fold(0, |key, &term| key | bit_of[term as usize]));
    genes
}
