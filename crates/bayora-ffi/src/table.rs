//! Results, as borrowed typed columns.

use std::ffi::{c_char, c_int};
use std::ptr::null;
use std::sync::OnceLock;

use bayora_core::{Column, Fate, Table, Values};

use crate::error::{Result, bayora_error, bayora_status, guard};
use crate::pointers::{bayora_text, borrow, free, into_handle, output, text};

/// Named, typed columns: a row for each tested term, or for each id of an account.
#[derive(Debug)]
pub struct bayora_table {
    content: Content,
    /// As text, and as JSON.
    summaries: [OnceLock<String>; 2],
}

#[derive(Debug)]
enum Content {
    Terms(Box<Table>),
    Account { rows: usize, columns: Vec<(&'static str, Column)> },
}

impl From<Table> for bayora_table {
    fn from(table: Table) -> Self {
        Self { content: Content::Terms(Box::new(table)), summaries: Default::default() }
    }
}

impl bayora_table {
    fn names(&self) -> Vec<&'static str> {
        match &self.content {
            Content::Terms(table) => table.column_names().collect(),
            Content::Account { columns, .. } => columns.iter().map(|(name, _)| *name).collect(),
        }
    }

    fn rows(&self) -> usize {
        match &self.content {
            Content::Terms(table) => table.len(),
            Content::Account { rows, .. } => *rows,
        }
    }

    fn column(&self, name: &str) -> Result<&Column> {
        let column = match &self.content {
            Content::Terms(table) => table.column(name),
            Content::Account { columns, .. } => {
                columns.iter().find(|(other, _)| *other == name).map(|(_, column)| column)
            }
        };
        column
            .ok_or_else(|| bayora_error::invalid("name", format!("{name:?} is not one of {}", self.names().join(", "))))
    }

    fn terms(&self) -> Result<&Table> {
        match &self.content {
            Content::Terms(table) => Ok(table),
            Content::Account { .. } => {
                Err(bayora_error::invalid("table", "this is an account, and not the result of an analysis"))
            }
        }
    }
}

/// The type of a column's values.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum bayora_type {
    /// `integers`.
    BAYORA_TYPE_INTEGER,
    /// `reals`.
    BAYORA_TYPE_REAL,
    /// `booleans`.
    BAYORA_TYPE_BOOLEAN,
    /// Row i is the bytes of `text` from `text_offsets[i]` up to `text_offsets[i + 1]`.
    BAYORA_TYPE_TEXT,
    /// Row i has the strings from `list_offsets[i]` up to `list_offsets[i + 1]`, each found as for text.
    BAYORA_TYPE_TEXT_LIST,
}

/// A view of a column, in Arrow's layout. The pointers that its type does not use are NULL.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_column {
    /// The type.
    pub kind: bayora_type,
    /// The number of rows.
    pub rows: usize,
    /// 1 for each row without a value, or NULL if all have one. A missing real is NaN too.
    pub missing: *const u8,
    /// Whole numbers.
    pub integers: *const i64,
    /// Real numbers.
    pub reals: *const f64,
    /// 0 or 1.
    pub booleans: *const u8,
    /// All the strings, end to end, with no NUL.
    pub text: *const c_char,
    /// Where each string starts, and then where the last ends.
    pub text_offsets: *const usize,
    /// Where each row's strings start, and then where the last row's end.
    pub list_offsets: *const usize,
}

impl bayora_column {
    fn new(column: &Column, rows: usize) -> Self {
        use bayora_type::*;
        let missing = column.missing.as_ref().map_or(null(), |missing| missing.as_ptr().cast());
        let (integers, reals, booleans, text, text_offsets, list_offsets) =
            (null(), null(), null(), null(), null(), null());
        let empty =
            Self { kind: BAYORA_TYPE_TEXT, rows, missing, integers, reals, booleans, text, text_offsets, list_offsets };
        let of_text = |strings: &bayora_core::Strings| Self {
            text: bayora_text::from(strings.text()).data,
            text_offsets: strings.offsets().as_ptr(),
            ..empty
        };
        match &column.values {
            Values::Integer(values) => Self { kind: BAYORA_TYPE_INTEGER, integers: values.as_ptr(), ..empty },
            Values::Float(values) => Self { kind: BAYORA_TYPE_REAL, reals: values.as_ptr(), ..empty },
            Values::Boolean(values) => Self { kind: BAYORA_TYPE_BOOLEAN, booleans: values.as_ptr().cast(), ..empty },
            Values::Text(strings) => of_text(strings),
            Values::TextList { offsets, items } => {
                Self { kind: BAYORA_TYPE_TEXT_LIST, list_offsets: offsets.as_ptr(), ..of_text(items) }
            }
        }
    }
}

