//! The rows of the page's table, packed small enough to hold all of GO.

use std::collections::HashMap;

use bayora_core::{Cell, Method, Table};
use serde::Serialize;

use crate::term::Term;

/// What `report.js` reads.
#[derive(Debug, Default, Serialize)]
pub(crate) struct TermTable {
    /// The names of the numbers in a row.
    columns: Vec<&'static str>,
    lists: Vec<String>,
    namespaces: Vec<String>,
    genes: Vec<String>,
    rows: Vec<Row>,
    #[serde(skip)]
    gene_numbers: HashMap<String, usize>,
    /// Rows that there was no room for.
    #[serde(skip)]
    pub(crate) omitted: usize,
}

/// The list, the namespace, the id, the name, 1 if significant, the representative, the numbers and the genes.
/// The numbers are joined by commas, and the genes are the gaps between their sorted places in `genes`.
#[derive(Debug, Serialize)]
struct Row(usize, usize, String, String, u8, String, String, String);

const MOST_ROWS: usize = 60_000;

fn columns(method: Method) -> Vec<&'static str> {
    let own: &[&str] = match method {
        Method::Fisher => &[],
        Method::BValue => &["b_value", "phi_mean", "go_set"],
        Method::Select => &["posterior", "group", "group_posterior"],
        _ => &[method.score_column()],
    };
    [own, &["count", "term_size", "fold_enrichment", "log10_p", "p_adjusted"]].concat()
}

impl TermTable {
    pub(crate) fn add(&mut self, list: Option<&str>, table: &Table, terms: &[Term]) {
        let room = terms.len().min(MOST_ROWS - self.rows.len());
        self.omitted += terms.len() - room;
        self.columns = columns(table.summary().options.method);
        self.lists.extend(list.filter(|_| room > 0).map(str::to_owned));
        for term in &terms[..room] {
            if !self.namespaces.contains(&term.namespace) {
                self.namespaces.push(term.namespace.clone());
            }
            let namespace = self.namespaces.iter().position(|name| *name == term.namespace).unwrap_or(0);
            let representative = table.cell(term.row, "representative").text().unwrap_or_default().to_owned();
            let numbers = self
                .columns
                .iter()
                .map(|&column| packed(column, table.cell(term.row, column)))
                .collect::<Vec<_>>()
                .join(",");
            let genes = self.pack_genes(table.cell(term.row, "genes"));
            let list = self.lists.len().saturating_sub(1);
            self.rows.push(Row(
                list,
                namespace,
                term.id.clone(),
                term.name.clone(),
                term.is_significant.into(),
                representative,
                numbers,
                genes,
            ));
        }
    }

    fn pack_genes(&mut self, cell: Cell) -> String {
        let Cell::TextList(ids) = cell else { return String::new() };
        let number = |id: &str| {
            self.gene_numbers.get(id).copied().unwrap_or_else(|| {
                self.gene_numbers.insert(id.to_owned(), self.genes.len());
                self.genes.push(id.to_owned());
                self.genes.len() - 1
            })
        };
        let mut numbers: Vec<usize> = ids.iter().map(number).collect();
        numbers.sort_unstable();
        let mut text = String::new();
        for (number, previous) in numbers.iter().zip([&0].into_iter().chain(&numbers)) {
            // Base 26, the least digit first, with an upper-case letter to end each gap.
            let mut gap = number - previous;
            while gap >= 26 {
                text.push(char::from(b'a' + (gap % 26) as u8));
                gap /= 26;
            }
            text.push(char::from(b'A' + gap as u8));
        }
        text
    }
}

fn packed(column: &str, cell: Cell) -> String {
    match cell {
        Cell::Integer(number) => number.to_string(),
        Cell::Float(number) if column == "log10_p" => ((number * 1e4).round() / 1e4).to_string(),
        Cell::Float(number) if number.is_finite() => bayora_core::short_number(number),
        _ => String::new(),
    }
}
