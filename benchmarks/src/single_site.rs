//! The B-value paper's sampler, one Metropolis step for each term in turn, and Bayora's beside it.
//!
//! A term's effective sample size is B (1 - B) / MCSE^2, and the worst is taken over terms with B from 0.05 to 0.95.
//! The paper's sampler gets a head start: it begins at the posterior means, and its tuning is not charged to it.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use bayora_core::{Method, Study, Table, enrich_with};
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, Gamma, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::one_thread;

const CHAINS: u64 = 4;
const BATCHES: usize = 4;
const SWEEPS_IN_A_BATCH: usize = 2000;
const TUNING_SWEEPS: usize = 600;

/// The log likelihood at steps of 1/32 from -8 to 8.
fn tabulate([hits, own, listed, others]: [u32; 4]) -> Vec<f32> {
    let least = listed.saturating_sub(others);
    let ratio = |i: u32| {
        (f64::from(own - i) * f64::from(listed - i) / (f64::from(i + 1) * f64::from(others + i + 1 - listed))).ln()
    };
    let rises = (least..own.min(listed)).scan(0.0, |sum, i| Some(std::mem::replace(sum, *sum + ratio(i)) + ratio(i)));
    let weights: Vec<f64> = [0.0].into_iter().chain(rises).collect();
    let at = |step: i32| {
        let logs = || {
            weights
                .iter()
                .zip(least..)
                .map(|(weight, i)| weight + (f64::from(i) - f64::from(hits)) * f64::from(step) / 32.0)
        };
        let largest = logs().fold(f64::MIN, f64::max);
        -(largest + logs().map(|log| (log - largest).exp()).sum::<f64>().ln()) as f32
    };
    (-256..=257).map(at).collect()
}

struct Model {
    parents: Vec<Vec<usize>>,
    curve_of: Vec<usize>,
    curves: Vec<Vec<f32>>,
}

impl Model {
    fn new(table: &Table) -> Self {
        let row_of: HashMap<usize, usize> = table.terms().zip(0..).collect();
        let catalog = table.study().universe().catalog();
        let parents =
            table.terms().map(|term| catalog.parents(term).map(|(parent, _)| row_of[&parent]).collect()).collect();
        let (mut curves, mut place_of) = (Vec::new(), HashMap::new());
        let curve = |row| {
            let [hits, own, count, size, study, universe] =
                ["own_count", "own_size", "count", "term_size", "study_size", "universe_size"]
                    .map(|name| table.cell(row, name).number() as u32);
            *place_of.entry([hits, own, study - (count - hits), universe - size]).or_insert_with_key(|&key| {
                curves.push(tabulate(key));
                curves.len() - 1
            })
        };
        Self { parents, curve_of: (0..table.len()).map(curve).collect(), curves }
    }

    fn ln_likelihood(&self, row: usize, phi: f64) -> f64 {
        let (curve, place) = (&self.curves[self.curve_of[row]], 32.0 * phi.clamp(-8.0, 8.0) + 256.0);
        let (below, above) = (f64::from(curve[place as usize]), f64::from(curve[place as usize + 1]));
        below + (place - f64::from(place as u32)) * (above - below)
    }
}

#[derive(Clone, Copy)]
struct Term {
    phi: f64,
    ln_likelihood: f64,
    step: f64,
    parent: usize,
    /// The number and the sum of the terms that hang from this one, so that its prior takes no loop.
    children: f64,
    child_sum: f64,
}

struct Chain {
    terms: Vec<Term>,
    variance: f64,
    rng: Xoshiro256PlusPlus,
}

