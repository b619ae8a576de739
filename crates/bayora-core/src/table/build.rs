//! Making a column from the findings of each namespace.

use std::f64::consts::LN_10;

use super::{Column, Values};
use crate::findings::{Findings, RowValues, descending};
use crate::methods::fisher::{Outcome, Tests};
use crate::{Error, Ragged, Result, Strings};

type Builder = fn(&[Findings]) -> Column;

/// The columns of every table.
const FISHER_COLUMNS: [(&str, Builder); 16] = [
    ("term", |all| text(all, |findings, row| findings.branch().term_id(row))),
    ("name", |all| {
        text(all, |findings, row| findings.study.universe().catalog().term_name(findings.branch().term(row)))
    }),
    ("namespace", |all| text(all, |findings, _| findings.branch().namespace().name())),
    ("count", |all| integer(all, |_, outcome| outcome.count)),
    ("term_size", |all| integer(all, |_, outcome| outcome.term_size)),
    ("study_size", |all| integer(all, |tests, _| tests.study_size)),
    ("universe_size", |all| integer(all, |tests, _| tests.universe_size)),
    ("fold_enrichment", |all| float(all, Tests::fold_enrichment)),
    ("rich_factor", |all| float(all, |_, outcome| f64::from(outcome.count) / f64::from(outcome.term_size))),
    ("z_score", |all| float(all, Tests::z_score)),
    ("odds_ratio", |all| float(all, |tests, outcome| tests.table(outcome).sample_odds_ratio())),
    ("p_value", |all| float(all, |_, outcome| outcome.p)),
    ("log10_p", |all| float(all, |_, outcome| outcome.ln_p / LN_10)),
    ("p_adjusted", |all| float(all, |_, outcome| outcome.adjusted)),
    ("significant", |all| Values::Boolean(cells(all, |findings, row| findings.significant[row as usize])).into()),
    ("genes", genes),
];

/// The names of the columns, in order. Every namespace has the same.
pub(super) fn names(findings: &Findings) -> impl Iterator<Item = &'static str> {
    FISHER_COLUMNS.iter().map(|(name, _)| *name).chain(findings.columns.iter().map(|(name, _)| *name))
}

/// The column at a place among [`names`].
pub(super) fn column(all: &[Findings], place: usize) -> Column {
    let Some(place) = place.checked_sub(FISHER_COLUMNS.len()) else { return FISHER_COLUMNS[place].1(all) };
    macro_rules! gather {
        ($kind:ident, $cell:expr) => {
            cells(all, |findings, row| match &findings.columns[place].1 {
                RowValues::$kind(values) => $cell(findings, values[row as usize]),
                _ => unreachable!("every namespace has the same columns"),
            })
        };
    }
    match all[0].columns[place].1 {
        RowValues::Float(_) => Values::Float(gather!(Float, |_, value| value)).into(),
        RowValues::Integer(_) => {
            Column::with_gaps(gather!(Integer, |_, n: Option<u32>| n.map(i64::from)), Values::Integer)
        }
        RowValues::Boolean(_) => Column::with_gaps(gather!(Boolean, |_, value| value), Values::Boolean),
        RowValues::Row(_) => Column::with_gaps(gather!(Row, term_id), Values::Text),
    }
}

fn term_id(findings: &Findings, row: Option<u32>) -> Option<&str> {
    row.map(|row| findings.branch().term_id(row))
}

/// The rows of one namespace, best first by a numeric column. Ties keep the order that they had.
pub(crate) fn rows_by(findings: &Findings, field: &'static str, name: &str) -> Result<Vec<u32>> {
    let names: Vec<&str> = names(findings).collect();
    let place = crate::choice::position(field, &names, name)?;
    let column = column(std::slice::from_ref(findings), place);
    if !matches!(column.values, Values::Float(_) | Values::Integer(_)) {
        return Err(Error::invalid(field, format!("column {name} does not hold numbers")));
    }
    let name = names[place];
    let less_is_better = name.starts_with("p_") || matches!(name, "log10_p" | "rank" | "bayes_fdr");
    let sign = if less_is_better { -1.0 } else { 1.0 };
    let mut places: Vec<usize> = (0..findings.rows.len()).collect();
    places.sort_by_cached_key(|&place| descending(sign * column.get(place).number()));
    Ok(places.into_iter().map(|place| findings.rows[place]).collect())
}

#[inline]
fn cells<'a, T>(all: &'a [Findings], cell: impl Fn(&'a Findings, u32) -> T) -> Vec<T> {
    let mut cells = Vec::with_capacity(all.iter().map(|findings| findings.rows.len()).sum());
    all.iter().for_each(|findings| cells.extend(findings.rows.iter().map(|&row| cell(findings, row))));
    cells
}

fn integer(all: &[Findings], cell: impl Fn(&Tests, &Outcome) -> u32) -> Column {
    Values::Integer(cells(all, |findings, row| cell(&findings.tests, findings.tests.of(row)).into())).into()
}

fn float(all: &[Findings], cell: impl Fn(&Tests, &Outcome) -> f64) -> Column {
    Values::Float(cells(all, |findings, row| cell(&findings.tests, findings.tests.of(row)))).into()
}

fn text(all: &[Findings], cell: impl Fn(&Findings, u32) -> &str) -> Column {
    Values::Text(cells(all, cell).into_iter().collect()).into()
}

/// Each row's study genes, as the user wrote them and in the user's order.
fn genes(all: &[Findings]) -> Column {
    let (mut offsets, mut items) = (vec![0], Strings::default());
    for findings in all.iter().filter(|findings| !findings.rows.is_empty()) {
        let (study, branch) = (&findings.study, findings.branch());
        let mut line_of_rank = vec![u32::MAX; branch.namespace().sizes.len()];
        findings.rows.iter().zip(0..).for_each(|(&row, line)| line_of_rank[branch.ranks[row as usize] as usize] = line);
        let mut pairs = Vec::new();
        for (gene, place) in study.genes_in(branch) {
            let lines = branch.namespace().ranks_of_gene[gene as usize].iter().map(|&rank| line_of_rank[rank as usize]);
            pairs.extend(lines.filter(|&line| line != u32::MAX).map(|line| (line, place as u32)));
        }
        for places in Ragged::group(findings.rows.len(), pairs.into_iter()).iter() {
            places.iter().for_each(|&place| items.push(&study.account().ids[place as usize]));
            offsets.push(items.len());
        }
    }
    Values::TextList { offsets, items }.into()
}
