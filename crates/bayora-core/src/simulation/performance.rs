//! Scoring a method against the truth.

use std::collections::BTreeMap;

use serde::Serialize;

use super::planting::Planted;
use crate::{Cell, Method, Table};

/// How one method did over all lists. With no active terms, the curves are empty and their areas NaN.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Performance {
    /// The method.
    pub method: Method,
    /// The area under the precision-recall curve, as the average precision.
    pub pr_area: f64,
    /// The area under the ROC curve.
    pub roc_area: f64,
    /// The mean number of significant terms in a list.
    pub discoveries: f64,
    /// The share of the active terms that are significant.
    pub recall: f64,
    /// The mean share of a list's significant terms that are not active, or 0 for a list with none.
    pub false_discovery_rate: f64,
    /// The same for terms that are not even enriched: they have no more than their share of the active terms' genes.
    pub unrelated_rate: f64,
    /// The number of lists on which a sampler reached its cap.
    pub unconverged: usize,
    /// The terms of all lists, pooled, from the strictest threshold on the method's score to the laxest.
    pub curve: Vec<CurvePoint>,
}

/// What one threshold selects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CurvePoint {
    /// The share of the active terms that it selects.
    pub recall: f64,
    /// The share of what it selects that is active.
    pub precision: f64,
    /// The share of the other terms that it selects.
    pub false_positive_rate: f64,
}

/// One method on one list.
pub(super) struct Verdict {
    /// For each term, its rounded evidence and whether it is active.
    terms: Vec<(u32, bool)>,
    active: usize,
    /// The significant terms: all, the active ones, and the unrelated ones.
    significant: [usize; 3],
    reached_cap: bool,
}

impl Verdict {
    pub(super) fn new(table: &Table, planted: &Planted) -> Self {
        let method = table.summary().options.method;
        let scores =
            table.floats(if method == Method::Fisher { "p_value" } else { method.score_column() }).unwrap_or_default();
        let mut verdict = Self {
            terms: Vec::new(),
            active: planted.active.len(),
            significant: [0; 3],
            reached_cap: table.summary().reached_cap(),
        };
        for ((row, term), &score) in table.terms().enumerate().zip(scores) {
            let evidence = -if method.samples() { (-score).ln_1p() } else { score.ln() };
            let is_active = planted.active.contains(&term);
            // Keeping four digits of the evidence bounds the number of thresholds.
            verdict.terms.push(((evidence.max(0.0).abs() as f32).to_bits() >> 11, is_active));
            if table.cell(row, "significant") == Cell::Boolean(true) {
                let kinds = [true, is_active, !is_active && planted.related.binary_search(&term).is_err()];
                verdict.significant.iter_mut().zip(kinds).for_each(|(count, is)| *count += usize::from(is));
            }
        }
        verdict
    }
}

pub(super) struct Scorecard {
    performance: Performance,
    lists: f64,
    active: f64,
    /// For each level of evidence, the other terms and the active ones that have it.
    levels: BTreeMap<u32, [f64; 2]>,
}

impl Scorecard {
    pub(super) fn new(method: Method) -> Self {
        let [pr_area, roc_area, discoveries, recall, false_discovery_rate, unrelated_rate] = [0.0; 6];
        let performance = Performance {
            method,
            pr_area,
            roc_area,
            discoveries,
            recall,
            false_discovery_rate,
            unrelated_rate,
            unconverged: 0,
            curve: Vec::new(),
        };
        Self { performance, lists: 0.0, active: 0.0, levels: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, verdict: Verdict) {
        let [all, active, unrelated] = verdict.significant.map(|count| count as f64);
        self.lists += 1.0;
        self.active += verdict.active as f64;
        self.performance.discoveries += all;
        self.performance.recall += active;
        self.performance.false_discovery_rate += (all - active) / all.max(1.0);
        self.performance.unrelated_rate += unrelated / all.max(1.0);
        self.performance.unconverged += usize::from(verdict.reached_cap);
        verdict
            .terms
            .into_iter()
            .for_each(|(level, is_active)| self.levels.entry(level).or_default()[usize::from(is_active)] += 1.0);
    }

    pub(super) fn finish(self) -> Performance {
        let Self { mut performance, lists, active, levels } = self;
        let others: f64 = levels.values().map(|[others, _]| others).sum();
        let (mut false_positives, mut true_positives) = (0.0, 0.0);
        for [new_false, new_true] in levels.into_values().rev() {
            let point = |false_positives: f64, true_positives: f64| CurvePoint {
                recall: true_positives / active,
                precision: true_positives / (true_positives + false_positives),
                false_positive_rate: false_positives / others,
            };
            let before = point(false_positives, true_positives);
            (false_positives, true_positives) = (false_positives + new_false, true_positives + new_true);
            let after = point(false_positives, true_positives);
            performance.pr_area += new_true * after.precision;
            performance.roc_area += new_false / others * (true_positives - new_true / 2.0);
            // The curves turn only where an active term comes in.
            if new_true > 0.0 {
                performance.curve.extend([before, after].into_iter().filter(|point| !point.precision.is_nan()));
            }
        }
        performance.curve.dedup();
        Performance {
            pr_area: performance.pr_area / active,
            roc_area: performance.roc_area / active,
            discoveries: performance.discoveries / lists,
            recall: performance.recall / active,
            false_discovery_rate: performance.false_discovery_rate / lists,
            unrelated_rate: performance.unrelated_rate / lists,
            ..performance
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the 6 pairs of an active and another term, the active one is ahead in 4 and tied in 1.
    #[test]
    fn areas_match_a_count_by_hand() {
        let mut scorecard = Scorecard::new(Method::Fisher);
        let terms = vec![(9, true), (8, false), (5, true), (5, false), (1, false)];
        scorecard.add(Verdict { terms, active: 2, significant: [2, 1, 1], reached_cap: false });
        let performance = scorecard.finish();
        assert!((performance.roc_area - 4.5 / 6.0).abs() < 1e-12);
        assert_eq!(performance.pr_area, (1.0 + 0.5) / 2.0);
        assert_eq!((performance.recall, performance.false_discovery_rate), (0.5, 0.5));
    }
}
