//! GAF, GMT and tables of annotations, with and without an ontology.
#![no_main]

use bayora_fuzz::{ONTOLOGY, load};
use bayora_io::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.len().is_multiple_of(4) { "sets.gmt" } else { "annotations" };
    load(bytes.len().is_multiple_of(3).then_some(ONTOLOGY), Input::new(name, bytes), None);
});
