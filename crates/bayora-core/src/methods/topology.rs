//! Tests that use the graph, as topGO defines them. Their p-values depend on each other and stay uncorrected.

use crate::choice::choice;
use crate::cpu::natively;
use crate::findings::{Findings, RowValues};
use crate::gene_sets::{SetAlgebra, Word, overlap, size};
use crate::stats::LogFactorials;
use crate::{Alternative, Contingency, Method};

choice! {
    /// The genes that a term with several parents is tested within.
    Join for "join" {
        /// The genes of any parent.
        Union = "union",
        /// The genes that all parents share.
        Intersection = "intersection",
    }
}

/// Alone, a raw cut-off fires on noise. So a significant term needs Fisher's adjusted p-value as well as this.
const SIGNIFICANT_P: f64 = 0.01;

/// Alexa et al. (2006). The genes of a significant term leave the tests of all its ancestors.
pub(crate) fn elim(findings: &mut Findings, cutoff: f64) {
    let (branch, tester) = (findings.branch(), Tester::new(findings));
    let (graph, sets) = (branch.graph(), branch.gene_sets());
    let mut algebra = SetAlgebra::new(sets);
    let mut ln_p = vec![0.0; branch.len()];
    let mut removed_above: Vec<Box<[Word]>> = vec![Box::default(); branch.len()];
    for &row in graph.top_down.iter().rev().filter(|&&row| tester.is_live(row)) {
        let removed = algebra.union(graph.children[row as usize].iter().map(|&child| &*removed_above[child as usize]));
        ln_p[row as usize] = tester.without(row, removed);
        removed_above[row as usize] = if ln_p[row as usize].exp() <= cutoff { &sets[row] } else { removed }.into();
    }
    record(findings, Method::Elim, &ln_p);
}

/// topGO's mixture of elim and weight. Its comparison of a child with a parent always favours the child, so a term
/// loses the genes of every child that has a study gene.
pub(crate) fn weight01(findings: &mut Findings) {
    let (branch, tester) = (findings.branch(), Tester::new(findings));
    let (graph, sets) = (branch.graph(), branch.gene_sets());
    let mut algebra = SetAlgebra::new(sets);
    let ln_p = tester.each_live(|row| {
        let live_children = graph.children[row as usize].iter().filter(|&&child| tester.is_live(child));
        tester.without(row, algebra.union(live_children.map(|&child| &sets[child])))
    });
    record(findings, Method::Weight01, &ln_p);
}

/// Grossmann et al. (2007). A term's universe is the genes of its parents.
pub(crate) fn parent_child(findings: &mut Findings, join: Join) {
    let (branch, tester) = (findings.branch(), Tester::new(findings));
    let (graph, sets) = (branch.graph(), branch.gene_sets());
    let mut algebra = SetAlgebra::new(sets);
    let ln_p = tester.each_live(|row| {
        let parents = &graph.parents[row as usize];
        let parent_sets = parents.iter().map(|&parent| &sets[parent]);
        let (study_size, universe_size) = match (parents, join) {
            ([], _) => return 0.0,
            (&[parent], _) => (findings.tests.of(parent).count, findings.tests.of(parent).term_size),
            (_, Join::Union) => tester.measure(algebra.union(parent_sets)),
            (_, Join::Intersection) => tester.measure(algebra.intersection(parent_sets)),
        };
        let outcome = findings.tests.of(row);
        tester.ln_p(Contingency::of_counts(outcome.count, outcome.term_size, study_size, universe_size))
    });
    record(findings, Method::ParentChild, &ln_p);
}

struct Tester<'a> {
    findings: &'a Findings,
    study: Vec<u64>,
    log_factorials: &'a LogFactorials,
}

impl<'a> Tester<'a> {
    fn new(findings: &'a Findings) -> Self {
        let study = findings.study.bits_in(findings.branch());
        Self { findings, study, log_factorials: &findings.study.universe().log_factorials }
    }

    /// A term without a study gene gets p = 1 and takes no part.
    fn is_live(&self, row: u32) -> bool {
        self.findings.tests.of(row).count > 0
    }

    fn each_live(&self, mut ln_p: impl FnMut(u32) -> f64) -> Vec<f64> {
        (0..self.findings.branch().len() as u32).map(|row| if self.is_live(row) { ln_p(row) } else { 0.0 }).collect()
    }

    /// The study genes and all the genes of a set.
    fn measure(&self, set: &[Word]) -> (u32, u32) {
        natively(
            #[inline(always)]
            || (overlap(set, &self.study), size(set)),
        )
    }

    /// The test of a row once some of its genes have left it, the study and the universe.
    fn without(&self, row: u32, removed: &[Word]) -> f64 {
        let (tests, outcome) = (&self.findings.tests, self.findings.tests.of(row));
        if removed.is_empty() {
            return outcome.ln_p;
        }
        let (hits, genes) = self.measure(removed);
        let table = tests.table(outcome);
        self.ln_p(Contingency { a: table.a - u64::from(hits), c: table.c - u64::from(genes - hits), ..table })
    }

    fn ln_p(&self, table: Contingency) -> f64 {
        self.log_factorials.ln_p(table, Alternative::Greater)
    }
}

fn record(findings: &mut Findings, method: Method, ln_p: &[f64]) {
    let p: Vec<f64> = ln_p.iter().map(|ln_p| ln_p.exp()).collect();
    findings.significant.iter_mut().zip(&p).for_each(|(significant, &p)| *significant &= p <= SIGNIFICANT_P);
    findings.sort_rows_by(|row| !ln_p[row].to_bits());
    findings.add_column(method.score_column(), RowValues::Float(p));
}
