//! A catalog cut to the genes that were measured.

use std::sync::{Arc, OnceLock};

use crate::account::NO_GENE;
use crate::branch::Branch;
use crate::catalog::{Match, Names};
use crate::choice::choice;
use crate::digest::Digest;
use crate::stats::LogFactorials;
use crate::{Account, Catalog, Error, Fate, NameKind, Result, Tally};

choice! {
    /// Which of the given genes make up a namespace's universe.
    Background for "background" {
        /// Those with an annotation in the namespace. Annotated genes are more often hits, so with an ontology
        /// the other choice finds terms where there is no signal.
        Annotated = "annotated",
        /// All of them, those that the catalog does not know included.
        Given = "given",
    }
}

/// How to prepare a [`Universe`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct UniverseOptions {
    /// One namespace, by name or as `bp`, `mf` or `cc`. By default all, each with its own genes and correction.
    pub namespace: Option<String>,
    /// By default `Annotated` for an ontology, and `Given` for a flat collection.
    pub background: Option<Background>,
}

/// The measured genes, with all that depends only on them. Prepare it once and use it for many studies.
#[derive(Debug)]
pub struct Universe {
    catalog: Arc<Catalog>,
    background: Background,
    account: Account,
    tallies: Vec<Tally>,
    /// The given ids that the catalog does not know. Their genes are numbered after the catalog's.
    own_names: Names,
    is_member: Vec<bool>,
    pub(crate) branches: Vec<Branch>,
    pub(crate) log_factorials: LogFactorials,
    hash: OnceLock<String>,
}

impl Universe {
    /// The universe of the genes with these ids.
    pub fn new<S: AsRef<str>>(
        catalog: &Arc<Catalog>,
        ids: impl IntoIterator<Item = S>,
        options: &UniverseOptions,
    ) -> Result<Arc<Self>> {
        Self::prepare(catalog, Account::of_ids("universe", ids, catalog.names(), |_, found| found)?, options)
    }

    /// The universe of the catalog's genes with these numbers.
    pub fn from_indices(catalog: &Arc<Catalog>, genes: &[u32], options: &UniverseOptions) -> Result<Arc<Self>> {
        Self::prepare(catalog, Account::of_indices("universe", catalog, genes)?, options)
    }

    /// The universe of all annotated genes, for when the measured genes are not known.
    pub fn whole(catalog: &Arc<Catalog>, options: &UniverseOptions) -> Result<Arc<Self>> {
        Self::prepare(catalog, Account::default(), options)
    }

    fn prepare(catalog: &Arc<Catalog>, mut account: Account, options: &UniverseOptions) -> Result<Arc<Self>> {
        let namespaces = match &options.namespace {
            Some(name) => catalog.find_namespace(name).map(|index| index..index + 1)?,
            None => 0..catalog.namespaces().len(),
        };
        let background =
            options.background.unwrap_or(if catalog.is_flat() { Background::Given } else { Background::Annotated });
        let (is_member, own_names) = if account.is_empty() {
            let is_annotated = |gene| catalog.namespaces().iter().any(|namespace| namespace.annotates(gene));
            ((0..catalog.gene_count() as u32).map(is_annotated).collect(), Names::default())
        } else {
            enrol(&mut account, catalog.gene_count())
        };
        let branches: Vec<Branch> =
            namespaces.filter_map(|index| Branch::new(catalog, index, &is_member, background)).collect();
        let largest = branches.iter().map(|branch| branch.universe_size).max();
        let universe = Self {
            catalog: catalog.clone(),
            background,
            account: Account::default(),
            tallies: Vec::new(),
            own_names,
            is_member,
            branches,
            log_factorials: LogFactorials::up_to(largest.unwrap_or(0) as usize),
            hash: OnceLock::new(),
        };
        universe.judge(&mut account);
        match largest {
            None if account.is_empty() => Err(Error::invalid("namespace", "no gene has an annotation there")),
            None => Err(account.no_match("universe", &format!("catalog {}", catalog.name()), universe.example_ids())),
            Some(_) => Ok(Arc::new(Self { tallies: account.tallies(), account, ..universe })),
        }
    }

    /// The gene that a study's id names, given what it names in the catalog.
    #[inline]
    pub(crate) fn resolve(&self, id: &str, from_catalog: Match) -> Match {
        match from_catalog {
            Ok((gene, way)) if !way.is_loose_match() => Ok((gene, way)),
            _ => match self.own_names.resolve(id) {
                Ok((gene, way)) if from_catalog == Err(Fate::Unknown) || !way.is_loose_match() => Ok((gene, way)),
                _ => from_catalog,
            },
        }
    }

