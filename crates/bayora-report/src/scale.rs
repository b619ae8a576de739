//! From values to places, colours and sizes, each with its key.

use bayora_core::short_number;

use crate::figure::{Figure, GRID, INK, LABEL, MUTED, NOTE};

/// A straight scale from values to pixels.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    low: f64,
    high: f64,
    pixels: (f64, f64),
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that covers the finite ones of `values`, with round numbers for ticks.
    pub(crate) fn over(values: impl IntoIterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let (low, high) = extent(values);
        let rough = (high - low) / ((pixels.1 - pixels.0).abs() / 60.0).max(3.0);
        let unit = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|multiple| multiple * unit >= 0.8 * rough).unwrap_or(10.0) * unit;
        let digits = (-step.log10().floor()).max(0.0) as usize;
        let ticks =
            ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64).map(|tick| tick as f64 * step);
        Self { low, high, pixels, ticks: ticks.map(|tick| (tick, format!("{tick:.digits$}"))).collect() }
    }

    /// An axis of natural logarithms, whose ticks show the numbers themselves.
    pub(crate) fn of_logs(values: impl IntoIterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let linear = Self::over(values, pixels);
        let span = linear.high - linear.low;
        let multiples: &[f64] = match span {
            ..1.5 => {
                return Self {
                    ticks: Self::over([linear.low.exp(), linear.high.exp()], pixels)
                        .ticks
                        .into_iter()
                        .map(|(tick, label)| (tick.ln(), label))
                        .collect(),
                    ..linear
                };
            }
            ..7.0 => &[1.0, 2.0, 5.0],
            _ => &[1.0],
        };
        let decades = (-30..=30).filter(|decade| decade % (1 + (span / 14.0) as i32) == 0);
        let ticks = decades.flat_map(|decade| {
            multiples.iter().map(move |multiple| format!("{multiple}e{decade}").parse().unwrap_or(1.0))
        });
        let label = |tick: f64| if (1e-3..1e5).contains(&tick) { tick.to_string() } else { format!("{tick:e}") };
        let ticks =
            ticks.map(|tick: f64| (tick.ln(), label(tick))).filter(|(at, _)| (linear.low..=linear.high).contains(at));
        Self { ticks: ticks.collect(), ..linear }
    }

    pub(crate) fn place(&self, value: f64) -> f64 {
        self.pixels.0 + ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) * (self.pixels.1 - self.pixels.0)
    }

    /// Grid lines from `top` to `bottom`, with their numbers and a title below.
    pub(crate) fn draw_across(&self, figure: &mut Figure, top: f64, bottom: f64, title: &str) {
        for (tick, label) in &self.ticks {
            figure.line([(self.place(*tick), top), (self.place(*tick), bottom)], GRID, 1.0);
            figure.text(self.place(*tick), bottom + 11.0, label, NOTE.centred());
        }
        figure.line([(self.pixels.0, bottom), (self.pixels.1, bottom)], MUTED, 1.0);
        figure.text(f64::midpoint(self.pixels.0, self.pixels.1), bottom + 29.0, title, LABEL.centred());
    }

    /// Grid lines from `left` to `right`, with their numbers on the left.
    pub(crate) fn draw_upright(&self, figure: &mut Figure, left: f64, right: f64) {
        for (tick, label) in &self.ticks {
            figure.line([(left, self.place(*tick)), (right, self.place(*tick))], GRID, 1.0);
            figure.text(left - 5.0, self.place(*tick), label, NOTE.right());
        }
    }
}

/// The least and the greatest of the finite values, pushed apart if they are equal.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    match finite.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value))) {
        (low, high) if high - low > 1e-9 * high.abs() => (low, high),
        (low, high) if low <= high => (low - 0.5, high + 0.5),
        _ => (0.0, 1.0),
    }
}

/// One hue from light to dark, so that it reads without colour vision and in grey print.
pub(crate) fn shade(share: f64) -> String {
    let [red, green, blue] = [(198.0, 8.0), (222.0, 58.0), (240.0, 125.0)]
        .map(|(light, dark): (f64, f64)| (light + share.clamp(0.0, 1.0) * (dark - light)) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Dots whose area is a count and whose shade is the strength of the evidence. A hollow dot is not significant.
pub(crate) struct Dots {
    largest_count: f64,
    evidence: (f64, f64),
}

impl Dots {
    pub(crate) const KEY_WIDTH: f64 = 135.0;
    pub(crate) const KEY_HEIGHT: f64 = 250.0;

    /// From each dot's count and evidence.
    pub(crate) fn over(dots: impl Iterator<Item = (u32, f64)> + Clone) -> Self {
        let largest_count = dots.clone().map(|(count, _)| count).max().unwrap_or(0).max(1).into();
        Self { largest_count, evidence: (0.0, extent(dots.map(|(_, evidence)| evidence).chain([0.0, 1.0])).1) }
    }

    pub(crate) fn draw(
        &self,
        figure: &mut Figure,
        x: f64,
        y: f64,
        (count, evidence): (u32, f64),
        is_significant: bool,
    ) {
        let radius = (9.0 * (f64::from(count) / self.largest_count).sqrt()).max(2.5);
        let fill = if is_significant { shade(evidence / self.evidence.1) } else { "#fff".into() };
        figure.circle(x, y, radius, &fill, if is_significant { INK } else { MUTED });
    }

    /// The key, from its top left corner. The scale of shades is left out if no dot has one.
    pub(crate) fn draw_key(
        &self,
        figure: &mut Figure,
        x: f64,
        mut y: f64,
        evidence_title: &str,
        [any_filled, any_hollow]: [bool; 2],
    ) {
        figure.text(x, y, "Study genes", LABEL);
        let mut counts = [1.0, 0.4, 0.1].map(|share| (share * self.largest_count).ceil() as u32).to_vec();
        counts.dedup();
        for count in counts {
            y += 21.0;
            self.draw(figure, x + 9.0, y, (count, 0.3 * self.evidence.1), any_filled);
            figure.text(x + 25.0, y, &count.to_string(), NOTE);
        }
        if any_filled {
            y += 32.0;
            figure.text(x, y, evidence_title, LABEL);
            (0..20).for_each(|step| {
                figure.rectangle(
                    [x, y + 14.0 + 4.0 * f64::from(step), 16.0, 4.5],
                    &shade(1.0 - f64::from(step) / 19.0),
                    "none",
                );
            });
            figure.text(x + 25.0, y + 18.0, &short_number(self.evidence.1), NOTE);
            y += 91.0;
            figure.text(x + 25.0, y, "0", NOTE);
        }
        if any_hollow {
            figure.circle(x + 9.0, y + 28.0, 5.0, "#fff", MUTED);
            figure.text(x + 25.0, y + 28.0, "not significant", NOTE);
        }
    }
}
