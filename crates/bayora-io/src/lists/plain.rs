//! A list with a gene on each line, or with commas, semicolons or spaces between genes.

use bayora_core::{Catalog, Strings};

use crate::Result;
use crate::error::quote;
use crate::text::{Row, Sheet, is_blank};

fn words(cell: &str) -> impl Iterator<Item = &str> + Clone {
    let words = cell.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    words.map(|word| word.trim_matches(['"', '\''])).filter(|word| !word.is_empty())
}

pub(super) fn read(mut sheet: Sheet, catalog: &Catalog) -> Result<(Strings, Vec<String>)> {
    let is_known = |id: &str| catalog.find_gene(id).is_some();
    let titles = count_titles(&sheet, &is_known);
    let (name, header) = (sheet.name().to_owned(), sheet.header.clone());
    let skipped = sheet.sample.drain(..titles).chain((header.len() > 0).then_some(header));
    let notes = skipped
        .map(|row| {
            format!("{name}: took line {}, {}, for a heading", row.line, quote(row.cells().last().unwrap_or_default()))
        })
        .collect();

    let has_several = |cell: &str| words(cell).nth(1).is_some();
    let is_running_text =
        2 * sheet.sample.iter().filter(|row| row.cells().any(has_several)).count() >= sheet.sample.len();
    let (mut ids, mut row) = (Strings::default(), Row::default());
    while sheet.read(&mut row)? {
        for cell in row.cells().filter(|cell| !is_blank(cell)) {
            // Some ids have a space or a comma of their own.
            let is_one_id = cell.bytes().all(|byte| byte.is_ascii_alphanumeric()) || is_known(cell);
            if is_one_id || has_several(cell) && !is_running_text && !words(cell).any(is_known) {
                ids.push(cell);
            } else {
                words(cell).for_each(|word| ids.push(word));
            }
        }
        super::check_length(&sheet, &ids)?;
    }
    Ok((ids, notes))
}

/// How many of the first rows are a title or a heading: words that the catalog does not know, and that look unlike
/// the ids below them.
fn count_titles(sheet: &Sheet, is_known: &impl Fn(&str) -> bool) -> usize {
    let all_words = |row: &'_ Row| row.cells().flat_map(words).map(str::to_owned).collect::<Vec<_>>();
    let last_ids: Vec<String> = sheet.sample.iter().skip(1).rev().take(20).flat_map(all_words).take(200).collect();
    let has_lower_case = |word: &str| word.contains(|c: char| c.is_lowercase());
    let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let is_title = |row: &&Row| match all_words(row).as_slice() {
        _ if last_ids.is_empty() || row.cells().any(is_known) => false,
        [word] => {
            let ids_have_digits = last_ids.iter().all(|id| has_digit(id));
            let ids_are_upper_case = 10 * last_ids.iter().filter(|id| has_lower_case(id)).count() <= last_ids.len();
            !has_digit(word)
                && (ids_have_digits && !word.contains('-') && word.len() > 8
                    || ids_are_upper_case && has_lower_case(word))
        }
        several => {
            let is_prose = |word: &&String| word.chars().all(|c| c.is_lowercase() || c == ':') && word.len() > 1;
            2 * several.iter().filter(|word| is_known(word)).count() < several.len()
                && (several.iter().any(|word| is_prose(&word))
                    || sheet.sample.iter().rev().take(3).all(|row| all_words(row).len() == 1))
        }
    };
    sheet.sample.iter().take(10.min(sheet.sample.len().saturating_sub(1))).take_while(is_title).count()
}
