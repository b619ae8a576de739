//! Comparing the methods on lists whose truth is known, as in section 4 of Cao and Zhang.

mod performance;
mod planting;

use std::sync::Arc;

use serde::Serialize;

pub use self::performance::{CurvePoint, Performance};
use self::performance::{Scorecard, Verdict};
use self::planting::Planted;
use crate::choice::choice;
use crate::options::{check, check_share};
use crate::{Control, Error, Method, Options, Result, SamplingOptions, Universe, enrich_with};

choice! {
    /// The terms that are truly active.
    Truth for "truth" {
        /// A connected region of the graph.
        Region = "region",
        /// Terms that share no gene.
        Unrelated = "unrelated",
        /// None.
        Nothing = "nothing",
    }
}

/// How to make the lists.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SimulationOptions {
    /// The kind of truth.
    pub truth: Truth,
    /// The number of active terms: by default 7 in a region, as in the paper, and 3 unrelated ones.
    pub active_terms: Option<usize>,
    /// The least number of genes of an active term: 10.
    pub min_size: u32,
    /// The most: 200.
    pub max_size: u32,
    /// The chance that a gene of no active term is in a list: 0.02.
    pub false_positive: f64,
    /// The chance that a gene of an active term is not: 0.3.
    pub false_negative: f64,
    /// The share of genes that have another gene's annotations.
    pub swapped: f64,
    /// The share of genes that have lost their annotations.
    pub missing: f64,
    /// The number of lists: 20.
    pub lists: usize,
    /// The methods, each at its defaults. None means all that suit the catalog.
    pub methods: Vec<Method>,
    /// The seed of the lists.
    pub seed: u64,
    /// The B-value gives up on a list after this many iterations, so that one hard list does not hold up the study.
    pub b_value_iterations: u64,
}

impl Default for SimulationOptions {
    fn default() -> Self {
        Self {
            truth: Truth::default(),
            active_terms: None,
            min_size: 10,
            max_size: 200,
            false_positive: 0.02,
            false_negative: 0.3,
            swapped: 0.0,
            missing: 0.0,
            lists: 20,
            methods: Vec::new(),
            seed: 1,
            b_value_iterations: 1000,
        }
    }
}

impl SimulationOptions {
    fn validate(&self) -> Result<()> {
        check_share("false_positive", self.false_positive)?;
        check_share("false_negative", self.false_negative)?;
        check_share("swapped", self.swapped)?;
        check_share("missing", self.missing)?;
        check("lists", self.lists, (1..=1_000_000).contains(&self.lists), "from 1 to 1000000")?;
        self.active_terms
            .map_or(Ok(()), |terms| check("active_terms", terms, (1..=1000).contains(&terms), "from 1 to 1000"))
    }
}

/// Runs every method on the same lists, which are drawn from a universe of one namespace. It calls `on_list` after
/// each list, on the calling thread.
pub fn simulate(
    universe: &Arc<Universe>,
    options: &SimulationOptions,
    control: &Control,
    mut on_list: impl FnMut(),
) -> Result<Vec<Performance>> {
    options.validate()?;
    if universe.branches.len() > 1 {
        return Err(Error::invalid("namespace", "a simulation needs one namespace"));
    }
    let suits = |method: &Method| !(universe.catalog().is_flat() && method.needs_graph());
    let methods = if options.methods.is_empty() {
        Method::ALL.iter().copied().filter(suits).collect()
    } else {
        options.methods.clone()
    };
    let mut scorecards: Vec<Scorecard> = methods.iter().map(|&method| Scorecard::new(method)).collect();

    let generators = SamplingOptions { seed: options.seed, ..SamplingOptions::default() }.generators();
    let one_list = |mut generator| -> Result<Vec<Verdict>> {
        let planted = Planted::draw(universe, options, &mut generator)?;
        let judge = |&method: &Method| {
            let max_iterations = (method == Method::BValue).then_some(options.b_value_iterations);
            let sampling = SamplingOptions { max_iterations, ..SamplingOptions::default() };
            let table =
                enrich_with(&planted.study, &Options { sampling, ..method.into() }, &control.single_threaded())?;
            Ok(Verdict::new(&table, &planted))
        };
        methods.iter().map(judge).collect()
    };
    // The first generators are those of the samplers' chains.
    control.for_each(generators.skip(64).take(options.lists), one_list, |verdicts| {
        scorecards.iter_mut().zip(verdicts?).for_each(|(scorecard, verdict)| scorecard.add(verdict));
        on_list();
        Result::<()>::Ok(())
    })?;
    Ok(scorecards.into_iter().map(Scorecard::finish).collect())
}
