//! All that is needed to report or repeat an analysis.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::error::examples;
use crate::findings::Findings;
use crate::{Background, Filter, Method, Options, Sampling, Stop, Study, Tally};

/// How a [`Table`](crate::Table) was made. It displays as a few lines for people.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The version of Bayora.
    pub version: &'static str,
    /// The method and its options, the seed among them.
    pub options: Options,
    /// The catalog's name.
    pub catalog: String,
    /// The catalog's release.
    pub release: String,
    /// The hash of the catalog's content.
    pub catalog_hash: String,
    /// Whether it is a collection of sets with no edges.
    pub is_flat: bool,
    /// The evidence codes and relations that counted.
    pub filter: Filter,
    /// Which given genes made up each namespace's universe.
    pub background: Background,
    /// What became of the universe's ids. It is empty if none were given, and all annotated genes were used.
    pub universe: Vec<Tally>,
    /// What became of the study's ids.
    pub study: Vec<Tally>,
    /// What was skipped or dropped.
    pub notes: Vec<String>,
    /// The namespaces, in the order of the rows.
    pub namespaces: Vec<NamespaceSummary>,
}

/// What was found in one namespace.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NamespaceSummary {
    /// Its name.
    pub name: String,
    /// The number of tested terms.
    pub tested: usize,
    /// How many of them are significant.
    pub significant: usize,
    /// The number of study genes here.
    pub study_size: u32,
    /// The number of universe genes here.
    pub universe_size: u32,
    /// How the sampler fared, if the method has one.
    pub sampling: Option<Sampling>,
    /// The B-value's GO-sets, or select's groups of alternatives.
    pub groups: Vec<Group>,
}

/// Terms that belong together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// Its number in the column `go_set` or `group`, from 1 in each namespace.
    pub number: u32,
    /// The term ids, best first.
    pub terms: Vec<String>,
    /// The name of the best term.
    pub name: String,
    /// For select, the probability that at least one of the terms is active.
    pub posterior: Option<f64>,
}

impl Group {
    pub(crate) fn new(findings: &Findings, number: u32, rows: &[u32], posterior: Option<f64>) -> Self {
        let branch = findings.branch();
        let name = findings.study.universe().catalog().term_name(branch.term(rows[0])).to_owned();
        Self { number, terms: rows.iter().map(|&row| branch.term_id(row).to_owned()).collect(), name, posterior }
    }
}

impl NamespaceSummary {
    pub(super) fn take_from(findings: &mut Findings) -> Self {
        Self {
            name: findings.branch().namespace().name().to_owned(),
            tested: findings.rows.len(),
            significant: findings.significant.iter().map(|&significant| usize::from(significant)).sum(),
            study_size: findings.tests.study_size,
            universe_size: findings.tests.universe_size,
            sampling: findings.sampling.take(),
            groups: std::mem::take(&mut findings.groups),
        }
    }
}

impl Summary {
    pub(super) fn new(study: &Study, options: &Options, namespaces: Vec<NamespaceSummary>) -> Self {
        let (universe, catalog) = (study.universe(), study.universe().catalog());
        let mut notes = catalog.notes().to_vec();
        for (what, ids) in [("slim", &options.slim), ("candidate", &options.select.terms)] {
            let ids = ids.iter().flatten().map(String::as_str);
            let unknown: Vec<&str> = ids.filter(|id| catalog.find_term(id).is_none()).collect();
            if !unknown.is_empty() {
                notes.push(format!(
                    "{what} terms not in the catalog, such as {}: {}",
                    examples(unknown.clone()),
                    unknown.len()
                ));
            }
        }
        Self {
            version: crate::VERSION,
            options: options.clone(),
            catalog: catalog.name().to_owned(),
            release: catalog.release().to_owned(),
            catalog_hash: catalog.hash().to_owned(),
            is_flat: catalog.is_flat(),
            filter: catalog.filter().clone(),
            background: universe.background(),
            universe: universe.tallies().to_vec(),
            study: study.account().tallies(),
            notes,
            namespaces,
        }
    }

    /// Whether a sampler stopped at its cap, so that some numbers are not to be trusted.
    pub fn reached_cap(&self) -> bool {
        self.namespaces.iter().flat_map(|namespace| &namespace.sampling).any(|sampling| sampling.stop == Stop::Cap)
    }

    /// The lines that do not depend on the study: the catalog, the universe and the method.
    pub fn setting(&self) -> impl Display {
        fmt::from_fn(|f| {
            let release = if self.release.is_empty() { "none named" } else { &self.release };
            writeln!(f, "catalog   {}, release {release}, hash {}", self.catalog, self.catalog_hash)?;
            self.notes.iter().try_for_each(|note| writeln!(f, "          {note}"))?;
            match self.universe.as_slice() {
                [] => writeln!(f, "universe  none given, so all annotated genes")?,
                tallies => writeln!(f, "universe  {}; background: {}", Tally::sentence(tallies), self.background)?,
            }
            let Options { method, alternative, adjust, family, alpha, sampling, .. } = &self.options;
            write!(f, "method    {method}, alternative {alternative}, adjust {adjust} over {family}, alpha {alpha}")?;
            if method.samples() { writeln!(f, ", seed {}", sampling.seed) } else { writeln!(f) }
        })
    }
}

/// The most groups that a displayed summary lists for a namespace.
const GROUPS_SHOWN: usize = 10;

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}study     {}", self.setting(), Tally::sentence(&self.study))?;
        for NamespaceSummary { name, tested, significant, study_size, universe_size, sampling, groups } in
            &self.namespaces
        {
            writeln!(
                f,
                "{name}: {significant} of {tested} terms significant, from {study_size} of {universe_size} genes"
            )?;
            if let Some(sampling) = sampling {
                sampling.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
            }
            let is_shown = |group: &&Group| group.posterior.is_none_or(|p| p >= self.options.select.cutoff);
            for Group { number, terms, name, posterior } in groups.iter().filter(is_shown).take(GROUPS_SHOWN) {
                let kind = if self.options.method == Method::Select { "group" } else { "GO-set" };
                write!(f, "  {kind} {number}: {} {name}", terms[0])?;
                match (terms.len() - 1, posterior) {
                    (0, None) => writeln!(f),
                    (others, None) => writeln!(f, ", with {others} more"),
                    (0, Some(posterior)) => writeln!(f, "; posterior {posterior:.2}"),
                    (others, Some(posterior)) => writeln!(f, ", or {others} like it; posterior {posterior:.2}"),
                }?;
            }
        }
        Ok(())
    }
}
