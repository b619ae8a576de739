//! Finding the columns of a table of annotations.

use std::collections::{HashMap, HashSet};

use bayora_core::{CatalogBuilder, Evidence, NameKind};

use super::AnnotationOptions;
use super::term_ids::TermIds;
use crate::Result;
use crate::text::{Heading, Row, Sheet, number};

/// Where each fact stands, by column.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) gene: usize,
    pub(super) symbol: Option<usize>,
    /// Columns with more names of the gene.
    pub(super) names: Vec<(usize, NameKind)>,
    pub(super) terms: Vec<usize>,
    /// Whether every cell from the first of `terms` on holds terms, however long the row.
    pub(super) terms_run_on: bool,
    /// Whether a cell is the name of one set, whatever it looks like.
    pub(super) whole_cells: bool,
    pub(super) term_name: Option<usize>,
    pub(super) qualifier: Option<usize>,
    pub(super) evidence: Option<usize>,
    pub(super) taxon: Option<usize>,
    /// A row with fewer cells is damaged.
    pub(super) least_cells: usize,
}

impl Layout {
    /// GAF 2.0 to 2.2, told by its rows, since many files have lost their header.
    pub(super) fn of_gaf(sheet: &mut Sheet) -> Option<Self> {
        let is_gaf_row =
            |row: &Row| row.len() >= 13 && row[4].contains(':') && row[8].len() == 1 && row[12].contains(':');
        if 2 * sheet.sample.iter().filter(|row| is_gaf_row(row)).count() < sheet.sample.len() {
            return None;
        }
        sheet.sample.drain(..sheet.sample.iter().take_while(|row| !row[4].contains(':')).count());
        Some(Self {
            gene: 1,
            symbol: Some(2),
            names: vec![(10, NameKind::Synonym)],
            terms: vec![4],
            qualifier: Some(3),
            evidence: Some(6),
            taxon: Some(12),
            least_cells: 13,
            ..Self::default()
        })
    }

    pub(super) fn find(
        sheet: &mut Sheet,
        options: &AnnotationOptions,
        ids: &TermIds,
        builder: &mut CatalogBuilder,
    ) -> Result<Self> {
        let has_ids = |cell: &str| ids.occurs_in(cell, builder);
        let is_code = |cell: &str| cell.ends_with(|last: char| last.is_ascii_digit()) && !cell.contains(' ');
        sheet.take_header(&[&options.gene_column, &options.term_column], |cell| has_ids(cell) || is_code(cell));
        let (chosen_gene, chosen_term) = (sheet.chosen(&options.gene_column)?, sheet.chosen(&options.term_column)?);
        let mut layout = Self::by_headings(sheet);
        let id_cells = |column: usize| sheet.values(column).filter(|cell| has_ids(cell)).count();
        match chosen_term {
            Some(column) => (layout.terms, layout.whole_cells) = (vec![column], id_cells(column) == 0),
            None if ids.has_ontology && sheet.columns().all(|column| id_cells(column) == 0) => {
                let examples: Vec<_> = builder.defined_term_ids().take(3).collect();
                return Err(
                    sheet.error(format!("no column holds terms of the ontology, such as {}", examples.join(", ")))
                );
            }
            None => layout.find_terms(sheet, chosen_gene, id_cells)?,
        }

        // gene2go without its header: the taxon, the gene, the term, the evidence, the qualifier.
        if !sheet.has_header()
            && sheet.width() == 8
            && layout.terms == [2]
            && sheet.mostly(0, is_whole)
            && sheet.mostly(1, is_whole)
        {
            (layout.taxon, layout.qualifier) = (Some(0), Some(4));
        }
        let is_free = |column: &usize| !layout.terms.contains(column) && Some(*column) != layout.taxon;
        let genes: Vec<usize> = sheet.headed(Heading::is_of_genes).filter(is_free).collect();
        // R writes row numbers in a first column without a name.
        let is_row_numbers =
            |&column: &usize| sheet.has_header() && sheet.header[column].is_empty() && sheet.mostly(column, is_whole);
        let first_free = sheet
            .columns()
            .filter(is_free)
            .find(|column| !is_row_numbers(column) && sheet.values(*column).next().is_some());
        // A gene column far to the right describes something else, such as an ortholog or a domain.
        let by_name = genes.first().copied().filter(|&column| first_free.is_none_or(|first| column <= first + 2));
        layout.gene = (chosen_gene.or(by_name).or(first_free))
            .ok_or_else(|| sheet.error("there is no column of genes beside the terms"))?;
        layout.symbol = sheet.first_headed(Heading::Symbol).filter(|column| is_free(column) && *column != layout.gene);
        let is_alias = |column: &usize| {
            *column != layout.gene && Some(*column) != layout.symbol && names_one_gene(sheet, *column, layout.gene)
        };
        layout.names = genes.into_iter().filter(is_alias).map(|column| (column, NameKind::Alias)).collect();
        let is_evidence =
            |&column: &usize| column != layout.gene && sheet.mostly(column, |cell| Evidence::from_code(cell).is_some());
        layout.evidence = layout.evidence.or_else(|| sheet.columns().find(is_evidence));
        if !ids.has_ontology {
            layout.term_name =
                sheet.columns().find(|&column| column != layout.gene && names_terms(sheet, column, layout.terms[0]));
        }
        let terms = sheet.labels(layout.terms.iter().copied().take(3));
        builder.note(format!(
            "{}: genes from column {}, terms from column {terms}",
            sheet.name(),
            sheet.labels([layout.gene])
        ));
        Ok(layout)
    }

