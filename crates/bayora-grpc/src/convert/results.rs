//! From the engine's summaries and draws to messages.

use bayora_core::{Catalog, Estimate, Group, NamespaceSummary, Sampler, Sampling, Table, Tally, Universe};

use super::BATCH_BYTES;
use crate::v1::{self, sample_response::Part};

pub(crate) fn catalog_info(catalog: &Catalog) -> v1::CatalogInfo {
    v1::CatalogInfo {
        name: catalog.name().into(),
        release: catalog.release().into(),
        hash: catalog.hash().into(),
        term_count: catalog.term_count() as u64,
        gene_count: catalog.gene_count() as u64,
        namespaces: catalog.namespaces().iter().map(|namespace| namespace.name().into()).collect(),
        notes: catalog.notes().to_vec(),
    }
}

pub(crate) fn header(universe: &Universe, universe_hash: String) -> v1::Header {
    let (catalog, version) = (Some(catalog_info(universe.catalog())), bayora_core::VERSION.into());
    v1::Header { catalog, universe_hash, universe: tallies(universe.tallies()), version }
}

fn tallies(tallies: &[Tally]) -> Vec<v1::Tally> {
    tallies
        .iter()
        .map(|tally| v1::Tally {
            fate: tally.fate as i32 + 1,
            count: tally.count as u64,
            examples: tally.examples.clone(),
        })
        .collect()
}

pub(super) fn summary(table: &Table) -> v1::Summary {
    let summary = table.summary();
    v1::Summary {
        study: tallies(&summary.study),
        namespaces: summary.namespaces.iter().map(namespace).collect(),
        catalog_release: summary.release.clone(),
        catalog_hash: summary.catalog_hash.clone(),
        seed: summary.options.method.samples().then_some(summary.options.sampling.seed),
        // The header has the catalog's own.
        notes: summary.notes[table.study().universe().catalog().notes().len()..].to_vec(),
    }
}

fn namespace(part: &NamespaceSummary) -> v1::NamespaceSummary {
    let group = |Group { number, terms, name, posterior }| v1::Group { number, terms, name, posterior };
    v1::NamespaceSummary {
        name: part.name.clone(),
        tested: part.tested as u64,
        significant: part.significant as u64,
        study_size: part.study_size,
        universe_size: part.universe_size,
        sampling: part.sampling.clone().map(sampling),
        groups: part.groups.iter().cloned().map(group).collect(),
    }
}

fn sampling(run: Sampling) -> v1::Sampling {
    let estimate = |Estimate { name, mean, sd, low, high, rhat, ess_bulk, ess_tail }| v1::Estimate {
        name,
        mean,
        sd,
        low,
        high,
        rhat,
        ess_bulk,
        ess_tail,
    };
    v1::Sampling {
        chains: run.chains as u32,
        burn_in: run.burn_in,
        iterations: run.iterations,
        stop: run.stop as i32 + 1,
        largest_mcse: run.largest_mcse,
        largest_rhat: run.largest_rhat,
        unconverged: run.unconverged,
        globals: run.globals.into_iter().map(estimate).collect(),
        tracked: run.tracked.into_iter().map(estimate).collect(),
    }
}

/// Turns each batch of a sampler into messages.
#[derive(Default)]
pub(crate) struct DrawCutter {
    namespace: Option<usize>,
    vectors_sent: u64,
}

impl DrawCutter {
    /// Appends the latest batch: a layout if its namespace is new, its draws, and the diagnostics.
    pub(crate) fn cut(&mut self, sampler: &Sampler, parts: &mut Vec<Part>) {
        let (draws, progress) = (sampler.draws(), sampler.progress());
        let layout = &sampler.layouts()[draws.namespace];
        if self.namespace.replace(draws.namespace) != Some(draws.namespace) {
            self.vectors_sent = 0;
            parts.push(Part::Layout(v1::Layout {
                namespace: layout.namespace.clone(),
                chains: layout.chains as u32,
                parameters: layout.parameters.clone(),
            }));
        }
        let vectors = draws.len() * draws.chains;
        let vector_bytes = size_of::<f64>() * draws.parameters + 3 * draws.active.values().len() / vectors.max(1);
        let per_message = match BATCH_BYTES / vector_bytes {
            fitting if fitting < draws.chains => fitting.max(1),
            fitting => fitting - fitting % draws.chains,
        };
        for (values, first) in draws.values.chunks(per_message * draws.parameters).zip((0..).step_by(per_message)) {
            let count = values.len() / draws.parameters;
            let mut message =
                v1::Draws { first_vector: self.vectors_sent, values: values.to_vec(), ..v1::Draws::default() };
            if let (Some(&start), Some(&end)) =
                (draws.active.offsets().get(first), draws.active.offsets().get(first + count))
            {
                list_active(&mut message, &draws.active.values()[start..end], sampler.study().universe().catalog());
            }
            self.vectors_sent += count as u64;
            parts.push(Part::Draws(message));
        }
        if progress.namespace == draws.namespace {
            let bayora_core::Progress { iterations, largest_mcse, largest_rhat, fraction, .. } = progress;
            parts.push(Part::Diagnostics(v1::Diagnostics {
                namespace: layout.namespace.clone(),
                iterations,
                largest_mcse,
                largest_rhat,
                fraction,
            }));
        }
    }
}

fn list_active(message: &mut v1::Draws, terms: &[u32], catalog: &Catalog) {
    let mut places = vec![u32::MAX; catalog.term_count()];
    for &term in terms {
        if places[term as usize] == u32::MAX {
            places[term as usize] = message.terms.len() as u32;
            message.terms.push(catalog.term_id(term as usize).to_owned());
        }
        message.active.push(places[term as usize]);
    }
}
