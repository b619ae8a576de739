//! `bayora similarity`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bayora_core::{Cell, Control, Measure, similarity};
use bayora_io::read_term_ids;
use clap::Args;

use crate::arguments::{CatalogArguments, one_of, open};
use crate::console::print_table;

#[derive(Args)]
#[command(
    after_help = "It prints a square matrix.\n\nExample:\n  bayora similarity GO:0007049 GO:0000278 GO:0051301 --measure lin"
)]
pub(crate) struct Arguments {
    /// Term ids
    #[arg(value_name = "TERM")]
    ids: Vec<String>,
    /// More term ids, from a list or an OBO file
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// [default: wang, or jaccard for flat sets]
    #[arg(long, value_parser = one_of::<Measure>(Measure::NAMES), ignore_case = true)]
    measure: Option<Measure>,
    #[command(flatten)]
    catalog: CatalogArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let from_file = arguments.terms.as_deref().map(|path| read_term_ids(open(path)?)).transpose()?;
    let ids: Vec<&str> = arguments.ids.iter().chain(from_file.iter().flatten()).map(String::as_str).collect();
    ensure!(!ids.is_empty(), "name some terms, or a file of them with --terms");
    let matrix = similarity(&*arguments.catalog.load(None)?, &ids, &ids, arguments.measure, &Control::default())?;
    let rows = ids.iter().zip(matrix.chunks(ids.len()));
    let rows = rows.map(|(id, values)| {
        [Cell::Text(id)].into_iter().chain(values.iter().map(|&value| Cell::Float(value))).collect()
    });
    Ok(print_table(&[&["term"], &ids[..]].concat(), rows)?)
}
