//! Gathering terms, edges, genes and annotations, in any order.

use std::sync::Arc;

use super::names::{NameKind, Names};
use super::{Annotation, Catalog, Evidence, Filter, Relation, Source};
use crate::error::{examples, within_limit};
use crate::strings::{Interner, Strings};
use crate::{Error, Fate, Ragged, Result, limits};

/// A term id that a [`CatalogBuilder`] has seen. The term need not be defined yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermKey(u32);

/// A gene of a [`CatalogBuilder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GeneKey(u32);

/// Collects the content of a [`Catalog`].
///
/// ```
/// use bayora_core::{CatalogBuilder, Evidence, Filter, Relation};
///
/// let mut builder = CatalogBuilder::new("toy");
/// let (cycle, mitosis) = (builder.term("T:1"), builder.term("T:2"));
/// builder.define(cycle, "cell cycle", "");
/// builder.define(mitosis, "mitosis", "");
/// builder.add_edge(mitosis, cycle, Relation::PartOf);
/// let gene = builder.gene("983", "CDK1");
/// builder.annotate(gene, mitosis, Evidence::default());
///
/// let catalog = builder.build(&Filter::default())?;
/// assert_eq!(catalog.term_size(catalog.find_term("T:1").unwrap()), 1);
/// # Ok::<(), bayora_core::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct CatalogBuilder {
    name: String,
    release: String,
    notes: Vec<String>,
    term_ids: Interner,
    definitions: Vec<Option<Definition>>,
    term_names: Strings,
    namespaces: Interner,
    edges: Vec<(u32, u32, Relation)>,
    redirects: Vec<(u32, u32)>,
    gene_ids: Strings,
    gene_symbols: Strings,
    names: Names,
    /// Each with its gene. Their terms are keys.
    annotations: Vec<(u32, Annotation)>,
}

#[derive(Clone, Copy, Debug)]
struct Definition {
    name: u32,
    namespace: u32,
}

/// The namespace of terms that have none.
const ONLY_NAMESPACE: &str = "all";
/// How many replacements of replacements are followed.
const REDIRECT_HOPS: usize = 8;

impl CatalogBuilder {
    /// An empty catalog with a name.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Sets the release that every result will name.
    pub fn set_release(&mut self, release: &str) {
        release.clone_into(&mut self.release);
    }

    /// Records something that users should know about the input, such as skipped rows.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The key for a term id. A term that is never [defined](Self::define), as an obsolete one should not be, is
    /// not in the catalog: edges and annotations that lead to it are redirected, or else dropped and counted.
    #[inline]
    pub fn term(&mut self, id: &str) -> TermKey {
        let (key, is_new) = self.term_ids.intern(id);
        if is_new {
            self.definitions.push(None);
        }
        TermKey(key)
    }

    /// The key for a term id, if it has been seen.
    pub fn find_term(&self, id: &str) -> Option<TermKey> {
        self.term_ids.find(id).map(TermKey)
    }

    /// Whether the term is in the catalog.
    pub fn is_defined(&self, term: TermKey) -> bool {
        self.definitions[term.0 as usize].is_some()
    }

    /// Puts a term in the catalog, or replaces its name and namespace. The namespace may be empty.
    pub fn define(&mut self, term: TermKey, name: &str, namespace: &str) {
        let (namespace, _) = self.namespaces.intern(if namespace.is_empty() { ONLY_NAMESPACE } else { namespace });
        self.definitions[term.0 as usize] = Some(Definition { name: self.term_names.len() as u32, namespace });
        self.term_names.push(name);
    }

    /// Replaces the name of a defined term.
    pub fn rename(&mut self, term: TermKey, name: &str) {
        if let Some(definition) = &mut self.definitions[term.0 as usize] {
            definition.name = self.term_names.len() as u32;
            self.term_names.push(name);
        }
    }

    /// The ids of the terms that are defined so far.
    pub fn defined_term_ids(&self) -> impl Iterator<Item = &str> {
        self.term_ids.strings().iter().zip(&self.definitions).filter_map(|(id, definition)| definition.map(|_| id))
    }

    /// Makes an id that is not defined stand for another, as `alt_id` and `replaced_by` do.
    pub fn redirect(&mut self, old: TermKey, new: TermKey) {
        self.redirects.push((old.0, new.0));
    }

    /// Adds an edge from a term to its parent.
    pub fn add_edge(&mut self, child: TermKey, parent: TermKey, relation: Relation) {
        self.edges.push((child.0, parent.0, relation));
    }

