//! A table whose delimiter, title and header are found from its first rows.

use std::collections::{BTreeMap, VecDeque};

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
/// How far down a header can be.
const TITLE_ROWS: usize = 30;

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
        0..self.sample.iter().map(Row::width).max().unwrap_or(0).max(self.header.width()).min(500)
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

    /// Takes the header off the rows, with any title above it. `is_data` tells a cell that only a row of data could
    /// hold, and `named` has the names that the user gave to columns.
    pub(crate) fn take_header(&mut self, named: &[&Option<String>], is_data: impl Fn(&str) -> bool) {
        let width = self.width();
        let named: Vec<String> = named
            .iter()
            .copied()
            .flatten()
            .filter(|name| number(name).is_none())
            .map(|name| normalised(name))
            .collect();
        let is_name =
            |cell: &&str| Heading::of(cell).is_some() || !named.is_empty() && named.contains(&normalised(cell));
        let names = |row: &Row| row.cells().take(500).filter(is_name).count();
        let is_data_row = |row: &Row| {
            let (names, data) = (names(row), row.cells().take(500).filter(|cell| is_data(cell)).count());
            data > 0
                && (names == 0
                    || names == 1 && row.width() <= 2 && row.cells().any(|cell| number(cell).is_some())
                    || row.cells().any(|cell| is_name(&cell) && is_data(cell)) && names == 1)
        };
        let leading = self.sample.iter().take(TITLE_ROWS).take_while(|row| !is_data_row(row)).count();
        let is_named = |&place: &usize| names(&self.sample[place]) > self.sample.get(place + 1).map_or(0, names);
        let by_names =
            (0..leading).filter(is_named).max_by_key(|&place| (names(&self.sample[place]), self.sample[place].width()));
        // Failing that, a header is words above numbers.
        let is_numeric = |column: usize| {
            self.sample.len() > 1
                && self
                    .sample
                    .iter()
                    .rev()
                    .take(3)
                    .take(self.sample.len() - 1)
                    .all(|row| number(&row[column]).is_some())
        };
        let by_kind = (0..leading).rfind(|&place| {
            let row = &self.sample[place];
            width > 1
                && row.width() + 1 >= width
                && row.width() > 1
                && (0..row.width())
                    .any(|column| !is_blank(&row[column]) && number(&row[column]).is_none() && is_numeric(column))
        });
        if let Some(place) = by_names.filter(|&place| self.sample[place].width() > 1 || width <= 2).or(by_kind) {
            self.sample.drain(..place);
            self.header = self.sample.pop_front().unwrap_or_default();
        } else if let Some(comment) = self.preamble.pop_if(|row| row.width() >= width && names(row) > 0) {
            self.header = comment;
        } else {
            let is_title = |row: &&Row| row.width() < width && !row.cells().any(&is_data);
            self.sample.drain(..self.sample.iter().take(TITLE_ROWS).take_while(is_title).count());
        }
        let (header, widest) = (&self.header, self.sample.iter().map(Row::width).max().unwrap_or(0));
        let starts_with_genes = Heading::of(&header[0]).is_some_and(Heading::is_of_genes);
        if header.len() > 0
            && header.width() + 1 == widest
            && self.width() >= header.width()
            && (!starts_with_genes || header.len() + 1 == self.width())
        {
            self.header.shift_right();
        }
        self.headings = self.header.cells().map(Heading::of).collect();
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

/// The most common value, the larger of two that tie, and how often it occurs.
fn commonest(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count)
}

/// Tabs, if half of the lines have them. Otherwise the mark that most lines have equally often, with semicolons
/// before commas because of decimal commas. Spaces count only if nearly all lines agree.
fn find_delimiter(lines: &Lines) -> u8 {
    let sample: Vec<&str> =
        lines.sample().filter(|line| !line.trim_start_matches('"').starts_with(['#', '!'])).take(200).collect();
    let marks_in = |line: &str, mark: char| -> usize {
        let outside_quotes = line.split('"').step_by(2);
        outside_quotes
            .map(|part| part.match_indices(mark).filter(|&(at, _)| mark != ' ' || !part[..at].ends_with(' ')).count())
            .sum()
    };
    let counts = |mark| sample.iter().map(move |line| marks_in(line, mark)).filter(|&marks| marks > 0);
    let is_common = |mark| counts(mark).count() > 0 && 2 * counts(mark).count() >= sample.len();
    let agreeing = |mark| commonest(counts(mark)).map_or(0, |(_, lines)| lines);
    // A title, or R's short header, may differ from the rest.
    let is_regular =
        |mark| agreeing(mark) + (sample.len() / 10).max(2) >= sample.len() && 2 * agreeing(mark) > sample.len();
    match (is_common(';'), is_common(',')) {
        _ if sample.iter().any(|line| line.contains('\t'))
            && (is_common('\t') || !is_regular(',') && !is_regular(';')) =>
        {
            b'\t'
        }
        (true, true) if agreeing(',') > agreeing(';') => b',',
        (true, _) if !is_regular(' ') || is_regular(';') => b';',
        (_, true) if !is_regular(' ') || is_regular(',') => b',',
        _ if sample.len() > 1 && is_regular(' ') => b' ',
        _ => b'\n',
    }
}
