//! How alike two terms are.

use std::collections::BinaryHeap;

use crate::choice::choice;
use crate::error::within_limit;
use crate::gene_sets::GeneSets;
use crate::graph::Closure;
use crate::overlaps::Overlaps;
use crate::{Catalog, Control, Error, Namespace, Ragged, Relation, Result, limits};

choice! {
    /// A measure of similarity. Those that use the graph are 0 across namespaces.
    Measure for "measure" {
        /// Wang et al. (2007): the share of the two terms' weighted ancestors that they have in common.
        Wang = "wang",
        /// The largest information content of a common ancestor, in nats.
        Resnik = "resnik",
        /// Resnik's value over the mean information content of the two terms.
        Lin = "lin",
        /// Schlicker's relevance: Lin's value times the chance that a gene is outside that ancestor.
        Rel = "rel",
        /// The genes of both terms over the genes of either.
        Jaccard = "jaccard",
    }
}

/// The similarity of each of `rows` to each of `columns`, row after row.
///
/// The default measure is Wang's for an ontology, and Jaccard's for a flat collection. A measure that counts genes
/// is NaN for a term that has none.
pub fn similarity<S: AsRef<str>>(
    catalog: &Catalog,
    rows: &[S],
    columns: &[S],
    measure: Option<Measure>,
    control: &Control,
) -> Result<Vec<f64>> {
    within_limit(rows.len().saturating_mul(columns.len()), limits::SIMILARITY_CELLS, "cells in a similarity matrix")?;
    let terms = rows.iter().chain(columns).map(|id| catalog.require_term("terms", id.as_ref()));
    let mut comparer = Comparer::new(catalog, terms.collect::<Result<_>>()?, measure)?;
    let targets = rows.len()..rows.len() + columns.len();
    targets.clone().for_each(|column| comparer.add_target(column));
    let mut matrix = Vec::with_capacity(rows.len() * columns.len());
    for row in 0..rows.len() {
        control.cancel.check()?;
        matrix.extend(targets.clone().map(|column| comparer.of_strangers(row, column)));
        let cells = &mut matrix[row * columns.len()..];
        comparer.compare(row, |column, value| cells[column - targets.start] = value);
    }
    Ok(matrix)
}

/// Compares terms of a fixed list, one against many. Terms are known by their places in that list.
pub(crate) struct Comparer {
    measure: Measure,
    profiles: Profiles,
    /// For each term: the sum of its weights, its information content, or its number of genes.
    totals: Vec<f64>,
}

enum Profiles {
    /// Each term's ancestors and itself, with their weights or information content.
    Ancestors(Overlaps<f64>),
    /// The words of each term's genes.
    Genes(Overlaps<u64>),
}

impl Comparer {
    pub(crate) fn new(catalog: &Catalog, terms: Vec<usize>, measure: Option<Measure>) -> Result<Self> {
        let measure = measure.unwrap_or(if catalog.is_flat() { Measure::Jaccard } else { Measure::Wang });
        let ancestors = |of_term| Profiles::Ancestors(Overlaps::new(of_term, catalog.term_count()));
        let (totals, profiles) = match measure {
            Measure::Jaccard => {
                let sets = gene_sets(catalog, &terms);
                let words = (0..terms.len() as u32).map(|place| sets[place].iter().map(|word| (word.index, word.bits)));
                let sizes = terms.iter().map(|&term| catalog.term_size(term) as f64);
                (sizes.collect(), Profiles::Genes(Overlaps::new(words.collect(), sets.word_count())))
            }
            _ if catalog.is_flat() => {
                return Err(Error::invalid(
                    "measure",
                    format!("{measure} needs an ontology: use jaccard for flat sets"),
                ));
            }
            Measure::Wang => {
                let of_term = wang_weights(catalog, &terms);
                let totals = of_term.iter().map(|weights| weights.iter().map(|&(_, weight)| weight).sum());
                (totals.collect(), ancestors(of_term))
            }
            Measure::Resnik | Measure::Lin | Measure::Rel => {
                let (mut closure, mut of_term) = (Closure::new(&catalog.graph().parents), Ragged::default());
                for &term in &terms {
                    let found = closure.of([term as u32]);
                    of_term.push(
                        found.iter().map(|&ancestor| (ancestor, information_content(catalog, ancestor as usize))),
                    );
                }
                (terms.iter().map(|&term| information_content(catalog, term)).collect(), ancestors(of_term))
            }
        };
        Ok(Self { measure, profiles, totals })
    }

    /// Makes a term one of those that [`Self::compare`] looks at.
    pub(crate) fn add_target(&mut self, term: usize) {
        match &mut self.profiles {
            Profiles::Ancestors(overlaps) => overlaps.add_target(term),
            Profiles::Genes(overlaps) => overlaps.add_target(term),
        }
    }

