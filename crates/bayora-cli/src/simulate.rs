//! `bayora simulate`.

use std::path::PathBuf;

use anyhow::Result;
use bayora_core::{Cell, Control, Method, Performance, SimulationOptions, Truth, simulate};
use bayora_report::{Plot, performance_plots};
use clap::Args;

use crate::arguments::{CatalogArguments, UniverseArguments, one_of};
use crate::console::{print_table, progress_bar, tell, write_table};
use crate::enrich::write_plots;

#[derive(Args)]
#[command(after_help = "Without --namespace it uses the largest.\n\nExamples:\n  \
    bayora simulate --truth region --plots curves\n  bayora simulate --truth unrelated --swapped 0.1 --methods fisher,select")]
pub(crate) struct Arguments {
    /// The active terms: a connected region of the graph, terms that share no gene, or none
    #[arg(long, default_value_t, value_parser = one_of::<Truth>(Truth::NAMES))]
    truth: Truth,
    /// How many [default: 7 in a region, 3 unrelated]
    #[arg(long, value_name = "N")]
    active_terms: Option<usize>,
    /// The least number of genes of an active term
    #[arg(long, value_name = "N", default_value_t = SimulationOptions::default().min_size)]
    min_size: u32,
    /// The most
    #[arg(long, value_name = "N", default_value_t = SimulationOptions::default().max_size)]
    max_size: u32,
    /// The chance that a gene of no active term is in a list
    #[arg(long, value_name = "X", default_value_t = SimulationOptions::default().false_positive)]
    false_positive: f64,
    /// The chance that a gene of an active term is not
    #[arg(long, value_name = "X", default_value_t = SimulationOptions::default().false_negative)]
    false_negative: f64,
    /// The share of genes that have another gene's annotations
    #[arg(long, value_name = "X", default_value_t)]
    swapped: f64,
    /// The share of genes that have lost their annotations
    #[arg(long, value_name = "X", default_value_t)]
    missing: f64,
    /// The number of lists
    #[arg(long, value_name = "N", default_value_t = SimulationOptions::default().lists)]
    lists: usize,
    /// The methods to compare [default: all that suit the catalog]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Method>(Method::NAMES))]
    methods: Vec<Method>,
    /// The seed of the lists
    #[arg(long, value_name = "N", default_value_t = SimulationOptions::default().seed)]
    seed: u64,
    /// The B-value gives up on a list after this many iterations, and counts it as unconverged
    #[arg(long, value_name = "N", default_value_t = SimulationOptions::default().b_value_iterations)]
    b_value_iterations: u64,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Write the precision-recall and ROC curves into this folder, as SVG and TSV
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    universe: UniverseArguments,
    #[command(flatten)]
    catalog: CatalogArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let options = SimulationOptions {
        truth: arguments.truth,
        active_terms: arguments.active_terms,
        min_size: arguments.min_size,
        max_size: arguments.max_size,
        false_positive: arguments.false_positive,
        false_negative: arguments.false_negative,
        swapped: arguments.swapped,
        missing: arguments.missing,
        lists: arguments.lists,
        methods: arguments.methods.clone(),
        seed: arguments.seed,
        b_value_iterations: arguments.b_value_iterations,
    };
    let catalog = arguments.catalog.load(None)?;
    let mut universe_options = arguments.universe.options();
    let largest = catalog.namespaces().iter().max_by_key(|namespace| namespace.terms().len());
    universe_options.namespace = universe_options.namespace.or(largest.map(|namespace| namespace.name().to_owned()));
    let universe =
        UniverseArguments::prepare(&catalog, arguments.universe.read(&catalog)?.0.as_ref(), &universe_options)?;
    for (namespace, genes, terms) in universe.namespaces() {
        tell(format_args!(
            "catalog {}, release {}, {namespace}: {genes} genes, {terms} terms\n",
            catalog.name(),
            catalog.release()
        ));
    }

    let (control, bar) = (
        Control { threads: arguments.threads.unwrap_or(0), ..Control::default() },
        progress_bar(Some(options.lists as u64)),
    );
    bar.tick();
    let performances = simulate(&universe, &options, &control, || bar.inc(1))?;
    drop(bar);
    if let Some(folder) = &arguments.plots {
        write_plots(folder, &[performance_plots(&performances), vec![curve_table(&performances)?]].concat())?;
    }
    let row = |result: &Performance| {
        let numbers = [
            result.pr_area,
            result.roc_area,
            result.discoveries,
            result.recall,
            result.false_discovery_rate,
            result.unrelated_rate,
        ];
        [
            &[Cell::Text(result.method.name())][..],
            &numbers.map(Cell::Float),
            &[Cell::Integer(result.unconverged as i64)],
        ]
        .concat()
    };
    let header = [
        "method",
        "pr_area",
        "roc_area",
        "discoveries",
        "recall",
        "false_discovery_rate",
        "unrelated_rate",
        "unconverged",
    ];
    Ok(print_table(&header, performances.iter().map(row))?)
}

fn curve_table(performances: &[Performance]) -> Result<Plot> {
    let rows = performances.iter().flat_map(|performance| {
        let numbers = performance
            .curve
            .iter()
            .map(|point| [point.recall, point.precision, point.false_positive_rate].map(Cell::Float));
        numbers.map(|numbers| [&[Cell::Text(performance.method.name())][..], &numbers].concat())
    });
    let mut text = Vec::new();
    write_table(&mut text, &["method", "recall", "precision", "false_positive_rate"], rows)?;
    Ok(Plot { file_name: "curves.tsv".into(), content: String::from_utf8(text)? })
}
