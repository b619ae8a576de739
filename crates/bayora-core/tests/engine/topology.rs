use bayora_core::*;
use statrs::distribution::{DiscreteCDF, Hypergeometric};

use crate::toy::{Set, Toy, assert_near, id, number};

/// The upper tail for a set within a universe.
fn tail(toy: &Toy, set: &Set, universe: &Set) -> f64 {
    let (set, study) = (set & universe, &toy.study & universe);
    let distribution = Hypergeometric::new(universe.len() as u64, set.len() as u64, study.len() as u64).unwrap();
    ((&set & &study).len() as u64).checked_sub(1).map_or(1.0, |below| distribution.sf(below))
}

fn assert_column(toy: &Toy, options: Options, expected: impl Fn(usize) -> f64) {
    let (column, table) = (options.method.score_column(), toy.enrich(options));
    for term in table.terms() {
        assert_near(number(&table, term, column), expected(term), 1e-9);
        assert_eq!(
            number(&table, term, "significant") == 1.0,
            expected(term) <= 0.01 && number(&table, term, "p_adjusted") <= 0.05
        );
    }
    assert!(table.floats(column).unwrap().is_sorted());
}

#[test]
fn graph_tests_follow_their_set_definitions() {
    for toy in (0..40).map(Toy::random) {
        let terms = 0..toy.direct.len();
        let genes: Vec<Set> = terms.clone().map(|term| &toy.genes(term) & &toy.universe).collect();
        let is_live = |term: usize| !genes[term].is_disjoint(&toy.study);

        let (mut removed, mut elim) = (vec![Set::new(); genes.len()], vec![1.0; genes.len()]);
        for term in terms.clone().rev().filter(|&term| is_live(term)) {
            elim[term] = tail(&toy, &genes[term], &(&toy.universe - &removed[term]));
            if elim[term] <= 0.07 {
                toy.ancestors(term).into_iter().for_each(|ancestor| removed[ancestor].extend(&genes[term]));
            }
        }
        assert_column(&toy, Options { elim_cutoff: 0.07, ..Method::Elim.into() }, |term| elim[term]);

        assert_column(&toy, Method::Weight01.into(), |term| {
            let children =
                terms.clone().filter(|&child| is_live(child) && toy.parents[child].iter().any(|edge| edge.0 == term));
            tail(&toy, &genes[term], &children.fold(toy.universe.clone(), |left, child| &left - &genes[child]))
        });

        for &join in Join::ALL {
            assert_column(&toy, Options { join, ..Method::ParentChild.into() }, |term| {
                let parents = toy.parents[term].iter().map(|&(parent, _)| genes[parent].clone());
                parents
                    .reduce(|a, b| if join == Join::Union { &a | &b } else { &a & &b })
                    .map_or(1.0, |universe| tail(&toy, &genes[term], &universe))
            });
        }
    }
}

/// The best product of weights over the paths from a term up to an ancestor.
fn wang_weight(toy: &Toy, term: usize, ancestor: usize) -> f64 {
    let mut weights = vec![0.0f64; term + 1];
    weights[term] = 1.0;
    for (below, &(parent, relation)) in
        (0..=term).rev().flat_map(|below| toy.parents[below].iter().map(move |edge| (below, edge)))
    {
        weights[parent] = weights[parent].max(weights[below] * if relation == Relation::IsA { 0.8 } else { 0.6 });
    }
    weights[ancestor]
}

#[test]
fn similarities_follow_their_definitions() {
    for toy in (0..12).map(Toy::random) {
        let genes: Vec<Set> = (0..toy.direct.len()).map(|term| toy.genes(term)).collect();
        let terms: Vec<usize> = (2..genes.len()).filter(|&term| !genes[term].is_empty()).collect();
        let all_genes = genes.iter().flatten().collect::<std::collections::BTreeSet<_>>().len() as f64;
        let content = |term: usize| (all_genes / genes[term].len() as f64).ln();
        let ids: Vec<String> = terms.iter().map(|&term| id(term)).collect();
        for &measure in Measure::ALL {
            let matrix = similarity(&toy.catalog(), &ids, &ids, Some(measure), &Control::default()).unwrap();
            for ((a, b), found) in terms.iter().flat_map(|&a| terms.iter().map(move |&b| (a, b))).zip(matrix) {
                let common = &toy.ancestors(a) & &toy.ancestors(b);
                let weight_of = |term: usize, ancestors: &Set| {
                    ancestors.iter().map(|&ancestor| wang_weight(&toy, term, ancestor)).sum::<f64>()
                };
                let resnik = common.iter().map(|&term| content(term)).fold(0.0, f64::max);
                let lin = if content(a) + content(b) == 0.0 { 1.0 } else { 2.0 * resnik / (content(a) + content(b)) };
                let expected = match measure {
                    Measure::Wang => {
                        (weight_of(a, &common) + weight_of(b, &common))
                            / (weight_of(a, &toy.ancestors(a)) + weight_of(b, &toy.ancestors(b)))
                    }
                    Measure::Resnik => resnik,
                    Measure::Lin => lin,
                    Measure::Rel => lin * (1.0 - (-resnik).exp()),
                    Measure::Jaccard => (&genes[a] & &genes[b]).len() as f64 / (&genes[a] | &genes[b]).len() as f64,
                };
                assert_near(found, expected, 1e-12);
            }
        }
    }
}

