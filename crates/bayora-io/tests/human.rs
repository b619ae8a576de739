//! The samplers on whole human GO. These take minutes, so they run only with `--include-ignored`, as CI does.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use bayora_core::*;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(|| bayora_io::builtin().unwrap());

/// The example's measured genes, in one namespace or in all.
fn measured(namespace: Option<&str>) -> Arc<Universe> {
    let options = UniverseOptions { namespace: namespace.map(Into::into), background: None };
    Universe::new(&CATALOG, include_str!("../../../examples/data/measured.txt").lines(), &options).unwrap()
}

fn ids(universe: &Universe) -> Vec<&str> {
    universe.account().iter().filter(|(_, fate)| fate.is_used()).map(|(id, _)| id).collect()
}

/// Every term with all its universe genes.
fn contents(universe: &Arc<Universe>) -> Table {
    enrich(&Study::new(universe, ids(universe)).unwrap(), &Options::default()).unwrap()
}

fn genes_of<'a>(contents: &'a Table, id: &str) -> Vec<&'a str> {
    let Cell::TextList(genes) = contents.cell(contents.find(id).unwrap(), "genes") else { panic!("genes are a list") };
    genes.iter().collect()
}

fn terms_sized(contents: &Table, sizes: Range<f64>) -> Vec<usize> {
    let rows = contents.terms().zip(0..).filter(|&(_, row)| sizes.contains(&contents.cell(row, "term_size").number()));
    rows.map(|(term, _)| term).collect()
}

/// A share of the genes of some terms, and a few others.
fn planted<'a>(contents: &'a Table, terms: &[String], share: f64, rng: &mut Rng) -> Vec<&'a str> {
    let covered: BTreeSet<&str> = terms.iter().flat_map(|id| genes_of(contents, id)).collect();
    let all = ids(contents.study().universe()).into_iter();
    all.filter(|id| rng.random_bool(if covered.contains(id) { share } else { 0.005 })).collect()
}

fn converged(universe: &Arc<Universe>, genes: &[&str], options: &Options) -> Table {
    let table = enrich(&Study::new(universe, genes).unwrap(), options).unwrap();
    assert!(!table.summary().reached_cap(), "{}", table.summary());
    table
}

fn random_lists_with_a_discovery(size: usize, options: &Options) -> usize {
    let (universe, mut rng) = (measured(Some("bp")), Rng::seed_from_u64(size as u64));
    let all = ids(&universe);
    let lists = (0..20).map(|_| all.sample(&mut rng, size).copied().collect::<Vec<_>>());
    lists.filter(|genes| converged(&universe, genes, options).summary().namespaces[0].significant > 0).count()
}

#[test]
#[ignore = "slow"]
fn b_values_converge_on_small_large_and_very_strong_lists() {
    let (process, b_value) = (measured(Some("bp")), &Method::BValue.into());
    let prostate: Vec<&str> = include_str!("../../../examples/data/prostate.txt").lines().collect();
    assert_eq!(converged(&measured(None), &prostate, b_value).summary().namespaces.len(), 3);
    let contents = contents(&process);
    let segregation = genes_of(&contents, "GO:0007059");
    for genes in [&segregation[..15], &segregation] {
        let table = converged(&process, genes, b_value);
        assert_eq!(table.cell(table.find("GO:0007059").unwrap(), "significant"), Cell::Boolean(true));
    }
}

/// Such terms pull up the line of one parent or of another, and the chains must cross between those modes.
#[test]
#[ignore = "slow"]
fn b_values_converge_soon_on_most_genes_of_three_terms() {
    let (universe, mut rng) = (measured(Some("bp")), Rng::seed_from_u64(5));
    let contents = contents(&universe);
    let sampling = SamplingOptions { max_iterations: Some(3000), ..Default::default() };
    let options = Options { sampling, ..Method::BValue.into() };
    let terms = terms_sized(&contents, 20.0..200.0);
    for _ in 0..5 {
        let truth: Vec<String> = terms.sample(&mut rng, 3).map(|&term| CATALOG.term_id(term).to_owned()).collect();
        converged(&universe, &planted(&contents, &truth, 0.7, &mut rng), &options);
    }
}

#[test]
#[ignore = "slow"]
fn b_values_find_nothing_in_random_lists() {
    assert!(random_lists_with_a_discovery(200, &Method::BValue.into()) <= 2);
}

#[test]
#[ignore = "slow"]
fn select_finds_nothing_in_random_lists() {
    for (size, candidates) in
        [200, 2500].into_iter().flat_map(|size| [(size, Candidates::All), (size, Candidates::Top)])
    {
        let options = Options { select: SelectOptions { candidates, ..Default::default() }, ..Method::Select.into() };
        let lists = random_lists_with_a_discovery(size, &options);
        println!("{size} genes, {candidates}: {lists} of 20");
        assert!(lists <= 2);
    }
}

/// Each list is planted from 3 to 6 children of each of 5 parents, so that a parent can stand in for its children.
#[test]
#[ignore = "slow"]
fn select_agrees_with_runs_that_start_at_the_truth() {
    let (universe, mut rng) = (measured(Some("bp")), Rng::seed_from_u64(2027));
    let contents = contents(&universe);
    let (parents, possible_children) = (terms_sized(&contents, 40.0..400.0), terms_sized(&contents, 8.0..100.0));
    let children_of = |&parent: &usize| {
        possible_children
            .iter()
            .copied()
            .filter(|&child| CATALOG.parents(child).any(|edge| edge.0 == parent))
            .collect::<Vec<_>>()
    };
    let families: Vec<Vec<usize>> = parents.iter().map(children_of).filter(|children| children.len() >= 3).collect();
    for list in 0..20 {
        let mut truth = Vec::new();
        for mut children in families.sample(&mut rng, 5).cloned().collect::<Vec<_>>() {
            children.shuffle(&mut rng);
            truth.extend(children.iter().take(rng.random_range(3..=6)).map(|&child| CATALOG.term_id(child).to_owned()));
        }
        let genes = planted(&contents, &truth, 0.85, &mut rng);
        let blind = converged(&universe, &genes, &Method::Select.into());
        let (select, sampling) = (
            SelectOptions { start: Some(truth), ..Default::default() },
            SamplingOptions { seed: 2, ..Default::default() },
        );
        let informed = converged(&universe, &genes, &Options { select, sampling, ..Method::Select.into() });
        let [blind, informed] = [blind, informed].map(|table| {
            table.terms().zip(table.floats("posterior").unwrap().to_vec()).collect::<std::collections::BTreeMap<_, _>>()
        });
        let largest = blind.iter().map(|(term, posterior)| (posterior - informed[term]).abs()).fold(0.0, f64::max);
        println!("list {list}: largest difference {largest:.4}");
        assert!(largest <= 0.03);
    }
}
