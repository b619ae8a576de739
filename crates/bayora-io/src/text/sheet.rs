//! A table whose delimiter, title and header are found from its first rows.

use std::collections::VecDeque;

use super::guessing::{HeaderFinder, commonest, find_delimiter};
use super::row::Delimiter;
use super::{Heading, Input, Lines, Row, is_blank, normalised, number};
use crate::error::quote;
use crate::{Error, Result};

/// The rows of a file that are neither empty nor comments.
pub(crate) struct Sheet<'a> {
    lines: Lines<'a>,
    delimiter: Delimiter,
    /// The comments above the first row.
    pub(crate) preamble: Vec<Row>,
    /// The first rows, which [`Self::read`] has yet to return.
    pub(crate) sample: VecDeque<Row>,
    /// Empty unless [`Self::take_header`] found one.
    pub(crate) header: Row,
    headings: Vec<Option<Heading>>,
}

const SAMPLE_ROWS: usize = 3000;
const SAMPLE_BYTES: usize = 512 << 10;
/// The columns that are searched for genes and terms.
pub(super) const MOST_COLUMNS: usize = 500;

impl<'a> Sheet<'a> {
    pub(crate) fn open(input: Input<'a>) -> Result<Self> {
        Self::of_lines(Lines::open(input)?)
    }

    pub(crate) fn of_lines(mut lines: Lines<'a>) -> Result<Self> {
        let mut delimiter = Delimiter::new(find_delimiter(&lines));
        let (mut preamble, mut sample, mut bytes, mut row) = (Vec::new(), VecDeque::new(), 0, Row::default());
        while sample.len() < SAMPLE_ROWS && bytes < SAMPLE_BYTES && row.read(&mut lines, &mut delimiter)? {
            if row.is_comment() && sample.is_empty() {
                // The first comments name the format and the last may be the header.
                preamble.truncate(99);
                preamble.push(row.clone());
            } else if !row.is_comment() && row.width() > 0 {
                bytes += row.bytes();
                sample.push_back(row.clone());
            }
        }
        if sample.is_empty() {
            return Err(lines.error("there is nothing in it to read"));
        }
        Ok(Self { lines, delimiter, preamble, sample, header: Row::default(), headings: Vec::new() })
    }

    /// Reads the next row into `row`, if there is one.
    #[inline]
    pub(crate) fn read(&mut self, row: &mut Row) -> Result<bool> {
        if let Some(sampled) = self.sample.pop_front() {
            *row = sampled;
            return Ok(true);
        }
        while row.read(&mut self.lines, &mut self.delimiter)? {
            if !row.is_comment() && row.cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The most common width of the sampled rows, the larger of two that tie.
    pub(crate) fn width(&self) -> usize {
        commonest(self.sample.iter().map(Row::width)).map_or(0, |(width, _)| width)
    }

    /// The greatest width of any, within reason.
    pub(crate) fn columns(&self) -> std::ops::Range<usize> {
        0..self.sample.iter().map(Row::width).max().unwrap_or(0).max(self.header.width()).min(MOST_COLUMNS)
    }

    /// A column's sampled cells that hold a value.
    pub(crate) fn values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().map(move |row| &row[column]).filter(|cell| !is_blank(cell))
    }

    /// Whether a column has values, and at least nine in ten of them pass a test.
    pub(crate) fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let (all, passed) =
            self.values(column).fold((0, 0), |(all, passed), cell| (all + 1, passed + usize::from(test(cell))));
        all > 0 && 10 * passed >= 9 * all
    }

    /// Takes the header off the rows, with any title above it. `named` has the names that the user gave to columns, and
    /// `is_data` tells a cell that a row of data would hold.
    pub(crate) fn take_header(&mut self, named: &[&Option<String>], is_data: impl Fn(&str) -> bool) {
        let named = named.iter().copied().flatten().filter(|name| number(name).is_none());
        let finder = HeaderFinder {
            rows: &self.sample,
            width: self.width(),
            named: named.map(|name| normalised(name)).collect(),
            is_data,
        };
        let rows_above = match finder.header_row() {
            Some(place) => {
                self.header = self.sample[place].clone();
                place + 1
            }
            None => match self.preamble.last().filter(|comment| finder.is_commented_header(comment)) {
                Some(comment) => {
                    self.header = comment.clone();
                    0
                }
                None => finder.title_rows(),
            },
        };
        self.sample.drain(..rows_above);
        if self.lacks_name_for_row_names() {
            self.header.shift_right();
        }
        self.headings = self.header.cells().take(MOST_COLUMNS).map(Heading::of).collect();
    }

    /// R's header is one field short. A spreadsheet that saves such a file pads it at the wrong end.
    fn lacks_name_for_row_names(&self) -> bool {
        let (header, widest) = (&self.header, self.sample.iter().map(Row::width).max().unwrap_or(0));
        let starts_with_genes = Heading::of(&header[0]).is_some_and(Heading::is_of_genes);
        let is_short = self.has_header() && header.width() + 1 == widest && self.width() >= header.width();
        is_short && (!starts_with_genes || header.len() + 1 == self.width())
    }

    pub(crate) fn has_header(&self) -> bool {
        self.header.len() > 0
    }

    /// The columns whose name has this meaning.
    pub(crate) fn headed(&self, test: impl Fn(Heading) -> bool) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |&column| self.headings[column].is_some_and(&test))
    }

    pub(crate) fn first_headed(&self, heading: Heading) -> Option<usize> {
        self.headed(|other| other == heading).next()
    }

    /// The column that the user named, or numbered from 1.
    pub(crate) fn chosen(&self, name: &Option<String>) -> Result<Option<usize>> {
        let Some(name) = name else { return Ok(None) };
        let exactly = self.header.cells().position(|cell| cell == name);
        let loosely = || self.header.cells().position(|cell| normalised(cell) == normalised(name));
        let by_number = || name.parse::<usize>().ok()?.checked_sub(1).filter(|column| self.columns().contains(column));
        match exactly.or_else(loosely).or_else(by_number) {
            Some(column) => Ok(Some(column)),
            None => {
                Err(self.error(format!("there is no column {}, only {}", quote(name), self.labels(self.columns()))))
            }
        }
    }

    /// Columns by name, or else by number, for a message.
    pub(crate) fn labels(&self, columns: impl IntoIterator<Item = usize>) -> String {
        let label = |column: usize| {
            if self.header[column].is_empty() { (column + 1).to_string() } else { quote(&self.header[column]) }
        };
        columns.into_iter().take(30).map(label).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn name(&self) -> &str {
        &self.lines.name
    }

    pub(crate) fn error(&self, reason: impl Into<String>) -> Error {
        self.lines.error(reason)
    }

    pub(crate) fn error_at(&self, row: &Row, reason: impl Into<String>) -> Error {
        Error::content(self.lines.place(row.line), reason)
    }
}
