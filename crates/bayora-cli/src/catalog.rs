//! `bayora catalog`.

use std::collections::HashSet;

use anyhow::Result;
use bayora_core::{Catalog, Cell};
use bayora_io::Folder;
use clap::Subcommand;

use crate::arguments::CatalogArguments;
use crate::console::print_table;
use crate::pull;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the built-in catalog and the pulled ones
    List,
    /// Show what a catalog holds, and check a pulled one against its checksums
    #[command(
        after_help = "Examples:\n  bayora catalog inspect human\n  bayora catalog inspect --annotations sets.gmt"
    )]
    Inspect {
        /// NAME or NAME@RELEASE [default: human]
        #[arg(conflicts_with_all = ["catalog", "annotations"])]
        name: Option<String>,
        #[command(flatten)]
        source: Box<CatalogArguments>,
    },
    /// Download the current GO and an organism's annotations
    Pull(pull::Arguments),
}

pub(crate) fn run(command: &Command) -> Result<()> {
    match command {
        Command::List => list(),
        Command::Inspect { name, source } => inspect(name.as_deref(), source),
        Command::Pull(arguments) => pull::run(arguments),
    }
}

fn list() -> Result<()> {
    let entries = Folder::of_user().list()?;
    let places: Vec<String> = entries
        .iter()
        .map(|entry| entry.path.as_ref().map_or("built in".into(), |path| path.display().to_string()))
        .collect();
    let rows = entries.iter().zip(&places).enumerate().map(|(place, (entry, location))| {
        let is_default = place == 0 || entries[place - 1].name != entry.name;
        vec![Cell::Text(&entry.name), Cell::Text(&entry.release), Cell::Boolean(is_default), Cell::Text(location)]
    });
    Ok(print_table(&["name", "release", "default", "location"], rows)?)
}

fn inspect(name: Option<&str>, source: &CatalogArguments) -> Result<()> {
    let manifest = source.name(name).map(|name| Folder::of_user().find(name)?.verify()).transpose()?.flatten();
    let mut facts = facts(&*source.load(name)?);
    facts.extend(
        manifest
            .iter()
            .flat_map(|manifest| &manifest.files)
            .map(|file| ("file", format!("{} sha256:{}", file.url, file.sha256))),
    );
    Ok(print_table(&["fact", "value"], facts.iter().map(|(fact, value)| vec![Cell::Text(fact), Cell::Text(value)]))?)
}

fn facts(catalog: &Catalog) -> Vec<(&'static str, String)> {
    let pairs: HashSet<(usize, usize)> = (0..catalog.gene_count())
        .flat_map(|gene| catalog.annotations(gene).map(move |(term, _)| (gene, term)))
        .collect();
    let terms = || 0..catalog.term_count();
    let counts = [
        ("terms", catalog.term_count()),
        ("edges", terms().flat_map(|term| catalog.parents(term)).count()),
        ("roots", terms().filter(|&term| catalog.parents(term).next().is_none()).count()),
        ("genes", catalog.gene_count()),
        ("annotated_terms", pairs.iter().map(|&(_, term)| term).collect::<HashSet<_>>().len()),
        ("annotations", pairs.len()),
    ];
    let namespaces = catalog
        .namespaces()
        .iter()
        .map(|part| format!("{}: {} terms, {} genes", part.name(), part.terms().len(), part.gene_count()));
    let identity = [("name", catalog.name()), ("release", catalog.release()), ("hash", catalog.hash())];
    (identity.into_iter().map(|(fact, value)| (fact, value.to_owned())))
        .chain(counts.map(|(fact, count)| (fact, count.to_string())))
        .chain(namespaces.map(|line| ("namespace", line)))
        .chain(catalog.notes().iter().map(|note| ("note", note.clone())))
        .collect()
}
