//! The curves of a simulation.

use bayora_core::{CurvePoint, Performance};

use crate::Plot;
use crate::figure::{Figure, LABEL, NOTE, SERIES, Style};
use crate::scale::Axis;

/// The precision-recall and ROC curves, unless no term was active.
pub fn performance_plots(performances: &[Performance]) -> Vec<Plot> {
    if performances.iter().all(|performance| performance.curve.is_empty()) {
        return Vec::new();
    }
    // Among thousands of terms all the differences lie at tiny false-positive rates.
    let rates = performances.iter().flat_map(|performance| &performance.curve).map(|point| point.false_positive_rate);
    let least = rates.filter(|&rate| rate > 0.0).fold(0.01, f64::min);
    let precision_recall = Chart {
        name: "precision-recall",
        titles: ["Recall", "Precision"],
        across: Axis::over([0.0, 1.0], (LEFT, RIGHT)),
        point: &|point| (point.recall, point.precision),
        area: |performance| performance.pr_area,
    };
    let roc = Chart {
        name: "roc",
        titles: ["False-positive rate", "Recall"],
        across: Axis::of_logs([least.ln(), 0.0], (LEFT, RIGHT)),
        point: &|point| (point.false_positive_rate.ln(), point.recall),
        area: |performance| performance.roc_area,
    };
    [precision_recall, roc].map(|chart| chart.draw(performances).plot()).into()
}

const LEFT: f64 = 58.0;
const RIGHT: f64 = 458.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 354.0;

struct Chart<'a> {
    name: &'a str,
    titles: [&'a str; 2],
    across: Axis,
    point: &'a dyn Fn(&CurvePoint) -> (f64, f64),
    area: fn(&Performance) -> f64,
}

impl Chart<'_> {
    fn draw(&self, performances: &[Performance]) -> Figure {
        let mut figure = Figure::new(
            self.name,
            &format!("{} against {}", self.titles[1], self.titles[0].to_lowercase()),
            RIGHT + 190.0,
            BOTTOM + 44.0,
        );
        let upright = Axis::over([0.0, 1.0], (BOTTOM, TOP));
        self.across.draw_across(&mut figure, TOP, BOTTOM, self.titles[0]);
        upright.draw_upright(&mut figure, LEFT, RIGHT);
        figure.text(20.0, f64::midpoint(TOP, BOTTOM), self.titles[1], Style { angle: -90.0, ..LABEL.centred() });
        figure.text(RIGHT + 180.0, TOP + 8.0, "area", NOTE.right());
        for (place, performance) in performances.iter().enumerate() {
            let (colour, y) = (SERIES[performance.method as usize % SERIES.len()], TOP + 28.0 + 20.0 * place as f64);
            let width = if performance.method.samples() { 2.5 } else { 1.4 };
            let points = performance.curve.iter().map(self.point);
            figure.line(points.map(|(x, y)| (self.across.place(x), upright.place(y))), colour, width);
            figure.line([(RIGHT + 24.0, y), (RIGHT + 48.0, y)], colour, width);
            figure.text(RIGHT + 55.0, y, performance.method.name(), LABEL);
            figure.text(RIGHT + 180.0, y, &format!("{:.3}", (self.area)(performance)), LABEL.right());
        }
        figure
    }
}
