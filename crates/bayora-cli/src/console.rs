//! Showing things to a person, or to a pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use bayora_core::{Cell, short_number};
use bayora_io::{Format, write_record};
use console::{Alignment, measure_text_width, pad_str};
use indicatif::{ProgressBar, ProgressStyle};

/// Users' text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Writes to standard error, which may well be closed.
pub(crate) fn tell(text: impl Display) {
    let _ = io::stderr().write_all(printable(&text.to_string()).as_bytes());
}

/// A bar on standard error, shown only on a terminal. Without a length it counts.
pub(crate) fn progress_bar(length: Option<u64>) -> ProgressBar {
    let template = if length.is_some() {
        "{bar:30} {percent:>3}% {elapsed} {wide_msg}"
    } else {
        "{spinner} {human_pos} {elapsed} {wide_msg}"
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    length
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// A cell as a person would write it.
pub(crate) fn short(cell: Cell) -> String {
    match cell {
        Cell::Missing | Cell::TextList(_) => "-".into(),
        Cell::Integer(number) => number.to_string(),
        Cell::Float(number) => short_number(number),
        Cell::Boolean(flag) => flag.to_string(),
        Cell::Text(text) => text.into(),
    }
}

/// Lines of aligned cells under a header. Columns of numbers align on the right, and the widest column of text is cut
/// if the terminal is too narrow.
pub(crate) fn aligned(header: &[&str], rows: &[Vec<String>]) -> String {
    let clean = |cell: &String| printable(cell).replace('\n', " ");
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(clean).collect()).collect();
    let cells = |column: usize| rows.iter().map(move |row| row[column].as_str());
    let mut widths: Vec<usize> = (0..header.len())
        .map(|column| cells(column).chain([header[column]]).map(measure_text_width).max().unwrap_or(0))
        .collect();
    let is_numeric =
        |column: usize| cells(column).all(|cell| cell.parse::<f64>().is_ok() || matches!(cell, "-" | "NA"));
    let alignments: Vec<_> =
        (0..header.len()).map(|column| if is_numeric(column) { Alignment::Right } else { Alignment::Left }).collect();
    let room = console::Term::stdout().size_checked().map_or(usize::MAX, |(_, columns)| columns.into());
    let excess = (widths.iter().sum::<usize>() + 2 * (widths.len() - 1)).saturating_sub(room);
    widths.iter_mut().max().into_iter().for_each(|widest| *widest = widest.saturating_sub(excess).max(24.min(*widest)));

    let line = |cells: &mut dyn Iterator<Item = &str>| {
        let padded = cells
            .zip(widths.iter().zip(&alignments))
            .map(|(cell, (&width, &alignment))| pad_str(cell, width, alignment, Some("…")));
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    let head = console::style(line(&mut header.iter().copied())).bold();
    rows.iter().fold(format!("{head}\n"), |text, row| text + &line(&mut row.iter().map(String::as_str)) + "\n")
}

/// Prints a small table: aligned on a terminal, and otherwise as TSV.
pub(crate) fn print_table<'a>(header: &[&'a str], rows: impl IntoIterator<Item = Vec<Cell<'a>>>) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    if io::stdout().is_terminal() {
        let rows: Vec<Vec<String>> = rows.into_iter().map(|row| row.into_iter().map(short).collect()).collect();
        out.write_all(aligned(header, &rows).as_bytes())?;
    } else {
        write_table(&mut out, header, rows)?;
    }
    out.flush()
}

/// Writes a table as TSV.
pub(crate) fn write_table<'a>(
    out: &mut impl Write,
    header: &[&'a str],
    rows: impl IntoIterator<Item = Vec<Cell<'a>>>,
) -> io::Result<()> {
    let mut line = Vec::new();
    [header.iter().map(|&name| Cell::Text(name)).collect()].into_iter().chain(rows).try_for_each(|row| {
        line.clear();
        write_record(&mut line, Format::Tsv, header.iter().copied().zip(row));
        out.write_all(&line)
    })
}
