//! The results for one namespace, while methods work on them.

use crate::branch::Branch;
use crate::error::examples;
use crate::methods::fisher::Tests;
use crate::{Control, Error, Group, OddsRatio, Options, Result, Sampling, Study};

/// A method's column, with a value for each row of the branch.
#[derive(Debug)]
pub(crate) enum RowValues {
    /// NaN is no value.
    Float(Vec<f64>),
    Integer(Vec<Option<u32>>),
    Boolean(Vec<Option<bool>>),
    /// Another row, shown as its term id.
    Row(Vec<Option<u32>>),
}

#[derive(Debug)]
pub(crate) struct Findings {
    pub(crate) study: Study,
    branch: usize,
    pub(crate) tests: Tests,
    /// The tested rows, best first.
    pub(crate) rows: Vec<u32>,
    /// For each row of the branch.
    pub(crate) significant: Vec<bool>,
    pub(crate) columns: Vec<(&'static str, RowValues)>,
    pub(crate) sampling: Option<Sampling>,
    pub(crate) groups: Vec<Group>,
}

impl Findings {
    /// Fisher's test on each namespace that has a term to test.
    pub(crate) fn of_all_namespaces(study: &Study, options: &Options, control: &Control) -> Result<Vec<Self>> {
        options.validate()?;
        let (catalog, branches) = (study.universe().catalog(), &study.universe().branches);
        if catalog.is_flat() && options.method.needs_graph() {
            let reason = "needs an ontology, and this catalog is a flat collection of sets: use select or fisher";
            return Err(Error::invalid("method", format!("{} {reason}", options.method)));
        }
        let slim =
            options.slim.as_ref().map(|ids| ids.iter().filter_map(|id| catalog.find_term(id)).collect::<Vec<_>>());
        let all = (0..branches.len()).map(|branch| Self::new(study, branch, slim.as_deref(), options));
        let mut findings: Vec<Self> = all.filter(|findings| !findings.rows.is_empty()).collect();
        if let Some(level) = options.intervals {
            findings.iter_mut().try_for_each(|findings| findings.add_intervals(options, level, control))?;
        }
        match &options.slim {
            _ if !findings.is_empty() => Ok(findings),
            None => Err(Error::invalid("min_size", "no term's size in the universe is within the size limits")),
            Some(ids) => Err(Error::NoMatch {
                field: "slim",
                reason: format!(
                    "no term is left to test: the slim has {}, and the universe has {}",
                    examples(ids.iter().map(String::as_str)),
                    examples((0..branches[0].len() as u32).map(|row| branches[0].term_id(row)))
                ),
            }),
        }
    }

    fn new(study: &Study, branch_index: usize, slim: Option<&[usize]>, options: &Options) -> Self {
        let branch = &study.universe().branches[branch_index];
        let sizes = options.min_size.unwrap_or(0)..=options.max_size.unwrap_or(u32::MAX);
        let mut is_tested: Vec<bool> = branch.sizes.iter().map(|size| slim.is_none() & sizes.contains(size)).collect();
        for row in slim.unwrap_or_default().iter().filter_map(|&term| branch.row(term)) {
            is_tested[row as usize] = sizes.contains(&branch.sizes[row as usize]);
        }
        let (tests, rows) = Tests::new(study, branch, &is_tested, options);

        let mut significant = vec![false; branch.len()];
        // Rows outside the family have no adjusted p-value, and can lie among the others.
        let adjusted = rows.iter().map(|&row| (row, tests.of(row).adjusted)).filter(|(_, adjusted)| !adjusted.is_nan());
        adjusted
            .take_while(|&(_, adjusted)| adjusted <= options.alpha)
            .for_each(|(row, _)| significant[row as usize] = true);

        let (study, columns, groups) = (study.clone(), Vec::new(), Vec::new());
        Self { study, branch: branch_index, tests, rows, significant, columns, sampling: None, groups }
    }

    fn add_intervals(&mut self, options: &Options, level: f64, control: &Control) -> Result<()> {
        let estimate = |outcome| OddsRatio::conditional(self.tests.table(outcome), options.alternative, level);
        let ratios = control
            .map(self.tests.outcomes.chunks(32), |some| Ok(some.iter().map(estimate).collect::<Vec<_>>()))?
            .concat();
        let column = |part: fn(&OddsRatio) -> f64| {
            RowValues::Float(self.tests.outcome_of.iter().map(|&place| part(&ratios[place as usize])).collect())
        };
        self.columns.extend([
            ("conditional_odds_ratio", column(|ratio| ratio.estimate)),
            ("ci_low", column(|ratio| ratio.low)),
            ("ci_high", column(|ratio| ratio.high)),
        ]);
        Ok(())
    }

    pub(crate) fn branch(&self) -> &Branch {
        &self.study.universe().branches[self.branch]
    }

    pub(crate) fn add_column(&mut self, name: &'static str, values: RowValues) {
        self.columns.push((name, values));
    }

    /// Puts the rows in ascending order of a key, and of their ids among ties.
    pub(crate) fn sort_rows_by<K: Ord>(&mut self, key: impl Fn(usize) -> K) {
        let mut keyed: Vec<_> = self.rows.iter().map(|&row| (key(row as usize), row)).collect();
        keyed.sort_unstable();
        self.rows = keyed.into_iter().map(|(_, row)| row).collect();
    }

    /// The rows among some term ids. Ids of other namespaces are passed over, and unknown ones are an error.
    pub(crate) fn rows_of(&self, field: &'static str, ids: &[String]) -> Result<Vec<u32>> {
        let catalog = self.study.universe().catalog();
        ids.iter()
            .filter_map(|id| catalog.require_term(field, id).map(|term| self.branch().row(term)).transpose())
            .collect()
    }
}

/// A sort key that puts large numbers first and NaN last.
pub(crate) fn descending(value: f64) -> i64 {
    // Adding 0 makes -0 equal to 0. Flipping a negative number's magnitude orders the bits as the numbers.
    let bits = (value + 0.0).to_bits() as i64;
    if value.is_nan() { i64::MAX } else { !(bits ^ (bits >> 63 & i64::MAX)) }
}
