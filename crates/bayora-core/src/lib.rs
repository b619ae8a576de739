//! Gene-set and Gene Ontology enrichment: exact tests, and Bayesian posteriors that converge.
//!
//! This crate holds all the statistics, and touches no file, network or terminal. `bayora-io` reads catalogs and
//! lists, and has human GO built in.
//!
//! ```
//! use bayora_core::*;
//!
//! let mut builder = CatalogBuilder::new("toy");
//! for (id, genes) in [("cell cycle", 0..10), ("transport", 10..40)] {
//!     let term = builder.term(id);
//!     builder.define(term, id, "");
//!     for gene in genes {
//!         let gene = builder.gene(&format!("g{gene}"), "");
//!         builder.annotate(gene, term, Evidence::default());
//!     }
//! }
//! let catalog = builder.build(&Filter::default())?;
//! let universe = Universe::whole(&catalog, &UniverseOptions::default())?;
//! let study = Study::new(&universe, ["g1", "g2", "g3", "g4", "g20"])?;
//!
//! let table = enrich(&study, &Options::default())?;
//! assert_eq!(table.cell(0, "term"), Cell::Text("cell cycle"));
//! assert_eq!(table.cell(0, "significant"), Cell::Boolean(true));
//! # Ok::<(), Error>(())
//! ```

mod account;
mod branch;
mod catalog;
mod choice;
mod control;
mod cpu;
mod digest;
mod error;
mod findings;
mod gene_sets;
mod graph;
pub mod limits;
mod mcmc;
mod methods;
mod notation;
mod options;
mod overlaps;
mod packed;
mod ragged;
mod similarity;
mod simplify;
mod simulation;
mod stats;
mod strings;
mod study;
mod table;
mod universe;

pub use account::{Account, Fate, Tally};
pub use catalog::{Catalog, CatalogBuilder, Evidence, Filter, GeneKey, NameKind, Namespace, Relation, TermKey};
pub use control::{CancelToken, Control};
pub use error::{Error, Result};
pub use mcmc::{Draws, Estimate, Layout, Progress, Sampler, Sampling, SamplingOptions, Stop, Track};
pub use methods::b_value::BValueOptions;
#[doc(hidden)]
pub use methods::select::storage as select_storage;
pub use methods::select::{Candidates, Rates, SelectOptions};
pub use methods::topology::Join;
pub use methods::{enrich, enrich_with};
pub use notation::{short_number, short_p_value};
pub use options::{Family, Method, Options};
pub use ragged::Ragged;
pub use similarity::{Measure, similarity};
pub use simplify::SimplifyOptions;
pub use simulation::{CurvePoint, Performance, SimulationOptions, Truth, simulate};
pub use stats::{Adjustment, Alternative, Contingency, DEFAULT_LEVEL, FisherTest, OddsRatio, adjust, fisher_test};
pub use strings::Strings;
pub use study::Study;
pub use table::{Cell, Column, Group, NamespaceSummary, Summary, Table, TextList, Values};
pub use universe::{Background, Universe, UniverseOptions};

/// The version of Bayora.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
