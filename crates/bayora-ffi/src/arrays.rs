//! A catalog from the caller's own arrays.

use std::collections::HashSet;
use std::ffi::c_char;
use std::sync::Arc;

use bayora_core::{Catalog, CatalogBuilder, Evidence, Filter, Relation};

use crate::catalog::{bayora_catalog, check_index, relations};
use crate::error::{Result, bayora_error, bayora_status, guard};
use crate::pointers::{bayora_strings, choice, into_handle, optional_text, output, read_sized, slice};

/// A gene that is annotated with a term, by their places in the caller's arrays.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_annotation {
    /// The gene.
    pub gene: u32,
    /// The term.
    pub term: u32,
}

/// An edge between two terms, by their places in the caller's array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_edge {
    /// The narrower term.
    pub child: u32,
    /// The wider term.
    pub parent: u32,
    /// A bayora_relation.
    pub relation: u32,
}

/// The content of a catalog. Zero is the default of every field but `size`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bayora_arrays {
    /// `sizeof(bayora_arrays)`.
    pub size: usize,
    /// The catalog's name.
    pub name: *const c_char,
    /// Its release.
    pub release: *const c_char,
    /// Distinct gene ids. Their places are their numbers in the catalog.
    pub genes: bayora_strings,
    /// Distinct term ids.
    pub terms: bayora_strings,
    /// A name for each term, or none.
    pub term_names: bayora_strings,
    /// A namespace for each term, or none.
    pub term_namespaces: bayora_strings,
    /// The direct annotations.
    pub annotations: *const bayora_annotation,
    /// How many there are.
    pub annotation_count: usize,
    /// The edges. Without any, the catalog is a flat collection.
    pub edges: *const bayora_edge,
    /// How many there are.
    pub edge_count: usize,
    /// The relations to follow, as a sum of `1 << relation`. 0 means is_a and part_of.
    pub relations: u32,
}

unsafe fn distinct<'a>(name: &str, ids: bayora_strings) -> Result<Vec<&'a str>> {
    let (ids, mut seen) = (unsafe { ids.read(name) }?, HashSet::new());
    match ids.iter().position(|id| !seen.insert(*id)) {
        Some(place) => {
            Err(bayora_error::invalid(name, format!("item {place}, {:?}, repeats an earlier one", ids[place])))
        }
        None => Ok(ids),
    }
}

impl bayora_arrays {
    unsafe fn build(&self) -> Result<Arc<Catalog>> {
        let mut builder = CatalogBuilder::new(unsafe { optional_text("name", self.name) }?.unwrap_or("arrays"));
        builder.set_release(unsafe { optional_text("release", self.release) }?.unwrap_or_default());
        let (gene_ids, term_ids) = unsafe { (distinct("genes", self.genes)?, distinct("terms", self.terms)?) };
        let per_term = |name, strings: bayora_strings| match strings.count {
            count if count == 0 || count == term_ids.len() => unsafe { strings.read(name) },
            count => Err(bayora_error::invalid(name, format!("there are {count} for {} terms", term_ids.len()))),
        };
        let (names, namespaces) =
            (per_term("term_names", self.term_names)?, per_term("term_namespaces", self.term_namespaces)?);
        let genes: Vec<_> = gene_ids.iter().map(|id| builder.gene(id, "")).collect();
        let terms: Vec<_> = term_ids.iter().map(|id| builder.term(id)).collect();
        for (place, (&term, id)) in terms.iter().zip(&term_ids).enumerate() {
            builder.define(term, names.get(place).unwrap_or(id), namespaces.get(place).unwrap_or(&""));
        }
        let term = |name, place: u32| check_index(name, place as usize, terms.len()).map(|place| terms[place]);
        for annotation in unsafe { slice("annotations", self.annotations, self.annotation_count) }? {
            let gene = genes[check_index("an annotation's gene", annotation.gene as usize, genes.len())?];
            builder.annotate(gene, term("an annotation's term", annotation.term)?, Evidence::default());
        }
        for edge in unsafe { slice("edges", self.edges, self.edge_count) }? {
            let relation = choice("an edge's relation", Relation::ALL, edge.relation)?;
            builder.add_edge(term("an edge's child", edge.child)?, term("an edge's parent", edge.parent)?, relation);
        }
        Ok(builder.build(&Filter { relations: relations(self.relations)?, ..Filter::default() })?)
    }
}

/// Copies the arrays into a catalog, which the caller frees. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_catalog_from_arrays(
    arrays: *const bayora_arrays,
    catalog: *mut *mut bayora_catalog,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            output("catalog", catalog)?.write(into_handle(bayora_catalog(read_sized("arrays", arrays)?.build()?)));
            Ok(())
        })
    }
}
