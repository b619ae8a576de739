//! Reading the rows of a table of annotations.

use std::collections::BTreeSet;

use bayora_core::{CatalogBuilder, Evidence, GeneKey, Strings, TermKey};

use super::layout::Layout;
use super::term_ids::TermIds;
use crate::Result;
use crate::error::Skipped;
use crate::text::{Row, Sheet, is_blank};

/// It returns the taxon of the rows, if they name one.
pub(super) fn read(
    mut sheet: Sheet,
    layout: &Layout,
    wanted: Option<u32>,
    ids: &TermIds,
    builder: &mut CatalogBuilder,
) -> Result<Option<u32>> {
    let [mut damaged, mut negated, mut without_gene, mut without_term, mut other_taxon] =
        [(); 5].map(|()| Skipped::default());
    let (mut row, mut terms, mut taxa) = (Row::default(), Vec::new(), BTreeSet::new());
    let mut genes = Genes::default();
    while sheet.read(&mut row)? {
        let cell = |column: Option<usize>| column.map_or("", |column| &row[column]);
        let taxon = taxon_of(cell(layout.taxon));
        if taxa.len() < 10 {
            taxa.extend(taxon);
        }
        if row.len() < layout.least_cells {
            damaged.add(row.line);
        } else if wanted.zip(taxon).is_some_and(|(wanted, taxon)| wanted != taxon) {
            other_taxon.add(row.line);
        } else if wanted.is_none() && taxa.len() > 1 {
            let reason =
                format!("there are several taxa, such as {taxa:?}, and their symbols collide: choose one with --taxon");
            return Err(sheet.error_at(&row, reason));
        } else if is_negation(cell(layout.qualifier)) {
            negated.add(row.line);
        } else if is_blank(&row[layout.gene]) {
            without_gene.add(row.line);
        } else {
            find_terms(&row, layout, ids, builder, &mut terms);
            if terms.is_empty() {
                without_term.add(row.line);
                continue;
            }
            let (gene, code) = (genes.of(&row, layout, builder), cell(layout.evidence));
            let evidence = Evidence::from_code(code)
                .or_else(|| (!code.is_empty()).then(|| code.parse().ok())?)
                .unwrap_or_default();
            terms.iter().for_each(|&term| builder.annotate(gene, term, evidence));
            builder.check_limits()?;
        }
    }
    let reasons = [
        (damaged, "with too few cells"),
        (other_taxon, "of other taxa"),
        (negated, "marked NOT"),
        (without_gene, "without a gene"),
        (without_term, "without a term"),
    ];
    let notes: Vec<String> =
        reasons.iter().filter_map(|(skipped, reason)| skipped.note(sheet.name(), reason)).collect();
    if genes.latest.is_none() {
        return Err(sheet.error(match wanted {
            Some(wanted) if !taxa.is_empty() => format!("no row is of taxon {wanted}: the file has {taxa:?}"),
            _ => format!("no row has both a gene and a term. {}", notes.join("; ")),
        }));
    }
    notes.into_iter().for_each(|note| builder.note(note));
    if ids.is_go() && !ids.has_ontology {
        builder.note("no ontology was given, so each GO term has only the genes that are annotated with it directly");
    }
    Ok(wanted.or(taxa.first().copied()))
}

/// The first of `taxon:9606|taxon:11676`, or a plain number.
fn taxon_of(cell: &str) -> Option<u32> {
    let digits = cell.bytes().skip_while(|byte| !byte.is_ascii_digit()).take_while(u8::is_ascii_digit);
    digits.take(9).fold(None, |taxon, digit| Some(10 * taxon.unwrap_or(0) + u32::from(digit - b'0')))
}

/// `NOT`, `NOT|enables`, or gene2go's `NOT enables`.
fn is_negation(qualifier: &str) -> bool {
    qualifier.as_bytes().split(|byte| matches!(byte, b'|' | b' ')).any(|word| word.eq_ignore_ascii_case(b"NOT"))
}

fn find_terms(row: &Row, layout: &Layout, ids: &TermIds, builder: &mut CatalogBuilder, terms: &mut Vec<TermKey>) {
    terms.clear();
    let more = if layout.terms_run_on { layout.terms[0] + 1..row.len() } else { 0..0 };
    for cell in layout.terms.iter().copied().chain(more).map(|column| &row[column]).filter(|cell| !is_blank(cell)) {
        if let Some(term) = builder.find_term(cell) {
            terms.push(term);
            continue;
        }
        let found = if layout.whole_cells { vec![cell.into()] } else { ids.in_cell(cell, builder) };
        for id in found {
            let term = builder.term(&id);
            if !ids.has_ontology && !builder.is_defined(term) {
                builder.define(
                    term,
                    layout.term_name.map(|column| &row[column]).filter(|name| !is_blank(name)).unwrap_or(&id),
                    "",
                );
            }
            terms.push(term);
        }
    }
}

/// Rows come gene by gene, and a gene's names need reading only when they change.
#[derive(Default)]
struct Genes {
    latest: Option<GeneKey>,
    /// The id and the other names on the latest row.
    cells: Strings,
}

impl Genes {
    fn of(&mut self, row: &Row, layout: &Layout, builder: &mut CatalogBuilder) -> GeneKey {
        let cells =
            [layout.gene].into_iter().chain(layout.names.iter().map(|&(column, _)| column)).map(|column| &row[column]);
        if let Some(gene) = self.latest.filter(|_| cells.clone().eq(self.cells.iter())) {
            return gene;
        }
        self.cells = cells.collect();
        let symbol = layout.symbol.map(|column| &row[column]).filter(|symbol| !is_blank(symbol));
        let gene = builder.gene(&row[layout.gene], symbol.unwrap_or_default());
        for &(column, kind) in &layout.names {
            let is_alias = kind == bayora_core::NameKind::Alias;
            let names = row[column].split(|c| c == '|' || is_alias && matches!(c, ' ' | ';')).map(str::trim);
            names.filter(|name| !is_blank(name)).for_each(|name| builder.add_name(gene, name, kind));
        }
        *self.latest.insert(gene)
    }
}
