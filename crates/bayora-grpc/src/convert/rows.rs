//! A table as a series of messages of bounded size.

use bayora_core::{Cell, Table};

use super::results::summary;
use super::{Analysis, BATCH_BYTES};
use crate::v1;

/// What fits in one message of a list's result.
#[derive(Default)]
pub(crate) struct Part {
    pub(crate) rows: Vec<v1::Row>,
    pub(crate) unmatched: Vec<v1::UnmatchedId>,
    /// In the last part.
    pub(crate) summary: Option<v1::Summary>,
}

/// The parts of a table, made one at a time, so that a slow reader holds little memory.
pub(crate) struct Parts {
    table: Table,
    include_genes: bool,
    next_row: usize,
    /// The next place in the study's account.
    next_id: usize,
    is_done: bool,
}

impl Parts {
    pub(crate) fn new(table: Table, analysis: &Analysis) -> Self {
        let next_id = if analysis.include_unmatched { 0 } else { table.study().account().len() };
        Self { table, include_genes: analysis.include_genes, next_row: 0, next_id, is_done: false }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.is_done
    }

    /// A row with very many genes goes alone. It is no larger than the request that named them.
    pub(crate) fn next_part(&mut self) -> Part {
        let (mut part, mut bytes, rows) = (Part::default(), 0, self.table.len());
        let names =
            self.table.column_names().filter(|&name| self.next_row < rows && (self.include_genes || name != "genes"));
        let fields: Vec<_> = names.filter_map(|name| Some((setter(name)?, self.table.column(name)?))).collect();
        while self.next_row < rows {
            let mut row = v1::Row::default();
            fields.iter().for_each(|(set, column)| set(&mut row, column.get(self.next_row)));
            bytes += rough_bytes(&row);
            if bytes > BATCH_BYTES && !part.rows.is_empty() {
                return part;
            }
            part.rows.push(row);
            self.next_row += 1;
        }
        for (id, fate) in self.table.study().account().iter().skip(self.next_id) {
            if bytes > BATCH_BYTES {
                return part;
            } else if !fate.is_used() {
                bytes += id.len() + 8;
                part.unmatched.push(v1::UnmatchedId { id: id.to_owned(), fate: fate as i32 + 1 });
            }
            self.next_id += 1;
        }
        self.is_done = bytes <= BATCH_BYTES;
        part.summary = self.is_done.then(|| summary(&self.table));
        part
    }
}

/// A row's size on the wire, to within a factor of three. The exact size takes as long as the encoding.
fn rough_bytes(row: &v1::Row) -> usize {
    const NUMBERS: usize = 128;
    let texts = [&row.term, &row.name, &row.namespace].into_iter().chain(&row.representative).chain(&row.genes);
    NUMBERS + texts.map(|text| text.len() + 3).sum::<usize>()
}

/// A row's fields have the names of the table's columns.
fn setter(column: &str) -> Option<fn(&mut v1::Row, Cell)> {
    macro_rules! fields {
        ($($field:ident)*) => {
            match column {
                $(stringify!($field) => Some(|row, cell| row.$field = FromCell::from_cell(cell)),)*
                _ => None,
            }
        };
    }
    fields! {
        term name namespace count term_size study_size universe_size fold_enrichment rich_factor z_score odds_ratio
        p_value log10_p p_adjusted significant genes conditional_odds_ratio ci_low ci_high p_elim p_weight01
        p_parent_child mcse b_value rhat phi_mean phi_sd phi_low phi_high odds_ratio_low odds_ratio_high own_count
        own_size go_set bayes_fdr bayes_selected posterior posterior_odds rank active group group_posterior representative
    }
}

trait FromCell {
    fn from_cell(cell: Cell) -> Self;
}

impl FromCell for f64 {
    fn from_cell(cell: Cell) -> Self {
        cell.number()
    }
}

impl FromCell for u32 {
    fn from_cell(cell: Cell) -> Self {
        cell.number() as u32
    }
}

impl FromCell for bool {
    fn from_cell(cell: Cell) -> Self {
        cell == Cell::Boolean(true)
    }
}

impl FromCell for String {
    fn from_cell(cell: Cell) -> Self {
        cell.text().unwrap_or_default().to_owned()
    }
}

impl FromCell for Vec<String> {
    fn from_cell(cell: Cell) -> Self {
        if let Cell::TextList(list) = cell { list.iter().map(str::to_owned).collect() } else { Vec::new() }
    }
}

impl<T: FromCell> FromCell for Option<T> {
    fn from_cell(cell: Cell) -> Self {
        (cell != Cell::Missing).then(|| T::from_cell(cell))
    }
}
