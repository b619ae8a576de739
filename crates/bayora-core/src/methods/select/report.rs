//! Select's columns, its order of rows and its groups of alternatives.

use super::run::{Run, Snapshot};
use crate::Group;
use crate::findings::{Findings, RowValues, descending};
use crate::mcmc::Precision;

/// A term needs this posterior to found a group, and the second to join one.
const FOUNDER: f64 = 0.05;
const MEMBER: f64 = 0.01;
/// The least Jaccard index of a member's observed genes with the founder's.
const RESEMBLANCE: f64 = 0.5;

pub(super) fn add_columns(findings: &mut Findings, run: &Run, estimates: &[(f64, Precision)], cutoff: f64) {
    let (rows, len) = (&run.model.rows, findings.branch().len());
    let mut ranking: Vec<usize> = (0..rows.len()).collect();
    ranking
        .sort_by_cached_key(|&term| (descending(estimates[term].0), descending(-findings.tests.of(rows[term]).ln_p)));
    let groups = alternatives(run, estimates, &ranking);

    let (mut posterior, mut mcse, mut rank) = (vec![f64::NAN; len], vec![f64::NAN; len], vec![None; len]);
    for (&term, place) in ranking.iter().zip(1..) {
        let row = rows[term] as usize;
        (posterior[row], mcse[row], rank[row]) = (estimates[term].0, estimates[term].1.mcse, Some(place));
    }
    findings.significant = posterior.iter().map(|&posterior| posterior >= cutoff).collect();
    let (mut group, mut group_posterior) = (vec![None; len], vec![f64::NAN; len]);
    for ((terms, together), number) in groups.into_iter().zip(1..) {
        let members: Vec<u32> = terms.iter().map(|&term| rows[term]).collect();
        members.iter().for_each(|&row| (group[row as usize], group_posterior[row as usize]) = (Some(number), together));
        findings.significant[members[0] as usize] |= together >= cutoff;
        findings.groups.push(Group::new(findings, number, &members, Some(together)));
    }

    // Terms outside the candidates have no rank, and follow in the order of their p-values.
    let significant = findings.significant.clone();
    findings.rows.sort_by_key(|&row| (!significant[row as usize], rank[row as usize].unwrap_or(u32::MAX)));
    let odds = posterior.iter().map(|posterior| posterior / (1.0 - posterior)).collect();
    let active = posterior.iter().map(|&posterior| (!posterior.is_nan()).then_some(posterior >= cutoff)).collect();
    findings.columns.extend([
        ("posterior", RowValues::Float(posterior)),
        ("posterior_odds", RowValues::Float(odds)),
        ("mcse", RowValues::Float(mcse)),
        ("rank", RowValues::Integer(rank)),
        ("active", RowValues::Boolean(active)),
        ("group", RowValues::Integer(group)),
        ("group_posterior", RowValues::Float(group_posterior)),
    ]);
}

/// Terms that explain the same genes share one signal, and each alone can miss the cut-off. This gathers them, best
/// first, with the probability that at least one is active. The most probable group comes first.
fn alternatives(run: &Run, estimates: &[(f64, Precision)], ranking: &[usize]) -> Vec<(Vec<usize>, f64)> {
    let hits = &run.model.hits;
    let mut pool: Vec<usize> = ranking.iter().copied().take_while(|&term| estimates[term].0 >= MEMBER).collect();
    pool.retain(|&term| !hits[term].is_empty());
    let mut is_founders = vec![false; run.model.terms_of_hit.len()];
    let (mut groups, mut group_of) = (Vec::<Vec<usize>>::new(), vec![None; estimates.len()]);
    while let Some(&founder) = pool.first().filter(|&&term| estimates[term].0 >= FOUNDER) {
        hits[founder].iter().for_each(|&gene| is_founders[gene as usize] = true);
        let resembles = |term: &mut usize| {
            let shared = hits[*term].iter().filter(|&&gene| is_founders[gene as usize]).count();
            shared as f64 >= RESEMBLANCE * (hits[founder].len() + hits[*term].len() - shared) as f64
        };
        let members: Vec<usize> = pool.extract_if(.., resembles).collect();
        members.iter().for_each(|&term| group_of[term] = Some(groups.len()));
        groups.push(members);
        hits[founder].iter().for_each(|&gene| is_founders[gene as usize] = false);
    }

    // P(any) = the sum of the posteriors - E[members active beyond the first]. The first part uses every iteration,
    // and the kept draws need to estimate only the second, which is small.
    let draws: Vec<&Snapshot> = run.walkers.iter().flat_map(|walker| walker.trace.kept()).collect();
    let (mut extra, mut latest_draw) = (vec![0.0; groups.len()], vec![usize::MAX; groups.len()]);
    for (place, draw) in draws.iter().enumerate() {
        for group in draw.active.iter().filter_map(|&term| group_of[term as usize]) {
            extra[group] += f64::from(std::mem::replace(&mut latest_draw[group], place) == place);
        }
    }
    let together = |(terms, extra): (Vec<usize>, f64)| {
        let sum: f64 = terms.iter().map(|&term| estimates[term].0).sum();
        let posterior = (sum - extra / draws.len() as f64).clamp(estimates[terms[0]].0, 1.0);
        (terms, posterior)
    };
    let mut groups: Vec<_> = groups.into_iter().zip(extra).map(together).collect();
    groups.sort_by_key(|&(_, posterior)| descending(posterior));
    groups
}
