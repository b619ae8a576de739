use bayora_core::*;

use crate::toy::{Toy, assert_near, bytes, id, number};

const SAMPLERS: [Method; 2] = [Method::BValue, Method::Select];

fn options(method: Method, sampling: SamplingOptions) -> Options {
    Options { sampling, ..method.into() }
}

/// Park and Miller's generator from 1, which R can repeat in a line.
pub(crate) fn lehmer() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(16_807u64), |state| Some(state * 16_807 % 2_147_483_647))
        .map(|state| state as f64 / 2_147_483_647.0)
}

/// R-hat, bulk ESS and tail ESS from posterior 1.4.0, for chains x = rho x + u - 0.5 that are shifted and transformed.
#[test]
fn diagnostics_match_rs_posterior() {
    type Case = (usize, usize, f64, f64, fn(f64) -> f64, [f64; 3]);
    let cases: [Case; 4] = [
        (500, 4, 0.8, 0.0, |x| x, [1.0151178078, 213.053873505, 484.45051827]),
        (301, 3, -0.5, 0.0, |x| (4.0 * x).exp(), [1.00153233723, 2658.8182585, 581.616083287]),
        (200, 4, 0.5, 0.2, |x| x, [1.31519054396, 10.539149351, 76.8795825694]),
        (400, 4, 0.7, 0.0, |x| (3.0 * x).round(), [1.00573227126, 400.369965261, 509.911840023]),
    ];
    let mut uniforms = lehmer();
    for (draws, chains, rho, shift, transform, expected) in cases {
        let mut chain = |chain: usize| {
            let step = |x: &mut f64, u: f64| {
                *x = rho * *x + u - 0.5;
                Some(transform(*x + shift * chain as f64))
            };
            uniforms.by_ref().take(draws).scan(0.0, step).collect()
        };
        let estimate = Estimate::new("x", &(1..=chains).map(&mut chain).collect::<Vec<_>>());
        [estimate.rhat, estimate.ess_bulk, estimate.ess_tail]
            .into_iter()
            .zip(expected)
            .for_each(|(found, r)| assert_near(found, r, 1e-7));
    }
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let study = Toy::random(10).as_study();
    for method in SAMPLERS {
        let run = |seed, threads| {
            let options = options(method, SamplingOptions { seed, ..Default::default() });
            enrich_with(&study, &options, &Control { threads, ..Control::default() }).unwrap()
        };
        assert!([2, 3, 8].into_iter().all(|threads| bytes(&run(1, threads)) == bytes(&run(1, 1))));
        assert_ne!(run(2, 1).column("mcse"), run(1, 1).column("mcse"));
    }
}

#[test]
fn a_run_stops_when_it_is_precise_enough_or_says_that_it_is_not() {
    let toy = Toy::random(4);
    for method in SAMPLERS {
        let report = |sampling| toy.enrich(options(method, sampling)).summary().namespaces[0].sampling.clone().unwrap();
        let precise = report(SamplingOptions { mcse: Some(0.002), ..Default::default() });
        assert!(
            precise.stop == Stop::Converged
                && precise.largest_mcse <= 0.002
                && precise.largest_rhat < 1.01
                && precise.unconverged.is_empty()
        );
        let capped = report(SamplingOptions { mcse: Some(0.0001), max_iterations: Some(50), ..Default::default() });
        assert!(
            capped.stop == Stop::Cap
                && capped.iterations == 50
                && capped.unconverged.iter().any(|name| name.starts_with('T'))
        );
        let fixed = report(SamplingOptions { iterations: Some(1), burn_in: Some(0), ..Default::default() });
        assert_eq!((fixed.stop, fixed.burn_in, fixed.iterations), (Stop::Fixed, 0, 1));
    }
}

#[test]
fn draws_agree_with_the_table_and_thinning_changes_no_estimate() {
    let (study, term) = (Toy::random(4).as_study(), 5);
    for (method, column) in [(Method::BValue, "phi_mean"), (Method::Select, "posterior")] {
        let pull = |thin| {
            let sampling = SamplingOptions {
                iterations: Some(1003),
                thin,
                track: Some(Track::Terms(vec![id(term)])),
                ..Default::default()
            };
            let mut sampler = Sampler::new(&study, &options(method, sampling), &Control::default()).unwrap();
            let (mut values, mut fraction) = (Vec::new(), 0.0);
            while sampler.advance().unwrap() {
                let draws = sampler.draws();
                for (vector, active) in draws.values.chunks(draws.parameters).zip(draws.active.iter()) {
                    assert_eq!(
                        [vector[0], vector[2]],
                        [active.len() as f64, f64::from(active.contains(&(term as u32)))]
                    );
                }
                values.extend(draws.values.chunks(draws.parameters).map(|vector| *vector.last().unwrap()));
                assert!(std::mem::replace(&mut fraction, sampler.progress().fraction) <= fraction);
            }
            assert_eq!((values.len(), fraction), (1003 / thin as usize * sampler.layouts()[0].chains, 1.0));
            (values.iter().sum::<f64>() / values.len() as f64, number(&sampler.finish().unwrap(), term, column))
        };
        let (mean, estimate) = pull(1);
        assert_near(mean, estimate, 1e-4);
        assert_eq!(pull(10).1, estimate);
    }
}

