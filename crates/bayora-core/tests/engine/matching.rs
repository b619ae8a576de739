use std::sync::Arc;

use bayora_core::*;

fn builder() -> CatalogBuilder {
    let mut builder = CatalogBuilder::new("toy");
    let [root, process, function] = ["P:0", "P:1", "F:1"].map(|id| builder.term(id));
    builder.define(root, "root", "biological_process");
    builder.define(process, "process", "biological_process");
    builder.define(function, "function", "molecular_function");
    builder.add_edge(process, root, Relation::IsA);
    let genes = [
        ("1", "Dl", process),
        ("2", "dl", process),
        ("3", "TP53", process),
        ("4", "Y38C9B.2", root),
        ("5", "ALB", function),
    ];
    for (id, symbol, term) in genes {
        let gene = builder.gene(id, symbol);
        builder.annotate(gene, term, if id == "2" { "IEA" } else { "IDA" }.parse().unwrap());
        builder.add_name(gene, "SHARED", NameKind::Synonym);
    }
    let tp53 = builder.gene("P04637", "TP53");
    builder.add_name(tp53, "ENSG00000141510", NameKind::Alias);
    ["P53", "ALB"].into_iter().for_each(|name| builder.add_name(tp53, name, NameKind::Synonym));
    builder
}

fn universe(ids: &[&str], background: Option<Background>) -> Arc<Universe> {
    let (catalog, options) =
        (builder().build(&Filter::default()).unwrap(), UniverseOptions { background, namespace: None });
    if ids.is_empty() { Universe::whole(&catalog, &options) } else { Universe::new(&catalog, ids, &options) }.unwrap()
}

fn fates(universe: &Arc<Universe>, ids: &[&str]) -> Vec<Fate> {
    Study::new(universe, ids).unwrap().account().iter().map(|(_, fate)| fate).collect()
}

#[test]
fn each_id_matches_in_its_most_direct_way() {
    let whole = universe(&[], None);
    for (id, fate) in [
        ("3", Fate::Id),
        ("P04637", Fate::Id),
        (" TP53\t", Fate::Symbol),
        ("ALB", Fate::Symbol),
        ("alb", Fate::OtherCase),
        ("dl", Fate::Symbol),
        ("ENSG00000141510", Fate::Alias),
        ("ENSG00000141510.17", Fate::WithoutVersion),
        ("P53", Fate::Synonym),
        ("Tp53", Fate::OtherCase),
        ("DL", Fate::Ambiguous),
        ("SHARED", Fate::Ambiguous),
        ("Y38C9B.3", Fate::Unknown),
        ("Y38C9B", Fate::Unknown),
        ("7-Sep", Fate::Date),
        ("Mar-01", Fate::Date),
        ("2021-09-07 00:00:00", Fate::Date),
        ("Dl", Fate::Duplicate),
    ] {
        assert_eq!(fates(&whole, &["1", id])[1], fate, "{id}");
    }
    assert_eq!(whole.catalog().find_gene("alb"), whole.catalog().find_gene("5"));
    assert_eq!(fates(&whole, &["TP53", "ALB", "Dl", "44446"])[3], Fate::Date);
    assert_eq!(fates(&whole, &["3", "44446"])[1], Fate::Unknown);
}

#[test]
fn the_background_decides_which_genes_count() {
    let (measured, study) = (["Dl", "TP53", "ALB", "NEW1", "NEW2"], ["TP53", "ALB", "new1", "dl"]);
    let sizes = |background| {
        let table = enrich(&Study::new(&universe(&measured, background), study).unwrap(), &Options::default()).unwrap();
        table.summary().namespaces.iter().map(|part| (part.study_size, part.universe_size)).collect::<Vec<_>>()
    };
    assert_eq!(sizes(None), [(1, 2), (1, 1)]);
    assert_eq!(sizes(Some(Background::Given)), [(3, 5), (3, 5)]);
    assert_eq!(
        fates(&universe(&measured, Some(Background::Given)), &study)[2..],
        [Fate::InNoSet, Fate::OutsideUniverse]
    );
}

#[test]
fn a_universe_that_has_a_symbol_and_its_synonym_means_two_genes() {
    assert_eq!(fates(&universe(&["P53", "TP53", "Dl"], None), &["Dl", "P53"])[1], Fate::Unknown);
    assert_eq!(fates(&universe(&["P53", "Dl"], None), &["Dl", "P53"])[1], Fate::Synonym);
}

#[test]
fn a_list_that_matches_nothing_shows_both_sides() {
    let message = Study::new(&universe(&["Dl", "TP53"], None), ["AT1G01010"]).unwrap_err().to_string();
    assert!(message.contains("AT1G01010") && message.contains("TP53"), "{message}");
    assert!(matches!(Study::new(&universe(&[], None), [" "]), Err(Error::Invalid { field: "genes", .. })));
    assert!(matches!(Study::from_indices(&universe(&[], None), &[5]), Err(Error::Invalid { field: "genes", .. })));
}

#[test]
fn genes_are_shown_as_they_were_written() {
    let table = enrich(&Study::new(&universe(&[], None), ["tp53", "1", "ALB"]).unwrap(), &Options::default()).unwrap();
    let Cell::TextList(genes) = table.cell(table.find("P:1").unwrap(), "genes") else { panic!("genes are a list") };
    assert!(genes.iter().eq(["tp53", "1"]));
}

#[test]
fn filters_choose_annotations_and_edges() {
    let mut builder = builder();
    let [process, regulation, function, gone, old] = ["P:1", "P:2", "F:1", "P:9", "P:8"].map(|id| builder.term(id));
    builder.define(regulation, "regulation", "biological_process");
    builder.add_edge(regulation, process, Relation::NegativelyRegulates);
    builder.add_edge(function, process, Relation::PartOf);
    builder.add_edge(process, gone, Relation::IsA);
    builder.redirect(old, regulation);
    let gene = builder.gene("6", "");
    [old, gone].into_iter().for_each(|term| builder.annotate(gene, term, Evidence::default()));
    let catalog = builder.build(&Filter::default()).unwrap();
    assert_eq!(catalog.notes().len(), 3, "{:?}", catalog.notes());
    assert_eq!(catalog.find_term("P:8"), catalog.find_term("P:2"));

    let size = |filter: Filter| {
        catalog
            .with_filter(&filter)
            .map(|catalog| (catalog.term_size(catalog.find_term("P:1").unwrap()), catalog.hash().to_owned()))
    };
    let iea = vec!["iea".parse().unwrap()];
    let outcomes = [
        Filter::default(),
        Filter { drop_evidence: iea.clone(), ..Filter::default() },
        Filter { keep_evidence: iea, ..Filter::default() },
        Filter { relations: vec![Relation::IsA, Relation::Regulates], ..Filter::default() },
    ];
    let (sizes, hashes): (Vec<_>, std::collections::BTreeSet<_>) =
        outcomes.into_iter().map(|filter| size(filter).unwrap()).unzip();
    assert_eq!((sizes, hashes.len()), (vec![3, 2, 1, 4], 4));
}

#[test]
fn a_cycle_is_named() {
    let mut builder = builder();
    let (root, process) = (builder.term("P:0"), builder.term("P:1"));
    builder.add_edge(root, process, Relation::PartOf);
    assert_eq!(
        builder.build(&Filter::default()).unwrap_err().to_string(),
        "the ontology has a cycle: P:0 -> P:1 -> P:0"
    );
}
