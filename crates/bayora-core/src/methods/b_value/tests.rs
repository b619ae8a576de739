//! The sampler against quadrature, and against its own prior.

use fearless_simd::{Level, dispatch, f32x4, prelude::*};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_distr::{Gamma, StandardNormal};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use statrs::function::factorial::ln_binomial;

use super::curve::Curve;
use super::region::Region;
use super::run::Posterior;
use super::*;
use crate::graph::Graph;
use crate::mcmc::Generator;
use crate::stats::LogFactorials;
use crate::{SamplingOptions, Stop};

/// Equation 3 as written: the probability of each own count that the table's margins allow.
fn equation_3(table: Contingency, phi: f64) -> Vec<(u64, f64)> {
    let (own, listed, others) = (table.a + table.c, table.a + table.b, table.b + table.d);
    let counts = listed.saturating_sub(others)..=own.min(listed);
    let logs: Vec<_> =
        counts.map(|i| (i, ln_binomial(own, i) + ln_binomial(others, listed - i) + phi * i as f64)).collect();
    let largest = logs.iter().map(|&(_, log)| log).fold(f64::MIN, f64::max);
    let total: f64 = logs.iter().map(|&(_, log)| (log - largest).exp()).sum();
    logs.into_iter().map(|(i, log)| (i, (log - largest).exp() / total)).collect()
}

fn likelihood(table: Contingency, phi: f64) -> f64 {
    equation_3(table, phi).into_iter().find(|&(count, _)| count == table.a).unwrap().1
}

struct Case {
    graph: Graph,
    tables: Vec<Contingency>,
}

impl Case {
    /// The root, A and B below it, C below both, and D below C, from their own (hits, genes) among 40 of 200.
    fn diamond([a, b, c, d]: [(u64, u64); 4]) -> Self {
        let graph = Graph::new([vec![], vec![0], vec![0], vec![1, 2], vec![3]].into_iter().collect()).unwrap();
        let table = |(hits, genes): (u64, u64), below: &[(u64, u64)]| {
            let (all_hits, all_genes) = below.iter().fold((hits, genes), |sum, more| (sum.0 + more.0, sum.1 + more.1));
            Contingency { a: hits, b: 40 - all_hits, c: genes - hits, d: 160 - (all_genes - all_hits) }
        };
        Self {
            graph,
            tables: vec![table((0, 0), &[]), table(a, &[c, d]), table(b, &[c, d]), table(c, &[d]), table(d, &[])],
        }
    }

    /// The finished run and its draws, with every row tracked.
    fn sample(
        &self,
        options: &BValueOptions,
        sampling: &SamplingOptions,
        level: Level,
        width: usize,
    ) -> (Run, Vec<f64>) {
        let control = Control { threads: 1, ..Control::default() };
        let model = Model::new(&self.graph, &self.tables, &LogFactorials::default(), options, &control).unwrap();
        let tracked = model.node_of_row.clone();
        let (mut run, mut draws) = (Run::new(model, tracked, sampling, level, width), Vec::new());
        while run.schedule.stop().is_none() {
            run.advance(&control, &mut draws).unwrap();
        }
        (run, draws)
    }
}

fn of_rows(run: &Run) -> Vec<Posterior> {
    let posteriors = run.posteriors();
    run.model.node_of_row.iter().map(|&node| posteriors[node as usize]).collect()
}

/// Own counts, and B of A to D by quadrature: with sigma 0.7, and with sigma learned.
type Solved = ([(u64, u64); 4], [f64; 4], [f64; 4]);

const EXACT: [Solved; 2] = [
    ([(6, 12), (3, 25), (0, 0), (2, 6)], [0.9646, 0.2166, 0.6969, 0.7457], [0.9144, 0.2491, 0.6586, 0.714]),
    ([(11, 20), (2, 30), (2, 5), (0, 3)], [0.9984, 0.0553, 0.6266, 0.4855], [0.9986, 0.029, 0.6877, 0.2978]),
];