    /// The gene with this id, or else with this symbol, or else a new one. The symbol may be empty.
    ///
    /// Genes are numbered in the order of their first appearance.
    #[inline]
    pub fn gene(&mut self, id: &str, symbol: &str) -> GeneKey {
        self.names.exact(id, NameKind::Id).map_or_else(|| self.add_id(id, symbol), GeneKey)
    }

    fn add_id(&mut self, id: &str, symbol: &str) -> GeneKey {
        let gene = self.names.exact(symbol, NameKind::Symbol).unwrap_or_else(|| {
            let gene = self.gene_ids.len() as u32;
            self.gene_ids.push(id);
            self.gene_symbols.push(symbol);
            self.add_name(GeneKey(gene), symbol, NameKind::Symbol);
            gene
        });
        self.names.insert(id, gene, NameKind::Id);
        GeneKey(gene)
    }

    /// The gene that a name stands for, if there is just one, and how it matched.
    pub fn find_gene(&self, name: &str) -> Option<(GeneKey, Fate)> {
        self.names.resolve(name).ok().map(|(gene, way)| (GeneKey(gene), way))
    }

    /// Gives a gene one more name. An empty name is ignored.
    pub fn add_name(&mut self, gene: GeneKey, name: &str, kind: NameKind) {
        if !name.is_empty() {
            self.names.insert(name, gene.0, kind);
        }
    }

    /// Annotates a gene with a term, and so with the term's ancestors.
    #[inline]
    pub fn annotate(&mut self, gene: GeneKey, term: TermKey, evidence: Evidence) {
        self.annotations.push((gene.0, Annotation::new(term.0, evidence)));
    }

    /// Fails once the content is past [`limits`]. A reader calls it as it goes, to refuse early.
    pub fn check_limits(&self) -> Result<()> {
        within_limit(self.definitions.len(), limits::TERMS, "terms")?;
        within_limit(self.gene_ids.len(), limits::GENES, "genes")?;
        within_limit(self.namespaces.strings().len(), limits::NAMESPACES, "namespaces")?;
        within_limit(self.annotations.len() + self.edges.len(), limits::MEMBERSHIPS, "annotations and edges")
    }

    /// Propagates the annotations that pass `filter`.
    pub fn build(mut self, filter: &Filter) -> Result<Arc<Catalog>> {
        self.check_limits()?;
        let terms = self.sorted_terms();
        let targets = self.targets(&terms);
        let edges = self.usable_edges(&terms, &targets);
        let annotations = self.usable_annotations(&targets)?;

        let mut namespaces = Vec::new();
        let mut start = 0;
        for run in terms.chunk_by(|a, b| a.1.namespace == b.1.namespace) {
            let name = self.namespaces.strings()[run[0].1.namespace as usize].to_owned();
            namespaces.push((name, start..start + run.len()));
            start += run.len();
        }
        let source = Source {
            term_ids: terms.iter().map(|&(key, _)| &self.term_ids.strings()[key as usize]).collect(),
            term_names: terms.iter().map(|(_, definition)| &self.term_names[definition.name as usize]).collect(),
            name: self.name,
            release: self.release,
            notes: self.notes,
            known_term_ids: self.term_ids,
            targets,
            namespaces,
            edges,
            gene_ids: self.gene_ids,
            gene_symbols: self.gene_symbols,
            names: self.names,
            annotations,
        };
        Catalog::propagate(Arc::new(source), filter)
    }

    /// The defined terms, by namespace and then by id, so that a term's number breaks ties.
    fn sorted_terms(&self) -> Vec<(u32, Definition)> {
        let defined = self.definitions.iter().zip(0..).filter_map(|(definition, key)| Some((key, (*definition)?)));
        let mut terms: Vec<_> = defined.collect();
        // Files list their terms by id, which a stable sort finds in one pass.
        terms.sort_unstable_by_key(|(_, definition)| definition.name);
        terms.sort_by_key(|&(key, _)| &self.term_ids.strings()[key as usize]);
        let names = self.namespaces.strings();
        let ranks: Vec<usize> = names.iter().map(|name| names.iter().filter(|other| *other < name).count()).collect();
        let by_namespace =
            terms.iter().zip(0..).map(|((_, term), place)| (ranks[term.namespace as usize] as u32, place));
        Ragged::<usize>::group(names.len(), by_namespace).values().iter().map(|&place| terms[place]).collect()
    }

