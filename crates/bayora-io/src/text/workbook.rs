//! One sheet of an xlsx workbook as tab-separated text.

use std::fmt::{Display, Write};
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use super::lines::check_size;
use crate::{Error, Result, limits};

/// Rows keep their numbers, so that messages about lines hold for the sheet.
pub(super) fn as_text(name: &str, reader: impl Read, sheet: Option<&str>, byte_limit: u64) -> Result<String> {
    let byte_limit = byte_limit.min(limits::LIST_BYTES);
    let mut bytes = Vec::new();
    reader.take(byte_limit + 1).read_to_end(&mut bytes).map_err(|cause| Error::Io { place: name.into(), cause })?;
    let check = |unpacked: u64| check_size(name, bytes.len() as u64, unpacked, byte_limit);
    check(bytes.len() as u64)?;
    check(unpacked_size(&bytes, byte_limit).map_err(unreadable(name))?)?;

    let mut workbook = Xlsx::new(Cursor::new(&bytes)).map_err(unreadable(name))?;
    let all_sheets = workbook.sheet_names();
    let mut filled = Vec::new();
    for title in all_sheets.iter().filter(|title| sheet.is_none_or(|sheet| title.eq_ignore_ascii_case(sheet))) {
        let mut cells = workbook.worksheet_cells_reader(title).map_err(unreadable(name))?;
        let (mut text, mut at) = (String::new(), (0, 0));
        while let Some(cell) = cells.next_cell().map_err(unreadable(name))? {
            let (row, column) = cell.get_position();
            if *cell.get_value() == DataRef::Empty || (row, column) < at {
                continue;
            }
            let (new_lines, tabs) = (row - at.0, if row > at.0 { column } else { column - at.1 });
            check(text.len() as u64 + u64::from(new_lines) + u64::from(tabs))?;
            text.extend(std::iter::repeat_n('\n', new_lines as usize).chain(std::iter::repeat_n('\t', tabs as usize)));
            at = (row, column);
            write_value(&mut text, cell.get_value());
        }
        if !text.is_empty() {
            filled.push(text);
        }
        if filled.len() > 1 {
            break;
        }
    }
    match (<[String; 1]>::try_from(filled), sheet) {
        (Ok([text]), _) => Ok(text),
        (Err(filled), None) if filled.is_empty() => Ok(String::new()),
        (_, None) => {
            Err(Error::content(name, format!("several sheets hold data: choose one of {all_sheets:?} with --sheet")))
        }
        (_, Some(sheet)) => {
            Err(Error::content(name, format!("no sheet {sheet:?} holds data: the sheets are {all_sheets:?}")))
        }
    }
}

fn unreadable<E: Display>(name: &str) -> impl Fn(E) -> Error {
    move |cause| Error::content(name, format!("this is not a readable xlsx workbook: {cause}"))
}

/// Measured by unpacking, since the sizes that an archive declares can lie. It stops once past the limits.
fn unpacked_size(bytes: &[u8], byte_limit: u64) -> zip::result::ZipResult<u64> {
    let limit = byte_limit.min(limits::EXPANSION_GRACE_BYTES.max(bytes.len() as u64 * limits::EXPANSION)) + 1;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    (0..archive.len()).try_fold(0, |size, part| {
        Ok(size + io::copy(&mut archive.by_index(part)?.take(limit - size), &mut io::sink())?)
    })
}

fn write_value(text: &mut String, value: &DataRef) {
    let _ = match value {
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) if number.fract() == 0.0 => write!(text, "{number}"),
        DataRef::Float(number) => write!(text, "{number:?}"),
        DataRef::Bool(flag) => write!(text, "{flag}"),
        DataRef::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            write!(text, "{year}-{month:02}-{day:02}")
        }
        DataRef::SharedString(string) => text.write_str(&string.replace(['\t', '\n', '\r'], " ")),
        DataRef::String(string) | DataRef::DateTimeIso(string) | DataRef::DurationIso(string) => {
            text.write_str(&string.replace(['\t', '\n', '\r'], " "))
        }
        DataRef::Error(_) | DataRef::Empty => text.write_str("NA"),
    };
}
