//! Files as programs write them and as people save them.

mod annotations;
mod folder;
mod limits;
mod lists;
mod ontologies;
mod saving;
mod writing;

use std::collections::BTreeSet;
use std::sync::Arc;

use bayora_core::{Catalog, Filter};
use bayora_io::{AnnotationOptions, CatalogFiles, Input, Result, load_catalog};

fn input<'a>(name: &str, text: &'a str) -> Input<'a> {
    Input::new(name, text.as_bytes())
}

fn load(ontology: Option<&str>, annotations: Input, options: AnnotationOptions) -> Result<Arc<Catalog>> {
    let files =
        CatalogFiles { options, ..CatalogFiles::new(ontology.map(|text| input("ontology", text)), annotations) };
    load_catalog(files.into(), Vec::new(), &Filter::default())
}

fn flat(text: &str) -> Result<Arc<Catalog>> {
    load(None, input("annotations", text), AnnotationOptions::default())
}

/// The direct annotations, as `gene=term` with spaces between.
fn pairs(catalog: &Catalog) -> String {
    let of_gene = |gene| {
        catalog.annotations(gene).map(move |(term, _)| format!("{}={}", catalog.gene_id(gene), catalog.term_id(term)))
    };
    (0..catalog.gene_count()).flat_map(of_gene).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, words: &[&str]) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
}