#[test]
fn every_width_matches_the_exact_cases() {
    let sampling = SamplingOptions { mcse: Some(0.002), ..SamplingOptions::default() };
    for (level, width) in [(Level::new(), 16), (Level::new(), 8), (Level::new(), 4), (Level::baseline(), 4)] {
        for (counts, fixed, learned) in EXACT {
            for (sigma, exact) in [(Some(0.7), fixed), (None, learned)] {
                let (run, _) = Case::diamond(counts).sample(
                    &BValueOptions { sigma, ..Default::default() },
                    &sampling,
                    level,
                    width,
                );
                assert_eq!(run.schedule.stop(), Some(Stop::Converged));
                for (posterior, exact) in of_rows(&run)[1..].iter().zip(exact) {
                    assert!(
                        (posterior.b_value - exact).abs() < 0.008,
                        "{level:?} x {width}, {sigma:?}: {} for {exact}",
                        posterior.b_value
                    );
                }
            }
        }
    }
}

/// Swept this often, the region would pull the chains towards any error of its own.
#[test]
fn sweeps_of_a_region_keep_the_exact_cases() {
    let (control, sampling) = (Control::default(), SamplingOptions { mcse: Some(0.002), ..SamplingOptions::default() });
    let options = BValueOptions { sigma: Some(0.7), ..Default::default() };
    for (counts, exact, _) in EXACT {
        for last_inside in 1..=3 {
            let Case { graph, tables } = Case::diamond(counts);
            let model = Model::new(&graph, &tables, &LogFactorials::default(), &options, &control).unwrap();
            let mut run = Run::new(model, Vec::new(), &sampling, Level::new(), 16);
            while run.schedule.stop().is_none() {
                let (inside, outside) = (1..5).partition(|&node| node <= last_inside);
                run.region = Some(Region { inside, outside, sweeps: 20 });
                run.advance(&control, &mut Vec::new()).unwrap();
            }
            assert_eq!(run.schedule.stop(), Some(Stop::Converged));
            for (posterior, exact) in of_rows(&run)[1..].iter().zip(exact) {
                assert!((posterior.b_value - exact).abs() < 0.008, "{last_inside}: {} for {exact}", posterior.b_value);
            }
        }
    }
}

#[test]
fn the_width_changes_no_bit() {
    let sampling = SamplingOptions { iterations: Some(700), ..SamplingOptions::default() };
    let [narrow, middle, wide] = [4, 8, 16].map(|width| {
        let (run, draws) = Case::diamond(EXACT[1].0).sample(&BValueOptions::default(), &sampling, Level::new(), width);
        (
            draws,
            of_rows(&run)[1..]
                .iter()
                .map(|row| [row.b_value, row.precision.mcse, row.mean, row.low])
                .collect::<Vec<_>>(),
        )
    });
    assert!(narrow == middle && middle == wide);
}

#[test]
fn moments_and_quantiles_match_quadrature() {
    let table = Contingency { a: 4, b: 36, c: 3, d: 157 };
    let case = Case { graph: Graph::new([vec![], vec![0]].into_iter().collect()).unwrap(), tables: vec![table; 2] };
    let sampling = SamplingOptions { iterations: Some(20_000), ..SamplingOptions::default() };
    let (run, _) = case.sample(&BValueOptions { sigma: Some(1.5), ..Default::default() }, &sampling, Level::new(), 8);
    let found = of_rows(&run)[1];

    let grid = (-8000..8000).map(|step| (f64::from(step) + 0.5) / 1000.0);
    let density: Vec<(f64, f64)> = grid.map(|phi| (phi, likelihood(table, phi) * (-phi * phi / 4.5).exp())).collect();
    let expect = |of: &dyn Fn(f64) -> f64| {
        density.iter().map(|&(phi, weight)| weight * of(phi)).sum::<f64>()
            / density.iter().map(|point| point.1).sum::<f64>()
    };
    let mean = expect(&|phi| phi);
    assert!((found.b_value - expect(&|phi| f64::from(phi > 0.0))).abs() < 0.001);
    assert!((found.mean - mean).abs() < 0.005 && (found.sd - expect(&|phi| (phi - mean).powi(2)).sqrt()).abs() < 0.005);
    assert!((expect(&|phi| f64::from(phi < found.low)) - 0.025).abs() < 0.002);
    assert!((expect(&|phi| f64::from(phi > found.high)) - 0.025).abs() < 0.002);
}

