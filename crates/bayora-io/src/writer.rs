//! Tables as TSV, CSV or JSON.

use std::io::{self, Write};
use std::path::Path;

use bayora_core::{Cell, Table};

/// A way of writing a table. Numbers read back to the same bits in all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Tabs, a header, `NA` for no value, and `/` between genes. Text is exact, for programs.
    #[default]
    Tsv,
    /// The same with commas, for spreadsheets: text that could pass for a formula starts with an apostrophe.
    Csv,
    /// An object with `summary` and `rows`, or for many lists an array of such objects.
    Json,
}

impl Format {
    /// The format that a file's ending stands for.
    pub fn of_path(path: &Path) -> Self {
        match path.extension().and_then(|ending| ending.to_str()).map(str::to_ascii_lowercase).as_deref() {
            Some("csv") => Self::Csv,
            Some("json") => Self::Json,
            _ => Self::Tsv,
        }
    }

    /// Formats a table, of one of many lists if `list` names it. It can run on any thread.
    pub fn render<'a>(self, table: &'a Table, list: Option<&'a str>) -> Rendered {
        let (mut header, mut body) = (Vec::new(), Vec::new());
        let names = list.map(|_| "list").into_iter().chain(table.column_names()).map(|name| -> &'a str { name });
        let columns: Vec<_> =
            if table.is_empty() { Vec::new() } else { table.columns().map(|(_, column)| column).collect() };
        let cells =
            |row: usize| list.map(Cell::Text).into_iter().chain(columns.iter().map(move |column| column.get(row)));
        if self == Self::Json {
            body.push(b'{');
            list.inspect(|list| json_field(&mut body, "list", |out| json_string(out, list), b','));
            json_field(&mut body, "summary", |out| _ = serde_json::to_writer(out, table.summary()), b',');
            body.extend(b"\"rows\":[");
            for row in 0..table.len() {
                body.extend(if row == 0 { &b"\n"[..] } else { b",\n" });
                write_record(&mut body, self, names.clone().zip(cells(row)));
            }
            body.extend(b"]}");
        } else {
            write_record(&mut header, self, names.clone().map(|name| (name, Cell::Text(name))));
            (0..table.len()).for_each(|row| write_record(&mut body, self, names.clone().zip(cells(row))));
        }
        Rendered { header, body, is_one_of_many: list.is_some() }
    }
}

/// A formatted table, for [`TableWriter::write`].
#[derive(Debug)]
pub struct Rendered {
    header: Vec<u8>,
    body: Vec<u8>,
    is_one_of_many: bool,
}

/// Writes one table, or the tables of many lists as one.
#[derive(Debug)]
pub struct TableWriter<W> {
    out: W,
    format: Format,
    /// What ends the output, once it has begun.
    ending: Option<&'static str>,
}

impl<W: Write> TableWriter<W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, format: Format) -> Self {
        Self { out, format, ending: None }
    }

    /// Writes a table that [`Format::render`] has formatted.
    pub fn write(&mut self, table: &Rendered) -> io::Result<()> {
        let (start, between, end) = match (self.format, table.is_one_of_many) {
            (Format::Json, true) => (&b"["[..], ",\n", "]\n"),
            (Format::Json, false) => (&b""[..], "\n", "\n"),
            _ => (&table.header[..], "", ""),
        };
        self.out.write_all(if self.ending.replace(end).is_none() { start } else { between.as_bytes() })?;
        self.out.write_all(&table.body)
    }

    /// Ends the output.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(self.ending.unwrap_or_default().as_bytes())?;
        self.out.flush().map(|()| self.out)
    }
}

/// Appends named cells: a line of TSV or CSV, or a JSON object.
pub fn write_record<'a>(out: &mut Vec<u8>, format: Format, cells: impl IntoIterator<Item = (&'a str, Cell<'a>)>) {
    let (separator, end) = match format {
        Format::Tsv => (b'\t', b'\n'),
        Format::Csv => (b',', b'\n'),
        Format::Json => (b',', b'}'),
    };
    out.extend((format == Format::Json).then_some(b'{'));
    for (name, cell) in cells {
        if format == Format::Json {
            json_field(out, name, |out| write_cell(out, format, cell), separator);
        } else {
            write_cell(out, format, cell);
            out.push(separator);
        }
    }
    out.pop_if(|last| *last == separator);
    out.push(end);
}

#[inline]
fn write_cell(out: &mut Vec<u8>, format: Format, cell: Cell) {
    let (is_json, start) = (format == Format::Json, out.len());
    match cell {
        Cell::Missing => out.extend(if is_json { &b"null"[..] } else { b"NA" }),
        Cell::Integer(number) => out.extend(itoa::Buffer::new().format(number).as_bytes()),
        Cell::Float(number) if number.is_finite() => {
            let mut buffer = zmij::Buffer::new();
            let digits = buffer.format_finite(number);
            out.extend(digits.strip_suffix(".0").filter(|_| !is_json).unwrap_or(digits).as_bytes());
        }
        Cell::Float(number) if number.is_nan() => write_cell(out, format, Cell::Missing),
        // JSON has no number for these.
        Cell::Float(number) if is_json => json_string(out, if number > 0.0 { "Inf" } else { "-Inf" }),
        Cell::Float(number) => out.extend(if number > 0.0 { &b"Inf"[..] } else { b"-Inf" }),
        Cell::Boolean(flag) => out.extend(if flag { &b"true"[..] } else { b"false" }),
        Cell::Text(text) if is_json => json_string(out, text),
        Cell::TextList(list) if is_json => _ = serde_json::to_writer(out, &list.iter().collect::<Vec<_>>()),
        Cell::Text(text) => {
            out.extend(text.as_bytes());
            protect(out, start, format);
        }
        Cell::TextList(list) => {
            for (place, item) in list.iter().enumerate() {
                out.extend((place > 0).then_some(b'/'));
                out.extend_from_slice(item.as_bytes());
            }
            protect(out, start, format);
        }
    }
}

/// Quotes the text from `start` on if it needs that, and in CSV keeps a spreadsheet from running it.
fn protect(out: &mut Vec<u8>, start: usize, format: Format) {
    let is_csv = format == Format::Csv;
    if is_csv && matches!(out[start..].trim_ascii_start().first(), Some(b'=' | b'+' | b'-' | b'@')) {
        out.insert(start, b'\'');
    }
    // Some spreadsheets split at semicolons, which would start a new cell.
    let needs_quotes = |byte: u8| (byte < b' ') | (byte == b'"') | is_csv & ((byte == b',') | (byte == b';'));
    if out[start..].iter().fold(false, |any, &byte| any | needs_quotes(byte)) {
        let text = out.split_off(start);
        out.push(b'"');
        text.into_iter().for_each(|byte| out.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))));
        out.push(b'"');
    }
}

fn json_field(out: &mut Vec<u8>, name: &str, value: impl FnOnce(&mut Vec<u8>), after: u8) {
    json_string(out, name);
    out.push(b':');
    value(out);
    out.push(after);
}

fn json_string(out: &mut Vec<u8>, text: &str) {
    // Writing a string to a vector cannot fail.
    let _ = serde_json::to_writer(out, text);
}
