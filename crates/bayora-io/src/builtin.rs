//! Human GO, compiled in. `data/README.md` credits its sources.
//!
//! The data is gzipped text in three parts with an empty line between them. Cells are separated by tabs and items by
//! `|`, and a term is referred to by its place in the first part.
//!
//! 1. The release, and then for each term: id, name, namespace, former ids.
//! 2. For each term, its edges as `parent:relation`, the relation being a place in [`Relation::ALL`].
//! 3. For each gene: Entrez id, symbol, Ensembl ids, synonyms, and annotations as `term:evidence`.

use std::io::Read;
use std::sync::Arc;

use bayora_core::{Catalog, CatalogBuilder, Evidence, Filter, NameKind, Relation};

use crate::Result;

/// The name of the built-in catalog.
pub const BUILTIN_NAME: &str = "human";
pub(crate) const RELEASE: &str = "2022-07-01";
pub(crate) const TAXON: u32 = 9606;

const DATA: &[u8] = include_bytes!("../data/human.txt.gz");

/// The built-in catalog, whatever has been pulled: human GO with symbols, Entrez ids and Ensembl ids.
pub fn builtin() -> Result<Arc<Catalog>> {
    Ok(builder().build(&Filter::default())?)
}

pub(crate) fn builder() -> CatalogBuilder {
    parse().expect("the built-in data is well formed")
}

fn parse() -> Option<CatalogBuilder> {
    let mut text = String::with_capacity(5 * DATA.len());
    flate2::bufread::GzDecoder::new(DATA).read_to_string(&mut text).ok()?;
    let (mut builder, mut lines) = (CatalogBuilder::new(BUILTIN_NAME), text.split('\n'));
    builder.set_release(lines.next()?);

    let mut terms = Vec::new();
    for line in lines.by_ref().take_while(|line| !line.is_empty()) {
        let [id, name, namespace, former_ids] = cells(line);
        let term = builder.term(id);
        builder.define(term, name, namespace);
        for former in items(former_ids) {
            let former = builder.term(former);
            builder.redirect(former, term);
        }
        terms.push(term);
    }
    for (line, &term) in lines.by_ref().take_while(|line| !line.is_empty()).zip(terms.iter().cycle()) {
        for (parent, relation) in references(line) {
            builder.add_edge(term, terms[parent], Relation::ALL[relation.parse::<usize>().ok()?]);
        }
    }
    for line in lines.take_while(|line| !line.is_empty()) {
        let [id, symbol, ensembl_ids, synonyms, annotations] = cells(line);
        let gene = builder.gene(id, symbol);
        items(ensembl_ids).for_each(|name| builder.add_name(gene, name, NameKind::Alias));
        items(synonyms).for_each(|name| builder.add_name(gene, name, NameKind::Synonym));
        for (term, code) in references(annotations) {
            builder.annotate(gene, terms[term], Evidence::from_code(code)?);
        }
    }
    Some(builder)
}

fn cells<const N: usize>(line: &str) -> [&str; N] {
    let mut cells = line.split('\t');
    [(); N].map(|()| cells.next().unwrap_or_default())
}

fn items(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('|').filter(|item| !item.is_empty())
}

/// The items `number:text` of a cell, in one pass, since there are 400,000 of them.
fn references(mut cell: &str) -> impl Iterator<Item = (usize, &str)> {
    std::iter::from_fn(move || {
        let colon = cell.bytes().position(|byte| byte == b':')?;
        let end = cell.bytes().skip(colon).position(|byte| byte == b'|').map_or(cell.len(), |length| colon + length);
        let number = cell.bytes().take(colon).fold(0, |number, digit| 10 * number + usize::from(digit - b'0'));
        let text = &cell[colon + 1..end];
        cell = cell.get(end + 1..).unwrap_or_default();
        Some((number, text))
    })
}
