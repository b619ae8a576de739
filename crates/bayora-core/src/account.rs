//! What became of each id in a list.

use serde::Serialize;

use crate::catalog::{Match, Names};
use crate::choice::choice;
use crate::error::{examples, within_limit};
use crate::{Catalog, Error, Result, Strings, limits};

choice! {
    /// How an id was matched, from the most direct way on, or why it was left out.
    Fate for "fate" {
        /// It is the gene's id.
        Id = "id",
        /// It is the gene's symbol.
        Symbol = "symbol",
        /// It is the gene's id in another database.
        Alias = "alias",
        /// It is a synonym of one gene only.
        Synonym = "synonym",
        /// It names one gene only, in another letter case.
        OtherCase = "other_case",
        /// It is an Ensembl id that matches without its version.
        WithoutVersion = "without_version",
        /// The catalog does not know it, and it counts because the background is the given genes.
        InNoSet = "in_no_set",
        /// An earlier id names the same gene, which counts once.
        Duplicate = "duplicate",
        /// The gene has no annotation in the namespaces analysed.
        Unannotated = "unannotated",
        /// The gene is not in the universe.
        OutsideUniverse = "outside_universe",
        /// It names several genes.
        Ambiguous = "ambiguous",
        /// It looks like a symbol that a spreadsheet turned into a date.
        Date = "date",
        /// The catalog does not know it.
        Unknown = "unknown",
    }
}

impl Fate {
    /// Whether the id adds a gene to the counts.
    pub fn is_used(self) -> bool {
        self <= Self::InNoSet
    }

    /// Words that follow a count of ids.
    pub fn description(self) -> &'static str {
        match self {
            Self::Id => "matched by id",
            Self::Symbol => "matched by symbol",
            Self::Alias => "matched by alias",
            Self::Synonym => "matched by synonym",
            Self::OtherCase => "matched in another letter case",
            Self::WithoutVersion => "matched without the Ensembl version",
            Self::InNoSet => "in no set, but counted",
            Self::Duplicate => "repeating an earlier gene",
            Self::Unannotated => "without an annotation",
            Self::OutsideUniverse => "outside the universe",
            Self::Ambiguous => "naming several genes",
            Self::Date => "turned into a date by a spreadsheet",
            Self::Unknown => "not in the catalog",
        }
    }

    /// Whether an id matched in this way could well be another gene's own name.
    pub fn is_loose_match(self) -> bool {
        matches!(self, Self::Synonym | Self::OtherCase)
    }
}

/// Every id of a list, in order and as it was written, with its [`Fate`].
#[derive(Clone, Debug, Default)]
pub struct Account {
    pub(crate) ids: Strings,
    pub(crate) fates: Vec<Fate>,
    /// Numbers from the catalog's gene count on are a universe's own genes; [`NO_GENE`] is none.
    pub(crate) genes: Vec<u32>,
}

pub(crate) const NO_GENE: u32 = u32::MAX;

/// The ids of a list that met one fate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// The fate.
    pub fate: Fate,
    /// How many ids met it.
    pub count: usize,
    /// The first three.
    pub examples: Vec<String>,
}

impl Tally {
    /// A list's tallies in words, with examples of the ids that were left out.
    pub fn sentence(tallies: &[Self]) -> String {
        let part = |Self { fate, count, examples: ids }: &Self| {
            let words = format!("{count} {}", fate.description());
            if fate.is_used() { words } else { format!("{words} ({})", examples(ids.iter().map(String::as_str))) }
        };
        let join =
            |used| tallies.iter().filter(|tally| tally.fate.is_used() == used).map(part).collect::<Vec<_>>().join(", ");
        match (join(true), join(false)) {
            (used, left_out) if left_out.is_empty() => used,
            (used, left_out) => format!("{used}; left out: {left_out}"),
        }
    }
}

impl Account {
    /// Matches trimmed ids to `names`, and lets `amend` improve on each match. Empty ones are not ids.
    pub(crate) fn of_ids<S: AsRef<str>>(
        field: &'static str,
        ids: impl IntoIterator<Item = S>,
        names: &Names,
        amend: impl Fn(&str, Match) -> Match,
    ) -> Result<Self> {
        let ids = ids.into_iter();
        let mut account = Self::for_ids(ids.size_hint().0);
        for id in ids {
            let id = id.as_ref().trim();
            if !id.is_empty() {
                account.add_id(id)?;
            }
        }
        names.resolve_all(&account.ids, |id, found| {
            let (gene, fate) = amend(id, found).unwrap_or_else(|fate| (NO_GENE, fate));
            account.genes.push(gene);
            account.fates.push(fate);
        });
        account.name_dates();
        account.non_empty(field)
    }