    fn by_headings(sheet: &Sheet) -> Self {
        let column = |heading| sheet.first_headed(heading);
        Self {
            qualifier: column(Heading::Qualifier),
            evidence: column(Heading::Evidence),
            taxon: column(Heading::Taxon),
            ..Self::default()
        }
    }

    fn find_terms(&mut self, sheet: &Sheet, gene: Option<usize>, id_cells: impl Fn(usize) -> usize) -> Result<()> {
        let counts: Vec<(usize, usize)> = sheet
            .columns()
            .map(|column| (column, id_cells(column)))
            .filter(|&(column, count)| count > 0 && Some(column) != gene)
            .collect();
        let headed: Vec<usize> = sheet.headed(|heading| heading == Heading::Term).collect();
        let headed_with_ids: Vec<usize> =
            counts.iter().map(|&(column, _)| column).filter(|column| headed.contains(column)).collect();
        if !headed_with_ids.is_empty() {
            self.terms = headed_with_ids;
        } else if let Some(&(best, _)) = counts.iter().rev().max_by_key(|&&(_, count)| count) {
            let is_full = |column: usize| id_cells(column) == sheet.values(column).count();
            self.terms = vec![best];
            self.terms_run_on = best > 0 && sheet.columns().end > best + 1 && sheet.columns().skip(best).all(is_full);
        } else {
            self.terms = vec![headed.first().copied().map_or_else(|| column_of_sets(sheet, gene), Ok)?];
            self.whole_cells = true;
        }
        Ok(())
    }
}

fn is_whole(cell: &str) -> bool {
    number(cell).is_some_and(|number| number.fract() == 0.0)
}

fn distinct(sheet: &Sheet, column: usize) -> usize {
    sheet.values(column).collect::<HashSet<_>>().len()
}

/// Of two columns with names of no known kind, the sets are those beside the genes, or else the clearly fewer.
fn column_of_sets(sheet: &Sheet, gene: Option<usize>) -> Result<usize> {
    match (
        sheet.width(),
        gene.or_else(|| sheet.headed(Heading::is_of_genes).next()),
        [0, 1].map(|column| distinct(sheet, column)),
    ) {
        (2, Some(gene), _) => Ok(usize::from(gene == 0)),
        (2, None, [first, second]) if 2 * first <= second => Ok(0),
        (2, None, [first, second]) if 2 * second <= first => Ok(1),
        (0 | 1, ..) => Err(sheet.error("this has one column, and annotations need genes and their terms")),
        _ => Err(sheet.error(format!(
            "cannot tell which of the columns {} holds the terms: name it with --term-column",
            sheet.labels(sheet.columns())
        ))),
    }
}

/// Whether, in the sample, a value of `key` nearly always goes with the same value of `column`.
fn is_function_of(sheet: &Sheet, column: usize, key: usize) -> bool {
    let mut seen = HashMap::new();
    let pairs = sheet.sample.iter().filter(|row| !crate::text::is_blank(&row[key]));
    let conflicts = pairs.clone().filter(|row| *seen.entry(&row[key]).or_insert(&row[column]) != &row[column]).count();
    50 * conflicts <= pairs.count()
}

/// Whether each value of a column belongs to one gene, as another id of it would.
fn names_one_gene(sheet: &Sheet, column: usize, gene: usize) -> bool {
    is_function_of(sheet, gene, column)
}

/// Whether a column has words that go one for one with the terms.
fn names_terms(sheet: &Sheet, column: usize, term: usize) -> bool {
    let (values, with_spaces) =
        (sheet.values(column).count(), sheet.values(column).filter(|cell| cell.contains(' ')).count());
    let is_one_id = |cell: &str| !cell.contains([';', ',', '|']);
    column != term
        && 2 * with_spaces > values
        && sheet.mostly(term, is_one_id)
        && is_function_of(sheet, column, term)
        && 2 * distinct(sheet, column) > distinct(sheet, term)
        && 10 * values >= 9 * sheet.values(term).count()
}