#[test]
fn roots_that_share_no_ancestor_are_not_similar() {
    let parents = vec![vec![], vec![], vec![(0, Relation::IsA)]];
    let catalog = Toy { parents, direct: vec![(0..9).collect(); 3], ..Toy::default() }.catalog();
    for measure in [Measure::Wang, Measure::Resnik, Measure::Lin, Measure::Rel] {
        assert_eq!(similarity(&catalog, &[id(0)], &[id(1)], Some(measure), &Control::default()).unwrap(), [0.0]);
    }
}

#[test]
fn only_resnik_takes_a_cutoff_above_one() {
    let study = Toy::random(1).as_study();
    for &measure in Measure::ALL {
        let simplify = Some(SimplifyOptions { measure: Some(measure), cutoff: 2.0, by: None });
        assert_eq!(enrich(&study, &Options { simplify, ..Options::default() }).is_ok(), measure == Measure::Resnik);
    }
}

#[test]
fn each_significant_row_has_a_similar_and_better_representative() {
    let mut grouped = 0;
    for (toy, by) in (0..30).map(Toy::random).zip([None, Some("fold_enrichment")].into_iter().cycle()) {
        let simplify = SimplifyOptions { cutoff: 0.6, by: by.map(Into::into), ..SimplifyOptions::default() };
        let (table, catalog) =
            (toy.enrich(Options { alpha: 0.6, simplify: Some(simplify), ..Options::default() }), toy.catalog());
        let wang = |a: &str, b: &str| similarity(&catalog, &[a], &[b], None, &Control::default()).unwrap()[0];
        let mut representatives = Vec::<String>::new();
        for row in 0..table.len() {
            let (term, representative) =
                (table.cell(row, "term").text().unwrap(), table.cell(row, "representative").text());
            assert_eq!(representative.is_some(), table.cell(row, "significant") == Cell::Boolean(true));
            if representative == Some(term) {
                assert!(representatives.iter().all(|other| wang(other, term) <= 0.6));
                representatives.push(term.to_owned());
            } else if let Some(representative) = representative {
                let its_row = table.find(representative).unwrap();
                assert!(
                    wang(term, representative) > 0.6
                        && table.cell(its_row, "representative") == Cell::Text(representative)
                );
                assert!(by.map_or(its_row < row, |column| table.cell(its_row, column).number()
                    >= table.cell(row, column).number()));
                grouped += 1;
            }
        }
    }
    assert!(grouped > 50);
}

#[test]
fn limits_and_slims_filter_the_rows_of_a_graph_method_and_change_no_value() {
    let toy = Toy::random(3);
    let whole = toy.enrich(Method::Elim);
    let slim: Vec<String> = (0..toy.direct.len()).step_by(2).map(id).chain(["unknown".into()]).collect();
    let part = toy.enrich(Options { slim: Some(slim), min_size: Some(12), ..Method::Elim.into() });
    let expected = whole.terms().filter(|&term| term % 2 == 0 && number(&whole, term, "term_size") >= 12.0);
    assert_eq!(part.terms().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    assert!(part.terms().all(|term| number(&part, term, "p_elim") == number(&whole, term, "p_elim")));
    assert!(part.summary().to_string().contains("slim terms not in the catalog"));
}

#[test]
fn a_chain_ten_thousand_deep_overflows_no_stack() {
    let parents = (0..10_000)
        .map(|term: usize| term.checked_sub(1).map(|parent| (parent, Relation::IsA)).into_iter().collect())
        .collect();
    let direct = (0..10_000).map(|term| if term % 50 == 49 { Set::from([term / 50]) } else { Set::new() }).collect();
    let study = Toy { parents, direct, universe: (0..200).collect(), study: (185..200).collect() }.as_study();
    for method in [Method::Elim, Method::Weight01, Method::ParentChild] {
        assert_eq!(enrich(&study, &method.into()).unwrap().len(), 10_000);
    }
    assert!(matches!(enrich(&study, &Method::BValue.into()), Err(Error::Limit(_))));
}
