//! The propagated membership of one namespace.

use std::cmp::Reverse;
use std::ops::Range;

use super::Source;
use crate::error::within_limit;
use crate::graph::{Closure, Graph};
use crate::{Ragged, Result, limits};

/// A part of a catalog that is analysed on its own, such as GO's biological process.
#[derive(Debug)]
pub struct Namespace {
    name: String,
    terms: Range<usize>,
    /// For each gene, the ranks of its terms and of their ancestors.
    ///
    /// The terms that have a gene are ranked from the largest on. A few terms hold most of the membership, and this
    /// order keeps their counters together in the fastest cache.
    pub(crate) ranks_of_gene: Ragged<u32>,
    /// For each term, counted from the first. That of a term without genes is past the last rank.
    ranks: Vec<u32>,
    /// For each rank, the number of its genes.
    pub(crate) sizes: Vec<u32>,
    is_annotated: Vec<bool>,
    gene_count: usize,
}

impl Namespace {
    pub(super) fn propagate(
        source: &Source,
        graph: &Graph,
        evidence_mask: u32,
        name: &str,
        terms: Range<usize>,
    ) -> Result<Self> {
        let first = terms.start as u32;
        let parents: Ragged<u32> = terms.clone().map(|term| graph.parents[term].iter().map(|&p| p - first)).collect();
        let mut closure = Closure::new(&parents);
        let (mut of_gene, mut sizes) = (Ragged::default(), vec![0; terms.len()]);
        for annotations in source.annotations.iter() {
            let kept = annotations.iter().filter(|annotation| evidence_mask >> annotation.evidence().0 & 1 == 1);
            let here = kept.map(|annotation| annotation.term().wrapping_sub(first));
            let found = closure.of(here.filter(|&term| (term as usize) < terms.len()));
            add_one_to_each(&mut sizes, found);
            of_gene.push(found.iter().copied());
            within_limit(of_gene.values().len(), limits::MEMBERSHIPS, "pairs of a gene and a term")?;
        }

        let mut ranked: Vec<_> = sizes.into_iter().map(Reverse).zip(0u32..).filter(|(size, _)| size.0 > 0).collect();
        ranked.sort_by_key(|&(size, _)| size);
        let mut ranks = vec![u32::MAX; terms.len()];
        ranked.iter().zip(0..).for_each(|(&(_, term), rank)| ranks[term as usize] = rank);
        of_gene.values_mut().iter_mut().for_each(|term| *term = ranks[*term as usize]);
        let is_annotated: Vec<bool> = of_gene.iter().map(|ranks| !ranks.is_empty()).collect();
        Ok(Self {
            name: name.to_owned(),
            terms,
            ranks_of_gene: of_gene,
            ranks,
            sizes: ranked.into_iter().map(|(Reverse(size), _)| size).collect(),
            gene_count: is_annotated.iter().filter(|&&is_annotated| is_annotated).count(),
            is_annotated,
        })
    }

    /// The name, such as `biological_process`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The numbers of its terms.
    pub fn terms(&self) -> Range<usize> {
        self.terms.clone()
    }

    /// The number of genes with an annotation here.
    pub fn gene_count(&self) -> usize {
        self.gene_count
    }

    /// The rank of one of the catalog's terms, if it is of this namespace and has a gene.
    #[inline]
    pub(crate) fn rank(&self, term: usize) -> Option<u32> {
        self.ranks.get(term.checked_sub(self.terms.start)?).copied().filter(|&rank| rank != u32::MAX)
    }

    /// For each rank, how many of `genes` it has.
    pub(crate) fn count(&self, genes: &[u32]) -> Vec<u32> {
        let mut counts = vec![0; self.sizes.len()];
        for some in genes.chunks(32) {
            let lists = some.iter().map(|&gene| &self.ranks_of_gene[gene as usize]);
            // Touching each cache line beforehand lets the misses of many genes overlap.
            std::hint::black_box(
                lists.clone().flat_map(|ranks| ranks.iter().step_by(16)).fold(0, |all, rank| all | rank),
            );
            lists.for_each(|ranks| add_one_to_each(&mut counts, ranks));
        }
        counts
    }

    /// It is false for a number past the catalog's genes.
    #[inline]
    pub(crate) fn annotates(&self, gene: u32) -> bool {
        self.is_annotated.get(gene as usize) == Some(&true)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.ranks_of_gene.heap_bytes()
            + size_of_val(&*self.ranks)
            + size_of_val(&*self.sizes)
            + self.is_annotated.len()
    }
}

/// The compiler does not unroll a loop with a bounds check by itself.
#[inline]
fn add_one_to_each(counts: &mut [u32], places: &[u32]) {
    let (eights, rest) = places.as_chunks::<8>();
    eights.iter().for_each(|&eight| eight.into_iter().for_each(|place| counts[place as usize] += 1));
    rest.iter().for_each(|&place| counts[place as usize] += 1);
}
