//! Every choice in an analysis, with its default and its check.

use serde::Serialize;

use crate::choice::choice;
use crate::{
    Adjustment, Alternative, BValueOptions, Error, Join, Result, SamplingOptions, SelectOptions, SimplifyOptions,
};

choice! {
    /// The question that an analysis asks.
    Method for "method" {
        /// Fisher's exact test of each term on its own.
        Fisher = "fisher",
        /// Fisher's test without the genes of significant descendants.
        Elim = "elim",
        /// Fisher's test without the genes of children that have a study gene.
        Weight01 = "weight01",
        /// Fisher's test within the genes of the term's parents.
        ParentChild = "parent-child",
        /// The posterior probability that a term's odds ratio is above 1, with terms informed by their neighbours.
        BValue = "b-value",
        /// The posterior probability that a term is one of the few that together explain the list.
        Select = "select",
    }
}

impl Method {
    /// Whether the method runs Markov chains, and so can be used in a [`Sampler`](crate::Sampler).
    pub fn samples(self) -> bool {
        matches!(self, Self::BValue | Self::Select)
    }

    /// Whether the method needs an ontology, and cannot use a flat collection.
    pub fn needs_graph(self) -> bool {
        !matches!(self, Self::Fisher | Self::Select)
    }

    /// The column that holds the method's answer.
    pub fn score_column(self) -> &'static str {
        match self {
            Self::Fisher => "p_adjusted",
            Self::Elim => "p_elim",
            Self::Weight01 => "p_weight01",
            Self::ParentChild => "p_parent_child",
            Self::BValue => "b_value",
            Self::Select => "posterior",
        }
    }
}

choice! {
    /// The tests that a correction counts.
    Family for "family" {
        /// Every tested term.
        All = "all",
        /// The terms with a study gene, as in clusterProfiler. The others get no adjusted p-value. Choosing the
        /// family by the outcome inflates discoveries.
        Hits = "hits",
    }
}

/// How to analyse a study. Start from the default and change what differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Options {
    /// The method. Every table has Fisher's columns too.
    pub method: Method,
    /// The tail of Fisher's test. The other methods look for enrichment only.
    pub alternative: Alternative,
    /// The correction within each namespace.
    pub adjust: Adjustment,
    /// The tests that the correction counts.
    pub family: Family,
    /// The largest adjusted p-value that is significant: 0.05.
    pub alpha: f64,
    /// Test only terms with at least this many universe genes.
    pub min_size: Option<u32>,
    /// Test only terms with at most this many universe genes.
    pub max_size: Option<u32>,
    /// Test only these terms. Counts still come from the whole graph, and graph methods still run on it.
    pub slim: Option<Vec<String>>,
    /// Add the conditional odds ratio with an interval at this level.
    pub intervals: Option<f64>,
    /// The raw p-value at or below which elim removes a term's genes from its ancestors: 0.01.
    pub elim_cutoff: f64,
    /// How parent-child joins the genes of several parents.
    pub join: Join,
    /// The settings of [`Method::BValue`].
    pub b_value: BValueOptions,
    /// The settings of [`Method::Select`].
    pub select: SelectOptions,
    /// The settings of both samplers.
    pub sampling: SamplingOptions,
    /// Group similar significant terms under representatives.
    pub simplify: Option<SimplifyOptions>,
    /// Return only the significant rows. No number changes.
    pub significant_only: bool,
    /// Return only this many of the best rows of each namespace. No number changes.
    pub top: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::default(),
            alternative: Alternative::default(),
            adjust: Adjustment::default(),
            family: Family::default(),
            alpha: 0.05,
            min_size: None,
            max_size: None,
            slim: None,
            intervals: None,
            elim_cutoff: 0.01,
            join: Join::default(),
            b_value: BValueOptions::default(),
            select: SelectOptions::default(),
            sampling: SamplingOptions::default(),
            simplify: None,
            significant_only: false,
            top: None,
        }
    }
}

impl From<Method> for Options {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

impl Options {
    /// Checks all that does not depend on a catalog. Every analysis starts with it.
    pub fn validate(&self) -> Result<()> {
        check_share("alpha", self.alpha)?;
        check_share("elim_cutoff", self.elim_cutoff)?;
        self.intervals.map_or(Ok(()), |level| check_probability("intervals", level))?;
        if let (Some(least), Some(most)) = (self.min_size, self.max_size)
            && least > most
        {
            return Err(Error::invalid("min_size", format!("{least} is above the largest size, {most}")));
        }
        if self.method != Method::Fisher && self.alternative != Alternative::Greater {
            return Err(Error::invalid("alternative", format!("{} looks for enrichment only", self.method)));
        }
        self.b_value.validate()?;
        self.select.validate()?;
        self.sampling.validate()?;
        self.simplify.as_ref().map_or(Ok(()), SimplifyOptions::validate)
    }
}

pub(crate) fn check_probability(field: &'static str, value: f64) -> Result<()> {
    check(field, value, value > 0.0 && value < 1.0, "above 0 and below 1")
}

pub(crate) fn check_share(field: &'static str, value: f64) -> Result<()> {
    check(field, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

pub(crate) fn check(field: &'static str, value: impl std::fmt::Display, holds: bool, range: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(field, format!("must be {range}, and is {value}"))) }
}