    /// Calls `visit` with each target and its similarity to `one`, in no particular order. It may leave out a target
    /// that has nothing in common with `one`.
    pub(crate) fn compare(&mut self, one: usize, mut visit: impl FnMut(usize, f64)) {
        let Self { measure, profiles, totals } = self;
        let visit = |other: usize, shared| visit(other, from_shared(*measure, shared, totals[one] + totals[other]));
        match profiles {
            Profiles::Ancestors(overlaps) if *measure == Measure::Wang => {
                overlaps.fold(one, |sum, first, second| sum + (first + second), visit);
            }
            Profiles::Ancestors(overlaps) => overlaps.fold(one, |largest, content, _| largest.max(content), visit),
            Profiles::Genes(overlaps) => {
                overlaps.fold(one, |sum, first, second| sum + f64::from((first & second).count_ones()), visit);
            }
        }
    }

    /// The similarity of two terms that have nothing in common.
    fn of_strangers(&self, one: usize, other: usize) -> f64 {
        let total = self.totals[one] + self.totals[other];
        if total.is_infinite() || self.measure == Measure::Jaccard && total == 0.0 { f64::NAN } else { 0.0 }
    }
}

/// From what two terms share, and the sum of their totals.
#[inline]
fn from_shared(measure: Measure, shared: f64, total: f64) -> f64 {
    // Two terms that hold every gene cannot be told apart.
    let lin = || if total > 0.0 { 2.0 * shared / total } else { 1.0 };
    match measure {
        _ if total.is_infinite() => f64::NAN,
        Measure::Wang => (shared / total).min(1.0),
        Measure::Resnik => shared,
        Measure::Lin => lin(),
        Measure::Rel => lin() * -(-shared).exp_m1(),
        Measure::Jaccard => shared / (total - shared),
    }
}

/// Minus the log of the share of the namespace's genes that a term has.
fn information_content(catalog: &Catalog, term: usize) -> f64 {
    (catalog.term_namespace(term).gene_count().max(1) as f64 / catalog.term_size(term) as f64).ln()
}

/// An ancestor's weight is the largest product of edge weights over the paths to it: Dijkstra's algorithm.
fn wang_weights(catalog: &Catalog, terms: &[usize]) -> Ragged<(u32, f64)> {
    /// Lighter ancestors cannot change a sum that is at least 1.
    const NEGLIGIBLE: f64 = 1e-18;
    let mut reached_from = vec![usize::MAX; catalog.term_count()];
    let (mut all, mut frontier) = (Ragged::default(), BinaryHeap::new());
    for (place, &term) in terms.iter().enumerate() {
        // The bits of positive numbers are in the order of the numbers.
        frontier.push((1f64.to_bits(), term));
        all.push(std::iter::from_fn(|| {
            let mut heaviest_first = std::iter::from_fn(|| frontier.pop());
            let (bits, term) =
                heaviest_first.find(|&(_, term)| std::mem::replace(&mut reached_from[term], place) != place)?;
            let weight = f64::from_bits(bits);
            let parents = catalog.parents(term).filter(|_| weight > NEGLIGIBLE);
            frontier.extend(parents.map(|(parent, relation)| ((weight * edge_weight(relation)).to_bits(), parent)));
            Some((term as u32, weight))
        }));
    }
    all
}

/// The first two are the paper's. It has none for regulation, for which GOSemSim uses 0.7.
fn edge_weight(relation: Relation) -> f64 {
    match relation {
        Relation::IsA => 0.8,
        Relation::PartOf => 0.6,
        Relation::Regulates | Relation::PositivelyRegulates | Relation::NegativelyRegulates => 0.7,
    }
}

/// The genes of each of `terms`, over the whole catalog.
fn gene_sets<'a>(catalog: &'a Catalog, terms: &[usize]) -> GeneSets {
    let places_by_rank = |namespace: &'a Namespace| {
        let ranked = terms.iter().zip(0u32..).filter_map(|(&term, place)| Some((namespace.rank(term)?, place)));
        (namespace, Ragged::group(namespace.sizes.len(), ranked))
    };
    let mut namespaces: Vec<_> = catalog.namespaces().iter().map(places_by_rank).collect();
    namespaces.retain(|(_, places)| !places.values().is_empty());
    let places_of_gene = |gene: usize| {
        namespaces.iter().flat_map(move |(namespace, places)| {
            namespace.ranks_of_gene[gene].iter().flat_map(|&rank| places[rank as usize].iter().copied())
        })
    };
    GeneSets::new(terms.len(), (0..catalog.gene_count()).map(places_of_gene))
}
