//! Grouping significant terms that say the same thing.

use std::cmp::Reverse;

use serde::Serialize;

use crate::findings::{Findings, RowValues};
use crate::options::{check, check_share};
use crate::similarity::Comparer;
use crate::table::rows_by;
use crate::{Control, Measure, Result};

/// How to fill the column `representative`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SimplifyOptions {
    /// By default Wang's for an ontology, and Jaccard's for a flat collection.
    pub measure: Option<Measure>,
    /// A term joins a representative whose similarity to it is above this: 0.7.
    pub cutoff: f64,
    /// The column by which the best term of a group represents it. By default, the order of the rows.
    pub by: Option<String>,
}

impl Default for SimplifyOptions {
    fn default() -> Self {
        Self { measure: None, cutoff: 0.7, by: None }
    }
}

impl SimplifyOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        match self.measure {
            Some(Measure::Resnik) => check("simplify_cutoff", self.cutoff, self.cutoff >= 0.0, "at least 0"),
            _ => check_share("simplify_cutoff", self.cutoff),
        }
    }
}

/// Goes through the significant rows, best first. Each joins the most similar representative so far, the better
/// one of two that tie, or else becomes a representative. So every row is close to its own, and no two
/// representatives are close.
pub(crate) fn mark_representatives(
    findings: &mut Findings,
    options: &SimplifyOptions,
    control: &Control,
) -> Result<()> {
    let mut rows = match &options.by {
        Some(column) => rows_by(findings, "simplify_by", column)?,
        None => findings.rows.clone(),
    };
    rows.retain(|&row| findings.significant[row as usize]);
    let terms = rows.iter().map(|&row| findings.branch().term(row)).collect();
    let mut comparer = Comparer::new(findings.study.universe().catalog(), terms, options.measure)?;

    let mut column = vec![None; findings.branch().len()];
    for (place, &row) in rows.iter().enumerate() {
        control.cancel.check()?;
        let mut closest = None;
        comparer.compare(place, |other, similarity| {
            let this = Some((similarity, Reverse(other)));
            if similarity > options.cutoff && this > closest {
                closest = this;
            }
        });
        if closest.is_none() {
            comparer.add_target(place);
        }
        column[row as usize] = Some(closest.map_or(row, |(_, Reverse(other))| rows[other]));
    }
    findings.add_column("representative", RowValues::Row(column));
    Ok(())
}