    pub(crate) fn of_indices(field: &'static str, catalog: &Catalog, genes: &[u32]) -> Result<Self> {
        let mut account = Self::for_ids(genes.len());
        for &gene in genes {
            if gene as usize >= catalog.gene_count() {
                let reason = format!("index {gene} is past the catalog's {} genes", catalog.gene_count());
                return Err(Error::invalid(field, reason));
            }
            account.add_id(catalog.gene_id(gene as usize))?;
        }
        account.genes.extend(genes);
        account.fates.resize(genes.len(), Fate::Id);
        account.non_empty(field)
    }

    fn for_ids(count: usize) -> Self {
        let room = count.min(limits::GENES);
        Self { ids: Strings::with_room_for(room), fates: Vec::with_capacity(room), genes: Vec::with_capacity(room) }
    }

    #[inline]
    fn add_id(&mut self, id: &str) -> Result<()> {
        self.ids.push(id);
        within_limit(self.ids.len(), limits::GENES, "ids in a list")
    }

    fn non_empty(self, field: &'static str) -> Result<Self> {
        if self.is_empty() { Err(Error::invalid(field, "the list is empty")) } else { Ok(self) }
    }

    /// A date's serial number is told from an Entrez id only by the company it keeps.
    fn name_dates(&mut self) {
        if !self.fates.contains(&Fate::Unknown) {
            return;
        }
        let numbers = self.ids.iter().filter(|id| id.as_bytes()[0].is_ascii_digit()).count();
        let among_symbols = 2 * numbers < self.len();
        for (id, fate) in self.ids.iter().zip(&mut self.fates).filter(|(_, fate)| **fate == Fate::Unknown) {
            if is_written_date(id) || among_symbols && id.parse().is_ok_and(|day: u32| SERIAL_DAYS.contains(&day)) {
                *fate = Fate::Date;
            }
        }
    }

    /// The number of ids.
    pub fn len(&self) -> usize {
        self.fates.len()
    }

    /// Whether there are no ids, as for a universe that was not given.
    pub fn is_empty(&self) -> bool {
        self.fates.is_empty()
    }

    /// Each id with its fate.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Fate)> {
        self.ids.iter().zip(self.fates.iter().copied())
    }

    /// The ids that add no gene to the counts.
    pub fn left_out(&self) -> impl Iterator<Item = (&str, Fate)> {
        self.iter().filter(|(_, fate)| !fate.is_used())
    }

    /// The fates that occur, in the order of [`Fate::ALL`].
    pub fn tallies(&self) -> Vec<Tally> {
        let mut tallies: Vec<_> =
            Fate::ALL.iter().map(|&fate| Tally { fate, count: 0, examples: Vec::new() }).collect();
        for (place, &fate) in self.fates.iter().enumerate() {
            let tally = &mut tallies[fate as usize];
            tally.count += 1;
            if tally.count <= 3 {
                tally.examples.push(self.ids[place].to_owned());
            }
        }
        tallies.retain(|tally| tally.count > 0);
        tallies
    }

    /// The error for a list that is of no use, with examples of the ids that `other` has.
    pub(crate) fn no_match<'a>(&self, field: &'static str, other: &str, ids: impl Iterator<Item = &'a str>) -> Error {
        let tallies = self.tallies().into_iter().map(|tally| format!("{} {}", tally.count, tally.fate.description()));
        let reason = format!(
            "no id matches an annotated gene of {other} ({}): the list has {}, and {other} has {}",
            tallies.collect::<Vec<_>>().join(", "),
            examples(self.ids.iter()),
            examples(ids),
        );
        Error::NoMatch { field, reason }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.ids.heap_bytes() + self.fates.capacity() + size_of::<u32>() * self.genes.capacity()
    }
}

/// A spreadsheet's numbers for the days of 2000 to 2040.
const SERIAL_DAYS: std::ops::Range<u32> = 36_526..51_502;

/// `7-Sep`, `Sep-07`, `07.Mär`, `2024-09-07`, `9/7/24 00:00`: what SEPT7, MARCH1, DEC1 or OCT4 become.
fn is_written_date(id: &str) -> bool {
    const MONTHS: [&str; 21] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "sept", "mär", "mrz",
        "mars", "okt", "dez", "déc", "dic", "set",
    ];
    let is_number = |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &str| MONTHS.iter().any(|month| month.eq_ignore_ascii_case(part));
    let day = if id.contains(':') { id.split([' ', 'T']).next().unwrap_or(id) } else { id };
    let mut parts = day.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty());
    match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(first), Some(second), None, _] => {
            is_number(first) && is_month(second) || is_month(first) && is_number(second)
        }
        [Some(first), Some(second), Some(third), None] => {
            is_number(first) && (is_number(second) || is_month(second)) && is_number(third)
        }
        _ => false,
    }
}
