//! A region of the graph as SVG and as DOT.

use std::fmt::{self, Write};

use askama::Template;
use bayora_core::Relation;

use crate::Plot;
use crate::figure::{Figure, INK, LABEL, MUTED, NOTE, Style, printable};
use crate::layers::lay_out;
use crate::region::{Node, Region};

const SELECTED: &str = "#cfe4f5";
const EDGE: &str = "#7d8794";
const NODE_WIDTH: f64 = 146.0;
const LAYER_GAP: f64 = 34.0;
const MARGIN: f64 = 8.0;
const NAME: Style = Style { size: 11.0, ..LABEL.centred() };
const DETAIL: Style = Style { size: 10.0, colour: "#3d4756", ..NAME };
const LINE_HEIGHT: f64 = 12.0;

/// The lines of a node's box.
fn lines(node: &Node) -> Vec<(String, Style)> {
    let name = NAME.wrap(&node.name, NODE_WIDTH - 8.0, 5).into_iter().map(|line| (line, NAME));
    let id = DETAIL.wrap(&node.id, NODE_WIDTH - 8.0, 1).into_iter().filter(|_| node.id != node.name);
    name.chain(id.chain(node.figures.iter().filter(|line| !line.is_empty()).cloned()).map(|line| (line, DETAIL)))
        .collect()
}

pub(crate) fn draw(region: &Region, name: &str) -> Figure {
    let texts: Vec<_> = region.nodes.iter().map(lines).collect();
    let heights: Vec<f64> = texts.iter().map(|lines| lines.len() as f64 * LINE_HEIGHT + 8.0).collect();
    let layout = lay_out(&heights, &region.edges.iter().map(|&(parent, child, _)| (parent, child)).collect::<Vec<_>>());
    let width = 2.0 * MARGIN + layout.layers as f64 * (NODE_WIDTH + LAYER_GAP) - LAYER_GAP;
    let mut figure = Figure::new(name, &region.title, width.max(510.0), layout.height + 2.0 * MARGIN + 22.0);
    let left_and_middle = |place: usize| {
        (MARGIN + layout.places[place].0 as f64 * (NODE_WIDTH + LAYER_GAP), MARGIN + layout.places[place].1)
    };

    for (route, &(_, _, relation)) in layout.routes.iter().zip(&region.edges) {
        let (x, mut y) = left_and_middle(route[0]);
        let mut data = format!("M{:.1} {y:.1}", x + NODE_WIDTH);
        for &place in &route[1..] {
            let (x, next_y) = left_and_middle(place);
            let bend = x - LAYER_GAP / 2.0;
            let _ = write!(data, "C{bend:.1} {y:.1} {bend:.1} {next_y:.1} {x:.1} {next_y:.1}");
            data.extend((place >= region.nodes.len()).then(|| format!("h{NODE_WIDTH}")));
            y = next_y;
        }
        figure.path(data, EDGE, 1.0, relation != Relation::IsA);
    }
    for (place, (node, lines)) in region.nodes.iter().zip(&texts).enumerate() {
        let (left, middle) = left_and_middle(place);
        let (top, (fill, stroke)) =
            (middle - heights[place] / 2.0, if node.is_selected { (SELECTED, INK) } else { ("#fff", EDGE) });
        figure.rectangle([left, top, NODE_WIDTH, heights[place]], fill, stroke);
        for (line, (text, style)) in lines.iter().enumerate() {
            figure.text(left + NODE_WIDTH / 2.0, top + 4.0 + (line as f64 + 0.5) * LINE_HEIGHT, text, *style);
        }
    }
    draw_key(&mut figure, MARGIN + layout.height + 12.0);
    figure
}

fn draw_key(figure: &mut Figure, y: f64) {
    figure.rectangle([MARGIN, y - 5.0, 14.0, 10.0], SELECTED, INK);
    figure.text(MARGIN + 19.0, y, "selected", NOTE);
    for (x, relation, is_dashed) in [(86.0, "is a", false), (146.0, "part of, or regulates", true)] {
        figure.path(format!("M{x} {y:.1}h22"), MUTED, 1.0, is_dashed);
        figure.text(x + 27.0, y, relation, NOTE);
    }
    figure.text(284.0, y, "Parents on the left. Counts: study/universe.", NOTE);
}

#[derive(Template)]
#[template(path = "region.dot")]
struct Dot<'a> {
    region: &'a Region,
}

impl Dot<'_> {
    fn label(node: &Node) -> Vec<String> {
        lines(node).into_iter().map(|(line, _)| line).collect()
    }
}

pub(crate) fn as_dot(region: &Region, name: &str) -> Plot {
    Plot { file_name: format!("{name}.dot"), content: format!("{}\n", Dot { region }) }
}

/// Keeps text inside a quoted string of DOT.
#[derive(Clone, Copy)]
pub(crate) struct DotEscaper;

impl askama::filters::Escaper for DotEscaper {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
    }
}
