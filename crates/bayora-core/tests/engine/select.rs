use bayora_core::*;
use rand::RngExt;
use statrs::function::beta::ln_beta;

use crate::toy::{Set, Toy, id, number, seeded};

/// The log of one factor of the posterior, straight from its definition.
fn ln_factor(fixed: Option<f64>, rates: Rates, (low, high): (f64, f64), prior: f64, [s, f]: [f64; 2]) -> f64 {
    let at = |x: f64| s * x.ln() + f * (1.0 - x).ln();
    match (fixed, rates) {
        (Some(rate), _) => at(rate),
        (None, Rates::Beta) => ln_beta(s + 1.0, f + prior),
        (None, Rates::Grid) => (0..10).map(|i| at(low + (high - low) * f64::from(i) / 9.0).exp()).sum::<f64>().ln(),
    }
}

/// The probability of each subset of the first `candidates` sets, whose genes are numbered below 128.
fn enumerate(toy: &Toy, candidates: usize, options: &SelectOptions) -> Vec<f64> {
    let bits = |set: &Set| set.iter().filter(|&&gene| gene < 128).fold(0u128, |bits, gene| bits | 1 << gene);
    let (sets, observed, terms) =
        (toy.direct.iter().map(bits).collect::<Vec<_>>(), bits(&toy.study), toy.direct.len() as f64);
    let ln_weight = |state: u32| {
        let covered = (0..candidates).filter(|set| state >> set & 1 == 1).fold(0, |covered, set| covered | sets[set]);
        let [n11, n01, k] =
            [(covered & observed).count_ones(), (covered & !observed).count_ones(), state.count_ones()].map(f64::from);
        let (n10, n00) = (toy.study.len() as f64 - n11, (toy.universe.len() - toy.study.len()) as f64 - n01);
        let learns_an_error =
            options.rates == Rates::Beta && (options.false_positive.is_none() || options.false_negative.is_none());
        let largest_prior = ((terms / 3.0).floor().clamp(1.0, 20.0) / terms).min(0.5);
        ln_factor(options.false_positive, options.rates, (0.01, 0.3), 1.0, [n10, n00])
            + ln_factor(options.false_negative, options.rates, (0.1, 0.8), 1.0, [n01, n11])
            + ln_factor(options.prior, options.rates, (1.0 / terms, largest_prior), terms, [k, terms - k])
            + if learns_an_error && n11 * n00 < n01 * n10 { f64::NEG_INFINITY } else { 0.0 }
    };
    let logs: Vec<f64> = (0..1 << candidates).map(ln_weight).collect();
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = logs.iter().map(|log| (log - largest).exp()).sum();
    logs.iter().map(|log| (log - largest).exp() / total).collect()
}

fn assert_matches_enumeration(toy: &Toy, candidates: usize, select: SelectOptions, seed: u64) {
    let exact = enumerate(toy, candidates, &select);
    let any_of =
        |mask: usize| exact.iter().enumerate().filter(|(state, _)| state & mask != 0).map(|(_, p)| p).sum::<f64>();
    let select = SelectOptions { terms: Some((0..candidates).map(id).collect()), ..select };
    let table = toy.enrich(Options {
        select: select.clone(),
        sampling: SamplingOptions { seed, ..Default::default() },
        ..Method::Select.into()
    });
    for term in 0..candidates {
        let found = number(&table, term, "posterior");
        assert!(
            (found - any_of(1 << term)).abs() < 0.02,
            "{seed}, set {term}: {found} for {}, {select:?}",
            any_of(1 << term)
        );
    }
    assert!((candidates..toy.direct.len()).all(|term| number(&table, term, "posterior").is_nan()));
    for group in &table.summary().namespaces[0].groups {
        let mask = group.terms.iter().map(|id| 1 << id[1..].parse::<usize>().unwrap()).sum();
        assert!((group.posterior.unwrap() - any_of(mask)).abs() < 0.03, "{seed}: {group:?} for {}", any_of(mask));
    }
}

#[test]
fn random_models_match_full_enumeration() {
    for seed in 0..60 {
        let mut rng = seeded(seed);
        let set = |_| {
            let start = rng.random_range(0..100);
            (start..start + rng.random_range(2..28)).filter(|&gene| gene == start || rng.random_bool(0.85)).collect()
        };
        let sets: Vec<Set> = (0..3 + seed % 12).map(set).collect();
        let active = &sets[0] | &sets[2];
        let study = (0..128).filter(|gene| rng.random_bool(if active.contains(gene) { 0.7 } else { 0.1 })).collect();
        let [prior, false_positive, false_negative] =
            [0.15, 0.08, 0.3].map(|rate| rng.random_bool(0.35).then_some(rate));
        let select = SelectOptions {
            rates: Rates::ALL[seed as usize % 2],
            prior,
            false_positive,
            false_negative,
            ..Default::default()
        };
        let candidates = sets.len() - usize::from(seed % 7 == 0);
        assert_matches_enumeration(&Toy::flat(sets, 128, study), candidates, select, seed);
    }
}

/// No chain of single moves joins the parent to its five children, which explain the list about as well.
#[test]
fn chains_cross_between_a_parent_and_its_children() {
    let sets = (0..5).map(|child| (20 * child..20 * child + 20).collect()).chain([(0..112).collect()]).collect();
    let toy = Toy::flat(sets, 400, (0..100).filter(|gene| gene % 10 != 0).chain([200, 300]).collect());
    let select = SelectOptions {
        prior: Some(0.001),
        false_positive: Some(0.01),
        false_negative: Some(0.1),
        ..Default::default()
    };
    assert!((0.4..0.6).contains(&enumerate(&toy, 6, &select)[1 << 5]));
    (0..5).for_each(|seed| assert_matches_enumeration(&toy, 6, select.clone(), seed));
}

#[test]
fn identical_sets_get_equal_posteriors_and_their_group_is_significant() {
    let toy = Toy::flat(
        vec![(0..12).collect(), (50..70).collect(), (0..12).collect(), (0..12).collect()],
        128,
        (0..10).chain([90]).collect(),
    );
    let table = toy.enrich(Method::Select);
    let column = |name| [0, 2, 3].map(|term| number(&table, term, name));
    assert_eq!(column("posterior"), [column("posterior")[0]; 3]);
    assert_eq!((column("active"), column("significant"), column("group")), ([0.0; 3], [1.0, 0.0, 0.0], [1.0; 3]));
    assert!(column("group_posterior")[0] > 0.98);
    assert_eq!(column("posterior_odds")[0], column("posterior")[0] / (1.0 - column("posterior")[0]));
}

#[test]
fn candidates_can_be_the_best_or_the_significant_or_none() {
    let toy = Toy::random(2);
    let with_posterior = |candidates, alpha, by: Option<&str>| {
        let select = SelectOptions { candidates, n_terms: 3, by: by.map(Into::into), ..Default::default() };
        let table = toy.enrich(Options { select, alpha, ..Method::Select.into() });
        table.terms().filter(|&term| !number(&table, term, "posterior").is_nan()).collect::<Set>()
    };
    let fisher = toy.enrich(Method::Fisher);
    assert_eq!(with_posterior(Candidates::Top, 0.05, None), fisher.terms().take(3).collect());
    assert!(with_posterior(Candidates::Top, 0.05, Some("term_size")).contains(&0));
    assert_eq!(with_posterior(Candidates::Significant, 0.05, None).len(), fisher.summary().namespaces[0].significant);
    assert_eq!(with_posterior(Candidates::Significant, 0.0, None), Set::new());
}