    /// For each key, the terms that it stands for: itself, its replacements, or none.
    fn targets(&self, terms: &[(u32, Definition)]) -> Ragged<u32> {
        let keys = self.definitions.len();
        let mut number = vec![None; keys];
        terms.iter().zip(0..).for_each(|(&(key, _), term)| number[key as usize] = Some(term));
        let redirects = Ragged::group(keys, self.redirects.iter().copied());
        let mut targets = Ragged::default();
        let mut reached = Vec::new();
        for key in 0..keys as u32 {
            reached.clear();
            reached.push(key);
            for _ in 0..REDIRECT_HOPS {
                if reached.iter().all(|&key| number[key as usize].is_some()) {
                    break;
                }
                for key in std::mem::take(&mut reached) {
                    match number[key as usize] {
                        Some(_) => reached.push(key),
                        None => reached.extend(&redirects[key as usize]),
                    }
                }
                reached.sort_unstable();
                reached.dedup();
            }
            targets.push(reached.iter().filter_map(|&key| number[key as usize]));
        }
        targets
    }

    fn usable_edges(&mut self, terms: &[(u32, Definition)], targets: &Ragged<u32>) -> Ragged<(u32, Relation)> {
        let (mut edges, mut dangling, mut crossing) = (Vec::with_capacity(self.edges.len()), 0, 0);
        for &(child_key, parent_key, relation) in &self.edges {
            if !self.is_defined(TermKey(child_key)) {
                continue;
            }
            let (child, parents) = (targets[child_key as usize][0], &targets[parent_key as usize]);
            dangling += usize::from(parents.is_empty());
            for &parent in parents {
                if terms[child as usize].1.namespace != terms[parent as usize].1.namespace {
                    crossing += 1;
                // Ontologies made from OWL say that a continuant is part of a continuant, and merged terms point to
                // their former selves. Neither is a cycle.
                } else if parent != child || parent_key == child_key && relation == Relation::IsA {
                    edges.push((child, (parent, relation)));
                }
            }
        }
        for (count, what) in [(dangling, "lead to no term"), (crossing, "cross namespaces")] {
            if count > 0 {
                self.note(format!("edges dropped because they {what}: {count}"));
            }
        }
        Ragged::group(terms.len(), edges.into_iter()).sorted_sets()
    }

    fn usable_annotations(&mut self, targets: &Ragged<u32>) -> Result<Ragged<Annotation>> {
        let annotations = std::mem::take(&mut self.annotations);
        let (runs, genes) = (annotations.chunk_by(|a, b| a.1 == b.1), self.gene_ids.len());
        // A GMT comes set by set, and sorting its sets is far less work than sorting each gene's terms.
        let usable = if runs.clone().nth(annotations.len() / 4).is_none() {
            let mut sorted: Vec<_> = runs.collect();
            sorted.sort_by_key(|run| targets[run[0].1.term() as usize].first());
            by_gene(genes, sorted.iter().copied(), targets)
        } else {
            by_gene(genes, annotations.chunks(1), targets)
        };

        let keys = annotations.iter().map(|(_, written)| written.term());
        let mut lost: Vec<u32> = keys.filter(|&key| targets[key as usize].is_empty()).collect();
        let lost_rows = lost.len();
        lost.sort_unstable();
        lost.dedup();
        let ids = self.term_ids.strings();
        let lost = examples(lost.iter().map(|&key| &ids[key as usize]));
        if annotations.is_empty() {
            return Err(Error::Catalog("there are no annotations".into()));
        } else if usable.values().is_empty() {
            return Err(Error::Catalog(format!(
                "no annotation names a term of the ontology: the annotations have {lost}, and the ontology has {}",
                examples(self.defined_term_ids())
            )));
        } else if lost_rows > 0 {
            self.note(format!(
                "annotations dropped because their term is obsolete or unknown, such as {lost}: {lost_rows}"
            ));
        }
        Ok(usable.sorted_sets())
    }
}

/// Each gene's annotations, with terms in place of keys. All of a run have the same key and evidence.
fn by_gene<'a>(
    genes: usize,
    runs: impl Iterator<Item = &'a [(u32, Annotation)]> + Clone,
    targets: &Ragged<u32>,
) -> Ragged<Annotation> {
    let pairs = runs.flat_map(|run| {
        let (terms, evidence) = (&targets[run[0].1.term() as usize], run[0].1.evidence());
        terms.iter().flat_map(move |&term| run.iter().map(move |&(gene, _)| (gene, Annotation::new(term, evidence))))
    });
    Ragged::group(genes, pairs)
}
