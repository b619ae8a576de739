//! The result of any method.

mod build;
mod column;
mod summary;

use std::sync::OnceLock;

pub(crate) use build::rows_by;
pub use column::{Cell, Column, TextList, Values};
pub use summary::{Group, NamespaceSummary, Summary};

use crate::findings::Findings;
use crate::{Control, Options, Result, Study, simplify};

/// A row for each tested term, by namespace and best first, with a [`Summary`].
///
/// A column is made when it is first read, so a caller pays only for those that it uses.
#[derive(Debug)]
pub struct Table {
    study: Study,
    findings: Vec<Findings>,
    columns: Vec<(&'static str, OnceLock<Column>)>,
    summary: Summary,
}

impl Table {
    pub(crate) fn new(
        study: &Study,
        mut findings: Vec<Findings>,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let mut namespaces = Vec::new();
        for findings in &mut findings {
            if let Some(options) = &options.simplify {
                simplify::mark_representatives(findings, options, control)?;
            }
            namespaces.push(NamespaceSummary::take_from(findings));
            if options.significant_only {
                findings.rows.retain(|&row| findings.significant[row as usize]);
            }
            findings.rows.truncate(options.top.unwrap_or(usize::MAX));
        }
        let columns = build::names(&findings[0]).map(|name| (name, OnceLock::new())).collect();
        Ok(Self { study: study.clone(), findings, columns, summary: Summary::new(study, options, namespaces) })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.findings.iter().map(|findings| findings.rows.len()).sum()
    }

    /// Whether there are no rows, which only a filter on the rows can cause.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The names of the columns: Fisher's, and then those that the options add.
    pub fn column_names(&self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.columns.iter().map(|(name, _)| *name)
    }

    /// The column with this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.column_names().position(|other| other == name).map(|place| self.column_at(place))
    }

    /// Every column with its name.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&'static str, &Column)> {
        self.column_names().enumerate().map(|(place, name)| (name, self.column_at(place)))
    }

    fn column_at(&self, place: usize) -> &Column {
        self.columns[place].1.get_or_init(|| build::column(&self.findings, place))
    }

    /// One cell. That of a column that the table does not have is missing.
    pub fn cell(&self, row: usize, column: &str) -> Cell<'_> {
        self.column(column).map_or(Cell::Missing, |column| column.get(row))
    }

    /// The values of a column of real numbers, with NaN for a missing one.
    pub fn floats(&self, name: &str) -> Option<&[f64]> {
        if let Values::Float(values) = &self.column(name)?.values { Some(values) } else { None }
    }

    /// For each row, the catalog's number for its term.
    pub fn terms(&self) -> impl Iterator<Item = usize> {
        self.findings.iter().flat_map(|findings| findings.rows.iter().map(|&row| findings.branch().term(row)))
    }

    /// The row of a term id.
    pub fn find(&self, id: &str) -> Option<usize> {
        let term = self.study.universe().catalog().find_term(id)?;
        self.terms().position(|other| other == term)
    }

    /// How the table was made, and what was found.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The study, with the account of its ids.
    pub fn study(&self) -> &Study {
        &self.study
    }
}
