//! Plots and a self-contained HTML report.
//!
//! ```
//! # use bayora_core::*;
//! # let universe = Universe::whole(&bayora_io::builtin()?, &UniverseOptions::default())?;
//! let table = enrich(&Study::new(&universe, ["CDK1", "CCNB1", "PLK1", "AURKB"])?, &Options::default())?;
//! let mut report = bayora_report::Report::default();
//! report.add_table(None, &table);
//! assert!(report.html().contains("mitotic"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod comparison;
mod curves;
mod dot_plot;
mod figure;
mod layers;
mod methods_text;
mod page;
mod posteriors;
mod region;
mod region_plot;
mod scale;
mod term;
mod term_table;

pub use curves::performance_plots;
pub use page::Report;

/// A picture that stands alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plot {
    /// A name for it, of plain letters, such as `terms.svg` or `region-1.dot`.
    pub file_name: String,
    /// SVG, or Graphviz's DOT.
    pub content: String,
}
