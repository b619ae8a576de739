//! The options that read gene lists.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bayora_core::Catalog;
use bayora_io::{Direction, ListFile, ListOptions};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::open;

#[derive(Args)]
#[command(next_help_heading = "Gene lists")]
pub(crate) struct ListArguments {
    /// A list, a result table, a workbook or a GMT of lists; - for standard input; several files are several lists
    #[arg(short, long, value_name = "FILE", required = true, num_args = 1..)]
    pub(crate) genes: Vec<PathBuf>,
    /// The sheet of a workbook with several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The column of genes, by name or number
    #[arg(long, value_name = "COLUMN")]
    gene_column: Option<String>,
    /// The column of adjusted p-values
    #[arg(long, value_name = "COLUMN")]
    p_column: Option<String>,
    /// The column of log fold changes
    #[arg(long, value_name = "COLUMN")]
    fold_column: Option<String>,
    /// A column that divides the rows into lists
    #[arg(long, value_name = "COLUMN")]
    group_column: Option<String>,
    /// Take the rows with an adjusted p-value below this [default: 0.05]
    #[arg(long, value_name = "P")]
    threshold: Option<f64>,
    /// Take only rows whose log fold change is at least this far from 0
    #[arg(long, value_name = "X")]
    min_log_fold_change: Option<f64>,
    /// Take only rows that change this way
    #[arg(long, default_value = "both", value_parser = PossibleValuesParser::new(["both", "up", "down"]).map(direction))]
    direction: Direction,
    /// Take every row of a result table
    #[arg(long, conflicts_with = "threshold")]
    all_rows: bool,
}

fn direction(name: String) -> Direction {
    match name.as_str() {
        "up" => Direction::Up,
        "down" => Direction::Down,
        _ => Direction::Both,
    }
}

impl ListArguments {
    pub(crate) fn read(&self, path: &Path, catalog: &Catalog) -> Result<ListFile<'static>> {
        let options = ListOptions {
            gene_column: self.gene_column.clone(),
            p_column: self.p_column.clone(),
            fold_column: self.fold_column.clone(),
            group_column: self.group_column.clone(),
            threshold: self.threshold,
            min_log_fold_change: self.min_log_fold_change,
            direction: self.direction,
            all_rows: self.all_rows,
        };
        Ok(ListFile::read(open(path)?.with_sheet(self.sheet.as_deref()), &options, catalog)?)
    }
}
