//! Samplers that the caller pulls draws from.

use std::ffi::c_int;
use std::ptr::null;

use bayora_core::Sampler;

use crate::analysis::{bayora_genes, bayora_universe};
use crate::catalog::check_index;
use crate::error::{Result, bayora_error, bayora_status, guard};
use crate::options::{bayora_options, read_options};
use crate::pointers::{bayora_text, borrow, borrow_mut, fill, free, into_handle, output};
use crate::table::bayora_table;

/// A run of the B-value or of select that advances only when asked to. One thread at a time may use it.
pub struct bayora_sampler {
    /// None once it has given its table.
    sampler: Option<Sampler>,
    /// The draws of the latest batch that the caller has had.
    delivered: usize,
}

fn finished() -> bayora_error {
    bayora_error::invalid("sampler", "it has already given its table")
}

/// Starts a sampler, which the caller frees. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_sampler_new(
    universe: *const bayora_universe,
    genes: *const bayora_genes,
    options: *const bayora_options,
    sampler: *mut *mut bayora_sampler,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let (out, (options, control)) = (output("sampler", sampler)?, read_options(options)?);
            let study = borrow("genes", genes)?.read()?.study(&borrow("universe", universe)?.0)?;
            out.write(into_handle(bayora_sampler {
                sampler: Some(Sampler::new(&study, &options, &control)?),
                delivered: 0,
            }));
            Ok(())
        })
    }
}

/// What the draws of one namespace hold. Namespaces are sampled one after another.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_layout {
    /// The namespace.
    pub name: bayora_text,
    /// How many namespaces the run has.
    pub namespaces: usize,
    /// The number of chains.
    pub chains: usize,
    /// The number of values in one chain's draw.
    pub parameters: usize,
}

unsafe fn layouts<'a>(
    sampler: *const bayora_sampler,
    namespace_index: usize,
) -> Result<(&'a bayora_core::Layout, usize)> {
    let layouts = unsafe { borrow("sampler", sampler) }?.sampler.as_ref().ok_or_else(finished)?.layouts();
    Ok((&layouts[check_index("namespace_index", namespace_index, layouts.len())?], layouts.len()))
}

/// Describes a namespace's draws; there is always a namespace 0. The sampler owns the name until it finishes. One
/// thread at a time may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_sampler_layout(
    sampler: *const bayora_sampler,
    namespace_index: usize,
    layout: *mut bayora_layout,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let (own, namespaces) = layouts(sampler, namespace_index)?;
            output("layout", layout)?.write(bayora_layout {
                name: own.namespace.as_str().into(),
                namespaces,
                chains: own.chains,
                parameters: own.parameters.len(),
            });
            Ok(())
        })
    }
}

/// The name of a value in a draw, such as "sigma". The sampler owns it until it finishes. One thread at a time may
/// call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_sampler_parameter(
    sampler: *const bayora_sampler,
    namespace_index: usize,
    parameter: usize,
    name: *mut bayora_text,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let names = &layouts(sampler, namespace_index)?.0.parameters;
            output("name", name)?.write(names[check_index("parameter", parameter, names.len())?].as_str().into());
            Ok(())
        })
    }
}

/// What one call of bayora_sampler_next did.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_batch {
    /// 1 once the run is over. There are then no draws.
    pub done: c_int,
    /// The namespace of the draws.
    pub namespace_index: usize,
    /// How many draws of each chain were written. There are none during the burn-in.
    pub draws: usize,
    /// The iterations of each of that namespace's chains since the burn-in.
    pub iterations: u64,
    /// The largest Monte Carlo standard error of any of its terms; NaN at first.
    pub largest_mcse: f64,
    /// The largest R-hat likewise.
    pub largest_rhat: f64,
    /// An estimate of the share of the whole run that is done.
    pub fraction: f64,
    /// For select, the catalog's numbers of the active terms, and otherwise NULL. With i = draw * chains + chain,
    /// those of a draw run from `active_offsets[i]` up to `active_offsets[i + 1]`.
    pub active_terms: *const u32,
    /// See `active_terms`.
    pub active_offsets: *const usize,
}

/// Writes as many whole draws as are ready and fit into the caller's `values`, which has room for `capacity`: by draw,
/// then by chain, then by parameter. If none is ready, it first runs the chains for some tens of milliseconds. With
/// `values` NULL and `capacity` 0, draws are dropped. The sampler owns the batch's arrays until its next call. One
/// thread at a time may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_sampler_next(
    sampler: *mut bayora_sampler,
    values: *mut f64,
    capacity: usize,
    batch: *mut bayora_batch,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let (bayora_sampler { sampler, delivered }, out) =
                (borrow_mut("sampler", sampler)?, output("batch", batch)?);
            let (sampler, drops) = (sampler.as_mut().ok_or_else(finished)?, values.is_null() && capacity == 0);
            let mut is_running = true;
            if drops || *delivered >= sampler.draws().len() {
                *delivered = 0;
                is_running = sampler.advance()?;
            }
            let (draws, progress) = (sampler.draws(), sampler.progress());
            let width = (draws.chains * draws.parameters).max(1);
            let count = if drops { 0 } else { (draws.len() - *delivered).min((capacity / width).max(1)) };
            fill("values", values, capacity, &draws.values[*delivered * width..][..count * width])?;
            let has_active = count > 0 && !draws.active.is_empty();
            out.write(bayora_batch {
                done: (!is_running).into(),
                namespace_index: progress.namespace,
                draws: count,
                iterations: progress.iterations,
                largest_mcse: progress.largest_mcse,
                largest_rhat: progress.largest_rhat,
                fraction: progress.fraction,
                active_terms: if has_active { draws.active.values().as_ptr() } else { null() },
                active_offsets: if has_active {
                    draws.active.offsets()[*delivered * draws.chains..].as_ptr()
                } else {
                    null()
                },
            });
            *delivered = if drops { draws.len() } else { *delivered + count };
            Ok(())
        })
    }
}

/// Runs what is left and gives the table, which the caller frees. The sampler can then only be freed. One thread at a
/// time may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_sampler_finish(
    sampler: *mut bayora_sampler,
    table: *mut *mut bayora_table,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let (handle, out) = (borrow_mut("sampler", sampler)?, output("table", table)?);
            out.write(into_handle(handle.sampler.take().ok_or_else(finished)?.finish()?.into()));
            Ok(())
        })
    }
}

/// Frees a sampler that no other thread is using, finished or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_sampler_free(sampler: *mut bayora_sampler) {
    unsafe { free(sampler) }
}
