//! The options that choose a catalog and a universe.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bayora_core::{Background, Catalog, Evidence, Filter, Relation, Strings, Universe, UniverseOptions};
use bayora_io::{AnnotationOptions, BUILTIN_NAME, CatalogFiles, CatalogSource, load_catalog, read_universe};
use clap::Args;

use super::{one_of, open};

#[derive(Args)]
#[command(next_help_heading = "Catalog")]
pub(crate) struct CatalogArguments {
    /// A catalog of `bayora catalog list`, as NAME or NAME@RELEASE [default: human]
    #[arg(long, value_name = "NAME", conflicts_with = "annotations")]
    catalog: Option<String>,
    /// Genes with their terms: GAF, GMT, or any table that has both
    #[arg(long, value_name = "FILE")]
    annotations: Option<PathBuf>,
    /// The terms' graph: OBO, or a table of parents and children
    #[arg(long, value_name = "FILE", requires = "annotations")]
    ontology: Option<PathBuf>,
    /// A table of term ids and names, for a graph that has no names
    #[arg(long, value_name = "FILE", requires = "annotations")]
    term_names: Option<PathBuf>,
    /// The NCBI taxon to read from annotations that have several
    #[arg(long, value_name = "ID", requires = "annotations")]
    taxon: Option<u32>,
    /// The annotations' column of genes, by name or number
    #[arg(long, value_name = "COLUMN", requires = "annotations")]
    annotation_gene_column: Option<String>,
    /// The annotations' column of terms, by name or number
    #[arg(long, value_name = "COLUMN", requires = "annotations")]
    term_column: Option<String>,
    /// More names for genes: two columns, or NCBI's gene_info
    #[arg(long, value_name = "FILE")]
    aliases: Vec<PathBuf>,
    /// Use only annotations with these evidence codes, such as EXP,IDA
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    evidence: Vec<Evidence>,
    /// Leave out annotations with these evidence codes, such as IEA
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    drop_evidence: Vec<Evidence>,
    /// Propagate over these relations; `regulates` covers its signed forms [default: is_a,part_of]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = one_of::<Relation>(Relation::NAMES))]
    relations: Vec<Relation>,
}

impl CatalogArguments {
    /// The name of the catalog, unless it comes from files. `name` stands in for `--catalog`.
    pub(crate) fn name<'a>(&'a self, name: Option<&'a str>) -> Option<&'a str> {
        self.annotations.is_none().then(|| name.or(self.catalog.as_deref()).unwrap_or(BUILTIN_NAME))
    }

    pub(crate) fn load(&self, name: Option<&str>) -> Result<Arc<Catalog>> {
        let open_if_given = |path: &Option<PathBuf>| path.as_deref().map(open).transpose();
        let source = match &self.annotations {
            None => CatalogSource::Named(self.name(name).unwrap_or_default()),
            Some(annotations) => CatalogSource::from(CatalogFiles {
                ontology: open_if_given(&self.ontology)?,
                term_names: open_if_given(&self.term_names)?,
                annotations: open(annotations)?,
                options: AnnotationOptions {
                    taxon: self.taxon,
                    gene_column: self.annotation_gene_column.clone(),
                    term_column: self.term_column.clone(),
                },
            }),
        };
        let mut filter = Filter {
            keep_evidence: self.evidence.clone(),
            drop_evidence: self.drop_evidence.clone(),
            ..Filter::default()
        };
        // Nobody means regulation alone, so `--relations regulates` adds to the defaults.
        if self.relations.iter().any(|relation| filter.relations.contains(relation)) {
            filter.relations.clear();
        }
        filter.relations.extend(&self.relations);
        let aliases = self.aliases.iter().map(|path| open(path)).collect::<Result<_, _>>()?;
        Ok(load_catalog(source, aliases, &filter)?)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.annotations, &self.ontology, &self.term_names].into_iter().flatten().chain(&self.aliases)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Universe")]
pub(crate) struct UniverseArguments {
    /// The genes that were measured [default: those of a whole result table, or else all annotated genes]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) universe: Option<PathBuf>,
    /// Its column of genes, by name or number
    #[arg(long, value_name = "COLUMN", requires = "universe")]
    universe_column: Option<String>,
    /// Its sheet, if it is a workbook with several
    #[arg(long, value_name = "NAME", requires = "universe")]
    universe_sheet: Option<String>,
    /// One namespace: bp, mf, cc or a name [default: all]
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,
    /// Count only measured genes that have an annotation, or all [default: annotated with an ontology, else given]
    #[arg(long, value_parser = one_of::<Background>(Background::NAMES), ignore_case = true)]
    background: Option<Background>,
}

impl UniverseArguments {
    pub(crate) fn options(&self) -> UniverseOptions {
        UniverseOptions { namespace: self.namespace.clone(), background: self.background }
    }

    /// The ids of `--universe`, and notes on how they were read.
    pub(crate) fn read(&self, catalog: &Catalog) -> Result<(Option<Strings>, Vec<String>)> {
        let Some(path) = &self.universe else { return Ok((None, Vec::new())) };
        let (ids, notes) = read_universe(
            open(path)?.with_sheet(self.universe_sheet.as_deref()),
            self.universe_column.clone(),
            catalog,
        )?;
        Ok((Some(ids), notes))
    }

    /// The universe of some ids, or else of all annotated genes.
    pub(crate) fn prepare(
        catalog: &Arc<Catalog>,
        ids: Option<&Strings>,
        options: &UniverseOptions,
    ) -> Result<Arc<Universe>> {
        Ok(ids.map_or_else(|| Universe::whole(catalog, options), |ids| Universe::new(catalog, ids.iter(), options))?)
    }
}
