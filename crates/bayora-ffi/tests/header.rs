//! `include/bayora.h` is what cbindgen makes of this crate. `BAYORA_REGENERATE=1 cargo test` rewrites it.

use std::path::Path;

use bayora_core::{Adjustment, Alternative, Background, Candidates, Family, Join, Measure, Method, Rates, Relation};

fn generated() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_committed_header_has_not_drifted() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../include/bayora.h");
    if std::env::var_os("BAYORA_REGENERATE").is_some() {
        std::fs::write(&path, generated()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated(), "run the tests with BAYORA_REGENERATE=1");
}

/// The library looks a choice up by its number, so the header must list them in the engine's order.
#[test]
fn choices_are_numbered_as_in_the_engine() {
    let header = generated();
    for (prefix, names) in [
        ("METHOD", Method::NAMES),
        ("ALTERNATIVE", Alternative::NAMES),
        ("ADJUST", Adjustment::NAMES),
        ("FAMILY", Family::NAMES),
        ("JOIN", Join::NAMES),
        ("RATES", Rates::NAMES),
        ("CANDIDATES", Candidates::NAMES),
        ("RELATION", Relation::NAMES),
        ("MEASURE", &[&["default"], Measure::NAMES].concat()),
        ("BACKGROUND", &[&["default"], Background::NAMES].concat()),
    ] {
        let start = format!("BAYORA_{prefix}_");
        let listed: Vec<_> =
            header.lines().filter_map(|line| line.trim().strip_prefix(&start)?.strip_suffix(',')).collect();
        assert_eq!(listed, names.iter().map(|name| name.to_uppercase().replace('-', "_")).collect::<Vec<_>>());
    }
}