/// The number of rows, or 0 for NULL. It borrows the table, on any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_table_row_count(table: *const bayora_table) -> usize {
    unsafe { table.as_ref() }.map_or(0, bayora_table::rows)
}

/// The name of the column at `index`, which is static; or an empty text past the last. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_table_column_name(table: *const bayora_table, index: usize) -> bayora_text {
    unsafe { table.as_ref() }.and_then(|table| table.names().get(index).copied()).unwrap_or_default().into()
}

/// Lends the column with a name, for as long as the table lives. A column is made when it is first asked for, so the
/// others cost nothing. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_table_column(
    table: *const bayora_table,
    name: *const c_char,
    column: *mut bayora_column,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let table = borrow("table", table)?;
            output("column", column)?.write(bayora_column::new(table.column(text("name", name)?)?, table.rows()));
            Ok(())
        })
    }
}

/// String `index` of a column of text or of lists of text. The table owns it. The index is not checked, except that a
/// column of another type gives an empty text. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_column_text(column: *const bayora_column, index: usize) -> bayora_text {
    let Some(column) = unsafe { column.as_ref() }.filter(|column| !column.text_offsets.is_null()) else {
        return "".into();
    };
    let [start, end] = unsafe { column.text_offsets.add(index).cast::<[usize; 2]>().read() };
    bayora_text { data: column.text.wrapping_add(start), length: end - start }
}

/// Lends the summary, for as long as the table lives: a few lines for people, or JSON if `as_json` is not 0. It has the
/// options, the catalog's release and hash, counts, diagnostics and groups. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_table_summary(
    table: *const bayora_table,
    as_json: c_int,
    summary: *mut bayora_text,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let table = borrow("table", table)?;
            let content = table.terms()?.summary();
            let write =
                || if as_json == 0 { content.to_string() } else { serde_json::to_string(content).unwrap_or_default() };
            output("summary", summary)?
                .write(table.summaries[usize::from(as_json != 0)].get_or_init(write).as_str().into());
            Ok(())
        })
    }
}

/// 1 if a sampler gave up before it converged, and otherwise 0. It borrows the table, on any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_table_reached_cap(table: *const bayora_table) -> c_int {
    unsafe { table.as_ref() }.is_some_and(|table| table.terms().is_ok_and(|table| table.summary().reached_cap())).into()
}

/// Gives what became of every id behind a result, as a new table, which the caller frees. Its columns are `source`
/// ("study" or "universe"), `id`, `fate` and `used`. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_table_account(
    table: *const bayora_table,
    account: *mut *mut bayora_table,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let study = borrow("table", table)?.terms()?.study();
            let sources = [("study", study.account()), ("universe", study.universe().account())];
            let ids: Vec<(&str, &str, Fate)> = sources
                .iter()
                .flat_map(|&(source, ids)| ids.iter().map(move |(id, fate)| (source, id, fate)))
                .collect();
            let columns = [
                ("source", Values::Text(ids.iter().map(|id| id.0).collect())),
                ("id", Values::Text(ids.iter().map(|id| id.1).collect())),
                ("fate", Values::Text(ids.iter().map(|id| id.2.name()).collect())),
                ("used", Values::Boolean(ids.iter().map(|id| id.2.is_used()).collect())),
            ];
            let content = Content::Account {
                rows: ids.len(),
                columns: columns.map(|(name, values)| (name, values.into())).into(),
            };
            output("account", account)?.write(into_handle(bayora_table { content, summaries: Default::default() }));
            Ok(())
        })
    }
}

/// Frees a table that no other thread is using, and with it all that it lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_table_free(table: *mut bayora_table) {
    unsafe { free(table) }
}
