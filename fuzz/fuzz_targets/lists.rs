//! Lists, result tables and workbooks, and the matching of their ids.
#![no_main]

use std::sync::{Arc, LazyLock};

use bayora_core::{Study, Universe, UniverseOptions};
use bayora_fuzz::{ANNOTATIONS, load};
use bayora_io::{Direction, Input, ListFile, ListOptions};

static UNIVERSE: LazyLock<Arc<Universe>> = LazyLock::new(|| {
    let catalog = load(None, Input::new("annotations", ANNOTATIONS), None).unwrap();
    Universe::whole(&catalog, &UniverseOptions::default()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.len().is_multiple_of(7) { "lists.gmt" } else { "list" };
    let direction = if bytes.len().is_multiple_of(5) { Direction::Up } else { Direction::Both };
    let options = ListOptions { direction, ..ListOptions::default() };
    if let Ok(file) = ListFile::read(Input::new(name, bytes), &options, UNIVERSE.catalog()) {
        for list in file.lists.map_while(Result::ok) {
            let _ = Study::new(&UNIVERSE, list.ids.iter());
            let _ = Universe::new(UNIVERSE.catalog(), list.ids.iter(), &UniverseOptions::default());
        }
    }
});
