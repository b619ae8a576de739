//! Rank-normalised R-hat and effective sample sizes, after Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).

use std::f64::consts::SQRT_2;
use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use statrs::function::erf::erfc_inv;

/// The posterior of one quantity. The diagnostics are NaN if it never moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// Its name.
    pub name: String,
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The 2.5% quantile.
    pub low: f64,
    /// The 97.5% quantile.
    pub high: f64,
    /// The larger of the rank-normalised split R-hats of the draws and of their distances from the median.
    pub rhat: f64,
    /// The effective sample size of the rank-normalised draws.
    pub ess_bulk: f64,
    /// The smaller of the effective sample sizes of the 5% and 95% quantiles.
    pub ess_tail: f64,
}

impl Estimate {
    /// Summarises chains of equal length.
    pub fn new(name: &str, chains: &[Vec<f64>]) -> Self {
        let mut sorted = chains.concat();
        sorted.sort_unstable_by(f64::total_cmp);
        let quantile = |share| quantile(&sorted, share);
        let (mean, sd) = if sorted.first() == sorted.last() {
            (quantile(0.5), 0.0)
        } else {
            (mean(&sorted), variance(&sorted).sqrt())
        };
        let mut estimate = Self {
            name: name.to_owned(),
            mean,
            sd,
            low: quantile(0.025),
            high: quantile(0.975),
            rhat: f64::NAN,
            ess_bulk: f64::NAN,
            ess_tail: f64::NAN,
        };
        if sd > 0.0 && chains[0].len() >= 8 {
            let halves = Halves::new(chains);
            let (bulk, median) = (halves.rank_normalised(), quantile(0.5));
            let below = |limit: f64| halves.map(|draw| f64::from(draw <= limit)).ess();
            estimate.rhat = bulk.rhat().max(halves.map(|draw| (draw - median).abs()).rank_normalised().rhat());
            estimate.ess_bulk = bulk.ess();
            estimate.ess_tail = below(quantile(0.05)).min(below(quantile(0.95)));
        }
        estimate
    }
}

impl Display for Estimate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { name, mean, sd, low, high, rhat, ess_bulk, ess_tail } = self;
        if *sd == 0.0 {
            return write!(f, "{name} {mean}");
        }
        // Two digits of the standard deviation.
        let digits = (1.0 - sd.log10().floor()).clamp(0.0, 9.0) as usize;
        write!(f, "{name} {mean:.digits$} (sd {sd:.digits$}, 95% {low:.digits$} to {high:.digits$})")?;
        write!(f, ", R-hat {rhat:.3}, ESS {ess_bulk:.0} bulk and {ess_tail:.0} tail")
    }
}

/// The first and second half of each chain, end to end, so that a trend shows as disagreement.
struct Halves {
    draws: Vec<f64>,
    length: usize,
}

impl Halves {
    fn new(chains: &[Vec<f64>]) -> Self {
        let length = chains[0].len() / 2;
        let halves = chains.iter().flat_map(|chain| [&chain[..length], &chain[chain.len() - length..]]);
        Self { draws: halves.flatten().copied().collect(), length }
    }

    fn map(&self, transform: impl Fn(f64) -> f64) -> Self {
        Self { draws: self.draws.iter().map(|&draw| transform(draw)).collect(), length: self.length }
    }

    /// Each draw as the normal quantile of its rank, with Blom's offset. Ties share their mean rank.
    fn rank_normalised(&self) -> Self {
        let mut order: Vec<(f64, usize)> = self.draws.iter().copied().zip(0..).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut draws, mut below) = (vec![0.0; order.len()], 0);
        for ties in order.chunk_by(|a, b| a.0 == b.0) {
            let rank = below as f64 + (ties.len() + 1) as f64 / 2.0;
            let score = -SQRT_2 * erfc_inv(2.0 * (rank - 0.375) / (order.len() as f64 + 0.25));
            ties.iter().for_each(|&(_, place)| draws[place] = score);
            below += ties.len();
        }
        Self { draws, length: self.length }
    }

    /// The mean variance within a half, and the estimate of the posterior variance from all of them.
    fn variances(&self) -> (f64, f64) {
        let each = |statistic: fn(&[f64]) -> f64| self.draws.chunks(self.length).map(statistic).collect::<Vec<_>>();
        let (within, n) = (mean(&each(variance)), self.length as f64);
        (within, within * (n - 1.0) / n + variance(&each(mean)))
    }

    fn rhat(&self) -> f64 {
        let (within, pooled) = self.variances();
        (pooled / within).sqrt()
    }

    /// Sums autocorrelations in pairs while the pairs are positive, and keeps them from rising (Geyer 1992).
    fn ess(&self) -> f64 {
        let (within, pooled) = self.variances();
        let total = self.draws.len() as f64;
        let centred: Vec<Vec<f64>> = (self.draws.chunks(self.length).map(|half| (half, mean(half))))
            .map(|(half, mean)| half.iter().map(|draw| draw - mean).collect())
            .collect();
        let correlation = |lag: usize| {
            let covariance = centred.iter().map(|half| dot(half, &half[lag..])).sum::<f64>() / total;
            1.0 - (within - covariance) / pooled
        };
        let (mut lag, mut even, mut odd) = (0, 1.0, correlation(1));
        let (mut sum, mut least_pair) = (0.0, f64::INFINITY);
        while lag + 5 < self.length && even + odd > 0.0 {
            least_pair = least_pair.min(even + odd);
            sum += least_pair;
            lag += 2;
            (even, odd) = (correlation(lag), correlation(lag + 1));
        }
        let time = 2.0 * sum - 1.0 + if even > 0.0 || even + odd >= 0.0 { even } else { 0.0 };
        if pooled > 0.0 { total / time.max(total.log10().recip()) } else { f64::NAN }
    }
}

/// Over the length of the shorter. Four partial sums keep the additions from waiting for each other.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a[..b.len()].as_chunks::<4>(), b.as_chunks::<4>());
    let add = |sums: [f64; 4], (a, b): (&[f64; 4], &[f64; 4])| std::array::from_fn(|i| sums[i] + a[i] * b[i]);
    let sums = a_blocks.iter().zip(b_blocks).fold([0.0; 4], add);
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64
}

/// With linear interpolation, as R's default.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let [below, above] =
        [place.floor(), place.ceil()].map(|place| sorted.get(place as usize).copied().unwrap_or(f64::NAN));
    below + place.fract() * (above - below)
}
