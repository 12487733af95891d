//! Ranges, and vectors of numbers in the clear.

use super::prelude::*;
use crate::{Plaintexts, Range};

/// The numbers from a minimum to a maximum, both included, in steps of 10^-decimals.
/// A range is public: choose it from what the values could be, never from what they are.
///
/// Owned: free it with `veilfit_range_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_range;
handle!(veilfit_range: Range);

/// A vector of numbers that all lie in a range. It is wiped when freed.
/// An error about one value gives its position through `veilfit_error_index`, never the value.
///
/// Owned: free it with `veilfit_plaintexts_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_plaintexts;
handle!(veilfit_plaintexts: Plaintexts);

/// The whole numbers from `min` to `max`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_range_integers(
    min: i64,
    max: i64,
    out: *mut *mut veilfit_range,
) -> *mut veilfit_error {
    give(out, || Range::integers(min.into(), max.into()))
}

/// From bounds in decimal text of any length, such as "-2.5" and "1e30".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_range_parse(
    min: *const c_char,
    max: *const c_char,
    decimals: u32,
    out: *mut *mut veilfit_range,
) -> *mut veilfit_error {
    give(out, || Range::parse(text!(min), text!(max), decimals))
}

/// Two strings of decimal text: the minimum and the maximum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_range_bounds(
    range: *const veilfit_range,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(range).min(), read!(range).max()]))
}

/// The number of digits after the point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_range_decimals(range: *const veilfit_range, out: *mut u32) -> *mut veilfit_error {
    answer(out, || Ok(read!(range).decimals()))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_range_free(range: *mut veilfit_range) {
    free(range)
}

/// From whole numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_from_int64(
    range: *const veilfit_range,
    values: *const i64,
    count: usize,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || Plaintexts::from_i64(read!(range), slice!(values, count)))
}

/// From floats, each rounded to the range's decimals. NaN and the infinities are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_from_double(
    range: *const veilfit_range,
    values: *const f64,
    count: usize,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || Plaintexts::from_f64(read!(range), slice!(values, count)))
}

/// From decimal text of any length, such as "-12.5" or "3e-2". More decimals than the range has are an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_parse(
    range: *const veilfit_range,
    values: *const *const c_char,
    count: usize,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || Plaintexts::parse(read!(range), texts!(values, count)))
}

/// From big-endian two's-complement integers of `width` bytes each, `len` bytes in all. They count the
/// range's steps: with two decimals, 150 means 1.50.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_from_steps(
    range: *const veilfit_range,
    bytes: *const u8,
    len: usize,
    width: usize,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || Plaintexts::from_steps(read!(range), slice!(bytes, len), width))
}

/// The number of values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_len(
    plaintexts: *const veilfit_plaintexts,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(plaintexts).len()))
}

/// The declared range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_range(
    plaintexts: *const veilfit_plaintexts,
    out: *mut *mut veilfit_range,
) -> *mut veilfit_error {
    give(out, || Ok(read!(plaintexts).range().clone()))
}

/// Writes all `count` values, if each is a whole number that fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_to_int64(
    plaintexts: *const veilfit_plaintexts,
    out: *mut i64,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(plaintexts).to_i64())
}

/// Writes the nearest floats to all `count` values. A value too large for one is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_to_double(
    plaintexts: *const veilfit_plaintexts,
    out: *mut f64,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(plaintexts).to_f64())
}

/// Exact decimal text, with as many decimals as the range has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_to_strings(
    plaintexts: *const veilfit_plaintexts,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(read!(plaintexts).to_strings()))
}

/// A width for `veilfit_plaintexts_to_steps` that fits every value of the range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_step_width(
    plaintexts: *const veilfit_plaintexts,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(plaintexts).step_width()))
}

/// The form that `veilfit_plaintexts_from_steps` reads, with a width of 1 to 1024 bytes.
/// A value too large for the width is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_to_steps(
    plaintexts: *const veilfit_plaintexts,
    width: usize,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(plaintexts).to_steps(width))
}

/// The saved form. It is not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_save(
    plaintexts: *const veilfit_plaintexts,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(plaintexts).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || Plaintexts::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_plaintexts_free(plaintexts: *mut veilfit_plaintexts) {
    free(plaintexts)
}
