//! Traces of the chains, and intervals of the best terms.

use bayora_core::{Method, Sampler, Table};

use crate::dot_plot::Lines;
use crate::figure::{Figure, HEADING, INK, MUTED, NOTE, SERIES};
use crate::scale::Axis;
use crate::term::{Term, heading};

const CHAINS_SHOWN: usize = 4;
const PARAMETERS_SHOWN: usize = 3;
const MOST_POINTS: usize = 400;

/// Evenly spaced draws of a few parameters and chains of one namespace.
#[derive(Debug, Default)]
struct Trace {
    namespace: String,
    parameters: Vec<String>,
    /// For each kept draw, chain after chain.
    kept: Vec<Vec<f64>>,
    seen: usize,
    /// Every 2^this-th draw is kept.
    doublings: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Traces(Vec<Trace>);

impl Traces {
    pub(crate) fn add(&mut self, sampler: &Sampler) {
        let draws = sampler.draws();
        if self.0.is_empty() {
            let trace = |layout: &bayora_core::Layout| Trace {
                namespace: layout.namespace.clone(),
                parameters: layout.parameters.iter().take(PARAMETERS_SHOWN).cloned().collect(),
                ..Trace::default()
            };
            self.0 = sampler.layouts().iter().map(trace).collect();
        }
        let trace = &mut self.0[draws.namespace];
        for draw in draws.values.chunks((draws.chains * draws.parameters).max(1)) {
            if trace.seen.is_multiple_of(1 << trace.doublings) {
                if trace.kept.len() == MOST_POINTS {
                    trace.kept = std::mem::take(&mut trace.kept).into_iter().step_by(2).collect();
                    trace.doublings += 1;
                }
                let chains = draw.chunks(draws.parameters).take(CHAINS_SHOWN);
                trace.kept.push(chains.flat_map(|chain| &chain[..trace.parameters.len()]).copied().collect());
            }
            trace.seen += 1;
        }
    }

    /// A row of panels for each namespace.
    pub(crate) fn draw(&self) -> Option<Figure> {
        const ROW: f64 = 190.0;
        const WIDTH: f64 = 930.0;
        let traces: Vec<&Trace> = self.0.iter().filter(|trace| trace.kept.len() > 1).take(6).collect();
        traces.first()?;
        let mut figure = Figure::new("traces", "Traces of four chains", WIDTH, ROW * traces.len() as f64);
        for (row, trace) in traces.iter().enumerate() {
            let (top, parameters) = (ROW * row as f64, trace.parameters.len());
            figure.text(10.0, top + 14.0, &heading(&trace.namespace), HEADING);
            for (parameter, name) in trace.parameters.iter().enumerate() {
                let panel = WIDTH / parameters as f64;
                let (left, right) = (panel * parameter as f64 + 52.0, panel * (parameter + 1) as f64 - 20.0);
                let chain = |chain: usize| trace.kept.iter().map(move |draw| draw[chain * parameters + parameter]);
                let across = Axis::over([0.0, trace.seen as f64], (left, right));
                let upright = Axis::over((0..CHAINS_SHOWN).flat_map(chain), (top + ROW - 42.0, top + 44.0));
                across.draw_across(&mut figure, top + 44.0, top + ROW - 42.0, "Draw");
                upright.draw_upright(&mut figure, left, right);
                figure.text(left, top + 33.0, &NOTE.wrap(name, right - left, 1).concat(), NOTE);
                for (place, colour) in SERIES[2..].iter().enumerate() {
                    let points = chain(place)
                        .enumerate()
                        .map(|(draw, value)| (across.place((draw << trace.doublings) as f64), upright.place(value)));
                    figure.line(points, colour, 0.6);
                }
            }
        }
        Some(figure)
    }
}

/// For the B-value, the credible interval of each odds ratio. For select, each posterior beside its group's.
pub(crate) fn intervals(table: &Table, terms: &[&Term]) -> Option<Figure> {
    let is_select = table.summary().options.method == Method::Select;
    let bounds = |term: &Term| {
        let number = |column| table.cell(term.row, column).number();
        let (posterior, error) = (number("posterior"), 2.0 * number("mcse"));
        if is_select {
            [posterior - error, posterior, posterior + error]
        } else {
            ["phi_low", "phi_mean", "phi_high"].map(number)
        }
    };
    let terms: Vec<&Term> = terms.iter().copied().filter(|term| !bounds(term)[1].is_nan()).collect();
    terms.first()?;
    let lines = Lines::new(terms.iter().copied(), 8.0);
    let right = lines.left + 440.0;
    let mut figure = Figure::new("intervals", "Posteriors of the best terms", right + 25.0, lines.bottom + 44.0);
    let (axis, title, reference) = if is_select {
        let title = "Posterior of the term (● ± 2 MCSE) and of its group (○)";
        (Axis::over([-0.02, 1.02], (lines.left, right)), title, table.summary().options.select.cutoff)
    } else {
        let ends = terms.iter().flat_map(|term| bounds(term)).chain([0.0]).flat_map(|end| [end - 0.05, end + 0.05]);
        (
            Axis::of_logs(ends, (lines.left, right)),
            "Odds ratio of the term's own genes, with its 95% credible interval",
            0.0,
        )
    };
    axis.draw_across(&mut figure, lines.top, lines.bottom, title);
    lines.draw(&mut figure, right);
    figure.path(format!("M{:.1} {}V{}", axis.place(reference), lines.top, lines.bottom), MUTED, 1.0, true);
    for (term, &y) in terms.iter().zip(&lines.places) {
        let [low, middle, high] = bounds(term).map(|bound| axis.place(bound));
        let group = table.cell(term.row, "group_posterior").number();
        if !group.is_nan() {
            figure.circle(axis.place(group), y, 6.0, "#fff", INK);
        }
        figure.line([(low, y), (high, y)], SERIES[4], 2.0);
        figure.circle(middle, y, 3.5, SERIES[4], "none");
    }
    Some(figure)
}
