//! Small random catalogs that can also be read as plain sets.

use std::collections::BTreeSet;
use std::sync::Arc;

use bayora_core::*;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) type Set = BTreeSet<usize>;

pub(crate) fn seeded(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Term `i` is `T007`, gene `i` is `g7`, and a term's parents come before it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Toy {
    pub(crate) parents: Vec<Vec<(usize, Relation)>>,
    pub(crate) direct: Vec<Set>,
    pub(crate) universe: Set,
    pub(crate) study: Set,
}

pub(crate) fn id(term: usize) -> String {
    format!("T{term:03}")
}

impl Toy {
    pub(crate) fn flat(direct: Vec<Set>, genes: usize, study: Set) -> Self {
        Self { parents: vec![Vec::new(); direct.len()], direct, universe: (0..genes).collect(), study }
    }

    /// A graph with one root, or now and then two, and a study that favours one of its terms.
    pub(crate) fn random(seed: u64) -> Self {
        let (mut rng, mut toy) = (seeded(seed), Self::default());
        let genes = rng.random_range(60..300);
        for term in 0..rng.random_range(8..40) {
            let mut above: Vec<usize> = (0..term).collect();
            above.shuffle(&mut rng);
            above.truncate(if term == 1 && seed.is_multiple_of(5) { 0 } else { rng.random_range(1..=3) });
            toy.parents.push(above.into_iter().map(|parent| (parent, Relation::ALL[rng.random_range(0..2)])).collect());
            toy.direct.push((0..rng.random_range(0..25)).map(|_| rng.random_range(0..genes)).collect());
        }
        let (annotated, favoured): (Set, Set) =
            (toy.direct.iter().flatten().copied().collect(), toy.genes(toy.direct.len() * 3 / 4));
        toy.universe = annotated.into_iter().filter(|_| rng.random_bool(0.9)).collect();
        toy.study = toy
            .universe
            .iter()
            .copied()
            .filter(|gene| rng.random_bool(if favoured.contains(gene) { 0.8 } else { 0.15 }))
            .collect();
        toy
    }

    /// The term and all above it.
    pub(crate) fn ancestors(&self, term: usize) -> Set {
        let mut found = Set::from([term]);
        for below in (0..=term).rev() {
            if found.contains(&below) {
                found.extend(self.parents[below].iter().map(|&(parent, _)| parent));
            }
        }
        found
    }

    /// The genes of a term and its descendants, in the whole catalog.
    pub(crate) fn genes(&self, term: usize) -> Set {
        (term..self.direct.len())
            .filter(|&other| self.ancestors(other).contains(&term))
            .flat_map(|other| self.direct[other].clone())
            .collect()
    }

    pub(crate) fn catalog(&self) -> Arc<Catalog> {
        let mut builder = CatalogBuilder::new("toy");
        for (term, (parents, genes)) in self.parents.iter().zip(&self.direct).enumerate() {
            let key = builder.term(&id(term));
            builder.define(key, &format!("term {term}"), "");
            for &(parent, relation) in parents {
                let parent = builder.term(&id(parent));
                builder.add_edge(key, parent, relation);
            }
            for gene in genes {
                let gene = builder.gene(&format!("g{gene}"), "");
                builder.annotate(gene, key, Evidence::default());
            }
        }
        builder.build(&Filter::default()).unwrap()
    }

    pub(crate) fn as_study(&self) -> Study {
        let ids = |genes: &Set| genes.iter().map(|gene| format!("g{gene}")).collect::<Vec<_>>();
        let universe = Universe::new(&self.catalog(), ids(&self.universe), &UniverseOptions::default()).unwrap();
        Study::new(&universe, ids(&self.study)).unwrap()
    }

    pub(crate) fn enrich(&self, options: impl Into<Options>) -> Table {
        enrich(&self.as_study(), &options.into()).unwrap()
    }
}

pub(crate) fn number(table: &Table, term: usize, column: &str) -> f64 {
    table.cell(table.find(&id(term)).unwrap(), column).number()
}

/// Every column, as text that tells any two numbers apart.
pub(crate) fn bytes(table: &Table) -> String {
    format!("{:?} {:?}", table.columns().collect::<Vec<_>>(), table.summary())
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, relative: f64) {
    assert!(found == expected || (found - expected).abs() <= relative * expected.abs(), "{found} is not {expected}");
}
