//! A hierarchy as a table with a parent and then a child on each row, as Reactome's is.

use bayora_core::{CatalogBuilder, Relation};

use crate::Result;
use crate::error::Skipped;
use crate::text::{Heading, Row, Sheet, is_blank};

/// A header that says `parent` and `child` overrides their order.
pub(super) fn read(mut sheet: Sheet, builder: &mut CatalogBuilder) -> Result<()> {
    sheet.take_header(&[], |cell| cell.ends_with(|last: char| last.is_ascii_digit()) && !cell.contains(' '));
    let (parent, child) = match (sheet.first_headed(Heading::Parent), sheet.first_headed(Heading::Child)) {
        (Some(parent), child) => (parent, child.unwrap_or(usize::from(parent == 0))),
        (None, Some(child)) => (usize::from(child == 0), child),
        (None, None) if sheet.width() == 2 => (0, 1),
        (None, None) => return Err(sheet.error("this is neither OBO nor a table with two columns, parent and child")),
    };
    let (mut row, mut incomplete) = (Row::default(), Skipped::default());
    let mut has_edges = false;
    while sheet.read(&mut row)? {
        let terms = [child, parent].map(|column| {
            let term = (!is_blank(&row[column])).then(|| builder.term(&row[column]))?;
            if !builder.is_defined(term) {
                builder.define(term, &row[column], "");
            }
            Some(term)
        });
        has_edges |= terms.iter().all(Option::is_some);
        match terms {
            [Some(child), Some(parent)] => builder.add_edge(child, parent, Relation::IsA),
            [Some(_root), None] => {}
            [None, _] => incomplete.add(row.line),
        }
        builder.check_limits()?;
    }
    if !has_edges {
        return Err(sheet.error("no row has both a parent and a child"));
    }
    incomplete.note(sheet.name(), "without a child").inspect(|note| builder.note(note));
    Ok(())
}
