//! Tables of aliases, and gene_info.
#![no_main]

use bayora_fuzz::{ANNOTATIONS, load};
use bayora_io::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    load(None, Input::new("annotations", ANNOTATIONS), Some(bytes));
});
