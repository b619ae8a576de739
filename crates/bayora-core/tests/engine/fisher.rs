use bayora_core::*;
use num_bigint::BigUint;
use rand::RngExt;
use statrs::distribution::{DiscreteCDF, Hypergeometric};

use crate::toy::{Toy, assert_near, number, seeded};

fn test([a, b, c, d]: [u64; 4], alternative: Alternative) -> FisherTest {
    fisher_test(Contingency { a, b, c, d }, alternative, 0.95).unwrap()
}

#[test]
fn the_textbook_table_has_rs_numbers() {
    let [greater, less, two_sided, doubled] = [0, 1, 2, 3].map(|place| test([9, 6, 3, 14], Alternative::ALL[place]));
    for (found, expected) in [(greater, 0.01698667), (less, 0.9980864), (two_sided, 0.02688011), (doubled, 0.03397334)]
    {
        assert_near(found.p_value, expected, 3e-7);
        assert_near(found.odds_ratio.estimate, 6.529, 1e-3);
    }
    assert_near(greater.odds_ratio.low, 1.403, 1e-3);
    assert_near(less.odds_ratio.high, 37.74, 1e-3);
    assert_eq!((greater.odds_ratio.high, less.odds_ratio.low), (f64::INFINITY, 0.0));
}

#[test]
fn a_row_has_enrichits_numbers() {
    let table = Toy::flat(vec![(0..17).collect()], 11_525, (10..204).collect()).enrich(Method::Fisher);
    for (column, expected) in
        [("p_value", 5.796310e-09), ("rich_factor", 0.4117647), ("fold_enrichment", 24.461795), ("z_score", 12.66643)]
    {
        assert_near(number(&table, 0, column), expected, 5e-7);
    }
    assert_eq!(number(&table, 0, "odds_ratio"), 7.0 * 11_321.0 / (187.0 * 10.0));
}

fn binomial(n: u64, k: u64) -> BigUint {
    (0..k).fold(BigUint::from(1u8), |product, i| product * (n - i) / (i + 1))
}

/// The number of ways to get each table with the same margins, from the least first cell on.
fn ways([a, b, c, d]: [u64; 4]) -> Vec<(u64, BigUint)> {
    let least = a - a.min(d);
    let mut all = vec![(least, binomial(a + c, least) * binomial(b + d, a + b - least))];
    for i in least..a + b.min(c) {
        all.push((i + 1, &all.last().unwrap().1 * (a + c - i) * (a + b - i) / (i + 1) / (d + i + 1 - a)));
    }
    all
}

fn log10(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(60);
    (u64::try_from(number >> dropped).unwrap() as f64).log10() + dropped as f64 * std::f64::consts::LOG10_2
}

fn assert_exact(table: [u64; 4], found: impl Fn(Alternative) -> f64) {
    let ways = ways(table);
    let (total, observed) =
        (log10(&ways.iter().map(|way| &way.1).sum()), &ways.iter().find(|way| way.0 == table[0]).unwrap().1);
    let share =
        |counts: &dyn Fn(&&(u64, BigUint)) -> bool| log10(&ways.iter().filter(counts).map(|way| &way.1).sum()) - total;
    let (greater, less) = (share(&|way| way.0 >= table[0]), share(&|way| way.0 <= table[0]));
    let two_sided = share(&|way| &way.1 * 10_000_000u32 <= observed * 10_000_001u32);
    let exact = [greater, less, two_sided, (greater.min(less) + std::f64::consts::LOG10_2).min(0.0)];
    for (&alternative, exact) in Alternative::ALL.iter().zip(exact) {
        assert!(
            (found(alternative) - exact).abs() < 2e-11,
            "{table:?} {alternative}: {} is not {exact}",
            found(alternative)
        );
    }
}

#[test]
fn p_values_match_exact_integers() {
    let mut rng = seeded(1);
    for scale in [3, 12, 200].into_iter().cycle().take(900) {
        let table = [(); 4].map(|()| rng.random_range(0..scale));
        assert_exact(table, |alternative| test(table, alternative).log10_p);
    }
    let large = [
        [30, 170, 270, 19_530],
        [1500, 300, 200, 9_998_000],
        [2, 998, 19_998, 9_979_002],
        [510, 490, 4_999_490, 4_999_510],
    ];
    large.into_iter().for_each(|table| assert_exact(table, |alternative| test(table, alternative).log10_p));
    assert!(test(large[1], Alternative::Greater).log10_p < -5000.0);
}

#[test]
fn the_rows_of_a_table_match_exact_integers_and_statrs() {
    for toy in (0..20).map(Toy::random) {
        let tables: Vec<Table> = Alternative::ALL
            .iter()
            .map(|&alternative| toy.enrich(Options { alternative, ..Options::default() }))
            .collect();
        let (n, total) = (toy.study.len() as u64, toy.universe.len() as u64);
        for term in tables[0].terms() {
            let genes = &toy.genes(term) & &toy.universe;
            let (k, size) = ((&genes & &toy.study).len() as u64, genes.len() as u64);
            assert_eq!(
                [number(&tables[0], term, "count"), number(&tables[0], term, "term_size")],
                [k as f64, size as f64]
            );
            assert_exact([k, n - k, size - k, total + k - size - n], |alternative| {
                number(&tables[alternative as usize], term, "log10_p")
            });
            let upper_tail =
                k.checked_sub(1).map_or(1.0, |below| Hypergeometric::new(total, size, n).unwrap().sf(below));
            assert_near(number(&tables[0], term, "p_value"), upper_tail, 1e-9);
        }
        let keys: Vec<_> = tables[0].floats("log10_p").unwrap().iter().zip(tables[0].terms()).collect();
        assert!(keys.is_sorted(), "rows go by p-value, and then by id");
    }
}

