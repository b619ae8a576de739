//! Choosing lists from the rows of a table, such as DESeq2's, edgeR's, limma's, Seurat's or scanpy's.

use std::collections::HashMap;

use bayora_core::Strings;

use super::{Direction, GeneList, ListFile, ListOptions};
use crate::Result;
use crate::error::{Skipped, quote};
use crate::text::{Heading, Row, Sheet, is_blank, number};

const DEFAULT_THRESHOLD: f64 = 0.05;
/// Among all measured genes, some have an adjusted p-value above this.
const UNFILTERED: f64 = 0.25;

/// The columns that choose rows.
struct Selection<'a> {
    options: &'a ListOptions,
    p: Option<usize>,
    fold: Option<usize>,
    group: Option<usize>,
}

impl<'a> Selection<'a> {
    fn new(sheet: &Sheet, genes: usize, options: &'a ListOptions) -> Result<Self> {
        let find = |name: &Option<String>, heading: Heading, option: &str| {
            let columns: Vec<usize> =
                sheet.headed(|other| other == heading).filter(|&column| column != genes).collect();
            match (sheet.chosen(name)?, columns.as_slice()) {
                (None, [_, _, ..]) if options.all_rows => Ok(None),
                (None, [_, _, ..]) => {
                    Err(sheet.error(format!("choose one of the columns {} with {option}", sheet.labels(columns))))
                }
                (chosen, _) => Ok(chosen.or(columns.first().copied())),
            }
        };
        let needs_fold = options.min_log_fold_change.is_some() || options.direction != Direction::Both;
        let p = find(&options.p_column, Heading::AdjustedP, "--p-column")?;
        let fold = if needs_fold { find(&options.fold_column, Heading::LogFoldChange, "--fold-column")? } else { None };
        let has_raw_p = sheet.first_headed(Heading::RawP).is_some();
        if p.is_none() && !options.all_rows && (has_raw_p || options.threshold.is_some()) {
            let reason = "there is no column of adjusted p-values: name the one to use with --p-column, or take all rows with --all-rows";
            return Err(sheet.error(reason));
        } else if needs_fold && fold.is_none() {
            return Err(sheet.error("there is no column of log fold changes: name it with --fold-column"));
        }
        Ok(Self { options, p, fold, group: find(&options.group_column, Heading::Group, "--group-column")? })
    }

    fn threshold(&self) -> Option<f64> {
        self.p.filter(|_| !self.options.all_rows).map(|_| self.options.threshold.unwrap_or(DEFAULT_THRESHOLD))
    }

    fn passes(&self, p: Option<f64>, fold: Option<f64>) -> bool {
        let is_large = |fold: f64| match self.options.direction {
            _ if fold.abs() < self.options.min_log_fold_change.unwrap_or(0.0) => false,
            Direction::Both => true,
            Direction::Up => fold > 0.0,
            Direction::Down => fold < 0.0,
        };
        self.threshold().is_none_or(|threshold| p.is_some_and(|p| p < threshold))
            && (self.fold.is_none() || fold.is_some_and(is_large))
    }

    /// The rule in words.
    fn describe(&self, sheet: &Sheet) -> String {
        let label = |column: Option<usize>| sheet.labels(column);
        let least = self.options.min_log_fold_change;
        let fold = self.fold.map(|_| match (self.options.direction, least) {
            (Direction::Up, None) => format!("{} > 0", label(self.fold)),
            (Direction::Down, None) => format!("{} < 0", label(self.fold)),
            (Direction::Up, Some(least)) => format!("{} >= {least}", label(self.fold)),
            (Direction::Down, Some(least)) => format!("{} <= -{least}", label(self.fold)),
            (Direction::Both, least) => format!("|{}| >= {}", label(self.fold), least.unwrap_or(0.0)),
        });
        let rules: Vec<String> = self
            .threshold()
            .map(|threshold| format!("{} < {threshold}", label(self.p)))
            .into_iter()
            .chain(fold)
            .collect();
        if rules.is_empty() { String::new() } else { format!(" with {}", rules.join(" and ")) }
    }
}

