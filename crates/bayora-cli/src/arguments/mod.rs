//! Options that several commands share, and their translation for the engine.

mod catalog;
mod lists;
mod method;

use std::path::Path;
use std::str::FromStr;

use bayora_io::Input;
use clap::builder::{PossibleValuesParser, TypedValueParser};

pub(crate) use self::catalog::{CatalogArguments, UniverseArguments};
pub(crate) use self::lists::ListArguments;
pub(crate) use self::method::MethodArguments;

/// Parses one of the engine's choices, whose names help and completions then list.
pub(crate) fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = bayora_core::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names.iter().copied()).try_map(|name| name.parse::<T>())
}

/// A file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> bayora_io::Result<Input<'static>> {
    if path == Path::new("-") { Ok(Input::new("standard input", std::io::stdin())) } else { Input::open(path) }
}