#[test]
fn a_tripped_token_ends_a_run_for_good() {
    for method in SAMPLERS {
        let (control, endless) =
            (Control::default(), SamplingOptions { iterations: Some(1_000_000_000), ..Default::default() });
        let mut sampler = Sampler::new(&Toy::random(4).as_study(), &options(method, endless), &control).unwrap();
        (0..3).for_each(|_| assert_eq!(sampler.advance(), Ok(true)));
        let worker = std::thread::spawn(move || sampler.finish().map(drop));
        control.cancel.cancel();
        assert_eq!(worker.join().unwrap(), Err(Error::Cancelled));
    }
}

#[test]
fn the_b_value_needs_a_graph_and_points_to_select() {
    let study = Toy::flat(vec![(0..5).collect()], 20, (0..3).collect()).as_study();
    assert!(enrich(&study, &Method::BValue.into()).unwrap_err().to_string().contains("use select"));
}

#[test]
fn go_sets_are_the_connected_groups_and_the_bayesian_fdr_a_running_mean() {
    let toy = Toy::random(7);
    let table = toy.enrich(Options {
        b_value: BValueOptions { bayes_fdr: Some(0.2), go_set_terms: Some(6), ..Default::default() },
        ..Method::BValue.into()
    });
    let (b, set) = (|term| number(&table, term, "b_value"), |term| number(&table, term, "go_set"));
    assert!(b(0).is_nan() && table.terms().filter(|&term| !set(term).is_nan()).count() == 6);
    for term in table.terms().filter(|&term| term > 0) {
        let errors: Vec<f64> =
            table.terms().map(b).filter(|&other| other >= b(term)).map(|other| 1.0 - other).collect();
        assert!((number(&table, term, "bayes_fdr") - errors.iter().sum::<f64>() / errors.len() as f64).abs() < 1e-12);
        assert!(
            toy.parents[term]
                .iter()
                .all(|&(parent, _)| set(term).is_nan() || set(parent).is_nan() || set(term) == set(parent))
        );
        let children = (term..toy.direct.len()).filter(|&child| toy.parents[child].iter().any(|edge| edge.0 == term));
        let own = children.fold(&toy.genes(term) & &toy.universe, |own, child| &own - &toy.genes(child));
        assert_eq!(
            [number(&table, term, "own_size"), number(&table, term, "own_count")],
            [own.len() as f64, (&own & &toy.study).len() as f64]
        );
    }
    for group in &table.summary().namespaces[0].groups {
        let terms: Vec<usize> = group.terms.iter().map(|id| id[1..].parse().unwrap()).collect();
        assert!(
            terms
                .iter()
                .map(|&term| toy.parents[term].iter().filter(|edge| terms.contains(&edge.0)).count())
                .sum::<usize>()
                + 1
                >= terms.len()
        );
    }
}

#[test]
fn a_simulation_without_noise_is_solved_at_any_thread_count() {
    let toy = Toy::flat((0..30).map(|set| (12 * set..12 * set + 12).collect()).collect(), 360, [0].into());
    let options = SimulationOptions {
        truth: Truth::Unrelated,
        false_positive: 0.0,
        false_negative: 0.0,
        lists: 6,
        ..Default::default()
    };
    let run = |options: &SimulationOptions, threads| {
        simulate(toy.as_study().universe(), options, &Control { threads, ..Control::default() }, || ()).unwrap()
    };
    assert_eq!(run(&options, 1), run(&options, 3));
    for performance in run(&options, 2) {
        assert_eq!(
            [performance.pr_area, performance.roc_area, performance.recall, performance.false_discovery_rate],
            [1.0, 1.0, 1.0, 0.0]
        );
    }
    assert!(run(&SimulationOptions { swapped: 1.0, missing: 0.2, ..options }, 2)[0].pr_area < 0.5);
}
