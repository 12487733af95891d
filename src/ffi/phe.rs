//! The JSON files of python-paillier and javallier.

use super::ciphertexts::veilfit_ciphertexts;
use super::keys::{veilfit_public_key, veilfit_secret_key};
use super::plaintexts::veilfit_range;
use super::prelude::*;
use crate::{Ciphertexts, PublicKey, SecretKey};

/// From a public key of python-paillier or javallier. It has no g, so it encrypts more slowly and can have no
/// owner keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_from_phe(
    json: *const u8,
    len: usize,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || PublicKey::from_phe(slice!(json, len)))
}

/// As a public key of python-paillier and javallier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_to_phe(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).to_phe()))
}

/// From a private key of python-paillier or javallier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_from_phe(
    json: *const u8,
    len: usize,
    out: *mut *mut veilfit_secret_key,
) -> *mut veilfit_error {
    give(out, || SecretKey::from_phe(slice!(json, len)))
}

/// As a private key that both read. It is secret and not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_to_phe(
    key: *const veilfit_secret_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).to_phe()))
}

/// From their encrypted numbers, one after another. The caller vouches for the key. The range is a claim, as in
/// `veilfit_ciphertexts_import`. The vector has as many more decimals than the range as it takes to hold the numbers
/// exactly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_from_phe(
    key: *const veilfit_public_key,
    range: *const veilfit_range,
    json: *const u8,
    len: usize,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || Ciphertexts::from_phe(read!(key), read!(range), slice!(json, len)))
}

/// As their encrypted numbers, one on each line. Decimal fractions are rounded to 128 bits. Not for packed vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_ciphertexts_to_phe(
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(x).to_phe())
}
