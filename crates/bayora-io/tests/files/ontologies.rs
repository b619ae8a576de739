use bayora_core::{Catalog, Filter, Relation};
use bayora_io::{AnnotationOptions, CatalogFiles, load_catalog, read_term_ids};

use crate::{assert_refused, input, load, pairs};

const OBO: &str = r#"format-version: 1.4
data-version: go/releases/2026-06-29/imports/x.owl
default-namespace: things
! a comment

[Term]
id: X:1 ! the root
name: 2\,3-{4-amino}root\! {source="y"} ! a comment
relationship: part_of X:1

[Typedef]
id: part_of
is_a: X:1

[Term]
id: X:2
name: 5'-child
alt_id: X:20
is_a: X:1 {is_inferred="true"} ! the root
is_a: X:404
intersection_of: X:4

[Term]
id: X:3
relationship: BFO:0000050 X:20
relationship: has_part X:1
relationship: RO:0002212 X:4

[Term]
id: X:4
relationship: part_of X:2 {gci_filler="NCBITaxon:9606", gci_relation="part_of"}

[Term]
id: X:5
is_a: X:1
is_obsolete: true
replaced_by: X:3

[Term]
id: X:6
namespace: other
is_a: X:1
"#;

fn edges(catalog: &Catalog) -> Vec<(&str, &str, Relation)> {
    let of_term = |term| {
        catalog.parents(term).map(move |(parent, relation)| (catalog.term_id(term), catalog.term_id(parent), relation))
    };
    (0..catalog.term_count()).flat_map(of_term).collect()
}

#[test]
fn real_obo_is_read_for_what_it_means() {
    let catalog =
        load(Some(OBO), input("annotations", "a\tX:5\nb\tX:20\nc\tX:4\nd\tX:9\n"), AnnotationOptions::default())
            .unwrap();
    assert_eq!((catalog.release(), catalog.term_count()), ("2026-06-29", 5));
    assert_eq!(catalog.term_name(catalog.find_term("X:1").unwrap()), "2,3-{4-amino}root!");
    assert_eq!(catalog.namespaces().iter().map(|namespace| namespace.name()).collect::<Vec<_>>(), ["other", "things"]);
    assert_eq!(edges(&catalog), [("X:2", "X:1", Relation::IsA), ("X:3", "X:2", Relation::PartOf)]);
    assert_eq!(pairs(&catalog), "a=X:3 b=X:2 c=X:4");
    let notes = catalog.notes().join("\n");
    assert!(
        ["condition (line 31)", "no term: 1", "cross namespaces: 1", "\"X:9\": 1"]
            .iter()
            .all(|note| notes.contains(note)),
        "{notes}"
    );

    let regulating =
        catalog.with_filter(&Filter { relations: vec![Relation::Regulates], ..Filter::default() }).unwrap();
    assert_eq!(edges(&regulating), [("X:3", "X:4", Relation::NegativelyRegulates)]);
}

#[test]
fn a_table_of_parents_and_children_takes_its_names() {
    for table in ["R-HSA-1\tR-HSA-2\nR-HSA-1\tR-HSA-3\n", "child,parent\nR-HSA-2,R-HSA-1\nR-HSA-3,R-HSA-1\nR-HSA-1,\n"]
    {
        let term_names = Some(input("names", "R-HSA-2\tApoptosis \tHomo sapiens\nR-MMU-2\tOther\tMus musculus\n"));
        let files = CatalogFiles {
            term_names,
            ..CatalogFiles::new(Some(input("relations", table)), input("sets.gmt", "Apoptosis\tR-HSA-2\ta\n"))
        };
        let catalog = load_catalog(files.into(), Vec::new(), &Filter::default()).unwrap();
        assert_eq!(edges(&catalog), [("R-HSA-2", "R-HSA-1", Relation::IsA), ("R-HSA-3", "R-HSA-1", Relation::IsA)]);
        assert_eq!((catalog.term_name(1), catalog.term_size(0)), ("Apoptosis", 1));
    }
}

#[test]
fn what_is_no_ontology_is_refused_by_name() {
    let attempt =
        |ontology| load(Some(ontology), input("annotations", "a\tGO:0000001\n"), AnnotationOptions::default());
    assert_refused(attempt("<?xml version=\"1.0\"?>"), &["ontology", "XML"]);
    assert_refused(attempt("[Term]\nid: A:1\n\n[Term]\nname: x\n"), &["line 4", "no id"]);
    assert_refused(attempt("parent\tchild\n"), &["no row"]);
    assert_refused(attempt("[Term]\nid: HP:0000001\n"), &["HP:0000001"]);
}

#[test]
fn term_ids_come_from_a_slim_or_a_list() {
    assert_eq!(read_term_ids(input("slim", OBO)).unwrap(), ["X:1", "X:2", "X:3", "X:4", "X:6"]);
    for list in ["X:1\nX:2\n", "X:1, X:2", "term\tname\nX:1\tone\nX:2\ttwo\n", "X:1 ! one\nX:2 ! two three\n"] {
        assert_eq!(read_term_ids(input("list", list)).unwrap(), ["X:1", "X:2"], "{list}");
    }
}
