//! One namespace of a universe.

use std::sync::{Arc, OnceLock};

use crate::catalog::Namespace;
use crate::gene_sets::GeneSets;
use crate::graph::Graph;
use crate::{Background, Catalog};

/// The terms of one namespace that have a universe gene. Every method works on these, and calls them rows.
#[derive(Debug)]
pub(crate) struct Branch {
    catalog: Arc<Catalog>,
    namespace: usize,
    /// N: the number of genes that the namespace is tested against.
    pub(crate) universe_size: u32,
    /// The universe genes with an annotation here, in ascending order.
    pub(crate) genes: Vec<u32>,
    /// For each row, the catalog's number for its term. Rows are in the order of their term ids.
    terms: Vec<u32>,
    /// For each row, its term's rank in the namespace.
    pub(crate) ranks: Vec<u32>,
    /// K: for each row, the number of its universe genes.
    pub(crate) sizes: Vec<u32>,
    /// The inverse of `ranks`.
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
        let size_of_rank = if others.len() < genes.len() {
            namespace.count(&others).iter().zip(&namespace.sizes).map(|(outside, all)| all - outside).collect()
        } else {
            namespace.count(&genes)
        };
        let ranked = namespace.terms().filter_map(|term| Some((term as u32, namespace.rank(term)?)));
        let (terms, ranks): (Vec<u32>, Vec<u32>) = ranked.filter(|&(_, rank)| size_of_rank[rank as usize] > 0).unzip();
        let mut rows = vec![NO_ROW; size_of_rank.len()];
        ranks.iter().zip(0..).for_each(|(&rank, row)| rows[rank as usize] = row);
        Some(Self {
            catalog: catalog.clone(),
            namespace: index,
            universe_size: match background {
                Background::Annotated => genes.len(),
                Background::Given => is_member.iter().filter(|&&is_member| is_member).count(),
            } as u32,
            sizes: ranks.iter().map(|&rank| size_of_rank[rank as usize]).collect(),
            genes,
            terms,
            ranks,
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
        self.terms[row as usize] as usize
    }

    pub(crate) fn term_id(&self, row: u32) -> &str {
        self.catalog.term_id(self.term(row))
    }

    /// The row of one of the catalog's terms.
    pub(crate) fn row(&self, term: usize) -> Option<u32> {
        Some(self.rows[self.namespace().rank(term)? as usize]).filter(|&row| row != NO_ROW)
    }

    /// The rows that hold a universe gene.
    #[inline]
    pub(crate) fn rows_of_gene(&self, gene: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.namespace().ranks_of_gene[gene as usize].iter().map(|&rank| self.rows[rank as usize])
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
        let lists = [&self.genes, &self.terms, &self.sizes, &self.ranks, &self.rows];
        lists.iter().map(|list| size_of::<u32>() * list.capacity()).sum::<usize>()
            + self.graph.get().map_or(0, Graph::heap_bytes)
            + self.gene_sets.get().map_or(0, GeneSets::heap_bytes)
    }
}