    /// Marks the matched ids of a list that add no gene to this universe's counts.
    pub(crate) fn judge(&self, account: &mut Account) {
        let mut seen = vec![false; self.is_member.len()];
        let entries = account.genes.iter().zip(&mut account.fates).enumerate();
        for (place, (&gene, fate)) in entries.filter(|(_, (gene, _))| **gene != NO_GENE) {
            let is_known = (gene as usize) < self.catalog.gene_count();
            *fate = match self.background {
                _ if std::mem::replace(&mut seen[gene as usize], true) => Fate::Duplicate,
                Background::Annotated if !is_known && !fate.is_used() => *fate,
                Background::Annotated if !is_known => {
                    self.catalog.names().resolve(&account.ids[place]).err().unwrap_or(Fate::Unknown)
                }
                Background::Annotated if !self.is_annotated(gene) => Fate::Unannotated,
                _ if !self.is_member[gene as usize] => Fate::OutsideUniverse,
                _ if !is_known => Fate::InNoSet,
                _ => *fate,
            };
        }
    }

    /// Whether a gene has an annotation in a namespace of this universe.
    #[inline]
    pub(crate) fn is_annotated(&self, gene: u32) -> bool {
        self.branches.iter().any(|branch| branch.namespace().annotates(gene))
    }

    /// Ids and symbols that a list could use, for an error message.
    pub(crate) fn example_ids(&self) -> impl Iterator<Item = &str> {
        let given = self.account.iter().filter(|(_, fate)| *fate < Fate::InNoSet).map(|(id, _)| id);
        let known = (0..self.catalog.gene_count())
            .flat_map(|gene| [self.catalog.gene_symbol(gene), self.catalog.gene_id(gene)]);
        given.chain(known.filter(|name| !name.is_empty()))
    }

    /// The catalog that it was cut from.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// The background in force.
    pub fn background(&self) -> Background {
        self.background
    }

    /// What became of each given id. It is empty for [`Self::whole`].
    pub fn account(&self) -> &Account {
        &self.account
    }

    /// The same in counts.
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// Each namespace that has a term with a universe gene: its name, its number of genes and its number of terms.
    pub fn namespaces(&self) -> impl ExactSizeIterator<Item = (&str, usize, usize)> {
        self.branches.iter().map(|branch| (branch.namespace().name(), branch.universe_size as usize, branch.len()))
    }

    /// 32 hexadecimal digits that identify the catalog, the given ids and the options.
    pub fn hash(&self) -> &str {
        self.hash.get_or_init(|| {
            let mut digest = Digest::default();
            digest.text(self.catalog.hash());
            digest.text(self.background.name());
            digest.strings(&self.account.ids);
            self.branches.iter().for_each(|branch| digest.text(branch.namespace().name()));
            digest.finish()
        })
    }

    /// About how much memory the universe holds beside its catalog, for caches. It grows once, when a method
    /// first needs the graph or each term's genes.
    pub fn heap_bytes(&self) -> usize {
        self.account.heap_bytes()
            + self.own_names.heap_bytes()
            + self.is_member.len()
            + self.log_factorials.heap_bytes()
            + self.branches.iter().map(Branch::heap_bytes).sum::<usize>()
    }
}

/// Marks the genes of a list as members, and gives each id that the catalog does not know a gene of its own.
///
/// A universe that has both `Dl` and `dl`, or a symbol and one of its synonyms, is speaking of two genes. So a loose
/// match yields to an exact one.
fn enrol(account: &mut Account, catalog_genes: usize) -> (Vec<bool>, Names) {
    let mut is_member = vec![false; catalog_genes];
    for (&gene, fate) in account.genes.iter().zip(&account.fates) {
        if gene != NO_GENE && !fate.is_loose_match() {
            is_member[gene as usize] = true;
        }
    }
    let mut own_names = Names::default();
    let mut loose = Vec::new();
    for (place, (gene, fate)) in account.genes.iter_mut().zip(&account.fates).enumerate() {
        if fate.is_loose_match() && !is_member[*gene as usize] {
            loose.push(*gene);
        } else if fate.is_loose_match() || matches!(fate, Fate::Unknown | Fate::Ambiguous) {
            let id = &account.ids[place];
            *gene = own_names.exact(id, NameKind::Id).unwrap_or_else(|| {
                own_names.insert(id, is_member.len() as u32, NameKind::Id);
                is_member.push(true);
                is_member.len() as u32 - 1
            });
        }
    }
    loose.into_iter().for_each(|gene| is_member[gene as usize] = true);
    (is_member, own_names)
}
