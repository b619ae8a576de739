//! Universes, and the calls that compute.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use bayora_core::{
    Alternative, Background, Contingency, Control, Measure, Study, Universe, UniverseOptions, enrich_with, fisher_test,
    similarity,
};

use crate::catalog::bayora_catalog;
use crate::error::{Result, bayora_error, bayora_status, guard};
use crate::options::{bayora_cancel, bayora_options, read_options};
use crate::pointers::{
    bayora_strings, borrow, choice, fill, free, into_handle, optional_choice, optional_string, output, slice,
};
use crate::table::bayora_table;

/// A gene list, as ids of any kind that the catalog knows, or as the catalog's numbers for the genes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_genes {
    /// The ids, or NULL.
    pub ids: *const *const c_char,
    /// The numbers, or NULL.
    pub indices: *const u32,
    /// How many there are.
    pub count: usize,
}

pub(crate) enum Genes<'a> {
    Ids(Vec<&'a str>),
    Indices(&'a [u32]),
}

impl bayora_genes {
    pub(crate) unsafe fn read<'a>(&self) -> Result<Genes<'a>> {
        match (self.ids.is_null(), self.indices.is_null()) {
            (false, false) => Err(bayora_error::invalid("genes", "give ids or indices, not both")),
            (_, true) => unsafe { bayora_strings { items: self.ids, count: self.count }.read("genes") }.map(Genes::Ids),
            (true, false) => unsafe { slice("genes", self.indices, self.count) }.map(Genes::Indices),
        }
    }
}

impl Genes<'_> {
    pub(crate) fn study(&self, universe: &Arc<Universe>) -> Result<Study> {
        Ok(match self {
            Self::Ids(ids) => Study::new(universe, ids),
            Self::Indices(indices) => Study::from_indices(universe, indices),
        }?)
    }
}

/// A catalog cut to the genes that were measured. Prepare it once, and use it for many lists.
#[derive(Debug)]
pub struct bayora_universe(pub(crate) Arc<Universe>);

/// Prepares a universe, which the caller frees. With `genes` NULL it has all annotated genes. `namespace_name` is a
/// name, "bp", "mf" or "cc", or NULL for all, and `background` a bayora_background. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_universe_new(
    catalog: *const bayora_catalog,
    genes: *const bayora_genes,
    namespace_name: *const c_char,
    background: u32,
    universe: *mut *mut bayora_universe,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let (catalog, out) = (&borrow("catalog", catalog)?.0, output("universe", universe)?);
            let namespace = optional_string("namespace_name", namespace_name)?;
            let options =
                UniverseOptions { namespace, background: optional_choice("background", Background::ALL, background)? };
            let universe = match genes.as_ref().map(|genes| genes.read()).transpose()? {
                None => Universe::whole(catalog, &options),
                Some(Genes::Ids(ids)) => Universe::new(catalog, ids, &options),
                Some(Genes::Indices(indices)) => Universe::from_indices(catalog, indices, &options),
            }?;
            out.write(into_handle(bayora_universe(universe)));
            Ok(())
        })
    }
}

/// Frees a universe that no other thread is using. Whatever was made from it stays valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_universe_free(universe: *mut bayora_universe) {
    unsafe { free(universe) }
}

/// Analyses a list by any method, and gives a table, which the caller frees. With `options` NULL it is Fisher's test.
/// Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_enrich(
    universe: *const bayora_universe,
    genes: *const bayora_genes,
    options: *const bayora_options,
    table: *mut *mut bayora_table,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let (out, (options, control)) = (output("table", table)?, read_options(options)?);
            let study = borrow("genes", genes)?.read()?.study(&borrow("universe", universe)?.0)?;
            out.write(into_handle(enrich_with(&study, &options, &control)?.into()));
            Ok(())
        })
    }
}

/// Receives the outcome of the list at `index`: a table, which it must free, or else an error, which lasts only for
/// the call. It returns 0 to go on. It must not throw or jump out.
pub type bayora_list_callback = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        index: usize,
        table: *mut bayora_table,
        error: *const bayora_error,
    ) -> c_int,
>;

