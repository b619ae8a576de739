//! A gene list resolved against a universe.

use std::sync::Arc;

use crate::branch::Branch;
use crate::{Account, Background, Result, Universe};

/// The genes to explain. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Study {
    universe: Arc<Universe>,
    account: Arc<Account>,
}

impl Study {
    /// Matches ids of any kind that the catalog knows. It is an error if none has an annotation in the universe.
    pub fn new<S: AsRef<str>>(universe: &Arc<Universe>, ids: impl IntoIterator<Item = S>) -> Result<Self> {
        Self::judged(
            universe,
            Account::of_ids("genes", ids, universe.catalog().names(), |id, found| universe.resolve(id, found))?,
        )
    }

    /// The study of the catalog's genes with these numbers.
    pub fn from_indices(universe: &Arc<Universe>, genes: &[u32]) -> Result<Self> {
        Self::judged(universe, Account::of_indices("genes", universe.catalog(), genes)?)
    }

    fn judged(universe: &Arc<Universe>, mut account: Account) -> Result<Self> {
        universe.judge(&mut account);
        let study = Self { universe: universe.clone(), account: Arc::new(account) };
        if study.genes().any(|(gene, _)| universe.is_annotated(gene)) {
            return Ok(study);
        }
        let other = if universe.account().is_empty() {
            format!("catalog {}", universe.catalog().name())
        } else {
            "the universe".to_owned()
        };
        Err(study.account.no_match("genes", &other, universe.example_ids()))
    }

    /// The universe that it was resolved against.
    pub fn universe(&self) -> &Arc<Universe> {
        &self.universe
    }

    /// What became of each id.
    pub fn account(&self) -> &Account {
        &self.account
    }

    /// Each gene that counts, once, with the place of its id in the account.
    fn genes(&self) -> impl Iterator<Item = (u32, usize)> + Clone {
        let entries = self.account.genes.iter().zip(&self.account.fates).enumerate();
        entries.filter(|(_, (_, fate))| fate.is_used()).map(|(place, (&gene, _))| (gene, place))
    }

    /// Those of [`Self::genes`] that have an annotation in a namespace.
    pub(crate) fn genes_in(&self, branch: &Branch) -> impl Iterator<Item = (u32, usize)> + Clone {
        let namespace = branch.namespace();
        self.genes().filter(move |&(gene, _)| namespace.annotates(gene))
    }

    /// For each rank of a namespace, the number of its study genes; and n, the study genes in its universe.
    pub(crate) fn counts_in(&self, branch: &Branch) -> (Vec<u32>, u32) {
        let mut genes = Vec::with_capacity(self.account.len());
        self.genes_in(branch).for_each(|(gene, _)| genes.push(gene));
        let size = match self.universe.background() {
            Background::Annotated => genes.len(),
            Background::Given => self.genes().count(),
        };
        (branch.namespace().count(&genes), size as u32)
    }

    /// The study as a dense bitset, numbered as in [`Branch::gene_sets`].
    pub(crate) fn bits_in(&self, branch: &Branch) -> Vec<u64> {
        let mut bits = vec![0; branch.genes.len().div_ceil(64)];
        for place in self.genes_in(branch).filter_map(|(gene, _)| branch.genes.binary_search(&gene).ok()) {
            bits[place / 64] |= 1 << (place % 64);
        }
        bits
    }
}
