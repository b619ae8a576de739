//! libbayora. `include/bayora.h` is made from this crate, and states the rules that all its functions share.

#![allow(unsafe_code, reason = "this crate is the boundary with C")]
#![allow(non_camel_case_types, reason = "the names are those of the header")]
#![allow(clippy::missing_safety_doc, reason = "the header's opening states the contract once")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "each passes the caller's pointers on, under that contract")]

mod analysis;
mod arrays;
mod catalog;
mod choices;
mod error;
mod options;
mod pointers;
mod sampler;
mod table;

use std::ffi::c_char;

pub use self::analysis::*;
pub use self::arrays::*;
pub use self::catalog::*;
pub use self::choices::*;
pub use self::error::*;
pub use self::options::*;
pub use self::pointers::{bayora_strings, bayora_text};
pub use self::sampler::*;
pub use self::table::*;

/// The number in the library's file name. It changes only when old programs would stop working.
pub const BAYORA_ABI_VERSION: u32 = 1;

/// The release of the library that is running, such as "0.1.0". The string is static. Any thread may call it.
#[unsafe(no_mangle)]
pub extern "C" fn bayora_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
