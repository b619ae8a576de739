//! Diagnostics for every term, in memory that does not grow with the run.

/// The means of many quantities over consecutive batches of each chain. When the batches reach their limit,
/// neighbours merge, so that batches grow with the run and their means stay nearly independent.
#[derive(Debug)]
pub(crate) struct BatchMeans {
    chains: usize,
    quantities: usize,
    most_batches: usize,
    full_length: u64,
    batches: Vec<Batch>,
    /// Over the closed batches of all chains, for each quantity: the sums of s and of s^2 / n, for a batch of n
    /// iterations that sum to s.
    closed: Vec<[f64; 2]>,
}

#[derive(Debug)]
struct Batch {
    iterations: u64,
    /// Chain after chain, a sum for each quantity.
    sums: Vec<f64>,
}

impl BatchMeans {
    pub(crate) fn new(chains: usize, quantities: usize, most_batches: usize) -> Self {
        Self {
            chains,
            quantities,
            most_batches,
            full_length: 0,
            batches: Vec::new(),
            closed: vec![[0.0; 2]; quantities],
        }
    }

    /// Counts some more iterations, and returns the sums to add them to: one slice for each chain. The first call
    /// sets the length of a batch.
    pub(crate) fn extend(&mut self, iterations: u64) -> impl Iterator<Item = &mut [f64]> {
        if self.batches.last().is_none_or(|open| open.iterations >= self.full_length) {
            self.open_batch();
            self.full_length = self.full_length.max(iterations);
        }
        let open = self.batches.len() - 1;
        self.batches[open].iterations += iterations;
        self.batches[open].sums.chunks_exact_mut(self.quantities.max(1))
    }

    fn open_batch(&mut self) {
        let mut unclosed = self.batches.len().saturating_sub(1);
        if self.is_full() {
            let mut batches = std::mem::take(&mut self.batches).into_iter();
            while let (Some(mut first), Some(second)) = (batches.next(), batches.next()) {
                first.iterations += second.iterations;
                first.sums.iter_mut().zip(second.sums).for_each(|(sum, more)| *sum += more);
                self.batches.push(first);
            }
            self.full_length *= 2;
            self.closed.fill([0.0; 2]);
            unclosed = 0;
        }
        self.batches[unclosed..].iter().for_each(|batch| batch.add_to(&mut self.closed));
        self.batches.push(Batch { iterations: 0, sums: vec![0.0; self.chains * self.quantities] });
    }

    /// Whether the next iterations will merge the batches.
    fn is_full(&self) -> bool {
        self.batches.len() == self.most_batches && self.batches[self.most_batches - 1].iterations >= self.full_length
    }

    /// Each quantity's mean and its Monte Carlo standard error. Chains that disagree raise the error.
    pub(crate) fn estimates(&self) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut totals = self.closed.clone();
        self.batches.last().inspect(|open| open.add_to(&mut totals));
        let draws = (self.batches.iter().map(|batch| batch.iterations).sum::<u64>() * self.chains as u64) as f64;
        let degrees_of_freedom = (self.batches.len() * self.chains) as f64 - 1.0;
        totals.into_iter().map(move |[sum, squares]| {
            (sum / draws, ((squares - sum * sum / draws).abs() / degrees_of_freedom / draws).sqrt())
        })
    }
}

impl Batch {
    fn add_to(&self, totals: &mut [[f64; 2]]) {
        let weight = (self.iterations as f64).recip();
        for chain in self.sums.chunks_exact(totals.len().max(1)) {
            for ([total, squares], &sum) in totals.iter_mut().zip(chain) {
                *total += sum;
                *squares += sum * sum * weight;
            }
        }
    }
}

/// Gelman and Rubin's R-hat, from each chain's sum over `iterations` and the sum of squares over all chains.
#[inline]
pub(crate) fn rhat(sums: &[f64], squares: f64, iterations: f64) -> f64 {
    let chains = sums.len() as f64;
    let (total, squared_sums) =
        sums.iter().fold((0.0, 0.0), |(total, squared), sum| (total + sum, squared + sum * sum));
    let within = (squares - squared_sums / iterations).max(0.0) / (chains * (iterations - 1.0));
    let between = (squared_sums - total * total / chains) / (iterations * iterations * (chains - 1.0));
    // A quantity that never moves has nothing to converge to.
    if between > 1e-12 { ((iterations - 1.0) / iterations + between / within).sqrt() } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::mcmc::Generator;

    /// An AR(1) chain with coefficient 0.8 and uniform innovations has a long-run variance of (1/12) / 0.2^2.
    #[test]
    fn the_error_of_a_correlated_chain_matches_theory_in_flat_memory() {
        let (chains, quantities, calls, length) = (4, 100, 333, 30);
        let mut rng = Generator::seed_from_u64(1);
        let mut means = BatchMeans::new(chains, quantities, 16);
        let mut states = vec![0.0; chains * quantities];
        for _ in 0..calls {
            for (sum, state) in means.extend(length).flatten().zip(&mut states) {
                for _ in 0..length {
                    *state = 0.8 * *state + rng.random::<f64>() - 0.5;
                    *sum += *state;
                }
            }
            assert!(means.batches.len() <= 16);
        }
        let expected = (25.0 / 12.0 / (chains as u64 * calls * length) as f64).sqrt();
        let average = means.estimates().map(|(_, mcse)| mcse).sum::<f64>() / quantities as f64;
        assert!((average / expected - 1.0).abs() < 0.05, "{average} against {expected}");
    }

    #[test]
    fn rhat_follows_its_definition() {
        // Chains [1, 2, 3] and [3, 4, 5]: W = 1 and B / n = 2.
        assert!((rhat(&[6.0, 12.0], 64.0, 3.0) - (2.0f64 / 3.0 + 2.0).sqrt()).abs() < 1e-12);
        assert_eq!(rhat(&[3.0, 0.0], 3.0, 3.0), f64::INFINITY);
    }
}
