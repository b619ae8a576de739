//! Finding a gene by any of its names.

use crate::Fate;
use crate::strings::{Interner, Strings};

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
    keys: Interner,
    /// For each key, its newest entry.
    heads: Vec<u32>,
    entries: Vec<Entry>,
    spellings: Strings,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    gene: u32,
    kind: NameKind,
    /// The next entry with the same key.
    next: u32,
}

const END: u32 = u32::MAX;

impl Names {
    pub(crate) fn insert(&mut self, name: &str, gene: u32, kind: NameKind) {
        let (key, is_new) = with_key(name, |key| self.keys.intern(key));
        if is_new {
            self.heads.push(END);
        }
        let head = &mut self.heads[key as usize];
        // Readers repeat a gene's names on each of its rows.
        let newest = self.entries.get(*head as usize);
        if newest
            .is_some_and(|entry| entry.gene == gene && entry.kind <= kind && self.spellings[*head as usize] == *name)
        {
            return;
        }
        let next = std::mem::replace(head, self.entries.len() as u32);
        self.entries.push(Entry { gene, kind, next });
        self.spellings.push(name);
    }

    /// The entries that share a key with `name`, each with its spelling.
    #[inline]
    fn alike(&self, name: &str) -> impl Iterator<Item = (&Entry, &str)> {
        let mut next = with_key(name, |key| self.keys.find(key)).map_or(END, |key| self.heads[key as usize]);
        std::iter::from_fn(move || {
            let entry = self.entries.get(next as usize)?;
            Some((entry, &self.spellings[std::mem::replace(&mut next, entry.next) as usize]))
        })
    }

    /// The gene that has exactly this name, of this kind.
    pub(crate) fn exact(&self, name: &str, kind: NameKind) -> Option<u32> {
        self.alike(name).find(|(entry, spelling)| entry.kind == kind && *spelling == name).map(|(entry, _)| entry.gene)
    }

    /// The gene that `id` names in the most direct way, and that way; or why there is none.
    #[inline]
    pub(crate) fn resolve(&self, id: &str) -> Result<(u32, Fate), Fate> {
        let mut best: Option<((Fate, bool), u32)> = None;
        let mut tied = false;
        for (entry, spelling) in self.alike(id) {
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
        self.keys.heap_bytes() + size_of_val(&*self.heads) + size_of_val(&*self.entries) + self.spellings.heap_bytes()
    }
}

#[inline]
fn with_key<R>(name: &str, action: impl FnOnce(&str) -> R) -> R {
    let name = without_version(name);
    if name.bytes().any(|byte| byte.is_ascii_lowercase()) { action(&name.to_ascii_uppercase()) } else { action(name) }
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