#[test]
fn odds_ratios_solve_their_equations() {
    let mut rng = seeded(2);
    for level in [0.5, 0.95, 0.999_999].into_iter().cycle().take(300) {
        let cells @ [a, b, c, d] = [(); 4].map(|()| rng.random_range(1..60));
        let ratio = fisher_test(Contingency { a, b, c, d }, Alternative::TwoSided, level).unwrap().odds_ratio;
        let expect = |odds: f64, of: &dyn Fn(u64) -> f64| {
            let weights: Vec<_> = ways(cells)
                .iter()
                .map(|(i, ways)| (*i, 10f64.powf(log10(ways) + (*i as f64 - a as f64) * odds.log10())))
                .collect();
            weights.iter().map(|&(i, weight)| weight * of(i)).sum::<f64>()
                / weights.iter().map(|weight| weight.1).sum::<f64>()
        };
        assert_near(expect(ratio.estimate, &|i| i as f64), a as f64, 1e-9);
        assert_near(expect(ratio.low, &|i| f64::from(i >= a)), (1.0 - level) / 2.0, 1e-8);
        assert_near(expect(ratio.high, &|i| f64::from(i <= a)), (1.0 - level) / 2.0, 1e-8);
    }
    assert!(test([5, 0, 0, 0], Alternative::TwoSided).odds_ratio.estimate.is_nan());
    assert_eq!(
        [[0, 4, 3, 2], [3, 0, 1, 2]].map(|table| test(table, Alternative::TwoSided).odds_ratio.estimate),
        [0.0, f64::INFINITY]
    );
}

#[test]
fn corrections_follow_their_definitions() {
    for toy in (0..30).map(Toy::random) {
        for (&adjustment, &family) in
            Adjustment::ALL.iter().flat_map(|adjustment| Family::ALL.iter().map(move |family| (adjustment, family)))
        {
            let table = toy.enrich(Options { adjust: adjustment, family, ..Options::default() });
            let (inside, outside): (Vec<usize>, _) =
                (0..table.len()).partition(|&row| family == Family::All || table.cell(row, "count").number() > 0.0);
            assert!(outside.iter().all(|&row| table.cell(row, "p_adjusted") == Cell::Missing));
            let p: Vec<f64> = inside.iter().map(|&row| table.cell(row, "p_value").number()).collect();
            let m = p.len() as f64;
            for (rank, &row) in inside.iter().enumerate() {
                let bh = (rank..p.len()).map(|later| p[later] * m / (later + 1) as f64).fold(f64::MAX, f64::min);
                let expected = match adjustment {
                    Adjustment::Bh => bh,
                    Adjustment::By => bh * (1..=p.len()).map(|i| 1.0 / i as f64).sum::<f64>(),
                    Adjustment::Holm => (0..=rank).map(|earlier| p[earlier] * (m - earlier as f64)).fold(0.0, f64::max),
                    Adjustment::Bonferroni => p[rank] * m,
                    Adjustment::Storey => adjust(&p, adjustment)[rank],
                    Adjustment::None => p[rank],
                };
                assert_near(table.cell(row, "p_adjusted").number(), expected.min(1.0), 1e-12);
                assert_eq!(table.cell(row, "significant"), Cell::Boolean(expected <= 0.05));
            }
        }
    }
}

/// From qvalue 2.30. R finds the spline's 3 degrees of freedom only to about four digits.
#[test]
fn q_values_match_r() {
    let p: Vec<f64> = crate::sampling::lehmer().skip(5303).take(400).map(|u| u * u).collect();
    adjust(&p, Adjustment::Storey)
        .into_iter()
        .zip([0.2523952, 0.2902573, 0.05780906])
        .for_each(|(found, r)| assert_near(found, r, 1e-4));
    assert_eq!(adjust(&[0.01, 0.2], Adjustment::Storey), adjust(&[0.01, 0.2], Adjustment::Bh));
}

#[test]
fn bad_arguments_name_themselves() {
    let table = Contingency { a: u64::MAX, b: 1, c: 1, d: 1 };
    assert!(matches!(fisher_test(table, Alternative::Greater, 0.95), Err(Error::Limit(_))));
    assert!(matches!(fisher_test(table, Alternative::Greater, f64::NAN), Err(Error::Invalid { field: "level", .. })));
    let error =
        enrich(&Toy::random(1).as_study(), &Options { min_size: Some(10_000), ..Options::default() }).unwrap_err();
    assert!(matches!(error, Error::Invalid { field: "min_size", .. }));
}
