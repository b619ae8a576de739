//! mgsa's moves on Bayora's storage, and Bayora's sampler beside them: the time until no term is off by over 0.02.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use bayora_core::select_storage::{self, Cover, Model, natively};
use bayora_core::{Method, Options, Rates, Sampler, SamplingOptions, SelectOptions, Study};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{lines, median, one_thread};

const SEEDS: u64 = 7;
const MOST_SECONDS: f64 = 40.0;

fn is_close(visits: &[f64], draws: f64, reference: &[f64]) -> bool {
    visits.iter().zip(reference).all(|(visits, reference)| (visits / draws - reference).abs() <= 0.02)
}

/// Half the steps flip a uniform term, and half swap a uniform active term for a uniform one. Both are symmetric.
#[inline(always)]
fn step(model: &Model, cover: &mut Cover, ln_posterior: &mut f64, rng: &mut Xoshiro256PlusPlus) -> Option<()> {
    let term = rng.random_range(0..model.term_count() as u32);
    let old = if rng.random() { None } else { Some(*cover.active().choose(rng).filter(|_| !cover.is_active(term))?) };
    let counts = match old {
        Some(old) => cover.counts_swapping(model, old, term),
        None => cover.counts_flipping(model, term),
    };
    *ln_posterior = model.posterior.ln_above(counts, *ln_posterior - rng.sample::<f64, _>(Exp1))?;
    old.into_iter().chain([term]).for_each(|term| cover.flip(model, term));
    Some(())
}

fn uniform(model: &Model, reference: &[f64], seed: u64) -> f64 {
    let (start, mut rng, mut cover) = (Instant::now(), Xoshiro256PlusPlus::seed_from_u64(seed), Cover::new(model));
    let (mut ln_posterior, mut visits, mut draws) =
        (model.posterior.ln(cover.counts()), vec![0.0; reference.len()], 0.0);
    let mut run = |steps: u32, cover: &mut Cover| {
        natively(
            #[inline(always)]
            || {
                for _ in 0..steps {
                    step(model, cover, &mut ln_posterior, &mut rng);
                }
            },
        );
    };
    run(500_000, &mut cover);
    while start.elapsed().as_secs_f64() < MOST_SECONDS && !is_close(&visits, draws, reference) {
        for _ in 0..1000 {
            run(200, &mut cover);
            cover.active().iter().for_each(|&term| visits[term as usize] += 1.0);
            draws += 1.0;
        }
    }
    start.elapsed().as_secs_f64()
}

/// The time includes Fisher's test and the building of the storage, which the other sampler gets free.
fn bayora(study: &Study, options: &Options, reference: &[f64], seed: u64) -> Result<f64> {
    let options = Options {
        sampling: SamplingOptions { seed, iterations: Some(1_000_000), ..Default::default() },
        ..options.clone()
    };
    let (start, mut sampler) = (Instant::now(), Sampler::new(study, &options, &one_thread())?);
    let (mut visits, mut draws) = (vec![0.0; reference.len()], 0.0);
    while !is_close(&visits, draws, reference) && sampler.advance()? {
        sampler.draws().active.values().iter().for_each(|&term| visits[term as usize] += 1.0);
        draws += sampler.draws().active.len() as f64;
    }
    Ok(start.elapsed().as_secs_f64())
}

pub(crate) fn compare(study: &Study, reference: &str) -> Result<()> {
    let catalog = study.universe().catalog();
    let cells =
        |line: &String| Some((catalog.find_term(line.split('\t').next()?)?, line.split('\t').nth(1)?.parse().ok()?));
    let posteriors: HashMap<usize, f64> = lines(reference)?.iter().filter_map(cells).collect();
    let in_catalog: Vec<f64> =
        (0..catalog.term_count()).map(|term| posteriors.get(&term).copied().unwrap_or(0.0)).collect();
    let in_model: Vec<f64> = (0..catalog.term_count()).filter_map(|term| posteriors.get(&term).copied()).collect();

    let options =
        Options { select: SelectOptions { rates: Rates::Grid, ..Default::default() }, ..Method::Select.into() };
    println!(
        "bayora\t{}",
        median((0..3 * SEEDS).map(|seed| bayora(study, &options, &in_catalog, seed)).collect::<Result<_>>()?)
    );
    let model = select_storage::model(study, &options)?;
    println!("uniform\t{}", median((0..SEEDS).map(|seed| uniform(&model, &in_model, seed)).collect()));
    Ok(())
}
