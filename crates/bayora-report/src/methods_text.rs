//! The analysis in words, for a paper and for a reader.

use bayora_core::{Adjustment, Alternative, Background, Candidates, Family, Method, Options, Rates, Sampling, Summary};

use crate::term::heading;

pub(crate) fn paragraph(summary: &Summary, lists: usize) -> String {
    let sentences = [
        vec![source(summary), universe(summary, lists)],
        method(&summary.options),
        sampling(summary, lists),
        simplify(&summary.options),
    ];
    sentences.concat().join(" ")
}

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

fn source(summary: &Summary) -> String {
    let Summary { version, catalog, release, catalog_hash, filter, .. } = summary;
    let release = if release.is_empty() { String::new() } else { format!("release {release}, ") };
    let mut text = format!(
        "Enrichment was analysed with Bayora {version} against the catalog {catalog} ({release}content hash {catalog_hash})"
    );
    if !summary.is_flat {
        text += &format!(", with annotations propagated over {}", listed(&filter.relations));
    }
    for (codes, words) in [(&filter.keep_evidence, "using only"), (&filter.drop_evidence, "leaving out")] {
        text.extend(
            (!codes.is_empty())
                .then(|| format!(", {words} the evidence codes {}", listed(codes.iter().map(|code| code.code())))),
        );
    }
    text + "."
}

fn universe(summary: &Summary, lists: usize) -> String {
    let genes = match summary.background {
        _ if summary.universe.is_empty() => "all annotated genes",
        Background::Annotated => "the measured genes that have an annotation in each namespace",
        Background::Given => "all measured genes",
    };
    let sizes = summary.namespaces.iter().map(|part| {
        let name = if summary.namespaces.len() > 1 || !summary.is_flat {
            format!("{}: ", heading(&part.name).to_lowercase())
        } else {
            String::new()
        };
        let study = if lists == 1 { format!("{} study genes of ", part.study_size) } else { String::new() };
        format!("{name}{study}{} genes, {} terms", part.universe_size, part.tested)
    });
    let Options { min_size, max_size, slim, .. } = &summary.options;
    let limits = [
        min_size.map(|size| format!("with at least {size} genes")),
        max_size.map(|size| format!("with at most {size} genes")),
    ];
    let limits = listed(
        limits.into_iter().chain([slim.as_ref().map(|ids| format!("in a list of {} terms", ids.len()))]).flatten(),
    );
    let limits = if limits.is_empty() { limits } else { format!(" Only terms {limits} were tested.") };
    match lists {
        1 => format!("The universe was {genes} ({}).{limits}", sizes.collect::<Vec<_>>().join("; ")),
        _ => format!(
            "Each of {lists} gene lists was analysed separately. For the first, the universe was {genes} ({}).{limits}",
            sizes.collect::<Vec<_>>().join("; ")
        ),
    }
}

fn method(options: &Options) -> Vec<String> {
    let tail = match options.alternative {
        Alternative::Greater => "one-sided, for enrichment",
        Alternative::Less => "one-sided, for depletion",
        Alternative::TwoSided => "two-sided",
        Alternative::Doubled => "two-sided, by doubling the smaller tail",
    };
    let family = if options.family == Family::All { "all tested terms" } else { "the terms with a study gene" };
    let correction = match options.adjust {
        Adjustment::Bh => "the Benjamini-Hochberg procedure",
        Adjustment::By => "the Benjamini-Yekutieli procedure",
        Adjustment::Holm => "Holm's procedure",
        Adjustment::Bonferroni => "the Bonferroni correction",
        Adjustment::Storey => "Storey's q-value",
        Adjustment::None => "",
    };
    let (adjusted, fisher) = match correction {
        "" => ("without correction".into(), format!("Fisher's p-value was at most {}", options.alpha)),
        _ => (
            format!("and p-values were adjusted by {correction} over {family} of each namespace"),
            format!("the adjusted p-value was at most {}", options.alpha),
        ),
    };
    let graph_test = |name: &str| {
        format!(
            "Terms were also tested by {name}, and called significant if that p-value was at most 0.01 and {fisher}."
        )
    };
    let own = match options.method {
        Method::Fisher => format!("A term was called significant if {fisher}."),
        Method::Elim => graph_test(&format!("elim (Alexa et al. 2006) with a cut-off of {}", options.elim_cutoff)),
        Method::Weight01 => graph_test("topGO's weight01 algorithm"),
        Method::ParentChild => graph_test(&format!("the parent-child {} method (Grossmann et al. 2007)", options.join)),
        Method::BValue => {
            let prior = &options.b_value;
            let learned =
                || format!("an IG({}, {}) prior on the square of sigma", prior.variance_shape, prior.variance_scale);
            let sigma = prior.sigma.map_or_else(learned, |sigma| format!("sigma fixed at {sigma}"));
            format!(
                "B-values came from Cao and Zhang's Bayesian non-central hypergeometric model, with {sigma}. A term was called significant if its B-value was above 0.95 and {fisher}."
            )
        }
        Method::Select => select(options),
    };
    vec![format!("Each term was tested with Fisher's exact test ({tail}), {adjusted}."), own]
}

