//! How alike two terms are.

use std::collections::BinaryHeap;

use crate::choice::choice;
use crate::cpu::natively;
use crate::error::within_limit;
use crate::gene_sets::{GeneSets, overlap};
use crate::graph::Closure;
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
    let mut matrix = Vec::with_capacity(rows.len() * columns.len());
    for row in 0..rows.len() {
        control.cancel.check()?;
        comparer.compare(row, rows.len()..rows.len() + columns.len(), |_, value| matrix.push(value));
    }
    Ok(matrix)
}

/// Compares terms of a fixed list, one against many.
pub(crate) struct Comparer<'a> {
    catalog: &'a Catalog,
    terms: Vec<usize>,
    measure: Measure,
    profiles: Profiles,
}

enum Profiles {
    /// For each term, its ancestors and itself, each with its weight or information content.
    /// The term in hand is spread over a dense vector, which holds -1 elsewhere.
    Ancestors {
        of_term: Ragged<(u32, f64)>,
        totals: Vec<f64>,
        dense: Vec<f64>,
    },
    Genes {
        of_term: GeneSets,
        dense: Vec<u64>,
    },
}

const NOT_AN_ANCESTOR: f64 = -1.0;

impl<'a> Comparer<'a> {
    pub(crate) fn new(catalog: &'a Catalog, terms: Vec<usize>, measure: Option<Measure>) -> Result<Self> {
        let measure = measure.unwrap_or(if catalog.is_flat() { Measure::Jaccard } else { Measure::Wang });
        let ancestors = |of_term, totals| Profiles::Ancestors {
            of_term,
            totals,
            dense: vec![NOT_AN_ANCESTOR; catalog.term_count()],
        };
        let profiles = match measure {
            Measure::Jaccard => {
                let of_term = gene_sets(catalog, &terms);
                Profiles::Genes { dense: vec![0; of_term.word_count()], of_term }
            }
            _ if catalog.is_flat() => {
                return Err(Error::invalid(
                    "measure",
                    format!("{measure} needs an ontology: use jaccard for flat sets"),
                ));
            }
            Measure::Wang => {
                let of_term = wang_weights(catalog, &terms);
                let totals = of_term.iter().map(|weights| weights.iter().map(|&(_, weight)| weight).sum()).collect();
                ancestors(of_term, totals)
            }
            Measure::Resnik | Measure::Lin | Measure::Rel => {
                let (mut closure, mut of_term) = (Closure::new(&catalog.graph().parents), Ragged::default());
                for &term in &terms {
                    let found = closure.of([term as u32]);
                    of_term.push(
                        found.iter().map(|&ancestor| (ancestor, information_content(catalog, ancestor as usize))),
                    );
                }
                ancestors(of_term, terms.iter().map(|&term| information_content(catalog, term)).collect())
            }
        };
        Ok(Self { catalog, terms, measure, profiles })
    }

    /// Calls `visit` with each of `others` and its similarity to `one`. All are places in the list of terms.
    pub(crate) fn compare(
        &mut self,
        one: usize,
        others: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, f64),
    ) {
        match &mut self.profiles {
            Profiles::Ancestors { of_term, totals, dense } => {
                of_term[one].iter().for_each(|&(ancestor, value)| dense[ancestor as usize] = value);
                for other in others {
                    let both = of_term[other].iter().map(|&(ancestor, value)| (dense[ancestor as usize], value));
                    visit(other, from_ancestors(self.measure, both, totals[one] + totals[other]));
                }
                of_term[one].iter().for_each(|&(ancestor, _)| dense[ancestor as usize] = NOT_AN_ANCESTOR);
            }
            Profiles::Genes { of_term, dense } => {
                let size = |place: usize| self.catalog.term_size(self.terms[place]) as f64;
                of_term[one as u32].iter().for_each(|word| dense[word.index as usize] = word.bits);
                for other in others {
                    let shared = f64::from(natively(
                        #[inline(always)]
                        || overlap(&of_term[other as u32], dense),
                    ));
                    visit(other, shared / (size(one) + size(other) - shared));
                }
                of_term[one as u32].iter().for_each(|word| dense[word.index as usize] = 0);
            }
        }
    }
}

/// `both` has the values that each term gives to each ancestor of the second, and `total` sums the terms' totals.
#[inline]
fn from_ancestors(measure: Measure, both: impl Iterator<Item = (f64, f64)>, total: f64) -> f64 {
    if measure == Measure::Wang {
        let shared: f64 = both.map(|(first, second)| f64::from(first > 0.0) * (first + second)).sum();
        return (shared / total).min(1.0);
    }
    let resnik = both.map(|(first, _)| first).fold(0.0, f64::max);
    // Two terms that hold every gene cannot be told apart.
    let lin = if total > 0.0 { 2.0 * resnik / total } else { 1.0 };
    match measure {
        _ if total.is_infinite() => f64::NAN,
        Measure::Resnik => resnik,
        Measure::Lin => lin,
        _ => lin * -(-resnik).exp_m1(),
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
