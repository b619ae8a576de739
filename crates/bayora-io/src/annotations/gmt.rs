//! GMT: a set on each line, as its name, a description and its genes.

use std::collections::{HashMap, HashSet};

use bayora_core::{CatalogBuilder, Evidence, GeneKey};
use foldhash::fast::RandomState;

use super::term_ids::TermIds;
use crate::Result;
use crate::error::{Skipped, quote};
use crate::text::{Heading, Row, Sheet, is_blank, number};

/// For a file that is not named `.gmt`: no header, names that differ, and nothing but genes from the third cell on.
pub(super) fn is_gmt(sheet: &Sheet, ids: &TermIds, builder: &CatalogBuilder) -> bool {
    let rows = || sheet.sample.iter().filter(|row| row.width() >= 3).take(200);
    let count = |test: &dyn Fn(&str) -> bool| rows().filter(|row| row.cells().skip(2).take(100).any(test)).count();
    let is_ragged = rows().map(Row::width).collect::<HashSet<_>>().len() > 1;
    2 * rows().count() > sheet.sample.len().min(200)
        && rows().take(1).all(|row| row.cells().filter_map(Heading::of).count() < 2)
        && 2 * rows().map(|row| &row[0]).collect::<HashSet<_>>().len() > rows().count()
        && count(&|cell| ids.occurs_in(cell, builder)) == 0
        && 2 * count(&|cell| cell.contains(' ') || Evidence::from_code(cell).is_some()) < rows().count()
        && (is_ragged || sheet.width() > 4)
}

/// The genes of a line. Enrichr writes each with a weight, as `TP53,1.0`; yeast has genes such as `ADE5,7`.
pub(crate) fn members(row: &Row) -> impl Iterator<Item = &str> {
    // `NA` is influenza's neuraminidase.
    let cells = row.cells().skip(2).filter(|cell| !cell.is_empty());
    let weight = |cell: &str| cell.rsplit_once(',').is_some_and(|(_, weight)| number(weight).is_some());
    let is_weighted =
        cells.clone().all(weight) && cells.clone().enumerate().any(|(place, cell)| place > 0 || cell.contains('.'));
    cells.map(move |cell| if is_weighted { cell.rsplit_once(',').map_or(cell, |(gene, _)| gene) } else { cell })
}

/// A set's id and name. WikiPathways writes `name%version%id%organism`.
fn id_and_name(row: &Row) -> (&str, &str) {
    let description = &row[1];
    match row[0].split('%').collect::<Vec<_>>()[..] {
        [name, _, id] | [name, _, id, _] if !id.is_empty() && !id.contains(' ') => (id, name),
        _ if is_blank(description) || description == "na" || description.starts_with("http") => (&row[0], &row[0]),
        _ => (&row[0], description),
    }
}

pub(super) fn read(mut sheet: Sheet, ids: &TermIds, builder: &mut CatalogBuilder) -> Result<()> {
    let (mut row, mut empty) = (Row::default(), Skipped::default());
    // Each set's first line and its genes there.
    let mut seen: HashMap<String, (u64, Vec<GeneKey>), RandomState> = HashMap::default();
    while sheet.read(&mut row)? {
        let mut genes: Vec<GeneKey> = Vec::with_capacity(row.len());
        members(&row).for_each(|gene| genes.push(builder.gene(gene, "")));
        let (id, name) = id_and_name(&row);
        if genes.is_empty() {
            empty.add(row.line);
            continue;
        } else if id.is_empty() {
            return Err(sheet.error_at(&row, "this set has no name"));
        }
        if let Some((first_line, first_genes)) = seen.get(id) {
            if first_genes.iter().collect::<HashSet<_>>() == genes.iter().collect() {
                continue;
            }
            let reason = format!("duplicate set name {}: line {first_line} has it with other genes", quote(id));
            return Err(sheet.error_at(&row, reason));
        }
        let in_ontology =
            [id, &row[1]].into_iter().filter(|_| ids.has_ontology).find_map(|cell| ids.in_cell(cell, builder).pop());
        let term = builder.term(in_ontology.as_deref().unwrap_or(id));
        if !ids.has_ontology {
            builder.define(term, name, "");
        }
        genes.iter().for_each(|&gene| builder.annotate(gene, term, Evidence::default()));
        seen.insert(id.to_owned(), (row.line, genes));
        builder.check_limits()?;
    }
    if seen.is_empty() {
        return Err(sheet.error("no line has a name, a description and then genes, as GMT needs"));
    }
    empty.note(sheet.name(), "without genes").inspect(|note| builder.note(note));
    Ok(())
}
