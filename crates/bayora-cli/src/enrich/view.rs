//! The best rows, for a terminal.

use std::collections::HashMap;

use bayora_core::{Cell, Method, Table};

use crate::console::{aligned, short};

/// The method's own columns come first.
fn columns(table: &Table) -> Vec<&'static str> {
    let method = table.summary().options.method;
    let own: &[&str] = match method {
        Method::Fisher => &[],
        Method::BValue => &["b_value", "phi_mean", "go_set"],
        Method::Select => &["posterior", "group", "group_posterior"],
        _ => &[method.score_column()],
    };
    [&["term", "name"], own, &["count", "term_size", "fold_enrichment", "p_adjusted"]].concat()
}

/// Each namespace's best rows, with a star for the significant ones. After `--simplify` a representative stands for
/// its group, and after select a significant term is followed by its best alternatives.
pub(super) fn best_rows(list: Option<&str>, table: &Table) -> String {
    let (summary, columns) = (table.summary(), columns(table));
    let limit = summary.options.top.unwrap_or(match (list, summary.namespaces.len()) {
        (None, 1) => 20,
        (None, _) => 10,
        (Some(_), _) => 3,
    });
    let text = |row: usize, column: &str| table.cell(row, column).text();
    let is_significant = |row: usize| table.cell(row, "significant") == Cell::Boolean(true);
    let mut represented = HashMap::<&str, usize>::new();
    (0..table.len())
        .filter_map(|row| text(row, "representative"))
        .for_each(|id| *represented.entry(id).or_default() += 1);

    let line = |row: usize, is_alternative: bool| {
        let mut cells: Vec<String> = columns.iter().map(|column| short(table.cell(row, column))).collect();
        match represented.get(cells[0].as_str()) {
            Some(&group) if group > 1 => cells[1] = format!("(+{}) {}", group - 1, cells[1]),
            _ if is_alternative => cells[1].insert_str(0, "  or "),
            _ => {}
        }
        cells[0].push_str(if is_significant(row) { " *" } else { "" });
        cells
    };
    let header: Vec<&str> = columns
        .iter()
        .map(|&name| match name {
            "fold_enrichment" => "fold",
            "term_size" => "size",
            "group_posterior" => "of_group",
            _ => name,
        })
        .collect();

    let mut view = String::new();
    for namespace in &summary.namespaces {
        let rows: Vec<usize> =
            (0..table.len()).filter(|&row| text(row, "namespace") == Some(&namespace.name)).collect();
        let (mut lines, mut shown) = (Vec::new(), Vec::new());
        for &row in rows
            .iter()
            .filter(|&&row| text(row, "representative").is_none_or(|id| Some(id) == text(row, "term")))
            .take(limit)
        {
            if shown.contains(&row) {
                continue;
            }
            lines.push(line(row, false));
            let group = Some(table.cell(row, "group")).filter(|&group| group != Cell::Missing && is_significant(row));
            let alternatives = rows.iter().filter(|&&other| {
                group.is_some_and(|group| !is_significant(other) && table.cell(other, "group") == group)
            });
            for &other in alternatives.filter(|other| !shown.contains(*other)).take(3).collect::<Vec<_>>() {
                lines.push(line(other, true));
                shown.push(other);
            }
        }
        let title = list.map_or_else(|| namespace.name.clone(), |list| format!("{list}: {}", namespace.name));
        view += &format!("\n{} ({} significant, marked *)\n", title.escape_debug(), namespace.significant);
        view.extend((!lines.is_empty()).then(|| aligned(&header, &lines)));
    }
    view
}
