//! Genes, terms, and which genes belong to which terms.

mod builder;
mod filter;
mod names;
mod namespace;

use std::ops::Range;
use std::sync::Arc;

pub use builder::{CatalogBuilder, GeneKey, TermKey};
pub use filter::{Evidence, Filter, Relation};
pub use names::NameKind;
pub(crate) use names::{Match, Names};
pub use namespace::Namespace;

use crate::digest::Digest;
use crate::graph::Graph;
use crate::strings::Interner;
use crate::{Error, Ragged, Result, Strings};

/// An ontology or a flat collection of gene sets, with its annotations propagated. It never changes.
///
/// Terms are numbered from 0 by namespace and then by id, and genes in the order in which they were read.
#[derive(Debug)]
pub struct Catalog {
    source: Arc<Source>,
    filter: Filter,
    graph: Graph,
    namespaces: Vec<Namespace>,
    hash: String,
}

/// What was read, before any [`Filter`]. Catalogs that differ only in their filter share it.
#[derive(Debug)]
struct Source {
    name: String,
    release: String,
    notes: Vec<String>,
    term_ids: Strings,
    term_names: Strings,
    /// Alternative and obsolete ids too, and the terms that each stands for.
    known_term_ids: Interner,
    targets: Ragged<u32>,
    namespaces: Vec<(String, Range<usize>)>,
    edges: Ragged<(u32, Relation)>,
    gene_ids: Strings,
    gene_symbols: Strings,
    names: Names,
    annotations: Ragged<Annotation>,
}

/// A term and the evidence for it, as one number that sorts in that order. [`crate::limits::TERMS`] leaves the room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Annotation(u32);

impl Annotation {
    fn new(term: u32, evidence: Evidence) -> Self {
        Self(term << 8 | u32::from(evidence.0))
    }

    fn term(self) -> u32 {
        self.0 >> 8
    }

    fn evidence(self) -> Evidence {
        Evidence(self.0 as u8)
    }
}

impl Catalog {
    fn propagate(source: Arc<Source>, filter: &Filter) -> Result<Arc<Self>> {
        let followed = source
            .edges
            .iter()
            .map(|edges| edges.iter().filter(|(_, relation)| filter.follows(*relation)).map(|&(parent, _)| parent));
        let graph = Graph::new(followed.collect::<Ragged<u32>>().sorted_sets()).map_err(|cycle| {
            Error::Cycle(cycle.iter().map(|&term| source.term_ids[term as usize].to_owned()).collect())
        })?;
        let namespaces = (source.namespaces.iter())
            .map(|(name, terms)| Namespace::propagate(&source, &graph, filter.evidence_mask(), name, terms.clone()))
            .collect::<Result<Vec<_>>>()?;
        if namespaces.iter().all(|namespace| namespace.gene_count() == 0) {
            return Err(Error::invalid("evidence", "no annotation passes the filter on evidence codes"));
        }
        let hash = source.hash(filter);
        Ok(Arc::new(Self { source, filter: filter.clone(), graph, namespaces, hash }))
    }

    /// The same input under another filter.
    pub fn with_filter(self: &Arc<Self>, filter: &Filter) -> Result<Arc<Self>> {
        if *filter == self.filter { Ok(self.clone()) } else { Self::propagate(self.source.clone(), filter) }
    }

    /// The name, such as `human`.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The release of the sources, or an empty string if they name none.
    pub fn release(&self) -> &str {
        &self.source.release
    }

    /// 32 hexadecimal digits that identify the content and the filter, whatever the name and release.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The filter in force.
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// What was skipped or dropped on the way in.
    pub fn notes(&self) -> &[String] {
        &self.source.notes
    }

    /// Whether this is a collection of sets with no edges.
    pub fn is_flat(&self) -> bool {
        self.graph.parents.values().is_empty()
    }

    /// The namespaces, by name.
    pub fn namespaces(&self) -> &[Namespace] {
        &self.namespaces
    }

    /// The place in [`Self::namespaces`] of a name in any letter case, or of `bp`, `mf` or `cc`.
    pub fn find_namespace(&self, name: &str) -> Result<usize> {
        let names: Vec<&str> = self.namespaces.iter().map(Namespace::name).collect();
        let full_name = match name.to_ascii_lowercase().as_str() {
            "bp" => "biological_process",
            "mf" => "molecular_function",
            "cc" => "cellular_component",
            _ => name,
        };
        let find = |name| crate::choice::position("namespace", &names, name);
        find(full_name).or_else(|_| find(name))
    }

