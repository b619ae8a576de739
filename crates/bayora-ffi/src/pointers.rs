//! Every conversion between C's pointers and Rust's types. Each checks all that can be checked, and names the
//! argument when it fails.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use libc::size_t;

use crate::error::{Result, bayora_error};

/// A string that the library lends. It does not end with NUL: print it with `"%.*s", (int)text.length, text.data`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_text {
    /// The bytes.
    pub data: *const c_char,
    /// How many there are.
    pub length: size_t,
}

impl From<&str> for bayora_text {
    fn from(text: &str) -> Self {
        Self { data: if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() }, length: text.len() }
    }
}

/// The caller's array of strings. With `items` NULL and `count` 0 it is not given.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bayora_strings {
    /// The strings.
    pub items: *const *const c_char,
    /// How many there are.
    pub count: size_t,
}

impl bayora_strings {
    pub(crate) unsafe fn read<'a>(self, name: &str) -> Result<Vec<&'a str>> {
        let read = |(place, &item): (usize, &*const c_char)| match unsafe { optional_text(name, item) } {
            Ok(Some(text)) => Ok(text),
            outcome => Err(bayora_error::invalid(
                name,
                format!("item {place} is {}", if outcome.is_ok() { "NULL" } else { "not UTF-8" }),
            )),
        };
        unsafe { slice(name, self.items, self.count) }?.iter().enumerate().map(read).collect()
    }

    pub(crate) unsafe fn if_given(self, name: &str) -> Result<Option<Vec<String>>> {
        let strings = unsafe { self.read(name) }?;
        Ok((!self.items.is_null()).then(|| strings.into_iter().map(str::to_owned).collect()))
    }
}

fn null(name: &str) -> bayora_error {
    bayora_error::invalid(name, "must not be NULL")
}

pub(crate) unsafe fn borrow<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn borrow_mut<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// A place for an output, which the caller need not have initialised.
pub(crate) unsafe fn output<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    unsafe { borrow_mut(name, pointer.cast()) }
}

fn check_array<T>(name: &str, pointer: *const T, count: usize) -> Result<()> {
    match count {
        _ if pointer.is_null() => Err(null(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(bayora_error::invalid(name, format!("no array has {count} items")))
        }
        _ => Ok(()),
    }
}

/// An empty array may be NULL.
pub(crate) unsafe fn slice<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        Ok(&[])
    } else {
        check_array(name, pointer, count).map(|()| unsafe { std::slice::from_raw_parts(pointer, count) })
    }
}

/// Copies values into the caller's array, which has room for `capacity`.
pub(crate) unsafe fn fill<T: Copy>(name: &str, pointer: *mut T, capacity: usize, values: &[T]) -> Result<()> {
    if values.len() > capacity {
        return Err(bayora_error::too_small(values.len(), capacity));
    } else if !values.is_empty() {
        check_array(name, pointer, values.len())?;
        unsafe { pointer.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }
    Ok(())
}

pub(crate) unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Result<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| bayora_error::invalid(name, "is not UTF-8"))
}

pub(crate) unsafe fn optional_string(name: &str, pointer: *const c_char) -> Result<Option<String>> {
    Ok(unsafe { optional_text(name, pointer) }?.map(str::to_owned))
}

pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    unsafe { optional_text(name, pointer) }?.ok_or_else(|| null(name))
}

pub(crate) fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}

/// The value of an enum that C gave as a number.
pub(crate) fn choice<T: Copy>(name: &str, all: &[T], number: u32) -> Result<T> {
    all.get(number as usize)
        .copied()
        .ok_or_else(|| bayora_error::invalid(name, format!("{number} is not one of its {} values", all.len())))
}

/// The same for an enum whose 0 leaves the choice to the library.
pub(crate) fn optional_choice<T: Copy>(name: &str, all: &[T], number: u32) -> Result<Option<T>> {
    choice(name, &[None].into_iter().chain(all.iter().copied().map(Some)).collect::<Vec<_>>(), number)
}

/// No struct will ever be larger, so such a size was never set.
const LARGEST_STRUCT: usize = 4096;

fn check_size(name: &str, size: usize) -> Result<()> {
    if size == 0 || size > LARGEST_STRUCT || !size.is_multiple_of(size_of::<usize>()) {
        return Err(bayora_error::invalid(name, format!("{size} is not the size of any version of this struct")));
    }
    Ok(())
}

/// Reads a struct of plain numbers and pointers that begins with its size. An older, shorter one gets the defaults
/// for the fields that it lacks. A newer, longer one must leave those that this library lacks at zero.
pub(crate) unsafe fn read_sized<T: Default>(name: &str, pointer: *const T) -> Result<T> {
    let size = *unsafe { borrow(name, pointer.cast::<size_t>()) }?;
    check_size(name, size)?;
    let (mut value, known) = (T::default(), size.min(size_of::<T>()));
    if unsafe { slice(name, pointer.cast::<u8>().add(known), size - known) }?.iter().any(|&byte| byte != 0) {
        return Err(bayora_error::invalid(name, "a field is set that this version of the library does not have"));
    }
    unsafe { (&raw mut value).cast::<u8>().copy_from_nonoverlapping(pointer.cast(), known) };
    Ok(value)
}

/// Writes as much of such a struct as the caller's version has, and zeros beyond this library's.
pub(crate) unsafe fn write_sized<T>(name: &str, pointer: *mut T, size: usize, value: &T) -> Result<()> {
    check_size(name, size)?;
    check_array(name, pointer, 1)?;
    unsafe {
        pointer.cast::<u8>().write_bytes(0, size);
        pointer.cast::<u8>().copy_from_nonoverlapping((&raw const *value).cast(), size.min(size_of::<T>()));
        pointer.cast::<size_t>().write(size);
    }
    Ok(())
}
