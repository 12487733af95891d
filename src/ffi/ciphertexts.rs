//! Encrypted vectors, and what anyone can compute on them.

use std::ptr::null_mut;

use super::handle;
use super::keys::veilfit_public_key;
use super::owner_keys::veilfit_owner_public_key;
use super::plaintexts::{veilfit_plaintexts, veilfit_range};
use super::prelude::*;
use crate::Ciphertexts;

/// A vector of encrypted numbers. Its length and range are public. Each operation derives the range of its
/// result and fails if that would not fit. A result is refreshed before it leaves the library.
///
/// Owned: free it with `veilfit_ciphertexts_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_ciphertexts;
handle!(veilfit_ciphertexts: Ciphertexts);

/// The number of values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_len(x: *const veilfit_ciphertexts, out: *mut usize) -> *mut veilfit_error {
    answer(out, || Ok(read!(x).len()))
}

/// The range that every value lies in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_range(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_range,
) -> *mut veilfit_error {
    give(out, || Ok(read!(x).range().clone()))
}

/// The shared key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_key(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || Ok(read!(x).key().clone()))
}

/// The key of the owner who can decrypt this vector alone. Gives NULL if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_owner(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_owner_public_key,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(x).owner().cloned().map_or(null_mut(), handle::new)))
}

/// Whether the values sit in slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_is_packed(
    x: *const veilfit_ciphertexts,
    out: *mut bool,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(x).is_packed()))
}

/// x + y, element by element. The result has the larger number of decimals, and stays under an owner's key
/// only if both vectors are under it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_add(
    x: *const veilfit_ciphertexts,
    y: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(x).add(read!(y)))
}

/// x - y, by the rules of `veilfit_ciphertexts_add`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_subtract(
    x: *const veilfit_ciphertexts,
    y: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(x).subtract(read!(y)))
}

/// The negative of each value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_negate(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(x).negate())
}

/// Each value times its own factor, or all times a single one. The factors stay secret but for their range.
/// Decimals add up. A packed vector takes a single factor only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_times(
    x: *const veilfit_ciphertexts,
    factors: *const veilfit_plaintexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(x).times(read!(factors)))
}

/// A vector of one value, the sum of all. Not for packed vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_sum(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(x).sum())
}

/// The same values under fresh randomness.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_refresh(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(x).refresh())
}

/// The values as ordinary Paillier ciphertexts: big-endian, each twice as long as N. Not for packed vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_export(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(x).export())
}

/// From the exported form, made by any Paillier library under this modulus. The range is only a claim: jobs check
/// it, and if it is false, their results fail to decrypt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_import(
    key: *const veilfit_public_key,
    range: *const veilfit_range,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || Ciphertexts::import(read!(key), read!(range), slice!(bytes, len)))
}

/// The saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_save(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(x).to_bytes())
}

/// Loads the saved form of a vector under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || Ciphertexts::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_free(x: *mut veilfit_ciphertexts) {
    free(x)
}
