//! Drawing a truth, and a list from it.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{SimulationOptions, Truth};
use crate::branch::Branch;
use crate::gene_sets::{Word, overlap};
use crate::mcmc::Generator;
use crate::{Error, Result, Study, Universe, UniverseOptions};

/// A list with its truth.
pub(super) struct Planted {
    pub(super) study: Study,
    /// The catalog's numbers of the active terms.
    pub(super) active: Vec<usize>,
    /// Likewise, in ascending order, the terms that have more than their share of the active terms' genes.
    pub(super) related: Vec<usize>,
}

const ATTEMPTS: usize = 1000;

impl Planted {
    pub(super) fn draw(
        universe: &Arc<Universe>,
        options: &SimulationOptions,
        generator: &mut Generator,
    ) -> Result<Self> {
        let branch = &universe.branches[0];
        let (sets, active) = (branch.gene_sets(), active_rows(branch, options, generator)?);
        let mut covered = vec![0u64; sets.word_count()];
        active.iter().for_each(|&row| cover(&mut covered, &sets[row]));
        let covered_genes: u64 = covered.iter().map(|word| u64::from(word.count_ones())).sum();
        let is_related = |&row: &u32| {
            u64::from(overlap(&sets[row], &covered)) * branch.genes.len() as u64
                > u64::from(branch.sizes[row as usize]) * covered_genes
        };
        let related = (0..branch.len() as u32).filter(is_related).map(|row| branch.term(row)).collect();

        for _ in 0..ATTEMPTS {
            let chance = |gene: usize| {
                if covered[gene / 64] >> (gene % 64) & 1 == 1 {
                    1.0 - options.false_negative
                } else {
                    options.false_positive
                }
            };
            let mut is_listed: Vec<bool> =
                (0..branch.genes.len()).map(|gene| generator.random_bool(chance(gene))).collect();
            // For the methods, two genes that trade annotations are two genes that trade states.
            let mut swapped: Vec<usize> =
                (0..is_listed.len()).filter(|_| generator.random_bool(options.swapped)).collect();
            swapped.shuffle(generator);
            swapped.chunks_exact(2).for_each(|pair| is_listed.swap(pair[0], pair[1]));
            let kept: Vec<(u32, bool)> = branch
                .genes
                .iter()
                .copied()
                .zip(is_listed)
                .filter(|_| !generator.random_bool(options.missing))
                .collect();
            let listed: Vec<u32> = kept.iter().filter_map(|&(gene, is_listed)| is_listed.then_some(gene)).collect();
            if !listed.is_empty() {
                let namespace =
                    UniverseOptions { namespace: Some(branch.namespace().name().to_owned()), background: None };
                let universe = Universe::from_indices(
                    universe.catalog(),
                    &kept.iter().map(|&(gene, _)| gene).collect::<Vec<_>>(),
                    &namespace,
                )?;
                let active = active.iter().map(|&row| branch.term(row)).collect();
                return Ok(Self { study: Study::from_indices(&universe, &listed)?, active, related });
            }
        }
        Err(Error::invalid("false_positive", "at these rates the lists come out empty"))
    }
}

fn cover(covered: &mut [u64], set: &[Word]) {
    set.iter().for_each(|word| covered[word.index as usize] |= word.bits);
}

fn active_rows(branch: &Branch, options: &SimulationOptions, generator: &mut Generator) -> Result<Vec<u32>> {
    let fits = |row: &u32| (options.min_size..=options.max_size).contains(&branch.sizes[*row as usize]);
    let mut eligible: Vec<u32> = (0..branch.len() as u32).filter(fits).collect();
    let wanted = match options.truth {
        Truth::Region => options.active_terms.unwrap_or(7),
        Truth::Unrelated => options.active_terms.unwrap_or(3),
        Truth::Nothing => return Ok(Vec::new()),
    };
    for _ in 0..ATTEMPTS {
        eligible.shuffle(generator);
        let rows = match options.truth {
            Truth::Region => region(branch, eligible.first().copied(), wanted, fits, generator),
            _ => unrelated(branch, &eligible, wanted),
        };
        if rows.len() == wanted {
            return Ok(rows);
        }
    }
    let kind = if options.truth == Truth::Region { "that edges connect" } else { "that share no gene" };
    let sizes = format!("{} to {} genes", options.min_size, options.max_size);
    Err(Error::invalid(
        "truth",
        format!("found no {wanted} terms of {sizes} {kind}: change the sizes, the number or the truth"),
    ))
}

/// Grows from a term by random neighbours.
fn region(
    branch: &Branch,
    seed: Option<u32>,
    wanted: usize,
    fits: impl Fn(&u32) -> bool,
    generator: &mut Generator,
) -> Vec<u32> {
    let (graph, mut rows) = (branch.graph(), Vec::from_iter(seed));
    while rows.len() < wanted {
        let around =
            rows.iter().flat_map(|&row| graph.parents[row as usize].iter().chain(&graph.children[row as usize]));
        let neighbours: Vec<u32> = around.copied().filter(|row| fits(row) && !rows.contains(row)).collect();
        let Some(&next) = neighbours.choose(generator) else { break };
        rows.push(next);
    }
    rows
}

fn unrelated(branch: &Branch, shuffled: &[u32], wanted: usize) -> Vec<u32> {
    let sets = branch.gene_sets();
    let mut covered = vec![0; sets.word_count()];
    let claims_its_genes = |&row: &u32| {
        let is_free = overlap(&sets[row], &covered) == 0;
        cover(&mut covered, if is_free { &sets[row] } else { &[] });
        is_free
    };
    shuffled.iter().copied().filter(claims_its_genes).take(wanted).collect()
}
