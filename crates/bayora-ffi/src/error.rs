//! Statuses, errors, and the guard around every function.

use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::pointers::{free, into_handle};

/// How a call ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum bayora_status {
    /// It succeeded.
    BAYORA_OK,
    /// An argument or an option cannot be used.
    BAYORA_INVALID_ARGUMENT,
    /// None of the given ids can be used.
    BAYORA_NO_MATCH,
    /// The content of a file, a buffer or the arrays is wrong or ambiguous.
    BAYORA_BAD_INPUT,
    /// A file cannot be read, or no catalog has the name.
    BAYORA_UNREADABLE,
    /// The job is past a stated limit.
    BAYORA_LIMIT,
    /// The buffer cannot hold the result. Nothing was lost.
    BAYORA_BUFFER_TOO_SMALL,
    /// A cancel token was tripped, or a callback asked to stop.
    BAYORA_CANCELLED,
    /// A fault in the library.
    BAYORA_INTERNAL,
}
use bayora_status::*;

/// Why a call failed.
#[derive(Debug)]
pub struct bayora_error {
    pub(crate) status: bayora_status,
    message: CString,
}

pub(crate) type Result<T> = std::result::Result<T, bayora_error>;

impl bayora_error {
    pub(crate) fn new(status: bayora_status, message: impl ToString) -> Self {
        Self { status, message: CString::new(message.to_string().replace('\0', " ")).unwrap_or_default() }
    }

    pub(crate) fn invalid(name: &str, reason: impl std::fmt::Display) -> Self {
        Self::new(BAYORA_INVALID_ARGUMENT, format!("{name}: {reason}"))
    }

    pub(crate) fn too_small(needed: usize, capacity: usize) -> Self {
        Self::new(BAYORA_BUFFER_TOO_SMALL, format!("the buffer holds {capacity} values, and {needed} are needed"))
    }
}

impl From<bayora_core::Error> for bayora_error {
    fn from(error: bayora_core::Error) -> Self {
        use bayora_core::Error;
        let status = match error {
            Error::Invalid { .. } => BAYORA_INVALID_ARGUMENT,
            Error::NoMatch { .. } => BAYORA_NO_MATCH,
            Error::Catalog(_) | Error::Cycle(_) => BAYORA_BAD_INPUT,
            Error::Limit(_) => BAYORA_LIMIT,
            Error::Cancelled => BAYORA_CANCELLED,
        };
        Self::new(status, error)
    }
}

impl From<bayora_io::Error> for bayora_error {
    fn from(error: bayora_io::Error) -> Self {
        use bayora_io::Error;
        match error {
            Error::Engine(error) => error.into(),
            Error::Io { .. } | Error::UnknownCatalog { .. } => Self::new(BAYORA_UNREADABLE, error),
            Error::Content { .. } => Self::new(BAYORA_BAD_INPUT, error),
            Error::Limit { .. } => Self::new(BAYORA_LIMIT, error),
        }
    }
}

/// Runs a function's body, and turns its failure or its panic into a status and an error.
pub(crate) unsafe fn guard(error: *mut *mut bayora_error, body: impl FnOnce() -> Result<()>) -> bayora_status {
    // The default hook prints. The library has its own copy of Rust's runtime, so this touches nothing else.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    let outcome = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(bayora_error::new(BAYORA_INTERNAL, format!("internal fault: {}", message.unwrap_or("no message"))))
    });
    let Err(failure) = outcome else { return BAYORA_OK };
    let status = failure.status;
    if !error.is_null() {
        unsafe { error.write(into_handle(failure)) };
    }
    status
}

/// The status that came with an error, or BAYORA_OK for NULL. It borrows the error, on any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_error_status(error: *const bayora_error) -> bayora_status {
    unsafe { error.as_ref() }.map_or(BAYORA_OK, |error| error.status)
}

/// The cause and the place, in words. The error owns the string. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_error_message(error: *const bayora_error) -> *const c_char {
    unsafe { error.as_ref() }.map_or(c"".as_ptr(), |error| error.message.as_ptr())
}

/// Frees an error that no other thread is using.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_error_free(error: *mut bayora_error) {
    unsafe { free(error) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let mut error = std::ptr::null_mut();
        assert_eq!(unsafe { guard(&mut error, || panic!("on purpose")) }, BAYORA_INTERNAL);
        assert_eq!(unsafe { Box::from_raw(error) }.message.to_str(), Ok("internal fault: on purpose"));
    }
}
