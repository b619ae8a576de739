//! One row of a table, and how a line becomes one.

use std::ops::Index;

use csv_core::{ReadFieldResult, ReaderBuilder};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::Lines;
use crate::{Error, Result, limits};

/// Cells without their padding and quotes. Past the last, every cell is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    text: String,
    cells: Vec<(u32, u32)>,
    pub(crate) line: u64,
}

impl Index<usize> for Row {
    type Output = str;

    #[inline]
    fn index(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |&(start, end)| unpadded(&self.text[start as usize..end as usize]))
    }
}

#[inline]
fn unpadded(cell: &str) -> &str {
    let is_plain = |byte: Option<&u8>| byte.is_none_or(|byte| (b'('..=b'~').contains(byte));
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) { cell } else { trimmed(cell) }
}

#[cold]
fn trimmed(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    ['"', '\''].into_iter().find_map(|mark| cell.strip_prefix(mark)?.strip_suffix(mark)).map_or(cell, str::trim)
}

impl Row {
    /// The number of cells, empty ones at the end included.
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that is not empty.
    pub(crate) fn width(&self) -> usize {
        (0..self.len()).rfind(|&column| !self[column].is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (0..self.len()).map(|column| &self[column])
    }

    /// `#N/A` is a spreadsheet's missing value.
    pub(crate) fn is_comment(&self) -> bool {
        self[0].starts_with(['#', '!']) && !is_blank(&self[0])
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Adds an empty first cell, which R leaves out of the header above its row names.
    pub(super) fn shift_right(&mut self) {
        self.cells.insert(0, (0, 0));
    }

    /// Reads the next line, and those that a quoted cell runs on to.
    pub(super) fn read(&mut self, lines: &mut Lines, delimiter: &mut Delimiter) -> Result<bool> {
        if !lines.advance()? {
            return Ok(false);
        }
        self.line = lines.number();
        self.text.clear();
        self.cells.clear();
        match delimiter.mark {
            // In tab-separated files a quote is often just a character, and one that opened a cell would merge rows.
            b',' | b';' | b' ' if lines.line().contains('"') && !lines.line().starts_with(['#', '!']) => {
                self.read_quoted(lines, &mut delimiter.parser)?;
            }
            _ => {
                self.text.push_str(lines.line());
                self.split_at_each(delimiter.mark);
                if delimiter.mark == b' ' {
                    self.cells.retain(|(start, end)| start < end);
                }
            }
        }
        if self.len() > limits::ROW_CELLS {
            return Err(Error::Limit {
                place: lines.place(self.line),
                limit: format!("{} cells in one row", limits::ROW_CELLS),
            });
        }
        Ok(true)
    }

    /// Cells are too short for a search to pay for each, so this compares a block of bytes at a time.
    #[inline]
    fn split_at_each(&mut self, mark: u8) {
        const BLOCK: usize = 64;
        const PADDING: &str = match str::from_utf8(&[0; BLOCK]) {
            Ok(zeros) => zeros,
            Err(_) => unreachable!(),
        };
        let (length, mut start) = (self.text.len(), 0);
        self.text.push_str(PADDING);
        dispatch!(Level::baseline(), cpu => {
            for (block, offset) in self.text.as_bytes().as_chunks::<BLOCK>().0.iter().zip((0..).step_by(BLOCK)) {
                let mut marks = u8x64::from_slice(cpu, block).simd_eq(mark).to_bitmask();
                while marks != 0 && self.cells.len() < limits::ROW_CELLS {
                    let end = offset + marks.trailing_zeros();
                    self.cells.push((std::mem::replace(&mut start, end + 1), end));
                    marks &= marks - 1;
                }
            }
        });
        self.cells.push((start, length as u32));
        self.text.truncate(length);
    }

    fn read_quoted(&mut self, lines: &mut Lines, parser: &mut csv_core::Reader) -> Result<()> {
        /// A cell that runs on for longer has a stray quote.
        const MOST_LINES: usize = 20;
        let (mut unquoted, mut start, mut length) = (Vec::new(), 0, 0);
        for _ in 0..MOST_LINES {
            unquoted.resize(length + lines.line().len() + 2, 0);
            for mut input in [lines.line().as_bytes(), b"\n"] {
                while !input.is_empty() && self.len() <= limits::ROW_CELLS {
                    let (result, read, written) = parser.read_field(input, &mut unquoted[length..]);
                    (input, length) = (&input[read..], length + written);
                    if let ReadFieldResult::Field { record_end } = result {
                        self.cells.push((std::mem::replace(&mut start, length as u32), length as u32));
                        if record_end || self.len() > limits::ROW_CELLS {
                            self.text.push_str(&String::from_utf8_lossy(&unquoted[..length]));
                            return Ok(());
                        }
                    }
                }
            }
            if !lines.advance()? {
                break;
            }
        }
        Err(Error::content(lines.place(self.line), "a quote opens a cell and is never closed"))
    }
}

/// The mark between cells, and the parser for lines that have quotes.
pub(super) struct Delimiter {
    /// A line feed, which no line has, if there is one cell a line.
    pub(super) mark: u8,
    parser: csv_core::Reader,
}

impl Delimiter {
    pub(super) fn new(mark: u8) -> Self {
        Self { mark, parser: ReaderBuilder::new().delimiter(mark).build() }
    }
}

/// Whether a cell stands for no value.
pub(crate) fn is_blank(cell: &str) -> bool {
    matches!(
        cell,
        "" | "-" | "--" | "---" | "." | "NA" | "<NA>" | "N/A" | "n/a" | "#N/A" | "NaN" | "NULL" | "null" | "None"
    )
}

/// A cell as a number, with a decimal point or a decimal comma, and with a minus as typesetters write it.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
    parsed.ok().filter(|number: &f64| !number.is_nan())
}
