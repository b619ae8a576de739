//! Telling a table's delimiter, title and header from its first rows.

use std::collections::{BTreeMap, VecDeque};

use super::sheet::MOST_COLUMNS;
use super::{Heading, Lines, Row, is_blank, normalised, number};

/// The most common value, the larger of two that tie, and how often it occurs.
pub(super) fn commonest(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count)
}

/// Tabs, if half of the lines have them. Otherwise the mark that most lines have equally often, or of two such the one
/// that comes first, since the other may be a decimal comma or divide terms. Spaces count only if nearly all lines
/// agree.
pub(super) fn find_delimiter(lines: &Lines) -> u8 {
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
    let comma_is_first = sample.last().and_then(|line| line.chars().find(|c| matches!(c, ',' | ';'))) == Some(',');
    match (is_common(';'), is_common(',')) {
        _ if sample.iter().any(|line| line.contains('\t'))
            && (is_common('\t') || !is_regular(',') && !is_regular(';')) =>
        {
            b'\t'
        }
        (true, true) if (agreeing(','), comma_is_first) > (agreeing(';'), false) => b',',
        (true, _) if !is_regular(' ') || is_regular(';') => b';',
        (_, true) if !is_regular(' ') || is_regular(',') => b',',
        _ if sample.len() > 1 && is_regular(' ') => b' ',
        _ => b'\n',
    }
}

/// How far down a header can be.
const TITLE_ROWS: usize = 30;

pub(super) struct HeaderFinder<'a, F> {
    pub(super) rows: &'a VecDeque<Row>,
    /// The usual width of the rows.
    pub(super) width: usize,
    /// The normalised names that the user gave to columns.
    pub(super) named: Vec<String>,
    pub(super) is_data: F,
}

impl<F: Fn(&str) -> bool> HeaderFinder<'_, F> {
    fn is_name(&self, cell: &str) -> bool {
        Heading::of(cell).is_some() || !self.named.is_empty() && self.named.contains(&normalised(cell))
    }

    fn names(&self, row: &Row) -> usize {
        row.cells().take(MOST_COLUMNS).filter(|cell| self.is_name(cell)).count()
    }

    /// Names such as `stat` and `rank` are also synonyms of genes, and one cell of a row of data can say `gene`.
    fn is_data_row(&self, row: &Row) -> bool {
        let cells = || row.cells().take(MOST_COLUMNS);
        match self.names(row) {
            0 => cells().any(&self.is_data),
            1 => cells()
                .any(|cell| self.is_name(cell) && (self.is_data)(cell) || row.width() <= 2 && number(cell).is_some()),
            _ => false,
        }
    }

    /// Above the first row of data: the row with the most known names, or else the last that has words above numbers.
    pub(super) fn header_row(&self) -> Option<usize> {
        let leading = 0..self.rows.iter().take(TITLE_ROWS).take_while(|row| !self.is_data_row(row)).count();
        let names_at = |place: usize| self.rows.get(place).map_or(0, |row| self.names(row));
        let named =
            leading.clone().filter(|&place| names_at(place) > names_at(place + 1) && !self.continues_table(place));
        let best_named = named.max_by_key(|&place| (names_at(place), self.rows[place].width()));
        // One word above a wide table is a title.
        let is_wide_enough = |&place: &usize| self.rows[place].width() > 1 || self.width <= 2;
        best_named
            .filter(is_wide_enough)
            .or_else(|| leading.rev().find(|&place| self.has_words_above_numbers(&self.rows[place])))
    }

    /// Whether a row with known names is data all the same: the row above has the same names in the same places, or it
    /// has only one and the two rows above are as wide as the table.
    fn continues_table(&self, place: usize) -> bool {
        let (row, mut above) = (&self.rows[place], self.rows.range(..place).rev());
        let repeats =
            |above: &Row| row.cells().enumerate().all(|(column, cell)| !self.is_name(cell) || above[column] == *cell);
        let full_rows = above.clone().take_while(|above| self.width > 1 && above.width() == self.width).count();
        above.next().is_some_and(repeats) || self.names(row) == 1 && full_rows >= 2
    }

    fn has_words_above_numbers(&self, row: &Row) -> bool {
        let last_rows = || self.rows.iter().skip(1).rev().take(3);
        let is_numeric = |column: usize| last_rows().len() > 0 && last_rows().all(|row| number(&row[column]).is_some());
        let is_word = |cell: &str| !is_blank(cell) && number(cell).is_none();
        row.width() > 1
            && row.width() + 1 >= self.width
            && (0..row.width()).any(|column| is_word(&row[column]) && is_numeric(column))
    }

    /// As `#query` of eggNOG-mapper and `#tax_id` of NCBI are.
    pub(super) fn is_commented_header(&self, comment: &Row) -> bool {
        comment.width() >= self.width && self.names(comment) > 0
    }

    /// The narrow rows without data that stand above a table with no header.
    pub(super) fn title_rows(&self) -> usize {
        self.rows
            .iter()
            .take(TITLE_ROWS)
            .take_while(|row| row.width() < self.width && !row.cells().any(&self.is_data))
            .count()
    }
}