/// Options that choose rows are a mistake for a file that has only genes.
pub(super) fn refuse_selection(sheet: &Sheet, options: &ListOptions) -> Result<()> {
    let plain = ListOptions { all_rows: options.all_rows, ..ListOptions::default() };
    if *options == plain { Ok(()) } else { Err(sheet.error("this is a plain list, with no columns to choose rows by")) }
}

pub(super) fn read<'a>(mut sheet: Sheet, genes: usize, options: &ListOptions) -> Result<ListFile<'a>> {
    let selection = Selection::new(&sheet, genes, options)?;
    let (mut lists, mut list_of_group) = (Vec::<GeneList>::new(), HashMap::new());
    let (mut measured, mut largest_p, mut chosen) = (Strings::default(), 0.0f64, 0);
    let (mut row, mut without_gene, mut without_p) = (Row::default(), Skipped::default(), Skipped::default());
    while sheet.read(&mut row)? {
        if sheet.has_header() && row.cells().eq(sheet.header.cells()) {
            continue;
        } else if sheet.has_header() && selection.p.is_some() && row.width() > sheet.header.len() {
            return Err(sheet
                .error_at(&row, format!("this row has {} cells, and the header {}", row.width(), sheet.header.len())));
        } else if is_blank(&row[genes]) {
            without_gene.add(row.line);
            continue;
        }
        let (p, fold) = (value(&sheet, &row, selection.p)?, value(&sheet, &row, selection.fold)?);
        match p {
            Some(p) if !(0.0..=1.0).contains(&p) => {
                return Err(
                    sheet.error_at(&row, format!("{p} in column {} is not a p-value", sheet.labels(selection.p)))
                );
            }
            None if selection.p.is_some() => without_p.add(row.line),
            _ => measured.push(&row[genes]),
        }
        super::check_length(&sheet, &measured)?;
        largest_p = largest_p.max(p.unwrap_or(0.0));
        if selection.passes(p, fold) {
            let name = selection.group.map(|column| row[column].to_owned());
            let list = *list_of_group.entry(name.clone()).or_insert(lists.len());
            lists.extend((list == lists.len()).then(|| GeneList { name, ids: Strings::default() }));
            lists[list].ids.push(&row[genes]);
            chosen += 1;
        }
    }

    let (name, rule) = (sheet.name(), selection.describe(&sheet));
    if lists.is_empty() {
        return Err(sheet.error(format!("of {} rows there is none{rule}", measured.len())));
    }
    let mut notes = vec![format!("{name}: {chosen} genes from column {}{rule}", sheet.labels([genes]))];
    notes.extend(
        selection.group.map(|column| format!("{name}: {} lists by column {}", lists.len(), sheet.labels([column]))),
    );
    notes.extend(
        without_gene
            .note(name, "without a gene")
            .into_iter()
            .chain(without_p.note(name, "without an adjusted p-value")),
    );
    let is_markers = selection.group.is_some() || sheet.first_headed(Heading::MarkerShare).is_some();
    let universe = selection.p.filter(|_| options.all_rows || !is_markers && largest_p > UNFILTERED).map(|_| measured);
    notes.extend(selection.p.filter(|_| !options.all_rows).map(|_| match &universe {
        Some(measured) => format!("{name}: {} genes have an adjusted p-value, and so were measured", measured.len()),
        None => format!("{name}: it lists only hits, so it gives no universe"),
    }));
    Ok(ListFile::of_lists(lists, universe, notes))
}

/// A bound such as `<1e-300` or `< 0.001` stands for a value just below it.
fn value(sheet: &Sheet, row: &Row, column: Option<usize>) -> Result<Option<f64>> {
    let Some(cell) = column
        .map(|column| &row[column])
        .filter(|cell| !is_blank(cell) && !cell.eq_ignore_ascii_case("nan") && !cell.eq_ignore_ascii_case("na"))
    else {
        return Ok(None);
    };
    let value = cell.strip_prefix('<').map_or_else(|| number(cell), |bound| number(bound.trim()).map(f64::next_down));
    value.map(Some).ok_or_else(|| {
        sheet.error_at(row, format!("{} in column {} is not a number", quote(cell), sheet.labels(column)))
    })
}
