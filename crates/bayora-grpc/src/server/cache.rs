//! The things that a replica remembers, within a budget of bytes.

use std::sync::Arc;

use bayora_core::{Catalog, Filter, Strings, Universe, UniverseOptions};
use lru::LruCache;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// By its full name or its hash.
    Catalog(String, Filter),
    /// By their hash.
    Genes(String),
    /// By the hashes of its catalog and of its genes.
    Universe(String, String, UniverseOptions),
}

#[derive(Clone)]
pub(super) enum Value {
    Catalog(Arc<Catalog>),
    Genes(Arc<Strings>),
    Universe(Arc<Universe>),
}

impl Value {
    pub(super) fn bytes(&self) -> usize {
        /// The key, and the bookkeeping.
        const OVERHEAD: usize = 1024;
        OVERHEAD
            + match self {
                Self::Catalog(catalog) => catalog.heap_bytes(),
                Self::Genes(genes) => genes.heap_bytes(),
                Self::Universe(universe) => universe.heap_bytes(),
            }
    }
}

/// Evicts what was used least recently.
pub(super) struct Cache {
    entries: LruCache<Key, (Value, usize)>,
    pub(super) bytes: usize,
    budget: usize,
}

impl Cache {
    pub(super) fn new(budget: usize) -> Self {
        Self { entries: LruCache::unbounded(), bytes: 0, budget }
    }

    pub(super) fn get(&mut self, key: &Key) -> Option<Value> {
        self.entries.get(key).map(|(value, _)| value.clone())
    }

    /// Adds a value, or weighs it again.
    pub(super) fn put(&mut self, key: Key, value: Value) {
        let bytes = value.bytes();
        self.bytes += bytes;
        self.bytes -= self.entries.put(key, (value, bytes)).map_or(0, |(_, old_bytes)| old_bytes);
        while let Some((_, (evicted, bytes))) = (self.bytes > self.budget).then(|| self.entries.pop_lru()).flatten() {
            self.bytes -= bytes;
            if let Value::Catalog(catalog) = evicted {
                self.forget_universes_of(&catalog);
            }
        }
    }

    /// They would keep the catalog in memory, uncounted.
    fn forget_universes_of(&mut self, catalog: &Arc<Catalog>) {
        let holds_it =
            |value: &Value| matches!(value, Value::Universe(universe) if Arc::ptr_eq(universe.catalog(), catalog));
        let keys: Vec<Key> =
            self.entries.iter().filter(|(_, (value, _))| holds_it(value)).map(|(key, _)| key.clone()).collect();
        self.bytes -= keys.iter().filter_map(|key| self.entries.pop(key)).map(|(_, bytes)| bytes).sum::<usize>();
    }
}
