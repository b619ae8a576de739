//! Putting a catalog together.

use std::sync::Arc;

use bayora_core::{Catalog, CatalogBuilder, Filter};

use crate::{AnnotationOptions, Folder, Input, Result, aliases, annotations, ontology};

/// The files of a catalog. Formats are told from the content.
pub struct CatalogFiles<'a> {
    /// OBO, or a table of parents and children. Without it the catalog is a flat collection.
    pub ontology: Option<Input<'a>>,
    /// A table of term ids and names, for an ontology that has no names.
    pub term_names: Option<Input<'a>>,
    /// GAF, GMT, or a table of genes and terms.
    pub annotations: Input<'a>,
    /// How to read the annotations.
    pub options: AnnotationOptions,
}

impl<'a> CatalogFiles<'a> {
    /// Files with no further choices.
    pub fn new(ontology: Option<Input<'a>>, annotations: Input<'a>) -> Self {
        Self { ontology, term_names: None, annotations, options: AnnotationOptions::default() }
    }

    /// The content under a name, and the taxon of its genes.
    pub(crate) fn read(self, name: &str) -> Result<(CatalogBuilder, Option<u32>)> {
        let mut builder = CatalogBuilder::new(name);
        let release = self.ontology.map(|input| ontology::read(input, &mut builder)).transpose()?;
        let provenance = annotations::read(self.annotations, &self.options, &mut builder)?;
        self.term_names.map(|input| ontology::read_names(input, &mut builder)).transpose()?;
        builder.set_release(&release.filter(|release| !release.is_empty()).unwrap_or(provenance.date));
        Ok((builder, provenance.taxon))
    }
}

/// Where a catalog comes from.
pub enum CatalogSource<'a> {
    /// The user's [`Folder`] or the built-in catalog: `human` is the latest release, and `human@2022-07-01` that one.
    Named(&'a str),
    /// Files. The catalog takes the name of the annotations.
    Files(Box<CatalogFiles<'a>>),
}

impl<'a> From<CatalogFiles<'a>> for CatalogSource<'a> {
    fn from(files: CatalogFiles<'a>) -> Self {
        Self::Files(Box::new(files))
    }
}

/// The catalog with this name, under the default filter.
pub fn open_catalog(name: &str) -> Result<Arc<Catalog>> {
    load_catalog(CatalogSource::Named(name), Vec::new(), &Filter::default())
}

/// Reads a catalog, gives its genes the names in `aliases`, and propagates what passes `filter`.
pub fn load_catalog(source: CatalogSource, aliases: Vec<Input>, filter: &Filter) -> Result<Arc<Catalog>> {
    let (mut builder, taxon) = match source {
        CatalogSource::Named(name) => Folder::of_user().find(name).and_then(|entry| entry.read(&entry.name))?,
        CatalogSource::Files(files) => {
            let name = files.annotations.file_name().to_owned();
            files.read(&name)?
        }
    };
    aliases.into_iter().try_for_each(|input| aliases::read(input, taxon, &mut builder))?;
    Ok(builder.build(filter)?)
}
