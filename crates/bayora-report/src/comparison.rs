//! Terms against lists.

use std::collections::HashSet;

use bayora_core::Method;

use crate::dot_plot::Lines;
use crate::figure::{Figure, GRID, LABEL, Style};
use crate::scale::Dots;
use crate::term::{Term, evidence_title};

/// The lists that the plot has room for.
pub(crate) const MOST_LISTS: usize = 30;
const MOST_TERMS: usize = 40;

/// Each list comes with its significant terms, best first. Every list's best term is shown, then every list's second
/// best, and so on while there is room.
pub(crate) fn draw(lists: &[(String, Vec<Term>)], method: Method) -> Option<Figure> {
    let mut seen = HashSet::new();
    let in_turn = (0..10)
        .flat_map(|rank| lists.iter().enumerate().filter_map(move |(list, (_, terms))| Some((list, terms.get(rank)?))));
    let mut shown: Vec<(usize, &Term)> =
        in_turn.filter(|(_, term)| seen.insert(term.number)).take(MOST_TERMS).collect();
    shown.sort_by_key(|&(list, term)| (&term.namespace, list));
    shown.first()?;

    const COLUMN: f64 = 30.0;
    let names: Vec<String> = lists.iter().map(|(name, _)| shorten(name)).collect();
    let widest = names.iter().map(|name| LABEL.width_of(name)).fold(0.0, f64::max);
    let (style, column, top) = match widest {
        ..60.0 if lists.len() <= 10 || widest < COLUMN - 4.0 => (LABEL.centred(), (widest + 10.0).max(COLUMN), 26.0),
        _ => (Style { angle: -45.0, ..LABEL }, COLUMN, 0.72 * widest + 26.0),
    };
    let lines = Lines::new(shown.iter().map(|&(_, term)| term), top);
    let right = lines.left + column * lists.len() as f64;
    let height = (lines.bottom + 8.0).max(top + Dots::KEY_HEIGHT - 40.0);
    let mut figure = Figure::new("comparison", "Significant terms by list", right + 25.0 + Dots::KEY_WIDTH, height);
    lines.draw(&mut figure, right);

    let cell = |terms: &[Term], number: usize| terms.iter().find(|term| term.number == number).map(Term::dot);
    let cells = lists.iter().flat_map(|(_, terms)| shown.iter().filter_map(|(_, term)| cell(terms, term.number)));
    let dots = Dots::over(cells.collect::<Vec<_>>().into_iter());
    for (place, ((_, terms), name)) in lists.iter().zip(&names).enumerate() {
        let x = lines.left + column * (place as f64 + 0.5);
        figure.line([(x, top), (x, lines.bottom)], GRID, 1.0);
        figure.text(x, top - 11.0, name, style);
        for (&(_, term), &y) in shown.iter().zip(&lines.places) {
            cell(terms, term.number).inspect(|&dot| dots.draw(&mut figure, x, y, dot, true));
        }
    }
    dots.draw_key(&mut figure, right + 25.0, top + 12.0, &evidence_title(method), [true, false]);
    Some(figure)
}

/// A list that is named by a long path keeps its end, which is where lists differ.
fn shorten(name: &str) -> String {
    const WIDTH: f64 = 190.0;
    let ends = name.match_indices(['/', '\\']).map(|(place, _)| format!("…{}", &name[place..]));
    let fitting = [name.to_owned()].into_iter().chain(ends).find(|end| LABEL.width_of(end) <= WIDTH);
    LABEL.wrap(fitting.as_deref().unwrap_or(name), WIDTH, 1).concat()
}
