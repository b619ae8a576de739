//! The best terms, one to a line.

use bayora_core::Table;

use crate::figure::{Figure, GRID, HEADING, LABEL, NOTE};
use crate::scale::{Axis, Dots};
use crate::term::{Term, evidence_title, heading};

/// Term names down the left side, under their namespaces.
pub(crate) struct Lines {
    /// Each line's middle and its text. A heading has no term.
    labels: Vec<(f64, Vec<String>, bool)>,
    /// The middle of each term's line.
    pub(crate) places: Vec<f64>,
    /// Where the labels end, and the plot can begin.
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) bottom: f64,
}

impl Lines {
    pub(crate) fn new<'a>(terms: impl Iterator<Item = &'a Term> + Clone, top: f64) -> Self {
        const LABEL_WIDTH: f64 = 340.0;
        let mut lines = Self { labels: Vec::new(), places: Vec::new(), left: 0.0, top, bottom: top };
        let mut namespace = terms
            .clone()
            .next()
            .filter(|first| terms.clone().all(|term| term.namespace == first.namespace))
            .map(|first| &first.namespace);
        for term in terms {
            if namespace.replace(&term.namespace) != Some(&term.namespace) {
                lines.push(HEADING.wrap(&heading(&term.namespace), LABEL_WIDTH, 1), true);
            }
            let middle =
                lines.push(LABEL.wrap(if term.name.is_empty() { &term.id } else { &term.name }, LABEL_WIDTH, 3), false);
            lines.places.push(middle);
        }
        lines.bottom += 4.0;
        lines
    }

    fn push(&mut self, text: Vec<String>, is_heading: bool) -> f64 {
        let height = if is_heading { 26.0 } else { 8.0 + 13.0 * text.len().max(1) as f64 };
        let middle = self.bottom + height / 2.0 + if is_heading { 3.0 } else { 0.0 };
        self.left = text
            .iter()
            .map(|line| if is_heading { HEADING } else { LABEL }.width_of(line) + 22.0)
            .fold(self.left, f64::max);
        self.labels.push((middle, text, is_heading));
        self.bottom += height;
        middle
    }

    /// The labels, and a rule for each term up to `right`.
    pub(crate) fn draw(&self, figure: &mut Figure, right: f64) {
        for (middle, text, is_heading) in &self.labels {
            figure.lines(self.left - 10.0, *middle, text, if *is_heading { HEADING } else { LABEL }.right());
        }
        self.places.iter().for_each(|&y| figure.line([(self.left, y), (right, y)], GRID, 1.0));
    }
}

/// The best of each namespace, with one for each simplified group. Terms that are not significant only fill a plot
/// that would be shorter than its key.
pub(crate) fn best<'a>(table: &Table, terms: &'a [Term]) -> Vec<&'a Term> {
    const LEAST_LINES: usize = 9;
    let namespaces = table.summary().namespaces.len();
    let each = if namespaces == 1 { 20 } else { 10 };
    let stands_for_itself = |term: &&Term| table.cell(term.row, "representative").text().is_none_or(|id| id == term.id);
    let best_of_each = |is_shown: fn(&&Term) -> bool, each: usize| -> Vec<&Term> {
        let namespaces = terms.chunk_by(|a, b| a.namespace == b.namespace);
        namespaces.flat_map(|terms| terms.iter().filter(is_shown).filter(stands_for_itself).take(each)).collect()
    };
    let significant = best_of_each(|term| term.is_significant, each);
    if significant.len() >= LEAST_LINES {
        return significant;
    }
    let mut shown = best_of_each(
        |term| !term.is_significant && term.count > 0,
        (LEAST_LINES - significant.len()).div_ceil(namespaces),
    );
    shown.extend(significant);
    shown.sort_by_key(|term| term.row);
    shown
}

pub(crate) fn draw(table: &Table, terms: &[&Term]) -> Figure {
    let kinds = [true, false].map(|kind| terms.iter().any(|term| term.is_significant == kind));
    let lines = Lines::new(terms.iter().copied(), if kinds[0] { 8.0 } else { 32.0 });
    let right = lines.left + 360.0;
    let height = (lines.bottom + 44.0).max(lines.top + if kinds[0] { Dots::KEY_HEIGHT - 40.0 } else { 130.0 });
    let mut figure = Figure::new("terms", "The best terms", right + 25.0 + Dots::KEY_WIDTH, height);
    if !kinds[0] {
        figure.text(lines.left, 14.0, "No term is significant. These come closest.", NOTE);
    }
    let folds = terms.iter().map(|term| term.fold.ln());
    let axis = Axis::of_logs(folds.flat_map(|fold| [fold - 0.15, fold + 0.15]).chain([0.0]), (lines.left, right));
    axis.draw_across(&mut figure, lines.top, lines.bottom, "Fold enrichment");
    lines.draw(&mut figure, right);
    let dots = Dots::over(terms.iter().map(|term| term.dot()));
    for (term, &y) in terms.iter().zip(&lines.places) {
        dots.draw(&mut figure, axis.place(term.fold.ln()), y, term.dot(), term.is_significant);
    }
    dots.draw_key(&mut figure, right + 25.0, lines.top + 12.0, &evidence_title(table.summary().options.method), kinds);
    figure
}
