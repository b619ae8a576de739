//! More names for genes: NCBI's gene_info, or any table whose rows each name one gene in several ways.

use std::collections::{BTreeMap, HashSet};

use bayora_core::{CatalogBuilder, Fate, GeneKey, NameKind};

use crate::error::quote;
use crate::text::{Row, Sheet, is_blank};
use crate::{Input, Result};

/// Names are gathered first and added last, so that no row finds its gene through another row's alias.
type Names = Vec<(GeneKey, String, NameKind)>;

/// Of a gene_info with several taxa, it reads `taxon`, or else the one that matches the most genes.
pub(crate) fn read(input: Input, taxon: Option<u32>, builder: &mut CatalogBuilder) -> Result<()> {
    let mut sheet = Sheet::open(input)?;
    let is_number = |cell: &str| cell.parse::<u32>().is_ok();
    let is_gene_info =
        sheet.width() >= 10 && sheet.sample.back().is_some_and(|row| is_number(&row[0]) && is_number(&row[1]));
    let example = sheet.sample.back().map(|row| row.cells().take(3).map(quote).collect::<Vec<_>>().join(", "));
    let (mut by_taxon, mut row) = (BTreeMap::<u32, Names>::new(), Row::default());
    // The symbol of a gene that the catalog lacks must not match another gene as a synonym.
    let mut unannotated = HashSet::new();
    while sheet.read(&mut row)? {
        let (taxon, aliases, synonyms) =
            if is_gene_info { gene_info(&row) } else { (0, row.cells().take(100).collect(), "") };
        let aliases = aliases.into_iter().filter(|name| !is_blank(name));
        // Two genes of one gene_info can differ only in letter case.
        let is_safe = |&(_, way): &(GeneKey, Fate)| !way.is_loose_match() || !is_gene_info && way == Fate::OtherCase;
        let found = aliases
            .clone()
            .filter_map(|name| builder.find_gene(name))
            .filter(is_safe)
            .min_by_key(|(_, way)| way.is_loose_match());
        if let Some((gene, _)) = found {
            let synonyms = synonyms.split('|').filter(|name| !is_blank(name)).map(|name| (name, NameKind::Synonym));
            let names = aliases.map(|name| (name, NameKind::Alias)).chain(synonyms);
            by_taxon.entry(taxon).or_default().extend(names.map(|(name, kind)| (gene, name.to_owned(), kind)));
        } else if is_gene_info {
            unannotated.insert((taxon, row[2].to_owned()));
        }
    }
    let best = taxon
        .and_then(|taxon| by_taxon.get_key_value(&taxon))
        .or_else(|| by_taxon.iter().max_by_key(|(_, names)| names.len()));
    let Some((taxon, names)) = best else {
        return Err(sheet.error(format!("no row names a gene of the catalog: one has {}", example.unwrap_or_default())));
    };
    if by_taxon.len() > 1 {
        builder.note(format!("{}: read the rows of taxon {taxon}", sheet.name()));
    }
    let is_free = |(_, name, kind): &&(GeneKey, String, NameKind)| {
        *kind != NameKind::Synonym || !unannotated.contains(&(*taxon, name.clone()))
    };
    names.iter().filter(is_free).for_each(|(gene, name, kind)| builder.add_name(*gene, name, *kind));
    Ok(())
}

/// The taxon; the Entrez id, the ids in other databases, the locus tag and the symbol; and the synonyms.
fn gene_info(row: &Row) -> (u32, Vec<&str>, &str) {
    // A bare number, as OMIM's, would pass for an Entrez id.
    let is_distinctive = |id: &&str| !id.bytes().all(|byte| byte.is_ascii_digit());
    let elsewhere = row[5].split('|').filter_map(|reference| Some(reference.split_once(':')?.1)).filter(is_distinctive);
    (row[0].parse().unwrap_or(0), [&row[1]].into_iter().chain(elsewhere).chain([&row[3], &row[2]]).collect(), &row[4])
}