/// Analyses `count` lists side by side, in flat memory. A list that cannot be used fails alone. The callback owns each
/// table, and runs on the calling thread, in the order of the lists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_enrich_many(
    universe: *const bayora_universe,
    lists: *const bayora_genes,
    count: usize,
    options: *const bayora_options,
    callback: bayora_list_callback,
    context: *mut c_void,
    error: *mut *mut bayora_error,
) -> bayora_status {
    /// The caller's lists do not change while the call lasts, so the workers may read them.
    struct Shared<'a>(&'a [bayora_genes]);
    unsafe impl Sync for Shared<'_> {}
    unsafe {
        guard(error, || {
            let (universe, lists) = (&borrow("universe", universe)?.0, &Shared(slice("lists", lists, count)?));
            let callback = callback.ok_or_else(|| bayora_error::invalid("callback", "must not be NULL"))?;
            let (options, control) = read_options(options)?;
            let analyse = |index: usize| -> Result<_> {
                let study = { lists }.0[index].read()?.study(universe)?;
                Ok(enrich_with(&study, &options, &control.single_threaded())?)
            };
            control.for_each(
                0..count,
                |index| (index, analyse(index)),
                |(index, outcome)| {
                    let verdict = match outcome {
                        Ok(table) => callback(context, index, into_handle(table.into()), null()),
                        Err(failure) => callback(context, index, null_mut(), &failure),
                    };
                    if verdict == 0 { Ok(()) } else { Err(bayora_core::Error::Cancelled.into()) }
                },
            )
        })
    }
}

/// Writes the similarity of each of `rows` to each of `columns`, row after row, into the caller's `matrix`, which has
/// room for `capacity` values. `measure` is a bayora_measure, and `cancel` may be NULL. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_similarity(
    catalog: *const bayora_catalog,
    rows: bayora_strings,
    columns: bayora_strings,
    measure: u32,
    cancel: *const bayora_cancel,
    matrix: *mut f64,
    capacity: usize,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let (catalog, measure) =
                (&borrow("catalog", catalog)?.0, optional_choice("measure", Measure::ALL, measure)?);
            let control =
                Control { threads: 1, cancel: cancel.as_ref().map(|cancel| cancel.0.clone()).unwrap_or_default() };
            fill(
                "matrix",
                matrix,
                capacity,
                &similarity(catalog, &rows.read("rows")?, &columns.read("columns")?, measure, &control)?,
            )
        })
    }
}

/// The 2 x 2 table [[a, b], [c, d]].
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_counts {
    /// Study genes in the set.
    pub a: u64,
    /// Study genes outside the set.
    pub b: u64,
    /// Other genes in the set.
    pub c: u64,
    /// Other genes outside the set.
    pub d: u64,
}

/// The outcome of Fisher's exact test.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_fisher_result {
    /// The p-value, which is 0 below about 1e-324.
    pub p_value: f64,
    /// Its logarithm, which always holds.
    pub log10_p: f64,
    /// The conditional estimate, or NaN if the margins allow only one table.
    pub odds_ratio: f64,
    /// The lower end of its interval.
    pub ci_low: f64,
    /// The upper end.
    pub ci_high: f64,
}

/// Tests `count` tables, and writes into the caller's `results`. `alternative` is a bayora_alternative, and `level`
/// that of the intervals, such as 0.95. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_fisher_test(
    tables: *const bayora_counts,
    count: usize,
    alternative: u32,
    level: f64,
    results: *mut bayora_fisher_result,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let alternative = choice("alternative", Alternative::ALL, alternative)?;
            let test = |&bayora_counts { a, b, c, d }: &bayora_counts| {
                let test = fisher_test(Contingency { a, b, c, d }, alternative, level)?;
                let (p_value, log10_p, ratio) = (test.p_value, test.log10_p, test.odds_ratio);
                Ok(bayora_fisher_result {
                    p_value,
                    log10_p,
                    odds_ratio: ratio.estimate,
                    ci_low: ratio.low,
                    ci_high: ratio.high,
                })
            };
            fill(
                "results",
                results,
                count,
                &slice("tables", tables, count)?.iter().map(test).collect::<Result<Vec<_>>>()?,
            )
        })
    }
}
