//! A drawing, which a template turns into SVG with all text escaped.

use std::fmt::Write;

use askama::Template;

use crate::Plot;

pub(crate) const INK: &str = "#1c2430";
pub(crate) const MUTED: &str = "#5b6675";
pub(crate) const GRID: &str = "#e3e6ea";
/// Okabe and Ito's colours, which stay apart under every common colour blindness.
pub(crate) const SERIES: [&str; 6] = ["#000000", "#56b4e9", "#009e73", "#e69f00", "#0072b2", "#d55e00"];

#[derive(Clone, Debug, Template)]
#[template(path = "figure.svg", escape = "html")]
pub(crate) struct Figure {
    /// The file's name, without its ending.
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) width: f64,
    pub(crate) height: f64,
    shapes: Vec<Shape>,
}

#[derive(Clone, Debug)]
enum Shape {
    Text { x: f64, y: f64, text: String, style: Style },
    Path { data: String, fill: String, stroke: &'static str, width: f64, is_dashed: bool },
    Circle { x: f64, y: f64, radius: f64, fill: String, stroke: &'static str },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(crate) size: f64,
    pub(crate) colour: &'static str,
    pub(crate) anchor: &'static str,
    pub(crate) is_bold: bool,
    pub(crate) angle: f64,
}

pub(crate) const LABEL: Style = Style { size: 12.0, colour: INK, anchor: "start", is_bold: false, angle: 0.0 };
pub(crate) const NOTE: Style = Style { size: 11.0, colour: MUTED, ..LABEL };
pub(crate) const HEADING: Style = Style { is_bold: true, ..LABEL };

impl Style {
    pub(crate) const fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub(crate) const fn right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    /// An estimate that errs on the wide side, since the font is the viewer's.
    pub(crate) fn width_of(self, text: &str) -> f64 {
        let ems = |c: char| match c {
            'i' | 'j' | 'l' | 't' | 'f' | 'r' | ' ' | '.' | ',' | ':' | '-' | '(' | ')' | '/' => 0.32,
            'm' | 'w' | 'M' | 'W' => 0.88,
            'A'..='Z' => 0.72,
            _ if c.is_ascii() => 0.57,
            _ => 1.0,
        };
        text.chars().map(ems).sum::<f64>() * self.size * if self.is_bold { 1.08 } else { 1.0 }
    }

    /// Breaks text into at most `most_lines` lines that fit a width. What is left over becomes an ellipsis.
    pub(crate) fn wrap(self, text: &str, width: f64, most_lines: usize) -> Vec<String> {
        // Names such as HALLMARK_G2M_CHECKPOINT have no other place to break.
        let text = if text.contains(' ') { text.to_owned() } else { text.replace('_', " ") };
        let text = &text[..text.floor_char_boundary(400)];
        let attempts = (4..=(2.5 * width / self.size) as usize).rev().map(|columns| textwrap::wrap(text, columns));
        let mut fitting = attempts.filter(|lines| lines.iter().all(|line| self.width_of(line) <= width));
        let mut lines: Vec<String> = fitting.next().unwrap_or_default().into_iter().map(Into::into).collect();
        if lines.len() > most_lines {
            lines.truncate(most_lines);
            lines[most_lines - 1].pop();
            lines[most_lines - 1].push('…');
        }
        lines
    }
}

impl Figure {
    pub(crate) fn new(name: &str, title: &str, width: f64, height: f64) -> Self {
        Self { name: name.to_owned(), title: printable(title), width, height, shapes: Vec::new() }
    }

    /// `y` is the middle of the line.
    pub(crate) fn text(&mut self, x: f64, y: f64, text: &str, style: Style) {
        self.shapes.push(Shape::Text { x, y: y + 0.35 * style.size, text: printable(text), style });
    }

    /// Lines one below another, with their middle at `y`.
    pub(crate) fn lines(&mut self, x: f64, y: f64, lines: &[String], style: Style) {
        for (place, line) in lines.iter().enumerate() {
            self.text(x, y + (place as f64 - (lines.len() - 1) as f64 / 2.0) * (style.size + 1.0), line, style);
        }
    }

    pub(crate) fn circle(&mut self, x: f64, y: f64, radius: f64, fill: &str, stroke: &'static str) {
        self.shapes.push(Shape::Circle { x, y, radius, fill: fill.to_owned(), stroke });
    }

    pub(crate) fn path(&mut self, data: String, stroke: &'static str, width: f64, is_dashed: bool) {
        self.shapes.push(Shape::Path { data, fill: "none".into(), stroke, width, is_dashed });
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, stroke: &'static str, width: f64) {
        let mut data = String::new();
        for (x, y) in points {
            let _ = write!(data, "{}{x:.1} {y:.1}", if data.is_empty() { 'M' } else { 'L' });
        }
        self.path(data, stroke, width, false);
    }

    /// From its top left corner.
    pub(crate) fn rectangle(&mut self, [x, y, width, height]: [f64; 4], fill: &str, stroke: &'static str) {
        let data = format!("M{x:.1} {y:.1}h{width:.1}v{height:.1}h-{width:.1}z");
        self.shapes.push(Shape::Path { data, fill: fill.to_owned(), stroke, width: 1.0, is_dashed: false });
    }

    pub(crate) fn plot(&self) -> Plot {
        Plot { file_name: format!("{}.svg", self.name), content: self.to_string() }
    }
}

/// XML has no way to write most control characters.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
