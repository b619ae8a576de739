//! Which genes have which terms: GAF, GMT, and any table that has both.

mod gmt;
mod layout;
mod table;
mod term_ids;

use bayora_core::CatalogBuilder;
use serde::{Deserialize, Serialize};

pub(crate) use self::gmt::members as gmt_members;
use self::layout::Layout;
use self::term_ids::TermIds;
use crate::text::Sheet;
use crate::{Input, Result};

/// Choices for reading annotations. By default all is found from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnnotationOptions {
    /// The NCBI taxon whose rows to read. A file with several needs it, since symbols collide.
    pub taxon: Option<u32>,
    /// The column of genes, by name or by number from 1.
    pub gene_column: Option<String>,
    /// The column of terms, likewise.
    pub term_column: Option<String>,
}

/// What a file of annotations says of itself.
#[derive(Default)]
pub(crate) struct Provenance {
    pub(crate) date: String,
    pub(crate) taxon: Option<u32>,
}

/// Any ontology must be in the builder already. Without one, each term that the file names becomes a set.
pub(crate) fn read(input: Input, options: &AnnotationOptions, builder: &mut CatalogBuilder) -> Result<Provenance> {
    let is_named_gmt = input.is_named_gmt();
    let mut sheet = Sheet::open(input)?;
    let ids = TermIds::new(&sheet, builder);
    let layout = match Layout::of_gaf(&mut sheet) {
        Some(layout) => layout,
        None if options.term_column.is_none()
            && options.gene_column.is_none()
            && (is_named_gmt || gmt::is_gmt(&sheet, &ids, builder)) =>
        {
            return gmt::read(sheet, &ids, builder).map(|()| Provenance::default());
        }
        None => Layout::find(&mut sheet, options, &ids, builder)?,
    };
    let dated = sheet.preamble.iter().find_map(|row| row[0].strip_prefix("!date-generated:"));
    let date = dated.map_or("", |date| date.trim().split(['T', ' ']).next().unwrap_or(date)).to_owned();
    Ok(Provenance { date, taxon: table::read(sheet, &layout, options.taxon, &ids, builder)? })
}
