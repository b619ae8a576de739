//! From the names in a request to catalogs and universes.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bayora_core::{Background, Catalog, Filter, Strings, Universe, UniverseOptions};
use bayora_io::{BUILTIN_NAME, CatalogEntry, Folder};
use tonic::Status;

use super::Limits;
use super::cache::{Cache, Key, Value};
use crate::convert::{self, invalid, optional_choice, status};
use crate::v1;

pub(super) struct Store {
    cache: Mutex<Cache>,
    /// Held while a catalog loads, so that a rush of requests loads it once.
    loading: Mutex<()>,
    named: Folder,
    pub(super) shared: Option<Folder>,
    gene_limit: usize,
}

/// A universe, with what the header says of it.
pub(super) struct Prepared {
    pub(super) universe: Arc<Universe>,
    genes_hash: String,
    key: Key,
}

impl Prepared {
    pub(super) fn header(&self) -> v1::Header {
        convert::header(&self.universe, self.genes_hash.clone())
    }
}

/// The name that every uploaded catalog has in results.
pub(super) const UPLOAD: &str = "upload";

/// The cause goes to the log, since it names the server's paths.
pub(super) fn storage_fault(error: bayora_io::Error) -> Status {
    tracing::error!(event = "storage", %error);
    Status::internal("catalog: the server cannot use its storage")
}

impl Store {
    pub(super) fn new(limits: &Limits, shared: Option<&Path>) -> bayora_io::Result<Self> {
        shared.map(|folder| std::fs::create_dir_all(folder).map_err(bayora_io::Error::at(folder))).transpose()?;
        let (cache, named) = (Mutex::new(Cache::new(limits.cache_bytes)), Folder::of_user());
        let store =
            Self { cache, loading: Mutex::default(), named, shared: shared.map(Folder::at), gene_limit: limits.genes };
        let default = store.named.find(BUILTIN_NAME)?;
        store.keep_catalog(default.full_name(), &default.open(BUILTIN_NAME)?);
        Ok(store)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn cached_bytes(&self) -> usize {
        self.cache().bytes
    }

    pub(super) fn named(&self) -> Result<Vec<CatalogEntry>, Status> {
        self.named.list().map_err(storage_fault)
    }

    pub(super) fn keep_catalog(&self, name: String, catalog: &Arc<Catalog>) {
        self.cache().put(Key::Catalog(name, catalog.filter().clone()), Value::Catalog(catalog.clone()));
    }

    pub(super) fn catalog(&self, name: &str, filter: Option<v1::CatalogFilter>) -> Result<Arc<Catalog>, Status> {
        let filter = convert::filter(filter)?;
        let is_hash = name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let find = |folder: &Folder, name: &str| match folder.find(name) {
            Err(bayora_io::Error::UnknownCatalog { .. }) => Err(not_found(is_hash)),
            found => found.map_err(storage_fault),
        };
        let entry =
            (!is_hash).then(|| find(&self.named, if name.is_empty() { BUILTIN_NAME } else { name })).transpose()?;
        let name = entry.as_ref().map_or_else(|| name.to_owned(), CatalogEntry::full_name);
        let cached = |filter: &Filter| match self.cache().get(&Key::Catalog(name.clone(), filter.clone())) {
            Some(Value::Catalog(catalog)) => Some(catalog),
            _ => None,
        };
        if let Some(catalog) = cached(&filter) {
            return Ok(catalog);
        }
        let _loading = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        let base = match (cached(&filter).or_else(|| cached(&Filter::default())), entry) {
            (Some(catalog), _) => catalog,
            (None, Some(entry)) => entry.open(&entry.name).map_err(storage_fault)?,
            (None, None) => find(self.shared.as_ref().ok_or_else(|| not_found(true))?, &name)?
                .open(UPLOAD)
                .map_err(storage_fault)?,
        };
        let catalog = base.with_filter(&filter).map_err(status)?;
        self.keep_catalog(name.clone(), &base);
        self.keep_catalog(name, &catalog);
        Ok(catalog)
    }

    pub(super) fn check_length(&self, field: &str, genes: &[String]) -> Result<(), Status> {
        if genes.len() > self.gene_limit {
            Err(invalid(field, format!("more than {} ids, which is this server's limit", self.gene_limit)))
        } else {
            Ok(())
        }
    }

    pub(super) fn universe(&self, catalog: &Arc<Catalog>, given: Option<v1::Universe>) -> Result<Prepared, Status> {
        let given = given.unwrap_or_default();
        let background = optional_choice("universe.background", Background::ALL, given.background)?;
        let (genes_hash, genes) = self.genes(given.genes, given.hash)?;
        // Each spelling of a namespace would otherwise be a key of its own.
        let namespace = (!given.namespace.is_empty())
            .then(|| catalog.find_namespace(&given.namespace))
            .transpose()
            .map_err(status)?;
        let options = UniverseOptions {
            namespace: namespace.map(|place| catalog.namespaces()[place].name().to_owned()),
            background,
        };
        let key = Key::Universe(catalog.hash().to_owned(), genes_hash.clone(), options.clone());
        let cached = self.cache().get(&key);
        let universe = match (cached, genes) {
            (Some(Value::Universe(universe)), _) if Arc::ptr_eq(universe.catalog(), catalog) => Ok(universe),
            (_, Some(genes)) => Universe::new(catalog, genes.iter(), &options),
            (_, None) => Universe::whole(catalog, &options),
        };
        let prepared = Prepared { universe: universe.map_err(status)?, genes_hash, key };
        self.weigh(&prepared);
        Ok(prepared)
    }

    /// A universe grows when a method first needs its graph, so it is weighed again after use.
    pub(super) fn weigh(&self, prepared: &Prepared) {
        self.cache().put(prepared.key.clone(), Value::Universe(prepared.universe.clone()));
    }

    /// The universe's genes and their hash, from either. With neither, both are empty.
    fn genes(&self, genes: Vec<String>, hash: String) -> Result<(String, Option<Arc<Strings>>), Status> {
        self.check_length("universe.genes", &genes)?;
        match (genes.is_empty(), hash.is_empty()) {
            (true, true) => Ok((hash, None)),
            (false, false) => Err(invalid("universe.hash", "give the genes or their hash, not both")),
            (true, false) => match self.cache().get(&Key::Genes(hash.clone())) {
                Some(Value::Genes(genes)) => Ok((hash, Some(genes))),
                _ => Err(Status::not_found("universe.hash: this replica does not have those genes: send them again")),
            },
            (false, true) => {
                let genes: Arc<Strings> = Arc::new(genes.iter().collect());
                let hash = genes.hash();
                self.cache().put(Key::Genes(hash.clone()), Value::Genes(genes.clone()));
                Ok((hash, Some(genes)))
            }
        }
    }
}

fn not_found(is_hash: bool) -> Status {
    let advice = if is_hash {
        "this replica does not have that upload: send it again"
    } else {
        "no catalog has that name: see ListCatalogs"
    };
    Status::not_found(format!("catalog: {advice}"))
}
