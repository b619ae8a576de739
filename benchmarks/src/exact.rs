//! The exact tests and similarity, and webgestalt_lib beside them.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use bayora_core::{Join, Method, Options, SimplifyOptions, Study, Universe, enrich_with, similarity};
use webgestalt_lib::methods::ora::{ORAConfig, get_ora};
use webgestalt_lib::readers::read_ora_files;

use crate::{List, median, one_thread, time};

/// From ids to the sorted p-values and adjusted p-values of all terms, on one thread.
fn run(universe: &std::sync::Arc<Universe>, list: &List, options: &Options) -> Result<usize> {
    let table = enrich_with(&Study::new(universe, &list.genes)?, options, &one_thread())?;
    Ok(["p_value", options.method.score_column()].iter().filter_map(|name| table.floats(name)).map(<[f64]>::len).sum())
}

pub(crate) fn query(list: &List) -> Result<()> {
    let universe = list.universe()?;
    time("prepared", || run(&universe, list, &Options::default()))?;
    time("new universe", || run(&list.universe()?, list, &Options::default()))
}

pub(crate) fn topology(list: &List) -> Result<()> {
    let universe = list.universe()?;
    for method in [Method::Elim, Method::Weight01, Method::ParentChild] {
        time(method.name(), || run(&universe, list, &method.into()))?;
    }
    time("intersection", || run(&universe, list, &Options { join: Join::Intersection, ..Method::ParentChild.into() }))?;
    let table = enrich_with(&list.study()?, &Options::default(), &one_thread())?;
    let ids: Vec<String> = table.terms().map(|term| list.catalog.term_id(term).to_owned()).collect();
    time("wang", || Ok(similarity(&list.catalog, &ids[..200], &ids[..200], None, &one_thread())?))?;
    let five_thousand = Options {
        slim: Some(ids[..5000].to_vec()),
        alpha: 1.0,
        simplify: Some(SimplifyOptions::default()),
        ..Options::default()
    };
    time("simplify", || run(&universe, list, &five_thousand))
}

/// It uses every core. Its query consumes the sets, and copying them is not charged to it.
pub(crate) fn webgestalt_query(sets: &str, genes: &str, universe: &str) -> Result<()> {
    let (sets, genes, universe) = read_ora_files(sets.into(), genes.into(), universe.into());
    let once = |_| {
        let (sets, start) = (sets.clone(), Instant::now());
        std::hint::black_box(get_ora(&genes, &universe, sets, ORAConfig::default()));
        start.elapsed().as_secs_f64()
    };
    println!("query\t{}", median((0..9).map(once).collect()));
    Ok(())
}

pub(crate) fn webgestalt_process(sets: &str, genes: &str, universe: &str) -> Result<()> {
    let (sets, genes, universe) = read_ora_files(sets.into(), genes.into(), universe.into());
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for row in get_ora(&genes, &universe, sets, ORAConfig::default()) {
        writeln!(out, "{}\t{}\t{}\t{}", row.set, row.overlap, row.p, row.fdr)?;
    }
    Ok(out.flush()?)
}
