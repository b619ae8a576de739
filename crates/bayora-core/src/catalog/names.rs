//! Finding a gene by any of its names.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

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
            self.entries.push(Entry { gene, kind, next });
            self.spellings.push(name);
        }
    }

    #[inline]
    fn hash(&self, name: &str) -> u32 {
        // Bit 5 of a byte is its letter case. Setting it in other bytes too only adds a few collisions.
        let word = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes) | 0x2020_2020;
        let (bytes, mut hasher) = (without_version(name).as_bytes(), self.heads.hasher().build_hasher());
        bytes.as_chunks().0.iter().for_each(|four| hasher.write_u32(word(four)));
        match bytes.last_chunk() {
            Some(four) => hasher.write_u32(word(four)),
            None => bytes.iter().for_each(|byte| hasher.write_u8(byte | 0x20)),
        }
        hasher.write_u8(bytes.len() as u8);
        hasher.finish() as u32
    }

    #[inline]
    fn head(&self, hash: u32) -> u32 {
        self.heads.get(&hash).copied().unwrap_or(END)
    }

    #[inline]
    fn entry(&self, place: u32) -> Option<(Entry, &str)> {
        Some((*self.entries.get(place as usize)?, &self.spellings[place as usize]))
    }

    /// The entries from `head` on that share a key with `name`, each with its spelling.
    #[inline]
    fn alike(&self, name: &str, head: u32) -> impl Iterator<Item = (Entry, &str)> {
        self.alike_from(name, self.entry(head))
    }

    #[inline]
    fn alike_from<'a>(&'a self, name: &str, first: Option<(Entry, &'a str)>) -> impl Iterator<Item = (Entry, &'a str)> {
        std::iter::successors(first, |(entry, _)| self.entry(entry.next)).filter(move |&(_, spelling)| {
            spelling == name || without_version(spelling).eq_ignore_ascii_case(without_version(name))
        })
    }

    /// The gene that has exactly this name, of this kind.
    pub(crate) fn exact(&self, name: &str, kind: NameKind) -> Option<u32> {
        let mut place = self.head(self.hash(name));
        loop {
            let (entry, spelling) = self.entry(place)?;
            if entry.kind == kind && spelling == name {
                return Some(entry.gene);
            }
            place = entry.next;
        }
    }

    pub(crate) fn resolve(&self, id: &str) -> Match {
        Self::best_match(id, self.alike(id, self.head(self.hash(id))))
    }

    /// A look-up is a chain of cache misses. Taking each step for many ids at once lets their misses overlap.
    pub(crate) fn resolve_all(&self, ids: &Strings, mut found: impl FnMut(&str, Match)) {
        const AT_ONCE: usize = 64;
        let (mut heads, mut firsts) = (Vec::with_capacity(AT_ONCE), Vec::with_capacity(AT_ONCE));
        for start in (0..ids.len()).step_by(AT_ONCE) {
            let some = (start..ids.len().min(start + AT_ONCE)).map(|place| &ids[place]);
            heads.extend(some.clone().map(|id| self.hash(id)));
            heads.iter_mut().for_each(|hash| *hash = self.head(*hash));
            firsts.extend(heads.drain(..).map(|head| self.entry(head)));
            some.zip(firsts.drain(..))
                .for_each(|(id, first)| found(id, Self::best_match(id, self.alike_from(id, first))));
        }
    }

    /// The gene that `id` names in the most direct way.
    #[inline]
    fn best_match<'a>(id: &str, alike: impl Iterator<Item = (Entry, &'a str)>) -> Match {
        let mut best: Option<((Fate, bool), u32)> = None;
        let mut tied = false;
        for (entry, spelling) in alike {
            let way = match entry.kind {
                _ if spelling != id && spelling.eq_ignore_ascii_case(id) => Fate::OtherCase,
                _ if spelling != id => Fate::WithoutVersion,
                NameKind::Id => Fate::Id,
                NameKind::Symbol => Fate::Symbol,
                NameKind::Alias => Fate::Alias,
                NameKind::Synonym => Fate::Synonym,
            };
            // In another letter case too, a gene's own symbol comes before another gene's synonym.
            let rank = (way, entry.kind == NameKind::Synonym);
            match best {
                Some((best_rank, gene)) if best_rank == rank => tied |= gene != entry.gene,
                Some((best_rank, _)) if best_rank < rank => {}
                _ => (best, tied) = (Some((rank, entry.gene)), false),
            }
        }
        match best {
            Some(_) if tied => Err(Fate::Ambiguous),
            Some(((way, _), gene)) => Ok((gene, way)),
            None => Err(Fate::Unknown),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, u32, NameKind)> {
        self.spellings.iter().zip(&self.entries).map(|(name, entry)| (name, entry.gene, entry.kind))
    }

    pub(crate) fn spellings(&self) -> &Strings {
        &self.spellings
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.heads.capacity() * size_of::<(u32, u32)>() + size_of_val(&*self.entries) + self.spellings.heap_bytes()
    }
}

/// `ENSG00000141510.17` without `.17`. Other ids keep their dots: `Y38C9B.2` and `Y38C9B.3` are two genes.
#[inline]
fn without_version(id: &str) -> &str {
    if id.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ENS"))
        && let Some((stem, version)) = id.split_once('.')
        && stem.ends_with(|last: char| last.is_ascii_digit())
        && version.parse::<u32>().is_ok()
    {
        return stem;
    }
    id
}
