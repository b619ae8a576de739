//! Finding where the genes are.

use bayora_core::Catalog;

use super::ListOptions;
use crate::Result;
use crate::text::{Heading, Sheet, number};

pub(super) enum Shape {
    /// Every word is a gene.
    Plain,
    /// One column has the genes.
    Table { genes: usize },
}

/// A column that could hold the genes.
struct Candidate {
    column: usize,
    is_numbers: bool,
    /// How many of its sampled cells the catalog knows.
    known: usize,
}

pub(super) fn find(sheet: &Sheet, options: &ListOptions, catalog: &Catalog) -> Result<Shape> {
    if let Some(genes) = sheet.chosen(&options.gene_column)? {
        return Ok(Shape::Table { genes });
    }
    let filled: Vec<usize> = sheet.columns().filter(|&column| sheet.values(column).next().is_some()).collect();
    if filled.len() <= 1 || !sheet.has_header() && sheet.sample.len() == 1 {
        return Ok(Shape::Plain);
    }
    let candidates = candidates(sheet, &filled, catalog);
    let no_column = || {
        let columns = sheet.labels(filled.iter().copied());
        sheet.error(format!("none of the columns {columns} holds gene ids: were the row names lost? If one does, name it with --gene-column"))
    };
    let most = candidates.iter().map(|candidate| candidate.known).max().ok_or_else(no_column)?;
    let best = candidates.iter().find(|candidate| 10 * candidate.known >= 9 * most).ok_or_else(no_column)?;

    // Another column of known genes is harmless if it names the same ones, as symbols beside their ids do.
    let differs = |other: &&Candidate| {
        let genes =
            sheet.sample.iter().map(|row| [best.column, other.column].map(|column| catalog.find_gene(&row[column])));
        let (both, same) = genes
            .filter_map(|[a, b]| a.zip(b))
            .fold((0, 0), |(both, same), (a, b)| (both + 1, same + usize::from(a == b)));
        2 * same < both && 4 * other.known >= sheet.values(other.column).count()
    };
    let rivals: Vec<&Candidate> =
        candidates.iter().filter(|other| other.column != best.column).filter(differs).collect();
    let is_headed = |column| sheet.headed(Heading::is_of_genes).any(|headed| headed == column);
    let is_grid =
        candidates.len() == filled.len() && candidates.iter().all(|other| other.is_numbers == best.is_numbers);
    // Two or three full columns of numbers could as well be ids and counts.
    let is_clear = !best.is_numbers || filled.len() > 3 || sheet.sample.iter().any(|row| row.width() != sheet.width());
    match rivals.iter().find(|rival| {
        if sheet.has_header() {
            is_headed(rival.column) == is_headed(best.column)
        } else {
            rival.is_numbers == best.is_numbers
        }
    }) {
        None => Ok(Shape::Table { genes: best.column }),
        Some(_) if !sheet.has_header() && is_grid && is_clear => Ok(Shape::Plain),
        Some(rival) => {
            let columns = sheet.labels([best.column, rival.column]);
            Err(sheet.error(format!(
                "the columns {columns} hold different genes: choose one with --gene-column or --universe-column"
            )))
        }
    }
}

/// The columns that could hold genes, the likeliest first.
fn candidates(sheet: &Sheet, filled: &[usize], catalog: &Catalog) -> Vec<Candidate> {
    let is_headed = |column| sheet.headed(Heading::is_of_genes).any(|headed| headed == column);
    let has_headed = filled.iter().any(|&column| is_headed(column));
    let has_words = filled.iter().any(|&column| !sheet.mostly(column, |cell| number(cell).is_some()));
    let mut candidates = Vec::new();
    for &column in filled {
        let is_numbers = sheet.mostly(column, |cell| number(cell).is_some());
        let is_row_names = sheet.has_header() && column == 0 && sheet.header[0].is_empty();
        let is_other = sheet.headed(|heading| !heading.is_of_genes()).any(|other| other == column);
        let known = sheet.values(column).filter(|cell| catalog.find_gene(cell).is_some()).count();
        // Counts and row numbers pass for Entrez ids, so numbers need a name, or nothing else beside them.
        let could_be_ids = sheet.mostly(column, |cell| cell.parse::<u64>().is_ok())
            && (is_headed(column)
                || !has_headed
                    && !counts_rows(sheet, column)
                    && (is_row_names || !sheet.has_header() && (column == 0 || !has_words)));
        if !is_other
            && if is_numbers {
                could_be_ids
            } else {
                known > 0 || is_headed(column) || column == 0 || !sheet.has_header()
            }
        {
            candidates.push(Candidate { column, is_numbers, known });
        }
    }
    // Seurat makes its row names unique with suffixes, so in a table of groups a named column comes first.
    let has_groups = sheet.first_headed(Heading::Group).is_some();
    let is_row_names =
        |candidate: &Candidate| sheet.header[candidate.column].is_empty() && !candidate.is_numbers && !has_groups;
    candidates.sort_by_key(|candidate| (!is_row_names(candidate), !is_headed(candidate.column)));
    candidates
}

/// Whether a column holds row numbers: all of 0 or 1 to about the number of rows, in any order.
fn counts_rows(sheet: &Sheet, column: usize) -> bool {
    let mut numbers: Vec<u64> = sheet.values(column).filter_map(|cell| cell.parse().ok()).collect();
    numbers.sort_unstable();
    numbers.first().is_some_and(|&first| first <= 1) && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1)
}
