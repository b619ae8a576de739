//! Telling term ids from everything else in a cell.

use std::borrow::Cow;

use bayora_core::CatalogBuilder;

use crate::text::Sheet;

/// How the ids of well-known vocabularies start, the most likely to be meant first. Reactome's have an organism too.
const KNOWN_PREFIXES: &[&str] = &[
    "GO:", "HP:", "R-", "DOID:", "MP:", "MONDO:", "PO:", "EFO:", "CL:", "UBERON:", "WP", "hsa", "mmu", "map", "ko",
    "IPR", "PF",
];

/// The kind of term id that a file holds.
pub(super) struct TermIds {
    pub(super) has_ontology: bool,
    /// The ontology's commonest, or else the first of the known ones that the file uses.
    prefix: Option<String>,
}

/// An id without its final digits, if it has any and something before them.
fn prefix_of(id: &str) -> Option<&str> {
    let prefix = id.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_reactome = prefix.len() == 6 && prefix.starts_with("R-") && prefix.ends_with('-');
    (!prefix.is_empty() && prefix.len() < id.len()).then_some(if is_reactome { "R-" } else { prefix })
}

/// The pieces of a cell such as `GO:0005886; GO:0010350`, `GO:0016491(InterPro)` or `membrane [GO:0016020]`.
fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([';', ',', '|', ' ', '\t', '(', ')', '[', ']', '"', '\'', '`', '^', '~']).filter(|word| !word.is_empty())
}

impl TermIds {
    pub(super) fn new(sheet: &Sheet, builder: &CatalogBuilder) -> Self {
        let mut prefixes: Vec<&str> =
            builder.defined_term_ids().take(2000).map(|id| prefix_of(id).unwrap_or("")).collect();
        prefixes.sort_unstable();
        let prefix = match prefixes.chunk_by(|a, b| a == b).max_by_key(|run| run.len()) {
            Some(run) => Some(run[0]).filter(|prefix| prefix.ends_with([':', '-'])),
            None => {
                let cells = sheet.sample.iter().flat_map(|row| row.cells().take(40));
                // Symbols such as PF4 have fewer digits than any of these ids.
                let is_long = |word: &&str| word.len() >= 7 || word.contains(':') || word.starts_with("WP");
                let rank = |word| {
                    KNOWN_PREFIXES
                        .iter()
                        .position(|known| prefix_of(word).is_some_and(|prefix| same_prefix(prefix, known)))
                };
                cells.flat_map(words).filter(is_long).filter_map(rank).min().map(|rank| KNOWN_PREFIXES[rank])
            }
        };
        Self { has_ontology: !prefixes.is_empty(), prefix: prefix.map(str::to_owned) }
    }

    pub(super) fn is_go(&self) -> bool {
        self.prefix.as_deref() == Some("GO:")
    }

    /// The ids in a cell, in their proper spelling.
    pub(super) fn in_cell<'a>(&self, cell: &'a str, builder: &CatalogBuilder) -> Vec<Cow<'a, str>> {
        if self.has_ontology && builder.find_term(cell).is_some() {
            return vec![cell.into()];
        }
        words(cell).filter_map(|word| self.spelled(word, builder)).collect()
    }

    pub(super) fn occurs_in(&self, cell: &str, builder: &CatalogBuilder) -> bool {
        !self.in_cell(cell, builder).is_empty()
    }

    fn spelled<'a>(&self, word: &'a str, builder: &CatalogBuilder) -> Option<Cow<'a, str>> {
        // Blast2GO writes the aspect in front: P:GO:0006281.
        let word = ["P:", "F:", "C:"]
            .iter()
            .find_map(|aspect| word.strip_prefix(aspect).filter(|rest| rest.contains(':')))
            .unwrap_or(word);
        match (prefix_of(word), &self.prefix) {
            (Some(prefix), Some(proper)) if prefix == proper => Some(word.into()),
            (Some(prefix), Some(proper)) if same_prefix(prefix, proper) => {
                Some(format!("{proper}{}", &word[prefix.len()..]).into())
            }
            _ => (self.has_ontology && builder.find_term(word).is_some()).then_some(word.into()),
        }
    }
}

/// `go:` and `GO_` are ways of writing `GO:`.
fn same_prefix(written: &str, proper: &str) -> bool {
    let stems = written.strip_suffix([':', '_']).zip(proper.strip_suffix(':'));
    written == proper || stems.is_some_and(|(written, proper)| written.eq_ignore_ascii_case(proper))
}
