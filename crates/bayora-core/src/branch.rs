//! One namespace of a universe.

use std::sync::{Arc, OnceLock};

use crate::catalog::Namespace;
use crate::gene_sets::GeneSets;
use crate::graph::Graph;
use crate::{Background, Catalog, Ragged};

/// The terms of one namespace that have a universe gene. Every method works on these, and calls them rows.
#[derive(Debug)]
pub(crate) struct Branch {
    catalog: Arc<Catalog>,
    namespace: usize,
    /// N: the number of genes that the namespace is tested against.
    pub(crate) universe_size: u32,
    /// The universe genes with an annotation here, in ascending order.
    pub(crate) genes: Vec<u32>,
    /// For each row, its term, counted from the namespace's first. Rows are in the order of their term ids.
    pub(crate) terms: Vec<u32>,
    /// K: for each row, the number of its universe genes.
    pub(crate) sizes: Vec<u32>,
    /// The rows in ascending order of size.
    pub(crate) by_size: Vec<u32>,
    /// The inverse of `terms`.
    rows: Vec<u32>,
    graph: OnceLock<Graph>,
    gene_sets: OnceLock<GeneSets>,
}

const NO_ROW: u32 = u32::MAX;

impl Branch {
    /// `None` if no member has an annotation in the namespace.
    pub(crate) fn new(
        catalog: &Arc<Catalog>,
        index: usize,
        is_member: &[bool],
        background: Background,
    ) -> Option<Self> {
        let namespace = &catalog.namespaces()[index];
        let annotated = (0..catalog.gene_count() as u32).filter(|&gene| namespace.annotates(gene));
        let (genes, others): (Vec<u32>, Vec<u32>) = annotated.partition(|&gene| is_member[gene as usize]);
        if genes.is_empty() {
            return None;
        }
        // Most universes hold most genes, and then it is quicker to count the rest.
        let all_sizes = if others.len() < genes.len() {
            namespace.count(others).iter().zip(&namespace.sizes).map(|(outside, all)| all - outside).collect()
        } else {
            namespace.count(genes.iter().copied())
        };
        let terms: Vec<u32> = (0..all_sizes.len() as u32).filter(|&term| all_sizes[term as usize] > 0).collect();
        let sizes: Vec<u32> = terms.iter().map(|&term| all_sizes[term as usize]).collect();
        let mut rows = vec![NO_ROW; all_sizes.len()];
        terms.iter().zip(0..).for_each(|(&term, row)| rows[term as usize] = row);
        Some(Self {
            catalog: catalog.clone(),
            namespace: index,
            universe_size: match background {
                Background::Annotated => genes.len(),
                Background::Given => is_member.iter().filter(|&&is_member| is_member).count(),
            } as u32,
            by_size: Ragged::group(genes.len() + 1, sizes.iter().copied().zip(0..)).into_values(),
            genes,
            terms,
            sizes,
            rows,
            graph: OnceLock::new(),
            gene_sets: OnceLock::new(),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.terms.len()
    }

    pub(crate) fn namespace(&self) -> &Namespace {
        &self.catalog.namespaces()[self.namespace]
    }

    /// The catalog's number for a row's term.
    #[inline]
    pub(crate) fn term(&self, row: u32) -> usize {
        self.namespace().terms().start + self.terms[row as usize] as usize
    }

    pub(crate) fn term_id(&self, row: u32) -> &str {
        self.catalog.term_id(self.term(row))
    }

    /// The row of one of the catalog's terms.
    pub(crate) fn row(&self, term: usize) -> Option<u32> {
        self.rows.get(term.checked_sub(self.namespace().terms().start)?).copied().filter(|&row| row != NO_ROW)
    }

    /// The rows that hold a universe gene.
    #[inline]
    pub(crate) fn rows_of_gene(&self, gene: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.namespace().terms_of_gene[gene as usize].iter().map(|&term| self.rows[term as usize])
    }

    /// For each row, its universe genes, numbered by their place in `genes`.
    pub(crate) fn gene_sets(&self) -> &GeneSets {
        self.gene_sets.get_or_init(|| GeneSets::new(self.len(), self.genes.iter().map(|&gene| self.rows_of_gene(gene))))
    }

    /// The edges among the rows. A row's parents have its genes, so they are rows too.
    pub(crate) fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            let parents = (0..self.len() as u32).map(|row| {
                self.catalog.graph().parents[self.term(row)].iter().filter_map(|&parent| self.row(parent as usize))
            });
            Graph::new(parents.collect()).expect("a part of an acyclic graph is acyclic")
        })
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let lists = [&self.genes, &self.terms, &self.sizes, &self.by_size, &self.rows];
        lists.iter().map(|list| size_of::<u32>() * list.capacity()).sum::<usize>()
            + self.graph.get().map_or(0, Graph::heap_bytes)
            + self.gene_sets.get().map_or(0, GeneSets::heap_bytes)
    }
}
