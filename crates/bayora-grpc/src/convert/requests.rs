//! From a request's options to the engine's.

use bayora_core::{
    Adjustment, Alternative, BValueOptions, Candidates, Evidence, Family, Filter, Join, Measure, Method, Options,
    Rates, Relation, SamplingOptions, SelectOptions, SimplifyOptions, Track,
};
use tonic::Status;

use super::{invalid, status};
use crate::v1;

/// An enum of the proto lists the engine's values in their order, after one for "unspecified".
pub(crate) fn optional_choice<T: Copy>(field: &str, all: &[T], number: i32) -> Result<Option<T>, Status> {
    let value = |place: usize| all.get(place).copied();
    match usize::try_from(number).map(|number| number.checked_sub(1).map(value)) {
        Ok(None) => Ok(None),
        Ok(Some(Some(value))) => Ok(Some(value)),
        _ => Err(invalid(field, format!("{number} is not a value that this server knows"))),
    }
}

pub(crate) fn choice<T: Copy + Default>(field: &str, all: &[T], number: i32) -> Result<T, Status> {
    optional_choice(field, all, number).map(Option::unwrap_or_default)
}

fn if_any(ids: Vec<String>) -> Option<Vec<String>> {
    (!ids.is_empty()).then_some(ids)
}

pub(crate) fn filter(given: Option<v1::CatalogFilter>) -> Result<Filter, Status> {
    let given = given.unwrap_or_default();
    let codes = |codes: &[String]| {
        codes.iter().map(|code| code.parse::<Evidence>().map_err(status)).collect::<Result<Vec<_>, _>>()
    };
    let relation = |&number| {
        optional_choice("filter.relations", Relation::ALL, number)?
            .ok_or_else(|| invalid("filter.relations", "one is unspecified"))
    };
    let relations = if given.relations.is_empty() {
        Filter::default().relations
    } else {
        given.relations.iter().map(relation).collect::<Result<_, _>>()?
    };
    Ok(Filter {
        keep_evidence: sorted_set(codes(&given.evidence)?),
        drop_evidence: sorted_set(codes(&given.drop_evidence)?),
        relations: sorted_set(relations),
    })
}

/// Equal filters must be equal keys of the cache.
fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// The engine's options, and what to send of the result.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub(crate) options: Options,
    pub(crate) include_genes: bool,
    pub(crate) include_unmatched: bool,
}

impl Analysis {
    /// `method` is the one for a request that names none.
    pub(crate) fn new(given: Option<v1::Options>, method: Method, iteration_limit: u64) -> Result<Self, Status> {
        let (given, defaults) = (given.unwrap_or_default(), Options::default());
        let options = Options {
            method: optional_choice("options.method", Method::ALL, given.method)?.unwrap_or(method),
            alternative: choice("options.alternative", Alternative::ALL, given.alternative)?,
            adjust: choice("options.adjust", Adjustment::ALL, given.adjust)?,
            family: choice("options.family", Family::ALL, given.family)?,
            alpha: given.alpha.unwrap_or(defaults.alpha),
            min_size: given.min_size,
            max_size: given.max_size,
            slim: if_any(given.slim),
            intervals: given.intervals,
            elim_cutoff: given.elim_cutoff.unwrap_or(defaults.elim_cutoff),
            join: choice("options.join", Join::ALL, given.join)?,
            b_value: b_value(given.b_value.unwrap_or_default()),
            select: select(given.select.unwrap_or_default())?,
            sampling: sampling(given.sampling.unwrap_or_default(), iteration_limit)?,
            simplify: given.simplify.map(simplify).transpose()?,
            significant_only: given.significant_only,
            top: given.top.map(|top| top as usize),
        };
        options.validate().map_err(status)?;
        Ok(Self { options, include_genes: given.include_genes, include_unmatched: given.include_unmatched })
    }
}

fn b_value(given: v1::BValueOptions) -> BValueOptions {
    let defaults = BValueOptions::default();
    BValueOptions {
        sigma: given.sigma,
        variance_shape: given.variance_shape.unwrap_or(defaults.variance_shape),
        variance_scale: given.variance_scale.unwrap_or(defaults.variance_scale),
        bayes_fdr: given.bayes_fdr,
        go_set_terms: given.go_set_terms.map(|count| count as usize),
    }
}

fn select(given: v1::SelectOptions) -> Result<SelectOptions, Status> {
    let defaults = SelectOptions::default();
    Ok(SelectOptions {
        rates: choice("options.select.rates", Rates::ALL, given.rates)?,
        prior: given.prior,
        false_positive: given.false_positive,
        false_negative: given.false_negative,
        candidates: choice("options.select.candidates", Candidates::ALL, given.candidates)?,
        n_terms: given.n_terms.map_or(defaults.n_terms, |count| count as usize),
        by: given.top_by,
        terms: if_any(given.terms),
        cutoff: given.posterior_cutoff.unwrap_or(defaults.cutoff),
        start: None,
    })
}

fn sampling(given: v1::SamplingOptions, limit: u64) -> Result<SamplingOptions, Status> {
    let v1::SamplingOptions { seed, mcse, iterations, burn_in, max_iterations, thin, track } = given;
    let counts = [("iterations", iterations), ("burn_in", burn_in), ("max_iterations", max_iterations)];
    if let Some((field, _)) = counts.iter().find(|(_, count)| count.is_some_and(|count| count > limit)) {
        return Err(invalid(
            &format!("options.sampling.{field}"),
            format!("more than {limit}, which is this server's limit"),
        ));
    }
    let track = track.and_then(|track| track.choice).and_then(|choice| match choice {
        v1::track::Choice::Best(count) => Some(Track::Best(count as usize)),
        v1::track::Choice::Terms(terms) => Some(Track::Terms(terms.ids)),
        v1::track::Choice::All(all) => all.then_some(Track::All),
    });
    let defaults = SamplingOptions::default();
    // The engine's own cap grows without bound as the target shrinks.
    let max_iterations = max_iterations.or(mcse.map(|_| limit));
    Ok(SamplingOptions {
        seed: seed.unwrap_or(defaults.seed),
        mcse,
        iterations,
        burn_in,
        max_iterations,
        thin: thin.unwrap_or(defaults.thin),
        track,
    })
}

fn simplify(given: v1::SimplifyOptions) -> Result<SimplifyOptions, Status> {
    let measure = optional_choice("options.simplify.measure", Measure::ALL, given.measure)?;
    Ok(SimplifyOptions { measure, cutoff: given.cutoff.unwrap_or(SimplifyOptions::default().cutoff), by: given.by })
}

#[cfg(test)]
mod tests {
    use bayora_core::{Background, Fate, Stop};

    use super::*;

    #[test]
    fn enums_list_the_engines_values_in_its_order() {
        macro_rules! check {
            ($($name:ident),*) => {$(
                let listed: Vec<_> = (1..).map_while(|number| v1::$name::try_from(number).ok()).map(|value| value.as_str_name()).collect();
                let expected = $name::NAMES.iter().map(|name| format!("{}_{name}", stringify!($name)).to_uppercase().replace('-', "_"));
                assert_eq!(listed, expected.collect::<Vec<_>>());
            )*};
        }
        check!(
            Method,
            Alternative,
            Adjustment,
            Family,
            Join,
            Rates,
            Candidates,
            Measure,
            Background,
            Relation,
            Fate,
            Stop
        );
    }
}
