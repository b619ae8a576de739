//! The well-formed files that stand beside the one that is fuzzed.

use std::sync::Arc;

use bayora_core::{Catalog, Filter, Options, Study, Universe, UniverseOptions, enrich};
use bayora_io::{CatalogFiles, Format, Input, load_catalog};

pub const ONTOLOGY: &[u8] = b"[Term]\nid: GO:0000001\nname: a\n\n[Term]\nid: GO:0000002\nis_a: GO:0000001\n";
pub const ANNOTATIONS: &[u8] = b"TP53\tGO:0000001\nCDK1\tGO:0000002\n175\tGO:0000002\n";

/// Loads a catalog and, if that succeeds, uses it.
pub fn load(ontology: Option<&[u8]>, annotations: Input, aliases: Option<&[u8]>) -> Option<Arc<Catalog>> {
    let files = CatalogFiles::new(ontology.map(|bytes| Input::new("ontology", bytes)), annotations);
    let aliases = aliases.map(|bytes| Input::new("aliases", bytes)).into_iter().collect();
    let catalog = load_catalog(files.into(), aliases, &Filter::default()).ok()?;
    let study = Study::from_indices(&Universe::whole(&catalog, &UniverseOptions::default()).ok()?, &[0]).ok()?;
    Format::Csv.render(&enrich(&study, &Options::default()).ok()?, None);
    Some(catalog)
}
