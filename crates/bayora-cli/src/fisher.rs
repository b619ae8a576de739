//! `bayora fisher`.

use anyhow::Result;
use bayora_core::{Alternative, Cell, Contingency, DEFAULT_LEVEL, fisher_test};
use clap::Args;

use crate::arguments::one_of;
use crate::console::print_table;

#[derive(Args)]
#[command(
    after_help = "The odds ratio is the conditional estimate, and its interval follows the alternative, as in R.\n\n\
    Example:\n  bayora fisher 9 6 3 14 --alternative two-sided"
)]
pub(crate) struct Arguments {
    /// Study genes in the set
    a: u64,
    /// Study genes outside the set
    b: u64,
    /// Other genes in the set
    c: u64,
    /// Other genes outside the set
    d: u64,
    /// The tail
    #[arg(long, default_value_t, value_parser = one_of::<Alternative>(Alternative::NAMES), ignore_case = true)]
    alternative: Alternative,
    /// The confidence level
    #[arg(long, value_name = "X", default_value_t = DEFAULT_LEVEL)]
    level: f64,
}

pub(crate) fn run(&Arguments { a, b, c, d, alternative, level }: &Arguments) -> Result<()> {
    let test = fisher_test(Contingency { a, b, c, d }, alternative, level)?;
    let values = [test.p_value, test.log10_p, test.odds_ratio.estimate, test.odds_ratio.low, test.odds_ratio.high];
    Ok(print_table(&["p_value", "log10_p", "odds_ratio", "ci_low", "ci_high"], [values.map(Cell::Float).into()])?)
}