#[test]
fn curves_follow_equation_3() {
    for [a, b, c, d] in [[0, 195, 1, 11_394], [7, 187, 10, 11_321], [150, 2500, 400, 9000], [3, 0, 0, 5]] {
        let table = Contingency { a, b, c, d };
        let curve = Curve::new(table, &LogFactorials::default());
        for phi in (-200..200).map(|step| step as f32 * 0.103).filter(|&phi| likelihood(table, phi.into()) > 1e-40) {
            let found = dispatch!(Level::new(), cpu => curve.at(f32x4::splat(cpu, phi)).value()[0]);
            assert!((f64::from(found) - likelihood(table, phi.into()).ln()).abs() < 1e-3, "{table:?} at {phi}");
        }
    }
}

/// A graph, a truth drawn from the prior, and own counts drawn from equation 3 at fixed margins.
fn from_the_prior(prior: &BValueOptions, rng: &mut Generator) -> (Case, f64, Vec<f64>) {
    let sigma = (prior.variance_scale / rng.sample(Gamma::new(prior.variance_shape, 1.0).unwrap())).sqrt();
    let (mut parents, mut phi, mut tables) = (vec![vec![]], vec![0.0], vec![Contingency { a: 0, b: 0, c: 0, d: 0 }]);
    for node in 1..rng.random_range(6..12u32) {
        let mut above: Vec<u32> = (0..node).collect();
        above.shuffle(rng);
        above.truncate(rng.random_range(1..=3));
        phi.push(phi[*above.choose(rng).unwrap() as usize] + sigma * rng.sample::<f64, _>(StandardNormal));
        let own = *[0, 1, 3, 10, 40].choose(rng).unwrap();
        let table = |a| Contingency { a, b: 60 - a, c: own - a, d: 240 - own + a };
        tables.push(table(equation_3(table(0), phi[node as usize]).choose_weighted(rng, |count| count.1).unwrap().0));
        parents.push(above);
    }
    (Case { graph: Graph::new(parents.into_iter().collect()).unwrap(), tables }, sigma, phi)
}

/// Simulation-based calibration (Talts et al. 2018). The narrower prior makes the chains use the quick sweep.
#[test]
fn the_truth_has_a_uniform_rank_among_the_draws() {
    const RUNS: usize = 600;
    for (variance_scale, seed) in [(0.6, 1), (6.0, 2)] {
        let prior = BValueOptions { variance_shape: 4.0, variance_scale, ..Default::default() };
        let mut rng = Generator::seed_from_u64(seed);
        let (mut ranks, mut sign_error, mut sign_variance) = ([[0.0; CHAINS + 1]; 3], 0.0, 0.0);
        for seed in 0..RUNS as u64 {
            let (case, sigma, phi) = from_the_prior(&prior, &mut rng);
            let sampling =
                SamplingOptions { seed, burn_in: Some(120), iterations: Some(60), thin: 60, ..Default::default() };
            let (run, draws) = case.sample(&prior, &sampling, Level::new(), 8);
            let last = phi.len() - 1;
            for (ranks, (parameter, truth)) in ranks.iter_mut().zip([(0, sigma), (2, phi[1]), (1 + last, phi[last])]) {
                ranks[draws.chunks(1 + phi.len()).filter(|draw| draw[parameter] < truth).count()] += 1.0;
            }
            let b_value = of_rows(&run)[last].b_value;
            sign_error += b_value - f64::from(phi[last] > 0.0);
            sign_variance += b_value * (1.0 - b_value);
        }
        for ranks in ranks {
            let expected = RUNS as f64 / ranks.len() as f64;
            let statistic: f64 = ranks.iter().map(|count: &f64| (count - expected).powi(2) / expected).sum();
            assert!(ChiSquared::new(CHAINS as f64).unwrap().sf(statistic) > 0.001, "{ranks:?}");
        }
        assert!(sign_error.abs() < 3.3 * sign_variance.sqrt());
    }
}