impl Chain {
    fn sweep(&mut self, model: &Model, is_tuning: bool) {
        let (precision, mut squares, mut weights) = (0.5 / self.variance, 0.0, Vec::new());
        self.terms.iter_mut().for_each(|term| (term.children, term.child_sum) = (0.0, 0.0));
        for (row, parents) in model.parents.iter().enumerate().filter(|(_, parents)| !parents.is_empty()) {
            let (phi, mut parent) = (self.terms[row].phi, parents[0]);
            if parents.len() > 1 {
                weights.clear();
                weights
                    .extend(parents.iter().map(|&parent| (-precision * (phi - self.terms[parent].phi).powi(2)).exp()));
                let mut point = self.rng.random::<f64>() * weights.iter().sum::<f64>();
                parent = parents[weights
                    .iter()
                    .position(|weight| {
                        point -= weight;
                        point <= 0.0
                    })
                    .unwrap_or(0)];
            }
            self.terms[row].parent = parent;
            self.terms[parent].children += 1.0;
            self.terms[parent].child_sum += phi;
            squares += (phi - self.terms[parent].phi).powi(2);
        }
        let shape = 0.01 + 0.5 * (self.terms.len() - 1) as f64;
        self.variance =
            (0.01 + 0.5 * squares) / self.rng.sample(Gamma::new(shape, 1.0).expect("the shape is positive"));
        for row in (0..self.terms.len()).filter(|&row| !model.parents[row].is_empty()) {
            let term = self.terms[row];
            let new = term.phi + term.step * self.rng.sample::<f64, _>(StandardNormal);
            let pull = (1.0 + term.children) * (new + term.phi) - 2.0 * (self.terms[term.parent].phi + term.child_sum);
            let ln_likelihood = model.ln_likelihood(row, new);
            let accepts = ln_likelihood - term.ln_likelihood - 0.5 * (new - term.phi) * pull / self.variance
                > -self.rng.sample::<f64, _>(Exp1);
            if accepts {
                (self.terms[row].phi, self.terms[row].ln_likelihood) = (new, ln_likelihood);
                self.terms[term.parent].child_sum += new - term.phi;
            }
            if is_tuning {
                self.terms[row].step *= 1.0 + 0.05 * (f64::from(accepts) - 0.44);
            }
        }
    }
}

pub(crate) fn compare(study: &Study) -> Result<()> {
    let start = Instant::now();
    let table = enrich_with(study, &Method::BValue.into(), &one_thread())?;
    let (seconds, number) = (start.elapsed().as_secs_f64(), |row: usize, name: &str| table.cell(row, name).number());
    let worst = |variance_of: &dyn Fn(usize) -> f64| {
        let uncertain =
            (0..table.len()).map(|row| (row, number(row, "b_value"))).filter(|(_, b)| (0.05..=0.95).contains(b));
        uncertain.map(|(row, b)| b * (1.0 - b) / variance_of(row)).fold(f64::MAX, f64::min)
    };
    println!("bayora\t{}", worst(&|row| number(row, "mcse").powi(2)) / seconds);

    let (model, mut means, mut seconds) = (Model::new(&table), Vec::new(), 0.0);
    let sigma = table.summary().namespaces[0].sampling.as_ref().map_or(1.0, |sampling| sampling.globals[0].mean);
    for seed in 0..CHAINS {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let term = |row| {
            let phi = Some(number(row, "phi_mean") + 0.7 * sigma * rng.sample::<f64, _>(StandardNormal))
                .filter(|phi| !phi.is_nan())
                .unwrap_or(0.0);
            Term {
                phi,
                ln_likelihood: model.ln_likelihood(row, phi),
                step: 2.0 * sigma,
                parent: 0,
                children: 0.0,
                child_sum: 0.0,
            }
        };
        let mut chain = Chain { terms: (0..table.len()).map(term).collect(), variance: sigma * sigma, rng };
        (0..TUNING_SWEEPS).for_each(|_| chain.sweep(&model, true));
        let start = Instant::now();
        for _ in 0..BATCHES {
            let mut shares = vec![0.0; table.len()];
            for _ in 0..SWEEPS_IN_A_BATCH {
                chain.sweep(&model, false);
                shares
                    .iter_mut()
                    .zip(&chain.terms)
                    .for_each(|(share, term)| *share += f64::from(term.phi > 0.0) / SWEEPS_IN_A_BATCH as f64);
            }
            means.push(shares);
        }
        seconds += start.elapsed().as_secs_f64();
    }
    let batches = means.len() as f64;
    let mean = |row: usize| means.iter().map(|shares| shares[row]).sum::<f64>() / batches;
    let variance = |row: usize| {
        means.iter().map(|shares| (shares[row] - mean(row)).powi(2)).sum::<f64>() / (batches - 1.0) / batches
    };
    println!("single site\t{}", worst(&variance) / seconds);
    let errors =
        (0..table.len()).map(|row| (mean(row) - number(row, "b_value")).powi(2)).filter(|error| !error.is_nan());
    println!("rms difference\t{}", (errors.sum::<f64>() / table.len() as f64).sqrt());
    Ok(())
}
