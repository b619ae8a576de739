//! From bytes to lines, and from lines to the rows of a table, however people saved them.

mod guessing;
mod headings;
mod input;
mod lines;
mod row;
mod sheet;
mod workbook;

pub(crate) use headings::{Heading, normalised};
pub use input::Input;
pub(crate) use lines::Lines;
pub(crate) use row::{Row, is_blank, number};
pub(crate) use sheet::Sheet;
