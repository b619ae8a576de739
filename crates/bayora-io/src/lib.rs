//! Readers, table writers and catalogs for [`bayora_core`].
//!
//! ```
//! use bayora_core::{Options, Study, Universe, UniverseOptions, enrich};
//!
//! let catalog = bayora_io::builtin()?;
//! let universe = Universe::whole(&catalog, &UniverseOptions::default())?;
//! let study = Study::new(&universe, ["CDK1", "CCNB1", "PLK1", "AURKB"])?;
//! let table = enrich(&study, &Options::default())?;
//! assert!(table.cell(0, "name").text().unwrap().contains("mitotic"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aliases;
mod annotations;
mod builtin;
mod error;
mod folder;
pub mod limits;
mod lists;
mod load;
mod ontology;
mod output;
mod text;
mod writer;

pub use annotations::AnnotationOptions;
pub use builtin::{BUILTIN_NAME, builtin};
pub use error::{Error, Result};
pub use folder::{CatalogEntry, Folder, Manifest, Role, Staging, StoredFile, load_by_role};
pub use lists::{Direction, GeneList, ListFile, ListOptions, read_universe};
pub use load::{CatalogFiles, CatalogSource, load_catalog, open_catalog};
pub use ontology::read_term_ids;
pub use output::OutputFile;
pub use text::Input;
pub use writer::{Format, Rendered, TableWriter, write_record};
