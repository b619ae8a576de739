//! The B-value's columns, its order of rows and its GO-sets.

use super::BValueOptions;
use super::run::Posterior;
use crate::findings::{Findings, RowValues, descending};
use crate::{Contingency, Group};

/// B alone is not calibrated: the prior has no mass at 0, and a term can borrow all of its evidence from its
/// neighbours. So a significant term needs Fisher's adjusted p-value as well as a B above this.
const SIGNIFICANT_B: f64 = 0.95;

pub(super) fn add_columns(
    findings: &mut Findings,
    posteriors: &[Option<Posterior>],
    own_tables: &[Contingency],
    options: &BValueOptions,
) {
    let floats = |part: fn(&Posterior) -> f64| -> Vec<f64> {
        posteriors.iter().map(|posterior| posterior.as_ref().map_or(f64::NAN, part)).collect()
    };
    let integers = |part: fn(&Contingency) -> u64| own_tables.iter().map(|table| Some(part(table) as u32)).collect();
    let b_values = floats(|posterior| posterior.b_value);
    findings.significant.iter_mut().zip(&b_values).for_each(|(significant, &b)| *significant &= b > SIGNIFICANT_B);

    // Many terms have a B of 1 to within its error, and the strength of phi tells them apart.
    let (significant, strengths) = (findings.significant.clone(), floats(|posterior| posterior.mean / posterior.sd));
    let by_b = |row: usize| (descending((1000.0 * b_values[row]).round()), descending(strengths[row]));
    findings.sort_rows_by(|row| (!significant[row], by_b(row)));

    let bayes_fdr = bayesian_fdr(&findings.rows, &b_values);
    let selected = match (options.go_set_terms, options.bayes_fdr) {
        (Some(count), _) => {
            let mut rows: Vec<u32> =
                findings.rows.iter().copied().filter(|&row| posteriors[row as usize].is_some()).collect();
            rows.sort_by_key(|&row| by_b(row as usize));
            let mut selected = vec![false; posteriors.len()];
            rows.iter().take(count).for_each(|&row| selected[row as usize] = true);
            selected
        }
        (None, Some(rate)) => bayes_fdr.iter().map(|&fdr| fdr <= rate).collect(),
        (None, None) => significant,
    };
    let go_sets = number_go_sets(findings, &selected);

    findings.columns.extend([
        ("b_value", RowValues::Float(b_values)),
        ("mcse", RowValues::Float(floats(|posterior| posterior.precision.mcse))),
        ("rhat", RowValues::Float(floats(|posterior| posterior.precision.rhat))),
        ("phi_mean", RowValues::Float(floats(|posterior| posterior.mean))),
        ("phi_sd", RowValues::Float(floats(|posterior| posterior.sd))),
        ("phi_low", RowValues::Float(floats(|posterior| posterior.low))),
        ("phi_high", RowValues::Float(floats(|posterior| posterior.high))),
        ("odds_ratio_low", RowValues::Float(floats(|posterior| posterior.low.exp()))),
        ("odds_ratio_high", RowValues::Float(floats(|posterior| posterior.high.exp()))),
        ("own_count", RowValues::Integer(integers(|table| table.a))),
        ("own_size", RowValues::Integer(integers(|table| table.a + table.c))),
        ("go_set", RowValues::Integer(go_sets)),
    ]);
    if let Some(rate) = options.bayes_fdr {
        let selected = bayes_fdr.iter().map(|&fdr| (!fdr.is_nan()).then_some(fdr <= rate)).collect();
        findings
            .columns
            .extend([("bayes_fdr", RowValues::Float(bayes_fdr)), ("bayes_selected", RowValues::Boolean(selected))]);
    }
}

/// For each of `rows`, the mean of 1 - B over those whose B is at least its own (Newton et al. 2004).
fn bayesian_fdr(rows: &[u32], b_values: &[f64]) -> Vec<f64> {
    let mut rows: Vec<usize> = rows.iter().map(|&row| row as usize).filter(|&row| !b_values[row].is_nan()).collect();
    rows.sort_by_key(|&row| descending(b_values[row]));
    let (mut rates, mut errors, mut selected) = (vec![f64::NAN; b_values.len()], 0.0, 0.0);
    for ties in rows.chunk_by(|&a, &b| b_values[a] == b_values[b]) {
        errors += ties.len() as f64 * (1.0 - b_values[ties[0]]);
        selected += ties.len() as f64;
        ties.iter().for_each(|&row| rates[row] = errors / selected);
    }
    rates
}

/// A GO-set is a group of selected terms that direct edges connect. They are numbered by their best rows.
fn number_go_sets(findings: &mut Findings, selected: &[bool]) -> Vec<Option<u32>> {
    let graph = findings.branch().graph();
    let (mut numbers, mut sets) = (vec![None; selected.len()], Vec::new());
    for &row in findings.rows.iter().filter(|&&row| selected[row as usize]) {
        let number = *numbers[row as usize].get_or_insert(sets.len() as u32 + 1);
        if number as usize > sets.len() {
            sets.push(Vec::new());
            let mut unexplored = vec![row as usize];
            while let Some(row) = unexplored.pop() {
                for &neighbour in graph.parents[row].iter().chain(&graph.children[row]) {
                    if selected[neighbour as usize] && numbers[neighbour as usize].replace(number).is_none() {
                        unexplored.push(neighbour as usize);
                    }
                }
            }
        }
        sets[number as usize - 1].push(row);
    }
    findings.groups = sets.iter().zip(1..).map(|(rows, number)| Group::new(findings, number, rows, None)).collect();
    numbers
}
