//! Finding a gene by any of its names.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;

use crate::packed::{LOWER_CASE, Packed};
use crate::{Fate, Strings};

/// What a name is to its gene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// An accession in the annotations.
    Id,
    /// The official symbol.
    Symbol,
    /// An id from another database.
    Alias,
    /// A former or informal symbol.
    Synonym,
}

impl NameKind {
    fn fate(self) -> Fate {
        match self {
            Self::Id => Fate::Id,
            Self::Symbol => Fate::Symbol,
            Self::Alias => Fate::Alias,
            Self::Synonym => Fate::Synonym,
        }
    }
}

/// The names of genes. Names that differ only in letter case or in an Ensembl version share a key, so that one
/// look-up finds every way in which an id could match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// For the hash of a key, the newest entry that has it. The spellings tell apart the few keys that collide.
    heads: HashMap<u32, u32, RandomState>,
    entries: Vec<Entry>,
    spellings: Strings,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    spelling: Packed,
    gene: u32,
    kind: NameKind,
    /// The next entry with the same hash.
    next: u32,
}

const END: u32 = u32::MAX;

/// The gene that an id names and the way in which it does, or why there is none.
pub(crate) type Match = Result<(u32, Fate), Fate>;

impl Names {
    pub(crate) fn insert(&mut self, name: &str, gene: u32, kind: NameKind) {
        let hash = self.hash(name);
        let next = self.head(hash);
        // Readers repeat a gene's names on each of its rows.
        let newest = self.alike(name, next).next();
        if !newest.is_some_and(|(entry, spelling)| entry.gene == gene && entry.kind <= kind && spelling == name) {
            self.heads.insert(hash, self.entries.len() as u32);
            self.entries.push(Entry { spelling: Packed::new(name), gene, kind, next });
            self.spellings.push(name);
        }
    }

    #[inline(always)]
    fn hash(&self, name: &str) -> u32 {
        let (key, mut hasher) = (without_version(name), self.heads.hasher().build_hasher());
        let ends = Packed::new(key);
        ends.caseless().hash(&mut hasher);
        if !ends.is_whole() {
            let words = key.as_bytes().as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
            words.for_each(|word| hasher.write_u64(word | LOWER_CASE));
        }
        hasher.finish() as u32
    }

    #[inline]
    fn head(&self, hash: u32) -> u32 {
        self.heads.get(&hash).copied().unwrap_or(END)
    }

    /// The entries from `head` on, each with its place.
    #[inline]
    fn chain(&self, mut head: u32) -> impl Iterator<Item = (&Entry, usize)> {
        std::iter::from_fn(move || {
            let entry = self.entries.get(head as usize)?;
            Some((entry, std::mem::replace(&mut head, entry.next) as usize))
        })
    }

    /// Those that are spelled just as `name`.
    #[inline]
    fn identical(&self, name: &str, head: u32) -> impl Iterator<Item = &Entry> {
        let packed = Packed::new(name);
        let same_ends = self.chain(head).filter(move |(entry, _)| entry.spelling == packed);
        same_ends.filter(move |&(_, place)| packed.is_whole() || self.is_spelled(place, name)).map(|(entry, _)| entry)
    }

    #[cold]
    fn is_spelled(&self, place: usize, name: &str) -> bool {
        self.spellings[place] == *name
    }

    /// Those that share a key with `name`, each with its spelling.
    fn alike(&self, name: &str, head: u32) -> impl Iterator<Item = (&Entry, &str)> {
        let spelled = self.chain(head).map(|(entry, place)| (entry, &self.spellings[place]));
        spelled.filter(move |&(_, spelling)| without_version(spelling).eq_ignore_ascii_case(without_version(name)))
    }

    /// The gene that has exactly this name, of this kind.
    #[inline]
    pub(crate) fn exact(&self, name: &str, kind: NameKind) -> Option<u32> {
        self.identical(name, self.head(self.hash(name))).find(|entry| entry.kind == kind).map(|entry| entry.gene)
    }

    pub(crate) fn resolve(&self, id: &str) -> Match {
        self.best_match(id, self.head(self.hash(id)))
    }

    /// A look-up is a chain of cache misses. Taking each step for many ids at once lets their misses overlap.
    #[inline]
    pub(crate) fn resolve_all(&self, ids: &Strings, mut found: impl FnMut(&str, Match)) {
        const AT_ONCE: usize = 64;
        let (mut ids, mut some) = (ids.iter(), Vec::with_capacity(AT_ONCE));
        while ids.len() > 0 {
            some.extend(ids.by_ref().take(AT_ONCE).map(|id| (id, self.hash(id))));
            some.iter_mut().for_each(|(_, hash)| *hash = self.head(*hash));
            let firsts = some.iter().filter_map(|&(_, head)| self.entries.get(head as usize));
            std::hint::black_box(firsts.fold(0, |all, entry| all | entry.next));
            some.drain(..).for_each(|(id, head)| found(id, self.best_match(id, head)));
        }
    }

    /// The gene that `id` names in the most direct way.
    #[inline(always)]
    fn best_match(&self, id: &str, head: u32) -> Match {
        match best(self.identical(id, head).map(|entry| (entry.kind, entry.gene))) {
            Ok((kind, gene)) => Ok((gene, kind.fate())),
            Err(Fate::Unknown) if head != END => self.best_loose_match(id, head),
            Err(fate) => Err(fate),
        }
    }

    fn best_loose_match(&self, id: &str, head: u32) -> Match {
        let ranked = self.alike(id, head).map(|(entry, spelling)| {
            let way = if spelling.eq_ignore_ascii_case(id) { Fate::OtherCase } else { Fate::WithoutVersion };
            // Here too, a gene's own symbol comes before another gene's synonym.
            ((way, entry.kind == NameKind::Synonym), entry.gene)
        });
        best(ranked).map(|((way, _), gene)| (gene, way))
    }

    /// The gene and the kind of each of [`Self::spellings`].
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, NameKind)> {
        self.entries.iter().map(|entry| (entry.gene, entry.kind))
    }

    pub(crate) fn spellings(&self) -> &Strings {
        &self.spellings
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.heads.capacity() * size_of::<(u32, u32)>() + size_of_val(&*self.entries) + self.spellings.heap_bytes()
    }
}

/// The gene of the lowest rank, unless several share that rank.
#[inline]
fn best<R: Ord>(mut ranked: impl Iterator<Item = (R, u32)>) -> Result<(R, u32), Fate> {
    let (mut best, mut is_tied) = (ranked.next().ok_or(Fate::Unknown)?, false);
    for (rank, gene) in ranked {
        if rank < best.0 {
            (best, is_tied) = ((rank, gene), false);
        } else {
            is_tied |= rank == best.0 && gene != best.1;
        }
    }
    if is_tied { Err(Fate::Ambiguous) } else { Ok(best) }
}

/// `ENSG00000141510.17` without `.17`. Other ids keep their dots: `Y38C9B.2` and `Y38C9B.3` are two genes.
#[inline]
fn without_version(id: &str) -> &str {
    if id.as_bytes().first_chunk::<3>().is_some_and(|start| start.eq_ignore_ascii_case(b"ENS"))
        && let Some(dot) = id.bytes().position(|byte| byte == b'.')
        && let (stem, version) = (&id[..dot], &id[dot + 1..])
        && stem.ends_with(|last: char| last.is_ascii_digit())
        && version.parse::<u32>().is_ok()
    {
        return stem;
    }
    id
}
