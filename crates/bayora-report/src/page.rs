//! The report: gathering results, and the page that shows them.

use askama::Template;
use bayora_core::{Sampler, Summary, Table};

use crate::figure::Figure;
use crate::posteriors::Traces;
use crate::term::{Term, heading};
use crate::term_table::TermTable;
use crate::{Plot, comparison, dot_plot, methods_text, posteriors, region, region_plot};

/// Collects one result, or those of many lists, in bounded memory.
#[derive(Debug, Default)]
pub struct Report {
    /// That of the first list.
    summary: Option<Summary>,
    list_count: usize,
    lists_at_cap: Vec<String>,
    rows: TermTable,
    best_terms: Option<Figure>,
    intervals: Option<Figure>,
    traces: Traces,
    regions: Vec<(Figure, Plot)>,
    compared: Vec<(String, Vec<Term>)>,
    left_out: Vec<LeftOut>,
}

/// The ids of one list that were left out for one reason.
#[derive(Debug)]
struct LeftOut {
    source: String,
    reason: &'static str,
    count: usize,
    ids: String,
}

/// The ids that the page lists for one reason, and the reasons.
const MOST_IDS: usize = 5000;
const MOST_LEFT_OUT: usize = 100;

impl Report {
    /// Keeps a few of the latest batch's draws, for traces. Call it after each [`Sampler::advance`].
    pub fn add_draws(&mut self, sampler: &Sampler) {
        self.traces.add(sampler);
    }

    /// Adds the only result, or that of one of many named lists, of which only the significant rows are kept.
    pub fn add_table(&mut self, list: Option<&str>, table: &Table) {
        if self.summary.is_none() {
            self.summary = Some(table.summary().clone());
            self.add_left_out("universe", table.study().universe().account());
        }
        self.list_count += 1;
        self.add_left_out(list.unwrap_or("study"), table.study().account());
        let Some(name) = list else { return self.add_only_table(table) };
        let significant = table.terms().enumerate().filter(|&(row, _)| table.cell(row, "significant").number() == 1.0);
        let mut terms: Vec<Term> = significant.map(|(row, number)| Term::new(table, row, number)).collect();
        self.rows.add(list, table, &terms);
        self.lists_at_cap.extend(table.summary().reached_cap().then(|| name.to_owned()));
        if self.compared.len() < comparison::MOST_LISTS {
            terms.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
            self.compared.push((name.to_owned(), terms));
        }
    }

    fn add_only_table(&mut self, table: &Table) {
        let terms = Term::all(table);
        let best = dot_plot::best(table, &terms);
        self.rows.add(None, table, &terms);
        self.best_terms = (!best.is_empty()).then(|| dot_plot::draw(table, &best));
        self.intervals = posteriors::intervals(table, &best);
        for (region, number) in region::regions(table, &terms).iter().zip(1..) {
            let name = format!("region-{number}");
            self.regions.push((region_plot::draw(region, &name), region_plot::as_dot(region, &name)));
        }
    }

    fn add_left_out(&mut self, source: &str, account: &bayora_core::Account) {
        let room = MOST_LEFT_OUT - self.left_out.len();
        for tally in account.tallies().into_iter().filter(|tally| !tally.fate.is_used()).take(room) {
            let ids: Vec<&str> =
                account.iter().filter(|(_, fate)| *fate == tally.fate).map(|(id, _)| id).take(MOST_IDS).collect();
            let more = if tally.count > ids.len() { " … (--unmatched lists them all)" } else { "" };
            self.left_out.push(LeftOut {
                source: source.to_owned(),
                reason: tally.fate.description(),
                count: tally.count,
                ids: ids.join(", ") + more,
            });
        }
    }

    fn comparison(&self) -> Option<Figure> {
        comparison::draw(&self.compared, self.summary.as_ref()?.options.method)
    }

    /// One page that needs no other file and no network. It is empty until a table has been added.
    pub fn html(&self) -> String {
        let page = |summary| {
            Page { report: self, summary, comparison: self.comparison(), traces: self.traces.draw() }.to_string()
        };
        self.summary.as_ref().map(page).unwrap_or_default()
    }

    /// Each of the page's plots as SVG, and each region of the graph as DOT too.
    pub fn plots(&self) -> Vec<Plot> {
        let (comparison, traces) = (self.comparison(), self.traces.draw());
        let figures = [&self.best_terms, &comparison, &self.intervals, &traces].into_iter().flatten().map(Figure::plot);
        figures.chain(self.regions.iter().flat_map(|(figure, dot)| [figure.plot(), dot.clone()])).collect()
    }
}

const STYLE: &str = include_str!("../templates/report.css");
const SCRIPT: &str = include_str!("../templates/report.js");

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    summary: &'a Summary,
    comparison: Option<Figure>,
    traces: Option<Figure>,
}

impl Page<'_> {
    fn has_many(&self) -> bool {
        !self.report.compared.is_empty()
    }

    fn heading(namespace: &str) -> String {
        heading(namespace)
    }

    fn methods(&self) -> String {
        methods_text::paragraph(self.summary, self.report.list_count)
    }
}
