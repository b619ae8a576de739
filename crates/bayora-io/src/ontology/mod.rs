//! Terms and the edges among them.

mod obo;
mod parent_child;

use bayora_core::CatalogBuilder;

use crate::text::{Lines, Row, Sheet};
use crate::{Input, Result};

/// Reads OBO, or a table of parents and children. It returns the release, if the file names one.
pub(crate) fn read(input: Input, builder: &mut CatalogBuilder) -> Result<String> {
    let lines = Lines::open(input)?;
    if obo::is_obo(&lines) {
        obo::read(lines, builder)
    } else {
        parent_child::read(Sheet::of_lines(lines)?, builder).map(|()| String::new())
    }
}

/// Reads a table of ids and names, for terms that have none.
pub(crate) fn read_names(input: Input, builder: &mut CatalogBuilder) -> Result<()> {
    let (mut sheet, mut row, mut named) = (Sheet::open(input)?, Row::default(), 0);
    while sheet.read(&mut row)? {
        if let Some(term) = builder.find_term(&row[0]).filter(|&term| builder.is_defined(term) && !row[1].is_empty()) {
            builder.rename(term, &row[1]);
            named += 1;
        }
    }
    if named == 0 { Err(sheet.error("no row has a term's id and then its name")) } else { Ok(()) }
}

/// The term ids of a slim in OBO format, or of a list or table that has them in its first column.
pub fn read_term_ids(input: Input) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    let lines = Lines::open(input.limited_to(crate::limits::LIST_BYTES))?;
    if obo::is_obo(&lines) {
        obo::for_each_term(lines, |stanza| {
            ids.extend((!stanza.is_obsolete).then(|| stanza.id.clone()));
            Ok(())
        })?;
        return Ok(ids);
    }
    let (mut sheet, mut row) = (Sheet::of_lines(lines)?, Row::default());
    sheet.take_header(&[], |cell| cell.contains(':'));
    let column = sheet.first_headed(crate::text::Heading::Term).unwrap_or(0);
    while sheet.read(&mut row)? {
        let is_id = |word: &&str| word.contains(':') && word.ends_with(|last: char| last.is_ascii_digit());
        let words = || row.cells().flat_map(|cell| cell.split([' ', ',', ';'])).filter(|word| !word.is_empty());
        if !sheet.has_header() && words().all(|word| is_id(&word)) {
            ids.extend(words().map(str::to_owned));
        } else {
            ids.push(row[column].split(' ').next().filter(is_id).unwrap_or(&row[column]).to_owned());
        }
    }
    Ok(ids)
}