    /// The number of terms, those without genes included.
    pub fn term_count(&self) -> usize {
        self.source.term_ids.len()
    }

    /// The term with this id, or the one that has taken its place.
    pub fn find_term(&self, id: &str) -> Option<usize> {
        let key = self.source.known_term_ids.find(id.trim())?;
        self.source.targets[key as usize].first().map(|&term| term as usize)
    }

    /// Like [`Self::find_term`], with an error that names `field`.
    pub fn require_term(&self, field: &'static str, id: &str) -> Result<usize> {
        self.find_term(id).ok_or_else(|| Error::invalid(field, format!("catalog {} has no term {id:?}", self.name())))
    }

    /// A term's id.
    pub fn term_id(&self, term: usize) -> &str {
        &self.source.term_ids[term]
    }

    /// A term's name.
    pub fn term_name(&self, term: usize) -> &str {
        &self.source.term_names[term]
    }

    /// A term's namespace.
    pub fn term_namespace(&self, term: usize) -> &Namespace {
        &self.namespaces[self.namespaces.partition_point(|namespace| namespace.terms().end <= term)]
    }

    /// The number of genes of a term and its descendants, in the whole catalog.
    pub fn term_size(&self, term: usize) -> usize {
        let namespace = self.term_namespace(term);
        namespace.rank(term).map_or(0, |rank| namespace.sizes[rank as usize] as usize)
    }

    /// A term's edges to its parents, over the relations that the filter follows.
    pub fn parents(&self, term: usize) -> impl Iterator<Item = (usize, Relation)> {
        let followed = self.source.edges[term].iter().filter(|(_, relation)| self.filter.follows(*relation));
        followed.map(|&(parent, relation)| (parent as usize, relation))
    }

    /// The number of genes.
    pub fn gene_count(&self) -> usize {
        self.source.gene_ids.len()
    }

    /// The gene that an id of any kind names, by the rules that match a study.
    pub fn find_gene(&self, id: &str) -> Option<usize> {
        self.source.names.resolve(id.trim()).ok().map(|(gene, _)| gene as usize)
    }

    /// A gene's first id.
    pub fn gene_id(&self, gene: usize) -> &str {
        &self.source.gene_ids[gene]
    }

    /// A gene's symbol, or an empty string.
    pub fn gene_symbol(&self, gene: usize) -> &str {
        &self.source.gene_symbols[gene]
    }

    /// The terms that a gene is annotated with directly, before propagation and whatever the filter.
    pub fn annotations(&self, gene: usize) -> impl Iterator<Item = (usize, Evidence)> {
        self.source.annotations[gene].iter().map(|annotation| (annotation.term() as usize, annotation.evidence()))
    }

    /// About how much memory the catalog holds, for caches.
    pub fn heap_bytes(&self) -> usize {
        let source = &self.source;
        let text = [&source.term_ids, &source.term_names, &source.gene_ids, &source.gene_symbols];
        let membership = self.namespaces.iter().map(Namespace::heap_bytes);
        text.into_iter().map(Strings::heap_bytes).chain(membership).sum::<usize>()
            + source.known_term_ids.heap_bytes()
            + source.targets.heap_bytes()
            + source.edges.heap_bytes()
            + source.names.heap_bytes()
            + source.annotations.heap_bytes()
            + self.graph.heap_bytes()
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    pub(crate) fn names(&self) -> &Names {
        &self.source.names
    }
}

impl Source {
    fn hash(&self, filter: &Filter) -> String {
        let mut digest = Digest::default();
        for strings in [&self.term_ids, &self.term_names, &self.gene_ids, self.names.spellings()] {
            digest.strings(strings);
        }
        for (name, terms) in &self.namespaces {
            digest.text(name);
            digest.numbers([terms.end as u32]);
        }
        digest.numbers(self.names.iter().map(|(gene, kind)| gene << 2 | kind as u32));
        digest.numbers(self.edges.offsets().iter().chain(self.annotations.offsets()).map(|&offset| offset as u32));
        digest.numbers(self.edges.values().iter().map(|&(parent, relation)| parent << 8 | relation as u32));
        digest.numbers(self.annotations.values().iter().map(|annotation| annotation.0));
        digest.numbers([filter.evidence_mask()]);
        digest.numbers(Relation::ALL.iter().map(|&relation| u32::from(filter.follows(relation))));
        digest.finish()
    }
}
