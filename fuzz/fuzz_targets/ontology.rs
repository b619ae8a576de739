//! OBO, tables of parents and children, and lists of terms.
#![no_main]

use bayora_fuzz::{ANNOTATIONS, load};
use bayora_io::{Input, read_term_ids};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    load(Some(bytes), Input::new("annotations", ANNOTATIONS), None);
    let _ = read_term_ids(Input::new("slim", bytes));
});