fn select(options: &Options) -> String {
    let select = &options.select;
    let learned = if select.rates == Rates::Beta { "integrated over a Beta prior" } else { "summed over mgsa's grid" };
    let rates = [
        ("false-positive rate", select.false_positive),
        ("false-negative rate", select.false_negative),
        ("prior of a term", select.prior),
    ];
    let rates = listed(rates.map(|(name, rate)| {
        rate.map_or_else(|| format!("the {name} {learned}"), |rate| format!("the {name} fixed at {rate}"))
    }));
    let given = select.terms.as_ref().map(|ids| format!(" of a list of {}", ids.len())).unwrap_or_default();
    let candidates = match select.candidates {
        Candidates::All => "all tested terms".into(),
        Candidates::Significant => "the terms significant by that test".into(),
        Candidates::Top => {
            format!("the {} best terms by {}", select.n_terms, select.by.as_deref().unwrap_or("p-value"))
        }
    };
    format!(
        "Terms were selected among {candidates}{given} with the model of Bauer et al. (2010), with {rates}. A term, or the best of a group of terms that explain the same genes, was called significant if the posterior probability that it or its group is active was at least {}.",
        select.cutoff
    )
}

fn sampling(summary: &Summary, lists: usize) -> Vec<String> {
    let runs: Vec<&Sampling> = summary.namespaces.iter().flat_map(|part| &part.sampling).collect();
    let largest = |part: fn(&Sampling) -> f64| runs.iter().map(|run| part(run)).fold(0.0, f64::max);
    let sentence = |first: &&Sampling| {
        let start = format!(
            "Posteriors were sampled by {} Markov chains (seed {})",
            first.chains, summary.options.sampling.seed
        );
        let (mcse, rhat) = (largest(|run| run.largest_mcse), largest(|run| run.largest_rhat));
        let iterations = listed(runs.iter().map(|run| run.iterations));
        if lists > 1 {
            format!("{start}.")
        } else {
            format!(
                "{start} of {iterations} iterations after burn-in; the largest Monte Carlo standard error was {mcse:.4} and the largest R-hat {rhat:.4}."
            )
        }
    };
    runs.first().map(sentence).into_iter().collect()
}

fn simplify(options: &Options) -> Vec<String> {
    let sentence = |simplify: &bayora_core::SimplifyOptions| {
        let measure = simplify.measure.map_or_else(|| "semantic".into(), |measure| heading(measure.name()));
        format!(
            "Significant terms with a {measure} similarity above {} were grouped under the best of them.",
            simplify.cutoff
        )
    };
    options.simplify.iter().map(sentence).collect()
}

/// Whether one namespace's numbers can be trusted, and why.
pub(crate) fn verdict(sampling: &Sampling) -> String {
    let Sampling { chains, iterations, largest_mcse, largest_rhat, unconverged, .. } = sampling;
    let figures = format!(
        "After {iterations} iterations of {chains} chains, the largest Monte Carlo error is {largest_mcse:.4} and the largest R-hat {largest_rhat:.4}."
    );
    match unconverged.len() {
        0 => format!("Converged: another seed would give nearly the same numbers. {figures}"),
        count => format!(
            "Not converged: run for longer before you rely on {} ({count} in all). {figures}",
            listed(unconverged.iter().take(5))
        ),
    }
}
